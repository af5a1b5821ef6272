//! Answers that need only a few walks, from as small a part of the graph as holds them.

use super::tables::single_path;
use crate::analysis::{graph_cost, search_in_parts};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::problem::Problem;

pub(crate) struct PartialSearch<'p, 'a> {
    problem: &'p Problem<'a>,
    /// How many walks are enough.
    cap: u64,
}

impl<'p, 'a> PartialSearch<'p, 'a> {
    pub(crate) const FEATURES: Features =
        set_of!(Length, Shortest; Features::STEPS, Features::RULES);

    pub(crate) fn of(problem: &'p Problem<'a>, context: &Context<'_>) -> Option<Self> {
        let cap = if context.answer() == Answer::Total { context.cap()? } else { 1 };
        let suits = !problem.has(Feature::Shortest) || cap <= 1 && problem.lengths().min() == 0;
        (suits && !problem.walk_graph.has_value()).then_some(Self { problem, cap })
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let hope = 1000.0 + 200.0 * self.problem.fewest_steps() as f64;
        Estimate::new(2.0 * graph_cost(self.problem))
            .with_method("a search towards the ends")
            .guessed(hope)
    }

    /// It declines if it finds too few walks.
    pub(crate) fn solve(&self, context: &Context<'_>) -> Result<Solution<'a>> {
        let lengths = self.problem.lengths();
        let mut slack = 1u64;
        let solution = search_in_parts(self.problem, |graph| {
            let Some(least) = graph.least_length(lengths)? else { return Ok(None) };
            // Walks of nearly the least length are the quickest to count.
            slack = slack.saturating_mul(2);
            let near = lengths.and(least..=least.saturating_add(slack));
            Ok(match context.answer() {
                Answer::Optimum => Some(Solution::Optimum(least.into())),
                Answer::AnyPath => Some(single_path(&graph, near)?),
                _ if self.cap > 1 && graph.count_up_to(near, self.cap)? < self.cap => None,
                _ => Some(Solution::Count(self.cap.into())),
            })
        })?;
        Ok(solution.ok_or(Decline::Board("more paths to stop early"))?)
    }
}
