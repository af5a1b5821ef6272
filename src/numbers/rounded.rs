//! Counts of any size in two words, rounded up, by which one can still draw with exact odds.

use num_bigint::BigUint;

use super::random::{Random, below};

/// `units · 2^scale`. If the scale is 0 then nothing was rounded, and otherwise the count is at least [`Self::EXACT`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rounded {
    pub(crate) units: u64,
    pub(crate) scale: u64,
}

impl Rounded {
    pub(crate) const ONE: Self = Self { units: 1, scale: 0 };
    pub(crate) const EXACT: u64 = 1 << 60;

    /// The sum of the terms, each rounded up to its scale.
    #[inline]
    pub(crate) fn sum(terms: impl Iterator<Item = Self> + Clone) -> Self {
        let mut scale = terms.clone().map(|term| term.scale).max().unwrap_or(0);
        loop {
            let units: u128 = terms.clone().map(|term| u128::from(term.units_at(scale))).sum();
            match (units >> 63).checked_ilog2() {
                None => return Self { units: units as u64, scale },
                Some(excess) => scale += u64::from(excess) + 1,
            }
        }
    }

    /// Its units at a scale that is no less than its own, rounded up.
    #[inline]
    pub(crate) fn units_at(self, scale: u64) -> u64 {
        let shift = (scale - self.scale).min(63);
        (self.units + ((1 << shift) - 1)) >> shift
    }

    /// The count, or a number from [`EXACT`](Self::EXACT) up if it is that large.
    #[inline]
    pub(crate) fn capped(self) -> u64 {
        if self.scale == 0 { self.units } else { u64::MAX }
    }

    /// Whether a random point of one of its [units at `scale`](Self::units_at) is truly within it. All are
    /// but the last, which it may fill only in part.
    pub(crate) fn covers(self, unit: u64, scale: u64, random: Random<'_>) -> bool {
        let shift = scale - self.scale;
        unit + 1 < self.units_at(scale)
            || below(&(BigUint::from(1u8) << shift), random)
                .is_some_and(|point| (BigUint::from(unit) << shift) + point < self.units.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_exact_or_only_just_too_great() {
        let (mut exact, mut rounded) = ([1u8, 1].map(BigUint::from), [Rounded::ONE; 2]);
        for _ in 0..1000 {
            exact = [exact[1].clone(), &exact[0] + &exact[1]];
            rounded = [rounded[1], Rounded::sum(rounded.into_iter())];
            let excess = (BigUint::from(rounded[1].units) << rounded[1].scale) - &exact[1];
            assert!(excess <= &exact[1] >> 50 && (rounded[1].scale > 0 || excess == BigUint::ZERO));
            assert_eq!(
                exact[1].clone().min(Rounded::EXACT.into()),
                rounded[1].capped().min(Rounded::EXACT).into()
            );
        }
    }

    #[test]
    fn the_last_unit_is_covered_by_just_the_share_that_it_has() {
        // At a scale of 3, its 19 fill two units and three eighths of one more.
        let count = Rounded { units: 19, scale: 0 };
        let covered =
            |unit| (0..8u64).filter(|point| count.covers(unit, 3, &mut || point << 28)).count();
        assert_eq!((count.units_at(3), [0, 1, 2].map(covered)), (3, [8, 8, 3]));
    }
}
