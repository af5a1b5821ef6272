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
            if self.pool_answers() {
                return self.map_on_threads(jobs, work);
            }
        }
        jobs.into_iter().map(work).collect()
    }

    /// Whether the pool has a thread free. If not, the caller does the work alone and need not wait.
    #[cfg(feature = "threads")]
    fn pool_answers(&self) -> bool {
        use std::sync::Arc;
        use std::sync::atomic::Ordering::Relaxed;
        use std::time::{Duration, Instant};
        const PATIENCE: Duration = Duration::from_millis(10);
        // In a scope of the pool, a thread of the pool takes back the jobs that no other has begun.
        if rayon::current_thread_index().is_some() && !self.may_be_stopped() {
            return true;
        }
        let is_calling = self.is_calling_pool();
        if is_calling.swap(true, Relaxed) {
            return false;
        }
        let (call, called_at) = (Arc::clone(is_calling), Instant::now());
        rayon::spawn(move || call.store(false, Relaxed));
        while is_calling.load(Relaxed) && called_at.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
        !is_calling.load(Relaxed)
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
        let run = || {
            let outcome = catch_unwind(AssertUnwindSafe(drain));
            let halt = (!matches!(outcome, Ok(Ok(_)))).then(|| self.halt());
            Some((outcome, halt))
        };

        let mut outcomes: Vec<_> = (0..workers).map(|_| None).collect();
        let (own, others) = outcomes.split_at_mut(1);
        // A scope of the pool ends only when the pool has got round to all its jobs, and a thread of
        // the pool runs other people's jobs while it waits. No limit could cut either wait short.
        if self.may_be_stopped() {
            std::thread::scope(|scope| {
                for outcome in others {
                    // If a thread cannot start, the others take its jobs.
                    _ = std::thread::Builder::new().spawn_scoped(scope, || *outcome = run());
                }
                own[0] = run();
            });
        } else {
            rayon::in_place_scope(|scope| {
                others.iter_mut().for_each(|outcome| scope.spawn(|_| *outcome = run()));
                own[0] = run();
            });
        }

        let (mut results, mut failure) = (Vec::new(), None);
        for (outcome, _halt) in outcomes.into_iter().flatten() {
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

/// The threads of the current pool, or 1 if the system will not start any.
#[cfg(feature = "threads")]
pub(super) fn pool_size() -> usize {
    use std::error::Error as _;
    use std::sync::LazyLock;
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        // Left to start by itself, the global pool would panic on failure.
        !cfg!(target_family = "wasm")
            && match rayon::ThreadPoolBuilder::new().build_global() {
                Ok(()) => true,
                Err(error) if error.source().is_some() => false,
                // The program has tried to start it. Only a panic tells that this failed.
                Err(_) => std::panic::catch_unwind(rayon::current_num_threads).is_ok(),
            }
    });
    let has_pool = rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL;
    if has_pool { rayon::current_num_threads() } else { 1 }
}
