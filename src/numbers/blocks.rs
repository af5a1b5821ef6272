//! Blocks of counters that are added a whole block at a time, with no test for overflow.

use num_bigint::BigUint;

use super::words::{add_words, from_words};
use super::{add_mod, one};
use crate::error::Result;
use crate::limits::Buffer;

/// How the counters of a block are stored. Blocks that meet in a sum have the same format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Residues modulo this, in one word each.
    Residues(u64),
    /// Exact counts in this many words each. The caller widens them before they can overflow.
    Words(usize),
}

impl Format {
    /// The words in each counter.
    #[inline]
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Residues(_) => 1,
            Self::Words(width) => width,
        }
    }

    /// Picks the loop for this format. Common widths are constants there, so carries unroll.
    #[inline(always)]
    fn add(self, sums: &mut [u64], terms: &[u64], route: impl Route) {
        fn exact<const N: usize>(sum: &mut [u64; N], term: &[u64; N]) {
            // A copy stays in registers, where the carries form one chain.
            let mut words = *sum;
            let carry = add_words(&mut words, term);
            *sum = words;
            debug_assert!(!carry, "the counters were not widened in time");
        }
        match self {
            Self::Residues(modulus) => route.follow(sums, terms, |[sum], &[term]| {
                *sum = add_mod(*sum, term, modulus);
            }),
            Self::Words(1) => route.follow(sums, terms, exact::<1>),
            Self::Words(2) => route.follow(sums, terms, exact::<2>),
            Self::Words(3) => route.follow(sums, terms, exact::<3>),
            Self::Words(4) => route.follow(sums, terms, exact::<4>),
            Self::Words(5) => route.follow(sums, terms, exact::<5>),
            Self::Words(width) => {
                for (from, to) in route.pairs(terms.len() / width) {
                    let sum = &mut sums[to * width..][..width];
                    let carry = add_words(sum, &terms[from * width..][..width]);
                    debug_assert!(!carry, "the counters were not widened in time");
                }
            }
        }
    }
}

/// Which term is added to which sum.
trait Route: Sized {
    /// The index of a term and that of its sum, for a block of `len` terms.
    fn pairs(self, len: usize) -> impl Iterator<Item = (usize, usize)>;

    #[inline(always)]
    fn follow<const N: usize>(
        self,
        sums: &mut [u64],
        terms: &[u64],
        add: impl Fn(&mut [u64; N], &[u64; N]),
    ) {
        let (sums, terms) = (sums.as_chunks_mut().0, terms.as_chunks().0);
        for (from, to) in self.pairs(terms.len()) {
            add(&mut sums[to], &terms[from]);
        }
    }
}

/// Each term goes to the sum at its own index.
struct Straight;

impl Route for Straight {
    #[inline(always)]
    fn pairs(self, len: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..len).map(|index| (index, index))
    }

    #[inline(always)]
    fn follow<const N: usize>(
        self,
        sums: &mut [u64],
        terms: &[u64],
        add: impl Fn(&mut [u64; N], &[u64; N]),
    ) {
        for (sum, term) in sums.as_chunks_mut().0.iter_mut().zip(terms.as_chunks().0) {
            add(sum, term);
        }
    }
}

impl Route for &[(u32, u32)] {
    #[inline(always)]
    fn pairs(self, _: usize) -> impl Iterator<Item = (usize, usize)> {
        self.iter().map(|&(from, to)| (from as usize, to as usize))
    }
}

/// Counters side by side, each least significant word first.
///
/// A block that is known to hold only zeros stores no words, so adding it costs nothing.
#[derive(Debug)]
pub(crate) struct Block {
    words: Buffer<u64>,
}

impl Block {
    /// Zeros, with room for `words` words before the block has to move.
    pub(crate) fn with_room(words: usize) -> Result<Self> {
        Buffer::with_capacity(words).map(|words| Self { words })
    }

