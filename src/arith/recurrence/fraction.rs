//! The fraction of integer polynomials whose power series a sequence is.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::exact::{least_denominator, times};
use crate::arith::polynomial::most_bits;
use crate::error::Result;
use crate::limits::{self, tick};

/// The numerator and the denominator, from x⁰ up and in lowest terms, of the generating function of
/// a sequence that obeys a monic integer recurrence of order at most `terms.len() / 2`.
///
/// The denominator starts with 1. Neither ends with 0, but for the numerator `[0]`.
///
/// The fraction that is found gives every one of `terms` and has no greater order than the true
/// one, so the two are equal. A common factor would leave a fraction of still less order.
pub(crate) fn fraction(terms: &[BigUint]) -> Result<(Vec<BigInt>, Vec<BigInt>)> {
    let denominator = limits::stage(0.0, 0.8, || least_denominator(terms))?;
    let first = &terms[..denominator.len() - 1];
    let bits = 2 * most_bits(&denominator) + first.iter().map(BigUint::bits).max().unwrap_or(0);
    let _held = limits::reserve(u128::from(bits / 8 + 80) * denominator.len() as u128)?;

    let mut numerator = vec![BigInt::ZERO; first.len().max(1)];
    for (power, factor) in denominator.iter().enumerate().filter(|(_, factor)| !factor.is_zero()) {
        for (coefficient, term) in numerator.iter_mut().skip(power).zip(first) {
            tick(20 + (factor.bits() / 64 * term.bits() / 128) as usize)?;
            *coefficient += times(factor, term)?;
        }
    }
    Ok((trimmed(numerator), trimmed(denominator)))
}

fn trimmed(mut coefficients: Vec<BigInt>) -> Vec<BigInt> {
    let degree = coefficients.iter().rposition(|coefficient| !coefficient.is_zero());
    coefficients.truncate(degree.unwrap_or(0) + 1);
    coefficients
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;
    use proptest::prelude::*;

    use super::super::tests::{graphs, walks};
    use super::*;
    use crate::numbers::fixtures::seeded;

    /// The degree of the greatest common divisor, by Euclid's method over the rationals.
    fn shared_degree(a: &[BigInt], b: &[BigInt]) -> usize {
        let [mut a, mut b] = [a, b].map(|it| {
            it.iter().map(|c| c.to_string().parse().unwrap()).collect::<Vec<BigRational>>()
        });
        loop {
            while b.pop_if(|top| top.is_zero()).is_some() {}
            let Some((top, lower)) = b.split_last() else { return a.len() - 1 };
            while a.len() >= b.len() {
                let ratio = a.pop().unwrap() / top;
                a.iter_mut().rev().zip(lower.iter().rev()).for_each(|(a, b)| *a -= b * &ratio);
            }
            (a, b) = (b, a);
        }
    }

    #[test]
    fn known_fractions() {
        let cases: [(&[u32], &[i32], &[i32]); 7] = [
            (&[], &[0], &[1]),
            (&[0, 0, 0, 0], &[0], &[1]),
            (&[1, 1, 2, 3, 5, 8, 13], &[1], &[1, -1, -1]),
            (&[0, 0, 7, 0, 0, 0], &[0, 0, 7], &[1]),
            (&[0, 1, 4, 9, 16, 25], &[0, 1, 1], &[1, -3, 3, -1]),
            (&[5, 1, 2, 4], &[5, -9], &[1, -2]),
            (&[0, 0, 1, 0, 0, 1], &[0, 0, 1], &[1, 0, 0, -1]),
        ];
        for (terms, numerator, denominator) in cases {
            let terms: Vec<_> = terms.iter().map(|&term| term.into()).collect();
            let big = |list: &[i32]| list.iter().map(|&c| c.into()).collect();
            assert_eq!(fraction(&terms), Ok((big(numerator), big(denominator))));
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn it_predicts_and_is_in_lowest_terms(edges in graphs(), scale in 0..2u32) {
            // Heavy edges make the coefficients span several primes.
            let heavy = |row: &Vec<u32>| row.iter().map(|edge| edge << (27 * scale)).collect();
            let terms = walks(&edges.iter().map(heavy).collect::<Vec<_>>(), 40);
            let (numerator, denominator) = fraction(&terms[..2 * edges.len()])?;
            for power in 0..terms.len() {
                let pairs = denominator.iter().zip(terms[..=power].iter().rev());
                let product: BigInt = pairs.map(|(q, term)| q * BigInt::from(term.clone())).sum();
                prop_assert_eq!(&product, numerator.get(power).unwrap_or(&BigInt::ZERO));
            }
            prop_assert_eq!(&denominator[0], &1.into());
            prop_assert_eq!(shared_degree(&numerator, &denominator), 0);
        }
    }
}
