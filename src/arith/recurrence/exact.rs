//! Exact far terms: the least recurrence over the integers, and Fiduccia's jump.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{residues, shortest};
use crate::arith::Cost;
use crate::arith::polynomial::{most_bits, square};
use crate::arith::primes::{PrimePower, large_primes};
use crate::arith::product::{multiply, multiply_nanoseconds, product_bytes};
use crate::error::Result;
use crate::limits::{self, Reservation, tick};

/// Shifting the sequence is multiplying by `x` modulo its characteristic polynomial. So if `x^h`
/// leaves the remainder `r`, then the term at `h + i` is the sum of `r[j] · term[i + j]`.
pub(super) fn nth_term(terms: &[BigUint], index: u64) -> Result<BigUint> {
    let denominator = limits::stage(0.0, 0.2, || least_denominator(terms))?;
    let order = denominator.len() - 1;
    if order == 0 {
        return Ok(BigUint::ZERO);
    }
    let remainder = limits::stage(0.2, 0.7, || power_of_x(index / 2, &denominator))?;
    let _held = limits::reserve(u128::from(most_bits(&remainder) / 8) * (order as u128 + 4))?;
    let mut total = BigInt::ZERO;
    for (i, weight) in remainder.iter().enumerate() {
        let mut halfway = BigInt::ZERO;
        for (weight, term) in remainder.iter().zip(&terms[i + (index % 2) as usize..]) {
            halfway += times(weight, term)?;
        }
        total += times(weight, halfway.magnitude())?;
        limits::progress(0.7 + 0.3 * i as f64 / order as f64)?;
    }
    Ok(total.into_parts().1)
}

pub(super) fn cost(order: f64, index: u64, bits_per_term: f64) -> Cost {
    let doublings = (index as f64 + 2.0).log2();
    let first_words = order * bits_per_term / 32.0 + 1.0;
    let half_bits = index as f64 * bits_per_term / 2.0 + doublings;
    let search = (1.5 * first_words) * (shortest::nanoseconds(order) + 4.0 * order * first_words);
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

pub(super) fn times(signed: &BigInt, unsigned: &BigUint) -> Result<BigInt> {
    if signed.bits() > 1 << 12 {
        limits::check()?;
    }
    let size = multiply(signed.magnitude(), unsigned)?;
    Ok(BigInt::from_biguint(signed.sign(), size))
}

/// The denominator of least order over the integers, from its residues modulo large primes.
///
/// A prime can only shorten it, and few do, so only the longest seen are combined. The result
/// predicts every term modulo their product. Once that exceeds any possible error, it is exact.
pub(super) fn least_denominator(terms: &[BigUint]) -> Result<Vec<BigInt>> {
    let term_bits = terms.iter().map(BigUint::bits).max().unwrap_or(0);
    let _held = limits::reserve(u128::from(term_bits / 8 + 32) * terms.len() as u128)?;
    let (mut denominator, mut period) = (Vec::new(), BigUint::ZERO);
    for prime in large_primes() {
        let part = PrimePower::new(prime, 1);
        let modulus = part.modulus;
        let residues = residues(terms, modulus)?;
        let found = limits::stage(0.0, 0.0, || shortest::shortest_denominator(&residues, part))?;
        if found.len() < denominator.len() {
            continue;
        }
        if found.len() > denominator.len() {
            (denominator, period) = (vec![BigInt::ZERO; found.len()], 1u32.into());
        }
        let inverse = modulus.inverse(modulus.reduce_big(&period));
        let stride = BigInt::from(period);
        for (coefficient, &residue) in denominator.iter_mut().zip(found.iter()) {
            let size = modulus.reduce_big(coefficient.magnitude());
            let known = if *coefficient < BigInt::ZERO { modulus.neg(size) } else { size };
            // Digits of either sign keep the coefficient as near to 0 as it can be.
            let digit = modulus.mul(modulus.sub(residue, known), inverse) as i64;
            *coefficient +=
                &stride * (digit - if digit > prime as i64 / 2 { prime as i64 } else { 0 });
        }
        period = stride.into_parts().1 * prime;
        let error_bits = term_bits + most_bits(&denominator) + u64::from(found.len().ilog2()) + 1;
        if period.bits() > error_bits {
            break;
        }
        limits::progress(period.bits() as f64 / error_bits as f64)?;
    }
    Ok(denominator)
}

/// The remainder of `x^exponent` by the denominator's reverse.
fn power_of_x(exponent: u64, denominator: &[BigInt]) -> Result<Vec<BigInt>> {
    let order = denominator.len() - 1;
    let mut remainder = vec![BigInt::from(1)];
    let mut held = Reservation::new();
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        remainder = square(&remainder)?;
        held.resize(u128::from(most_bits(&remainder) / 8) * remainder.len() as u128)?;
        if exponent >> bit & 1 == 1 {
            remainder.insert(0, BigInt::ZERO);
        }
        while remainder.len() > order
            && let Some(top) = remainder.pop()
        {
            let lower = remainder.iter_mut().rev().zip(&denominator[1..]);
            for (coefficient, factor) in lower.filter(|(_, factor)| !factor.is_zero()) {
                tick(8)?;
                let product = times(&top, factor.magnitude())?;
                if *factor < BigInt::ZERO {
                    *coefficient += product;
                } else {
                    *coefficient -= product;
                }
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
    use super::*;

    #[test]
    fn a_prime_that_hides_a_root_is_outvoted() {
        for hidden in large_primes().take(2) {
            let term = |n: u32| BigUint::from(3u32).pow(n) * hidden + 1u32;
            let terms = [0, 1, 2, 3].map(term);
            let denominator = least_denominator(&terms);
            assert_eq!(denominator, Ok([1, -4, 3].map(BigInt::from).to_vec()));
        }
    }
}
