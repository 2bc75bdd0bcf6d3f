//! What every structured format is read into, and its Markdown.
//!
//! Emphasis and link targets are left out: marks inside a sentence would keep its quotation from matching.

mod grid;
mod inline;
mod numerals;
mod tables;

use std::mem;

pub(crate) use grid::Grid;
pub(crate) use inline::{Pen, mark_argument, strike};
pub(crate) use numerals::numeral;
pub(crate) use tables::Span;
use tables::Table;

use crate::{Extracted, Heading, Layout, Section, Unit};

/// Tables nested deeper than this become part of the cell around them.
const MAX_TABLE_DEPTH: usize = 32;
const MAX_LIST_DEPTH: usize = 9;

#[derive(Clone, Default)]
pub(crate) enum Style {
    #[default]
    Plain,
    /// The level counts from 1.
    Heading(u8),
    /// The depth counts from 0.
    Item {
        depth: usize,
        marker: String,
    },
    Quote,
    Code,
}

impl Style {
    pub fn bullet(depth: usize) -> Self {
        Self::Item { depth, marker: "-".into() }
    }
}

enum Block {
    Paragraph(Style, String),
    Grid(Grid),
}

/// A run of paragraphs and tables: a whole file, or one slide, sheet, chapter, note or text box.
#[derive(Default)]
pub(crate) struct Flow {
    blocks: Vec<Block>,
    open_tables: Vec<Table>,
    tables_too_deep: usize,
    /// Held back until the paragraph or table that refers to them ends, so that they share its passage.
    notes: Vec<String>,
}

impl Flow {
    pub fn paragraph(&mut self, style: Style, text: &str) {
        let text = match style {
            Style::Code => text.trim_matches('\n').trim_end().to_owned(),
            Style::Heading(_) => one_line(text),
            _ => tidy(text),
        };
        if !text.is_empty() {
            self.add(Block::Paragraph(style, text));
        }
        self.place_notes();
    }

    pub fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    pub fn grid(&mut self, grid: Grid) {
        if !grid.is_empty() {
            self.add(Block::Grid(grid));
        }
    }

    pub fn append(&mut self, other: Flow) {
        other.into_blocks().into_iter().for_each(|block| self.add(block));
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn start_table(&mut self) {
        if self.open_tables.len() < MAX_TABLE_DEPTH {
            self.open_tables.push(Table::default());
        } else {
            self.tables_too_deep += 1;
        }
    }

    /// The innermost table that has not ended.
    pub fn table(&mut self) -> Option<&mut Table> {
        self.open_tables.last_mut().filter(|_| self.tables_too_deep == 0)
    }

    pub fn end_table(&mut self) {
        if self.tables_too_deep > 0 {
            self.tables_too_deep -= 1;
        } else if let Some(table) = self.open_tables.pop() {
            table.into_blocks().into_iter().for_each(|block| self.add(block));
            self.place_notes();
        }
    }

    pub fn into_line(self) -> String {
        line_of(&self.into_blocks())
    }

    fn add(&mut self, block: Block) {
        match self.open_tables.last_mut() {
            Some(table) => table.add(block),
            None => self.blocks.push(block),
        }
    }

    fn place_notes(&mut self) {
        if self.open_tables.is_empty() {
            self.blocks.extend(self.notes.drain(..).map(|note| Block::Paragraph(Style::Plain, note)));
        }
    }

    fn into_blocks(mut self) -> Vec<Block> {
        while !self.open_tables.is_empty() {
            self.end_table();
        }
        self.place_notes();
        self.blocks
    }

    fn write(self, page: Option<u32>, into: &mut Extracted) {
        let mut text = String::new();
        // Markdown would take a list that starts indented for code.
        let mut list_base = None;
        for mut block in self.into_blocks() {
            let was_in_list = list_base.is_some();
            list_base = match &mut block {
                Block::Paragraph(Style::Item { depth, .. }, _) => {
                    let base = list_base.unwrap_or(*depth).min(*depth);
                    *depth -= base;
                    Some(base)
                }
                _ => None,
            };
            let list_goes_on = was_in_list && list_base.is_some();
            if !text.is_empty() {
                text.push_str(if list_goes_on { "\n" } else { "\n\n" });
            }
            match block {
                Block::Grid(grid) => grid.write(&mut text),
                Block::Paragraph(style, words) => {
                    write_paragraph(&style, &words, &mut text);
                    if let Style::Heading(level) = style {
                        into.layout.outline.push(Heading { title: words, level: level.into(), page });
                    }
                }
            }
        }
        if !text.is_empty() {
            into.sections.push(Section { page, text });
        }
    }
}

impl Extracted {
    pub(crate) fn unpaged(title: Option<String>, flow: Flow) -> Self {
        let mut extracted = Self::paged(title, Unit::default());
        flow.write(None, &mut extracted);
        extracted
    }

