//! Recurrences over the integers: the least one that fits, its fraction, and far terms.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

use super::reeds_sloane::{self, shortest_denominator};
use crate::arith::primes::large_primes;
use crate::arith::product::{most_bits, square};
use crate::arith::{
    Congruences, Cost, PrimePower, multiply_nanoseconds, multiply_signed, product_bytes, residues,
};
use crate::error::Result;
use crate::limits::{self, Reservation};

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
            *coefficient += multiply_signed(factor, term)?;
        }
    }
    Ok((trimmed(numerator), trimmed(denominator)))
}

fn trimmed(mut coefficients: Vec<BigInt>) -> Vec<BigInt> {
    let degree = coefficients.iter().rposition(|coefficient| !coefficient.is_zero());
    coefficients.truncate(degree.unwrap_or(0) + 1);
    coefficients
}

/// The term at `index`, by Fiduccia's method.
///
/// Shifting the sequence is multiplying by `x` modulo its characteristic polynomial. So if `x^h`
/// leaves the remainder `r`, then the term at `h + i` is the sum of `r[j] · term[i + j]`.
pub(super) fn nth_term(terms: &[BigUint], index: u64) -> Result<BigUint> {
    let denominator = limits::stage(0.0, 0.2, || least_denominator(terms))?;
    let order = denominator.len() - 1;
    if order == 0 {
        return Ok(BigUint::ZERO);
    }
    let lower = Vec::from_iter(denominator.iter().enumerate().skip(1).filter(|it| !it.1.is_zero()));
    let remainder = limits::stage(0.2, 0.7, || power_of_linear(0, index / 2, order, &lower))?;
    let _held = limits::reserve(u128::from(most_bits(&remainder) / 8) * (order as u128 + 4))?;
    let mut total = BigInt::ZERO;
    for (i, weight) in remainder.iter().enumerate() {
        let mut halfway = BigInt::ZERO;
        for (weight, term) in remainder.iter().zip(&terms[i + (index % 2) as usize..]) {
            halfway += multiply_signed(weight, term)?;
        }
        total += multiply_signed(weight, halfway.magnitude())?;
        limits::progress(0.7 + 0.3 * i as f64 / order as f64)?;
    }
    Ok(total.into_parts().1)
}

pub(super) fn cost(order: f64, index: u64, bits_per_term: f64) -> Cost {
    let doublings = (index as f64 + 2.0).log2();
    let first_words = order * bits_per_term / 32.0 + 1.0;
    let half_bits = index as f64 * bits_per_term / 2.0 + doublings;
    let search =
        (1.5 * first_words) * (reeds_sloane::nanoseconds(order) + 4.0 * order * first_words);
    let reductions = order * order * (30.0 * doublings + half_bits / 64.0 * (2.0 + first_words));
    Cost {
        nanoseconds: 5000.0 + search + reductions + 2.0 * multiply_nanoseconds(order * half_bits),
        bytes: jump_bytes(order, half_bits) + 16.0 * order * first_words,
    }
}

/// The memory to reach a remainder whose coefficients have `bits`.
fn jump_bytes(order: f64, bits: f64) -> f64 {
    1.5 * product_bytes(2.0 * order * bits)
}

/// The denominator of least order over the integers, from its residues modulo large primes.
///
/// A prime can only shorten it, and few do, so only the longest seen are combined. The result
/// predicts every term modulo their product. Once that exceeds any possible error, it is exact.
fn least_denominator(terms: &[BigUint]) -> Result<Vec<BigInt>> {
    let term_bits = terms.iter().map(BigUint::bits).max().unwrap_or(0);
    let _held = limits::reserve(u128::from(term_bits / 8 + 32) * terms.len() as u128)?;
    let mut known = Congruences::new(0);
    for part in large_primes().map(|prime| PrimePower::new(prime, 1)) {
        let residues = residues(terms.iter(), part.modulus)?;
        let found = limits::stage(0.0, 0.0, || shortest_denominator(&residues, part))?;
        if found.len() > known.least.len() {
            known = Congruences::new(found.len());
        }
        if found.len() == known.least.len() {
            known.add(&found, part.prime)?;
        }
        let spare_bits = known.period.bits().saturating_sub(term_bits + 1);
        if spare_bits > 0
            && spare_bits > most_bits(&known.signed()) + u64::from(known.least.len().ilog2())
        {
            break;
        }
        limits::progress(known.period.bits() as f64 / (1.5 * term_bits as f64 + 64.0))?;
    }
    Ok(known.signed())
}

/// The remainder of `(x + constant)^exponent` by the sum of `x^order` and of `factor · x^(order - gap)`
/// for each `(gap, factor)` in `lower`.
pub(crate) fn power_of_linear(
    constant: u32,
    exponent: u64,
    order: usize,
    lower: &[(usize, &BigInt)],
) -> Result<Vec<BigInt>> {
    let mut remainder = vec![BigInt::from(1)];
    let mut held = Reservation::new();
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        remainder = square(&remainder)?;
        held.resize(u128::from(most_bits(&remainder) / 8) * remainder.len() as u128)?;
        if exponent >> bit & 1 == 1 {
            remainder.insert(0, BigInt::ZERO);
            for power in (1..remainder.len()).filter(|_| constant > 0) {
                let term = multiply_signed(&remainder[power], &constant.into())?;
                remainder[power - 1] += term;
            }
        }
        while remainder.len() > order
            && let Some(top) = remainder.pop()
        {
            let power = remainder.len();
            for &(gap, factor) in lower {
                let product = multiply_signed(&top, factor.magnitude())?;
                remainder[power - gap] += if factor.is_negative() { product } else { -product };
            }
        }

        // With no root outside the unit circle, the coefficients stay below a polynomial. Far
        // above it they grow exponentially, and their final size can be told now.
        let (reached, bits) = (exponent >> bit, most_bits(&remainder));
        if bits > 64 + 4 * order as u64 * u64::from(reached.ilog2() + 2) {
            let final_bits = bits as f64 * exponent as f64 / reached as f64;
            limits::afford((0.7 * jump_bytes(order as f64, final_bits)) as u128)?;
        }
        limits::progress(reached as f64 / exponent as f64)?;
    }
    Ok(remainder)
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{graphs, seeded, walks};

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

    #[test]
    fn a_prime_that_hides_a_root_is_outvoted() {
        for hidden in large_primes().take(2) {
            let term = |n: u32| BigUint::from(3u32).pow(n) * hidden + 1u32;
            let terms = [0, 1, 2, 3].map(term);
            let denominator = least_denominator(&terms);
            assert_eq!(denominator, Ok([1, -4, 3].map(BigInt::from).to_vec()));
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
