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

use super::Counter;
use crate::arith;
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::problem::{Context, Estimate, Problem};

pub(crate) struct WaypointProduct;

impl Counter for WaypointProduct {
    fn name(&self) -> &str {
        "waypoint-product"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[Starts, Ends, Walls, Avoid, Band, Wrap, VariableMoves, StepRule, Waypoints]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// Past this many legs, an even sample stands for the rest.
        const MOST_ESTIMATED: usize = 256;
        const PLANNING: f64 = 1500.0;
        problem.require(Feature::Waypoints)?;
        if !problem.is_acyclic() {
            // If the whole path cannot be made, a leg on its own may still hold a cycle.
            let cells = problem.cell_graph(context.budget())?;
            if cells.steps().topological_order(context.budget())?.is_none()
                || problem.walks(context)?.graph().is_empty()
            {
                return Err(Decline::Revisits.into());
            }
        }
        let legs = problem.waypoints().len() + 1;
        let stride = legs.div_ceil(MOST_ESTIMATED);
        let (mut time, mut memory) = (0.0, 0f64);
        for index in (0..legs).step_by(stride) {
            let estimate = context.estimate(&leg(problem, index)?)?;
            time += (PLANNING + estimate.nanoseconds()) * stride as f64;
            memory = memory.max(estimate.memory());
        }
        Ok(Estimate::new(time).with_memory(memory).with_method("a product of legs"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let budget = context.budget();
        let legs = problem.waypoints().len() + 1;
        let (mut factors, mut memory) = (Vec::new(), budget.reserve_nothing());
        for index in 0..legs {
            let stage = context.stage(index as f64 / legs as f64, (index + 1) as f64 / legs as f64);
            let factor = stage.count(&leg(problem, index)?)?;
            if factor.is_zero() {
                return Ok(factor);
            }
            memory.grow(2 * size_of::<BigUint>() + (factor.bits() / 8) as usize)?;
            factors.push(factor);
        }
        arith::product(factors, context.modulus(), budget)
    }
}

/// The leg that leads to the waypoint with this index, or from the last one to the ends.
fn leg<'a>(problem: &Problem<'a>, index: usize) -> Result<Problem<'a>> {
    let waypoint = |index: usize| problem.waypoints().get(index).copied();
    problem.leg(index.checked_sub(1).and_then(waypoint), waypoint(index))
}
