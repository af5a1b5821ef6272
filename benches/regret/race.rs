//! Runs one case by the planner's choice and by every counter, and compares their times.

use std::time::Duration;

use gridpaths::{Error, ErrorKind, Grid, Limits, Orthogonal, Result};

use crate::case::{Case, Reply};
use crate::stopwatch;

/// A case is too hard to be measured if nothing answers it in this time.
pub const MEDIUM: Duration = Duration::from_millis(50);
/// How long the planner's choice may take once a counter is known to answer. It is over 20 times
/// [`MEDIUM`], so a run that is cut off has a regret above 20.
pub const LONGEST_RUN: Duration = Duration::from_millis(1200);
/// Every forced counter gets at least this long.
const LEAST_LIMIT: Duration = Duration::from_micros(200);
/// A case whose regret seems to be above this is timed again.
const SUSPECT: f64 = 1.5;
const RETIMINGS: usize = 3;

pub struct Outcome {
    /// The time of the planner's choice, or why it gave no answer.
    pub chosen: Result<Duration>,
    /// The fastest forced counter and its time, unless none kept up with the choice.
    pub rival: Option<(String, Duration)>,
    pub is_zero: bool,
}

impl Outcome {
    /// The chosen time over the best time. It is infinite if only a forced counter answered.
    pub fn regret(&self) -> f64 {
        match (&self.chosen, &self.rival) {
            (Err(_), _) => f64::INFINITY,
            (Ok(chosen), Some((_, best))) => chosen.div_duration_f64(*best).max(1.0),
            (Ok(_), None) => 1.0,
        }
    }
}

/// The names of all counters.
pub fn counters() -> Vec<String> {
    match Grid::open(1, 1).paths(Orthogonal).using("").count() {
        Err(Error::UnknownCounter { known, .. }) => known,
        other => panic!("a counter with no name gave {other:?}"),
    }
}

pub fn limits(time: Duration) -> Limits {
    Limits::new().threads(1).memory(1 << 30).time(time)
}

/// The outcome of a case, or `None` if it is too hard. If `verbose`, it prints every run.
///
/// # Panics
/// If two answers differ, or if a run fails for any cause but a limit or a declined query.
pub fn race(seed: u64, case: &Case, counters: &[String], verbose: bool) -> Option<Outcome> {
    let mut race = Race { seed, case, verbose, reply: None };
    let mut chosen = race.run(None, MEDIUM);
    let mut rival: Option<(String, Duration)> = None;
    for counter in counters {
        let best = rival.as_ref().map(|(_, time)| *time);
        let to_beat = best.into_iter().chain(chosen.clone()).min().unwrap_or(MEDIUM);
        // The margin lets close seconds finish, so that their answers are compared too.
        let limit = if verbose { LONGEST_RUN } else { to_beat.mul_f64(1.2) + LEAST_LIMIT };
        if let Ok(time) = race.run(Some(counter), limit)
            && best.is_none_or(|best| time < best)
        {
            rival = Some((counter.clone(), time));
        }
    }
    let is_zero = race.reply.as_ref()?.is_zero();
    if chosen.is_err() {
        chosen = race.run(None, LONGEST_RUN);
    }

    let mut outcome = Outcome { chosen, rival, is_zero };
    for _ in 0..RETIMINGS {
        if outcome.regret() > SUSPECT
            && let (Ok(chosen), Some((counter, best))) = (&mut outcome.chosen, &mut outcome.rival)
            // Noise does not explain a long run's being many times slower.
            && (*chosen < MEDIUM || *chosen < *best * 4)
        {
            *chosen = race.run(None, *chosen).map_or(*chosen, |time| time.min(*chosen));
            *best = race.run(Some(counter), *best).map_or(*best, |time| time.min(*best));
        }
    }
    Some(outcome)
}

struct Race<'c> {
    seed: u64,
    case: &'c Case,
    verbose: bool,
    /// The first answer, which all others must equal.
    reply: Option<Reply>,
}

impl Race<'_> {
    /// The time that a counter, or else the planner's choice, takes to plan and answer.
    fn run(&mut self, counter: Option<&str>, limit: Duration) -> Result<Duration> {
        let mut allowed = limit;
        loop {
            let query = self.case.query().limits(limits(allowed));
            let query = counter.into_iter().fold(query, |query, name| query.using(name));
            let run = stopwatch::time(|| self.case.ask(&query));
            // Limits go by the clock, so a busy machine can cut a run short unfairly.
            let starved = run.busy < limit.mul_f64(0.8) && run.waiting > limit / 5;
            if starved && run.result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Time) {
                allowed *= 3;
                continue;
            }
            let who = counter.unwrap_or("the choice");
            self.check(who, &run.result);
            match &run.result {
                Ok(_) if self.verbose => println!("{who:>16}  {:.2?}", run.busy),
                Err(error) if self.verbose => println!("{who:>16}  {error}"),
                _ => {}
            }
            self.reply.get_or_insert(run.result?);
            return Ok(run.busy);
        }
    }

    fn check(&self, who: &str, result: &Result<Reply>) {
        use ErrorKind::{Memory, Time, Unsupported};
        let Self { seed, case, .. } = self;
        match result {
            Ok(reply) => assert!(
                self.reply.as_ref().is_none_or(|first| first == reply),
                "seed {seed}: {who} disagrees with an earlier answer to {case}"
            ),
            Err(error) => assert!(
                matches!(error.kind(), Time | Memory | Unsupported),
                "seed {seed}: {who} fails on {case}: {error}"
            ),
        }
    }
}
