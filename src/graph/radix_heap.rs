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
struct Entry<K> {
    key: K,
    item: u32,
    /// The next in its bucket, or among the free entries.
    next: u32,
}

pub(super) struct RadixHeap<K> {
    entries: Buffer<Entry<K>>,
    free: u32,
    buckets: [[u32; BASE]; LEVELS],
    /// For each level, a bit for each bucket that is not empty.
    filled: [u64; LEVELS],
    last: K,
}

impl<K: Key> RadixHeap<K> {
    pub(super) fn new() -> Self {
        let buckets = [[NONE; BASE]; LEVELS];
        Self { entries: Buffer::new(), free: NONE, buckets, filled: [0; LEVELS], last: K::zero() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: K, item: u32) -> Result<()> {
        let (mut place, entry) = (self.free, Entry { key, item, next: NONE });
        match self.entries.get_mut(place as usize) {
            Some(free) => self.free = std::mem::replace(free, entry).next,
            None => {
                place = Buffer::<Entry<K>>::number(self.entries.len())?;
                self.entries.push(entry)?;
            }
        }
        self.file(place);
        Ok(())
    }

    /// An item with the least key. One that was pushed with the last key taken comes first.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(K, u32)> {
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
        let digit = self.filled[0].trailing_zeros() as usize % BASE;
        let place = self.buckets[0][digit];
        let entry = &mut self.entries[place as usize];
        self.buckets[0][digit] = entry.next;
        self.filled[0] &= !(u64::from(entry.next == NONE) << digit);
        entry.next = std::mem::replace(&mut self.free, place);
        Some((entry.key, entry.item))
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
                let (least, taken) = (sorted.first().map(|least| least.0), heap.pop());
                assert_eq!(taken.map(|taken| taken.0), least);
                assert!(taken.is_none_or(|taken| sorted.remove(&taken)));
                last = least.unwrap_or(last);
            }
        }
    }
}
