//! Products of long numbers, in quasi-linear time and within the limits.

use num_bigint::BigUint;

use super::convolution::{Convolver, MAX_LEN};
use crate::error::Result;
use crate::kernels::Level;
use crate::limits::{self, Buffer, tick};
use crate::numbers::Modulus;

/// Below this many bits in either factor, `num-bigint` is faster than a transform.
const TRANSFORM_BITS: u64 = 14_000;

/// A coefficient sums at most `MAX_LEN / 2` products of two 32-bit digits.
const COEFFICIENT_BITS: u32 = 64 + (MAX_LEN / 2).ilog2();

/// The product of `factors`, exact or by a modulus that is not 0.
///
/// Neighbours are multiplied in rounds, so that factors of like size meet.
pub(crate) fn product(mut factors: Vec<BigUint>, modulus: Option<u64>) -> Result<BigUint> {
    /// Less than this is not worth a thread.
    const BITS_IN_A_JOB: u64 = 1 << 17;
    if let Some(modulus) = modulus.map(Modulus::new) {
        let residues = factors.iter().map(|factor| modulus.reduce_big(factor));
        return Ok(residues.fold(modulus.one(), |a, b| modulus.mul(a, b)).into());
    }
    if factors.contains(&BigUint::ZERO) {
        return Ok(BigUint::ZERO);
    }
    let bits: u64 = factors.iter().map(BigUint::bits).sum();
    let _two_rounds = limits::reserve((bits / 4).into())?;
    let rounds = factors.len().next_power_of_two().ilog2();
    for round in 0..rounds {
        let pairs_in_a_job = factors.len().div_ceil(1 + (bits / BITS_IN_A_JOB) as usize);
        let jobs = factors.chunks(2 * pairs_in_a_job.div_ceil(2)).collect();
        let products = limits::map(jobs, |job: &[BigUint]| {
            let products = job.chunks(2).map(|pair| match pair {
                [a, b] => multiply(a, b),
                _ => Ok(pair[0].clone()),
            });
            limits::check()?;
            products.collect::<Result<Vec<_>>>()
        })?;
        factors = products.into_iter().flatten().collect();
        limits::progress(f64::from(round + 1) / f64::from(rounds))?;
    }
    Ok(factors.pop().unwrap_or_else(|| 1u32.into()))
}

/// `a · b`. A long product hears the limits as it goes.
pub(crate) fn multiply(a: &BigUint, b: &BigUint) -> Result<BigUint> {
    let (shorter, longer) = (a.bits().min(b.bits()), a.bits().max(b.bits()));
    if shorter < TRANSFORM_BITS && shorter.saturating_mul(longer) < 1 << 35 {
        return Ok(a * b);
    }
    multiply_in_pieces(a, b, MAX_LEN)
}

/// The time to multiply two numbers of `bits` each.
pub(crate) fn multiply_nanoseconds(bits: f64) -> f64 {
    if bits < TRANSFORM_BITS as f64 {
        return 20.0 + (bits / 64.0).powi(2) * 0.8;
    }
    let len = bits / 12.0;
    let pieces = (len / MAX_LEN as f64).max(1.0);
    pieces * Convolver::nanoseconds(len, COEFFICIENT_BITS)
}

/// The memory to reach a product of `bits`, its factors included.
pub(crate) fn product_bytes(bits: f64) -> f64 {
    5.0 * bits / 8.0 + Convolver::bytes(bits / 32.0, COEFFICIENT_BITS)
}

/// Multiplies by convolutions of at most `max_len` digits.
fn multiply_in_pieces(a: &BigUint, b: &BigUint, max_len: usize) -> Result<BigUint> {
    let (a, b) = if a.bits() <= b.bits() { (a, b) } else { (b, a) };
    let short = Buffer::collect(a.iter_u32_digits())?;
    let long = Buffer::collect(b.iter_u32_digits())?;
    let short_piece = short.len().min(max_len / 2);
    let len = piece_len(short_piece, long.len(), max_len);
    let long_piece = len + 1 - short_piece;

    let mut convolver = Convolver::new(Level::new(), len, COEFFICIENT_BITS)?;
    let weights = convolver.weights(|a, b| a * b);
    let mut digits = Buffer::filled(short.len() + long.len(), 0u32)?;
    for (i, short) in short.chunks(short_piece).enumerate() {
        for (j, long) in long.chunks(long_piece).enumerate() {
            convolver.convolve(short, long)?;
            let mut carry = 0;
            for (k, digit) in digits[i * short_piece + j * long_piece..].iter_mut().enumerate() {
                if k < short.len() + long.len() - 1 {
                    carry += convolver.coefficient(k, &weights);
                } else if carry == 0 {
                    break;
                }
                carry += u128::from(*digit);
                (*digit, carry) = (carry as u32, carry >> 32);
                tick(1)?;
            }
        }
    }
    drop((convolver, short, long));
    let _copy = limits::reserve(4 * digits.len() as u128)?;
    Ok(BigUint::from_slice(&digits))
}

/// The transform length that covers the longer factor with the least padding.
fn piece_len(short: usize, long: usize, max_len: usize) -> usize {
    let tightest = (short + 1).next_power_of_two();
    let lens = [4 * tightest, 2 * tightest, tightest].map(|len| len.min(max_len));
    let work = |len: usize| long.div_ceil(len + 1 - short) as u64 * len as u64;
    lens.into_iter().fold(lens[0], |best, len| if work(len) < work(best) { len } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::limits::{Budget, Limits};
    use crate::numbers::fixtures::{MODULI, noise};

    fn number(seed: u64, digits: usize) -> BigUint {
        BigUint::new(noise(seed).take(digits).map(|word| word as u32).collect())
    }

    #[test]
    fn long_products_match_num_bigint() {
        let ones = |digits: usize| (BigUint::from(1u32) << (32 * digits)) - 1u32;
        for (m, n) in [(1, 1), (1, 70), (33, 32), (512, 513), (520, 530), (400, 9000), (4096, 4096)]
        {
            for (a, b) in [(number(1, m), number(2, n)), (ones(m), ones(n))] {
                assert_eq!(multiply(&a, &b), Ok(&a * &b));
                assert_eq!(multiply_in_pieces(&a, &b, 256), Ok(&a * &b));
            }
        }
    }

    #[test]
    fn the_tree_matches_a_loop() {
        for count in [0, 1, 2, 3, 7, 150] {
            let factors: Vec<_> = (0..count).map(|i| number(i, 1 + i as usize)).collect();
            let exact: BigUint = factors.iter().product();
            for modulus in MODULI {
                let residue = product(factors.clone(), Some(modulus));
                assert_eq!(residue, Ok(&exact % modulus));
            }
            assert_eq!(product(factors, None), Ok(exact));
        }
    }

    #[test]
    fn a_product_keeps_to_the_memory_limit() {
        let factors = vec![number(1, 5000); 8];
        let within = |bytes: f64| Budget::new(&Limits::new().memory(bytes as usize).threads(1));
        let mut enough = within(product_bytes(8.0 * 5000.0 * 32.0)).unwrap();
        assert_eq!(enough.run(|| product(factors.clone(), None)), Ok(factors[0].pow(8)));
        let refused = within(500_000.0).unwrap().run(|| product(factors, None));
        assert!(matches!(refused, Err(Error::Memory { .. })));
    }
}
