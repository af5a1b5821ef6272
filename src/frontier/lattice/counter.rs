//! Self-avoiding walks and cycles that never feel the edge of the board.
//!
//! **When.** The moves are orthogonal, the length is bounded, and there is one start, or for cycles
//! one cell to visit. Every cell within reach of it is on the board and passable.
//!
//! **Why it is right.** Such paths are those of the open plane, which the [finite lattice
//! method](crate::frontier::lattice) counts. It counts cycles up to translation, and one of `n` steps can be
//! laid through a given cell in `n` ways.
//!
//! **Cost.** About `1.335ⁿ` for walks of `n` steps and `1.205ⁿ` for cycles, in time and in memory.
//! The counts of all shorter lengths come with it.

use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::frontier::lattice;
use crate::geometry::{Offset, Pos};
use crate::numbers::Numbers;
use crate::problem::Problem;

pub(crate) struct FiniteLattice;

impl Engine for FiniteLattice {
    fn name(&self) -> &str {
        "finite-lattice"
    }

    fn features(&self) -> Features {
        set_of!(Starts, Walls, Avoid, Band, Length, Visiting, SelfAvoiding, Cycles)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        problem.require(Feature::SelfAvoiding)?;
        if !problem.is_orthogonal() {
            return Err(Decline::Moves("orthogonal moves").into());
        }
        let (is_closed, most) = (problem.has(Feature::Cycles), problem.lengths().limit());
        let centre = match (problem.only_start(), problem.visiting()) {
            (Some(start), []) => start,
            (None, &[cell]) if is_closed => cell,
            _ => return Err(Decline::Ends("one start, or for cycles one cell to visit").into()),
        };
        let cost =
            if is_closed { lattice::polygons_cost(most)? } else { lattice::walks_cost(most)? };
        // A cycle must come back, and spends two steps on its thickness.
        let most = most as isize;
        let (reach, straight) = if is_closed { (most / 2, most / 2 - 1) } else { (most, most) };
        if !is_open_around(problem, centre, reach, straight) {
            return Err(Decline::Board("no edge or wall within reach").into());
        }
        Ok(Estimate::new(cost.nanoseconds)
            .with_memory(cost.bytes)
            .with_method("boxes on the open plane"))
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        let (is_closed, lengths) = (problem.has(Feature::Cycles), problem.lengths());
        let count = if is_closed { lattice::polygons } else { lattice::walks };
        let counts = (0u64..)
            .zip(count(lengths.limit())?)
            .filter(|&(steps, _)| lengths.contains(steps))
            .map(|(steps, count)| (steps, if is_closed { count * steps } else { count }));
        Ok(match context.answer() {
            Answer::ByLength => Solution::Table(Numbers::collect(counts)?),
            _ => Solution::Count(counts.map(|(_, count)| count).sum()),
        })
    }
}

/// Whether each cell is passable that is within `reach` steps of `centre`, and within `straight`
/// rows and columns.
fn is_open_around(problem: &Problem<'_>, centre: Pos, reach: isize, straight: isize) -> bool {
    (-straight..=straight).all(|row| {
        let cols = straight.min(reach - row.abs());
        (-cols..=cols).all(|col| {
            let cell = problem.terrain().land(centre, Offset::new(row, col));
            cell.is_some_and(|cell| problem.is_passable(cell))
        })
    })
}
