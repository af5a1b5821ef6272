//! The best walks where a bound on the length gets in their way: step by step, in two layers.
//!
//! The graph of those walks has a node for each cell, state and number of steps. Answers that need
//! only one pass do without it.

use super::systems::Stepwise;
use super::tables::read_off;
use crate::analysis::{needs_unrolling, priced_graph};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::limits::Buffer;
use crate::problem::Problem;
use crate::transfer::{System, cheapest};

pub(crate) struct StepwiseBest<'p, 'a>(&'p Problem<'a>);

impl<'p, 'a> StepwiseBest<'p, 'a> {
    /// `None` if it cannot give the answer, or the graph of the best walks is no larger than usual.
    pub(crate) fn of(problem: &'p Problem<'a>, context: &Context<'_>) -> Result<Option<Self>> {
        use Answer::*;
        let suits = matches!(context.answer(), Total | ByLength | ByEnd | ByState | Optimum)
            && problem.has_any(set_of!(Cheapest, Highest))
            && !problem.has_any(set_of!(SelfAvoiding, DistinctWords))
            && problem
                .spec()
                .objectives
                .first()
                .is_some_and(|it| it.feature() != Feature::Shortest)
            && problem.lengths().max().is_some();
        Ok((suits && needs_unrolling(problem)?).then_some(Self(problem)))
    }

    pub(crate) fn estimate(&self, context: &Context<'_>) -> Result<Estimate> {
        let steps = priced_graph(self.0)?.steps().count() as f64;
        let layers = self.0.most_steps().min(self.0.lengths().limit().into()) as f64;
        Ok(Estimate::new(100.0 * steps + layers * (8.0 * steps + 100.0))
            .with_memory(64.0 * steps)
            .with_method("the best walks of a graph, step by step"))
    }

    pub(crate) fn solve(&self, context: &Context<'_>) -> Result<Solution<'a>> {
        let (problem, answer) = (self.0, context.answer());
        let (graph, lengths) = (priced_graph(problem)?, problem.lengths());
        let mut system: Box<dyn System> = Box::new(Stepwise::new(&graph, lengths)?);
        for (objective, costs) in problem.spec().objectives.iter().zip(graph.costs()) {
            let sign = if objective.maximises { -1 } else { 1 };
            let costs = Buffer::collect(costs.iter().map(|&cost| sign * i128::from(cost)))?;
            system = cheapest(system, &costs, lengths.limit())?;
        }
        if answer == Answer::Optimum {
            while system.advance()? {}
            let best = system.optimum().map(i128::unsigned_abs);
            return Ok(best.map_or(Solution::Nothing, Solution::Optimum));
        }
        read_off(&mut *system, &graph, lengths, context)
    }
}
