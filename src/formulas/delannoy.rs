//! Delannoy numbers: `D(a, b)` is the sum over `k` of `2^k · C(a, k) · C(b, k)`.
//!
//! Each term is the one before times `2(a - k)(b - k) / (k + 1)²`.

use std::ops::Range;

use num_bigint::BigUint;

use super::binomial::binomial_bits;
use crate::arith::{
    Cost, PrimePower, by_prime_powers, multiply, multiply_nanoseconds, prime_powers, product_bytes,
};
use crate::error::Result;
use crate::limits;
use crate::numbers::wide_product;

/// `D(a, b)`, exact or by a modulus that is not 0.
pub(super) fn number(a: u64, b: u64, modulus: Option<u64>) -> Result<BigUint> {
    let Some(modulus) = modulus else { return exact(a, b) };
    by_prime_powers(modulus, |part| {
        digit_pairs(a, b, part).map(|(a, b)| residue(a, b, part).map(BigUint::from)).product()
    })
}

pub(super) fn cost(a: u64, b: u64, modulus: Option<u64>) -> Cost {
    let Some(modulus) = modulus else {
        let (terms, bits) = (a.min(b) as f64, precision(a, b));
        return Cost {
            nanoseconds: 1000.0 + 700.0 * terms + 60.0 * multiply_nanoseconds(bits),
            bytes: 3.0 * bits + product_bytes(2.0 * bits),
        };
    };
    let terms = prime_powers(modulus)
        .into_iter()
        .flat_map(|part| digit_pairs(a, b, part).map(move |(a, b)| terms(a, b, part) as f64));
    Cost { nanoseconds: 1000.0 + 15.0 * terms.sum::<f64>(), bytes: 0.0 }
}

/// Modulo a prime, `D(a, b)` is the product of `D` over the pairs of digits (Razpet).
/// Modulo a higher power, the numbers stay whole.
fn digit_pairs(a: u64, b: u64, part: PrimePower) -> impl Iterator<Item = (u64, u64)> {
    let base = (part.exponent == 1).then_some(part.prime);
    let shifted = std::iter::successors(Some((a, b)), move |&(a, b)| {
        base.filter(|&base| a.min(b) >= base).map(|base| (a / base, b / base))
    });
    shifted.map(move |(a, b)| base.map_or((a, b), |base| (a % base, b % base)))
}

/// The terms after the first that may not vanish.
fn terms(a: u64, b: u64, part: PrimePower) -> u64 {
    match part.prime {
        2 => a.min(b).min(part.exponent.into()),
        _ => a.min(b),
    }
}

/// Keeps the term and the sum over one denominator, and counts the prime apart.
fn residue(a: u64, b: u64, part: PrimePower) -> Result<u64> {
    let (modulus, terms) = (part.modulus, terms(a, b, part));
    let (mut exponent, mut term, mut sum, mut denominator) = (0, 1, 1, 1);
    for k in 0..terms {
        for (times, unit) in [2, a - k, b - k].map(|factor| part.strip(factor)) {
            (exponent, term) = (exponent + u64::from(times), modulus.mul(term, unit));
        }
        let (times, unit) = part.strip(k + 1);
        let square = modulus.reduce(wide_product(unit, unit));
        exponent -= 2 * u64::from(times);
        denominator = modulus.mul(denominator, square);
        sum = modulus.add(modulus.mul(sum, square), modulus.mul(term, part.power(exponent)));
        if k % (1 << 14) == 0 {
            limits::progress(k as f64 / terms as f64)?;
        }
    }
    Ok(modulus.mul(sum, modulus.inverse(denominator)))
}

/// Enough bits for the answer, which is at most `2^k · C(a + b, k)` for `k = min(a, b)`, and for
/// the twos in the denominator `k!²`.
fn precision(a: u64, b: u64) -> f64 {
    binomial_bits(u128::from(a) + u128::from(b), a.into()) + 3.0 * a.min(b) as f64 + 1.0
}

/// Sums by binary splitting. The division at the end is exact, so low bits are all that it needs.
fn exact(a: u64, b: u64) -> Result<BigUint> {
    if a.min(b) == 0 {
        return Ok(1u32.into());
    }
    limits::afford(cost(a, b, None).bytes as u128)?;
    let bits = precision(a, b) as u64;
    let _held = limits::reserve(3 * u128::from(bits))?;
    let [_, below, sum] = split([a, b], 0..a.min(b), &mask(bits))?;
    let twos = below.trailing_zeros().unwrap_or(0);
    let (odd, bits) = (below >> twos, bits - twos);

    // Newton's iteration doubles the bits of the inverse that are right.
    let mut inverse = BigUint::from(1u32);
    for halvings in (0..=bits.ilog2()).rev() {
        let mask = mask(bits.div_ceil(1 << halvings));
        let nearly_one = multiply(&(&odd & &mask), &inverse)? & &mask;
        inverse = multiply(&inverse, &(&mask + 3u32 - nearly_one))? & mask;
    }
    Ok((multiply(&(sum >> twos), &inverse)? & mask(bits)) + 1u32)
}

fn mask(bits: u64) -> BigUint {
    (BigUint::from(1u32) << bits) - 1u32
}

/// The terms that follow those with the indices in `range`, as `[above, below, sum]` cut to the bits
/// of `mask`. As multiples of the term before them, the last is `above / below`, and together they
/// make `sum / below`.
fn split([a, b]: [u64; 2], range: Range<u64>, mask: &BigUint) -> Result<[BigUint; 3]> {
    let Range { start, end } = range;
    if end - start == 1 {
        let above = BigUint::from(wide_product(a - start, b - start)) << 1u8;
        return Ok([above.clone(), wide_product(end, end).into(), above]);
    }
    let [above, below, sum] = split([a, b], start..start.midpoint(end), mask)?;
    let [next_above, next_below, next_sum] = split([a, b], start.midpoint(end)..end, mask)?;
    if end - start > 32 {
        limits::progress(0.8 * end as f64 / a.min(b) as f64)?;
    }
    let times = |x, y| multiply(x, y).map(|product| product & mask);
    let sum = times(&sum, &next_below)? + times(&above, &next_sum)?;
    Ok([times(&above, &next_above)?, times(&below, &next_below)?, sum])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::fixtures::MODULI;

    #[test]
    fn the_sum_obeys_the_recurrence() {
        let mut row = vec![BigUint::from(1u32); 34];
        for a in 0..30 {
            for (expected, b) in row.iter().zip(0..) {
                assert_eq!(number(a, b, None).as_ref(), Ok(expected));
                for modulus in [1, 2, 3, 5, 7, 8, 27, 360, 1 << 32, 1_000_000_007] {
                    assert_eq!(number(a, b, Some(modulus)), Ok(expected % modulus));
                }
            }
            let above = row.clone();
            for b in 1..row.len() {
                row[b] = &row[b - 1] + &above[b] + &above[b - 1];
            }
        }
    }

    #[test]
    fn large_exact_and_modular_numbers_agree() {
        for (a, b) in [(5000, 7001), (u64::MAX, 300)] {
            let exact = number(a, b, None).unwrap();
            for modulus in MODULI {
                assert_eq!(number(a, b, Some(modulus)), Ok(&exact % modulus));
            }
        }
    }
}
