//! What a counter is given beside the problem.

use std::fmt;

use num_bigint::BigUint;

use super::{Estimate, Problem, Solution};
use crate::error::Result;
use crate::feature::Answer;
use crate::limits::{Budget, Reservation};
use crate::numbers;

/// The planner, as counters see it.
pub(crate) trait Solver: Sync {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate>;
    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>>;
}

/// A counter's surroundings: the limits, the modulus, and a way to have other problems counted.
#[derive(Clone)]
pub struct Context<'c> {
    budget: Budget,
    modulus: Option<u64>,
    answer: Answer,
    /// How many paths are enough, if not all are wanted.
    cap: Option<u64>,
    /// Whether weights must be multiplied in the order of their steps.
    keeps_path_order: bool,
    solver: &'c dyn Solver,
}

impl<'c> Context<'c> {
    pub(crate) fn new(
        budget: Budget,
        modulus: Option<u64>,
        answer: Answer,
        solver: &'c dyn Solver,
    ) -> Self {
        Self { budget, modulus, answer, cap: None, keeps_path_order: false, solver }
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
        Ok(self.reduce(self.asking(Answer::Total).solve(problem)?.into_count()))
    }

    /// What [`count`](Self::count) would cost.
    ///
    /// # Errors
    /// If it is known that the count would fail.
    pub fn estimate(&self, problem: &Problem<'_>) -> Result<Estimate> {
        self.asking(Answer::Total).estimate_answer(problem)
    }

    /// Has the planner find this context's answer to another problem.
    pub(crate) fn solve<'a>(&self, problem: &Problem<'a>) -> Result<Solution<'a>> {
        self.solver.solve(problem, self)
    }

    /// What [`solve`](Self::solve) would cost.
    pub(crate) fn estimate_answer(&self, problem: &Problem<'_>) -> Result<Estimate> {
        self.solver.estimate(problem, self)
    }

    /// What it costs to count `parts` one after another, where each stands for `weight` like it.
    pub(crate) fn estimate_parts<'a>(
        &self,
        parts: impl IntoIterator<Item = Problem<'a>>,
        weight: f64,
    ) -> Result<Estimate> {
        let (mut time, mut memory) = (0.0, 0f64);
        for part in parts {
            let estimate = self.estimate(&part)?;
            time += weight * (Estimate::PLANNING + estimate.nanoseconds());
            memory = memory.max(estimate.memory());
        }
        Ok(Estimate::new(time).with_memory(memory))
    }

    /// `count` by the modulus, if there is one.
    pub(crate) fn reduce(&self, count: BigUint) -> BigUint {
        numbers::reduced(count, self.modulus)
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// A counter may stop once it has so many paths, and give any count from there up.
    pub(crate) fn cap(&self) -> Option<u64> {
        self.cap
    }

    pub(crate) fn with_cap(self, cap: Option<u64>) -> Self {
        Self { cap, ..self }
    }

    pub(crate) fn keeps_path_order(&self) -> bool {
        self.keeps_path_order
    }

    pub(crate) fn keep_path_order(&mut self) {
        self.keeps_path_order = true;
    }

    pub(crate) fn with_budget(&self, budget: Budget) -> Self {
        Self { budget, ..*self }
    }

    /// The context for the stage of the work that takes the progress from `from` to `to`.
    pub(crate) fn stage(&self, from: f64, to: f64) -> Self {
        self.with_budget(self.budget.stage(from, to))
    }

    /// The context for another kind of answer, about all paths.
    pub(crate) fn asking(&self, answer: Answer) -> Self {
        Self::new(self.budget.clone(), self.modulus, answer, self.solver)
    }

    /// The context for a total that may stop at `cap`. It has no modulus.
    pub(crate) fn up_to(&self, cap: u64) -> Self {
        Self { modulus: None, cap: Some(cap), ..self.asking(Answer::Total) }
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
