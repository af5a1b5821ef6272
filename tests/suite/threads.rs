//! The calling thread does the work when rayon's pool cannot, and no pool holds it past a limit.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use gridpaths::{Grid, Limits, Orthogonal};

use crate::alone::alone;

/// Counts that are large enough to share among threads. The values are from OEIS A007764.
fn count_on_two_threads() {
    for (name, side, count) in [
        ("enumerate", 6, 1_262_816),
        ("ranked-frontier", 12, 182_413_291_514_248_049_241_470_885_236u128),
    ] {
        let board = Grid::open(side, side);
        let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding().using(name);
        assert_eq!(paths.limits(Limits::new().threads(2)).count_as(), Ok(count), "{name}");
    }
}

#[test]
fn a_count_does_not_wait_for_a_busy_pool() {
    alone("threads::a_count_does_not_wait_for_a_busy_pool", &[], || {
        let (_release, released) = mpsc::channel::<()>();
        let released = Mutex::new(released);
        let pool = Arc::new((Barrier::new(3), AtomicUsize::new(0)));
        let shared = Arc::clone(&pool);
        rayon::spawn_broadcast(move |_| {
            let (all_busy, given_up) = &*shared;
            all_busy.wait();
            // The timeout turns a deadlock into a failure.
            released.lock().unwrap().recv_timeout(Duration::from_secs(30)).unwrap_err();
            given_up.fetch_add(1, Ordering::SeqCst);
        });
        let (all_busy, given_up) = &*pool;
        all_busy.wait();
        count_on_two_threads();
        assert_eq!(given_up.load(Ordering::SeqCst), 0);
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_count_needs_no_thread_to_start() {
    // No stack of this size can be mapped.
    let stack = (1u64 << 60).to_string();
    alone("threads::a_count_needs_no_thread_to_start", &[("RUST_MIN_STACK", &stack)], || {
        assert!(thread::Builder::new().spawn(|| ()).is_err());
        count_on_two_threads();
    });
}

#[test]
fn a_count_needs_no_pool_that_the_program_failed_to_start() {
    alone("threads::a_count_needs_no_pool_that_the_program_failed_to_start", &[], || {
        let refusing =
            rayon::ThreadPoolBuilder::new().spawn_handler(|_| Err(std::io::Error::other("no")));
        assert!(refusing.build_global().is_err());
        count_on_two_threads();
    });
}

/// A job that the counting thread took from the pool could run for any time, whatever the limit.
#[test]
fn a_count_runs_no_other_job_of_its_pool() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let [is_counting, was_held_up, has_helper] = [(); 3].map(|()| Arc::new(AtomicBool::new(false)));
    let board = Grid::open(6, 6);
    let count = pool.install(|| {
        let caller = thread::current().id();
        // A helper hands the pool a job, and then is slow, so that the caller runs out of work.
        let tested = board.paths(Orthogonal).self_avoiding().steps(9).path_if(|_| {
            if thread::current().id() != caller && !has_helper.swap(true, Ordering::SeqCst) {
                let (is_counting, was_held_up) =
                    (Arc::clone(&is_counting), Arc::clone(&was_held_up));
                rayon::spawn(move || {
                    if thread::current().id() == caller && is_counting.load(Ordering::SeqCst) {
                        was_held_up.store(true, Ordering::SeqCst);
                    }
                });
                thread::sleep(Duration::from_millis(500));
            }
            true
        });
        is_counting.store(true, Ordering::SeqCst);
        // On a crowded machine the caller may be done before a helper comes.
        let mut counts = std::iter::repeat_with(|| tested.count()).take(100);
        let count = counts.find(|_| has_helper.load(Ordering::SeqCst));
        is_counting.store(false, Ordering::SeqCst);
        count
    });
    assert_eq!(count, Some(board.paths(Orthogonal).self_avoiding().steps(9).count()));
    assert!(!was_held_up.load(Ordering::SeqCst));
}
