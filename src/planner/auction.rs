//! Collecting the counters' estimates, and going through them from the cheapest.

use crate::counters::Counter;
use crate::error::{Decline, Error, ErrorKind, Result};
use crate::problem::{Context, Estimate, Problem};

/// When the best counter lacks memory, another may take over if it is at most this much slower, or
/// within [`Estimate::TOLERABLE_TIME`].
const TOLERABLE_FACTOR: f64 = 100.0;

/// A counter with its estimate, or with its reason not to take the problem.
pub(super) struct Bid<'p> {
    pub(super) counter: &'p dyn Counter,
    pub(super) estimate: Result<Estimate>,
}

/// Asks each counter. Only a limit on time, a cancel or a fault of the query ends the round.
pub(super) fn bids<'p>(
    counters: impl Iterator<Item = &'p dyn Counter>,
    problem: &Problem<'_>,
    context: &Context<'_>,
) -> Result<Vec<Bid<'p>>> {
    let mut context = context.clone();
    let mut bids = Vec::with_capacity(super::BUILT_IN.len());
    for counter in counters {
        let estimate = match problem.require_only(counter.features()) {
            Err(reason) => Err(reason.into()),
            Ok(()) if !counter.answers().contains(&context.answer()) => {
                Err(Decline::Answer(context.answer()).into())
            }
            Ok(()) => counter.estimate(problem, &context),
        };
        match &estimate {
            Ok(estimate) if fits(estimate, &context).is_ok() => {
                context.lower_cost_to_beat(estimate.nanoseconds())
            }
            Ok(estimate) => context.lower_cost_to_beat(patience_after(estimate)),
            Err(error) if !is_refusal(error) => return Err(error.clone()),
            Err(_) => {}
        }
        bids.push(Bid { counter, estimate });
    }
    Ok(bids)
}

/// Has `work` done by the cheapest bidder, and by the next if that one gives up.
pub(super) fn choose<R>(
    bids: &[Bid<'_>],
    problem: &Problem<'_>,
    context: &Context<'_>,
    work: impl Fn(&dyn Counter, Estimate) -> Result<R>,
) -> Result<R> {
    let mut offers: Vec<_> =
        bids.iter().filter_map(|bid| Some((bid.counter, *bid.estimate.as_ref().ok()?))).collect();
    let refusals =
        || bids.iter().filter_map(|bid| Some((bid.counter, bid.estimate.clone().err()?)));
    let lacks_memory = |error: &Error| error.kind() == ErrorKind::Memory;
    // A counter that ran out of memory while estimating has no time to compare with.
    let unmeasured = bids.iter().any(|bid| bid.estimate.as_ref().is_err_and(lacks_memory));
    let mut patience = if unmeasured { Estimate::TOLERABLE_TIME } else { f64::INFINITY };
    let mut failures = Vec::new();

    let time = |offers: &[(_, Estimate)], index: usize| offers[index].1.nanoseconds();
    while let Some(best) =
        (0..offers.len()).min_by(|&a, &b| time(&offers, a).total_cmp(&time(&offers, b)))
    {
        let (counter, estimate) = offers.remove(best);
        let outcome = match fits(&estimate, context) {
            Ok(()) if estimate.nanoseconds() > patience => break,
            // It held back for a rival that has since failed, so it is asked again.
            Ok(()) if estimate.is_lower_bound() => {
                let mut context = context.clone();
                context.lower_cost_to_beat(patience);
                counter
                    .estimate(problem, &context)
                    .map(|estimate| offers.push((counter, estimate)))
                    .map(|()| None)
            }
            fit => fit.and_then(|()| work(counter, estimate)).map(Some),
        };
        match outcome {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(error) if lacks_memory(&error) => {
                patience = patience.min(patience_after(&estimate));
                failures.push((counter, error));
            }
            Err(error @ Error::Declined(_)) => failures.push((counter, error)),
            Err(error) => return Err(error),
        }
    }

    let mut declines = Vec::new();
    for (counter, error) in failures.into_iter().chain(refusals()) {
        match error {
            Error::Declined(reason) => declines.push((counter.name().to_owned(), reason)),
            error if lacks_memory(&error) => return Err(error),
            _ => {}
        }
    }
    Err(Error::Unsupported { declines })
}

/// The most time that a counter may take in place of one that lacked memory.
fn patience_after(estimate: &Estimate) -> f64 {
    Estimate::TOLERABLE_TIME.max(TOLERABLE_FACTOR * estimate.nanoseconds())
}

fn fits(estimate: &Estimate, context: &Context<'_>) -> Result<()> {
    context.budget().afford(estimate.memory() as u128)
}

/// Whether an error is about one counter, so that another may still succeed.
fn is_refusal(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Memory)
}
