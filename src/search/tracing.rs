//! Paths that their rules cut short, such as the traces of words, by a search with no graph. It also finds
//! the greatest sums of short self-avoiding paths that may end anywhere.
//!
//! It looks no further ahead than the automata do, and is about five times as fast for each step as the
//! [walker](super::walker), which prunes by the ends and the cells to visit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;

use super::listing::Distinct;
use crate::analysis::exact_walks;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, Listing};
use crate::error::{Decline, Error, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Buffer, tick};
use crate::numbers::Numbers;
use crate::problem::{CellSet, Problem, RUN};
use crate::rules::{Automata, Field, Form, Measure, Move, Rule, Sums, Tracer, TurnTable};

pub(super) struct Tracing;

impl Tracing {
    pub(super) fn suits(problem: &Problem<'_>, answer: Answer) -> bool {
        /// Longer paths are too many to go through without pruning, unless a rule cuts them short.
        const SHORT: u64 = 16;
        let is_local =
            |form| matches!(form, Form::Letters(_) | Form::TurnCount(_) | Form::Passing(_));
        let is_spelt =
            problem.has_any(set_of!(Word, Dictionary)) && problem.listed_starts().is_none();
        let (spec, is_listed) = (problem.spec(), matches!(answer, Answer::Paths | Answer::AnyPath));
        let cuts_short =
            |rule: &dyn Rule| rule.form().is_none_or(|it| matches!(it, Form::Letters(_)));
        let has_nothing_to_prune = match &*spec.objectives {
            [] => false,
            // The walker's bound on a sum prunes only if no step improves that.
            [only]
                if !only.only_worsens()
                    && !matches!(only.measure, Measure::StateCost(_))
                    && !is_listed
                    && !problem.has(Feature::DistinctWords) =>
            {
                spec.ends.is_all() && problem.lengths().limit() <= SHORT
            }
            _ => return false,
        };
        (problem.has(Feature::SelfAvoiding) || is_spelt)
            && problem.has_only(Self.takes())
            && Self.answers().contains(&answer)
            && (has_nothing_to_prune || spec.rules.iter().any(cuts_short))
            && problem.spec().rules.forms().all(is_local)
            && problem.listed_ends().is_none()
            && problem.window().area() < f64::from(1 << 28)
            && problem.plain_offsets().is_some()
    }
}

impl Counter for Tracing {
    fn name(&self) -> &str {
        "enumerate"
    }

    fn takes(&self) -> Features {
        set_of!(Length, SelfAvoiding, DistinctWords; Features::CELLS, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::Optimum, Answer::Paths, Answer::AnyPath]
    }

    /// Where the graph of the walks is sure to be small, it is built first.
    fn threshold(&self, _: &Problem<'_>, _: &Context<'_>) -> f64 {
        1.0
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let has_dp = problem.walk_graph.value().is_some() && exact_walks(problem)?.is_some();
        if has_dp || !Self::suits(problem, context.answer()) {
            return Err(Decline::Board("rules that cut the paths short").into());
        }
        // The traces of a long word that may cross itself are few or else beyond counting one by one.
        let has_rival = !problem.has(Feature::SelfAvoiding) && problem.lengths().min() > 32;
        let time = 1500.0 + 20.0 * problem.window().area();
        Ok(Estimate::new(time)
            .with_memory(5.0 * problem.window().area())
            .with_method("a depth-first search with no graph")
            .guessed(time)
            .with_priority(if has_rival { 0.25 } else { 1.0 }))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        // The best paths are known only once all have been seen.
        let cap = context.cap().filter(|_| problem.spec().objectives.is_empty());
        let is_listed = matches!(context.answer(), Answer::Paths | Answer::AnyPath);
        let is_counted = !is_listed && cap.is_none() && !problem.has(Feature::DistinctWords);
        let (cap, next) = (cap.unwrap_or(u64::MAX), AtomicUsize::new(0));
        Ok(Box::new(Traces { problem, is_counted, cap, workers: Vec::new(), next }))
    }
}

