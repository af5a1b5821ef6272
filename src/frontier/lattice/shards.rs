//! The states between two bands of rows, in groups that the next band cannot mix.
//!
//! A vertex decides whether the edges next to it are occupied, and no others. So states that differ
//! in the edges occupied outside a band have no common successor within it. Each group can cross
//! the band alone, in a small table that stays in the cache, and on a thread of its own.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::FixedState;

use super::frontier::Frontier;
use crate::error::Result;
use crate::limits::Buffer;

/// A state with its counts, outside a table.
pub(super) struct Record<'a> {
    pub(super) frontier: Frontier,
    /// The length that the first count is for.
    pub(super) fewest: u8,
    /// The greatest length that can still be completed.
    pub(super) most: u8,
    pub(super) counts: &'a [u64],
}

/// Records packed one after another: two words, and then the counts. A frontier may recur.
pub(super) struct Shard(Buffer<u64>);

impl Shard {
    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (&[frontier, head], tail) = rest.split_first_chunk()?;
            let [fewest, most, ..] = head.to_le_bytes();
            let counts;
            (counts, rest) = tail.split_at((head >> 32) as usize);
            Some(Record { frontier: Frontier(frontier), fewest, most, counts })
        })
    }

    fn push(&mut self, record: Record<'_>) -> Result<()> {
        let Record { frontier, fewest, most, counts } = record;
        self.0.push(frontier.0)?;
        self.0.push((counts.len() as u64) << 32 | u64::from(u16::from_le_bytes([fewest, most])))?;
        counts.iter().try_for_each(|&word| self.0.push(word))
    }
}

/// The shards that are being filled for a band.
pub(super) struct Shards {
    shards: Vec<Mutex<Shard>>,
    /// A bit for each edge that the band can neither fill nor empty.
    outside: u32,
}

impl Shards {
    /// The size to aim for.
    const WORDS_IN_A_SHARD: usize = 1 << 13;

    /// Room for about so many `words` of states that are to cross `rows`.
    pub(super) fn new(rows: Range<u32>, words: usize) -> Self {
        let shards = (0..=words / Self::WORDS_IN_A_SHARD).map(|_| Shard(Buffer::new()));
        let inside = (4u64 << rows.end) - (1 << rows.start);
        Self { shards: shards.map(Mutex::new).collect(), outside: !inside as u32 }
    }

    pub(super) fn push(&self, record: Record<'_>) -> Result<()> {
        let hash = FixedState::default().hash_one(record.frontier.occupied() & self.outside) >> 32;
        let shard = &self.shards[((hash * self.shards.len() as u64) >> 32) as usize];
        shard.lock().unwrap_or_else(PoisonError::into_inner).push(record)
    }

    /// The shards that hold any states, from the largest.
    pub(super) fn into_filled(self) -> Vec<Shard> {
        let shards = self.shards.into_iter();
        let shards = shards.map(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner));
        let mut filled: Vec<_> = shards.filter(|shard| shard.words() > 0).collect();
        filled.sort_unstable_by_key(|shard| std::cmp::Reverse(shard.words()));
        filled
    }
}
