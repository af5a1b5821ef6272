//! Large primes, and the prime powers of a modulus.

use num_integer::gcd;
use primal_check::miller_rabin as is_prime;

use crate::numbers::Modulus;

/// The primes below 2^63, from the top.
pub(super) fn large_primes() -> impl Iterator<Item = u64> {
    // Finding the first few would be a fifth of the work of a small generating function.
    let known = [25, 165, 259, 301, 375, 387, 391, 409, 457, 471].map(|gap| (1 << 63) - gap);
    let below = (1..known[known.len() - 1]).rev();
    known.into_iter().chain(below.filter(|&it| small_divisor(it).is_none() && is_prime(it)))
}

fn small_divisor(number: u64) -> Option<u64> {
    [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().find(|&p| number.is_multiple_of(p))
}

/// One of the coprime parts of a modulus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimePower {
    pub(crate) prime: u64,
    pub(crate) exponent: u32,
    pub(crate) modulus: Modulus,
}

impl PrimePower {
    pub(crate) fn new(prime: u64, exponent: u32) -> Self {
        Self { prime, exponent, modulus: Modulus::new(prime.pow(exponent)) }
    }

    /// The residue of the prime to the power `times`.
    #[inline]
    pub(crate) fn power(self, times: u64) -> u64 {
        if times < self.exponent.into() { self.prime.pow(times as u32) } else { 0 }
    }

    /// The digits of a number in the base of the prime.
    pub(crate) fn digits(self, number: u128) -> f64 {
        f64::from(number.max(1).ilog(self.prime.into()) + 1)
    }

    /// How often the prime divides a number that is not 0, and what is left.
    #[inline]
    pub(crate) fn strip(self, mut number: u64) -> (u32, u64) {
        let mut times = 0;
        while number >= self.prime && number.is_multiple_of(self.prime) {
            (times, number) = (times + 1, number / self.prime);
        }
        (times, number)
    }
}

/// The prime powers whose product is `number`, which is not 0.
pub(crate) fn prime_powers(mut number: u64) -> Vec<PrimePower> {
    let mut powers = Vec::new();
    while number > 1 {
        let mut prime = number;
        while !is_prime(prime) {
            prime = proper_divisor(prime);
        }
        let (exponent, rest) = PrimePower::new(prime, 1).strip(number);
        powers.push(PrimePower::new(prime, exponent));
        number = rest;
    }
    powers
}

/// Splits a composite by Pollard's rho method with Brent's cycle search: about a millisecond at most.
fn proper_divisor(composite: u64) -> u64 {
    if let Some(prime) = small_divisor(composite) {
        return prime;
    }
    let modulus = Modulus::new(composite);
    let (mut constant, mut anchor, mut value, mut gaps, mut steps) = (1, 0, 0, 1, 0u64);
    loop {
        steps += 1;
        value = modulus.add(modulus.mul(value, value), constant);
        let product = modulus.mul(gaps, u64::abs_diff(anchor, value));
        if product == 0 || steps.is_multiple_of(64) {
            match gcd(gaps, composite) {
                1 => {}
                divisor => return divisor,
            }
        }
        if product == 0 {
            // The cycle closed modulo every prime at once, so try another map.
            (constant, anchor, value, steps) = (constant + 1, 0, 0, 0);
        } else {
            gaps = product;
        }
        if steps.is_power_of_two() {
            anchor = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{moduli, seeded};

    #[test]
    fn strong_pseudoprimes_are_exposed() {
        for composite in [2047, 3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051] {
            assert!(!is_prime(composite));
        }
        assert!(is_prime(u64::MAX - 58));
    }

    #[test]
    fn the_large_primes_are_those_that_pass_the_test() {
        let tested = (1..1 << 63).rev().filter(|&number| is_prime(number));
        assert!(large_primes().take(20).eq(tested.take(20)));
    }

    fn assert_splits(number: u64) {
        let powers = prime_powers(number);
        let product: u64 = powers.iter().map(|power| power.modulus.get()).product();
        assert_eq!(product, number);
        for power in powers {
            assert!(is_prime(power.prime));
            assert_ne!(number / power.modulus.get() % power.prime, 0);
        }
    }

    #[test]
    fn products_of_few_primes_split() {
        let primes = Vec::from_iter((0..400).filter(|&number| is_prime(number)));
        for (p, q) in primes.iter().flat_map(|p| primes.iter().map(move |q| (p, q))) {
            assert_splits(p * q);
            assert_splits(p * p * q);
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_word_splits(number in moduli()) {
            assert_splits(number);
        }
    }
}
