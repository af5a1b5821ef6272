//! Cutting a path into legs that do not depend on each other, and having the planner count each.
//!
//! **When.** Nothing ties the legs together, such as a word, and the cuts are:
//!
//! - cells at given steps, or
//! - waypoints, with no length, where no walk can come back to a cell or the shortest are wanted.
//!
//! **Why it is right.** A path splits at a given step in just one way. So it does at a waypoint that it passes
//! once, or that a shortest leg leads to. Any legs join into a path.
//!
//! **Cost.** The sum of the legs.

use num_bigint::BigUint;

use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::limits::{self, Reservation};
use crate::numbers::Numbers;
use crate::problem::Problem;
use crate::{analysis, arith};

pub(crate) struct WaypointProduct;

impl Counter for WaypointProduct {
    fn name(&self) -> &str {
        "waypoint-product"
    }

    fn takes(&self) -> Features {
        set_of!(Waypoints, AtStep, Length, Shortest; Features::STEPS)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByEnd, Answer::Optimum]
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        let is_searched = problem.has(Feature::Shortest) && !problem.is_acyclic();
        if is_searched { 20.0 * Estimate::PLANNING * cuts(problem) as f64 } else { 0.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// Past this many legs, an even sample stands for the rest.
        const MOST_ESTIMATED: usize = 256;
        if problem.has(Feature::AtStep) {
            problem.require_only(set_of!(AtStep, Length; Features::STEPS))?;
            // If the whole path cannot be made, the last leg on its own may still be endless.
            if problem.lengths().max().is_none() && !problem.is_acyclic() {
                return Err(Decline::Length("a greatest length").into());
            }
        } else {
            problem.require(Feature::Waypoints)?;
            problem.require_only(set_of!(Waypoints, Shortest; Features::STEPS))?;
            let may_return = !problem.is_acyclic() && !problem.has(Feature::Shortest);
            if may_return
                && (analysis::cell_graph(problem)?.steps().topological_order()?.is_none()
                    || problem.walks(context)?.graph().is_empty())
            {
                return Err(Decline::Revisits.into());
            }
        }
        let stride = cuts(problem).div_ceil(MOST_ESTIMATED);
        let sample = (0..cuts(problem)).step_by(stride).map(|index| leg(problem, index));
        let earlier = context.estimate_parts(sample, stride as f64)?;
        let last = context.estimate_answer(&leg(problem, cuts(problem)))?;
        let estimate =
            Estimate::new(earlier.nanoseconds() + Estimate::PLANNING + last.nanoseconds())
                .with_memory(earlier.memory().max(last.memory()))
                .with_method("a product of legs");
        // A few walks are found no sooner for the whole than for its legs.
        Ok(if context.cap().is_some() {
            estimate.guessed(Estimate::PLANNING * cuts(problem) as f64)
        } else {
            estimate
        })
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Legs { problem, context }))
    }
}

struct Legs<'p, 'a> {
    problem: &'p Problem<'a>,
    context: &'p Context<'p>,
}

impl Legs<'_, '_> {
    /// The product of the counts of the first `legs`. Under a cap, each count need go no further than that.
    fn product(&self, legs: usize) -> Result<BigUint> {
        let context = self.context.asking(Answer::Total).with_cap(self.context.cap());
        let (mut factors, mut memory) = (Vec::new(), Reservation::new());
        for index in 0..legs {
            let count = || context.solve(&leg(self.problem, index), |job| job.count());
            let factor = context.reduce(limits::part(index, cuts(self.problem) + 1, count)?);
            if factor == BigUint::ZERO {
                return Ok(factor);
            }
            memory.grow(2 * size_of::<BigUint>() + (factor.bits() / 8) as usize)?;
            factors.push(factor);
        }
        arith::product(factors, context.modulus())
    }
}

impl Job<'_> for Legs<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        self.product(cuts(self.problem) + 1)
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        let optimum = |index| self.context.solve(&leg(self.problem, index), |job| job.optimum());
        (0..=cuts(self.problem)).map(optimum).sum()
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        let (cuts, mut table) = (cuts(self.problem), Numbers::new());
        let before = self.product(cuts)?;
        let last = || self.context.solve(&leg(self.problem, cuts), |job| job.by_end());
        for (end, count) in limits::part(cuts, cuts + 1, last)?.drain() {
            table.push_number(end, arith::multiply(&count, &before)?)?;
        }
        Ok(table)
    }
}

fn cuts(problem: &Problem<'_>) -> usize {
    problem.waypoints().len() + problem.cells_at_steps().len()
}

/// The leg that leads to the cut with this index, or from the last one to the ends.
fn leg<'a>(problem: &Problem<'a>, index: usize) -> Problem<'a> {
    let cut = |index: usize| {
        let waypoint = problem.waypoints().get(index).map(|&pos| (0, pos));
        waypoint.or(problem.cells_at_steps().get(index).copied())
    };
    let (from, to) = (index.checked_sub(1).and_then(cut), cut(index));
    let mut spec = problem.spec().between(from.map(|it| it.1), to.map(|it| it.1));
    let taken = from.map_or(0, |it| it.0);
    spec.lengths = match to {
        Some((steps, _)) if problem.has(Feature::AtStep) => (steps - taken).into(),
        _ => spec.lengths.minus(taken),
    };
    spec.rules = Default::default();
    Problem::new(spec)
}
