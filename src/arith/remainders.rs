//! The Chinese remainder theorem: from numbers to their residues, and back.

use num_bigint::{BigInt, BigUint};
use num_integer::gcd;

use super::primes::{PrimePower, large_primes, prime_powers};
use crate::error::{Error, Result};
use crate::limits::{self, Buffer, tick};
use crate::numbers::Modulus;

/// The residue of each of the `numbers`.
pub(crate) fn residues<'n>(
    numbers: impl Iterator<Item = &'n BigUint> + Clone,
    modulus: Modulus,
) -> Result<Buffer<u64>> {
    let mut residues = Buffer::with_capacity(numbers.clone().count())?;
    for number in numbers {
        tick(1 + number.iter_u64_digits().len())?;
        residues.push(modulus.reduce_big(number))?;
    }
    Ok(residues)
}

/// What is known of some numbers from their residues: each is its `least` plus a multiple of `period`.
pub(crate) struct Congruences {
    pub(super) least: Vec<BigUint>,
    pub(super) period: BigUint,
}

impl Congruences {
    /// So many numbers, of which nothing is known yet.
    pub(crate) fn new(count: usize) -> Self {
        Self { least: vec![BigUint::ZERO; count], period: 1u32.into() }
    }

    /// Takes in one more residue of each number, by a modulus that is not 0. It need not be coprime
    /// to the earlier ones.
    pub(crate) fn add(&mut self, residues: &[u64], modulus: u64) -> Result<()> {
        let ring = Modulus::new(modulus);
        let stride = ring.reduce_big(&self.period);
        let shared = gcd(stride, modulus);
        let fresh = Modulus::new(modulus / shared);
        let inverse = fresh.inverse(stride / shared);
        for (least, &residue) in self.least.iter_mut().zip(residues) {
            tick(8 + (self.period.bits() / 16) as usize)?;
            let gap = ring.sub(residue, ring.reduce_big(least));
            if residue >= modulus || !gap.is_multiple_of(shared) {
                return Err(Error::Residues { residue, modulus });
            }
            *least += &self.period * fresh.mul(gap / shared, inverse);
        }
        self.period *= fresh.get();
        Ok(())
    }

    /// The candidate for each number that is nearest to 0.
    pub(crate) fn signed(&self) -> Vec<BigInt> {
        let nearest = |least: &BigUint| match &self.period - least {
            below if below < *least => -BigInt::from(below),
            _ => least.clone().into(),
        };
        self.least.iter().map(nearest).collect()
    }
}

/// The one number of at most so many `bits` that leaves each residue modulo its modulus.
pub(crate) fn combine_residues(
    residues: impl IntoIterator<Item = (u64, u64)>,
    bits: u64,
) -> Result<BigUint> {
    let mut known = Congruences::new(1);
    for (residue, modulus) in residues {
        if modulus == 0 {
            return Err(Error::ZeroModulus);
        }
        known.add(&[residue], modulus)?;
        if known.least[0].bits() > bits {
            return Err(Error::Residues { residue, modulus });
        }
    }
    match known.period.bits() - 1 {
        known if known < bits => Err(Error::TooFewResidues { known, needed: bits }),
        _ => Ok(known.least.swap_remove(0)),
    }
}

/// A number by a modulus that is not 0, from a way to find it by each of that one's prime powers.
pub(crate) fn by_prime_powers(
    modulus: u64,
    residue: impl Fn(PrimePower) -> Result<BigUint>,
) -> Result<BigUint> {
    let (parts, mut known) = (prime_powers(modulus), Congruences::new(1));
    for (done, &part) in parts.iter().enumerate() {
        let residue = limits::part(done, parts.len(), || residue(part))?;
        known.add(&[part.modulus.reduce_big(&residue)], part.modulus.get())?;
    }
    Ok(known.least.swap_remove(0))
}

/// The fewest primes below 2^63, from the top, whose product exceeds `2^bits`.
pub(crate) fn coprime_moduli(bits: u64) -> Result<Vec<u64>> {
    // Each is so near 2^63 that the product of fewer than 2^28 falls short by less than one bit.
    let count = bits / 63 + 1;
    let count = count + (count >> 28);
    let mut moduli = Buffer::with_capacity(usize::try_from(count).unwrap_or(usize::MAX))?;
    for prime in large_primes().take(count as usize) {
        limits::check()?;
        moduli.push(prime)?;
    }
    Ok(moduli.into_vec())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{moduli, seeded};

    #[test]
    fn small_systems_match_a_search() {
        for (m, n) in (1..13).flat_map(|m| (1..13).map(move |n| (m, n))) {
            for (a, b) in (0..m).flat_map(|a| (0..n + 2).map(move |b| (a, b))) {
                let found = combine_residues([(a, m), (b, n)], 4);
                let is_settled = m * n / gcd(m, n) >= 16;
                match ((0..16).find(|x| x % m == a && x % n == b), found) {
                    (Some(x), Ok(found)) => assert!(is_settled && found == x.into()),
                    (Some(_), Err(Error::TooFewResidues { needed: 4, .. })) => assert!(!is_settled),
                    (None, found) => {
                        assert_eq!(found, Err(Error::Residues { residue: b, modulus: n }))
                    }
                    (_, found) => panic!("{a} modulo {m} and {b} modulo {n} gave {found:?}"),
                }
            }
        }
        assert_eq!(combine_residues([(1, 2), (0, 0)], 1), Err(Error::ZeroModulus));
    }

    #[test]
    fn the_moduli_are_just_enough() {
        for bits in [0, 1, 62, 63, 64, 125, 126, 1000, 6299, 6300] {
            let moduli = coprime_moduli(bits).unwrap();
            let product = |moduli: &[u64]| moduli.iter().product::<BigUint>();
            let bound = BigUint::from(1u32) << bits;
            assert!(product(&moduli) > bound);
            assert!(product(&moduli[..moduli.len() - 1]) <= bound);
            assert!(moduli.is_sorted_by(|a, b| a > b));
        }
        let refused = coprime_moduli(u64::MAX);
        assert!(matches!(refused, Err(Error::Memory { .. })));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_number_is_recovered(number: u128, moduli in prop::collection::vec(moduli(), 0..6)) {
            let moduli = moduli.into_iter().chain(large_primes().take(3));
            let residues = moduli.map(|m| ((number % u128::from(m)) as u64, m));
            prop_assert_eq!(combine_residues(residues, 128), Ok(number.into()));
        }
    }
}
