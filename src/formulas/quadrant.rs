//! The board as seen from a start, mirrored so that the moves go right and down.

use std::ops::RangeInclusive;

use super::staircase::Staircase;
use crate::geometry::{Offset, Pos};
use crate::problem::Problem;

pub(super) struct Quadrant {
    start: Pos,
    /// One step along each axis.
    heading: Offset,
    /// The passable diagonals of the board itself.
    band: RangeInclusive<i128>,
}

impl Quadrant {
    /// `None` unless the moves are right and down, perhaps with their sum, or a mirror image.
    pub(super) fn of(problem: &Problem<'_>, start: Pos) -> Option<Self> {
        Some(Self { start, heading: problem.right_down_diagonal()?, band: problem.band() })
    }

    /// The steps down and right that lead to `pos`, if it lies ahead and within the band.
    pub(super) fn place(&self, pos: Pos) -> Option<Pos> {
        let ahead = |from: usize, to: usize, step: isize| {
            if step > 0 { to.checked_sub(from) } else { from.checked_sub(to) }
        };
        let row = ahead(self.start.row, pos.row, self.heading.row)?;
        let col = ahead(self.start.col, pos.col, self.heading.col)?;
        let within = |pos: Pos| self.band.contains(&pos.diagonal());
        (within(self.start) && within(pos)).then_some(Pos::new(row, col))
    }

    /// The paths between two places, of which `to` lies ahead of `from`.
    pub(super) fn staircase(&self, from: Pos, to: Pos) -> Staircase {
        let (downs, rights) = ((to.row - from.row) as u128, (to.col - from.col) as u128);
        let origin = self.start.diagonal() + self.heading.col as i128 * from.diagonal();
        let (low, high) = (self.band.start().abs_diff(origin), self.band.end().abs_diff(origin));
        let (below, above) = match (self.heading.row, self.heading.col) {
            (1, 1) => (low, high),
            (-1, -1) => (high, low),
            // Every step crosses the diagonals the same way, so a path stays between its ends.
            _ => (downs, rights),
        };
        Staircase { downs, rights, below: below.min(downs), above: above.min(rights) }
    }
}
