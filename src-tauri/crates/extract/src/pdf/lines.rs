//! Gathers a page's glyphs into lines, in the order that the file draws them.

use std::f32::consts::FRAC_PI_2;
use std::mem;
use std::ops::Range;

use pdfium_render::prelude::*;

use super::characters::{is_meaningless, push_plain};
use super::paragraphs::Habits;

/// A gap of this many line heights parts two cells of a row.
pub(super) const CELL_GAP: f32 = 1.1;
/// One of this many does so only if the rows around it have a gap there too.
const CLOSE_CELL_GAP: f32 = 0.42;
/// Justified text stretches most between sentences.
const CELL_GAP_AFTER_SENTENCE: f32 = 2.5;
/// A gap of this many line heights parts two words.
const WORD_GAP: f32 = 0.15;
/// What PDFium puts for a hyphen at the end of a line, and for the line break after it.
const LINE_END_HYPHEN: char = '\u{2}';

/// A line, measured with its text upright and `y` growing downwards.
pub(super) struct Line {
    /// A tab stands for a gap as wide as one between cells.
    pub text: String,
    pub cells: Vec<Cell>,
    pub left: f32,
    pub right: f32,
    pub bottom: f32,
    /// The bottoms of its first and last lines, which differ if its cells wrap.
    pub bottoms: Range<f32>,
    pub height: f32,
    /// The width of the part that could not have been wrapped on its own.
    pub first_word: f32,
    pub quarter_turns: u8,
}

/// A part of a line with more than a space on each side.
pub(super) struct Cell {
    /// From left to right.
    pub span: Range<f32>,
    /// Where in the line's text it starts.
    start: usize,
    /// The gap before it may be only a stretched space, and is written as one.
    pub is_close: bool,
}

/// The glyphs of one line. There is at least one.
pub(super) struct Row {
    pub glyphs: Vec<Glyph>,
    pub quarter_turns: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub c: char,
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
    pub after_space: bool,
    /// Set in a row that was put together from wrapped cells.
    pub starts: Option<Start>,
    /// In the page's own coordinates.
    pub bounds: PdfRect,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Cell,
    /// The next line of the same cell.
    Wrap,
}

/// `None` if the page's fonts do not say which characters they draw.
pub(super) fn rows(text: &PdfPageText) -> Option<Vec<Row>> {
    let chars = text.chars();
    let mut rows = Vec::new();
    let mut row: Vec<Glyph> = Vec::new();
    let (mut quarter_turns, mut row_turns) = (0, 0);
    let (mut after_space, mut after_break) = (false, true);
    let mut high_surrogate = None;
    let mut meaningless = 0;
    for source in chars.iter() {
        let Some(c) = decode(source.unicode_value(), &mut high_surrogate) else { continue };
        if c.is_whitespace() {
            after_break |= c == '\n';
            after_space |= c != '\n' && c != '\r';
            continue;
        }
        if after_break {
            quarter_turns = source.angle_radians().map_or(0, |angle| (angle / FRAC_PI_2).round() as u8 % 4);
        }
        let Ok(bounds) = source.loose_bounds() else { continue };
        let ends_line = c == LINE_END_HYPHEN && source.is_hyphen().unwrap_or(false);
        // A run of one sign, such as a row of dots, counts once.
        let repeats = row.last().is_some_and(|last| last.c == c);
        meaningless += usize::from(is_meaningless(c) && !ends_line && !repeats);
        let mut glyph = Glyph::upright(if ends_line { '-' } else { c }, bounds, quarter_turns, after_space);
        if let Some(last) = row.last().filter(|last| after_break || glyph.returns_from(last)) {
            // PDFium also breaks lines around superscripts.
            if quarter_turns == row_turns && glyph.follows(last) {
                glyph.after_space |= glyph.left - last.right > WORD_GAP * glyph.height();
            } else {
                rows.push(Row { glyphs: mem::take(&mut row), quarter_turns: row_turns });
            }
        }
        row.push(glyph);
        (row_turns, after_space, after_break) = (quarter_turns, false, ends_line);
    }
    rows.extend((!row.is_empty()).then_some(Row { glyphs: row, quarter_turns: row_turns }));
    // Glyph numbers taken for characters look like this: even the spaces become control codes.
    (meaningless <= 1 + chars.len() / 10).then_some(rows)
}

/// PDFium gives a character outside the basic plane whole, or as two UTF-16 units.
fn decode(value: u32, high_surrogate: &mut Option<u16>) -> Option<char> {
    match (high_surrogate.take(), char::from_u32(value)) {
        (_, Some(c)) => Some(c),
        (Some(high), None) => char::decode_utf16([high, value as u16]).next()?.ok(),
        (None, None) => {
            *high_surrogate = Some(value as u16);
            None
        }
    }
}

