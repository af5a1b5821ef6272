//! Products of long numbers, in quasi-linear time and within the limits.

use num_bigint::{BigInt, BigUint, Sign};

use super::convolution::Convolver;
use crate::error::{Error, Result};
use crate::kernels::Level;
use crate::kernels::ntt::Product;
use crate::limits::{self, Buffer, tick};
use crate::numbers::Modulus;

/// Below this many bits in either factor, `num-bigint` is faster than a transform.
const TRANSFORM_BITS: u64 = 14_000;

/// A long number is a polynomial in this base. Three primes hold any coefficient of a product.
const BASE: u64 = 1 << 32;

/// The product of `factors`, exact or by a modulus that is not 0.
///
/// This is a product tree: neighbours are multiplied in rounds, so that factors of like size meet.
pub(crate) fn product(mut factors: Vec<BigUint>, modulus: Option<u64>) -> Result<BigUint> {
    /// Less than this is not worth a thread.
    const BITS_IN_A_JOB: u64 = 1 << 17;
    if let Some(modulus) = modulus.map(Modulus::new) {
        return Ok(modulus.product(factors.iter().map(|it| modulus.reduce_big(it))).into());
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
            products.collect::<Result<Vec<_>>>()
        })?;
        factors = products.into_iter().flatten().collect();
        limits::progress(f64::from(round + 1) / f64::from(rounds))?;
    }
    Ok(factors.pop().unwrap_or_else(|| 1u32.into()))
}

/// `a · b`. It checks the limits as it goes.
pub(crate) fn multiply(a: &BigUint, b: &BigUint) -> Result<BigUint> {
    let (shorter, longer) = (a.bits().min(b.bits()), a.bits().max(b.bits()));
    tick(8 + (longer / 64) as usize)?;
    if shorter < TRANSFORM_BITS && shorter.saturating_mul(longer) < 1 << 35 {
        return Ok(a * b);
    }
    multiply_in_pieces(a, b, Convolver::MAX_LEN)
}

pub(crate) fn multiply_signed(a: &BigInt, b: &BigUint) -> Result<BigInt> {
    Ok(BigInt::from_biguint(a.sign(), multiply(a.magnitude(), b)?))
}

/// The time to multiply two numbers of `bits` each.
pub(crate) fn multiply_nanoseconds(bits: f64) -> f64 {
    if bits < TRANSFORM_BITS as f64 {
        return 20.0 + (bits / 64.0).powi(2) * 0.8;
    }
    Convolver::cost(bits / 16.0, BASE).nanoseconds
}

/// The memory to reach a product of `bits`, its factors included.
pub(crate) fn product_bytes(bits: f64) -> f64 {
    5.0 * bits / 8.0 + Convolver::cost(bits / 32.0, BASE).bytes
}

/// Multiplies by convolutions of at most `max_len` digits.
fn multiply_in_pieces(a: &BigUint, b: &BigUint, max_len: usize) -> Result<BigUint> {
    let (a, b) = if a.bits() <= b.bits() { (a, b) } else { (b, a) };
    let short = Buffer::collect(a.iter_u32_digits())?;
    let long = Buffer::collect(b.iter_u32_digits())?;
    let short_piece = short.len().min(max_len / 2);
    let len = piece_len(short_piece, long.len(), max_len);
    let long_piece = len + 1 - short_piece;

    let mut convolver = Convolver::with_primes(Level::new(), 3, len, Modulus::new(BASE))?;
    let mut digits = Buffer::filled(short.len() + long.len(), 0u32)?;
    for (i, short) in short.chunks(short_piece).enumerate() {
        for (j, long) in long.chunks(long_piece).enumerate() {
            convolver.multiply(Product::Plain, short, long)?;
            let mut carry = 0;
            for (k, digit) in digits[i * short_piece + j * long_piece..].iter_mut().enumerate() {
                if k < short.len() + long.len() - 1 {
                    carry += convolver.unreduced(k);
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

/// The square of an integer polynomial that is not empty, by Kronecker substitution: its value at
/// a large power of two has a slot of digits for each coefficient, and so has the square of that.
pub(super) fn square(coefficients: &[BigInt]) -> Result<Vec<BigInt>> {
    // A slot holds any coefficient of the square, and its sign.
    let bits = 2 * most_bits(coefficients) + u64::from(coefficients.len().ilog2()) + 2;
    let slot = usize::try_from(bits.div_ceil(32)).unwrap_or(usize::MAX);
    let len = slot.saturating_mul(coefficients.len());
    let _numbers = limits::reserve(4 * 3 * len as u128)?;
    let packed = |sign: Sign| {
        let mut digits = Buffer::filled(len, 0)?;
        for (slot, coefficient) in digits.chunks_mut(slot).zip(coefficients) {
            if coefficient.sign() == sign {
                let pairs = slot.iter_mut().zip(coefficient.iter_u32_digits());
                pairs.for_each(|(place, digit)| *place = digit);
            }
        }
        Ok::<_, Error>(BigInt::from_slice(sign, &digits))
    };
    let value = packed(Sign::Plus)? + packed(Sign::Minus)?;
    let squared = multiply(value.magnitude(), value.magnitude())?;

    let (mut digits, mut borrowed) = (squared.iter_u32_digits(), false);
    let base = BigInt::from(1) << (32 * slot as u64);
    let unpacked = (1..2 * coefficients.len()).map(|_| {
        limits::check()?;
        let unsigned = BigUint::new(digits.by_ref().take(slot).collect());
        let negative = unsigned.bits() == 32 * slot as u64;
        let coefficient = BigInt::from(unsigned) + u32::from(borrowed);
        borrowed = negative;
        Ok(if negative { coefficient - &base } else { coefficient })
    });
    unpacked.collect()
}

/// The size of the largest coefficient.
pub(super) fn most_bits(coefficients: &[BigInt]) -> u64 {
    coefficients.iter().map(BigInt::bits).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::limits::{Budget, Limits};
    use crate::numbers::fixtures::{MODULI, noise, seeded};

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

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn polynomials_of_either_sign_square(
            words in prop::collection::vec(prop_oneof![-1i64..2, any::<i64>()], 1..9),
            shift in 0..64u32,
        ) {
            let big = Vec::from_iter(words.iter().map(|word| BigInt::from(word >> shift)));
            let mut expected = vec![BigInt::ZERO; 2 * big.len() - 1];
            for (i, a) in big.iter().enumerate() {
                expected[i..].iter_mut().zip(&big).for_each(|(sum, b)| *sum += a * b);
            }
            prop_assert_eq!(square(&big), Ok(expected));
        }
    }
}
