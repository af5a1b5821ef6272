//! Self-avoiding paths and cycles under any two-way moves, by a frontier of hashed states.
//!
//! **When.** Every step can be taken backwards, and the only other constraints are on cells, ends,
//! length and cells to visit.
//!
//! **Why it is right.** Virtual terminals next to the starts and ends turn each path into a tour.
//! The sweep passes the cells one at a time and decides each one's edges to later cells, so the
//! edges taken so far form fragments whose open ends lie on the *frontier*: the cells still to
//! come that have a neighbour behind. How the fragments can be completed depends only on which
//! ends they pair and which frontier cells are full, so partial tours that agree in that are counted
//! together. A tour counts when its last fragment closes.
//!
//! **Cost.** Linear in the cells, and exponential in the width `w` of the frontier: about `3^w`
//! states for orthogonal moves, and more where fragments can cross. Only two layers are kept, but
//! for visits and sampling. Under a bound on the length each state has a count for each length
//! that could still be completed.
//!
//! **Credit.** The mates are those of Knuth's Simpath, which Kawahara, Inoue, Iwashita and Minato
//! made general as frontier-based search. Pruning by the steps still needed is Jensen's.

mod distance;
mod forecast;
mod history;
mod key;
mod network;
mod order;
mod plan;
#[cfg(feature = "rand")]
mod sampler;
mod stage;
mod states;
mod sweep;
mod table;
mod tally;
mod transition;

use std::collections::BTreeMap;

use num_bigint::BigUint;

pub(super) use forecast::Forecast;
pub(super) use key::{FULL, MOST_SLOTS, Mates, UNTOUCHED};
pub(super) use network::{Cell, Network, ONE_WAY};
#[cfg(feature = "rand")]
pub(crate) use sampler::FrontierSampler;
pub(super) use stage::{Stage, Stages, TOO_WIDE};
pub(super) use states::{States, states};
pub(super) use tally::carry;
pub(super) use transition::{CLOSED, Link};

use super::Counter;
use crate::error::{Error, Result};
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::problem::{Context, Estimate, Problem};
use history::History;
use plan::Plan;
use sweep::Sweep;

pub(crate) struct HashedFrontier;

impl Counter for HashedFrontier {
    fn name(&self) -> &str {
        "hashed-frontier"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[
            Starts,
            Ends,
            Walls,
            Avoid,
            Band,
            Length,
            Wrap,
            VariableMoves,
            StepRule,
            Visiting,
            SelfAvoiding,
            Hamiltonian,
            Cycles,
            Shortest,
        ]
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::Visits]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        problem.require(Feature::SelfAvoiding)?;
        // With no bound on the length, a frontier too wide for a key has too many states for any memory.
        let states = 2f64.powi(MOST_SLOTS as i32);
        let too_wide =
            Estimate::new(states).with_memory(states).with_method("a very wide frontier");
        if is_plainly_too_wide(problem) {
            return Ok(too_wide);
        }
        let planning = 3.0 * problem.graph_cost();
        if planning > context.cost_to_beat() {
            return Ok(Estimate::at_least(planning));
        }
        let plan = match Plan::new(problem, context) {
            Err(Error::Declined(TOO_WIDE)) if problem.lengths().max().is_none() => {
                return Ok(too_wide);
            }
            plan => plan?,
        };
        let keeps_layers = context.answer() == Answer::Visits;
        let modulus = plan.lengths.modulus(context).filter(|_| !keeps_layers);
        Ok(Estimate::new(problem.graph_cost() + plan.cost(modulus, keeps_layers).nanoseconds)
            .with_memory(plan.least_memory(modulus, keeps_layers))
            .with_method(plan.order.description()))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        Ok(sweep(problem, context)?.into_values().sum())
    }

    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        sweep(problem, context)
    }

    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        let (plan, budget) = (Plan::new(problem, context)?, context.budget());
        History::new(plan, &budget.stage(0.0, 0.3))?.visits(&budget.stage(0.3, 1.0))
    }
}

/// Whether paths range over an open board that has a wide frontier in any order.
fn is_plainly_too_wide(problem: &Problem<'_>) -> bool {
    use Feature::{Cycles, Ends, Hamiltonian, SelfAvoiding, Starts, Visiting, Wrap};
    let is_a_point = problem.only_ends().is_ok_and(|(start, end)| start == end);
    problem.rows().min(problem.cols()) > MOST_SLOTS
        && problem.has_only(&[Starts, Ends, Wrap, Visiting, SelfAvoiding, Hamiltonian, Cycles])
        && problem.has_symmetric_offsets()
        && problem.has_orthogonal_moves()
        && !is_a_point
}

/// The paths, by as much of their length as the problem and the answer need told apart.
fn sweep(problem: &Problem<'_>, context: &Context<'_>) -> Result<BTreeMap<u64, BigUint>> {
    let plan = Plan::new(problem, context)?;
    let last = Sweep::new(&plan, plan.lengths.modulus(context), context.budget())?.finish()?;
    let accepted = plan.lengths.accepted(&last);
    Ok(accepted.map(|(length, _, count)| (length.into(), count)).collect())
}
