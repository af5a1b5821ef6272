//! Choosing a counter: the cheapest that understands the problem and fits in memory.

mod auction;
mod plan;

use std::sync::Arc;

use num_bigint::BigUint;

use auction::{bids, choose};
pub use plan::Plan;

use crate::counters::{self, Counter};
use crate::error::{Error, Result};
use crate::problem::{Context, Estimate, Problem, Solver};

/// Those whose estimates are quickest to make come first, so that the later ones know what to beat.
const BUILT_IN: &[&dyn Counter] = &[
    &counters::ClosedForm,
    &counters::SparseWalls,
    &counters::WaypointProduct,
    &counters::Layered,
    &counters::Recurrence,
    &counters::Strip,
    &counters::RankedFrontier,
    &counters::Enumerate,
    &counters::HashedFrontier,
];

/// The counters that a query may use.
#[derive(Clone, Default)]
pub(crate) struct Planner<'a> {
    added: Vec<Arc<dyn Counter + 'a>>,
}

impl<'a> Planner<'a> {
    pub(crate) fn add(&mut self, counter: impl Counter + 'a) {
        self.added.push(Arc::new(counter));
    }

    /// The answer that `work` gets from the best counter, or from the one named `forced`.
    /// If it is plain that no path fits, that is the answer's default, and no counter runs.
    pub(crate) fn run<R: Default>(
        &self,
        forced: Option<&str>,
        problem: &Problem<'_>,
        context: &Context<'_>,
        work: impl Fn(&dyn Counter) -> Result<R>,
    ) -> Result<R> {
        let counters = self.candidates(forced)?;
        if problem.verdict(context)?.is_some() {
            return Ok(R::default());
        }
        choose(&bids(counters, problem, context)?, problem, context, |counter, _| work(counter))
    }

    /// What [`run`](Self::run) would do first.
    pub(crate) fn explain(
        &self,
        forced: Option<&str>,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<Plan> {
        let counters = self.candidates(forced)?;
        if let Some(reason) = problem.verdict(context)? {
            return Ok(Plan::no_paths(reason));
        }
        let bids = bids(counters, problem, context)?;
        let chosen = choose(&bids, problem, context, |counter, _| Ok(counter.name().to_owned()));
        Ok(Plan::new(
            chosen,
            bids.into_iter().map(|bid| (bid.counter.name().to_owned(), bid.estimate)).collect(),
        ))
    }

    /// The user's counters come first, the latest foremost, so one may take a built-in's name.
    fn counters(&self) -> impl Iterator<Item = &dyn Counter> {
        let added = self.added.iter().rev().map(|counter| &**counter as &dyn Counter);
        added.chain(BUILT_IN.iter().map(|&counter| counter as &dyn Counter))
    }

    pub(crate) fn named(&self, name: &str) -> Result<&dyn Counter> {
        self.counters().find(|counter| counter.name() == name).ok_or_else(|| {
            let known = self.counters().map(|counter| counter.name().to_owned()).collect();
            Error::UnknownCounter { name: name.to_owned(), known }
        })
    }

    /// The counter named `forced`, or else all of them.
    fn candidates(&self, forced: Option<&str>) -> Result<impl Iterator<Item = &dyn Counter>> {
        let only = forced.map(|name| self.named(name)).transpose()?;
        Ok(only.into_iter().chain(self.counters().take_while(move |_| only.is_none())))
    }
}

impl Solver for Planner<'_> {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if problem.verdict(context)?.is_some() {
            return Ok(Estimate::new(0.0));
        }
        choose(&bids(self.counters(), problem, context)?, problem, context, |_, estimate| {
            Ok(estimate)
        })
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        self.run(None, problem, context, |counter| counter.count(problem, context))
            .map(|count| context.reduce(count))
    }
}

#[cfg(test)]
mod tests {
    use crate::limits::WORK_LEFT;
    use crate::{Grid, King, Knight, Limits, Orthogonal, Query};

    /// The work that a counter does on a query, unless it declines or needs more than `most`.
    fn work(query: &Query<'_, ()>, counter: &str, most: u64) -> Option<u64> {
        WORK_LEFT.set(most);
        let count = query.clone().using(counter).limits(Limits::new().threads(1)).count();
        let left = WORK_LEFT.replace(u64::MAX);
        count.ok().map(|_| most - left)
    }

    #[test]
    fn no_counter_does_far_less_work_than_the_chosen_one() {
        const FAR: u64 = 8;
        const SLACK: u64 = 20_000;
        let mut winners = std::collections::BTreeSet::new();
        for (rows, cols) in [(3, 3), (5, 5), (7, 7), (9, 9), (2, 60), (60, 2), (4, 25), (25, 25)] {
            let (board, middle) = (Grid::open(rows, cols), (rows / 2, cols / 2));
            let paths = || board.paths(Orthogonal).self_avoiding();
            let mut queries = vec![
                paths().start(middle).steps(9),
                board.paths(Knight).self_avoiding().start(middle).steps(4),
            ];
            if rows.min(cols) <= 9 {
                let near = (rows + cols + 2) as u64;
                queries.extend([
                    paths().corner_to_corner(),
                    paths().cycles(),
                    paths().corner_to_corner().steps(..=near),
                    paths().start(middle).end((0, 0)),
                ]);
            }
            if rows.min(cols) <= 5 {
                queries.extend([
                    paths().hamiltonian(),
                    board.paths(King).self_avoiding().corner_to_corner(),
                ]);
            }
            for query in queries {
                let plan = query.explain().unwrap();
                let chosen = plan.chosen().unwrap();
                let done =
                    work(&query, chosen, 1 << 28).unwrap_or_else(|| panic!("{query:?}\n{plan}"));
                for other in ["enumerate", "ranked-frontier", "hashed-frontier", "strip"] {
                    let better = work(&query, other, done.saturating_sub(SLACK) / FAR);
                    assert_eq!(better, None, "{other} beats {done} on {query:?}\n{plan}");
                }
                winners.insert(chosen.to_owned());
            }
        }
        assert!(winners.len() >= 3, "{winners:?}");
    }
}
