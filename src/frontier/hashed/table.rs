//! Numbering the states of one layer.

use super::key::Key;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// A sparse table keeps probes short, and buckets are small beside keys and counts.
const BUCKETS_PER_KEY: usize = 8;

/// Gives each distinct key the next number from 1.
///
/// Unlike an `Interner` it takes keys in batches, it searches only those of one group, and
/// it does not branch on whether a key is new, which no processor could predict.
#[derive(Debug)]
pub(super) struct KeyNumbers<K> {
    /// The keys by number. The first is a sentinel.
    pub(super) keys: Buffer<K>,
    /// Numbers, by open addressing; 0 marks a vacant bucket.
    buckets: Buffer<u32>,
    /// The number of the first key of the group at hand. Only that group is in the buckets.
    first: usize,
}

impl<K: Key> KeyNumbers<K> {
    pub(super) fn new() -> Self {
        Self { keys: Buffer::new(), buckets: Buffer::new(), first: 1 }
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.keys.resize(1, K::ZERO)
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
        batch: &[K],
        mut numbered: impl FnMut(usize, u32),
    ) -> Result<()> {
        let mut len = self.keys.len();
        let most = Buffer::<K>::number(len + batch.len())? as usize;
        if most - self.first > self.buckets.len() / 2 {
            self.rebuild(most - self.first)?;
        }
        self.keys.resize(most, K::ZERO)?;
        let (keys, buckets) = (&mut *self.keys, &mut *self.buckets);
        for (place, key) in batch.iter().enumerate() {
            // With the key as the sentinel, one test stops at a match or at a vacancy.
            keys[0] = *key;
            let mut bucket = home(key, buckets);
            while keys[buckets[bucket] as usize] != *key {
                bucket = next(bucket, buckets);
            }
            let is_new = buckets[bucket] == 0;
            let number = std::hint::select_unpredictable(is_new, len as u32, buckets[bucket]);
            (keys[len], buckets[bucket]) = (*key, number);
            len += usize::from(is_new);
            numbered(place, number);
        }
        self.keys.truncate(len);
        Ok(())
    }

    fn rebuild(&mut self, expected: usize) -> Result<()> {
        self.buckets.refill(expected.saturating_mul(BUCKETS_PER_KEY).max(16), 0)?;
        tick(self.buckets.len())?;
        for (number, key) in (self.first as u32..).zip(&self.keys[self.first..]) {
            let mut bucket = home(key, &self.buckets);
            while self.buckets[bucket] != 0 {
                bucket = next(bucket, &self.buckets);
            }
            self.buckets[bucket] = number;
            tick(1)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn home<K: Key>(key: &K, buckets: &[u32]) -> usize {
    ((u128::from(key.hash()) * buckets.len() as u128) >> 64) as usize
}

#[inline(always)]
fn next(bucket: usize, buckets: &[u32]) -> usize {
    if bucket + 1 == buckets.len() { 0 } else { bucket + 1 }
}
