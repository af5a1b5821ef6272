//! A flat table of counters that are either residues, or exact and as wide as they need to be.

use std::ops::Range;

use num_bigint::BigUint;

use super::format::Format;
use super::words::{add_product, from_words, significant};
use super::{Modulus, Numbers};
use crate::error::Result;
use crate::limits::{self, Buffer, tick};

/// Counters of equal width, side by side. Exact ones start as one word, and all of them widen when
/// one overflows, so no addition allocates on its own.
#[derive(Debug)]
pub(crate) struct Counts {
    /// Each counter's words, least significant first.
    words: Buffer<u64>,
    width: usize,
    modulus: Option<Modulus>,
}

impl Counts {
    /// `len` zeros.
    pub(crate) fn new(len: usize, modulus: Option<u64>) -> Result<Self> {
        let words = Buffer::filled(len, 0)?;
        Ok(Self { words, width: 1, modulus: modulus.map(Modulus::new) })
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

    /// Keeps the first `kept` counters, and adds zeros until there are `len`.
    #[inline]
    pub(crate) fn reset_from(&mut self, kept: usize, len: usize) -> Result<()> {
        self.words.truncate(kept * self.width);
        self.words.fill_up(len.saturating_mul(self.width), 0)
    }

    pub(crate) fn remove_first(&mut self, count: usize) {
        self.words.remove_first(count * self.width);
    }

    /// Becomes a copy of a table with the same modulus.
    pub(crate) fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.width = other.width;
        self.words.clear();
        self.words.extend_from_slice(&other.words)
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
        if term.len() > self.width {
            return self.add_wider(index, term);
        }
        let carry = self.format().add(&mut self.words[index * self.width..][..self.width], term);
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

    /// For each `(from, to)` in turn, adds one counter of this table to another. If an exact sum
    /// overflows, it widens the table and returns `false`: the sums must then be made afresh.
    #[inline]
    pub(crate) fn try_add_all(
        &mut self,
        pairs: impl Iterator<Item = (usize, usize)>,
    ) -> Result<bool> {
        // A `fold` makes nested loops of a `flat_map`, and each closure has its own copy of them.
        fn add_all(
            mut add: impl FnMut(usize, usize) -> bool,
            pairs: impl Iterator<Item = (usize, usize)>,
        ) -> bool {
            pairs.fold(false, move |overflows, (from, to)| overflows | add(to, from))
        }
        let (format, words) = (self.format(), &mut *self.words);
        let overflows = match format {
            Format::Residues(modulus) => {
                add_all(|to, from| Format::Residues(modulus).add_within(words, to, from), pairs)
            }
            Format::Words(1) => {
                add_all(|to, from| Format::Words(1).add_within(words, to, from), pairs)
            }
            Format::Words(2) => {
                add_all(|to, from| Format::Words(2).add_within(words, to, from), pairs)
            }
            Format::Words(3) => {
                add_all(|to, from| Format::Words(3).add_within(words, to, from), pairs)
            }
            _ => add_all(|to, from| format.add_within(words, to, from), pairs),
        };
        if overflows {
            self.widen(self.width + 1 + self.width / 8)?;
        }
        Ok(!overflows)
    }

    /// As [`try_add_all`](Self::try_add_all), with a thread for each part. The pairs of a part lead into its range
    /// of counters, which follows that of the part before, and from counters before all the ranges.
    pub(crate) fn try_add_in_parts<I: ExactSizeIterator<Item = (usize, usize)> + Send>(
        &mut self,
        parts: impl Iterator<Item = (Range<usize>, I)>,
    ) -> Result<bool> {
        let (format, width, mut parts) = (self.format(), self.width, parts.peekable());
        let Some((range, _)) = parts.peek() else { return Ok(true) };
        let (terms, mut rest) = self.words.split_at_mut(range.start * width);
        let jobs = parts.filter_map(|(range, pairs)| {
            Some((range.start, rest.split_off_mut(..range.len() * width)?, pairs))
        });
        let overflows = limits::map(jobs.collect(), |(first, sums, pairs)| {
            tick(pairs.len() * width.div_ceil(2))?;
            Ok(format.specialised(
                #[inline(always)]
                |format| {
                    let width = format.width();
                    pairs.fold(false, |overflows, (from, to)| {
                        overflows
                            | format.add(
                                &mut sums[(to - first) * width..],
                                &terms[from * width..][..width],
                            )
                    })
                },
            ))
        })?;
        if overflows.contains(&true) {
            self.widen(width + 1 + width / 8)?;
        }
        Ok(!overflows.contains(&true))
    }

    /// Adds another counter of this table.
    #[inline(always)]
    pub(crate) fn add_within(&mut self, index: usize, from: usize) -> Result<()> {
        let carry = self.format().add_within(&mut self.words, index, from);
        if carry { self.carry_out(index) } else { Ok(()) }
    }

    /// As [`add`](Self::add), after adding zeros if there is no such counter yet.
    #[inline]
    pub(crate) fn add_at_any(&mut self, index: usize, term: &[u64]) -> Result<()> {
        if index.saturating_mul(self.width) >= self.words.len() {
            self.reset_from(self.len(), index.saturating_add(1))?;
        }
        self.add(index, term)
    }

    /// For each `(from, to)` in turn, adds one counter of this table to another.
    #[inline]
    pub(crate) fn add_all(
        &mut self,
        mut pairs: impl Iterator<Item = (usize, usize)>,
    ) -> Result<()> {
        match self.modulus {
            Some(_) => self.try_add_all(pairs).map(drop),
            None => pairs.try_for_each(|(from, to)| self.add_within(to, from)),
        }
    }

    /// Zeroes `len` counters from `first` on.
    pub(crate) fn clear(&mut self, first: usize, len: usize) {
        self.words[first * self.width..][..len * self.width].fill(0);
    }

    /// Follows each `old` counters by zeros, to make `new`.
    pub(crate) fn spread(&mut self, old: usize, new: usize) -> Result<()> {
        self.words.spread(old * self.width, new * self.width, 0)
    }

    /// The counters, if they are residues.
    pub(crate) fn residues(&mut self) -> &mut [u64] {
        &mut self.words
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

    /// The counters that are not zero, each with the key that its index stands for.
    pub(crate) fn to_numbers<K>(&self, key: impl Fn(usize) -> K) -> Result<Numbers<K>> {
        let mut numbers = Numbers::new();
        for index in (0..self.len()).filter(|&index| !self.is_zero(index)) {
            numbers.push(key(index), self.words(index))?;
        }
        Ok(numbers)
    }

    #[inline(always)]
    fn format(&self) -> Format {
        self.modulus.map_or(Format::Words(self.width), |modulus| Format::Residues(modulus.get()))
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
        self.words.spread(self.width, width, 0).map(|()| self.width = width)
    }
}
