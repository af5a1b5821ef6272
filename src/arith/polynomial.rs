//! Products of polynomials, modulo any word or over the integers. Coefficients start at the lowest.

use num_bigint::{BigInt, BigUint, Sign};

use super::convolution::{Convolver, FIRST_PRIME, MAX_LEN};
use super::product::multiply;
use crate::error::{Error, Result};
use crate::kernels::Level;
use crate::limits::{self, Buffer};
use crate::numbers::Modulus;

/// Multiplies polynomials of residues, up to a given length.
#[derive(Debug)]
pub(super) struct Polynomials {
    modulus: Modulus,
    /// The transforms and the weights of their digits, where they beat the schoolbook.
    transforms: Option<(Convolver, Vec<u64>)>,
}

impl Polynomials {
    /// Prepares for factors of at most `len` coefficients.
    pub(super) fn new(len: usize, modulus: Modulus) -> Result<Self> {
        // The transforms have a greatest length, which acts as a limit on memory of its own.
        if len > MAX_LEN / 2 {
            let bytes = |len: usize| len as u128 * size_of::<u64>() as u128;
            let (needed, limit) = (bytes(len), bytes(MAX_LEN / 2));
            return Err(Error::Memory { needed, limit });
        }
        let mut transforms = None;
        if Self::nanoseconds(len as f64, modulus.get()) < schoolbook_nanoseconds(len as f64) {
            let bits = coefficient_bits(len as f64, modulus.get());
            let convolver = Convolver::new(Level::new(), 2 * len - 1, bits)?;
            let weights = convolver.weights(|a, b| modulus.reduce(u128::from(a) * u128::from(b)));
            transforms = Some((convolver, weights));
        }
        Ok(Self { modulus, transforms })
    }

    /// The time of one product.
    pub(super) fn nanoseconds(len: f64, modulus: u64) -> f64 {
        let transforms = Convolver::nanoseconds(3.0 * len, coefficient_bits(len, modulus));
        transforms.min(schoolbook_nanoseconds(len))
    }

    /// The memory of one product, its factors included.
    pub(super) fn bytes(len: f64, modulus: u64) -> f64 {
        48.0 * len + Convolver::bytes(2.0 * len, coefficient_bits(len, modulus))
    }

    /// The coefficients of `a · b` at `places`. Neither factor is empty.
    pub(super) fn product(
        &mut self,
        a: &[u64],
        b: &[u64],
        places: impl Iterator<Item = usize>,
    ) -> Result<Buffer<u64>> {
        let (modulus, len) = (self.modulus, a.len() + b.len() - 1);
        if let Some((convolver, _)) = &mut self.transforms {
            convolver.convolve(a, b)?;
        }
        let coefficients = places.map(|place| match &self.transforms {
            _ if place >= len => 0,
            Some((convolver, weights)) => modulus.reduce(convolver.coefficient(place, weights)),
            None => {
                let first = (place + 1).saturating_sub(b.len());
                modulus.cross(&a[first..], &b[..=place - first])
            }
        });
        Buffer::collect(coefficients)
    }

    /// Replaces a fraction by that whose series is the odd terms of its own. The two lists have
    /// one length. The numerator's last coefficient becomes 0.
    ///
    /// Multiplying both by `denominator(-x)` makes the denominator even, after Bostan and Mori.
    pub(super) fn keep_odd_terms(
        &mut self,
        numerator: &mut [u64],
        denominator: &mut [u64],
    ) -> Result<()> {
        let (modulus, len) = (self.modulus, denominator.len());
        if let Some((convolver, weights)) = &mut self.transforms {
            convolver.mirror(numerator, denominator, modulus.get())?;
            let residue = |place| modulus.reduce(convolver.coefficient(place, weights));
            for (power, (top, bottom)) in numerator.iter_mut().zip(denominator).enumerate() {
                (*top, *bottom) = (residue(2 * power + 1), residue(2 * power));
            }
            return Ok(());
        }
        let mut mirrored = Buffer::collect(denominator.iter().copied())?;
        for odd in mirrored.iter_mut().skip(1).step_by(2) {
            *odd = modulus.neg(*odd);
        }
        for (half, parity) in [(numerator, 1), (denominator, 0)] {
            let kept = self.product(half, &mirrored, (parity..2 * len).step_by(2))?;
            half.copy_from_slice(&kept);
        }
        Ok(())
    }
}

fn schoolbook_nanoseconds(len: f64) -> f64 {
    50.0 + len * (15.0 + 0.5 * len)
}

/// How much of a product's coefficients must be known to tell their residues.
fn coefficient_bits(len: f64, modulus: u64) -> u32 {
    if modulus == FIRST_PRIME {
        return modulus.ilog2();
    }
    2 * (modulus.ilog2() + 1) + (len as u32).max(1).ilog2() + 1
}

/// The square of an integer polynomial that is not empty, by one long product (Kronecker).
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
    use crate::numbers::fixtures::{MODULI, noise, seeded};

    fn schoolbook<T: Copy + Into<BigInt>>(a: &[T], b: &[T]) -> Vec<BigInt> {
        let mut product = vec![BigInt::ZERO; a.len() + b.len() - 1];
        for (i, &a) in a.iter().enumerate() {
            for (j, &b) in b.iter().enumerate() {
                product[i + j] += a.into() * b.into();
            }
        }
        product
    }

    #[test]
    fn residues_multiply_by_either_method() {
        for value in MODULI {
            for (len, transforms) in [(1, false), (9, false), (600, true)] {
                let mut ring = Polynomials::new(len, Modulus::new(value)).unwrap();
                assert_eq!(ring.transforms.is_some(), transforms);
                let a = vec![value - 1; len];
                let b: Vec<_> = noise(value).take(len.min(60)).map(|word| word % value).collect();
                let expected = schoolbook(&a, &b).into_iter().chain([BigInt::ZERO]);
                let found = ring.product(&a, &b, 0..a.len() + b.len()).unwrap();
                assert!(expected.map(|c| c % value).eq(found.iter().map(|&c| c.into())));
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn integers_of_either_sign_square(
            coefficients in prop::collection::vec(prop_oneof![-1i64..2, any::<i64>()], 1..9),
            shift in 0..64u32,
        ) {
            let coefficients: Vec<_> = coefficients.iter().map(|c| c >> shift).collect();
            let big: Vec<_> = coefficients.iter().map(|&c| BigInt::from(c)).collect();
            prop_assert_eq!(square(&big), Ok(schoolbook(&coefficients, &coefficients)));
        }
    }
}
