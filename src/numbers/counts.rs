//! A flat table of counters that are either residues, or exact and as wide as they need to be.

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;

use super::format::{Format, widen};
use super::words::{add_product, from_words, significant};
use super::{Modulus, Numbers};
use crate::error::Result;
use crate::limits::Buffer;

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

    /// Sets a counter that is zero to the sum of some others of this table, and perhaps one more.
    #[inline(always)]
    pub(crate) fn set_sum(
        &mut self,
        index: usize,
        one_more: bool,
        mut others: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let (Some(modulus), words) = (self.modulus, &mut *self.words) else {
            self.words[index * self.width] = one_more.into();
            return others.try_for_each(|from| self.add_within(index, from));
        };
        let first = modulus.one() & u64::from(one_more);
        words[index] = others.fold(first, |sum, from| modulus.add(sum, words[from]));
        Ok(())
    }

    /// As [`try_add_all`](Self::try_add_all), for a run of counters from `from` on. Each has a
    /// target, counted from `first`, which is after the run. A target past the end is left out.
    #[inline]
    pub(crate) fn try_scatter(
        &mut self,
        from: usize,
        first: usize,
        targets: &[u32],
    ) -> Result<bool> {
        let Some(modulus) = self.modulus else {
            let len = self.len() - first;
            let pairs = (from..).zip(targets).filter(|(_, to)| (**to as usize) < len);
            return self.try_add_all(pairs.map(|(from, &to)| (from, first + to as usize)));
        };
        // On short runs of residues, this loop is a sixth faster than the general one.
        let (terms, sums) = self.words.split_at_mut(first);
        for (&term, &to) in terms[from..].iter().zip(targets) {
            if let Some(sum) = sums.get_mut(to as usize) {
                *sum = modulus.add(*sum, term);
            }
        }
        Ok(true)
    }

    /// Zeroes `len` counters from `first` on.
    pub(crate) fn clear(&mut self, first: usize, len: usize) {
        self.words[first * self.width..][..len * self.width].fill(0);
    }

    /// Adds the counters from `from` on to those from `to` on, where a flag is set. The two runs
    /// must not overlap.
    pub(crate) fn add_where(&mut self, to: usize, from: usize, flags: &[bool]) -> Result<()> {
        let Some(modulus) = self.modulus else {
            let mut places = (0..flags.len()).filter(|&place| flags[place]);
            return places.try_for_each(|place| self.add_within(to + place, from + place));
        };
        let runs = [to, from].map(|first| first..first + flags.len());
        let [sums, terms] = self.words.get_disjoint_mut(runs).expect("the runs are apart");
        dispatch!(Level::new(), _ => add_flagged(sums, terms, flags, modulus));
        Ok(())
    }

    /// Goes along the counters from `first` on, or along them in reverse, and adds to each whose flag
    /// is set the one before it. With `runs_on` it adds all those since the last flag that was not.
    ///
    /// It does nothing and returns `false` unless the counters are residues.
    pub(crate) fn try_scan(
        &mut self,
        first: usize,
        flags: &[bool],
        is_reversed: bool,
        runs_on: bool,
    ) -> bool {
        let Some(modulus) = self.modulus else { return false };
        let cells = self.words[first..][..flags.len()].iter_mut().zip(flags);
        let pass = |carried: u64, (count, &flag): (&mut u64, &bool)| {
            let term = carried & u64::from(flag).wrapping_neg();
            *count = modulus.add(term, *count);
            if runs_on { modulus.add(*count, term) } else { *count }
        };
        let _ = if is_reversed { cells.rev().fold(0, pass) } else { cells.fold(0, pass) };
        true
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
        widen(&mut self.words, self.width, width).map(|()| self.width = width)
    }
}

#[inline(always)]
fn add_flagged(sums: &mut [u64], terms: &[u64], flags: &[bool], modulus: Modulus) {
    for ((sum, &term), &flag) in sums.iter_mut().zip(terms).zip(flags) {
        *sum = modulus.add(*sum, term & u64::from(flag).wrapping_neg());
    }
}
