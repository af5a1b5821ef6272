//! Exact binomials, as a balanced product of factors that are found without a long division.

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;

use crate::arith::{Cost, multiply_nanoseconds, product, product_bytes};
use crate::error::{Error, Result};
use crate::limits::{self, Buffer, tick};

/// Up to this many times `k`, it is cheaper to sieve all the way to `n`.
const SIEVE_RATIO: u128 = 24;

/// An upper bound on the bits of `C(n, k)`, by entropy. It is tight but for half the bits of `k`.
pub(crate) fn binomial_bits(n: u128, k: u128) -> f64 {
    let (small, large) = (k.min(n - k) as f64, k.max(n - k) as f64);
    if small == 0.0 {
        return 1.0;
    }
    let nats = small * (large / small).ln_1p() + large * (small / large).ln_1p();
    nats * std::f64::consts::LOG2_E * (1.0 + 1e-9) + 1.0
}

pub(super) fn cost(n: u128, k: u128) -> Cost {
    let bits = binomial_bits(n, k);
    if bits < 120.0 {
        return Cost { nanoseconds: 30.0 + 5.0 * k as f64, bytes: 0.0 };
    }
    let rounds = (bits / 10_000.0).max(2.0).log2();
    let (sieving, window_bytes) = if n <= SIEVE_RATIO * k {
        (2.0 * n as f64, 0.0)
    } else {
        (50.0 * k as f64, 17.0 * k as f64)
    };
    Cost {
        nanoseconds: 500.0 + sieving + 0.6 * rounds * multiply_nanoseconds(bits / 2.0),
        bytes: product_bytes(bits).max(window_bytes + bits / 8.0),
    }
}

/// `C(n, k)` for `k ≤ n / 2`.
pub(super) fn binomial(n: u128, k: u128) -> Result<BigUint> {
    if let Some(value) = (1..=k).try_fold(1u128, |it, i| Some(it.checked_mul(n - k + i)? / i)) {
        return Ok(value.into());
    }
    // Any `k` that passes this fits in a word.
    limits::afford(cost(n, k).bytes as u128)?;
    let mut factors = Factors::new();
    let held = limits::reserve(binomial_bits(n, k) as u128 / 8)?;
    limits::stage(0.0, 0.3, || match u64::try_from(n) {
        Ok(word) if n <= SIEVE_RATIO * k => by_primes(word, k as u64, &mut factors),
        _ => by_cancelling(n, k, &mut factors),
    })?;
    drop(held);
    limits::stage(0.3, 1.0, || product(factors.finish(), None))
}

/// Legendre's formula gives each prime's exponent.
fn by_primes(n: u64, k: u64, factors: &mut Factors) -> Result<()> {
    for_each_prime(n, |prime| {
        let (mut n, mut k, mut rest) = (n, k, n - k);
        while n >= prime {
            (n, k, rest) = (n / prime, k / prime, rest / prime);
            if n > k + rest {
                factors.push(prime);
            }
        }
        Ok(())
    })
}

/// Cancels `k!` from the `k` numbers up to `n`, a prime at a time.
fn by_cancelling(n: u128, k: u128, factors: &mut Factors) -> Result<()> {
    let first = n - k + 1;
    let mut window = Buffer::collect(first..=n)?;
    for_each_prime(k as u64, |prime| {
        // Any `k` numbers in a row hold as many multiples of a prime power as 1 to `k` do.
        let prime = u128::from(prime);
        let mut power = prime;
        while power <= k {
            let skipped = (power - 1 - (first - 1) % power) as usize;
            let multiples = window[skipped..].iter_mut().step_by(power as usize);
            for multiple in multiples.take((k / power) as usize) {
                *multiple /= prime;
                tick(2)?;
            }
            power *= prime;
        }
        Ok(())
    })?;
    window.iter().try_for_each(|&rest| {
        match u64::try_from(rest) {
            Ok(word) => factors.push(word),
            Err(_) => factors.push_wide(rest),
        }
        tick(4)
    })
}

/// Visits the primes up to `limit`, which is at least 2, by a segmented sieve of Eratosthenes.
/// That of `primal-sieve` is faster, but cannot be interrupted.
fn for_each_prime(limit: u64, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
    const SEGMENT: usize = 1 << 18;
    let needed = u128::from(limit / 16);
    let _held = limits::reserve(needed)?;
    // Bit `i` stands for `2i + 1`, but bit 0 for the prime 2.
    let len =
        isize::try_from(limit.div_ceil(2)).map_err(|_| Error::OutOfMemory { needed })? as usize;
    let mut composite = FixedBitSet::with_capacity(len);
    for first in (0..len).step_by(SEGMENT) {
        limits::progress(first as f64 / len as f64)?;
        for odd in (3..=limit.isqrt() as usize).step_by(2) {
            if !composite[odd / 2] {
                let multiples =
                    (first / odd).max(odd / 2) * odd + odd / 2..len.min(first + SEGMENT);
                multiples.step_by(odd).for_each(|multiple| composite.insert(multiple));
            }
        }
    }
    composite.zeroes().try_for_each(|bit| tick(4).and_then(|()| visit((2 * bit as u64 + 1).max(2))))
}

/// Gathers small factors into the leaves of a product tree.
struct Factors {
    word: u64,
    leaf: BigUint,
    leaves: Vec<BigUint>,
}

impl Factors {
    /// Just under a power of two, so that products of leaves fill their transforms.
    const LEAF_BITS: u64 = 2048 - 72;

    fn new() -> Self {
        Self { word: 1, leaf: 1u32.into(), leaves: Vec::new() }
    }

    #[inline]
    fn push(&mut self, factor: u64) {
        self.word = self.word.checked_mul(factor).unwrap_or_else(|| {
            self.push_wide(self.word.into());
            factor
        });
    }

    fn push_wide(&mut self, factor: u128) {
        self.leaf *= factor;
        if self.leaf.bits() > Self::LEAF_BITS {
            self.leaves.push(std::mem::replace(&mut self.leaf, 1u32.into()));
        }
    }

    fn finish(mut self) -> Vec<BigUint> {
        self.leaves.push(self.leaf * self.word);
        self.leaves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_and_the_test_agree() {
        for limit in (2..130).chain([65_536, 65_537, 65_539, 1_000_000]) {
            let mut tested = (0..=limit).filter(|&number| primal_check::miller_rabin(number));
            let is_next = |prime| tick(0).map(|()| assert_eq!(tested.next(), Some(prime)));
            assert_eq!((for_each_prime(limit, is_next), tested.next()), (Ok(()), None));
        }
    }
}
