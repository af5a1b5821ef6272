//! Sharing jobs among the threads that the budget allows.

use super::budget::with_current;
use crate::error::Result;

/// The threads that the work may use. Asking starts the global pool, so small jobs should not.
pub(crate) fn threads() -> usize {
    match with_current(|budget| budget.account.limits.threads) {
        #[cfg(feature = "threads")]
        most @ 2.. => most.min(super::pool::size()),
        most => most.min(1),
    }
}

/// Runs `work` on each job, and returns the results in the jobs' order.
///
/// Threads take jobs one at a time, so put long ones first. When a job fails or panics, the
/// others stop at their next check, and its error or panic is passed on.
pub(crate) fn map<J: Send, R: Send>(
    jobs: Vec<J>,
    work: impl Fn(J) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_if(true, jobs, work)
}

/// As [`map`], but on the caller's thread alone unless the work is worth sharing.
pub(crate) fn map_if<J: Send, R: Send>(
    is_worth_sharing: bool,
    jobs: Vec<J>,
    work: impl Fn(J) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if is_worth_sharing && jobs.len() > 1 && threads() > 1 {
        #[cfg(feature = "threads")]
        return map_on_threads(jobs, &work);
    }
    jobs.into_iter().map(work).collect()
}

#[cfg(feature = "threads")]
fn map_on_threads<J: Send, R: Send>(
    jobs: Vec<J>,
    work: &(dyn Fn(J) -> Result<R> + Sync),
) -> Result<Vec<R>> {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::{Mutex, PoisonError};

    use super::budget::{Budget, check};
    use crate::error::{Decline, Error};

    let (budget, workers) = (Budget::current(), threads().min(jobs.len()));
    let account = with_current(|budget| budget.account.clone());
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        std::iter::from_fn(take)
            .map(|(place, job)| Ok((place, check().and_then(|()| work(job))?)))
            .collect::<Result<Vec<_>>>()
    };
    let outcomes = Mutex::new(Vec::new());
    account.pool.run(workers - 1, &|| {
        let outcome = catch_unwind(AssertUnwindSafe(|| budget.clone().run(drain)));
        account.failures.fetch_add(usize::from(!matches!(outcome, Ok(Ok(_)))), Relaxed);
        outcomes.lock().unwrap_or_else(PoisonError::into_inner).push(outcome);
    });
    let outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
    let failures = outcomes.iter().filter(|outcome| !matches!(outcome, Ok(Ok(_)))).count();
    account.failures.fetch_sub(failures, Relaxed);

    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome.unwrap_or_else(|panic| resume_unwind(panic)) {
            Ok(done) => results.extend(done),
            Err(error) => errors.push(error),
        }
    }
    // A worker that was only stopped, or could go on later, must not hide one that has failed.
    let gravity = |error: &Error| match error {
        Error::Cancelled => 0,
        Error::Declined(Decline::Spent) => 1,
        _ => 2,
    };
    results.sort_unstable_by_key(|&(place, _)| place);
    match errors.into_iter().max_by_key(gravity) {
        Some(error) => Err(error),
        None => Ok(results.into_iter().map(|(_, result)| result).collect()),
    }
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::error::{Decline, Error};
    use crate::limits::{Budget, Limits};

    #[test]
    fn a_failure_is_not_hidden_by_a_worker_that_could_go_on() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        for first in [0, 1].repeat(20) {
            let (mut errors, both) =
                (vec![Error::Unbounded, Decline::Spent.into()], Barrier::new(2));
            errors.swap(0, first);
            let fail = |error| {
                both.wait();
                Err::<(), _>(error)
            };
            let run = || Budget::new(&Limits::new())?.run(|| map(errors, fail));
            assert_eq!(pool.install(run), Err(Error::Unbounded));
        }
    }
}
