//! Self-avoiding paths, cycles and families under any moves, by a [frontier] of hashed states.
//!
//! **When.** No rule reads the path from its beginning, as a word or an automaton does. Weights
//! must commute, since a sweep meets the steps out of order.
//!
//! **Why it is right.** Each path is one set of edges, and so one sequence of states. Partial
//! solutions are merged only if they have the same completions.
//!
//! **Cost.** Linear in the cells, and exponential in the width `w` of the frontier: about `3^w`
//! states for orthogonal moves, and more where fragments can cross or bear labels. Totals, optima
//! and weights keep two layers; other answers keep them all.
//!
//! **Credit.** The mates are those of Knuth's Simpath, which Kawahara, Inoue, Iwashita and Minato
//! made general as frontier-based search. Labels and quotas are after Yoshinaka, Saitoh, Kawahara,
//! Tsuruma, Iwashita and Minato. Pruning by the steps still needed is Jensen's.

use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::{Decline, Error, Result};
use crate::feature::{Feature, Features, set_of};
use crate::frontier::hashed::{self, MOST_SLOTS};
use crate::problem::Problem;

pub(crate) struct HashedFrontier;

impl Engine for HashedFrontier {
    fn name(&self) -> &str {
        "hashed-frontier"
    }

    fn features(&self) -> Features {
        set_of!(Length, Waypoints, Visiting, Turns, Quota, PassTest; Features::STEPS, Features::DISJOINT, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[
            Total, ByLength, ByEnd, Visits, StepUses, Optimum, Weights, Paths, Numbered, Samples,
            AnyPath,
        ]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        if !problem.has(Feature::SelfAvoiding) || is_plainly_too_wide(problem) {
            return 0.0;
        }
        // Planning a sweep takes many times as long as making the graph. If a few paths will do,
        // a search mostly has them before a sweep is even planned.
        let wants_few = context.cap().is_some() || context.answer() == Answer::Paths;
        graph_cost(problem) * if wants_few { 500.0 } else { 20.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        problem.require(Feature::SelfAvoiding)?;
        if context.weights.keep_order {
            return Err(Decline::WeightOrder.into());
        }
        // With no bound on the length, a frontier too wide for a key has too many states for any memory.
        let states = 2f64.powi(MOST_SLOTS as i32);
        let too_wide =
            Estimate::new(states).with_memory(states).with_method("a very wide frontier");
        if is_plainly_too_wide(problem) {
            return Ok(too_wide);
        }
        match hashed::estimate(problem, context) {
            Err(Error::Declined(Decline::TOO_WIDE)) if problem.lengths().max().is_none() => {
                Ok(too_wide)
            }
            estimate => estimate,
        }
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        hashed::solve(problem, context)
    }
}

/// Whether paths range over an open board that has a wide frontier in any order.
fn is_plainly_too_wide(problem: &Problem<'_>) -> bool {
    let is_a_point = problem.only_ends().is_ok_and(|(start, end)| start == end);
    problem.rows().min(problem.cols()) > MOST_SLOTS
        && problem.has_only(set_of!(Starts, Ends, Wrap, Cylinder, Waypoints, Visiting; Features::DISJOINT, Features::OBJECTIVES))
        && problem.has_symmetric_offsets()
        && problem.has_orthogonal_moves()
        && !is_a_point
}
