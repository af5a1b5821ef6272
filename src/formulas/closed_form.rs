//! Formulas for paths between two cells of an open board of any size.
//!
//! **When, and why it is right.** There is one start and one end, and the moves are:
//!
//! - right and down, or any other two that are not parallel. A path is an order of its steps, which gives a binomial.
//! - the same within a band, such as Dyck's (±1, 1) between two edges of the board. Paths that
//!   touch a diagonal beside the band cancel against those to the end's mirror images (the
//!   reflection principle, named for André).
//! - right, down and diagonal, which gives a Delannoy number.
//! - orthogonal, for walks of one length that cannot leave the board. Turned by 45°, they are two
//!   independent walks on a line, which gives a product of two binomials.
//!
//! **Cost.** No cell is looked at. An exact count takes time nearly linear in its digits. A residue
//! takes at most time linear in the shorter side, and far less if the modulus has only small primes.

use num_bigint::BigUint;

use super::delannoy;
use super::quadrant::Quadrant;
use super::staircase::Staircase;
use crate::arith::{Cost, product};
use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::limits;
use crate::problem::Problem;

pub(super) struct ClosedForm;

impl Counter for ClosedForm {
    fn name(&self) -> &str {
        "closed-form"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Ends, Band, Length)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let modulus = context.modulus();
        let (cost, method) = match Shape::of(problem)?.for_cap(context.cap()) {
            Shape::Unreachable => (Cost::default(), "no path fits"),
            Shape::Staircase(paths) => match paths.plan(modulus) {
                (_, cost) if paths.is_free() => (cost, "a binomial"),
                (false, cost) => (cost, "reflections"),
                (true, cost) => (cost, "reflections, summed by squaring"),
            },
            Shape::Delannoy(a, b) => (delannoy::cost(a, b, modulus), "a Delannoy number"),
            Shape::FreeWalk([a, b]) => {
                let both = a.plan(modulus).1.then(b.plan(modulus).1);
                (Cost { bytes: 2.0 * both.bytes, ..both }, "two binomials")
            }
        };
        Ok(Estimate::new(20.0 + cost.nanoseconds).with_memory(cost.bytes).with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let modulus = context.modulus();
        match Shape::of(problem)?.for_cap(context.cap()) {
            Shape::Unreachable => Ok(BigUint::ZERO),
            Shape::Staircase(paths) => paths.count(modulus),
            Shape::Delannoy(a, b) => delannoy::number(a, b, modulus),
            Shape::FreeWalk([a, b]) => {
                let factors = vec![
                    limits::stage(0.0, 0.4, || a.count(modulus))?,
                    limits::stage(0.4, 0.8, || b.count(modulus))?,
                ];
                limits::stage(0.8, 1.0, || product(factors, modulus))
            }
        }
    }
}

/// A problem that has a formula.
enum Shape {
    Unreachable,
    Staircase(Staircase),
    Delannoy(u64, u64),
    /// Two walks on a line.
    FreeWalk([Staircase; 2]),
}

const IN_A_BAND: Decline = Decline::Moves("plain right/down moves where there is a band");

impl Shape {
    fn of(problem: &Problem<'_>) -> Result<Self, Decline> {
        let (start, end) = problem.only_ends()?;
        if problem.is_orthogonal() {
            return Self::free_walk(problem, start, end);
        }
        let Some(quadrant) = Quadrant::of(problem)? else { return Ok(Self::Unreachable) };
        let (paths, end) = (quadrant.whole(), quadrant.end);
        if problem.offsets().is_some_and(|offsets| offsets.len() == 2) {
            let fits = problem.lengths().holds(paths.steps());
            Ok(if fits { Self::Staircase(paths) } else { Self::Unreachable })
        } else if !paths.is_free() {
            Err(IN_A_BAND)
        } else if problem.lengths().holds(end.row.max(end.col) as u128)
            && problem.lengths().holds(paths.steps())
        {
            Ok(Self::Delannoy(end.row as u64, end.col as u64))
        } else {
            Err(Decline::Length("every length to be allowed where there is a diagonal move"))
        }
    }

    /// Under a cap, a smaller shape whose count is the same, or is beyond any cap too.
    fn for_cap(self, cap: Option<u64>) -> Self {
        /// So many pairs of a step down and one right can be ordered in over 2^64 ways, or else in at most one.
        const PAIRS: u128 = 70;
        let smaller = |Staircase { downs, rights, below, above }| {
            let cut = downs.min(rights).saturating_sub(PAIRS);
            let (downs, rights) = (downs - cut, rights - cut);
            Staircase { downs, rights, below: below.min(downs), above: above.min(rights) }
        };
        match self {
            _ if cap.is_none() => self,
            Self::Staircase(paths) => Self::Staircase(smaller(paths)),
            Self::FreeWalk(both) => Self::FreeWalk(both.map(smaller)),
            Self::Delannoy(a, b) if u128::from(a.min(b)) > PAIRS => {
                Self::Delannoy(PAIRS as u64, PAIRS as u64)
            }
            other => other,
        }
    }

    fn free_walk(problem: &Problem<'_>, start: Pos, end: Pos) -> Result<Self, Decline> {
        if problem.has(Feature::Band) {
            return Err(IN_A_BAND);
        }
        let steps = problem.lengths().exact();
        let steps = u128::from(steps.ok_or(Decline::Length("one length for orthogonal walks"))?);
        let [rows, cols] =
            [start.row.abs_diff(end.row), start.col.abs_diff(end.col)].map(|gap| gap as u128);
        let Some(spare) = steps.checked_sub(rows + cols).filter(|spare| spare % 2 == 0) else {
            return Ok(Self::Unreachable);
        };
        // Leaving the box between the ends by one cell costs two of the spare steps.
        let margin = |pos: Pos| {
            let far = (problem.rows() - 1 - pos.row).min(problem.cols() - 1 - pos.col);
            far.min(pos.row).min(pos.col) as u128
        };
        if spare / 2 > margin(start).min(margin(end)) {
            return Err(Decline::Board("walks that could not leave the board"));
        }
        let forwards = [spare / 2, spare / 2 + rows];
        Ok(Self::FreeWalk(forwards.map(|ahead| Staircase::free(ahead, steps - ahead))))
    }
}
