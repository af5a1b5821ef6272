//! Which way the sweep runs over the board, and how the path's ends reach its first or last row.

use crate::geometry::Pos;

/// A rectangle of cells, turned so that the sweep runs down its rows.
///
/// Each end of the path is led straight out through the top or the bottom. An end on a side first
/// steps into a *lane*: an extra column that nothing else may enter.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// The columns, lanes included. There are at least two.
    pub(super) width: usize,
    pub(super) height: usize,
    /// The rectangle's first column, and how many it has.
    pub(super) margin: usize,
    pub(super) cols: usize,
    /// Cycles have none.
    pub(super) leads: Option<[Lead; 2]>,
    origin: Pos,
    transposed: bool,
}

/// The way from an end of the path to the outside.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub(super) end: Pos,
    /// The column that it runs along: the end's own, or the lane beside it.
    pub(super) col: usize,
    pub(super) upwards: bool,
}

impl Layout {
    /// The narrower layout of the rectangle with these corners, if the ends are on its border.
    pub(super) fn new(corners: (Pos, Pos), ends: Option<[Pos; 2]>) -> Option<Self> {
        let both = [false, true].map(|transposed| Self::turned(corners, ends, transposed));
        both.into_iter().flatten().min_by_key(|layout| (layout.width, layout.has_tail()))
    }

    /// The layout whose rows are the rectangle's rows, or if `transposed` its columns.
    pub(super) fn turned(
        (origin, last): (Pos, Pos),
        ends: Option<[Pos; 2]>,
        transposed: bool,
    ) -> Option<Self> {
        let bare = Self { origin, transposed, ..Self::default() };
        let (last, ends) = (bare.place(last), ends.map(|ends| ends.map(|end| bare.place(end))));
        let is_on_side = |end: &Pos| 0 < end.row && end.row < last.row;
        let on_sides = || ends.into_iter().flatten().filter(is_on_side);
        if on_sides().any(|end| 0 < end.col && end.col < last.col) {
            return None;
        }
        let margin = usize::from(on_sides().any(|end| end.col == 0));
        let lanes = margin + usize::from(on_sides().any(|end| end.col > 0));
        let lead = |end: Pos, upwards| {
            let own = end.col + margin;
            let lane = if end.col == 0 { 0 } else { own.saturating_add(1) };
            let col = if is_on_side(&end) { lane } else { own };
            Lead { end: Pos::new(end.row, own), col, upwards }
        };
        // The upper end goes up and the lower one down, so they can share a lane.
        let leads = ends.map(|[one, other]| {
            let (upper, lower) = (one.min(other), one.max(other));
            [lead(upper, upper.row < last.row), lead(lower, lower.row == 0 && last.row > 0)]
        });
        let (height, cols) = (last.row + 1, last.col + 1);
        Some(Self { width: cols.saturating_add(lanes).max(2), height, margin, cols, leads, ..bare })
    }

    /// Where a cell of the rectangle lies in the sweep.
    pub(super) fn place(&self, pos: Pos) -> Pos {
        let (row, col) = (pos.row - self.origin.row, pos.col - self.origin.col);
        let (row, col) = if self.transposed { (col, row) } else { (row, col) };
        Pos::new(row, col + self.margin)
    }

    /// Whether its columns and pairings fit in 32 bits. A wider table would take petabytes.
    pub(super) fn fits(&self) -> bool {
        self.width < 32
    }

    /// Whether just one end lies behind the frontier, so that one strand has no partner on it.
    pub(super) fn has_tail(&self) -> bool {
        self.leads.is_some_and(|[a, b]| a.upwards != b.upwards)
    }

    /// The most arcs that a state has, the tail's included.
    pub(super) fn most_arcs(&self) -> usize {
        self.width.saturating_add(self.has_tail().into()) / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn width(rows: usize, cols: usize, ends: [(usize, usize); 2]) -> Option<usize> {
        let last = Pos::new(rows - 1, cols - 1);
        Layout::new((Pos::new(0, 0), last), Some(ends.map(Pos::from))).map(|layout| layout.width)
    }

    #[test]
    fn the_sweep_runs_along_the_long_side() {
        assert_eq!(width(3, 60, [(0, 0), (2, 59)]), Some(3));
        assert_eq!(width(60, 3, [(0, 0), (59, 2)]), Some(3));
        let most = usize::MAX;
        assert_eq!(width(most, most, [(1, 0), (2, most - 1)]), Some(most));
    }

    #[test]
    fn each_side_with_an_end_costs_a_lane_unless_turning_avoids_it() {
        assert_eq!(width(60, 5, [(9, 0), (20, 0)]), Some(6));
        assert_eq!(width(60, 5, [(9, 0), (9, 4)]), Some(7));
        assert_eq!(width(5, 5, [(2, 0), (2, 4)]), Some(5));
        assert_eq!(width(5, 5, [(0, 0), (2, 3)]), None);
    }
}
