//! A flat table of counters that are either residues, or exact and as wide as they need to be.

use num_bigint::BigUint;

use super::words::{add_product, add_words, from_words, significant};
use super::{Modulus, Numbers};
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// Counters of equal width, side by side. Exact ones start as one word, and all of them widen when
/// one overflows, so no addition allocates on its own.
#[derive(Debug)]
pub(crate) struct Counts {
    /// Each counter's words, least significant first.
    words: Buffer<u64>,
    width: usize,
    modulus: Option<Modulus>,
    budget: Budget,
}

impl Counts {
    /// `len` zeros.
    pub(crate) fn new(len: usize, modulus: Option<u64>, budget: &Budget) -> Result<Self> {
        let words = Buffer::filled(len, 0, budget)?;
        Ok(Self { words, width: 1, modulus: modulus.map(Modulus::new), budget: budget.clone() })
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len() / self.width
    }

    /// The words in each counter, which is also the cost of an addition.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// Keeps the first `len` counters, or adds zeros until there are that many.
    #[inline]
    pub(crate) fn resize(&mut self, len: usize) -> Result<()> {
        self.words.resize(len.saturating_mul(self.width), 0)
    }

    /// Starts again with `len` zeros, of the width that has been reached.
    pub(crate) fn reset(&mut self, len: usize) -> Result<()> {
        self.words.refill(len.saturating_mul(self.width), 0, &self.budget)
    }

    #[inline]
    pub(crate) fn push_zero(&mut self) -> Result<()> {
        (0..self.width).try_for_each(|_| self.words.push(0))
    }

    /// A counter's words, least significant first.
    #[inline]
    pub(crate) fn words(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    pub(crate) fn get(&self, index: usize) -> BigUint {
        from_words(self.words(index))
    }

    #[inline]
    pub(crate) fn is_zero(&self, index: usize) -> bool {
        self.words(index).iter().all(|&word| word == 0)
    }

    #[inline]
    pub(crate) fn set_zero(&mut self, index: usize) {
        match self.width {
            1 => self.words[index] = 0,
            width => self.words[index * width..][..width].fill(0),
        }
    }

    #[inline]
    pub(crate) fn add_one(&mut self, index: usize) -> Result<()> {
        self.add(index, &[self.modulus.map_or(1, Modulus::one)])
    }

    /// Adds the words of a counter from another table with the same modulus.
    #[inline(always)]
    pub(crate) fn add(&mut self, index: usize, term: &[u64]) -> Result<()> {
        if let Some(modulus) = self.modulus {
            self.words[index] = modulus.add(self.words[index], term[0]);
            return Ok(());
        }
        if term.len() > self.width {
            return self.add_wider(index, term);
        }
        let carry = add_words(&mut self.words[index * self.width..][..self.width], term);
        if carry { self.carry_out(index) } else { Ok(()) }
    }

    /// Adds a counter from a wider table, whose top words may all be zero.
    #[inline(never)]
    fn add_wider(&mut self, index: usize, term: &[u64]) -> Result<()> {
        let needed = significant(term).len();
        if needed > self.width {
            self.widen(term.len())?;
        }
        self.add(index, &term[..needed])
    }

    /// Adds `len` neighbouring counters of a table with the same modulus to as many of these.
    #[inline(always)]
    pub(crate) fn add_run(
        &mut self,
        first: usize,
        terms: &Self,
        from: usize,
        len: usize,
    ) -> Result<()> {
        let mut done = 0;
        if self.modulus.is_none() && self.width == 1 && terms.width == 1 {
            for (sum, &term) in self.words[first..first + len].iter_mut().zip(&terms.words[from..])
            {
                let Some(total) = sum.checked_add(term) else {
                    break;
                };
                (*sum, done) = (total, done + 1);
            }
        }
        (done..len).try_for_each(|at| self.add(first + at, terms.words(from + at)))
    }

    /// Adds another counter of this table.
    #[inline(always)]
    pub(crate) fn add_within(&mut self, index: usize, from: usize) -> Result<()> {
        let width = self.width;
        if width == 1 {
            return self.add(index, &[self.words[from]]);
        }
        let ranges = [index, from].map(|counter| counter * width..(counter + 1) * width);
        let [sum, term] = self.words.get_disjoint_mut(ranges).expect("the counters differ");
        if add_words(sum, term) { self.carry_out(index) } else { Ok(()) }
    }

    /// Adds the product of two counters from tables with the same modulus.
    pub(crate) fn add_product(&mut self, index: usize, a: &[u64], b: &[u64]) -> Result<()> {
        if let Some(modulus) = self.modulus {
            return self.add(index, &[modulus.mul(a[0], b[0])]);
        }
        let (a, b) = (significant(a), significant(b));
        if a.len() + b.len() > self.width {
            self.widen(a.len() + b.len() + self.width / 8)?;
        }
        let carry = add_product(&mut self.words[index * self.width..][..self.width], a, b);
        if carry { self.carry_out(index) } else { Ok(()) }
    }

    /// Each key with the counter at its index, if the memory limit has room for them all.
    pub(crate) fn to_numbers<K>(
        &self,
        keys: impl Iterator<Item = (K, usize)>,
    ) -> Result<Vec<(K, BigUint)>> {
        let mut numbers = Numbers::new(&self.budget);
        for (key, index) in keys {
            numbers.push(key, self.words(index))?;
        }
        Ok(numbers.into_vec())
    }

    /// Makes room for the carry that left the top of a counter.
    #[cold]
    fn carry_out(&mut self, index: usize) -> Result<()> {
        let top = self.width;
        self.widen(top + 1 + top / 8)?;
        self.words[index * self.width + top] = 1;
        Ok(())
    }

    #[cold]
    fn widen(&mut self, width: usize) -> Result<()> {
        let (old, len) = (self.width, self.words.len() / self.width);
        self.words.resize(len.saturating_mul(width), 0)?;
        self.width = width;
        let mut pace = self.budget.pace();
        for index in (0..len).rev() {
            self.words.copy_within(index * old..(index + 1) * old, index * width);
            self.words[index * width + old..(index + 1) * width].fill(0);
            pace.tick(width)?;
        }
        Ok(())
    }
}
