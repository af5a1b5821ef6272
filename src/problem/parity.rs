//! What the colours of a chessboard, and the number of cells, say about the lengths of paths.

use super::{CellSet, Lengths, Problem};
use crate::error::Result;
use crate::feature::Feature;
use crate::limits::Budget;

impl Problem<'_> {
    /// Whether the length can agree with the colours of the ends, and for a Hamiltonian path with
    /// the number of cells of each colour.
    pub(super) fn parity_allows(&self, budget: &Budget) -> Result<bool> {
        let alternates = self.alternates_colours();
        let has_colour = |set: &CellSet<'_>, wanted: usize| {
            set.listed().is_none_or(|cells| cells.iter().any(|&pos| pos.colour() == wanted))
        };
        let joins = |first: usize, last: usize| {
            has_colour(&self.spec.starts, first) && has_colour(&self.spec.ends, last)
        };
        let closed = self.has(Feature::Cycles);
        if !self.has(Feature::Hamiltonian) {
            return Ok(match self.lengths().exact().filter(|_| alternates) {
                Some(steps) if steps % 2 == 1 => !closed && (joins(0, 1) || joins(1, 0)),
                Some(_) => joins(0, 0) || joins(1, 1),
                None => true,
            });
        }
        let Some([even, odd]) = self.cells_by_colour(budget)? else {
            return Ok(true);
        };
        let Some(steps) = (even + odd).checked_sub(u128::from(!closed)) else {
            return Ok(false);
        };
        let fits = self.lengths().holds(steps);
        let majority = usize::from(odd > even);
        Ok(fits
            && match even.abs_diff(odd) {
                _ if !alternates => true,
                0 => joins(0, 1) || joins(1, 0),
                1 => !closed && joins(majority, majority),
                _ => false,
            })
    }

    /// The passable cells of each colour, unless there are too many to look at.
    fn cells_by_colour(&self, budget: &Budget) -> Result<Option<[u128; 2]>> {
        const MOST_SCANNED: u128 = 1 << 26;
        let area = self.rows() as u128 * self.cols() as u128;
        if !self.has_any(&[Feature::Walls, Feature::Band]) {
            let mut cells = [area.div_ceil(2), area / 2];
            self.avoided().iter().for_each(|&pos| cells[pos.colour()] -= 1);
            return Ok(Some(cells));
        }
        if area > MOST_SCANNED {
            return Ok(None);
        }
        let mut cells = [0, 0];
        self.terrain().scan_all(budget, |pos| {
            cells[pos.colour()] += 1;
            Ok(true)
        })?;
        Ok(Some(cells))
    }

    /// Whether every step goes from one colour of a chessboard to the other.
    fn alternates_colours(&self) -> bool {
        let keeps_colours = !self.terrain().wraps || (self.rows() | self.cols()) & 1 == 0;
        keeps_colours
            && self.offsets().is_some_and(|offsets| {
                offsets.iter().all(|offset| (offset.row ^ offset.col) & 1 == 1)
            })
    }

    /// The lengths that are allowed, given that a Hamiltonian path has `cells` cells.
    pub(crate) fn lengths_over(&self, cells: usize) -> Lengths {
        match (self.has(Feature::Hamiltonian), self.has(Feature::Cycles)) {
            (false, _) => self.lengths(),
            (true, true) => self.lengths().and(cells as u64),
            (true, false) => self.lengths().and(Lengths::from(cells as u64).cells_to_steps()),
        }
    }
}
