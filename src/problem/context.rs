//! What a counter is given beside the problem, and what it says back to the planner.

use std::fmt;

use num_bigint::BigUint;

use super::Problem;
use crate::error::{Bytes, Result};
use crate::feature::Answer;
use crate::limits::{Budget, Reservation};
use crate::numbers;

/// The planner, as counters see it.
pub(crate) trait Solver: Sync {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate>;
    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint>;
}

/// A counter's surroundings: the limits, the modulus, and a way to have other problems counted.
#[derive(Clone)]
pub struct Context<'c> {
    budget: Budget,
    modulus: Option<u64>,
    answer: Answer,
    cost_to_beat: f64,
    solver: &'c dyn Solver,
}

impl<'c> Context<'c> {
    pub(crate) fn new(
        budget: Budget,
        modulus: Option<u64>,
        answer: Answer,
        solver: &'c dyn Solver,
    ) -> Self {
        Self { budget, modulus, answer, cost_to_beat: f64::INFINITY, solver }
    }

    /// The modulus that the answer will be reduced by, from 1 up. A counter may use it or not.
    #[must_use]
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    /// The kind of answer that is wanted.
    #[must_use]
    pub fn answer(&self) -> Answer {
        self.answer
    }

    /// Call this every millisecond or so, and pass its error on.
    ///
    /// # Errors
    /// If the work was cancelled, or its time is up.
    pub fn check(&self) -> Result<()> {
        self.budget.check()
    }

    /// Reports the share of the work that is done, from 0 to 1.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn progress(&self, done: f64) -> Result<()> {
        self.budget.progress(done)
    }

    /// Holds memory against the limit. Call this before allocating much.
    ///
    /// # Errors
    /// If that would pass the limit.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        self.budget.reserve(bytes as u128)
    }

    /// Has the planner count another problem, such as a [`leg`](Problem::leg), within the same
    /// limits and by the same modulus. Any counter may get it, even if one was forced.
    ///
    /// # Errors
    /// As [`Query::count`](crate::Query::count).
    pub fn count(&self, problem: &Problem<'_>) -> Result<BigUint> {
        self.solver.count(problem, &self.for_total())
    }

    /// What [`count`](Self::count) would cost.
    ///
    /// # Errors
    /// If it is known that the count would fail.
    pub fn estimate(&self, problem: &Problem<'_>) -> Result<Estimate> {
        self.solver.estimate(problem, &self.for_total())
    }

    /// `count` by the modulus, if there is one.
    pub(crate) fn reduce(&self, count: BigUint) -> BigUint {
        numbers::reduced(count, self.modulus)
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The lowest estimate so far. A counter that cannot beat it may skip costly analysis, and
    /// give a lower bound as its estimate.
    pub(crate) fn cost_to_beat(&self) -> f64 {
        self.cost_to_beat
    }

    pub(crate) fn lower_cost_to_beat(&mut self, nanoseconds: f64) {
        self.cost_to_beat = self.cost_to_beat.min(nanoseconds);
    }

    /// The context for the stage of the work that takes the progress from `from` to `to`.
    pub(crate) fn stage(&self, from: f64, to: f64) -> Self {
        Self { budget: self.budget.stage(from, to), ..self.clone() }
    }

    fn for_total(&self) -> Self {
        Self::new(self.budget.clone(), self.modulus, Answer::Total, self.solver)
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("modulus", &self.modulus)
            .field("answer", &self.answer)
            .finish_non_exhaustive()
    }
}

/// What a counter expects a problem to cost. Being right to within a few times is enough.
///
/// ```
/// let estimate = gridpaths::Estimate::new(2.5e6).with_memory(4096.0).with_method("a table");
/// assert_eq!(estimate.to_string(), "a table, about 2.5 ms and 4.0 KiB");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Estimate {
    nanoseconds: f64,
    memory: f64,
    method: &'static str,
    is_lower_bound: bool,
}

impl Estimate {
    /// A slower method is a way out of a lack of memory if it takes at most this many nanoseconds.
    pub(crate) const TOLERABLE_TIME: f64 = 60e9;

    /// So much time on one thread, and no memory to speak of.
    pub fn new(nanoseconds: f64) -> Self {
        Self { nanoseconds: sane(nanoseconds), memory: 0.0, method: "", is_lower_bound: false }
    }

    /// For a counter that has skipped its analysis: a lower bound, which is above the cost to beat.
    pub(crate) fn at_least(nanoseconds: f64) -> Self {
        Self { is_lower_bound: true, ..Self::new(nanoseconds).with_method("not looked into") }
    }

    pub(crate) fn is_lower_bound(&self) -> bool {
        self.is_lower_bound
    }

    /// Sets the peak memory, in bytes. A counter is not run if this passes the limit.
    pub fn with_memory(self, bytes: f64) -> Self {
        Self { memory: sane(bytes), ..self }
    }

    /// Says in a few words how the counter would go about it.
    pub fn with_method(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    /// The time on one thread.
    #[must_use]
    pub fn nanoseconds(&self) -> f64 {
        self.nanoseconds
    }

    /// The peak memory, in bytes.
    #[must_use]
    pub fn memory(&self) -> f64 {
        self.memory
    }

    /// How the counter would go about it. The wording may change between releases.
    #[must_use]
    pub fn method(&self) -> &'static str {
        self.method
    }
}

/// An amount that overflowed on the way, or lost its meaning, is taken as very large.
fn sane(amount: f64) -> f64 {
    if amount.is_nan() { 1e300 } else { amount.clamp(0.0, 1e300) }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [(f64, &str); 6] =
            [(3.156e16, "years"), (3.6e12, "h"), (1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns")];
        if !self.method.is_empty() {
            write!(f, "{}, ", self.method)?;
        }
        let (size, unit) =
            UNITS.into_iter().find(|&(size, _)| self.nanoseconds >= size).unwrap_or(UNITS[5]);
        let about = if self.is_lower_bound { "at least" } else { "about" };
        match self.nanoseconds / size {
            time @ ..1e4 => write!(f, "{about} {time:.1} {unit}")?,
            time => write!(f, "{about} {time:.0e} {unit}")?,
        }
        if self.memory >= 1.0 {
            write!(f, " and {}", Bytes(self.memory as u128))?;
        }
        Ok(())
    }
}
