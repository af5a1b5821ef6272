//! Self-avoiding paths, cycles, families and sets of loops under any moves, by frontier-based search.
//!
//! **When.** Each rule has one of the [forms] that a sweep can keep. Weights must commute, since a
//! sweep meets the steps out of order.
//!
//! **Why it is right.** A sweep passes the cells of a [network] one at a time. At each [level] it
//! decides the edges from one cell to later ones. The edges taken so far form *fragments*, whose open
//! ends lie on the *frontier*: the cells still to come that have a neighbour behind.
//!
//! ```text
//!   S───o   o───o───o   ·      behind: every edge is decided
//!       │   │       │
//!   ·   o   o   ·   o   ·
//!       │   │       │
//!   a   b   c   d   e   f      the frontier
//! ```
//!
//! What can still happen depends only on each frontier cell's *mate*: `c` and `e` are the two ends of
//! one fragment, `b` leads to the start, and `a`, `d` and `f` have no edge. The mates, and any
//! [registers] that the rules need, are the *state*. Each path is one sequence of states, so the
//! layers of states form a zero-suppressed decision diagram (ZDD), with several edges to a level.
//!
//! **Cost.** Linear in the cells, and exponential in the width `w` of the frontier: about `3^w`
//! states for orthogonal moves, and more where fragments can cross or belong to different legs.
//! Totals, optima and weights keep two layers; other answers keep the whole ZDD.
//!
//! **Credit.** The mates are those of Knuth's Simpath, which Kawahara, Inoue, Iwashita and Minato
//! made general as frontier-based search. Legs and quotas are after Yoshinaka, Saitoh, Kawahara,
//! Tsuruma, Iwashita and Minato. Pruning by the steps still needed is Jensen's.

mod build;
mod corridors;
mod costs;
pub(super) mod forecast;
mod forms;
pub(super) mod key;
pub(super) mod layer;
pub(super) mod level;
mod marks;
pub(super) mod network;
mod order;
mod passes;
mod plan;
mod pruning;
mod registers;
mod rules;
mod sweep;
mod transition;
mod unrank;

use std::sync::PoisonError;

use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, NoPaths, TransferJob};
use crate::error::{Decline, Result};
use crate::feature::{Features, set_of};
use crate::limits;
use crate::problem::Problem;
use forms::Forms;
use key::MOST_SLOTS;
use plan::Plan;

pub(super) struct HashedFrontier;

impl Counter for HashedFrontier {
    fn name(&self) -> &str {
        "hashed-frontier"
    }

    fn takes(&self) -> Features {
        set_of!(Length, Loops; Features::STEPS, Features::DISJOINT, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[
            Total, ByLength, ByEnd, Visits, StepUses, Optimum, Weights, Paths, Numbered, Samples,
            AnyPath, Edges,
        ]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        if Forms::of(problem).is_err() || is_plainly_too_wide(problem) {
            return 0.0;
        }
        // Planning a sweep takes many times as long as making the graph. If a few paths will do,
        // or all are short beside the board, a search mostly has them before a sweep is even planned.
        // Across a narrow board, though, the sweep itself takes little longer than its plan.
        const NARROW: usize = 4;
        let wants_few =
            context.cap().is_some_and(|cap| cap <= 1 << 12) || context.answer() == Answer::Paths;
        let side = problem.window().height().min(problem.window().width());
        let are_short = problem.lengths().limit() < side as u64 / 4;
        graph_cost(problem) * if wants_few && side > NARROW || are_short { 500.0 } else { 20.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Forms::of(problem)?;
        if context.weights.keep_order {
            return Err(Decline::WeightOrder.into());
        }
        // With no bound on the length, a frontier too wide for a key has too many states for any memory.
        let states = 2f64.powi(MOST_SLOTS as i32);
        let vast = Estimate::new(states).with_memory(states).with_method("a very wide frontier");
        if is_plainly_too_wide(problem) {
            return Ok(vast);
        }
        let (is_unbounded, free) = (problem.lengths().max().is_none(), limits::available());
        match Plan::new(problem, context.answer()) {
            Ok(Some(plan)) => {
                let estimate = plan.estimate(context.modulus());
                // A kept plan holds its memory even if a rival does the work, so it must be small.
                if limits::available() >= free - free / 64 {
                    let kept = problem.kept_plan.lock();
                    *kept.unwrap_or_else(PoisonError::into_inner) = Some(Box::new(plan));
                }
                Ok(estimate)
            }
            Ok(None) => Ok(Estimate::new(0.0).with_method("no path fits")),
            Err(error) if error == Decline::TOO_WIDE.into() && is_unbounded => Ok(vast),
            Err(error) => Err(error),
        }
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let kept = problem.kept_plan.lock().unwrap_or_else(PoisonError::into_inner).take();
        let kept = kept.and_then(|plan| plan.downcast::<Plan>().ok());
        let plan = match kept.filter(|plan| plan.answer == context.answer()) {
            Some(plan) => Some(*plan),
            None => Plan::new(problem, context.answer())?,
        };
        let Some(plan) = plan else { return Ok(Box::new(NoPaths)) };
        Ok(Box::new(TransferJob::new(plan, problem, context)))
    }
}

/// Whether paths range over an open board that has a wide frontier in any order.
fn is_plainly_too_wide(problem: &Problem<'_>) -> bool {
    let is_a_point = problem.only_ends().is_ok_and(|(start, end)| start == end);
    let open =
        set_of!(Starts, Ends, Wrap, Cylinder, Waypoints, Visiting, Loops; Features::DISJOINT);
    problem.rows().min(problem.cols()) > MOST_SLOTS
        && problem.has_only(open.union(Features::OBJECTIVES))
        && problem.has_symmetric_offsets()
        && problem.has_orthogonal_moves()
        && !is_a_point
}
