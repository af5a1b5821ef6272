//! Counting paths by their steps, and stopping once there are enough.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bitboard::{self, Bitboard};
use super::greedy::Greedy;
use super::prefixes;
use super::space::Space;
use super::symmetry::Symmetries;
use super::walker::Walker;
use crate::error::Result;
use crate::limits::{self, Buffer};

/// So few paths may be found by luck, long before a search has been through much of its space.
pub(super) const SMALL_CAP: u64 = 1000;

/// The number of paths that are enough, and how many all threads have reported.
struct Cap {
    enough: u64,
    found: AtomicU64,
}

impl Cap {
    fn is_reached(&self) -> bool {
        self.found.load(Relaxed) >= self.enough
    }
}

/// What one thread has counted. A search tells it of its work, and is told when to stop.
pub(super) struct ThreadCount<'t, 'a> {
    space: &'t Arc<Space<'a>>,
    by_steps: Buffer<u128>,
    /// The number of paths that each one found stands for.
    weight: u64,
    cap: Option<&'t Cap>,
    unreported: u64,
    /// The ticks of work since the last review, between reviews, and before it gives up.
    work: usize,
    interval: usize,
    work_left: usize,
    /// Where few paths are wanted, this takes turns with the search.
    greedy: Option<Greedy<'a>>,
}

impl<'t, 'a> ThreadCount<'t, 'a> {
    fn new(space: &'t Arc<Space<'a>>, cap: Option<&'t Cap>) -> Self {
        let (by_steps, greedy, work_left) = (Buffer::new(), None, usize::MAX);
        let (weight, unreported, work, interval) = (1, 0, 0, 1 << 12);
        Self { space, by_steps, weight, cap, unreported, work, interval, work_left, greedy }
    }

    pub(super) fn wants_few(&self) -> bool {
        self.cap.is_some_and(|cap| cap.enough <= SMALL_CAP)
    }

    #[inline]
    pub(super) fn add(&mut self, steps: usize, paths: u64) -> Result<()> {
        if steps >= self.by_steps.len() {
            self.by_steps.resize(steps + 1, 0)?;
        }
        self.by_steps[steps] += u128::from(paths) * u128::from(self.weight);
        if let Some(cap) = self.cap {
            self.unreported = self.unreported.saturating_add(paths.saturating_mul(self.weight));
            if self.unreported >= cap.enough {
                self.interval = 0;
            }
        }
        Ok(())
    }

    /// Notes so many ticks of work, and says whether the search should go on.
    #[inline]
    pub(super) fn goes_on(&mut self, work: usize) -> Result<bool> {
        self.work += work;
        if self.work < self.interval { Ok(true) } else { self.review() }
    }

    #[cold]
    fn review(&mut self) -> Result<bool> {
        /// A greedy step takes about so many ticks. Beside bitboards, which often finish soon, it
        /// gets a tenth of the time, and otherwise half.
        const GREEDY_STEP: usize = 40;
        let work = std::mem::take(&mut self.work);
        let Some(cap) = self.cap else { return Ok(true) };
        cap.found.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
        if self.wants_few() && self.space.self_avoiding && !cap.is_reached() {
            let greedy = match &mut self.greedy {
                Some(greedy) => greedy,
                none => none.insert(Greedy::new(self.space)?),
            };
            let share = if bitboard::suits(self.space) { work / 9 } else { work };
            if greedy.finds(cap.enough, share / GREEDY_STEP)? {
                cap.found.fetch_add(cap.enough, Relaxed);
            }
        }
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 && !self.space.is_plain() && limits::threads() == 1 {
            // There is nothing to gain from beginning again.
            self.work_left = usize::MAX;
        }
        Ok(!cap.is_reached() && self.work_left > 0)
    }
}

/// The number of paths with each number of steps, as they are listed.
pub(super) fn by_steps(space: &Arc<Space<'_>>) -> Result<Buffer<u128>> {
    in_parts(space, Bitboard::of(space).as_ref(), None)
}

/// The lesser of the number of paths and `enough`.
pub(super) fn up_to(space: &Arc<Space<'_>>, enough: u64) -> Result<u128> {
    /// The ticks after which it pays to begin again, with threads and symmetry.
    const BRIEF: usize = 1 << 22;
    let board = Bitboard::of(space);
    let least = |by_steps: &[u128], cap: Cap| {
        if cap.is_reached() {
            enough.into()
        } else {
            by_steps.iter().sum::<u128>().min(enough.into())
        }
    };
    let new_cap = || Cap { enough, found: AtomicU64::new(0) };
    if enough <= SMALL_CAP {
        let cap = new_cap();
        let mut tally = ThreadCount::new(space, Some(&cap));
        tally.work_left = BRIEF.max(space.graph.len().saturating_mul(1 << 12));
        match &board {
            Some(board) => board.count_longer(&[], &mut tally)?,
            None => Walker::new(space)?.count_longer(&mut tally)?,
        }
        if tally.work_left > 0 || cap.is_reached() {
            let by_steps = tally.by_steps;
            return Ok(least(&by_steps, cap));
        }
    }
    let cap = new_cap();
    let by_steps = in_parts(space, board.as_ref(), Some(&cap))?;
    Ok(least(&by_steps, cap))
}

/// Counts the paths that begin with each of many prefixes.
fn in_parts(
    space: &Arc<Space<'_>>,
    board: Option<&Bitboard<'_, '_>>,
    cap: Option<&Cap>,
) -> Result<Buffer<u128>> {
    let tallies = prefixes::search(
        space,
        &Symmetries::of(space)?,
        || ThreadCount::new(space, cap),
        |walker, weight, tally| tally.add(walker.path().len() - 1, weight.into()),
        |walker, prefix, tally| {
            tally.weight = prefix.weight.into();
            match board {
                Some(board) => board.count_longer(prefix.nodes(), tally)?,
                None => walker.count_longer(tally)?,
            }
            Ok(!cap.is_some_and(Cap::is_reached))
        },
    )?;
    sum(tallies.into_iter().map(|tally| tally.by_steps))
}

/// The sum of some tables, entry by entry.
pub(super) fn sum(parts: impl IntoIterator<Item = Buffer<u128>>) -> Result<Buffer<u128>> {
    let mut total = Buffer::new();
    for part in parts {
        total.resize(total.len().max(part.len()), 0)?;
        total.iter_mut().zip(part.iter()).for_each(|(total, part)| *total += part);
    }
    Ok(total)
}
