//! Keeping exact counters just wide enough, with no test on any addition.

use crate::numbers::Format;

/// The format of a table's counters, and a bound on their sum.
///
/// A state has at most two successors, so the sum at most doubles at a fork and never grows
/// elsewhere. Most states have only one, so the bound drifts up, and is reset from the true sum
/// when it nears the limit.
#[derive(Debug)]
pub(super) struct Headroom {
    format: Format,
    /// The counts sum to less than two to this power.
    sum_bits: u64,
}

impl Headroom {
    /// For counts that sum to 1.
    pub(super) fn new(modulus: Option<u64>) -> Self {
        Self { format: modulus.map_or(Format::Words(1), Format::Residues), sum_bits: 1 }
    }

    pub(super) fn format(&self) -> Format {
        self.format
    }

    /// Whether so many forks might overflow a counter.
    pub(super) fn is_short_of(&self, forks: u32) -> bool {
        matches!(self.format, Format::Words(width)
            if self.sum_bits + u64::from(forks) > 64 * width as u64)
    }

    /// Allows for up to 64 forks, and returns whether the counters must first gain a word.
    pub(super) fn spend(&mut self, forks: u32) -> bool {
        let widen = self.is_short_of(forks);
        if widen {
            self.format = Format::Words(self.format.width() + 1);
        }
        self.sum_bits = self.sum_bits.saturating_add(forks.into());
        widen
    }

    /// Learns that the counts sum to less than `top_sum` units of their top word.
    pub(super) fn reset(&mut self, top_sum: u128) {
        let low_bits = 64 * (self.format.width() as u64 - 1);
        let top_bits = u64::from(u128::BITS - top_sum.leading_zeros());
        self.sum_bits = self.sum_bits.min(low_bits + top_bits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_widen_at_the_first_fork_that_could_overflow() {
        let mut headroom = Headroom::new(None);
        assert!(!headroom.spend(63));
        assert!(headroom.is_short_of(1));
        headroom.reset(1 << 59);
        assert!(!headroom.spend(4));
        assert!(headroom.spend(1));
        assert_eq!(headroom.format(), Format::Words(2));
    }

    #[test]
    fn residues_never_widen() {
        let mut headroom = Headroom::new(Some(7));
        assert!((0..9).all(|_| !headroom.spend(64)));
    }
}