    pub(crate) fn paged(title: Option<String>, unit: Unit) -> Self {
        let title = title.map(|title| one_line(&title)).filter(|title| !title.is_empty());
        Self { layout: Layout { unit, title, ..Layout::default() }, ..Self::default() }
    }

    /// Returns the page's number.
    pub(crate) fn add_page(&mut self, flow: Flow) -> u32 {
        let number = self.pages.unwrap_or(0) + 1;
        self.pages = Some(number);
        flow.write(Some(number), self);
        number
    }
}

fn write_paragraph(style: &Style, words: &str, text: &mut String) {
    match style {
        Style::Plain => text.push_str(words),
        Style::Heading(level) => text.extend([&"######"[..usize::from(*level).clamp(1, 6)], " ", words]),
        Style::Item { depth, marker } => {
            text.extend([&"    ".repeat(MAX_LIST_DEPTH.min(*depth)), marker, " ", words]);
        }
        Style::Quote => text.extend(["> ", &words.replace('\n', "\n> ")]),
        Style::Code => {
            let fence = if words.contains("```") { "~~~~" } else { "```" };
            text.extend([fence, "\n", words, "\n", fence]);
        }
    }
}

fn line_of(blocks: &[Block]) -> String {
    let mut line = String::new();
    for block in blocks {
        match block {
            Block::Paragraph(Style::Item { marker, .. }, words) => line.extend([marker, " ", words]),
            Block::Paragraph(_, words) => line.push_str(words),
            Block::Grid(grid) => grid.write_inline(&mut line),
        }
        line.push(' ');
    }
    one_line(&line)
}

/// Soft hyphens and zero-width spaces would split a word for search.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}')
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    push_line(&mut line, text);
    line
}

/// Appends `text` trimmed, with one space for each run of white space.
fn push_line(line: &mut String, text: &str) {
    let start = line.len();
    let (mut rest, mut spaced) = (text, false);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        if c.is_whitespace() {
            spaced = true;
        } else if !is_invisible(c) {
            if mem::take(&mut spaced) && line.len() > start {
                line.push(' ');
            }
            length += tidy_bytes(&rest.as_bytes()[length..]);
            line.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
}

/// How much of `text` surely needs no tidying, and so can be copied in one go.
fn tidy_bytes(text: &[u8]) -> usize {
    // Beyond ASCII, white space and invisible characters start with one of these.
    let is_plain = |byte: &u8| !matches!(byte, 0..=b' ' | 0x7f | 0xc2 | 0xe1..=0xe3 | 0xef);
    let is_tidy =
        |at: usize| is_plain(&text[at]) || text[at] == b' ' && text.get(at + 1).is_some_and(is_plain);
    (0..text.len()).find(|&at| !is_tidy(at)).unwrap_or(text.len())
}

fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for line in text.split('\n') {
        let start = tidied.len();
        push_line(&mut tidied, line);
        if tidied.len() > start {
            tidied.push('\n');
        }
    }
    tidied.pop();
    tidied
}
