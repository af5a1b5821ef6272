//! The limits that a user sets.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// How much a query may use, and how to watch or stop it.
///
/// The default is 2 GiB of memory (1 GiB on 32-bit targets), no time limit, and every thread of
/// the current `rayon` pool.
///
/// ```
/// use gridpaths::{ErrorKind, Grid, Limits, Orthogonal};
/// use std::time::Duration;
///
/// let limits = Limits::new().memory(256 << 20).time(Duration::from_secs(60));
/// let board = Grid::open(40, 40);
/// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
/// assert_eq!(paths.limits(limits).count().unwrap_err().kind(), ErrorKind::Memory);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Limits {
    pub(super) memory: usize,
    pub(super) time: Option<Duration>,
    pub(super) threads: usize,
    pub(super) cancel: Option<Arc<AtomicBool>>,
    pub(super) progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

impl Limits {
    /// The default limits.
    pub const fn new() -> Self {
        Self {
            memory: if usize::BITS > 32 { 2 << 30 } else { 1 << 30 },
            time: None,
            threads: usize::MAX,
            cancel: None,
            progress: None,
        }
    }

    /// The most bytes that the work may hold at once. The grid and the query do not count.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// The longest that one call may take. An iterator's time runs from when it is made.
    pub fn time(mut self, limit: Duration) -> Self {
        self.time = Some(limit);
        self
    }

    /// The most threads to take from the current `rayon` pool; 0 takes all of them.
    /// The caller's thread works alone if the pool is busy or cannot start, and without the
    /// `threads` feature.
    ///
    /// If your own `build_global` has failed, `rayon` says so only by a panic, which is caught. With
    /// `panic = "abort"`, ask for one thread after such a failure.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = if count == 0 { usize::MAX } else { count };
        self
    }

    /// Stops the work with [`Error::Cancelled`](crate::Error::Cancelled) once any thread sets
    /// `flag`.
    ///
    /// ```
    /// use gridpaths::{Error, Grid, King, Limits};
    /// use std::sync::{Arc, atomic::{AtomicBool, Ordering}};
    ///
    /// let flag = Arc::new(AtomicBool::new(false));
    /// let limits = Limits::new().cancel_on(flag.clone());
    /// std::thread::spawn(move || flag.store(true, Ordering::Relaxed));
    /// let board = Grid::open(9, 9);
    /// let paths = board.paths(King).self_avoiding().using("enumerate");
    /// assert_eq!(paths.limits(limits).count(), Err(Error::Cancelled));
    /// ```
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `callback` with the share of the count that is done, rising from 0 to 1.
    /// It is called about a thousand times at most, from any of the working threads, one at a time.
    /// The counter `clauses` cannot tell how far it has come, and reports only the end.
    ///
    /// ```
    /// use gridpaths::{Grid, King, Limits};
    ///
    /// let limits = Limits::new().on_progress(|done| eprint!("\r{:.0}%", 100.0 * done));
    /// Grid::open(30, 30).paths(King).steps(100).limits(limits).count()?;
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn on_progress(mut self, callback: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(callback));
        self
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("memory", &self.memory)
            .field("time", &self.time)
            .field("threads", &self.threads)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}
