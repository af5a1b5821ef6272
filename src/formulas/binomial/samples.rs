//! The product of `v²` consecutive residues modulo a prime in time `v log v`, by the method of
//! Bostan, Gaudry and Schost.
//!
//! Lay them out in rows of `v`. The product of the first `d` in row `x` is a polynomial of degree `d`
//! in `x`, known by its values on rows 0 to `d`. Lagrange's formula moves those samples to any other
//! points in one convolution, and that is enough to double `d`.

use super::prefix_products::PrefixProducts;
use crate::arith::{Convolver, PrimePower};
use crate::error::Result;
use crate::kernels::ntt::Product;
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
        let bytes = 96.0 * side as f64 + Convolver::cost(2.0 * side as f64, part.prime).bytes;
        side as u64 * (side as u64 + 2) <= count && bytes < limits::available() as f64
    })
}

/// The time to take `count` units, a square at a time.
pub(super) fn nanoseconds(count: f64, prime: u64) -> f64 {
    let side = count.sqrt().clamp(SIDES[0] as f64, SIDES[1] as f64);
    6.0 * (count / (side * side)).max(2.0) * Convolver::cost(2.0 * side, prime).nanoseconds
}

/// The product of the `side²` residues above `after`. The side is a power of two, and
/// `side · (side + 2)` is below the prime, which keeps new points apart from the samples.
pub(super) fn square_product(after: u64, side: usize, prime: Modulus) -> Result<u64> {
    let width = side as u64;
    let mut rows = Buffer::collect([after + 1, after + 1 + width])?;
    for degree in (0..side.ilog2()).map(|bits| 1 << bits) {
        let mut values_from = interpolate(&rows, prime)?;
        // A row's next `degree` residues are the first ones of a row this much further on.
        let offset = prime.mul(degree, prime.inverse(width));
        let (later, next) = (values_from(degree + 1)?, values_from(offset)?);
        let later_next = values_from(prime.add(offset, degree + 1))?;
        let halves = rows.iter().chain(later.iter()).zip(next.iter().chain(later_next.iter()));
        let doubled = halves.map(|(&a, &b)| prime.mul(a, b));
        rows = Buffer::collect(doubled.take(2 * degree as usize + 1))?;
    }
    Ok(prime.product(rows[..side].iter().copied()))
}

/// From a polynomial's `values` at 0 to its degree, a function that gives its values at as many
/// points from any first one.
fn interpolate(
    values: &[u64],
    prime: Modulus,
) -> Result<impl FnMut(u64) -> Result<Buffer<u64>> + use<>> {
    let degree = values.len() - 1;
    let inverses = PrefixProducts::<u64>::new((1..degree + 1).map(|it| it as u64), prime)?.inverses;
    // Each value is divided by its distances to the other points.
    let weighted = Buffer::collect(values.iter().enumerate().map(|(at, &value)| {
        let size = prime.mul(value, prime.mul(inverses[at], inverses[degree - at]));
        if (degree - at) % 2 == 1 { prime.neg(size) } else { size }
    }))?;
    let mut convolver = Convolver::new(3 * degree + 1, prime)?;
    Ok(move |first| {
        let least = prime.sub(first, degree as u64);
        let distances = (0..2 * degree + 1).map(|step| prime.add(least, step as u64));
        let PrefixProducts { products, inverses } = PrefixProducts::<u64>::new(distances, prime)?;
        let reciprocals = (0..=2 * degree).map(|at| prime.mul(products[at], inverses[at + 1]));
        convolver.multiply(Product::Plain, &weighted, &Buffer::collect(reciprocals)?)?;
        let all_distances = |at: usize| prime.mul(products[at + degree + 1], inverses[at]);
        let value = |at| prime.mul(convolver.coefficient(degree + at), all_distances(at));
        Buffer::collect((0..=degree).map(value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_match_a_loop() {
        for (prime, side) in [(11, 2), (29, 4), (83, 8), (66_067, 256), (u64::MAX - 58, 512)] {
            let (modulus, area) = (Modulus::new(prime), (side * side) as u64);
            for after in [0, 3, prime - area - 1] {
                let expected = modulus.product(after + 1..=after + area);
                assert_eq!(square_product(after, side, modulus), Ok(expected));
            }
        }
    }
}
