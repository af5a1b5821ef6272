//! Turning counters into the `BigUint`s that a table hands out.

use num_bigint::BigUint;

use super::words::{from_words, significant};
use crate::error::Result;
use crate::limits::{Budget, Buffer, Pace, Reservation};

/// A list of keyed numbers to hand out, which counts against the memory limit while it is made.
pub(crate) struct Numbers<K> {
    list: Buffer<(K, BigUint)>,
    digits: Reservation,
    pace: Pace,
}

impl<K> Numbers<K> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { list: Buffer::new(budget), digits: budget.reserve_nothing(), pace: budget.pace() }
    }

    /// Appends the number with these words, least significant first.
    pub(crate) fn push(&mut self, key: K, words: &[u64]) -> Result<()> {
        let words = significant(words);
        if words.len() > 1 {
            self.digits.grow(size_of_val(words) + 16)?;
        }
        self.pace.tick(4 + words.len())?;
        self.list.push((key, from_words(words)))
    }

    pub(crate) fn into_vec(self) -> Vec<(K, BigUint)> {
        self.list.into_vec()
    }
}
