//! Counting paths on threads, until all are counted or there are enough.
//!
//! Each worker takes one prefix after another, and searches it in short turns. A failed tick leaves
//! every worker where it can go on, so an interrupted count is resumed by running it again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::bitboard::Bitboard;
use super::greedy::Greedy;
use super::model::Model;
use super::prefixes::Prefixes;
use super::probe;
use super::tail::Tail;
use super::tally::{By, Tally};
use super::walker::Walker;
use crate::analysis::attempt;
use crate::error::Result;
use crate::limits::{self, Buffer};

/// So few paths may be found by luck, long before a search has been through much of its space.
pub(super) const FEW: u64 = 1000;

pub(super) struct Census<'a> {
    shared: Shared<'a>,
    workers: Vec<Worker<'a>>,
    /// The paths that are no longer than the prefixes.
    short: Tally,
    /// Where few paths are wanted, one worker tries alone at first, as that needs no preparation.
    is_first_try: bool,
}

struct Shared<'a> {
    model: Arc<Model<'a>>,
    by: By,
    prefixes: Prefixes,
    /// The first prefix that no worker has taken.
    next: AtomicUsize,
    enough: u64,
    found: AtomicU64,
}

impl<'a> Census<'a> {
    /// A count that may stop at `enough` paths, if it is [`By::Steps`].
    pub(super) fn new(model: &Arc<Model<'a>>, by: By, enough: u64) -> Result<Self> {
        Self::prepare(model, by, enough, enough <= FEW)
    }

    fn prepare(model: &Arc<Model<'a>>, by: By, enough: u64, is_first_try: bool) -> Result<Self> {
        /// A search of fewer partial paths than this is not worth a second thread.
        const SMALL: f64 = 1e5;
        let (parts, threads) = match is_first_try {
            true => (1, 1),
            false if probe::partial_paths(model)? < SMALL => (16, 1),
            false => (1024, limits::threads()),
        };
        let mut short = Tally::new(by);
        let prefixes = Prefixes::new(model, parts, by == By::Steps, &mut short)?;
        let (next, found) = (threads.into(), short.added.into());
        let shared = Shared { model: Arc::clone(model), by, prefixes, next, enough, found };
        let workers = (0..threads).map(|first| Worker::new(&shared, first));
        Ok(Self { workers: workers.collect::<Result<_>>()?, shared, short, is_first_try })
    }

    /// The table of counts. Once there are enough paths, only their sum means anything.
    pub(super) fn run(&mut self) -> Result<Buffer<u128>> {
        if self.is_first_try {
            let nanoseconds = 2e4 * self.shared.model.space.graph.len().max(1000) as f64;
            if let Some(table) = attempt(nanoseconds, || self.finish().map(Some))? {
                return Ok(table);
            }
            // It pays to begin again only for the sake of symmetry or threads.
            let Shared { model, by, enough, .. } = &self.shared;
            if model.is_plain() || limits::threads() > 1 {
                *self = Self::prepare(model, *by, *enough, false)?;
            }
            self.is_first_try = false;
        }
        self.finish()
    }

    fn finish(&mut self) -> Result<Buffer<u128>> {
        limits::map(self.workers.iter_mut().collect(), |worker| worker.run(&self.shared))?;
        let mut total = Buffer::new();
        for Tally { table, .. } in self.workers.iter().map(|it| &it.tally).chain([&self.short]) {
            total.resize(total.len().max(table.len()), 0)?;
            total.iter_mut().zip(table.iter()).for_each(|(total, part)| *total += part);
        }
        Ok(total)
    }
}

struct Worker<'a> {
    search: Search<'a>,
    tally: Tally,
    /// The index of its prefix, and whether the search has started from there.
    prefix: usize,
    has_started: bool,
    /// Where few paths are wanted, this takes turns with the search.
    greedy: Option<Greedy<'a>>,
}

enum Search<'a> {
    Bitboard(Box<Bitboard>),
    Walker(Box<Walker<'a>>, Option<Tail>),
}

impl<'a> Worker<'a> {
    fn new(Shared { model, by, enough, .. }: &Shared<'a>, prefix: usize) -> Result<Self> {
        let search = match (*by == By::Steps).then(|| model.masks()).flatten() {
            Some(masks) => Search::Bitboard(Bitboard::new(&model.space, masks)),
            None => {
                let has_tail = *by == By::Steps && *enough > FEW && Tail::suits(model);
                let tail = has_tail.then(|| Tail::new(&model.space)).transpose()?;
                Search::Walker(Box::new(Walker::new(model)?), tail)
            }
        };
        Ok(Self { search, tally: Tally::new(*by), prefix, has_started: false, greedy: None })
    }

    fn run(&mut self, shared: &Shared<'a>) -> Result<()> {
        let Shared { model, prefixes, next, enough, found, .. } = shared;
        while let Some((prefix, weight)) = prefixes.get(self.prefix)
            && let wanted @ 1.. = enough.saturating_sub(found.load(Relaxed))
        {
            if !self.has_started {
                limits::progress(self.prefix as f64 / prefixes.len() as f64)?;
                match &mut self.search {
                    Search::Bitboard(board) => board.start_from(prefix),
                    Search::Walker(walker, _) => walker.start_from(prefix)?,
                }
                (self.tally.weight, self.has_started) = (weight, true);
            }
            // Beside bitboards, which often finish soon, greedy runs get a tenth of the time, and
            // otherwise half.
            let (goes_on, greedy_steps) = match &mut self.search {
                Search::Bitboard(board) => (board.turn(&mut self.tally, wanted)?, 12),
                Search::Walker(walker, tail) => (turn(walker, tail, &mut self.tally, wanted)?, 100),
            };
            if !goes_on {
                (self.prefix, self.has_started) = (next.fetch_add(1, Relaxed), false);
            } else if *enough <= FEW && self.tally.added < wanted && model.space.self_avoiding {
                let greedy = match &mut self.greedy {
                    Some(greedy) => greedy,
                    none => none.insert(Greedy::new(model)?),
                };
                if greedy.finds(*enough, greedy_steps)? {
                    self.tally.add(0, *enough)?;
                }
            }
            found.fetch_add(std::mem::take(&mut self.tally.added), Relaxed);
        }
        Ok(())
    }
}

/// Counts for a short while, or until `wanted` paths are found. Says whether any may be left.
fn turn(
    walker: &mut Walker<'_>,
    tail: &mut Option<Tail>,
    tally: &mut Tally,
    wanted: u64,
) -> Result<bool> {
    const STEPS: usize = 256;
    for _ in 0..STEPS {
        let Some(is_whole) = walker.step()? else { return Ok(false) };
        if is_whole {
            tally.note(walker)?;
        }
        if let Some(tail) = tail
            && tail.counts_extensions(&mut walker.path, tally)?
        {
            walker.leave();
        }
        if tally.added >= wanted {
            break;
        }
    }
    Ok(true)
}
