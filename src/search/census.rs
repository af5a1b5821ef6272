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
use crate::error::{Decline, Error, Result};
use crate::limits::{self, Buffer};

/// So few paths may be found by luck, long before a search has been through much of its space.
pub(super) const FEW: u64 = 1000;

pub(super) struct Census<'a> {
    shared: Shared<'a>,
    workers: Vec<Worker<'a>>,
    /// Where few paths are wanted, one worker tries alone at first, as preparing the prefixes
    /// takes over ten times as long as solving a small puzzle.
    is_first_try: bool,
}

struct Shared<'a> {
    model: Arc<Model<'a>>,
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
        let mut workers = Vec::with_capacity(threads);
        for prefix in 0..threads {
            workers.push(Worker::new(model, by, enough, prefix)?);
        }
        let last_steps = match &workers[0].search {
            Search::Walker(_, Some(tail)) => tail.steps,
            _ => 0,
        };
        let prefixes = Prefixes::new(model, parts, last_steps, &mut workers[0].tally)?;
        let (model, next, found) = (Arc::clone(model), threads.into(), 0.into());
        Ok(Self { shared: Shared { model, prefixes, next, enough, found }, workers, is_first_try })
    }

    /// The table of counts. Once there are enough paths, only their sum means anything.
    pub(super) fn run(&mut self) -> Result<Buffer<u128>> {
        if self.is_first_try {
            let nanoseconds = 2e4 * self.shared.model.space.graph.len().max(1000) as f64;
            match limits::allowing(nanoseconds, || self.finish()) {
                // The allowance that ran out may be that of the caller.
                Err(Error::Declined(Decline::Spent)) => limits::check()?,
                outcome => return outcome,
            }
            // It pays to begin again only for the sake of symmetry or threads.
            let Shared { model, enough, .. } = &self.shared;
            if model.is_symmetric() || limits::threads() > 1 {
                *self = Self::prepare(model, self.workers[0].tally.by, *enough, false)?;
            }
            self.is_first_try = false;
        }
        self.finish()
    }

    fn finish(&mut self) -> Result<Buffer<u128>> {
        limits::map(self.workers.iter_mut().collect(), |worker| worker.run(&self.shared))?;
        let mut total = Buffer::new();
        for table in self.workers.iter().map(|worker| &worker.tally.table) {
            total.resize(total.len().max(table.len()), 0)?;
            total.iter_mut().zip(table.iter()).for_each(|(total, part)| *total += part);
        }
        Ok(total)
    }
}

struct Worker<'a> {
    search: Search<'a>,
    /// Where few paths are wanted, this takes turns with the search.
    greedy: Option<Box<Greedy<'a>>>,
    tally: Tally,
    /// The index of its prefix, and whether the search has started from there.
    prefix: usize,
    has_started: bool,
}

/// A count by steps runs on a bitboard if it can, or else leaves its last steps to a tail.
enum Search<'a> {
    Bitboard(Box<Bitboard>),
    Walker(Box<Walker<'a>>, Option<Box<Tail>>),
}

impl<'a> Worker<'a> {
    fn new(model: &Arc<Model<'a>>, by: By, enough: u64, prefix: usize) -> Result<Self> {
        let search = if let Some(masks) = (by == By::Steps).then(|| model.masks()).flatten() {
            Search::Bitboard(Bitboard::new(&model.space, masks))
        } else {
            let has_tail = by == By::Steps && enough > FEW && Tail::suits(model);
            let tail = has_tail.then(|| Tail::new(&model.space).map(Box::new)).transpose()?;
            Search::Walker(Box::new(Walker::new(model)?), tail)
        };
        let tally = Tally::new(by);
        Ok(Self { search, greedy: None, tally, prefix, has_started: false })
    }

    fn run(&mut self, Shared { model, prefixes, next, enough, found }: &Shared<'a>) -> Result<()> {
        // Beside a bitboard, which often finishes soon, greedy runs get a few hundredths of the time,
        // and otherwise half.
        let greedy_steps = if matches!(self.search, Search::Bitboard(_)) { 3 } else { 100 };
        while let Some((prefix, weight)) = prefixes.get(self.prefix)
            && let wanted @ 1.. = enough.saturating_sub(found.load(Relaxed))
        {
            if !self.has_started {
                limits::progress(self.prefix as f64 / prefixes.len() as f64)?;
                match &mut self.search {
                    Search::Bitboard(bitboard) => bitboard.start_from(prefix),
                    Search::Walker(walker, _) => walker.start_from(prefix)?,
                }
                (self.tally.weight, self.has_started) = (weight, true);
            }
            if !self.turn(wanted)? {
                (self.prefix, self.has_started) = (next.fetch_add(1, Relaxed), false);
            } else if *enough <= FEW && self.tally.added < wanted && model.space.self_avoiding {
                let greedy = match &mut self.greedy {
                    Some(greedy) => greedy,
                    none => none.insert(Box::new(Greedy::new(model)?)),
                };
                if greedy.finds(*enough, greedy_steps)? {
                    self.tally.add(0, *enough)?;
                }
            }
            found.fetch_add(std::mem::take(&mut self.tally.added), Relaxed);
        }
        Ok(())
    }

    /// Counts for a short while, or until `wanted` paths are found. Says whether any may be left.
    fn turn(&mut self, wanted: u64) -> Result<bool> {
        const STEPS: usize = 256;
        let (walker, tail, tally) = match &mut self.search {
            Search::Bitboard(bitboard) => return bitboard.turn(&mut self.tally, wanted),
            Search::Walker(walker, tail) => (walker, tail, &mut self.tally),
        };
        for _ in 0..STEPS {
            let Some(is_whole) = walker.step()? else { return Ok(false) };
            if is_whole {
                tally.note(walker)?;
            }
            if let Some(tail) = tail
                && tail.counts_extensions(&walker.path, tally)?
            {
                walker.leave();
            }
            if tally.added >= wanted {
                break;
            }
        }
        Ok(true)
    }
}
