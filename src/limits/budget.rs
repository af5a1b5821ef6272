//! The running account of one call against its [`Limits`], and the thread's hold on it.
//!
//! A call [runs](Budget::run) its work under a budget. Everything that the work does on that thread,
//! or hands to others by [`map`](super::map), is then charged to it. So no function takes a budget
//! as an argument, and none can be given the wrong one.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::settings::Limits;
use crate::error::{Decline, Error, Result};

const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
const NANOSECONDS_PER_TICK: f64 = 2.5;
const TICKS_BETWEEN_CHECKS: usize = 1 << 14;

thread_local! {
    /// It is `None` between calls, so there is nothing to drop when the thread ends.
    static CURRENT: ManuallyDrop<RefCell<Option<State>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
    /// The ticks since the limits were last checked.
    static TICKS: Cell<usize> = const { Cell::new(0) };
}

/// What a piece of work may use. Clones share one account.
///
/// While it [runs](Self::run), it has changed places with what the thread had before.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Option<State>);

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) account: Arc<Account>,
    deadline: Option<Instant>,
    allowance: Option<Arc<Allowance>>,
    /// Where this work's part of the whole call's progress begins, and how long it is.
    stage: (f64, f64),
    /// [`TICKS`] when the allowances were last charged.
    ticks: usize,
}

#[derive(Debug)]
pub(super) struct Account {
    pub(super) limits: Limits,
    pub(super) bytes_held: AtomicUsize,
    /// Workers that have failed, and whose siblings should stop.
    pub(super) failures: AtomicUsize,
    parts_reported: Mutex<f64>,
    #[cfg(feature = "threads")]
    pub(super) pool: super::pool::Pool,
}

/// The nanoseconds of work that are left to a trial, which may be part of a larger one.
#[derive(Debug)]
struct Allowance {
    left: Mutex<f64>,
    outer: Option<Arc<Self>>,
}

impl Budget {
    /// Opens an account and starts the clock.
    pub(crate) fn new(limits: &Limits) -> Result<Self> {
        if limits.time.is_some() && !HAS_CLOCK {
            return Err(Error::NoClock);
        }
        Ok(Self(Some(State::new(limits.clone()))).restarted())
    }

    /// This thread's budget, for work on another thread.
    pub(crate) fn current() -> Self {
        Self(Some(with_current(|state| State { ticks: 0, ..state.clone() })))
    }

    /// The same account with no allowance, for an answer that goes on working after its call.
    pub(crate) fn detached(self) -> Self {
        Self(self.0.map(|state| State { allowance: None, ..state }))
    }

    /// The same account, with the whole time limit still to run.
    pub(crate) fn restarted(self) -> Self {
        Self(self.0.map(|state| {
            let limit = state.account.limits.time;
            State { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..state }
        }))
    }

    /// Charges `work` to this budget. The ticks of short runs add up, so a loop of them is checked too.
    #[inline]
    pub(crate) fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        /// Gives the thread its former budget and ticks back, even after a panic.
        struct Restore<'b>(&'b mut Option<State>, usize);
        impl Drop for Restore<'_> {
            #[inline]
            fn drop(&mut self) {
                CURRENT.with(|current| std::mem::swap(self.0, &mut current.borrow_mut()));
                self.0.iter_mut().for_each(|state| _ = state.charge());
                TICKS.replace(self.1);
            }
        }
        let account = |state: &Option<State>| state.as_ref().map(|it| Arc::as_ptr(&it.account));
        if CURRENT.with(|current| account(&current.borrow())) == account(&self.0) {
            return work();
        }
        let ticks = TICKS.replace(self.0.as_ref().map_or(0, |state| state.ticks));
        CURRENT.with(|current| std::mem::swap(&mut self.0, &mut current.borrow_mut()));
        let _restore = Restore(&mut self.0, ticks);
        work()
    }
}

impl State {
    fn new(limits: Limits) -> Self {
        let account = Arc::new(Account {
            limits,
            bytes_held: AtomicUsize::new(0),
            failures: AtomicUsize::new(0),
            parts_reported: Mutex::new(0.0),
            #[cfg(feature = "threads")]
            pool: Default::default(),
        });
        Self { account, deadline: None, allowance: None, stage: (0.0, 1.0), ticks: 0 }
    }

    /// Takes the ticks so far from the allowances, and says whether they all had that much.
    #[inline]
    fn charge(&mut self) -> bool {
        let ticks = TICKS.get() - std::mem::replace(&mut self.ticks, TICKS.get());
        let allowances = std::iter::successors(self.allowance.as_deref(), |it| it.outer.as_deref());
        allowances.fold(true, |is_enough, allowance| {
            let mut left = allowance.left.lock().unwrap_or_else(PoisonError::into_inner);
            *left -= NANOSECONDS_PER_TICK * ticks as f64;
            is_enough && *left >= 0.0
        })
    }
}

