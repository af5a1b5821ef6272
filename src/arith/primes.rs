//! Primes: testing, sieving, and splitting a word into prime powers.

use crate::error::Result;
use crate::limits::{self, Buffer};
use crate::numbers::{Modulus, gcd};

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The Miller–Rabin test, with bases that are known to expose every composite word.
pub(super) fn is_prime(number: u64) -> bool {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&p| number.is_multiple_of(p)) {
        return number == prime;
    }
    if number < 41 * 41 {
        return number > 1;
    }
    let bases: &[u64] = match number {
        ..4_759_123_141 => &[2, 7, 61],
        _ => &SMALL_PRIMES,
    };
    let (modulus, twos) = (Modulus::new(number), (number - 1).trailing_zeros());
    bases.iter().all(|&base| {
        let odd_power = modulus.pow(base, (number - 1) >> twos);
        let squares = std::iter::successors(Some(odd_power), |&x| Some(modulus.mul(x, x)));
        odd_power == 1 || squares.take(twos as usize).any(|x| x == number - 1)
    })
}

/// The primes below 2^63, from the top.
pub(super) fn large_primes() -> impl Iterator<Item = u64> {
    (1..1 << 63).rev().filter(|&number| is_prime(number))
}

/// One of the coprime parts of a modulus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimePower {
    pub(super) prime: u64,
    pub(super) exponent: u32,
    pub(crate) modulus: Modulus,
}

impl PrimePower {
    pub(super) fn new(prime: u64, exponent: u32) -> Self {
        Self { prime, exponent, modulus: Modulus::new(prime.pow(exponent)) }
    }

    /// The residue of the prime to the power `times`.
    #[inline]
    pub(super) fn power(self, times: u64) -> u64 {
        if times < self.exponent.into() { self.prime.pow(times as u32) } else { 0 }
    }

    /// How often the prime divides a number that is not 0, and what is left.
    #[inline]
    pub(super) fn strip(self, mut number: u64) -> (u32, u64) {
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
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&p| composite.is_multiple_of(p)) {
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

/// Visits the primes up to `limit` in order, by a sieve of odd numbers that stays in the cache.
pub(super) fn for_each_prime(limit: u64, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
    const SEGMENT: u64 = 1 << 15;
    if limit < 2 {
        return Ok(());
    }
    visit(2)?;
    // Place `i` stands for `2i + 1`. Each sieving prime keeps the place of its next multiple.
    let places = limit.div_ceil(2);
    let mut sieving: Buffer<(u64, u64)> = Buffer::new();
    let mut segment = vec![true; places.min(SEGMENT) as usize];
    for first in (1..places).step_by(SEGMENT as usize) {
        limits::progress(first as f64 / places as f64)?;
        let segment = &mut segment[..(places - first).min(SEGMENT) as usize];
        let strike = |segment: &mut [bool], prime: u64, next: u64| {
            let mut place = next - first;
            while place < segment.len() as u64 {
                segment[place as usize] = false;
                place += prime;
            }
            first + place
        };
        segment.fill(true);
        for (prime, next) in sieving.iter_mut() {
            *next = strike(segment, *prime, *next);
        }
        for place in 0..segment.len() {
            if segment[place] {
                let prime = 2 * (first + place as u64) + 1;
                if prime.saturating_mul(prime) <= limit {
                    sieving.push((prime, strike(segment, prime, prime * prime / 2)))?;
                }
                visit(prime)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{moduli, seeded};

    fn sieved(limit: u64) -> Vec<u64> {
        let mut primes = Vec::new();
        let keep = |prime| {
            primes.push(prime);
            Ok(())
        };
        for_each_prime(limit, keep).unwrap();
        primes
    }

    #[test]
    fn the_sieve_and_the_test_agree() {
        for limit in (0..130).chain([65_536, 65_537, 65_539, 200_000]) {
            let tested: Vec<_> = (0..=limit).filter(|&number| is_prime(number)).collect();
            assert_eq!(sieved(limit), tested);
        }
        assert_eq!(sieved(1_000_000).len(), 78_498);
    }

    #[test]
    fn strong_pseudoprimes_are_exposed() {
        for composite in [2047, 3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051] {
            assert!(!is_prime(composite));
        }
        assert!(is_prime(u64::MAX - 58));
        assert_eq!(large_primes().next(), Some((1 << 63) - 25));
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
        let primes = sieved(400);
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
