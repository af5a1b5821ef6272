//! Which way the sweep runs over the board, and how the path's ends reach its first or last row.

use crate::geometry::Pos;

/// A rectangle of cells, turned so that the sweep runs down its rows.
///
/// Each end of the path is led straight out through the top or the bottom. An end on a side first
/// steps into a *lane*: an extra column that nothing else may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lead {
    pub(super) end: Pos,
    /// The column that it runs along: the end's own, or the lane beside it.
    pub(super) col: usize,
    pub(super) upwards: bool,
}

impl Layout {
    /// The narrower layout of the rectangle with these corners, if the ends are on its border.
    pub(super) fn new(first: Pos, last: Pos, ends: Option<[Pos; 2]>) -> Option<Self> {
        [false, true]
            .into_iter()
            .filter_map(|transposed| Self::turned(first, last, ends, transposed))
            .min_by_key(|layout| (layout.width, layout.has_tail()))
    }

    /// The layout whose rows are the rectangle's rows, or if `transposed` its columns.
    pub(super) fn turned(
        first: Pos,
        last: Pos,
        ends: Option<[Pos; 2]>,
        transposed: bool,
    ) -> Option<Self> {
        let mut layout = Self {
            width: 0,
            height: 0,
            margin: 0,
            cols: 0,
            leads: None,
            origin: first,
            transposed,
        };
        let last = layout.place(last);
        (layout.height, layout.cols) = (last.row + 1, last.col + 1);
        let on_side = |end: Pos| 0 < end.row && end.row < last.row;
        let mut lanes = 0;
        if let Some(ends) = ends {
            let mut ends = ends.map(|end| layout.place(end));
            ends.sort_unstable();
            let sides = || ends.into_iter().filter(|&end| on_side(end));
            if sides().any(|end| 0 < end.col && end.col < last.col) {
                return None;
            }
            layout.margin = usize::from(sides().any(|end| end.col == 0));
            lanes = layout.margin + usize::from(sides().any(|end| end.col > 0));
            let lead = |end: Pos, upwards| {
                let own = end.col + layout.margin;
                let col = match end.col {
                    _ if !on_side(end) => own,
                    0 => 0,
                    _ => own.saturating_add(1),
                };
                let end = Pos::new(end.row, own);
                Lead { end, col, upwards }
            };
            // The upper end goes up and the lower one down, so they can share a lane.
            let [upper, lower] = ends;
            layout.leads = Some([
                lead(upper, upper.row < last.row),
                lead(lower, lower.row < last.row && lower.row == 0),
            ]);
        }
        layout.width = layout.cols.saturating_add(lanes).max(2);
        Some(layout)
    }

    /// Where a cell of the rectangle lies in the sweep.
    pub(super) fn place(&self, pos: Pos) -> Pos {
        let (row, col) = (pos.row - self.origin.row, pos.col - self.origin.col);
        let (row, col) = if self.transposed { (col, row) } else { (row, col) };
        Pos::new(row, col + self.margin)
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
        Layout::new(Pos::new(0, 0), last, Some(ends.map(Pos::from))).map(|layout| layout.width)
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
