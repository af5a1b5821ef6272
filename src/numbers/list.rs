//! Turning counters into the `BigUint`s that a table hands out.

use num_bigint::BigUint;

use super::words::{from_words, significant};
use crate::error::Result;
use crate::limits::{Buffer, Reservation, tick};

/// A list of keyed numbers to hand out, which counts against the memory limit. A key that is
/// missing stands for zero, and the numbers of equal keys add up.
pub(crate) struct Numbers<K> {
    list: Buffer<(K, BigUint)>,
    digits: Reservation,
}

impl<K> Numbers<K> {
    pub(crate) fn new() -> Self {
        Self { list: Buffer::new(), digits: Reservation::new() }
    }

    pub(crate) fn collect(numbers: impl IntoIterator<Item = (K, BigUint)>) -> Result<Self> {
        let mut list = Self::new();
        numbers.into_iter().try_for_each(|(key, number)| list.push_number(key, number))?;
        Ok(list)
    }

    /// Appends the number with these words, least significant first.
    pub(crate) fn push(&mut self, key: K, words: &[u64]) -> Result<()> {
        self.push_number(key, from_words(significant(words)))
    }

    pub(crate) fn push_number(&mut self, key: K, number: BigUint) -> Result<()> {
        let words = number.iter_u64_digits().len();
        if words > 1 {
            self.digits.grow(8 * words + 16)?;
        }
        tick(4 + words)?;
        if words > 0 { self.list.push((key, number)) } else { Ok(()) }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// Sorts by key, and moves the sum of each key's numbers to the first of them.
    pub(crate) fn add_up(&mut self)
    where
        K: Ord + Copy,
    {
        self.list.sort_unstable_by_key(|&(key, _)| key);
        for equal in self.list.chunk_by_mut(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1) {
            equal[0].1 = equal.iter_mut().map(|(_, number)| std::mem::take(number)).sum();
        }
    }

    /// Takes the numbers out. Their memory stays reserved until the list is dropped.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (K, BigUint)>
    where
        K: Copy,
    {
        self.list.iter_mut().map(|(key, number)| (*key, std::mem::take(number)))
    }
}
