//! A flat table of counters that are either residues, or exact and as wide as they need to be.

use num_bigint::BigUint;

use super::add_mod;
use crate::error::Result;
use crate::limits::{Budget, Buffer, Pace, Reservation};

/// Counters of equal width, side by side. Exact ones start as one word, and all of them widen when
/// one overflows, so no addition allocates on its own.
#[derive(Debug)]
pub(crate) struct Counts {
    /// Each counter's words, least significant first.
    words: Buffer<u64>,
    width: usize,
    modulus: Option<u64>,
    budget: Budget,
}

impl Counts {
    /// `len` zeros.
    pub(crate) fn new(len: usize, modulus: Option<u64>, budget: &Budget) -> Result<Self> {
        let words = Buffer::filled(len, 0, budget)?;
        Ok(Self { words, width: 1, modulus, budget: budget.clone() })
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
        self.add(index, &[u64::from(self.modulus != Some(1))])
    }

    /// Adds the words of a counter from another table with the same modulus.
    #[inline(always)]
    pub(crate) fn add(&mut self, index: usize, term: &[u64]) -> Result<()> {
        if let Some(modulus) = self.modulus {
            self.words[index] = add_mod(self.words[index], term[0], modulus);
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
        let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
        if let Some(modulus) = self.modulus {
            return self.add(index, &[(product(a[0], b[0]) % u128::from(modulus)) as u64]);
        }
        let (a, b) = (significant(a), significant(b));
        if a.len() + b.len() > self.width {
            self.widen(a.len() + b.len() + self.width / 8)?;
        }
        let (sum, mut overflows) = (&mut self.words[index * self.width..][..self.width], false);
        for (place, &factor) in a.iter().enumerate() {
            let mut carry = 0;
            for (word, &other) in sum[place..].iter_mut().zip(b) {
                let total = product(factor, other) + u128::from(*word) + u128::from(carry);
                (*word, carry) = (total as u64, (total >> 64) as u64);
            }
            overflows |= add_words(&mut sum[place + b.len()..], &[carry]);
        }
        if overflows { self.carry_out(index) } else { Ok(()) }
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

/// Adds `term` to `sum`, which is at least as long, and returns the carry.
#[inline(always)]
pub(super) fn add_words(sum: &mut [u64], term: &[u64]) -> bool {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = false;
    for (word, &other) in low.iter_mut().zip(term) {
        let (partial, first) = word.overflowing_add(other);
        let (total, second) = partial.overflowing_add(carry.into());
        (*word, carry) = (total, first | second);
    }
    for word in high {
        if !carry {
            break;
        }
        (*word, carry) = word.overflowing_add(1);
    }
    carry
}

/// `words` without the zeros at the top.
fn significant(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// The number with these words, least significant first.
pub(crate) fn from_words(words: &[u64]) -> BigUint {
    match *words {
        [word] => word.into(),
        _ => BigUint::new(
            words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect(),
        ),
    }
}
