//! Arithmetic modulo any `u64`.

use std::hint::select_unpredictable;

use num_bigint::BigUint;

use super::wide_product;

/// `a + b` modulo `modulus`, for residues.
#[inline(always)]
pub(crate) fn add_mod(a: u64, b: u64, modulus: u64) -> u64 {
    let (wrapped, short) = a.overflowing_sub(modulus - b);
    select_unpredictable(short, wrapped.wrapping_add(modulus), wrapped)
}

/// The residue of 1, which is 0 modulo 1.
#[inline(always)]
pub(crate) fn one(modulus: u64) -> u64 {
    u64::from(modulus > 1)
}

/// `number` by the modulus, if there is one.
#[inline]
pub(crate) fn reduced(number: BigUint, modulus: Option<u64>) -> BigUint {
    match modulus {
        Some(modulus) if !u64::try_from(&number).is_ok_and(|word| word < modulus) => {
            number % modulus
        }
        _ => number,
    }
}

/// `a - b`, which is not negative unless the two are only known by a modulus.
pub(crate) fn difference(a: BigUint, b: BigUint, modulus: Option<u64>) -> BigUint {
    match modulus {
        Some(modulus) => (a + modulus - b % modulus) % modulus,
        None => a - b,
    }
}

/// A modulus with its reciprocal, so that reducing takes no division (Barrett reduction, in the
/// form of Möller and Granlund).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modulus {
    value: u64,
    /// How far the modulus moves left to fill a word.
    shift: u32,
    reciprocal: u64,
}

impl Modulus {
    /// `value` is not 0.
    pub(crate) fn new(value: u64) -> Self {
        let shift = value.leading_zeros();
        Self { value, shift, reciprocal: (u128::MAX / u128::from(value << shift)) as u64 }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> u64 {
        self.value
    }

    #[inline(always)]
    pub(crate) fn one(self) -> u64 {
        one(self.value)
    }

    #[inline(always)]
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        add_mod(a, b, self.value)
    }

    #[inline(always)]
    pub(crate) fn sub(self, a: u64, b: u64) -> u64 {
        let (difference, short) = a.overflowing_sub(b);
        select_unpredictable(short, difference.wrapping_add(self.value), difference)
    }

    #[inline(always)]
    pub(crate) fn neg(self, a: u64) -> u64 {
        self.sub(0, a)
    }

    /// A residue times any word.
    #[inline(always)]
    pub(crate) fn mul(self, residue: u64, word: u64) -> u64 {
        self.reduce_shifted(u128::from(residue << self.shift) * u128::from(word))
    }

    #[inline(always)]
    pub(crate) fn reduce(self, number: u128) -> u64 {
        match (number >> 64) as u64 {
            high if high < self.value => self.append(high, number as u64),
            high => self.append(self.append(0, high), number as u64),
        }
    }

    pub(crate) fn reduce_big(self, number: &BigUint) -> u64 {
        let words = number.iter_u64_digits().rev();
        words.fold(0, |high, word| self.append(high, word))
    }

    /// The sum of some double words, such as products, reduced only once.
    #[inline(always)]
    pub(crate) fn sum(self, terms: impl Iterator<Item = u128>) -> u64 {
        let (total, carries) = terms.fold((0u128, 0u64), |(total, carries), term| {
            let (total, carry) = total.overflowing_add(term);
            (total, carries + u64::from(carry))
        });
        let high = self.reduce(u128::from(carries) << 64 | total >> 64);
        self.append(high, total as u64)
    }

    /// The coefficient of the product of two polynomials that pairs the first of `a` with the last
    /// of `b`, and so on until either ends.
    pub(crate) fn cross(self, a: &[impl Copy + Into<u64>], b: &[u64]) -> u64 {
        let pairs = a.iter().zip(b.iter().rev());
        self.sum(pairs.map(|(&a, &b)| wide_product(a.into(), b)))
    }

    /// The product of any words, in four chains that do not wait for each other.
    #[inline]
    pub(crate) fn product(self, factors: impl IntoIterator<Item = u64>) -> u64 {
        let times = |[a, b, c, d]: [u64; 4], factor| [b, c, d, self.mul(a, factor)];
        let chains = factors.into_iter().fold([self.one(); 4], times);
        chains.into_iter().filter(|&chain| chain != 1).reduce(|a, b| self.mul(a, b)).unwrap_or(1)
    }

    /// The inverse of a residue that is coprime to the modulus. This is three times as fast as
    /// the extended gcd of `num-integer` or `num-modular`.
    pub(crate) fn inverse(self, unit: u64) -> u64 {
        // Euclid's cofactors alternate in sign, so only their sizes are kept.
        let (mut remainders, mut cofactors, mut negative) = ((self.value, unit), (0, 1), true);
        while remainders.1 != 0 {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 % remainders.1);
            cofactors = (cofactors.1, cofactors.0 + quotient * cofactors.1);
            negative = !negative;
        }
        if negative { self.neg(cofactors.0) } else { cofactors.0 }
    }

    /// The residue of `residue · 2^64 + word`.
    #[inline(always)]
    fn append(self, residue: u64, word: u64) -> u64 {
        self.reduce_shifted((u128::from(residue) << 64 | u128::from(word)) << (self.shift % 64))
    }

    /// The residue of a number below `modulus · 2^64` that was moved left by `shift`.
    #[inline(always)]
    fn reduce_shifted(self, number: u128) -> u64 {
        let divisor = self.value << self.shift;
        let guess = u128::from(self.reciprocal) * (number >> 64) + number;
        let quotient = ((guess >> 64) as u64).wrapping_add(1);
        let rest = (number as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        let rest = select_unpredictable(rest > guess as u64, rest.wrapping_add(divisor), rest);
        rest.min(rest.wrapping_sub(divisor)) >> self.shift
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{moduli, seeded};

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn agrees_with_division(value in moduli(), a: u64, b: u64, wide: u128) {
            let (modulus, m) = (Modulus::new(value), u128::from(value));
            for (a, b) in [(a % value, b % value), (value - 1, value - 1), (0, b % value)] {
                let (x, y) = (u128::from(a), u128::from(b));
                prop_assert_eq!(u128::from(modulus.add(a, b)), (x + y) % m);
                prop_assert_eq!(u128::from(modulus.sub(a, b)), (x + m - y) % m);
                prop_assert_eq!(u128::from(modulus.mul(a, !b)), x * u128::from(!b) % m);
                if num_integer::gcd(a, value) == 1 {
                    prop_assert_eq!(x * u128::from(modulus.inverse(a)) % m, 1 % m);
                }
            }
            prop_assert_eq!(u128::from(modulus.reduce(wide)), wide % m);
            prop_assert_eq!(u128::from(modulus.sum([wide; 9].into_iter())), wide % m * 9 % m);
            let big = BigUint::from(wide).pow(3);
            prop_assert_eq!(BigUint::from(modulus.reduce_big(&big)), big % value);
        }
    }
}
