//! Choosing a counter: the cheapest that understands the problem and fits in memory.

mod plan;

use std::sync::Arc;

use num_bigint::BigUint;

pub use plan::Plan;

use crate::counters::{self, Counter};
use crate::error::{Decline, Error, ErrorKind, Result};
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

/// When the best counter lacks memory, another may take over if it is at most this much slower…
const TOLERABLE_FACTOR: f64 = 100.0;
/// …or takes at most this many nanoseconds. Past that, the lack of memory is the useful answer.
const TOLERABLE_TIME: f64 = 60e9;

/// The counters that a query may use.
#[derive(Clone, Default)]
pub(crate) struct Planner<'a> {
    added: Vec<Arc<dyn Counter + 'a>>,
}

/// A counter with its estimate, or with its reason not to take the problem.
struct Bid<'p> {
    counter: &'p dyn Counter,
    estimate: Result<Estimate>,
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
        choose(&bids(counters, problem, context)?, context, |counter, _| work(counter))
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
        let chosen = choose(&bids, context, |counter, _| Ok(counter.name().to_owned()));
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

    fn candidates(&self, forced: Option<&str>) -> Result<impl Iterator<Item = &dyn Counter>> {
        let (first, count) = match forced {
            None => (0, usize::MAX),
            Some(name) => {
                let known = || self.counters().map(|counter| counter.name().to_owned()).collect();
                let index = self.counters().position(|counter| counter.name() == name);
                (
                    index.ok_or_else(|| Error::UnknownCounter {
                        name: name.to_owned(),
                        known: known(),
                    })?,
                    1,
                )
            }
        };
        Ok(self.counters().skip(first).take(count))
    }
}

impl Solver for Planner<'_> {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if problem.verdict(context)?.is_some() {
            return Ok(Estimate::new(0.0));
        }
        choose(&bids(self.counters(), problem, context)?, context, |_, estimate| Ok(estimate))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        self.run(None, problem, context, |counter| counter.count(problem, context))
            .map(|count| context.reduce(count))
    }
}

/// Asks each counter. Only a limit on time, a cancel or a fault of the query ends the round.
fn bids<'p>(
    counters: impl Iterator<Item = &'p dyn Counter>,
    problem: &Problem<'_>,
    context: &Context<'_>,
) -> Result<Vec<Bid<'p>>> {
    let mut context = context.clone();
    let mut bids = Vec::with_capacity(BUILT_IN.len());
    for counter in counters {
        let estimate = match problem.spec().features.first_outside(counter.features()) {
            Some(feature) => Err(Decline::Feature(feature).into()),
            None if !counter.answers().contains(&context.answer()) => {
                Err(Decline::Answer(context.answer()).into())
            }
            None => counter.estimate(problem, &context),
        };
        match &estimate {
            Ok(estimate) if fits(estimate, &context).is_ok() => {
                context.lower_cost_to_beat(estimate.nanoseconds())
            }
            Ok(estimate) => context.lower_cost_to_beat(patience_after(estimate)),
            Err(error) if !is_refusal(error) => return Err(error.clone()),
            _ => {}
        }
        bids.push(Bid { counter, estimate });
    }
    Ok(bids)
}

/// Has `work` done by the cheapest bidder, and by the next if that one gives up.
fn choose<R>(
    bids: &[Bid<'_>],
    context: &Context<'_>,
    work: impl Fn(&dyn Counter, Estimate) -> Result<R>,
) -> Result<R> {
    let mut offers: Vec<_> =
        bids.iter().filter_map(|bid| Some((bid.counter, *bid.estimate.as_ref().ok()?))).collect();
    offers.sort_by(|a, b| a.1.nanoseconds().total_cmp(&b.1.nanoseconds()));

    // A counter that ran out of memory while estimating has no time to compare with.
    let unknown = bids.iter().find_map(|bid| {
        bid.estimate.as_ref().err().filter(|error| error.kind() == ErrorKind::Memory)
    });
    let mut shortfall = None;
    let mut patience = if unknown.is_some() { TOLERABLE_TIME } else { f64::INFINITY };
    let mut declines = Vec::new();
    for (counter, estimate) in offers {
        let fit = fits(&estimate, context);
        if estimate.nanoseconds() > patience && fit.is_ok() {
            break;
        }
        match fit.and_then(|()| work(counter, estimate)) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                patience = patience.min(patience_after(&estimate));
                shortfall.get_or_insert(error);
            }
            Err(Error::Declined(reason)) => declines.push((counter.name().to_owned(), reason)),
            outcome => return outcome,
        }
    }
    declines.extend(bids.iter().filter_map(|bid| match bid.estimate {
        Err(Error::Declined(reason)) => Some((bid.counter.name().to_owned(), reason)),
        _ => None,
    }));
    Err(shortfall.or(unknown.cloned()).unwrap_or(Error::Unsupported { declines }))
}

/// The most time that a counter may take in place of one that lacked memory.
fn patience_after(estimate: &Estimate) -> f64 {
    TOLERABLE_TIME.max(TOLERABLE_FACTOR * estimate.nanoseconds())
}

fn fits(estimate: &Estimate, context: &Context<'_>) -> Result<()> {
    context.budget().afford(estimate.memory() as u128)
}

/// Whether an error is about one counter, so that another may still succeed.
fn is_refusal(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Memory)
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
                let done = work(&query, chosen, u64::MAX).unwrap();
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
