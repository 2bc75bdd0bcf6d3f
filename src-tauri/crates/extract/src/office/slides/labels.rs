//! Text boxes that pair labels with their values, row under row. Read as columns, they would come apart.

use super::order::{ACROSS, Area, DOWN, MAX_SHAPES_TO_CUT};
use crate::markdown::Flow;

const MAX_LABEL_CHARS: usize = 40;

/// What tells a label from a value, or a column's heading from what is under it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    paragraphs: usize,
    is_long: bool,
    is_figure: bool,
    has_colon: bool,
    /// Size and weight.
    font: (u32, bool),
}

impl Look {
    pub fn add_paragraph(&mut self, text: &str, font: (u32, bool)) {
        let count = |kind: fn(char) -> bool| text.chars().filter(|&c| kind(c)).count();
        *self = Self {
            paragraphs: self.paragraphs + 1,
            is_long: text.chars().count() > MAX_LABEL_CHARS,
            is_figure: count(char::is_numeric) > count(char::is_alphabetic)
                || text.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_numeric),
            has_colon: text.trim_end().ends_with([':', '：']),
            font,
        };
    }

    fn is_label(self) -> bool {
        self.paragraphs == 1 && !self.is_long
    }
}

/// Makes one shape of each such row.
pub(super) fn pair(mut shapes: Vec<(Area, Look, Flow)>) -> Vec<(Area, Flow)> {
    shapes.sort_by_key(|(area, ..)| area.start[ACROSS]);
    let mut free: Vec<_> = shapes.iter().map(|&(area, look, _)| Some((area, look))).collect();
    for first in (0..free.len()).filter(|_| shapes.len() <= MAX_SHAPES_TO_CUT).collect::<Vec<_>>() {
        for row in labelled_rows(&free, first) {
            for &member in &row[1..] {
                let (area, _, flow) = std::mem::take(&mut shapes[member]);
                shapes[row[0]].0 = shapes[row[0]].0.union(area);
                shapes[row[0]].2.append(flow);
            }
            row.into_iter().for_each(|member| free[member] = None);
        }
    }
    shapes.into_iter().filter(|(.., flow)| !flow.is_empty()).map(|(area, _, flow)| (area, flow)).collect()
}

/// The rows that start in the column of shape `first`, if that is a column of labels.
fn labelled_rows(free: &[Option<(Area, Look)>], first: usize) -> Vec<Vec<usize>> {
    let Some((column, _)) = free[first] else { return Vec::new() };
    let shapes =
        || free.iter().enumerate().filter_map(|(at, shape)| shape.map(|(area, look)| (at, area, look)));
    let (mut rows, mut pairs) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (at, area, look) in shapes().filter(|(_, area, _)| area.is_in_line(column, ACROSS)) {
        let beside: Vec<_> = shapes()
            .filter(|(_, other, _)| other.start[ACROSS] > area.middle(ACROSS) && other.is_in_line(area, DOWN))
            .filter(|(other, ..)| *other != at && !rows.iter().any(|row| row.contains(other)))
            .collect();
        if let Some(&(.., value)) = beside.first() {
            pairs.push((look, value, area.size[DOWN]));
            rows.push([at].into_iter().chain(beside.iter().map(|shape| shape.0)).collect());
        }
    }
    let [(top, _, height), _, ..] = pairs[..] else { return Vec::new() };
    let unlike = pairs.iter().filter(|(label, value, _)| label != value).count();
    // Where nothing sets the sides apart, a column with a heading is still not a column of labels.
    let are_even_pairs = rows.iter().all(|row| row.len() == 2)
        && pairs.iter().all(|&(label, value, own_height)| {
            label == top && value.paragraphs == 1 && own_height.abs_diff(height) <= height.unsigned_abs() / 4
        });
    let are_labelled =
        pairs.iter().all(|(label, ..)| label.is_label()) && (2 * unlike > pairs.len() || are_even_pairs);
    if are_labelled { rows } else { Vec::new() }
}
