//! What a counter is given beside the problem.

use std::fmt;

use num_bigint::BigUint;

use super::{Estimate, Problem};
use crate::error::Result;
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
