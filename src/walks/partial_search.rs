//! Answers that need only a few walks, from as small a part of the graph as holds them.

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED};
use crate::analysis::{graph_cost, search_in_parts};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::lengths::Lengths;
use crate::problem::Problem;

pub(super) struct PartialSearch;

impl Counter for PartialSearch {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Shortest; Features::STEPS, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::AnyPath]
    }

    fn needs_finite(&self) -> bool {
        false
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let cap =
            if context.answer() == Answer::Total { context.cap().ok_or(UNSUITED)? } else { 1 };
        let suits = !problem.has(Feature::Shortest) || cap <= 1 && problem.lengths().min() == 0;
        if !suits || problem.walk_graph.value().is_some() {
            return Err(UNSUITED.into());
        }
        Ok(Estimate::new(2.0 * graph_cost(problem))
            .with_method("a search towards the ends")
            .guessed(1000.0 + 200.0 * problem.fewest_steps() as f64))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(FewWalks { problem, cap: context.cap().unwrap_or(1) }))
    }
}

struct FewWalks<'p, 'a> {
    problem: &'p Problem<'a>,
    /// How many walks are enough for a count.
    cap: u64,
}

impl FewWalks<'_, '_> {
    /// Shows `read` growing parts of the graph, each with a range from the least length of its walks,
    /// until that gives an answer. It declines if there are too few walks.
    fn find<T>(&self, read: impl Fn(&Graph, Lengths) -> Result<Option<T>>) -> Result<T> {
        let (lengths, mut slack) = (self.problem.lengths(), 1u64);
        let answer = search_in_parts(self.problem, self.cap <= 1 && lengths.min() == 0, |graph| {
            let Some(least) = graph.least_length(lengths)? else { return Ok(None) };
            // Walks of nearly the least length are the quickest to count.
            slack = slack.saturating_mul(2);
            read(&graph, lengths.and(least..=least.saturating_add(slack)))
        })?;
        Ok(answer.ok_or(Decline::Board("more paths to stop early"))?)
    }
}

impl Job<'_> for FewWalks<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        self.find(|graph, lengths| {
            let is_enough = self.cap <= 1 || graph.count_up_to(lengths, self.cap)? == self.cap;
            Ok(is_enough.then(|| self.cap.into()))
        })
    }

    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        self.find(Graph::any_walk).map(Some)
    }
}
