//! Chinese remainders: from residues back to the number.

use num_bigint::BigUint;

use super::primes::{PrimePower, large_primes};
use crate::error::{Error, Result};
use crate::limits::{Budget, Buffer};
use crate::numbers::{Modulus, gcd};

/// The least number that leaves each residue modulo its modulus.
///
/// This turns counts by several moduli, perhaps from several machines, into one. It is the exact
/// count if the least common multiple of the moduli exceeds that. The moduli need not be coprime,
/// and the time is quadratic in their number.
///
/// ```
/// use gridpaths::combine_residues;
///
/// assert_eq!(combine_residues([(2, 3), (3, 5), (2, 7)])?, 23u32.into());
/// assert_eq!(combine_residues([(3, 4), (5, 6)])?, 11u32.into());
/// assert!(combine_residues([(3, 4), (2, 6)]).is_err());
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::ZeroModulus`] for a modulus of 0, and [`Error::Residues`] if no number fits.
pub fn combine_residues(residues: impl IntoIterator<Item = (u64, u64)>) -> Result<BigUint> {
    let (mut least, mut period) = (BigUint::ZERO, BigUint::from(1u32));
    for (residue, modulus) in residues {
        if modulus == 0 {
            return Err(Error::ZeroModulus);
        }
        let ring = Modulus::new(modulus);
        let gap = ring.sub(residue % modulus, ring.reduce_big(&least));
        let stride = ring.reduce_big(&period);
        let shared = gcd(stride, modulus);
        if !gap.is_multiple_of(shared) {
            return Err(Error::Residues { residue, modulus });
        }
        let fresh = Modulus::new(modulus / shared);
        least += &period * fresh.mul(gap / shared, fresh.inverse(stride / shared));
        period *= fresh.get();
    }
    Ok(least)
}

/// A number modulo the product of `parts`, from a way to find it modulo each.
pub(crate) fn by_prime_powers(
    parts: &[PrimePower],
    budget: &Budget,
    mut residue: impl FnMut(PrimePower, &Budget) -> Result<u64>,
) -> Result<BigUint> {
    if let [part] = *parts {
        return Ok(residue(part, budget)?.into());
    }
    let share = |done: usize| done as f64 / parts.len() as f64;
    let residues = parts.iter().enumerate().map(|(done, &part)| {
        let stage = budget.stage(share(done), share(done + 1));
        Ok((residue(part, &stage)?, part.modulus.get()))
    });
    combine_residues(residues.collect::<Result<Vec<_>>>()?)
}

/// The fewest primes below 2^63, from the top, whose product exceeds `2^bits`.
pub(crate) fn coprime_moduli(bits: u64, budget: &Budget) -> Result<Vec<u64>> {
    // Each is so near 2^63 that the product of fewer than 2^28 falls short by less than one bit.
    let count = bits / 63 + 1;
    let count = count + (count >> 28);
    let mut moduli = Buffer::with_capacity(usize::try_from(count).unwrap_or(usize::MAX), budget)?;
    for prime in large_primes().take(count as usize) {
        budget.check()?;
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
            for (a, b) in (0..m + 2).flat_map(|a| (0..n).map(move |b| (a, b))) {
                let least = (0..m * n).find(|x| x % m == a % m && x % n == b);
                let (residue, modulus) = (b, n);
                let expected = least.ok_or(Error::Residues { residue, modulus });
                assert_eq!(combine_residues([(a, m), (b, n)]), expected.map(Into::into));
            }
        }
        assert_eq!(combine_residues([]), Ok(BigUint::ZERO));
        assert_eq!(combine_residues([(1, 2), (0, 0)]), Err(Error::ZeroModulus));
    }

    #[test]
    fn the_moduli_are_just_enough() {
        let budget = Budget::ample();
        for bits in [0, 1, 62, 63, 64, 125, 126, 1000, 6299, 6300] {
            let moduli = coprime_moduli(bits, &budget).unwrap();
            let product = |moduli: &[u64]| moduli.iter().product::<BigUint>();
            let bound = BigUint::from(1u32) << bits;
            assert!(product(&moduli) > bound);
            assert!(product(&moduli[..moduli.len() - 1]) <= bound);
            assert!(moduli.is_sorted_by(|a, b| a > b));
        }
        let refused = coprime_moduli(u64::MAX, &budget);
        assert!(matches!(refused, Err(Error::Memory { .. })));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_number_is_recovered(number: u128, moduli in prop::collection::vec(moduli(), 0..6)) {
            let moduli = moduli.into_iter().chain(large_primes().take(3));
            let residues = moduli.map(|m| ((number % u128::from(m)) as u64, m));
            prop_assert_eq!(combine_residues(residues), Ok(number.into()));
        }
    }
}
