//! Small tables of counters that are added a whole table at a time, with no test for overflow.

use num_bigint::BigUint;

use super::format::Format;
use super::from_words;
use crate::error::Result;
use crate::limits::Buffer;

/// Counters whose [`Format`] is kept by their owner, who widens them before they can overflow.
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
        self.words.push(u64::from(format != Format::Residues(1)))?;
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
        format.specialised(
            #[inline(always)]
            |format| {
                let sums = self.words.chunks_exact_mut(format.width());
                for (sum, term) in sums.zip(terms.words.chunks_exact(format.width())) {
                    add_with_room(format, sum, term);
                }
            },
        );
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
        if terms.words.is_empty() || route.is_empty() {
            return Ok(());
        }
        self.words.resize(len.saturating_mul(format.width()), 0)?;
        let (sums, terms) = (&mut *self.words, &*terms.words);
        format.specialised(
            #[inline(always)]
            |format| {
                let width = format.width();
                let words = |index: u32| index as usize * width..index as usize * width + width;
                for &(from, to) in route {
                    add_with_room(format, &mut sums[words(to)], &terms[words(from)]);
                }
            },
        );
        Ok(())
    }

    /// A bound from above on the sum of these exact counters, in units of their top word.
    pub(crate) fn top_sum(&self, width: usize) -> u128 {
        let counters = self.words.chunks_exact(width);
        counters.map(|words| u128::from(words[width - 1]) + 1).sum()
    }

    /// Gives one more word to each of these exact counters.
    pub(crate) fn widen(&mut self, width: usize) -> Result<()> {
        self.words.spread(width, width + 1, 0)
    }
}

#[inline(always)]
fn add_with_room(format: Format, sum: &mut [u64], term: &[u64]) {
    let overflows = format.add(sum, term);
    debug_assert!(!overflows, "the counters were not widened in time");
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
