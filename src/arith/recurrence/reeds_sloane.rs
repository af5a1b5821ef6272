//! The shortest recurrence modulo a prime power, by Reeds and Sloane's method.
//!
//! It keeps a shortest denominator for each constant term `1, p, p², …`. One that mispredicts a
//! term, by an amount called the discrepancy, is corrected with an earlier one whose discrepancy
//! divides that. Modulo a prime there is only one of each, and this is Berlekamp and Massey's method.

use crate::arith::primes::PrimePower;
use crate::error::Result;
use crate::kernels::{add_scaled, dot};
use crate::limits::{self, Buffer};

/// A denominator that once mispredicted a term.
struct Failure {
    denominator: Buffer<u64>,
    /// The index of that term.
    index: usize,
    /// How often the prime divides the discrepancy.
    valuation: u32,
    /// The inverse of the rest of the discrepancy.
    inverse: u64,
}

impl Failure {
    /// The length of this denominator once it is shifted to meet the term at `index`.
    fn len_at(&self, index: usize) -> usize {
        self.denominator.len() + index - self.index
    }
}

/// The time for each power of the prime, given twice `order` terms.
pub(super) fn nanoseconds(order: f64) -> f64 {
    order * (300.0 + 2.0 * order)
}

/// The denominator of least order that fits `terms`. It starts with 1, and its length is one more
/// than its order.
pub(super) fn shortest_denominator(terms: &[u64], part: PrimePower) -> Result<Buffer<u64>> {
    let modulus = part.modulus;
    let mut denominators = (0..part.exponent)
        .map(|times| Buffer::filled(1, part.power(times.into())))
        .collect::<Result<Vec<_>>>()?;
    // For each valuation, the failure that lengthens a denominator least.
    let mut failures: Vec<Option<Failure>> = denominators.iter().map(|_| None).collect();
    let reversed = Buffer::collect(terms.iter().rev().copied())?;
    let mut fresh = Vec::new();
    for index in 0..terms.len() {
        for denominator in &mut denominators {
            let discrepancy = dot(modulus, denominator, &reversed[terms.len() - 1 - index..]);
            if discrepancy == 0 {
                continue;
            }
            let (valuation, unit) = part.strip(discrepancy);
            let dividing = failures[..=valuation as usize].iter().flatten();
            let earlier = dividing.min_by_key(|failure| failure.len_at(index));
            // With no such failure, the order grows so far that the term belongs to the numerator.
            let len = earlier.map_or(index + 2, |earlier| earlier.len_at(index));
            if len > denominator.len() {
                let mut failed = Buffer::with_capacity(denominator.len())?;
                failed.extend_from_slice(denominator)?;
                fresh.push(Failure {
                    denominator: failed,
                    index,
                    valuation,
                    inverse: modulus.inverse(unit),
                });
                denominator.resize(len, 0)?;
            }
            if let Some(earlier) = earlier {
                let ratio = modulus
                    .mul(earlier.inverse, discrepancy / part.power(earlier.valuation.into()));
                let shifted = &mut denominator[index - earlier.index..];
                add_scaled(modulus, shifted, &earlier.denominator, modulus.neg(ratio));
            }
        }
        for failure in fresh.drain(..) {
            let best = &mut failures[failure.valuation as usize];
            if best.as_ref().is_none_or(|best| failure.len_at(index) < best.len_at(index)) {
                *best = Some(failure);
            }
        }
        limits::progress((index as f64 / terms.len() as f64).powi(2))?;
    }
    Ok(denominators.swap_remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `len` digits of `code` in base `radix`.
    fn digits(code: u64, radix: u64, len: usize) -> Vec<u64> {
        (0..len as u32).map(|at| code / radix.pow(at) % radix).collect()
    }

    #[test]
    fn no_short_sequence_has_a_shorter_recurrence() {
        for (prime, exponent, len) in
            [(2, 1, 10), (3, 1, 6), (2, 2, 7), (2, 3, 5), (3, 2, 4), (2, 4, 4)]
        {
            let part = PrimePower::new(prime, exponent);
            let radix = part.modulus.get();
            for terms in (0..radix.pow(len as u32)).map(|code| digits(code, radix, len)) {
                let fits =
                    |q: &[u64]| (q.len()..=len).all(|n| part.modulus.cross(q, &terms[..n]) == 0);
                let found = shortest_denominator(&terms, part).unwrap();
                assert!(found[0] == 1 && fits(&found));
                if let Some(order) = found.len().checked_sub(2) {
                    let codes = 0..radix.pow(order as u32);
                    let mut shorter = codes.map(|code| digits(code * radix + 1, radix, order + 1));
                    assert!(!shorter.any(|q| fits(&q)), "{terms:?} modulo {radix}");
                }
            }
        }
    }
}
