//! Joins lines that were only wrapped, and keeps the breaks that the author made.
//!
//! A line was wrapped if the next line's first word would not have fitted on it. Distances are in line
//! heights.

use std::collections::HashSet;

use super::characters::is_unspaced;
use super::lines::{Line, median};

/// Narrower text is a label or a table's cell.
const MIN_PROSE_WIDTH: f32 = 9.0;
/// Room for a space, and for a margin that is a little ragged.
const MARGIN_SLACK: f32 = 1.5;
const INDENT: f32 = 0.6;
/// From one line to the next, on a page with no prose to measure.
const DEFAULT_PITCH: f32 = 1.3;
const MAX_PITCH: f32 = 2.8;
/// How much more than the usual pitch is a gap between paragraphs.
const PARAGRAPH_SPACING: f32 = 1.25;
/// How much taller than its neighbour a line is when it is in another size of type.
const SIZE_CHANGE: f32 = 1.2;

/// Words that keep their hyphen, unless only a suffix follows, as in "high-ly".
const COMPOUND_STARTS: &[&str] = &["cross", "dual", "half", "high", "long", "low", "self", "short", "well"];
const MAX_SUFFIX: usize = 3;

#[derive(Clone, Copy)]
enum Break {
    Wrap,
    Line,
    Paragraph,
}

/// How a whole page is set.
#[derive(Default)]
pub(crate) struct Habits {
    compounds: HashSet<String>,
    pitch: f32,
}

impl Habits {
    pub(super) fn of(page: &[Line]) -> Self {
        Self { compounds: compounds(page), pitch: usual_pitch(page) }
    }

    /// Readies `text` for `next`, which was wrapped onto the following line.
    pub fn mend_wrap(&self, text: &mut String, next: &str) {
        if text.ends_with('\u{ad}') {
            text.pop();
        } else if let Some(stem) =
            text.strip_suffix(['-', '‐']).filter(|stem| stem.ends_with(char::is_alphanumeric))
        {
            let start = stem.rsplit(|c| !is_in_word(c)).next().unwrap_or("");
            let end = next.split(|c| !is_in_word(c)).next().unwrap_or("");
            let is_one_word = start.ends_with(char::is_lowercase)
                && end.starts_with(char::is_lowercase)
                && start.chars().count() > 1
                && !start.contains('-')
                && !end.contains('-')
                && (end.len() <= MAX_SUFFIX || !COMPOUND_STARTS.contains(&start.to_lowercase().as_str()))
                && !self.compounds.contains(&format!("{start}-{end}").to_lowercase());
            if is_one_word {
                text.pop();
            }
        } else if !text.ends_with(is_unspaced) && !next.starts_with(is_unspaced) {
            text.push(' ');
        }
    }
}

pub(super) fn join(lines: &[Line], habits: &Habits) -> String {
    let max_pitch = habits.pitch * PARAGRAPH_SPACING;
    let mut text = String::new();
    let mut earlier: Option<(&Line, Block)> = None;
    let is_close = |above: &Line, below: &Line| {
        // One page may mix fonts and spacings, so a sentence that goes on may exceed the usual pitch.
        let limit = if is_mid_sentence(above, below) { MAX_PITCH } else { max_pitch };
        pitch(above, below).is_some_and(|pitch| pitch <= limit)
    };
    for lines in lines.chunk_by(is_close) {
        let block = Block::new(lines);
        let between = match earlier {
            Some((last, earlier)) if earlier.runs_on(last, &lines[0]) => Break::Wrap,
            Some((last, _)) if is_next_row(last, &lines[0]) => Break::Line,
            _ => Break::Paragraph,
        };
        append(&mut text, between, &lines[0].text, habits);
        for pair in lines.windows(2) {
            append(&mut text, block.break_between(&pair[0], &pair[1]), &pair[1].text, habits);
        }
        earlier = lines.last().map(|last| (last, block));
    }
    text
}

/// Lines of one size, closely under each other.
#[derive(Clone, Copy)]
struct Block {
    right_margin: f32,
    /// Some sentence in it runs over the end of a line.
    is_prose: bool,
}

impl Block {
    fn new(lines: &[Line]) -> Self {
        let right_margin =
            lines.iter().filter(|line| !is_row(line)).map(|line| line.right).fold(f32::MIN, f32::max);
        let block = Self { right_margin, is_prose: false };
        let runs_over = |pair: &[Line]| block.is_full(&pair[0], &pair[1]) && !ends_sentence(&pair[0].text);
        Self { is_prose: lines.windows(2).any(runs_over), ..block }
    }

    fn is_full(self, line: &Line, next: &Line) -> bool {
        let wraps_anywhere = next.text.chars().take(2).any(is_unspaced);
        let next_word = if wraps_anywhere { next.height } else { next.first_word };
        is_wide(line)
            && !is_row(line)
            && !is_row(next)
            && line.right + next_word + MARGIN_SLACK * line.height > self.right_margin
    }

    fn break_between(self, above: &Line, below: &Line) -> Break {
        if after_list_marker(&below.text).is_some() && !self.continues_with_number(above, below) {
            return Break::Line;
        }
        let is_full = self.is_full(above, below);
        if !ends_sentence(&above.text) {
            return if is_full { Break::Wrap } else { Break::Line };
        }
        let hangs = after_list_marker(&above.text).is_some();
        let is_indented = below.left - above.left > INDENT * below.height && !hangs;
        match (self.is_prose, is_full && !is_indented) {
            (true, true) => Break::Wrap,
            (true, false) => Break::Paragraph,
            (false, _) => Break::Line,
        }
    }