/// One thread's search, which takes the starts a run of cells at a time.
struct Worker<'a> {
    tracer: Box<dyn Tracer + 'a>,
    field: Field<'a>,
    is_start: Buffer<bool>,
    /// The window's first cell, its place in the field, and the distance between rows.
    corner: Pos,
    margin: usize,
    stride: usize,
    /// The starts of the run at hand, and how many of them are left.
    starts: Buffer<(Pos, u32)>,
    left: usize,
    counts: Buffer<u64>,
}

impl<'a> Worker<'a> {
    fn new(problem: &Problem<'a>) -> Result<Self> {
        let (spec, window) = (problem.spec(), problem.window());
        let offsets = problem.offsets_in_window().unwrap_or_default();
        let reach = |part: fn(&Offset) -> isize| {
            offsets.iter().map(|it| part(it).unsigned_abs()).max().unwrap_or(0)
        };
        let stride = window.width() + reach(|it| it.col);
        let margin = reach(|it| it.row) * stride + reach(|it| it.col);
        let len = window.height() * stride + 2 * margin;
        let place_of = |pos: Pos| {
            margin + (pos.row - window.rows.start) * stride + (pos.col - window.cols.start)
        };
        let flags_of = |set: &CellSet<'_>| -> Result<Buffer<bool>> {
            let mut flags = Buffer::filled(len, false)?;
            for (first, len) in spec.terrain.runs(window) {
                tick(8 + len / 4)?;
                let place = place_of(first);
                spec.terrain.passable(first, &mut flags[place..][..len]);
                set.retain(first, &mut flags[place..][..len]);
            }
            Ok(flags)
        };
        let (open, mut places) = (flags_of(&CellSet::default())?, Buffer::filled(len, 0)?);
        places
            .iter_mut()
            .zip(&*open)
            .for_each(|(place, &it)| *place = if it { 0 } else { Field::WALL });
        let ends = if spec.ends.is_all() { Buffer::new() } else { flags_of(&spec.ends)? };
        let mut is_start = if spec.starts.is_all() { open } else { flags_of(&spec.starts)? };
        // Most cells lack the first letter of a word, which is quicker to see a row at a time.
        for form in spec.rules.forms() {
            let Form::Letters(test) = form else { continue };
            for (first, len) in spec.terrain.runs(window) {
                test(0, first, &mut is_start[place_of(first)..][..len]);
            }
        }
        let may_revisit = !problem.has(Feature::SelfAvoiding);
        let moves = offsets.iter().rev().copied().filter(|&it| may_revisit || it != (0, 0));
        let (moves, mut rules) = (Vec::from_iter(moves), spec.rules.clone());
        let turns = TurnTable::take_from(&mut rules, &moves, |turns| turns.min() == 0)?;
        let list = |next: &Vec<Option<usize>>| {
            let allowed = moves.iter().zip(next).filter_map(|(&direction, &next)| {
                let shift = direction.row * stride as isize + direction.col;
                Some(Move { direction, shift, next: next? as u32 })
            });
            allowed.collect()
        };
        let moves = turns.next.iter().map(list).collect();
        let sums = spec.objectives.first().cloned().map(Sums::new);
        Ok(Self {
            tracer: Automata::new(&rules)?.into_tracer(),
            field: Field { places, ends, moves, lengths: problem.lengths(), may_revisit, sums },
            is_start,
            corner: window.pos(0, 0),
            margin,
            stride,
            starts: Buffer::new(),
            left: 0,
            counts: Buffer::new(),
        })
    }

    /// The rank of the paths that it has counted, if there is an objective and a path.
    fn best(&self) -> Option<i128> {
        Some(self.field.sums.as_ref()?.best).filter(|&rank| rank < i128::MAX)
    }

    /// Goes on until it has stopped at a path, or no run of starts is left after `next`.
    fn run(&mut self, next: &AtomicUsize, is_counted: bool) -> Result<bool> {
        let Self { tracer, field, is_start, starts, counts, .. } = self;
        // Many runs share the work among threads, and measure the progress.
        let len = (is_start.len() / 64).clamp(1, RUN).min(self.stride);
        starts.extend_to(len, Default::default())?;
        loop {
            let mut rest = &starts[starts.len() - self.left..];
            let outcome = tracer.run(field, &mut rest, is_counted.then_some(&mut *counts));
            self.left = rest.len();
            if outcome? {
                return Ok(true);
            }
            while self.left == 0 {
                let first = self.margin + next.fetch_add(len, Relaxed);
                let Some(flags) = is_start.get(first..is_start.len().min(first + len)) else {
                    return Ok(false);
                };
                let (row, col) =
                    ((first - self.margin) / self.stride, (first - self.margin) % self.stride);
                for at in (0..flags.len()).rev() {
                    let (row, col) = if col + at < self.stride {
                        (row, col + at)
                    } else {
                        (row + 1, col + at - self.stride)
                    };
                    let pos = Pos::new(
                        self.corner.row.wrapping_add(row),
                        self.corner.col.wrapping_add(col),
                    );
                    starts[len - 1 - self.left] = (pos, (first + at) as u32);
                    self.left += usize::from(flags[at]);
                }
                limits::report(first as f64 / is_start.len() as f64);
            }
        }
    }
}

