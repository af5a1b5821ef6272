//! A priority queue for keys that never fall below the last one taken (Ahuja, Mehlhorn, Orlin and
//! Tarjan).
//!
//! Keys are read as digits in base 64. An item is filed under the highest digit in which its key
//! differs from the last one taken, and that digit's value. So a bucket of the lowest level holds
//! equal keys, and a higher one is filed anew when its turn comes. With small steps between keys,
//! that happens to few items.

use num_traits::{AsPrimitive, PrimInt};

use crate::error::Result;
use crate::limits::Buffer;

const DIGIT_BITS: usize = 6;
const BASE: usize = 1 << DIGIT_BITS;
const LEVELS: usize = (u128::BITS as usize).div_ceil(DIGIT_BITS);
const NONE: u32 = u32::MAX;

/// An unsigned integer.
pub(crate) trait Key: PrimInt + AsPrimitive<usize> {}

impl<K: PrimInt + AsPrimitive<usize>> Key for K {}

#[derive(Clone, Copy)]
struct Entry<K, T> {
    key: K,
    item: T,
    /// The next in its bucket, or among the free entries.
    next: u32,
}

pub(crate) struct RadixHeap<K, T> {
    entries: Buffer<Entry<K, T>>,
    free: u32,
    buckets: [[u32; BASE]; LEVELS],
    /// For each level, a bit for each bucket that is not empty.
    filled: [u64; LEVELS],
    /// The last key taken, but for its lowest digit.
    last: K,
}

impl<K: Key, T: Copy> RadixHeap<K, T> {
    pub(crate) fn new() -> Self {
        let buckets = [[NONE; BASE]; LEVELS];
        Self { entries: Buffer::new(), free: NONE, buckets, filled: [0; LEVELS], last: K::zero() }
    }

    /// The most items that it has held at once.
    pub(crate) fn most_len(&self) -> usize {
        self.entries.len()
    }

    /// Lets an empty heap take any keys from `least` up.
    pub(super) fn restart(&mut self, least: K) {
        self.last = least >> DIGIT_BITS << DIGIT_BITS;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, key: K, item: T) -> Result<()> {
        let (mut place, entry) = (self.free, Entry { key, item, next: NONE });
        match self.entries.get_mut(place as usize) {
            Some(free) => self.free = std::mem::replace(free, entry).next,
            None => {
                place = Buffer::<Entry<K, T>>::number(self.entries.len())?;
                self.entries.push(entry)?;
            }
        }
        self.file(place);
        Ok(())
    }

    /// The least key, which counts as taken.
    #[inline(always)]
    pub(crate) fn least(&mut self) -> Option<K> {
        while self.filled[0] == 0 {
            let level = self.filled.iter().position(|&filled| filled != 0)?;
            let (digit, shift) = (self.filled[level].trailing_zeros(), level * DIGIT_BITS);
            let mut place = std::mem::replace(&mut self.buckets[level][digit as usize], NONE);
            self.filled[level] &= !(1 << digit);
            self.last = self.entries[place as usize].key >> shift << shift;
            while let Some(&Entry { next, .. }) = self.entries.get(place as usize) {
                self.file(place);
                place = next;
            }
        }
        Some(self.last | K::from(self.filled[0].trailing_zeros())?)
    }

    /// The latest item that has the key which [`least`](Self::least) has just given, if any is left.
    #[inline(always)]
    pub(crate) fn pop_if(&mut self, least: K) -> Option<T> {
        let digit = least.as_() % BASE;
        let place = self.buckets[0][digit];
        let entry = self.entries.get_mut(place as usize)?;
        self.buckets[0][digit] = entry.next;
        self.filled[0] &= !(u64::from(entry.next == NONE) << digit);
        entry.next = std::mem::replace(&mut self.free, place);
        Some(entry.item)
    }

    #[inline(always)]
    fn file(&mut self, place: u32) {
        let entry = &mut self.entries[place as usize];
        let zeros = ((entry.key ^ self.last) | K::one()).leading_zeros() as usize;
        let level = (8 * size_of::<K>() - 1 - zeros) / DIGIT_BITS;
        let digit = (entry.key >> (level * DIGIT_BITS)).as_() % BASE;
        entry.next = std::mem::replace(&mut self.buckets[level][digit], place);
        self.filled[level] |= 1 << digit;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn items_come_in_the_order_of_their_keys() {
        let mut rng = StdRng::seed_from_u64(1);
        for bits in [1, 4, 7, 13, 40, 64] {
            let (mut heap, mut sorted) = (RadixHeap::new(), BTreeSet::new());
            let mut last = 0u64;
            for item in 0..6000 {
                if item < 3000 && rng.random_ratio(3, 5) {
                    let key =
                        last.saturating_add(rng.random::<u64>() >> rng.random_range(64 - bits..64));
                    heap.push(key, item).unwrap();
                    sorted.insert((key, item));
                    continue;
                }
                let least = sorted.first().map(|least| least.0);
                let taken = heap.least().and_then(|key| Some((key, heap.pop_if(key)?)));
                assert_eq!(taken.map(|taken| taken.0), least);
                assert!(taken.is_none_or(|taken| sorted.remove(&taken)));
                last = least.unwrap_or(last);
            }
        }
    }
}