/// Shows `look` this thread's budget. It must call none of the user's code, which might start a query.
pub(super) fn with_current<R>(look: impl FnOnce(&mut State) -> R) -> R {
    CURRENT.with(|current| match &mut *current.borrow_mut() {
        Some(budget) => look(budget),
        None => look(&mut default_state()),
    })
}

/// Only a unit test should work outside [`Budget::run`]. The other tests are debug builds, and find out.
#[cold]
fn default_state() -> State {
    if cfg!(debug_assertions) && !cfg!(test) {
        unreachable!("work is done with no budget");
    }
    State::new(Limits::new())
}

/// Notes `work` done, in units of about 2.5 ns, and [checks](check) the limits now and then.
/// It is cheap enough for an inner loop.
#[inline]
pub(crate) fn tick(work: usize) -> Result<()> {
    let is_due = TICKS.with(|ticks| {
        ticks.set(ticks.get().saturating_add(work));
        ticks.get() >= TICKS_BETWEEN_CHECKS
    });
    if is_due { check() } else { Ok(()) }
}

/// Fails if the work was cancelled, or has used up its time or its allowance.
#[cold]
pub(crate) fn check() -> Result<()> {
    with_current(|budget| {
        let is_within_allowance = budget.charge();
        budget.ticks = 0;
        TICKS.set(0);
        let Account { limits, failures, .. } = &*budget.account;
        let is_cancelled = limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed));
        match budget.deadline.zip(limits.time) {
            _ if is_cancelled || failures.load(Relaxed) > 0 => Err(Error::Cancelled),
            _ if !is_within_allowance => Err(Decline::Spent.into()),
            Some((deadline, limit)) if Instant::now() >= deadline => Err(Error::Time { limit }),
            _ => Ok(()),
        }
    })
}

/// Runs `work`, which fails with [`Decline::Spent`] after about so many nanoseconds on one thread.
///
/// Work is counted in ticks and not by the clock, so a query takes the same course on every run.
pub(crate) fn allowing<R>(nanoseconds: f64, work: impl FnOnce() -> R) -> R {
    if nanoseconds.is_infinite() {
        return work();
    }
    let change = |budget: &mut State| {
        let (left, outer) = (Mutex::new(nanoseconds), budget.allowance.take());
        budget.allowance = Some(Arc::new(Allowance { left, outer }));
    };
    changed(change, work)
}

/// Whether the work at hand has an allowance that could run out.
pub(crate) fn has_allowance() -> bool {
    with_current(|budget| budget.allowance.is_some())
}

/// Runs `work` as the part of the work at hand that takes its progress from `from` to `to`.
pub(crate) fn stage<R>(from: f64, to: f64, work: impl FnOnce() -> R) -> R {
    let change = |budget: &mut State| {
        let (start, length) = budget.stage;
        budget.stage = (start + length * from, length * (to - from));
    };
    changed(change, work)
}

/// Runs `work` as the part with this `index`, among so many equal `parts` of the work at hand.
pub(crate) fn part<R>(index: usize, parts: usize, work: impl FnOnce() -> R) -> R {
    stage(index as f64 / parts as f64, (index + 1) as f64 / parts as f64, work)
}

/// Runs `work` with another allowance or stage.
fn changed<R>(change: impl FnOnce(&mut State), work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Arc<Allowance>>, (f64, f64));
    impl Drop for Restore {
        fn drop(&mut self) {
            with_current(|budget| {
                budget.charge();
                (budget.allowance, budget.stage) = (self.0.take(), self.1);
            });
        }
    }
    let _restore = with_current(|budget| {
        budget.charge();
        let restore = Restore(budget.allowance.clone(), budget.stage);
        change(budget);
        restore
    });
    work()
}

/// Reports that the share `done` of the work at hand is finished.
pub(crate) fn report(done: f64) {
    /// The callback hears of progress in this many equal parts.
    const PARTS: f64 = 1000.0;
    let listening = with_current(|budget| {
        budget.account.limits.progress.is_some().then(|| (budget.account.clone(), budget.stage))
    });
    if let Some((account, (start, length))) = listening
        && let Some(callback) = &account.limits.progress
        && let Ok(mut reported) = account.parts_reported.try_lock()
    {
        let parts = ((start + length * done.clamp(0.0, 1.0)) * PARTS).floor();
        if parts > *reported {
            *reported = parts;
            callback(parts / PARTS);
        }
    }
}

/// [Reports](report) progress, and [checks](check) the limits.
pub(crate) fn progress(done: f64) -> Result<()> {
    report(done);
    check()
}
