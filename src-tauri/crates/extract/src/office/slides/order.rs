//! The order in which a person reads a slide's shapes.

/// With more shapes a slide is a drawing, and is simply read from the top.
pub(super) const MAX_SHAPES_TO_CUT: usize = 200;
pub(super) const DOWN: usize = 1;
pub(super) const ACROSS: usize = 0;

/// Both are across, then down.
#[derive(Clone, Copy, Default)]
pub(super) struct Area {
    pub start: [i64; 2],
    pub size: [i64; 2],
}

impl Area {
    pub fn middle(self, axis: usize) -> i64 {
        self.start[axis].saturating_add(self.size[axis] / 2)
    }

    fn end(self, axis: usize) -> i64 {
        self.start[axis].saturating_add(self.size[axis])
    }

    /// Whether the two share a column, going `ACROSS`, or a row, going `DOWN`.
    pub fn is_in_line(self, other: Self, axis: usize) -> bool {
        let holds = |a: Self, b: Self| (a.start[axis]..a.end(axis)).contains(&b.middle(axis));
        let start_together =
            self.start[axis] == other.start[axis] && self.size[axis].min(other.size[axis]) > 0;
        holds(self, other) && holds(other, self) || axis == ACROSS && start_together
    }

    pub fn union(self, other: Self) -> Self {
        let start = [ACROSS, DOWN].map(|axis| self.start[axis].min(other.start[axis]));
        Self {
            start,
            size: [ACROSS, DOWN].map(|axis| self.end(axis).max(other.end(axis)).saturating_sub(start[axis])),
        }
    }
}

/// Cuts the shapes in two at the widest gap, again and again, so that a column is read to its end.
pub(super) fn sort<T>(shapes: &mut [(Area, T)]) {
    let widest = [ACROSS, DOWN].into_iter().filter_map(|axis| {
        let (gap, at) = widest_gap(shapes, axis)?;
        Some((gap, axis, at))
    });
    match widest.max().filter(|_| shapes.len() <= MAX_SHAPES_TO_CUT) {
        Some((_, axis, at)) => {
            shapes.sort_by_key(|(area, _)| area.start[axis]);
            let (before, after) = shapes.split_at_mut(at);
            sort(before);
            sort(after);
        }
        None => shapes.sort_by_key(|(area, _)| (area.start[DOWN], area.start[ACROSS])),
    }
}

/// Its width, and how many shapes come before it.
fn widest_gap<T>(shapes: &[(Area, T)], axis: usize) -> Option<(i64, usize)> {
    let mut spans: Vec<_> = shapes.iter().map(|(area, _)| (area.start[axis], area.size[axis])).collect();
    spans.sort_by_key(|&(start, _)| start);
    let mut reach = i64::MIN;
    let gaps = spans.windows(2).zip(1..).map(|(pair, before)| {
        reach = reach.max(pair[0].0.saturating_add(pair[0].1));
        (pair[1].0.saturating_sub(reach), before)
    });
    gaps.filter(|&(gap, _)| gap >= 0).max()
}
