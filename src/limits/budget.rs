//! The running account of one call against its [`Limits`].

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::Limits;
use crate::error::{Decline, Error, Result};

const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Progress is reported in this many equal parts.
const PROGRESS_PARTS: f64 = 1000.0;

/// Every check on memory, time and cancelling goes through here. Clones share one account.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    account: Arc<Account>,
    deadline: Option<Instant>,
    /// The nanoseconds of work that are left in each allowance that binds this budget.
    allowances: Vec<Arc<Mutex<f64>>>,
    /// The stretch of the whole job's progress that this budget's work stands for.
    progress_from: f64,
    progress_span: f64,
}

#[derive(Debug)]
struct Account {
    limits: Limits,
    bytes_held: AtomicUsize,
    /// Workers that have failed and whose siblings should stop.
    failures: AtomicUsize,
    parts_reported: Mutex<f64>,
    /// The work that dropped [`Pace`]s have done since their last check.
    unchecked_work: AtomicUsize,
    #[cfg(feature = "threads")]
    pool: super::pool::Pool,
}

impl Budget {
    /// Opens an account and starts the clock.
    pub(crate) fn new(limits: &Limits) -> Result<Self> {
        if limits.time.is_some() && !HAS_CLOCK {
            return Err(Error::NoClock);
        }
        let budget = Self {
            account: Arc::new(Account {
                limits: limits.clone(),
                bytes_held: AtomicUsize::new(0),
                failures: AtomicUsize::new(0),
                parts_reported: Mutex::new(0.0),
                unchecked_work: AtomicUsize::new(0),
                #[cfg(feature = "threads")]
                pool: Default::default(),
            }),
            deadline: None,
            allowances: Vec::new(),
            progress_from: 0.0,
            progress_span: 1.0,
        };
        Ok(budget.restarted())
    }

    /// A budget with the default limits.
    #[cfg(test)]
    pub(crate) fn ample() -> Self {
        Self::new(&Limits::new()).expect("no time limit is set")
    }

    /// The same budget, which also fails with [`Decline::Spent`] after about so much work on one thread.
    ///
    /// Work is counted in ticks and not by the clock, so a query takes the same course on every run.
    pub(crate) fn allowing(&self, nanoseconds: f64) -> Self {
        let mut budget = self.clone();
        if nanoseconds.is_finite() {
            budget.allowances.push(Arc::new(Mutex::new(nanoseconds)));
        }
        budget
    }

    /// Whether there is an allowance to run out.
    pub(crate) fn is_rationed(&self) -> bool {
        !self.allowances.is_empty()
    }

    /// Ends the allowances that this budget has beyond those of `outer`, for its clones too. A
    /// lazy answer needs that once it has been chosen.
    pub(crate) fn release(&self, outer: &Self) {
        for left in &self.allowances[outer.allowances.len()..] {
            *left.lock().unwrap_or_else(PoisonError::into_inner) = f64::INFINITY;
        }
    }

    /// The same account, with the whole time limit still to run.
    pub(crate) fn restarted(mut self) -> Self {
        let limit = self.account.limits.time;
        self.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        self
    }

