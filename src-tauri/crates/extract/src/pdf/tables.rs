//! Rows whose cells stand clearly in columns, as a Markdown table.

use std::ops::Range;

use super::lines::{Cell, Line};
use super::paragraphs::{after_list_marker, is_row, is_under};

/// Fewer may line up by chance.
const MIN_CELLS: usize = 6;
/// A header may be in larger type than its rows, and further from them, in line heights.
const MAX_HEADER_SIZE: f32 = 1.6;
const MAX_HEADER_PITCH: f32 = 3.6;

/// The table that starts at the first of `lines`, and how many of them it takes.
pub(super) fn at_start(lines: &[Line]) -> Option<(String, usize)> {
    let mut columns = widen(&[], lines.first().filter(|line| has_cells(line))?)?;
    let mut count = 1;
    while let Some(next) = lines.get(count).filter(|next| has_cells(next))
        && (is_under(&lines[count - 1], next) || count == 1 && is_header_of(&lines[0], next))
        && let Some(widened) = widen(&columns, next)
        // Columns that grow together must not take in two cells of an earlier row.
        && (widened.len() >= columns.len() || lines[..count].iter().all(|row| fits(row, &widened)))
    {
        (columns, count) = (widened, count + 1);
    }
    let rows = &lines[..count];
    if may_be_justified_prose(rows) {
        return None;
    }
    let columns = under_their_names(without_chance_gaps(columns, rows), rows);
    let table: Vec<_> = rows.iter().map(|row| texts(row, &columns)).collect();
    let cells = table.iter().flatten().filter(|text| !text.is_empty()).count();
    // Cells that seldom stand under each other are scattered labels.
    if cells < MIN_CELLS || 2 * cells < 3 * columns.len() {
        return None;
    }
    let mut written: Vec<_> = table.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    // A table that goes on from above has figures in its first row, and no header.
    if is_figures(&rows[0]) && (!is_years(&rows[0]) || is_years(&rows[1])) {
        written.insert(0, format!("|{}", "  |".repeat(columns.len())));
    }
    written.insert(1, format!("|{}", " --- |".repeat(columns.len())));
    Some((written.join("\n"), count))
}

fn may_be_justified_prose(rows: &[Line]) -> bool {
    let is_loose_word = |(cell, text): (&Cell, &str)| cell.is_close && text.starts_with(char::is_lowercase);
    rows.iter().filter(|row| is_row(row)).count() < 2
        || rows.len() == 2 && rows.iter().flat_map(Line::cell_texts).any(is_loose_word)
}

fn has_cells(line: &Line) -> bool {
    line.cells.len() > 1 && (is_row(line) || after_list_marker(&line.text).is_none())
}

fn is_header_of(header: &Line, row: &Line) -> bool {
    header.quarter_turns == row.quarter_turns
        && header.height.max(row.height) <= MAX_HEADER_SIZE * header.height.min(row.height)
        && (0.0..MAX_HEADER_PITCH * row.height).contains(&(row.bottoms.start - header.bottoms.end))
        && header.cells.len().abs_diff(row.cells.len()) <= 1
        && (figures(header).next().is_none() || is_years(header))
}

fn figures(row: &Line) -> impl Iterator<Item = &str> {
    let texts = row.cell_texts().map(|(_, text)| text);
    texts.filter(|text| text.contains(char::is_numeric) && !text.contains(char::is_alphabetic))
}

fn is_figures(row: &Line) -> bool {
    2 * figures(row).count() >= row.cells.len()
}

fn is_years(row: &Line) -> bool {
    figures(row).count() > 1 && figures(row).all(|figure| matches!(figure.parse(), Ok(1900..2100u32)))
}

/// `None` if a cell spans two columns, or two cells share one.
fn widen(columns: &[Range<f32>], row: &Line) -> Option<Vec<Range<f32>>> {
    let mut spans: Vec<_> = columns.iter().chain(row.cells.iter().map(|cell| &cell.span)).cloned().collect();
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|next, span| {
        let is_same = overlap(span, next);
        span.end = if is_same { span.end.max(next.end) } else { span.end };
        is_same
    });
    fits(row, &spans).then_some(spans)
}

/// Only words that stand a little apart may share a column, and only beside cells that are clearly such.
fn fits(row: &Line, columns: &[Range<f32>]) -> bool {
    let may_share = is_row(row);
    row.cells.windows(2).all(|pair| {
        may_share && pair[1].is_close || column_of(&pair[0], columns) != column_of(&pair[1], columns)
    })
}

/// A narrow gap parts two columns only if it runs between the cells of most rows.
fn without_chance_gaps(mut columns: Vec<Range<f32>>, rows: &[Line]) -> Vec<Range<f32>> {
    for at in (1..columns.len()).rev() {
        let firsts =
            rows.iter().filter_map(|row| row.cells.iter().find(|cell| overlap(&columns[at], &cell.span)));
        let are_close: Vec<_> = firsts.map(|cell| cell.is_close).collect();
        if 2 * are_close.len() <= rows.len() && are_close.iter().all(|&is_close| is_close) {
            columns[at - 1].end = columns.remove(at).end;
        }
    }
    columns
}

/// A name in the middle of a wide column may stand clear of the values at its side.
fn under_their_names(columns: Vec<Range<f32>>, rows: &[Line]) -> Vec<Range<f32>> {
    let is_filled = |rows: &[Line], column| {
        rows.iter().flat_map(|row| &row.cells).any(|cell| overlap(column, &cell.span))
    };
    let mut rest: Vec<_> = columns
        .iter()
        .map(|column| (column, [&rows[..1], &rows[1..]].map(|part| is_filled(part, column))))
        .collect();
    let mut paired = Vec::new();
    while let Some((column, filled)) = rest.pop() {
        paired.push(match rest.pop_if(|(_, before)| *before == filled.map(|is| !is)) {
            Some((before, _)) => before.start..column.end,
            // Only the corner may have no name.
            None if filled == [true, true] || rest.is_empty() && filled[1] => column.clone(),
            None => return columns,
        });
    }
    paired.reverse();
    paired
}

fn overlap(a: &Range<f32>, b: &Range<f32>) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn column_of(cell: &Cell, columns: &[Range<f32>]) -> usize {
    columns.iter().position(|column| overlap(column, &cell.span)).unwrap_or(0)
}

fn texts(row: &Line, columns: &[Range<f32>]) -> Vec<String> {
    let mut texts = vec![String::new(); columns.len()];
    for (cell, text) in row.cell_texts() {
        let column = &mut texts[column_of(cell, columns)];
        column.extend([if column.is_empty() { "" } else { " " }, &text.replace('|', "\\|")]);
    }
    texts
}
