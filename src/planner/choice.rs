//! Choosing among the counters, from the one that is expected to be quickest.
//!
//! The planner expects some time of each candidate, and the one with the least has the next turn:
//!
//! | The candidate | Is expected to take | In its turn it |
//! |---|---|---|
//! | has not been asked | its [threshold](Counter::threshold) | makes an estimate |
//! | has a measured estimate | that | does the work |
//! | has a guess | the best case, and more after each turn | works until its allowance runs out |
//!
//! An allowance is a share of what the nearest rival would take, so a wrong guess wastes only that
//! share. A job that [keeps its progress](Job::keeps_progress) wastes nothing of its own: it is paused
//! until its next turn. A guess with a [priority](Estimate::with_priority) of 8 is expected to take an eighth
//! of its time, and is allowed eight times as much. A counter that declines or lacks memory drops out.
//!
//! Showing that finitely many walks fit may take their whole graph. That waits until the turn of a counter
//! that [needs it](Counter::needs_finite), and so is part of that one's threshold.

use super::question::Question;
use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Counter, Estimate, Job, Reader};
use crate::error::{Decline, Error, ErrorKind, Result};
use crate::limits;
use crate::problem::Problem;

/// When a counter lacks memory, another may take over if it is at most this many times slower, or
/// takes at most so many nanoseconds. Otherwise the lack of memory is the answer.
const TOLERABLE_FACTOR: f64 = 100.0;
const TOLERABLE_TIME: f64 = 60e9;

/// An allowance is at least the rival's time over this. Once it has run out, a little more than
/// this many times the allowance is expected.
const SHARE: f64 = 4.0;

/// Why a counter is a candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    BuiltIn,
    /// A built-in counter that the user has named.
    Forced,
    /// The user's own.
    Added,
}

struct Candidate<'p, 'a> {
    counter: &'p dyn Counter,
    origin: Origin,
    problem: &'p Problem<'a>,
    estimate: Result<Estimate>,
    /// In nanoseconds. `None` once it has dropped out.
    expected: Option<f64>,
    paused: Option<Box<dyn Job<'a> + 'p>>,
}

impl<'p, 'a> Candidate<'p, 'a> {
    /// Checks what the counter says that it takes and gives.
    fn enter(&mut self, question: &'p Question<'_, 'a, '_>) {
        use Answer::*;
        let answer = question.context.answer();
        let can_be_asked =
            self.origin != Origin::Added || matches!(answer, Total | ByLength | ByEnd | Visits);
        match self.problem.require_only(self.counter.takes()) {
            Err(reason) => self.decline(reason, question),
            Ok(()) if !can_be_asked || !self.counter.answers().contains(&answer) => {
                self.decline(Decline::Answer(answer), question)
            }
            Ok(()) => {
                let mut threshold = self.counter.threshold(self.problem, &question.context);
                if question.is_unchecked() && self.counter.needs_finite() {
                    threshold = threshold.max(graph_cost(question.problem()));
                }
                self.set_estimate(Estimate::threshold(threshold));
            }
        }
    }

    fn set_estimate(&mut self, estimate: Estimate) {
        self.expected =
            Some(estimate.best_case().unwrap_or(estimate.nanoseconds()) / estimate.priority());
        self.estimate = Ok(estimate);
    }

    /// A counter that the user has added or named must not lose the query to a rewrite. So if it
    /// declines the rewritten problem, it is offered the stated one.
    fn decline(&mut self, reason: Decline, question: &'p Question<'_, 'a, '_>) {
        (self.estimate, self.expected) = (Err(reason.into()), None);
        if self.origin != Origin::BuiltIn && !std::ptr::eq(self.problem, question.stated) {
            self.problem = question.stated;
            self.enter(question);
        }
    }

