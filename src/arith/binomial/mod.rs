//! Binomial coefficients, exact or modulo any word. Upper indices stay below 2^66.

mod exact;
mod factorials;
mod local;
mod samples;
mod units;

use num_bigint::BigUint;

use super::Cost;
use super::primes::prime_powers;
use super::residues::Congruence;
use crate::error::Result;
use crate::numbers::reduced;
pub(crate) use exact::binomial_bits;
pub(crate) use local::LocalBinomials;

/// The binomials that will be asked for, which decide whether a table pays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    /// The largest upper index.
    pub(crate) n: u128,
    /// A typical lower index, at most half of `n`.
    pub(crate) k: u128,
    pub(crate) calls: f64,
}

impl Demand {
    /// `C(n, k)` alone, for `k ≤ n`.
    pub(crate) fn single(n: u128, k: u128) -> Self {
        let k = k.min(n - k);
        Self { n, k, calls: 1.0 }
    }

    pub(crate) fn cost(self, modulus: Option<u64>) -> Cost {
        let each = match modulus {
            Some(modulus) if self.calls > 1.0 || !self.is_small() => {
                let parts = prime_powers(modulus).into_iter();
                let costs = parts.map(|part| LocalBinomials::cost(self, part));
                return costs.fold(Cost::default(), Cost::beside);
            }
            _ if self.is_small() => Cost { nanoseconds: 30.0 + 5.0 * self.k as f64, bytes: 0.0 },
            _ => exact::cost(self.n, self.k),
        };
        Cost { nanoseconds: each.nanoseconds * self.calls, ..each }
    }

    /// Whether a few machine steps will do, so that factoring a modulus would be a waste.
    fn is_small(self) -> bool {
        self.n <= 120 || self.k * u128::from(self.n.ilog2() + 1) <= 120
    }
}

/// `C(n, k)` for `k ≤ n`, exact or by a modulus that is not 0.
pub(crate) fn binomial(n: u128, k: u128, modulus: Option<u64>) -> Result<BigUint> {
    let demand = Demand::single(n, k);
    if demand.is_small()
        && let Some(value) = exact::small(n, demand.k)
    {
        return Ok(reduced(value.into(), modulus));
    }
    Binomials::new(demand, modulus)?.choose(n, k)
}

/// Binomials that share their tables.
#[derive(Debug)]
pub(crate) struct Binomials {
    /// One for each prime power in the modulus, if there is a modulus.
    parts: Option<Vec<LocalBinomials>>,
}

impl Binomials {
    pub(crate) fn new(demand: Demand, modulus: Option<u64>) -> Result<Self> {
        let prepare = |modulus| {
            let parts = prime_powers(modulus).into_iter();
            parts.map(|part| LocalBinomials::new(demand, part)).collect()
        };
        let parts = modulus.map(prepare).transpose()?;
        Ok(Self { parts })
    }

    pub(super) fn modulus(&self) -> Option<u64> {
        let parts = self.parts.as_ref()?;
        Some(parts.iter().map(LocalBinomials::modulus).product())
    }

    /// `C(n, k)`, for `k ≤ n` and `n` within the demand.
    pub(crate) fn choose(&self, n: u128, k: u128) -> Result<BigUint> {
        let residue = |part: &LocalBinomials| part.arrangements(k, n - k);
        match self.parts.as_deref() {
            None => exact::binomial(n, k.min(n - k)),
            Some([part]) => Ok(residue(part)?.into()),
            Some(parts) => {
                let mut number = Congruence::any();
                parts.iter().try_for_each(|part| number.narrow(residue(part)?, part.modulus()))?;
                Ok(number.least)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::numbers::fixtures::{MODULI, moduli, seeded};

    fn by_division(n: u128, k: u128) -> BigUint {
        (1..=k).fold(1u32.into(), |value, i| value * (n - k + i) / i)
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn binomials_match_long_division(
            k in 0..400u128, rest: u128, shift in 63..128u32, modulus in moduli()
        ) {
            let n = k + (rest >> shift);
            let expected = by_division(n, k);
            prop_assert!(expected.bits() as f64 <= binomial_bits(n, k));
            prop_assert_eq!(binomial(n, n - k, Some(modulus))?, &expected % modulus);
            prop_assert_eq!(binomial(n, k, None)?, expected);
        }
    }

    #[test]
    fn large_exact_and_modular_binomials_agree() {
        for (n, k) in [(300_000, 140_000), (1 << 40, 20_000)] {
            let exact = binomial(n, k, None).unwrap();
            for modulus in MODULI {
                assert_eq!(binomial(n, k, Some(modulus)), Ok(&exact % modulus));
            }
        }
    }

    #[test]
    fn pascals_rule_holds_far_out() {
        let (n, k) = (0xfff_ffff_ffff_fff0, 0x555_5555_5555_5550);
        for modulus in [1 << 32, 1 << 63, 3u64.pow(40), 10u64.pow(18)] {
            let choose = |n, k| binomial(n, k, Some(modulus)).unwrap();
            assert_ne!(choose(n, k), BigUint::ZERO);
            assert_eq!((choose(n - 1, k - 1) + choose(n - 1, k)) % modulus, choose(n, k));
        }
        assert!(matches!(binomial(n, k, None), Err(Error::Memory { .. })));
    }
}
