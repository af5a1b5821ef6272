//! Splitting a path at its waypoints, and having the planner count each leg.
//!
//! **When.** No walk can come back to a cell, and nothing else ties the legs together, such as a
//! length or a word.
//!
//! **Why it is right.** Such a path passes each waypoint once, so it splits into legs in just one
//! way, and any legs join into a path.
//!
//! **Cost.** The sum of the legs.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::limits::{self, Reservation};
use crate::problem::Problem;
use crate::{analysis, arith};

pub(crate) struct WaypointProduct;

impl Counter for WaypointProduct {
    fn name(&self) -> &str {
        "waypoint-product"
    }

    fn takes(&self) -> Features {
        set_of!(Waypoints; Features::STEPS)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// Past this many legs, an even sample stands for the rest.
        const MOST_ESTIMATED: usize = 256;
        problem.require(Feature::Waypoints)?;
        if !problem.is_acyclic() {
            // If the whole path cannot be made, a leg on its own may still hold a cycle.
            let cells = analysis::cell_graph(problem)?;
            if cells.steps().topological_order()?.is_none()
                || problem.walks(context)?.graph().is_empty()
            {
                return Err(Decline::Revisits.into());
            }
        }
        let legs = problem.waypoints().len() + 1;
        let stride = legs.div_ceil(MOST_ESTIMATED);
        let sample = (0..legs).step_by(stride).map(|index| leg(problem, index));
        let sample = sample.collect::<Result<Vec<_>>>()?;
        Ok(context.estimate_parts(sample, stride as f64)?.with_method("a product of legs"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let legs = problem.waypoints().len() + 1;
        let (mut factors, mut memory) = (Vec::new(), Reservation::new());
        for index in 0..legs {
            let factor = limits::part(index, legs, || context.count(&leg(problem, index)?))?;
            if factor.is_zero() {
                return Ok(factor);
            }
            memory.grow(2 * size_of::<BigUint>() + (factor.bits() / 8) as usize)?;
            factors.push(factor);
        }
        arith::product(factors, context.modulus())
    }
}

/// The leg that leads to the waypoint with this index, or from the last one to the ends.
fn leg<'a>(problem: &Problem<'a>, index: usize) -> Result<Problem<'a>> {
    let waypoint = |index: usize| problem.waypoints().get(index).copied();
    problem.leg(index.checked_sub(1).and_then(waypoint), waypoint(index))
}
