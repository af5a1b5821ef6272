//! What the colours of a chessboard, and the number of cells, say about the lengths of paths.

use super::{CellSet, Problem};
use crate::error::Result;
use crate::feature::{Feature, set_of};

/// Whether the length can agree with the colours of the ends, and for a Hamiltonian path with the
/// number of cells of each colour.
pub(crate) fn parity_allows(problem: &Problem<'_>) -> Result<bool> {
    let (spec, alternates) = (problem.spec(), alternates_colours(problem));
    let has_colour = |set: &CellSet<'_>, wanted: usize| {
        set.listed().is_none_or(|cells| cells.iter().any(|&pos| pos.colour() == wanted))
    };
    let joins =
        |first: usize, last: usize| has_colour(&spec.starts, first) && has_colour(&spec.ends, last);
    let closed = problem.has(Feature::Cycles);
    if !problem.has(Feature::Hamiltonian) {
        return Ok(match problem.lengths().exact().filter(|_| alternates) {
            Some(steps) if steps % 2 == 1 => !closed && (joins(0, 1) || joins(1, 0)),
            Some(_) => joins(0, 0) || joins(1, 1),
            None => true,
        });
    }
    let Some([even, odd]) = cells_by_colour(problem)? else {
        return Ok(true);
    };
    let fits = steps_over(problem, even + odd).is_some_and(|steps| problem.lengths().holds(steps));
    let majority = usize::from(odd > even);
    // A path whose ends have one colour has one more cell of that colour than of the other.
    let surplus = |colour: usize| {
        problem
            .pairs()
            .iter()
            .filter(|pair| [pair.0, pair.1].iter().all(|pos| pos.colour() == colour))
            .count() as u128
    };
    Ok(fits
        && match even.abs_diff(odd) {
            _ if !alternates => true,
            _ if problem.has(Feature::Family) => even + surplus(1) == odd + surplus(0),
            0 => joins(0, 1) || joins(1, 0),
            1 => !closed && joins(majority, majority),
            _ => false,
        })
}

/// The steps of a path, a cycle or a family that has so many cells.
fn steps_over(problem: &Problem<'_>, cells: u128) -> Option<u128> {
    cells.checked_sub(u128::from(!problem.has(Feature::Cycles)) + u128::from(problem.jumps()))
}

/// The passable cells of each colour, unless there are too many to look at.
fn cells_by_colour(problem: &Problem<'_>) -> Result<Option<[u128; 2]>> {
    const MOST_SCANNED: u128 = 1 << 26;
    let area = problem.rows() as u128 * problem.cols() as u128;
    if !problem.has_any(set_of!(Walls, Band)) {
        let mut cells = [area.div_ceil(2), area / 2];
        problem.avoided().iter().for_each(|&pos| cells[pos.colour()] -= 1);
        return Ok(Some(cells));
    }
    let diagonals = (problem.band().end() - problem.band().start() + 1).max(0) as u128;
    if area.min(diagonals.saturating_mul(problem.rows().min(problem.cols()) as u128)) > MOST_SCANNED
    {
        return Ok(None);
    }
    let mut cells = [0, 0];
    problem.terrain().scan_all(|pos| {
        cells[pos.colour()] += 1;
        Ok(true)
    })?;
    Ok(Some(cells))
}

/// Whether every step goes from one colour of a chessboard to the other.
fn alternates_colours(problem: &Problem<'_>) -> bool {
    let sizes = [problem.rows(), problem.cols()];
    let keeps_colours = (0..2).all(|axis| !problem.terrain().wraps[axis] || sizes[axis] & 1 == 0);
    keeps_colours
        && problem
            .offsets()
            .is_some_and(|offsets| offsets.iter().all(|offset| (offset.row ^ offset.col) & 1 == 1))
}

/// The number of steps that every path has, if it is plain that there is just one.
pub(crate) fn only_length(problem: &Problem<'_>) -> Result<Option<u128>> {
    if problem.has(Feature::Hamiltonian) {
        let cells = cells_by_colour(problem)?;
        return Ok(cells.and_then(|[even, odd]| steps_over(problem, even + odd)));
    }
    Ok(problem.lengths().exact().map(u128::from).or(problem.forced_length()))
}
