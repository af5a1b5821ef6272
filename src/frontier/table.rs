//! The hash table that merges equal states.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use foldhash::fast::FixedState;

use crate::error::Result;
use crate::limits::{Buffer, tick};

/// A sparse table keeps probes short, and buckets are small beside keys and counts.
const BUCKETS_PER_KEY: usize = 8;

/// Gives each distinct key the next number from 1.
///
/// Unlike an [`Interner`](crate::limits::Interner) it searches only the keys of one group, and does
/// not branch on whether a key is new, which no CPU could predict. With an `Interner` for each group,
/// the hashed frontier takes 1.5 to 1.8 times as long, and the finite lattice method 1.3 times.
#[derive(Default)]
pub(super) struct StateTable<K> {
    /// The keys by number. The first is a sentinel.
    pub(super) keys: Buffer<K>,
    /// Numbers, by linear probing; 0 marks a vacant bucket.
    buckets: Buffer<u32>,
    /// The number of the first key of the group at hand. Only that group is in the buckets.
    first: usize,
}

impl<K: Copy + Default + Eq + Hash> StateTable<K> {
    /// Forgets all keys, and begins the first group. A new table needs this too.
    pub(super) fn reset(&mut self, expected: usize) -> Result<()> {
        self.keys.resize(1, K::default())?;
        self.begin_group(expected)
    }

    /// Makes room for about `expected` new keys, all of which will differ from those so far.
    pub(super) fn begin_group(&mut self, expected: usize) -> Result<()> {
        self.first = self.keys.len();
        self.rebuild(expected)
    }

    /// Calls `numbered` with the place of each key in `batch` and its number.
    #[inline]
    pub(super) fn number(
        &mut self,
        batch: impl ExactSizeIterator<Item = K>,
        mut numbered: impl FnMut(usize, u32) -> Result<()>,
    ) -> Result<()> {
        let mut len = self.keys.len();
        let most = Buffer::<K>::number(len + batch.len())? as usize;
        if most - self.first > self.buckets.len() / 2 {
            self.rebuild(most - self.first)?;
        }
        self.keys.resize(most, K::default())?;
        let (keys, buckets) = (&mut *self.keys, &mut *self.buckets);
        for (place, key) in batch.enumerate() {
            let bucket = probe(key, keys, buckets);
            let is_new = buckets[bucket] == 0;
            let number = select_unpredictable(is_new, len as u32, buckets[bucket]);
            (keys[len], buckets[bucket]) = (key, number);
            len += usize::from(is_new);
            numbered(place, number)?;
        }
        self.keys.truncate(len);
        Ok(())
    }

    fn rebuild(&mut self, expected: usize) -> Result<()> {
        self.buckets.refill(expected.saturating_mul(BUCKETS_PER_KEY).max(16), 0)?;
        for number in self.first..self.keys.len() {
            let bucket = probe(self.keys[number], &mut self.keys, &self.buckets);
            self.buckets[bucket] = number as u32;
            tick(1)?;
        }
        tick(self.buckets.len())
    }
}

/// The bucket that holds `key`, or else the vacant one where it belongs.
#[inline(always)]
fn probe<K: Copy + Eq + Hash>(key: K, keys: &mut [K], buckets: &[u32]) -> usize {
    // With the key as the sentinel, one test stops at a match or at a vacancy.
    keys[0] = key;
    let mut bucket = hash_below(key, buckets.len());
    while keys[buckets[bucket] as usize] != key {
        bucket = if bucket + 1 == buckets.len() { 0 } else { bucket + 1 };
    }
    bucket
}

/// A hash of `key` that is less than `count`.
#[inline(always)]
pub(super) fn hash_below(key: impl Hash, count: usize) -> usize {
    ((u128::from(FixedState::default().hash_one(key)) * count as u128) >> 64) as usize
}
