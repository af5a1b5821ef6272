//! The best walks where a bound on the length gets in their way: step by step, in two layers.
//!
//! The graph of those walks has a node for each cell, state and number of steps. Answers that need
//! only one pass do without it, in a fifth of the time.

use super::layered::{NAME, UNSUITED, graph_threshold};
use super::transfer::WalkTransfer;
use crate::analysis::{needs_unrolling, priced_walks};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, TransferJob};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits::Buffer;
use crate::problem::Problem;

pub(super) struct StepwiseBest;

impl StepwiseBest {
    /// Whether it gives the answer, and a bound on the length could get in the way.
    pub(super) fn may_suit(problem: &Problem<'_>, context: &Context<'_>) -> bool {
        problem.has_any(set_of!(Cheapest, Highest))
            && problem.has_only(Self.takes())
            && Self.answers().contains(&context.answer())
            && !problem.is_shortest_first()
            && problem.lengths().max().is_some()
    }
}

impl Counter for StepwiseBest {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length; Features::STEPS, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::ByEnd, Answer::ByState, Answer::Optimum]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        if Self::may_suit(problem, context) { graph_threshold(problem, false) } else { 0.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if !Self::may_suit(problem, context) || !needs_unrolling(problem)? {
            return Err(UNSUITED.into());
        }
        let steps = priced_walks(problem)?.0.graph().steps().items().len() as f64;
        let layers = problem.most_steps().min(problem.lengths().limit().into()) as f64;
        Ok(Estimate::new(100.0 * steps + layers * (8.0 * steps + 100.0))
            .with_memory(64.0 * steps)
            .with_method("the best walks of a graph, step by step"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let (walks, costs) = priced_walks(problem)?;
        let mut transfer = WalkTransfer::new(walks.into(), context.answer());
        for (objective, costs) in problem.spec().objectives.iter().zip(costs) {
            let sign = if objective.maximises { -1 } else { 1 };
            transfer
                .costs
                .push(Buffer::collect(costs.iter().map(|&cost| sign * i128::from(cost)))?);
        }
        Ok(Box::new(TransferJob::new(transfer, problem, context)))
    }
}
