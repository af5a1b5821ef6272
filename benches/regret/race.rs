//! Runs one case by the planner's choice and by every counter, in its own wording and the plain one, and
//! compares their times.

use std::fmt;
use std::time::Duration;

use gridpaths::{Error, ErrorKind, Grid, Limits, Orthogonal, Result};

use crate::case::Case;
use crate::reply::Reply;
use crate::stopwatch;
use crate::wording::{Worded, Wording};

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

/// A wording, and a counter to force or else the planner's choice.
#[derive(Clone, Copy)]
pub struct Way(pub Wording, pub Option<&'static str>);

pub struct Outcome {
    /// The time of the planner's choice, or why it gave no answer.
    pub chosen: Result<Duration>,
    /// The fastest other way and its time, unless none kept up with the choice.
    pub rival: Option<(Way, Duration)>,
    /// What a bare loop takes to put the wording's own tests to every cell, which no plan can spare.
    testing: Duration,
    pub is_zero: bool,
}

impl Outcome {
    /// The chosen time over the best time. It is infinite if only a rival answered.
    pub fn regret(&self) -> f64 {
        match (&self.chosen, &self.rival) {
            (Err(_), _) => f64::INFINITY,
            (Ok(chosen), &Some((Way(Wording::Plain, _), best))) => {
                chosen.div_duration_f64(best + self.testing).max(1.0)
            }
            (Ok(chosen), &Some((_, best))) => chosen.div_duration_f64(best).max(1.0),
            (Ok(_), None) => 1.0,
        }
    }
}

/// The names of all counters.
pub fn counters() -> &'static [String] {
    match Grid::open(1, 1).paths(Orthogonal).using("").count() {
        Err(Error::UnknownCounter { known, .. }) => known.leak(),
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
pub fn race(
    seed: u64,
    (case, wording): &(Case, Wording),
    counters: &'static [String],
    verbose: bool,
) -> Option<Outcome> {
    let mut wordings = vec![Worded::new(case, Wording::Plain)];
    wordings.extend((*wording != Wording::Plain).then(|| Worded::new(case, *wording)));
    let (own, mut race) =
        (Way(*wording, None), Race { seed, wordings: &wordings, verbose, reply: None });
    let mut chosen = race.run(own, MEDIUM);
    let mut rival: Option<(Way, Duration)> = None;
    let plain_choice = (wordings.len() > 1).then_some(Way(Wording::Plain, None));
    let forced =
        wordings.iter().flat_map(|it| counters.iter().map(|name| Way(it.wording, Some(name))));
    for way in plain_choice.into_iter().chain(forced) {
        let best = rival.map(|(_, time)| time);
        let to_beat = best.into_iter().chain(chosen.clone()).min().unwrap_or(MEDIUM);
        // The margin lets close seconds finish, so that their answers are compared too.
        let limit = if verbose { LONGEST_RUN } else { to_beat.mul_f64(1.2) + LEAST_LIMIT };
        if let Ok(time) = race.run(way, limit)
            && best.is_none_or(|best| time < best)
        {
            rival = Some((way, time));
        }
    }
    let testing = stopwatch::time(|| wordings[wordings.len() - 1].test_every_cell()).busy;
    let is_zero = race.reply.as_ref()?.is_empty();
    if chosen.is_err() {
        chosen = race.run(own, LONGEST_RUN);
    }

    let mut outcome = Outcome { chosen, rival, testing, is_zero };
    for _ in 0..RETIMINGS {
        if outcome.regret() > SUSPECT
            && let (Ok(chosen), Some((way, best))) = (&mut outcome.chosen, &mut outcome.rival)
            // Noise does not explain a long run's being many times slower.
            && (*chosen < MEDIUM || *chosen < *best * 4)
        {
            *chosen = race.run(own, *chosen).map_or(*chosen, |time| time.min(*chosen));
            *best = race.run(*way, *best).map_or(*best, |time| time.min(*best));
        }
    }
    Some(outcome)
}

struct Race<'c> {
    seed: u64,
    /// The plain one, and then any other.
    wordings: &'c [Worded<'c>],
    verbose: bool,
    /// The first answer, which all others must equal.
    reply: Option<Reply>,
}

impl Race<'_> {
    /// The time that it takes to plan and answer.
    fn run(&mut self, way: Way, limit: Duration) -> Result<Duration> {
        use ErrorKind::{Memory, Time, Unsupported};
        let (seed, worded) = (self.seed, &self.wordings[usize::from(way.0 != Wording::Plain)]);
        let mut allowed = limit;
        loop {
            let query = worded.query().limits(limits(allowed));
            let query = way.1.into_iter().fold(query, |query, name| query.using(name));
            let run = stopwatch::time(|| worded.ask(&query));
            // Limits go by the clock, so a busy machine can cut a run short unfairly.
            let starved = run.busy < limit.mul_f64(0.8) && run.waiting > limit / 5;
            match &run.result {
                Err(error) if starved && error.kind() == Time => {
                    allowed *= 3;
                    continue;
                }
                Err(error) if !matches!(error.kind(), Time | Memory | Unsupported) => {
                    panic!("seed {seed}: {way} fails on {}: {error}", worded.case)
                }
                Err(error) if self.verbose && error.kind() != Unsupported => {
                    println!("{way}: {error}")
                }
                Ok(_) if self.verbose => println!("{way}: {:.2?}", run.busy),
                _ => {}
            }
            let reply = run.result?();
            let agrees = self.reply.as_ref().is_none_or(|first| *first == reply);
            assert!(
                agrees,
                "seed {seed}: {way} disagrees with an earlier answer to {}",
                worded.case
            );
            self.reply = Some(reply);
            return Ok(run.busy);
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.1.unwrap_or("the choice"), self.0)
    }
}
