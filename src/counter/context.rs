//! What a counter is given beside the problem.

use std::fmt;

use num_bigint::BigUint;

use super::{Estimate, Job};
use crate::answer::Answer;
use crate::error::Result;
use crate::limits::{self, Budget, Reservation};
use crate::numbers;
use crate::problem::Problem;

/// Takes an answer from a job, and keeps it.
pub(crate) type Reader<'r, 'a> = &'r mut dyn FnMut(&mut dyn Job<'a>) -> Result<()>;

/// The planner, as counters see it.
pub(crate) trait Solver: Sync {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate>;
    fn solve<'a>(
        &self,
        problem: &Problem<'a>,
        context: &Context<'_>,
        read: Reader<'_, 'a>,
    ) -> Result<()>;
}

/// What is known of the type in which weights are summed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weights {
    /// Whether they must be multiplied in the order of their steps.
    pub(crate) keep_order: bool,
    /// Whether they own memory, so that vectors do nothing for them.
    pub(crate) are_on_heap: bool,
}

/// A counter's surroundings: the limits, the modulus, and a way to have other problems counted.
#[derive(Clone)]
pub struct Context<'c> {
    /// For a user's counter, which may call the public methods from threads of its own.
    budget: Budget,
    modulus: Option<u64>,
    answer: Answer,
    /// How many paths are enough, if not all are wanted.
    cap: Option<u64>,
    pub(crate) weights: Weights,
    solver: &'c dyn Solver,
}

impl<'c> Context<'c> {
    pub(crate) fn new(modulus: Option<u64>, answer: Answer, solver: &'c dyn Solver) -> Self {
        let (budget, weights) = (Budget::current(), Weights::default());
        Self { budget, modulus, answer, cap: None, weights, solver }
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
        self.within_limits(limits::check)
    }

    /// Reports the share of the work that is done, from 0 to 1.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn progress(&self, done: f64) -> Result<()> {
        self.within_limits(|| limits::progress(done))
    }

    /// Holds memory against the limit. Call this before allocating much.
    ///
    /// # Errors
    /// If that would pass the limit.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        self.within_limits(|| limits::reserve(bytes as u128))
    }

    /// Has the planner count another problem, such as a [`leg`](Problem::leg), within the same
    /// limits and by the same modulus. Any counter may get it, even if one was forced.
    ///
    /// # Errors
    /// As [`Query::count`](crate::Query::count).
    pub fn count(&self, problem: &Problem<'_>) -> Result<BigUint> {
        let count =
            self.within_limits(|| self.asking(Answer::Total).solve(problem, |job| job.count()));
        count.map(|count| self.reduce(count))
    }

    /// What [`count`](Self::count) would cost.
    ///
    /// # Errors
    /// If it is known that the count would fail.
    pub fn estimate(&self, problem: &Problem<'_>) -> Result<Estimate> {
        self.within_limits(|| self.asking(Answer::Total).estimate_answer(problem))
    }

    /// Has the planner start this context's job for another problem, and gives what `read` gets from it.
    pub(crate) fn solve<'a, R>(
        &self,
        problem: &Problem<'a>,
        read: impl FnMut(&mut dyn Job<'a>) -> Result<R>,
    ) -> Result<R> {
        Self::read(read, |read| self.solver.solve(problem, self, read))
    }

    /// Lends `read` to a `planner` that knows no type of answer, and gives what it last got.
    pub(crate) fn read<'a, R>(
        mut read: impl FnMut(&mut dyn Job<'a>) -> Result<R>,
        planner: impl FnOnce(Reader<'_, 'a>) -> Result<()>,
    ) -> Result<R> {
        let mut answer = None;
        planner(&mut |job| read(job).map(|read| answer = Some(read)))?;
        Ok(answer.expect("the planner succeeds only once a job has been read"))
    }

    /// Whether any path fits another problem.
    pub(crate) fn exists(&self, problem: &Problem<'_>) -> Result<bool> {
        limits::stage(0.0, 0.0, || self.up_to(1).solve(problem, |job| Ok(job.count()?.bits() > 0)))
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
        let answer = if self.answer == Answer::Optimum { self.answer } else { Answer::Total };
        for part in parts {
            let estimate = self.asking(answer).with_cap(self.cap).estimate_answer(&part)?;
            time += weight * (Estimate::PLANNING + estimate.nanoseconds());
            memory = memory.max(estimate.memory());
        }
        Ok(Estimate::new(time).with_memory(memory))
    }

    /// `count` by the modulus, if there is one.
    pub(crate) fn reduce(&self, count: BigUint) -> BigUint {
        numbers::reduced(count, self.modulus)
    }

    /// Charges `work` to the query, on whichever thread this is called.
    pub(crate) fn within_limits<R>(&self, work: impl FnOnce() -> R) -> R {
        self.budget.clone().run(work)
    }

    /// The same context, in which other threads have this one's allowance and stage.
    pub(crate) fn with_current_budget(&self) -> Self {
        Self { budget: Budget::current(), ..*self }
    }

    /// A counter may stop once it has so many paths, and give any count from there up.
    pub(crate) fn cap(&self) -> Option<u64> {
        self.cap
    }

    /// Whether the first few paths may be all that is wanted: the count has a cap, or the answer is a list.
    pub(crate) fn wants_few(&self) -> bool {
        self.cap.is_some() || self.answer == Answer::Paths
    }

    pub(crate) fn with_cap(self, cap: Option<u64>) -> Self {
        Self { cap, ..self }
    }

    /// The context for another kind of answer, about all paths.
    pub(crate) fn asking(&self, answer: Answer) -> Self {
        Self::new(self.modulus, answer, self.solver)
    }

    /// The context for a residue of the total.
    pub(crate) fn modulo(&self, modulus: u64) -> Self {
        Self::new(Some(modulus), Answer::Total, self.solver)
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
