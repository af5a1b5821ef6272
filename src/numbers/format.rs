//! How a table stores its counters: side by side, each least significant word first.

use super::{add_mod, add_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Residues modulo this, in one word each.
    Residues(u64),
    /// Exact counts in this many words each.
    Words(usize),
}

impl Format {
    /// The words in each counter.
    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Residues(_) => 1,
            Self::Words(width) => width,
        }
    }

    /// Adds one counter to another, and says whether an exact sum overflowed.
    #[inline(always)]
    pub(super) fn add(self, sum: &mut [u64], term: &[u64]) -> bool {
        let Self::Residues(modulus) = self else {
            return add_words(&mut sum[..self.width()], term);
        };
        sum[0] = add_mod(sum[0], term[0], modulus);
        false
    }

    /// As [`add`](Self::add), for two different counters of one table.
    #[inline(always)]
    pub(super) fn add_within(self, words: &mut [u64], to: usize, from: usize) -> bool {
        // A copy of a short term stays in registers, and needs no test for overlap.
        match self.width() {
            1 => self.add_copy::<1>(words, to, from),
            2 => self.add_copy::<2>(words, to, from),
            3 => self.add_copy::<3>(words, to, from),
            width => {
                let ranges = [to, from].map(|counter| counter * width..(counter + 1) * width);
                let [sum, term] = words.get_disjoint_mut(ranges).expect("the counters differ");
                self.add(sum, term)
            }
        }
    }

    #[inline(always)]
    fn add_copy<const N: usize>(self, words: &mut [u64], to: usize, from: usize) -> bool {
        let counters = words.as_chunks_mut::<N>().0;
        let term = counters[from];
        self.add(&mut counters[to], &term)
    }

    /// Runs a loop that is compiled once for each common format, so that its carries unroll.
    #[inline(always)]
    pub(super) fn specialised<R>(self, inlined_loop: impl FnOnce(Self) -> R) -> R {
        match self {
            Self::Residues(modulus) => inlined_loop(Self::Residues(modulus)),
            Self::Words(1) => inlined_loop(Self::Words(1)),
            Self::Words(2) => inlined_loop(Self::Words(2)),
            Self::Words(3) => inlined_loop(Self::Words(3)),
            Self::Words(4) => inlined_loop(Self::Words(4)),
            Self::Words(5) => inlined_loop(Self::Words(5)),
            Self::Words(width) => inlined_loop(Self::Words(width)),
        }
    }
}
