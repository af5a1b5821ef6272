//! What the colours of a chessboard, and the number of cells, say about the lengths of paths.
//!
//! Where every step changes the colour, a path whose ends have one colour has one more cell of that colour
//! than of the other, and any other path has as many of each. Its *surplus* is its cells of colour 0, less
//! those of colour 1.

use super::{CellSet, Problem};
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::geometry::{Offset, Pos};

impl Problem<'_> {
    /// Whether every step goes from one colour of a chessboard to the other.
    pub(crate) fn alternates_colours(&self) -> bool {
        let sizes = [self.rows(), self.cols()];
        let changes = |offsets: &[Offset]| offsets.iter().all(|it| (it.row ^ it.col) & 1 == 1);
        (0..2).all(|axis| !self.terrain().wraps[axis] || sizes[axis] & 1 == 0)
            && self.offsets().is_some_and(changes)
    }

    /// The surpluses that its ends allow a path, a cycle or a family, if the colours alternate.
    fn surpluses(&self) -> Option<impl Iterator<Item = i128>> {
        let has = |set: &CellSet<'_>, colour: usize| {
            set.listed().is_none_or(|cells| cells.iter().any(|&pos| pos.colour() == colour))
        };
        let joins = move |first, last| has(&self.spec.starts, first) && has(&self.spec.ends, last);
        let of_pair = |&(start, end): &(Pos, Pos)| 1 - (start.colour() + end.colour()) as i128;
        self.alternates_colours().then(|| {
            let all = match self.has_any(set_of!(Cycles, Family)) {
                true => [Some(self.pairs().iter().map(of_pair).sum()), None, None],
                false => [(1, joins(0, 0)), (0, joins(0, 1) || joins(1, 0)), (-1, joins(1, 1))]
                    .map(|(surplus, is_allowed)| is_allowed.then_some(surplus)),
            };
            all.into_iter().flatten()
        })
    }

    /// How many more cells than steps a path, a cycle or a family has.
    pub(super) fn more_cells(&self) -> u64 {
        u64::from(!self.has(Feature::Cycles)) + self.jumps()
    }

    /// Whether the colours of the ends allow so many steps.
    pub(crate) fn colours_allow(&self, steps: u64) -> bool {
        let cells = i128::from(steps) + i128::from(self.more_cells());
        self.surpluses().is_none_or(|mut all| all.any(|surplus| (cells - surplus) % 2 == 0))
    }

    /// The most steps that a self-avoiding path has among so many cells of each colour, unless it can have none.
    pub(crate) fn most_steps_among(&self, [even, odd]: [u128; 2]) -> Option<u128> {
        let cells = |surplus: i128| {
            let [more_even, more_odd] = [surplus, -surplus].map(|more| more.max(0) as u128);
            Some(
                2 * even.checked_sub(more_even)?.min(odd.checked_sub(more_odd)?)
                    + more_even
                    + more_odd,
            )
        };
        let most = self.surpluses().map_or(Some(even + odd), |all| all.filter_map(cells).max());
        most?.checked_sub(self.more_cells().into())
    }

    /// The passable cells of each colour, unless there are too many to look at.
    pub(crate) fn cells_by_colour(&self) -> Result<Option<[u128; 2]>> {
        const MOST_SCANNED: u128 = 1 << 26;
        let area = self.rows() as u128 * self.cols() as u128;
        if !self.has_any(set_of!(Walls, Band)) {
            let mut cells = [area.div_ceil(2), area / 2];
            self.avoided().iter().for_each(|&pos| cells[pos.colour()] -= 1);
            return Ok(Some(cells));
        }
        let diagonals = (self.band().end() - self.band().start() + 1).max(0) as u128;
        if area.min(diagonals.saturating_mul(self.rows().min(self.cols()) as u128)) > MOST_SCANNED {
            return Ok(None);
        }
        let mut cells = [0, 0];
        self.terrain().scan_all(|pos| {
            cells[pos.colour()] += 1;
            Ok(true)
        })?;
        Ok(Some(cells))
    }

    /// The steps of a self-avoiding path that has every passable cell, unless those are too many to look at.
    pub(crate) fn steps_over_all(&self) -> Result<Option<u128>> {
        let cells = self.cells_by_colour()?;
        Ok(cells.and_then(|[even, odd]| (even + odd).checked_sub(self.more_cells().into())))
    }

    /// Whether it is self-avoiding, and so long that it may lack the cells.
    pub(crate) fn may_run_out_of_cells(&self) -> bool {
        let area = self.rows() as u128 * self.cols() as u128;
        self.has(Feature::Hamiltonian)
            || self.has(Feature::SelfAvoiding) && u128::from(self.lengths().min()) >= area / 4
    }
}

/// Whether the length can agree with the colours of the ends, and with the number of cells of each colour.
pub(crate) fn parity_allows(problem: &Problem<'_>) -> Result<bool> {
    let lengths = problem.lengths();
    if lengths.exact().is_some_and(|steps| !problem.colours_allow(steps)) {
        return Ok(false);
    }
    let cells = problem.may_run_out_of_cells().then(|| problem.cells_by_colour()).transpose()?;
    let Some([even, odd]) = cells.flatten() else { return Ok(true) };
    Ok(problem.most_steps_among([even, odd]).is_some_and(|most| {
        match problem.has(Feature::Hamiltonian) {
            true => most + u128::from(problem.more_cells()) == even + odd && lengths.holds(most),
            false => u128::from(lengths.min()) <= most,
        }
    }))
}

/// The number of steps that every path has, if it is plain that there is just one.
pub(crate) fn only_length(problem: &Problem<'_>) -> Result<Option<u128>> {
    if problem.has(Feature::Hamiltonian) {
        return problem.steps_over_all();
    }
    Ok(problem.lengths().exact().map(u128::from).or(problem.forced_length()))
}
