//! The product of `v²` consecutive residues modulo a prime in time `v log v`, by the method of
//! Bostan, Gaudry and Schost.
//!
//! Lay them out in rows of `v`. The product of the first `d` in row `x` is a polynomial of degree `d`
//! in `x`, known by its values on rows 0 to `d`. Lagrange's formula moves those samples to any other
//! points in one convolution, and that is enough to double `d`.

use std::iter::once;

use crate::arith::polynomial::Polynomials;
use crate::arith::primes::PrimePower;
use crate::error::Result;
use crate::limits::{self, Buffer};
use crate::numbers::Modulus;

/// Below this side a plain loop is as fast, and above the other the transforms leave the cache.
const SIDES: [usize; 2] = [1 << 10, 1 << 20];

/// The side of the largest square that is worth taking from `count` units, and fits in memory.
#[inline]
pub(super) fn side(count: u64, part: PrimePower) -> Option<usize> {
    if part.exponent > 1 || count < (SIDES[0] as u64).pow(2) {
        return None;
    }
    let sides = (SIDES[0].ilog2()..=SIDES[1].ilog2()).rev().map(|bits| 1 << bits);
    sides.into_iter().find(|&side| {
        let bytes = 2.0 * Polynomials::bytes(side as f64 + 1.0, part.prime);
        side as u64 * (side as u64 + 2) <= count && bytes < limits::available() as f64
    })
}

/// The time to take `count` units, a square at a time.
pub(super) fn nanoseconds(count: f64, prime: u64) -> f64 {
    let side = count.sqrt().clamp(SIDES[0] as f64, SIDES[1] as f64);
    6.0 * (count / (side * side)).max(2.0) * Polynomials::nanoseconds(side, prime)
}

/// The product of the `side²` residues above `after`. The side is a power of two, and
/// `side · (side + 2)` is below the prime, which keeps new points apart from the samples.
pub(super) fn square_product(after: u64, side: usize, prime: Modulus) -> Result<u64> {
    let width = side as u64;
    let mut rows = Buffer::collect([after + 1, after + 1 + width])?;
    for degree in (0..side.ilog2()).map(|bits| 1 << bits) {
        let mut samples = Samples::new(&rows, prime)?;
        // A row's next `degree` residues are the first ones of a row this much further on.
        let offset = prime.mul(degree, prime.inverse(width));
        let later = samples.moved_to(degree + 1)?;
        let next = samples.moved_to(offset)?;
        let later_next = samples.moved_to(prime.add(offset, degree + 1))?;
        let halves = rows.iter().chain(later.iter()).zip(next.iter().chain(later_next.iter()));
        let doubled = halves.map(|(&a, &b)| prime.mul(a, b));
        rows = Buffer::collect(doubled.take(2 * degree as usize + 1))?;
    }
    Ok(rows[..side].iter().fold(1, |a, &b| prime.mul(a, b)))
}

/// A polynomial's values at 0 to its degree, each divided by its distances to the other points.
struct Samples {
    weighted: Buffer<u64>,
    ring: Polynomials,
    prime: Modulus,
}

impl Samples {
    fn new(values: &[u64], prime: Modulus) -> Result<Self> {
        let degree = values.len() - 1;
        let [_, inverses] = running_products(1, degree, prime)?;
        let weighted = values.iter().enumerate().map(|(at, &value)| {
            let size = prime.mul(value, prime.mul(inverses[at], inverses[degree - at]));
            if (degree - at) % 2 == 1 { prime.neg(size) } else { size }
        });
        Ok(Self {
            weighted: Buffer::collect(weighted)?,
            ring: Polynomials::new(2 * degree + 1, prime)?,
            prime,
        })
    }

    /// The values at as many points from `first` on.
    fn moved_to(&mut self, first: u64) -> Result<Buffer<u64>> {
        let (prime, degree) = (self.prime, self.weighted.len() - 1);
        let least_gap = prime.sub(first, degree as u64);
        let [products, inverses] = running_products(least_gap, 2 * degree + 1, prime)?;
        let reciprocals = (0..=2 * degree).map(|at| prime.mul(products[at], inverses[at + 1]));
        let reciprocals = Buffer::collect(reciprocals)?;
        let sums = self.ring.product(&self.weighted, &reciprocals, degree..=2 * degree)?;
        let all_gaps = |at: usize| prime.mul(products[at + degree + 1], inverses[at]);
        Buffer::collect((0..=degree).map(|at| prime.mul(sums[at], all_gaps(at))))
    }
}

/// The products of the first 0 to `count` residues from `first`, and their inverses.
fn running_products(first: u64, count: usize, prime: Modulus) -> Result<[Buffer<u64>; 2]> {
    let factors = (0..count as u64).map(|step| prime.add(first, step));
    let times = |product: &mut u64, factor| {
        *product = prime.mul(*product, factor);
        Some(*product)
    };
    let products = Buffer::collect(once(1).chain(factors.clone()).scan(1, times))?;
    let downwards = once(1).chain(factors.rev()).scan(prime.inverse(products[count]), times);
    let mut inverses = Buffer::collect(downwards)?;
    inverses.reverse();
    Ok([products, inverses])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::binomial;

    #[test]
    fn squares_match_a_loop() {
        for (prime, side) in [(11, 2), (29, 4), (83, 8), (66_067, 256), (u64::MAX - 58, 512)] {
            let (modulus, area) = (Modulus::new(prime), (side * side) as u64);
            for after in [0, 3, prime - area - 1] {
                let expected = (after + 1..=after + area).fold(1, |a, b| modulus.mul(a, b));
                assert_eq!(square_product(after, side, modulus), Ok(expected));
            }
        }
    }

    #[test]
    fn the_row_before_a_prime_alternates() {
        let prime = 1_000_000_007;
        let middle = binomial(u128::from(prime) - 1, 50_000_001, Some(prime));
        assert_eq!(middle, Ok((prime - 1).into()));
    }
}
