//! Sharing jobs among the threads that a budget allows.

use super::Budget;
use crate::error::Result;

impl Budget {
    /// Runs `work` on each job, and returns the results in the jobs' order.
    ///
    /// Threads take jobs one at a time, so put long ones first. When a job fails or panics, the
    /// others stop at their next check, and its error or panic is passed on.
    pub(crate) fn map<J: Send, R: Send>(
        &self,
        jobs: Vec<J>,
        work: impl Fn(J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_if(true, jobs, work)
    }

    /// As [`map`](Self::map), but on the caller's thread alone unless the work is worth sharing.
    pub(crate) fn map_if<J: Send, R: Send>(
        &self,
        is_worth_sharing: bool,
        jobs: Vec<J>,
        work: impl Fn(J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if is_worth_sharing && jobs.len() > 1 && self.threads() > 1 {
            #[cfg(feature = "threads")]
            return self.map_on_threads(jobs, work);
        }
        jobs.into_iter().map(work).collect()
    }

    #[cfg(feature = "threads")]
    fn map_on_threads<J: Send, R: Send>(
        &self,
        jobs: Vec<J>,
        work: impl Fn(J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
        use std::sync::{Mutex, PoisonError};

        use crate::error::Error;

        let workers = self.threads().min(jobs.len());
        let queue = Mutex::new(jobs.into_iter().enumerate());
        let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            std::iter::from_fn(take)
                .map(|(place, job)| Ok((place, self.check().and_then(|()| work(job))?)))
                .collect::<Result<Vec<_>>>()
        };
        let outcomes = Mutex::new(Vec::new());
        self.pool().run(workers - 1, &|| {
            let outcome = catch_unwind(AssertUnwindSafe(drain));
            let halt = (!matches!(outcome, Ok(Ok(_)))).then(|| self.halt());
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).push((outcome, halt));
        });

        let (mut results, mut failure) = (Vec::new(), None);
        for (outcome, _halt) in outcomes.into_inner().unwrap_or_else(PoisonError::into_inner) {
            match outcome.unwrap_or_else(|panic| resume_unwind(panic)) {
                Ok(done) => results.extend(done),
                // A worker that was only halted must not hide the one that failed.
                Err(Error::Cancelled) if failure.is_some() => {}
                Err(error) => failure = Some(error),
            }
        }
        results.sort_unstable_by_key(|&(place, _)| place);
        failure.map_or_else(|| Ok(results.into_iter().map(|(_, result)| result).collect()), Err)
    }
}
