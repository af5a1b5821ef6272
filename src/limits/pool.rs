//! Borrowing threads from `rayon`, without ever waiting for its pool.
//!
//! A scope of `rayon` would not do. It ends only when the pool has got round to each of its jobs, and
//! a thread of the pool runs other people's jobs while it waits. No limit could cut either wait short.

use std::error::Error as _;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

/// The threads of the current pool, or 1 if the system will not start any.
pub(super) fn size() -> usize {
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

/// Asks the current pool for helpers.
#[derive(Debug, Default)]
pub(super) struct Pool {
    /// The requests that the pool has not got round to.
    queued: Arc<AtomicUsize>,
}

impl Pool {
    /// Runs `work` on this thread, and on up to so many `helpers` that come while it runs here.
    /// It then waits for those, and any that come later find nothing to do. `work` must not panic.
    pub(super) fn run(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        /// A busy pool is asked no more once the requests of so many calls are waiting.
        const MOST_CALLS_QUEUED: usize = 16;
        #[expect(unsafe_code, reason = "a job that may never be waited for must be `'static`")]
        // SAFETY: the reference is used only under the read lock. Dropping `loan`, which happens before
        // this function returns or unwinds, waits for every reader and takes the reference away.
        let lent = unsafe { std::mem::transmute::<&(dyn Fn() + Sync), Work>(work) };
        let loan = Loan(Arc::new(RwLock::new(Some(lent))));
        let room = (MOST_CALLS_QUEUED * helpers).saturating_sub(self.queued.load(Relaxed));
        for _ in 0..helpers.min(room) {
            let (shared, queued) = (Arc::clone(&loan.0), Arc::clone(&self.queued));
            queued.fetch_add(1, Relaxed);
            rayon::spawn(move || {
                queued.fetch_sub(1, Relaxed);
                if let Ok(guard) = shared.try_read()
                    && let Some(work) = *guard
                {
                    work();
                }
            });
        }
        work();
    }
}

type Work = &'static (dyn Fn() + Sync);

/// Work that helpers may run until this is dropped.
struct Loan(Arc<RwLock<Option<Work>>>);

impl Drop for Loan {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::time::Duration;

    use super::*;

    fn threads(count: usize) -> rayon::ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap()
    }

    #[test]
    fn a_helper_that_has_begun_is_waited_for() {
        let (both_there, done) = (Barrier::new(2), AtomicUsize::new(0));
        threads(2).install(|| {
            let caller = rayon::current_thread_index();
            Pool::default().run(1, &|| {
                both_there.wait();
                if rayon::current_thread_index() != caller {
                    std::thread::sleep(Duration::from_millis(50));
                }
                done.fetch_add(1, Relaxed);
            });
            assert_eq!(done.load(Relaxed), 2);
        });
    }

    #[test]
    fn late_helpers_find_nothing_and_do_not_pile_up() {
        let (pool, runs) = (Pool::default(), AtomicUsize::new(0));
        threads(1).install(|| {
            (0..100).for_each(|_| pool.run(2, &|| _ = runs.fetch_add(1, Relaxed)));
            assert_eq!(pool.queued.load(Relaxed), 32);
            while rayon::yield_now() == Some(rayon::Yield::Executed) {}
        });
        assert_eq!((runs.into_inner(), pool.queued.load(Relaxed)), (100, 0));
    }
}
