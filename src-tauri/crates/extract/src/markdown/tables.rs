//! A table as a document draws it, cell by cell. It may hold data, or only lay the page out.

use std::collections::BTreeMap;

use super::{Block, Grid, line_of};

/// A cell with several paragraphs and more than this is a column of the page.
const MAX_DATA_CELL_BYTES: usize = 1000;
const MAX_COLUMN_SPAN: u32 = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub columns: u32,
    /// As HTML marks a merge: on its first cell, with the covered ones left out.
    pub rows: u32,
    /// As Office marks it: on each covered cell.
    pub continues_above: bool,
}

impl Default for Span {
    fn default() -> Self {
        Self { columns: 1, rows: 1, continues_above: false }
    }
}

#[derive(Default)]
struct Cell {
    span: Span,
    blocks: Vec<Block>,
}

#[derive(Default)]
pub(crate) struct Table {
    caption: Vec<Block>,
    rows: Vec<Vec<Cell>>,
    /// Rows that are shown last, wherever they were written.
    footer: Vec<Vec<Cell>>,
    footer_start: usize,
    is_layout: bool,
}

impl Table {
    pub fn start_row(&mut self) {
        self.rows.push(Vec::new());
    }

    pub fn start_footer(&mut self) {
        self.footer_start = self.rows.len();
    }

    pub fn end_footer(&mut self) {
        self.footer.extend(self.rows.drain(self.footer_start.min(self.rows.len())..));
    }

    pub fn drop_row(&mut self) {
        self.rows.pop();
    }

    pub fn start_cell(&mut self, span: Span) {
        let cell = Cell { span, blocks: Vec::new() };
        match self.rows.last_mut() {
            Some(row) => row.push(cell),
            None => self.rows.push(vec![cell]),
        }
    }

    /// Those of the row's cells so far.
    pub fn spans(&mut self) -> impl DoubleEndedIterator<Item = &mut Span> {
        self.rows.last_mut().into_iter().flatten().map(|cell| &mut cell.span)
    }

    pub fn mark_as_layout(&mut self) {
        self.is_layout = true;
    }

    pub(super) fn add(&mut self, block: Block) {
        match self.rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) => cell.blocks.push(block),
            None => self.caption.push(block),
        }
    }

    pub(super) fn into_blocks(mut self) -> Vec<Block> {
        self.rows.append(&mut self.footer);
        let holds_data = !self.is_layout
            && self.rows.iter().any(|row| row.iter().filter(|cell| !cell.blocks.is_empty()).count() > 1)
            && !self.rows.iter().flatten().any(Cell::is_page_column);
        let mut blocks = self.caption;
        if holds_data {
            blocks.push(Block::Grid(grid(&self.rows)));
        } else {
            blocks.extend(self.rows.into_iter().flatten().flat_map(|cell| cell.blocks));
        }
        blocks
    }
}

impl Cell {
    fn is_page_column(&self) -> bool {
        let bytes = self.blocks.iter().map(|block| match block {
            Block::Paragraph(_, words) => words.len(),
            Block::Grid(grid) => grid.bytes(),
        });
        self.blocks.len() > 1 && bytes.sum::<usize>() > MAX_DATA_CELL_BYTES
    }
}

fn grid(rows: &[Vec<Cell>]) -> Grid {
    let mut grid = Grid::default();
    // By column: the last row that a cell from above covers, and how wide that cell is.
    let mut covered: BTreeMap<u32, (u32, u32)> = BTreeMap::new();
    // By column: the row of the last cell that was not a continuation.
    let mut tops = BTreeMap::new();
    for (row, cells) in (0u32..).zip(rows) {
        let mut column = 0u32;
        for Cell { span, blocks } in cells {
            while let Some((_, width)) = covered.get(&column).filter(|(last, _)| *last >= row) {
                column += width;
            }
            let width = span.columns.clamp(1, MAX_COLUMN_SPAN);
            match tops.get(&column) {
                Some(&top) if span.continues_above && blocks.is_empty() => grid.merge_down(top, column, row),
                _ => {
                    tops.insert(column, row);
                    grid.set(row, column, &line_of(blocks));
                }
            }
            if span.rows > 1 {
                let last = row.saturating_add(span.rows - 1);
                covered.insert(column, (last, width));
                grid.merge_down(row, column, last);
            }
            column += width;
        }
    }
    grid
}