    /// Fails if the work was cancelled or its time is up. Call it every millisecond or so.
    pub(crate) fn check(&self) -> Result<()> {
        let Account { limits, failures, .. } = &*self.account;
        let cancelled = limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed));
        if cancelled || failures.load(Relaxed) > 0 {
            return Err(Error::Cancelled);
        }
        if !self.spend(0) {
            return Err(Decline::Spent.into());
        }
        match (self.deadline, limits.time) {
            (Some(deadline), Some(limit)) if Instant::now() >= deadline => {
                Err(Error::Time { limit })
            }
            _ => Ok(()),
        }
    }

    /// Takes `ticks` of work from the allowances, and says whether they all had that much.
    fn spend(&self, ticks: usize) -> bool {
        const NANOSECONDS_PER_TICK: f64 = 2.5;
        let overdrawn = self.allowances.iter().filter(|left| {
            let mut left = left.lock().unwrap_or_else(PoisonError::into_inner);
            *left -= NANOSECONDS_PER_TICK * ticks as f64;
            *left < 0.0
        });
        overdrawn.count() == 0
    }

    /// A cheap way for a hot loop to [`check`](Self::check) now and then.
    pub(crate) fn pace(&self) -> Pace {
        let inherited = self.account.unchecked_work.swap(0, Relaxed);
        Pace { budget: self.clone(), work: inherited, inherited }
    }

    /// Reports that the share `done` of this budget's work is finished, and checks the limits.
    pub(crate) fn progress(&self, done: f64) -> Result<()> {
        self.report(done);
        self.check()
    }

    pub(crate) fn report(&self, done: f64) {
        if let Some(callback) = &self.account.limits.progress
            && let Ok(mut reported) = self.account.parts_reported.try_lock()
        {
            let overall = self.progress_from + self.progress_span * done.clamp(0.0, 1.0);
            let parts = (overall * PROGRESS_PARTS).floor();
            if parts > *reported {
                *reported = parts;
                callback(parts / PROGRESS_PARTS);
            }
        }
    }

    /// The budget for the stage of this one's work that takes its progress from `from` to `to`.
    pub(crate) fn stage(&self, from: f64, to: f64) -> Self {
        Self {
            progress_from: self.progress_from + self.progress_span * from,
            progress_span: self.progress_span * (to - from),
            ..self.clone()
        }
    }

    /// The bytes that can still be reserved.
    pub(crate) fn available(&self) -> usize {
        self.account.limits.memory - self.account.bytes_held.load(Relaxed)
    }

    /// Fails if `bytes` more would pass the limit. Holds nothing.
    pub(crate) fn afford(&self, bytes: u128) -> Result<()> {
        if bytes > self.available() as u128 {
            return Err(self.account.shortfall(bytes));
        }
        Ok(())
    }

    /// Holds `bytes` against the limit until the reservation is dropped.
    pub(crate) fn reserve(&self, bytes: u128) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation that starts empty, to be resized as the work grows.
    pub(crate) fn reserve_nothing(&self) -> Reservation {
        Reservation { account: Arc::clone(&self.account), bytes: 0 }
    }

    /// The threads that the work may use. Asking starts the global pool, so small jobs should not.
    pub(crate) fn threads(&self) -> usize {
        match self.account.limits.threads {
            #[cfg(feature = "threads")]
            most @ 2.. => most.min(super::pool::size()),
            most => most.min(1),
        }
    }

    #[cfg(feature = "threads")]
    pub(super) fn pool(&self) -> &super::pool::Pool {
        &self.account.pool
    }

    /// Makes every check on this account fail until the guard is dropped.
    #[cfg(feature = "threads")]
    pub(super) fn halt(&self) -> impl Drop + Send + '_ {
        struct Halt<'a>(&'a AtomicUsize);
        impl Drop for Halt<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Relaxed);
            }
        }
        self.account.failures.fetch_add(1, Relaxed);
        Halt(&self.account.failures)
    }
}

impl Account {
    fn shortfall(&self, more: u128) -> Error {
        Error::Memory {
            needed: more.saturating_add(self.bytes_held.load(Relaxed) as u128),
            limit: self.limits.memory as u128,
        }
    }
}

/// Memory held against a query's limit, and given back when this is dropped.
///
/// A counter gets one from [`Context::reserve`](crate::Context::reserve) before it allocates.
#[derive(Debug)]
#[must_use = "the memory is given back when the reservation is dropped"]
pub struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    /// Holds `bytes` in all from now on.
    pub(crate) fn resize(&mut self, bytes: u128) -> Result<()> {
        let Account { limits, bytes_held, .. } = &*self.account;
        let total = |held: usize| {
            let total = (held - self.bytes).checked_add(usize::try_from(bytes).ok()?)?;
            (total <= limits.memory).then_some(total)
        };
        if bytes_held.fetch_update(Relaxed, Relaxed, total).is_err() {
            return Err(self.account.shortfall(bytes - self.bytes as u128));
        }
        self.bytes = bytes as usize;
        Ok(())
    }

    /// Holds `bytes` more.
    ///
    /// # Errors
    /// If that would pass the limit.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes as u128 + bytes as u128)
    }

    /// The most that this reservation could be resized to.
    pub(super) fn ceiling(&self) -> usize {
        self.account.limits.memory - self.account.bytes_held.load(Relaxed) + self.bytes
    }

    /// The error for when the system refuses what this reservation allowed.
    pub(super) fn refused(&self) -> Error {
        Error::OutOfMemory { needed: self.account.bytes_held.load(Relaxed) as u128 }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.account.bytes_held.fetch_sub(self.bytes, Relaxed);
    }
}

/// Checks a budget once in so much work.
///
/// A new one takes over the work that others left unchecked. So a loop that makes one for each of
/// very many short rounds is checked as often as any other.
#[derive(Debug)]
pub(crate) struct Pace {
    budget: Budget,
    /// The work since the last check, and how much of that others have taken from their allowances.
    work: usize,
    inherited: usize,
}

impl Pace {
    const WORK_BETWEEN_CHECKS: usize = 1 << 14;

    /// Notes `work` done, in units of a few nanoseconds.
    #[inline]
    pub(crate) fn tick(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work < Self::WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        self.settle()
    }

    #[cold]
    fn settle(&mut self) -> Result<()> {
        self.budget.spend(self.work - self.inherited);
        (self.work, self.inherited) = (0, 0);
        self.budget.check()
    }
}

impl Drop for Pace {
    fn drop(&mut self) {
        self.budget.spend(self.work - self.inherited);
        self.budget.account.unchecked_work.fetch_add(self.work, Relaxed);
    }
}