    fn work(&mut self, question: &'p Question<'_, 'a, '_>, read: Reader<'_, 'a>) -> Result<()> {
        let mut job = match self.paused.take() {
            Some(job) => job,
            None => self.counter.start(self.problem, &question.context)?,
        };
        let outcome = question.read(&mut *job, read);
        if outcome == Err(Decline::Spent.into()) && job.keeps_progress() {
            if let (Ok(estimate), Some(priority)) = (&mut self.estimate, job.priority()) {
                *estimate = estimate.with_priority(priority);
            }
            self.paused = Some(job);
        }
        outcome
    }
}

pub(super) struct Choice<'p, 'a> {
    question: &'p Question<'p, 'a, 'p>,
    candidates: Vec<Candidate<'p, 'a>>,
    /// The lack of memory of the quickest counter that had one, with that counter's time.
    shortage: Option<(f64, Error)>,
}

impl<'p, 'a> Choice<'p, 'a> {
    pub(super) fn new(
        counters: impl Iterator<Item = (&'p dyn Counter, Origin)>,
        question: &'p Question<'p, 'a, 'p>,
    ) -> Self {
        let mut candidates = Vec::with_capacity(32);
        for (counter, origin) in counters {
            let (problem, estimate) = (question.problem(), Ok(Estimate::new(0.0)));
            let mut candidate =
                Candidate { counter, origin, problem, estimate, expected: None, paused: None };
            candidate.enter(question);
            candidates.push(candidate);
        }
        Self { question, candidates, shortage: None }
    }

    /// Shows `read` one job after another, until it succeeds.
    pub(super) fn run(mut self, read: Reader<'_, 'a>) -> Result<()> {
        let question = self.question;
        self.give_turns(&mut |candidate| candidate.work(question, read)).map(drop)
    }

    /// The counter that would be the first to work, and its estimate.
    pub(super) fn first(&mut self) -> Result<(&'p dyn Counter, Estimate)> {
        self.give_turns(&mut |_| Ok(()))
    }

    /// Gives turns until `work` succeeds, and says with which counter.
    fn give_turns(
        &mut self,
        work: &mut dyn FnMut(&mut Candidate<'p, 'a>) -> Result<()>,
    ) -> Result<(&'p dyn Counter, Estimate)> {
        while let Some((index, &estimate, expected)) =
            self.remaining().min_by(|a, b| a.2.total_cmp(&b.2))
        {
            let (allowance, question) = (self.allowance(index, estimate, expected), self.question);
            let candidate = &mut self.candidates[index];
            if candidate.counter.needs_finite() {
                question.check_finite()?;
            }
            let outcome = limits::allowing(allowance * estimate.priority(), || {
                if estimate.is_threshold() {
                    let estimate =
                        candidate.counter.estimate(candidate.problem, &question.context)?;
                    candidate.set_estimate(estimate);
                    return limits::afford(estimate.memory() as u128).map(|()| false);
                }
                work(candidate).map(|()| true)
            });
            match outcome {
                Ok(true) => return Ok((candidate.counter, estimate)),
                Ok(false) => {}
                Err(Error::Declined(Decline::Spent)) => {
                    // The allowance that ran out may be that of a caller.
                    limits::check()?;
                    // A guess that a rival has cut short may not be far off.
                    let is_refuted = estimate.best_case() != Some(estimate.nanoseconds())
                        || allowance > 2.0 * estimate.nanoseconds();
                    let longer = if is_refuted { 1.1 * SHARE } else { 2.0 }
                        * allowance.max(expected / SHARE).max(1.0);
                    let may_go_on = allowance < self.longest_try(estimate);
                    let candidate = &mut self.candidates[index];
                    let priority = candidate.estimate.as_ref().map_or(1.0, Estimate::priority);
                    candidate.expected =
                        may_go_on.then_some(longer * estimate.priority() / priority);
                }
                Err(Error::Declined(reason)) => candidate.decline(reason, question),
                Err(error) if error.kind() == ErrorKind::Memory => {
                    self.note_shortage(index, error, estimate);
                }
                Err(error) if error.kind() == ErrorKind::Unsupported && estimate.is_threshold() => {
                    (candidate.estimate, candidate.expected) = (Err(error), None);
                }
                Err(error) => return Err(error),
            }
        }
        self.question.check_finite()?;
        Err(self.shortage.take().map_or_else(|| self.declines(), |(_, error)| error))
    }

    /// Drops a candidate that lacked memory in a turn that it began with the estimate `before`.
    fn note_shortage(&mut self, index: usize, error: Error, before: Estimate) {
        // Paused jobs may hold what it lacked. They give way, and it has its turn again.
        let is_hopeless = matches!((&self.candidates[index].estimate, &error),
            (Ok(estimate), &Error::Memory { limit, .. }) if estimate.memory() > limit as f64);
        if !is_hopeless && self.candidates.iter_mut().filter_map(|it| it.paused.take()).count() > 0
        {
            return self.candidates[index].set_estimate(before);
        }
        let candidate = &mut self.candidates[index];
        let time = match candidate.estimate {
            Ok(estimate) if !estimate.is_threshold() => estimate.nanoseconds(),
            _ => {
                candidate.estimate = Err(error.clone());
                // An estimate that waited behind a threshold was optional, so its lack of memory
                // must not rule out slower rivals.
                if before.nanoseconds() > 0.0 { f64::INFINITY } else { 0.0 }
            }
        };
        candidate.expected = None;
        if self.shortage.as_ref().is_none_or(|(quickest, _)| time < *quickest) {
            self.shortage = Some((time, error));
        }
    }

    /// The candidates that may still have a turn: index, estimate and expected time.
    fn remaining(&self) -> impl Iterator<Item = (usize, &Estimate, f64)> {
        let shortage = self.shortage.as_ref();
        let tolerable = shortage.map_or(f64::INFINITY, |&(time, _)| tolerable_beside(time));
        self.candidates.iter().enumerate().filter_map(move |(index, candidate)| {
            let (expected, estimate) = (candidate.expected?, candidate.estimate.as_ref().ok()?);
            (expected <= (tolerable / estimate.priority()).min(self.longest_try(*estimate)))
                .then_some((index, estimate, expected))
        })
    }

    /// The nanoseconds of work that a candidate's turn may take.
    fn allowance(&self, index: usize, estimate: Estimate, expected: f64) -> f64 {
        let rivals = self.remaining().filter(|rival| rival.0 != index);
        if estimate.is_threshold() && expected > 0.0 {
            let asked = rivals.filter(|rival| !rival.1.is_threshold());
            let rival =
                asked.map(|rival| rival.1.nanoseconds().max(rival.2)).fold(f64::INFINITY, f64::min);
            return (rival / SHARE).max(expected);
        }
        if estimate.best_case().is_none() {
            return f64::INFINITY;
        }
        let rival = rivals.min_by(|a, b| a.2.total_cmp(&b.2));
        // A guess that has taken longer than it ever expected has no claim on more than a share of a sure time.
        let is_sure =
            rival.is_some_and(|rival| !rival.1.is_threshold() && rival.1.best_case().is_none());
        let own = if is_sure { expected.min(estimate.nanoseconds()) } else { expected };
        let rival = rival.map_or(f64::INFINITY, |rival| rival.2);
        (3.0 * own).clamp(rival / SHARE, rival).min(self.longest_try(estimate))
    }

    /// The longest that a guess is tried in place of a counter that lacked memory. Without this bound,
    /// a search that can never finish would hide the error.
    fn longest_try(&self, estimate: Estimate) -> f64 {
        match self.shortage {
            // A guess below the failed counter's time would have run anyway.
            Some((time, _)) if estimate.best_case().is_some() => {
                tolerable_beside(
                    Some(estimate.nanoseconds()).filter(|&own| own < time).unwrap_or(0.0),
                ) / estimate.priority()
            }
            _ => f64::INFINITY,
        }
    }

    /// For each name, the best of what the counters of that name have said.
    pub(super) fn estimates(&self) -> Vec<(String, Result<Estimate>)> {
        let rank = |candidate: &&Candidate<'_, '_>| match &candidate.estimate {
            Ok(estimate) if estimate.is_threshold() => (2, 0),
            Ok(estimate) => {
                (u8::from(candidate.expected.is_none()), estimate.nanoseconds() as u128)
            }
            Err(Error::Declined(Decline::Answer(_) | Decline::Missing(_))) => (5, 0),
            // A feature is no fair reason if the counter would not give the answer anyway.
            Err(Error::Declined(Decline::Feature(_))) => {
                let answer = self.question.context.answer();
                (if candidate.counter.answers().contains(&answer) { 4 } else { 6 }, 0)
            }
            Err(_) => (3, 0),
        };
        let by_name = self.candidates.chunk_by(|a, b| a.counter.name() == b.counter.name());
        let best = by_name.filter_map(|same| same.iter().rev().min_by_key(rank));
        best.map(|best| (best.counter.name().to_owned(), best.estimate.clone())).collect()
    }

    fn declines(&self) -> Error {
        let reasons = self.estimates().into_iter().filter_map(|(name, estimate)| match estimate {
            Err(Error::Declined(reason)) => Some((name, reason)),
            _ => None,
        });
        Error::Unsupported { declines: reasons.collect() }
    }
}

fn tolerable_beside(nanoseconds: f64) -> f64 {
    TOLERABLE_TIME.max(TOLERABLE_FACTOR * nanoseconds)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use num_bigint::BigUint;

    use super::*;
    use crate::feature::Features;
    use crate::limits::Reservation;
    use crate::{Context, Grid, Limits, Orthogonal};

    /// It guesses that it is quick, but takes this many rounds of a millisecond's ticks.
    #[derive(Clone)]
    struct Slow {
        rounds: usize,
        keeps_progress: bool,
        bytes: u128,
        rounds_done: Arc<AtomicUsize>,
    }

    impl Counter for Slow {
        fn name(&self) -> &str {
            "slow"
        }

        fn takes(&self) -> Features {
            Features::WALKS
        }

        fn estimate(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
            Ok(Estimate::new(1e9).guessed(1e5))
        }

        fn start<'p, 'a>(
            &'p self,
            _: &'p Problem<'a>,
            _: &'p Context<'_>,
        ) -> Result<Box<dyn Job<'a> + 'p>> {
            Ok(Box::new((self.clone(), limits::reserve(self.bytes)?)))
        }
    }

    impl Job<'_> for (Slow, Reservation) {
        fn keeps_progress(&self) -> bool {
            self.0.keeps_progress
        }

        fn count(&mut self) -> Result<BigUint> {
            while self.0.rounds > 0 {
                self.0.rounds -= 1;
                self.0.rounds_done.fetch_add(1, Relaxed);
                limits::tick(400_000)?;
            }
            Ok(BigUint::ZERO)
        }
    }

    /// The rounds that the quicker of two such counters has done, by the time that it wins.
    fn rounds_to_win(keeps_progress: bool, bytes: u128) -> usize {
        let slow = |rounds| Slow { rounds, keeps_progress, bytes, rounds_done: Arc::default() };
        let (winner, loser, board) = (slow(50), slow(usize::MAX), Grid::open(3000, 3000));
        let query = board.paths(Orthogonal).steps(1 << 40).limits(Limits::new().memory(1 << 20));
        let query = query.with_counter(winner.clone()).with_counter(loser.clone());
        assert_eq!(query.count(), Ok(BigUint::ZERO));
        assert!(loser.rounds_done.load(Relaxed) > 0);
        winner.rounds_done.load(Relaxed)
    }

    #[test]
    fn a_job_that_keeps_its_progress_is_resumed_and_any_other_starts_again() {
        assert_eq!(rounds_to_win(true, 0), 50);
        assert!(rounds_to_win(false, 0) > 50);
    }

    #[test]
    fn a_paused_job_gives_way_if_its_memory_is_needed() {
        assert!(rounds_to_win(true, 600_000) > 50);
    }
}
