//! Paths of right and down steps on an open board, in any of the four mirror images.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use crate::arith::{Binomials, Cost, Demand, Multisection, binomial};
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::problem::Problem;

/// The board as seen from the start, mirrored so that the moves go right and down.
#[derive(Clone, Debug)]
pub(crate) struct Quadrant {
    start: Pos,
    /// One step along each axis.
    heading: Offset,
    /// The passable diagonals of the board itself.
    band: RangeInclusive<i128>,
}

impl Quadrant {
    /// `None` unless the moves have a [heading](Problem::heading).
    pub(crate) fn of(problem: &Problem<'_>, start: Pos) -> Option<Self> {
        Some(Self { start, heading: problem.right_down_diagonal()?, band: problem.band() })
    }

    /// The steps down and right that lead to `pos`, if it lies ahead and within the band.
    pub(crate) fn place(&self, pos: Pos) -> Option<Pos> {
        let ahead = |from: usize, to: usize, step: isize| {
            if step > 0 { to.checked_sub(from) } else { from.checked_sub(to) }
        };
        let row = ahead(self.start.row, pos.row, self.heading.row)?;
        let col = ahead(self.start.col, pos.col, self.heading.col)?;
        let within = |pos: Pos| self.band.contains(&pos.diagonal());
        (within(self.start) && within(pos)).then_some(Pos::new(row, col))
    }

    /// The paths between two places, of which `to` lies ahead of `from`.
    pub(crate) fn staircase(&self, from: Pos, to: Pos) -> Staircase {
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

/// The orders of so many steps down and right in which neither kind ever leads by too much.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staircase {
    downs: u128,
    rights: u128,
    /// The greatest lead of steps down over steps right.
    below: u128,
    /// The greatest lead of steps right over steps down.
    above: u128,
}

/// How a [`Staircase`] is counted.
enum Formula {
    Binomial(u128, u128),
    /// The band leaves no choice at any step.
    Forced(bool),
    Reflections(Multisection),
}

impl Staircase {
    pub(crate) fn steps(self) -> u128 {
        self.downs + self.rights
    }

    /// Whether no path could leave the band anyway.
    pub(crate) fn is_free(self) -> bool {
        (self.below, self.above) == (self.downs, self.rights)
    }

    pub(crate) fn cost(self, modulus: Option<u64>) -> Cost {
        match self.formula() {
            Formula::Binomial(n, k) => Demand::single(n, k).cost(modulus),
            Formula::Forced(_) => Cost::default(),
            Formula::Reflections(sum) => sum.cost(modulus),
        }
    }

    pub(crate) fn count(self, modulus: Option<u64>) -> Result<BigUint> {
        match self.formula() {
            Formula::Binomial(n, k) => binomial(n, k, modulus),
            Formula::Forced(possible) => Ok(possible.into()),
            Formula::Reflections(sum) => sum.sum(modulus),
        }
    }

    /// The binomials that [`count_with`](Self::count_with) asks for.
    pub(crate) fn demand(self) -> Demand {
        match self.formula() {
            Formula::Binomial(n, k) => Demand::single(n, k),
            Formula::Forced(_) => Demand::single(0, 0),
            Formula::Reflections(sum) => sum.demand(),
        }
    }

    /// The count, from tables that serve many staircases.
    pub(crate) fn count_with(self, binomials: &Binomials) -> Result<BigUint> {
        match self.formula() {
            Formula::Binomial(n, k) => binomials.choose(n, k),
            Formula::Forced(possible) => Ok(possible.into()),
            Formula::Reflections(sum) => sum.add_up(binomials),
        }
    }

    fn formula(self) -> Formula {
        match self.below + self.above {
            _ if self.is_free() => Formula::Binomial(self.steps(), self.rights),
            width @ (0 | 1) => Formula::Forced(width == 1),
            // The mirrors are the diagonals just outside the band. The end's images after an even
            // number of reflections count for it, and the others against it.
            width => Formula::Reflections(Multisection {
                n: self.steps(),
                stride: width + 2,
                plus: self.rights,
                minus: self.downs + self.above + 1,
            }),
        }
    }
}