impl Glyph {
    fn upright(c: char, bounds: PdfRect, quarter_turns: u8, after_space: bool) -> Self {
        let (x0, x1, y0, y1) =
            (bounds.left().value, bounds.right().value, bounds.bottom().value, bounds.top().value);
        // PDFium measures angles clockwise.
        let (left, right, top, bottom) = match quarter_turns {
            0 => (x0, x1, -y1, -y0),
            1 => (-y1, -y0, -x1, -x0),
            2 => (-x1, -x0, y0, y1),
            _ => (y0, y1, x0, x1),
        };
        Self { c, left, right, top, bottom, after_space, starts: None, bounds }
    }

    pub fn height(&self) -> f32 {
        self.bottom - self.top
    }

    /// PDFium sees no break between columns whose lines are not level.
    fn returns_from(&self, last: &Self) -> bool {
        last.left - self.right > 5.0 * self.height() && self.bottom - last.bottom > 0.25 * self.height()
    }

    /// In type of a fixed width, where a space is as wide as a letter.
    fn is_one_place_after(&self, last: &Self) -> bool {
        let width = self.right - self.left;
        [last.right - last.left, self.left - last.right]
            .iter()
            .all(|other| (other - width).abs() < 0.04 * width)
    }

    fn follows(&self, last: &Self) -> bool {
        let overlap = self.bottom.min(last.bottom) - self.top.max(last.top);
        let height = self.height().min(last.height());
        overlap > 0.4 * height && self.left > last.left - height
    }
}

impl Line {
    pub fn cell_texts(&self) -> impl Iterator<Item = (&Cell, &str)> {
        let ends =
            self.cells.iter().skip(1).map(|next| next.start.min(self.text.len())).chain([self.text.len()]);
        self.cells
            .iter()
            .zip(ends)
            .map(|(cell, end)| (cell, self.text.get(cell.start..end).unwrap_or_default().trim()))
    }

    pub fn new(row: &Row) -> Option<Self> {
        let (glyphs, quarter_turns) = (&row.glyphs, row.quarter_turns);
        let first = glyphs.first()?;
        // Medians, so that a superscript or a large initial does not count.
        let height = median(glyphs.iter().map(Glyph::height).collect())?.max(1.0);
        let bottom = median(glyphs.iter().map(|glyph| glyph.bottom).collect())?;
        let mut text = String::with_capacity(glyphs.len() * 2);
        let (mut left, mut right) = (first.left, first.right);
        let mut first_word = None;
        let (mut cells, mut cell) = (Vec::new(), Cell { span: left..right, start: 0, is_close: false });
        let is_raised =
            |glyph: &Glyph| glyph.height() < 0.85 * height && glyph.bottom < bottom - 0.25 * height;
        let mut last = first;
        let mut bottoms = bottom..bottom;
        for (index, glyph) in glyphs.iter().enumerate() {
            if glyph.starts.is_some() {
                bottoms = bottoms.start.min(glyph.bottom)..bottoms.end.max(glyph.bottom);
            }
            if glyph.starts == Some(Start::Wrap) {
                let word = glyphs[index..].chunk_by(|_, next| !next.after_space).next().unwrap_or_default();
                Habits::default().mend_wrap(&mut text, &word.iter().map(|glyph| glyph.c).collect::<String>());
                cell.span.start = cell.span.start.min(glyph.left);
            }
            let cell_gap =
                if text.ends_with(['.', '?', '!', ':']) { CELL_GAP_AFTER_SENTENCE } else { CELL_GAP };
            let starts_cell = glyph.starts == Some(Start::Cell) || glyph.left - right > cell_gap * height;
            let ends_note_number = is_raised(last)
                && glyph.c.is_uppercase()
                && text.len() <= 3
                && text.chars().all(char::is_numeric);
            if (glyph.after_space || starts_cell || ends_note_number)
                && text.ends_with(|c: char| !c.is_whitespace())
            {
                first_word.get_or_insert(right - left);
                let is_close = !starts_cell
                    && glyph.left - right > CLOSE_CELL_GAP * height
                    && !glyph.is_one_place_after(last)
                    && !text.ends_with(['.', '?', '!', ':', '•']);
                text.push(if starts_cell { '\t' } else { ' ' });
                if starts_cell || is_close {
                    cell.span.end = right;
                    cells.push(mem::replace(
                        &mut cell,
                        Cell { span: glyph.left..glyph.right, start: text.len(), is_close },
                    ));
                }
            }
            // Otherwise 556 with footnote 2 would read as 5562.
            let is_minus = matches!(glyph.c, '-' | '−' | '–')
                && glyphs.get(index + 1).is_some_and(|next| next.c.is_ascii_digit());
            if (glyph.c.is_ascii_digit() || is_minus)
                && is_raised(glyph)
                && !is_raised(last)
                && text.ends_with(char::is_alphanumeric)
            {
                text.push('^');
            }
            last = glyph;
            push_plain(&mut text, glyph.c);
            (left, right) = (left.min(glyph.left), right.max(glyph.right));
        }
        cell.span.end = right;
        cells.push(cell);
        text.truncate(text.trim_end().len());
        let first_word = first_word.unwrap_or(right - left);
        (!text.is_empty()).then_some(Self {
            text,
            cells,
            left,
            right,
            bottom,
            bottoms,
            height,
            first_word,
            quarter_turns,
        })
    }
}

pub(super) fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