struct Traces<'p, 'a> {
    problem: &'p Problem<'a>,
    /// Whether the paths are counted with no stop at each.
    is_counted: bool,
    cap: u64,
    workers: Vec<Worker<'a>>,
    next: AtomicUsize,
}

impl Traces<'_, '_> {
    /// The rank of the best paths that have been counted.
    fn best(&self) -> Option<i128> {
        self.workers.iter().filter_map(Worker::best).min()
    }

    /// The counts by steps.
    fn counts(&mut self) -> Result<Buffer<u128>> {
        /// The nanoseconds after which it is worth starting threads.
        const ALONE: f64 = 1e6;
        let mut counts = Buffer::new();
        if !self.is_counted {
            let (mut paths, mut found) = (self.list()?, 0);
            while found < self.cap && paths.advance()? {
                counts.extend_to(paths.path().len(), 0)?;
                counts[paths.path().len() - 1] += 1;
                found += 1;
            }
            return Ok(counts);
        }
        for (threads, allowance) in [(1, ALONE), (limits::threads(), f64::INFINITY)] {
            if !self.keeps_progress() {
                (self.workers, self.next) = (Vec::new(), AtomicUsize::new(0));
            }
            while self.workers.len() < threads {
                self.workers.push(Worker::new(self.problem)?);
            }
            let workers = self.workers.iter_mut().collect();
            match limits::allowing(allowance, || {
                limits::map(workers, |it| it.run(&self.next, true))
            }) {
                Err(Error::Declined(Decline::Spent)) if allowance == ALONE => limits::check()?,
                outcome => {
                    outcome?;
                    break;
                }
            }
        }
        for part in self.workers.iter().filter(|it| it.best() == self.best()).map(|it| &it.counts) {
            counts.extend_to(part.len(), 0)?;
            counts.iter_mut().zip(part.iter()).for_each(|(sum, &count)| *sum += u128::from(count));
        }
        Ok(counts)
    }
}

impl<'a> Job<'a> for Traces<'_, 'a> {
    fn keeps_progress(&self) -> bool {
        self.is_counted && self.workers.iter().all(|worker| worker.tracer.may_go_on())
    }

    fn count(&mut self) -> Result<BigUint> {
        Ok(self.counts()?.iter().sum::<u128>().into())
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        Numbers::collect((0..).zip(self.counts()?.iter().map(|&count| count.into())))
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        self.counts()?;
        Ok(self.best().map(|rank| self.problem.spec().objectives[0].ranked(rank)))
    }

    fn list(&mut self) -> Result<Box<dyn Listing + 'a>> {
        Ok(Distinct::if_wanted(
            (Worker::new(self.problem)?, AtomicUsize::new(0)),
            self.problem.spec(),
        ))
    }
}

impl Listing for (Worker<'_>, AtomicUsize) {
    fn advance(&mut self) -> Result<bool> {
        self.0.run(&self.1, false)
    }

    fn path(&self) -> &[Pos] {
        self.0.tracer.path()
    }
}
