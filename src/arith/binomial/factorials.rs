//! Tables of factorials modulo a prime power.

use num_traits::AsPrimitive;

use super::units::whole_periods;
use crate::arith::primes::PrimePower;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// Factorials, each split into a unit and a power of the prime.
///
/// Look-ups are scattered and wait on the cache, so `W` is the narrowest type that holds a residue.
#[derive(Debug)]
pub(super) struct Factorials<W> {
    part: PrimePower,
    units: Buffer<W>,
    inverses: Buffer<W>,
    /// Empty if the table ends before the prime.
    exponents: Buffer<u32>,
}

impl<W: Copy + Into<u64> + 'static> Factorials<W>
where
    u64: AsPrimitive<W>,
{
    /// The factorials of the numbers below `len`, which is less than 2^32.
    pub(super) fn new(len: usize, part: PrimePower) -> Result<Self> {
        let (modulus, len) = (part.modulus, len.next_multiple_of(2));
        let mut units = Buffer::filled(len, 1u64.as_())?;
        let mut inverses = Buffer::filled(len, 1u64.as_())?;
        let divisible = if len as u64 > part.prime { len } else { 0 };
        let mut exponents = Buffer::filled(divisible, 0)?;

        // Each product waits for the last, so the chain takes two factors at a time.
        let strip = |number: usize| part.strip(number as u64);
        let mut product = 1;
        for even in (2..len).step_by(2) {
            let (first, second) = (strip(even), strip(even + 1));
            units[even] = modulus.mul(product, first.1).as_();
            product = modulus.mul(product, first.1 * second.1);
            units[even + 1] = product.as_();
            if divisible > 0 {
                exponents[even] = exponents[even - 1] + first.0;
                exponents[even + 1] = exponents[even] + second.0;
            }
            tick(2)?;
        }
        let mut inverse = modulus.inverse(product);
        for even in (2..len).step_by(2).rev() {
            let (first, second) = (strip(even).1, strip(even + 1).1);
            inverses[even + 1] = inverse.as_();
            inverses[even] = modulus.mul(inverse, second).as_();
            inverse = modulus.mul(inverse, first * second);
            tick(2)?;
        }
        Ok(Self { part, units, inverses, exponents })
    }

    /// The sum of `weight · C(a + b, a)` over `(weight, a, b)`, where the weights are residues.
    #[inline]
    pub(super) fn weighted_sum(&self, terms: impl Iterator<Item = (u64, usize, usize)>) -> u64 {
        let (modulus, units, inverses) = (self.part.modulus, &self.units[..], &self.inverses[..]);
        if self.exponents.is_empty() && size_of::<W>() == size_of::<u32>() {
            // Four narrow residues make one double word, so nothing is reduced until the end.
            return modulus.sum(terms.map(|(weight, a, b)| {
                let below: u64 = inverses[a].into() * inverses[b].into();
                u128::from(weight * units[a + b].into()) * u128::from(below)
            }));
        }
        modulus.sum(terms.map(|(mut weight, a, b)| {
            if let Some(&exponent) = self.exponents.get(a + b) {
                let carries = exponent - self.exponents[a] - self.exponents[b];
                weight = modulus.mul(weight, self.part.power(carries.into()));
            }
            let below = modulus.mul(inverses[a].into(), inverses[b].into());
            u128::from(modulus.mul(weight, units[a + b].into())) * u128::from(below)
        }))
    }

    /// The product of the units up to any number, and its inverse, from a table of a whole period.
    pub(super) fn units_up_to(&self, number: u128) -> (u64, u64) {
        let modulus = self.part.modulus;
        let sign = whole_periods(self.part, number / u128::from(modulus.get()));
        let rest = modulus.reduce(number);
        let (all, multiples) = (rest as usize, (rest / self.part.prime) as usize);
        let quotient =
            |above: W, below: W| modulus.mul(modulus.mul(above.into(), below.into()), sign);
        (
            quotient(self.units[all], self.inverses[multiples]),
            quotient(self.inverses[all], self.units[multiples]),
        )
    }
}