    /// The words in use, which is also the cost of adding this block.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub(crate) fn set_zero(&mut self) {
        self.words.clear();
    }

    /// Makes this a block of a single counter, at 1.
    pub(crate) fn set_one(&mut self, format: Format) -> Result<()> {
        self.words.clear();
        self.words.push(match format {
            Format::Residues(modulus) => one(modulus),
            Format::Words(_) => 1,
        })?;
        self.words.resize(format.width(), 0)
    }

    /// The first counter.
    pub(crate) fn first(&self, format: Format) -> BigUint {
        self.words.get(..format.width()).map_or(BigUint::ZERO, from_words)
    }

    /// Adds a block of the same length, counter by counter.
    #[inline]
    pub(crate) fn add(&mut self, terms: &Self, format: Format) -> Result<()> {
        if self.words.is_empty() {
            return self.words.extend_from_slice(&terms.words);
        }
        format.add(&mut self.words, &terms.words, Straight);
        Ok(())
    }

    /// For each `(from, to)`, adds counter `from` of `terms` to counter `to` of this block's `len`.
    #[inline]
    pub(crate) fn scatter(
        &mut self,
        len: usize,
        terms: &Self,
        route: &[(u32, u32)],
        format: Format,
    ) -> Result<()> {
        if !terms.words.is_empty() && !route.is_empty() {
            self.words.resize(len.saturating_mul(format.width()), 0)?;
            format.add(&mut self.words, &terms.words, route);
        }
        Ok(())
    }

    /// A bound from above on the sum of these exact counters, in units of their top word.
    pub(crate) fn top_sum(&self, width: usize) -> u128 {
        let counters = self.words.chunks_exact(width);
        counters.map(|words| u128::from(words[width - 1]) + 1).sum()
    }

    /// Gives one more word to each of these exact counters.
    pub(crate) fn widen(&mut self, width: usize) -> Result<()> {
        let len = self.words.len() / width;
        self.words.resize(len.saturating_mul(width + 1), 0)?;
        let words = &mut *self.words;
        for index in (0..len).rev() {
            let (old, new) = (index * width, index * (width + 1));
            for word in (0..width).rev() {
                words[new + word] = words[old + word];
            }
            words[new + width] = 0;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(words: &[u64]) -> Block {
        let words = Buffer::collect(words.iter().copied()).unwrap();
        Block { words }
    }

    #[test]
    fn carries_cross_every_word_at_every_width() {
        let (mut power, mut expected) = (block(&[1]), BigUint::from(1u8));
        for width in 1..=8 {
            let format = Format::Words(width);
            while power.top_sum(width) < 1 << 62 {
                let copy = block(&power.words);
                power.add(&copy, format).unwrap();
                power.scatter(1, &copy, &[(0, 0)], format).unwrap();
                expected *= 3u8;
            }
            assert_eq!(power.first(format), expected);
            power.widen(width).unwrap();
        }
    }

    #[test]
    fn residues_stay_below_the_largest_modulus() {
        let mut sums = block(&[u64::MAX - 1, 1]);
        let terms = block(&[u64::MAX - 1, u64::MAX - 1]);
        sums.add(&terms, Format::Residues(u64::MAX)).unwrap();
        assert_eq!(*sums.words, [u64::MAX - 2, 0]);
    }

    #[test]
    fn an_empty_block_acts_as_zeros() {
        let (format, mut sums) = (Format::Words(1), block(&[]));
        sums.scatter(3, &block(&[]), &[(0, 2)], format).unwrap();
        assert_eq!((sums.size(), sums.first(format)), (0, BigUint::ZERO));
        let route = [(0, 2), (1, 2)];
        sums.scatter(3, &block(&[4, 5]), &route, format).unwrap();
        sums.add(&block(&[]), format).unwrap();
        assert_eq!(*sums.words, [0, 0, 9]);
    }

    #[test]
    fn widening_keeps_each_counter() {
        let mut counters = block(&[1, 2, 3, 4, 5, 6]);
        counters.widen(2).unwrap();
        assert_eq!(*counters.words, [1, 2, 0, 3, 4, 0, 5, 6, 0]);
    }
}