    /// As in "see page" and then "12. The next sentence", which only looks like an item.
    fn continues_with_number(self, above: &Line, below: &Line) -> bool {
        let is_aligned = (below.left - above.left).abs() < INDENT * below.height;
        below.text.starts_with(|c: char| c.is_ascii_digit())
            && !below.text.starts_with("1.")
            && is_aligned
            && self.is_full(above, below)
            && above.text.ends_with(char::is_lowercase)
            && after_list_marker(&above.text).is_none()
    }

    /// Whether a sentence goes on from the foot of this block to the head of the next column.
    fn runs_on(self, last: &Line, next: &Line) -> bool {
        next.bottom < last.bottom
            && is_same_type(last, next)
            && self.is_full(last, next)
            && !ends_sentence(&last.text)
            && next.text.starts_with(char::is_lowercase)
    }
}

fn append(text: &mut String, between: Break, line: &str, habits: &Habits) {
    if !text.is_empty() {
        match between {
            Break::Wrap => habits.mend_wrap(text, line),
            Break::Line => text.push('\n'),
            Break::Paragraph => text.push_str("\n\n"),
        }
    }
    text.push_str(line);
}

/// The words that this page hyphenates even in the middle of a line.
fn compounds(lines: &[Line]) -> HashSet<String> {
    let words = lines
        .iter()
        .filter(|line| line.text.contains('-'))
        .flat_map(|line| line.text.split(|c| !is_in_word(c)));
    words.filter(|word| word.trim_matches('-').contains('-')).map(str::to_lowercase).collect()
}

fn is_in_word(c: char) -> bool {
    c == '-' || c.is_alphanumeric() && !is_unspaced(c)
}

/// Measured inside sentences, where the distance cannot be a gap between paragraphs.
fn usual_pitch(lines: &[Line]) -> f32 {
    let pairs = lines.windows(2).filter(|pair| is_mid_sentence(&pair[0], &pair[1]));
    let pitches = pairs.filter_map(|pair| pitch(&pair[0], &pair[1])).filter(|&pitch| pitch <= MAX_PITCH);
    median(pitches.collect()).unwrap_or(DEFAULT_PITCH)
}

fn is_mid_sentence(above: &Line, below: &Line) -> bool {
    is_wide(above)
        && !is_row(above)
        && !ends_sentence(&above.text)
        && below.text.starts_with(|c: char| c.is_lowercase() || is_unspaced(c))
}

/// `None` unless `below` is under `above` and in the same type.
pub(super) fn pitch(above: &Line, below: &Line) -> Option<f32> {
    let is_under = below.bottom > above.bottom && below.left < above.right && above.left < below.right;
    (is_under && is_same_type(above, below)).then(|| (below.bottom - above.bottom) / above.height)
}

fn is_same_type(a: &Line, b: &Line) -> bool {
    a.quarter_turns == b.quarter_turns && a.height.max(b.height) <= SIZE_CHANGE * a.height.min(b.height)
}

fn is_wide(line: &Line) -> bool {
    line.right - line.left >= MIN_PROSE_WIDTH * line.height
}

pub(super) fn is_row(line: &Line) -> bool {
    after_list_marker(&line.text).unwrap_or(&line.text).contains('\t')
}

fn is_next_row(above: &Line, below: &Line) -> bool {
    is_row(above) && is_row(below) && is_under(above, below)
}

/// Rows are padded, and so further apart than lines of prose.
pub(super) fn is_under(above: &Line, below: &Line) -> bool {
    let between = (below.bottoms.start - above.bottoms.end) / above.height;
    pitch(above, below).is_some() && between <= MAX_PITCH
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', '”', '’', ')', '）', '」'])
        .ends_with(['.', '!', '?', ':', '。', '！', '？', '：'])
}

/// What follows a bullet, or a number such as `2.`, `b)`, `(iv)`, `[12]`, `三、` or `（一）`.
pub(crate) fn after_list_marker(text: &str) -> Option<&str> {
    if let Some(item) = text.strip_prefix(['•', '◦', '▪', '■', '●', '○', '‣', '◆', '➢', '✓'])
    {
        return Some(item.trim_start());
    }
    let is_numeral = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
    let inner = text.strip_prefix(['(', '（', '[']).unwrap_or(text);
    let (label, rest) = inner.split_at(inner.find(|c: char| !is_numeral(c) && !c.is_ascii_lowercase())?);
    let is_number = (1..=3).contains(&label.chars().count()) && label.chars().all(is_numeral);
    let is_letter = label.len() == 1 || !label.is_empty() && label.chars().all(|c| "ivx".contains(c));
    let item = match rest.chars().next()? {
        '、' | '）' | '．' if is_number => return Some(rest['、'.len_utf8()..].trim_start()),
        '.' | ')' | ']' if is_number || is_letter => &rest[1..],
        '-' | '*' if label.is_empty() && inner == text => &rest[1..],
        _ => return None,
    };
    item.starts_with(|c: char| c.is_whitespace() || is_unspaced(c)).then(|| item.trim_start())
}
