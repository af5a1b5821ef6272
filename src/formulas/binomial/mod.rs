//! Binomial coefficients, exact or modulo any word. Upper indices stay below 2^66.

mod exact;
mod modular;
mod prefix_products;
mod samples;
mod units;

use num_bigint::BigUint;

use crate::arith::{Cost, by_prime_powers, prime_powers};
use crate::error::Result;
use crate::limits;
pub(super) use exact::binomial_bits;
pub(super) use modular::{Demand, ModularBinomials};

/// A source of binomials.
pub(super) enum Binomials {
    /// With the share of the progress that each one reports: all if it is alone, or else none.
    Exact(f64),
    Modular(ModularBinomials),
}

impl Binomials {
    /// What `count` makes of the binomials in the `demand`. With a modulus, it is called for each
    /// prime power of that, and the results are joined.
    pub(super) fn with(
        demand: Demand,
        modulus: Option<u64>,
        count: impl Fn(&Self) -> Result<BigUint>,
    ) -> Result<BigUint> {
        let Some(modulus) = modulus.filter(|_| !demand.is_tiny()) else {
            return count(&Self::Exact(if demand.calls > 1.0 { 0.0 } else { 1.0 }));
        };
        by_prime_powers(modulus, |part| count(&Self::Modular(ModularBinomials::new(demand, part)?)))
    }

    pub(super) fn cost(demand: Demand, modulus: Option<u64>) -> Cost {
        let Some(modulus) = modulus.filter(|_| !demand.is_tiny()) else {
            let each = exact::cost(demand.n, demand.k);
            return Cost { nanoseconds: each.nanoseconds * demand.calls, ..each };
        };
        let parts = prime_powers(modulus).into_iter();
        parts.map(|part| ModularBinomials::cost(demand, part)).fold(Cost::default(), Cost::then)
    }

    pub(super) fn modulus(&self) -> Option<u64> {
        match self {
            Self::Exact(_) => None,
            Self::Modular(binomials) => Some(binomials.modulus().get()),
        }
    }

    /// `C(n, k)`, for `k ≤ n` and `n` within the demand.
    pub(super) fn choose(&self, n: u128, k: u128) -> Result<BigUint> {
        match self {
            Self::Exact(share) => limits::stage(0.0, *share, || exact::binomial(n, k.min(n - k))),
            Self::Modular(binomials) => Ok(binomials.arrangements(k, n - k)?.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::numbers::fixtures::{MODULI, moduli, seeded};
    use crate::numbers::reduced;

    fn binomial(n: u128, k: u128, modulus: Option<u64>) -> Result<BigUint> {
        let demand = Demand { n, k: k.min(n - k), calls: 1.0 };
        Binomials::with(demand, modulus, |it| it.choose(n, k)).map(|it| reduced(it, modulus))
    }

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn binomials_match_long_division(
            k in 0..400u128, rest: u128, shift in 63..128u32, modulus in moduli()
        ) {
            let n = k + (rest >> shift);
            let expected = (1..=k).fold(BigUint::from(1u32), |value, i| value * (n - k + i) / i);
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
    fn the_row_before_a_prime_alternates() {
        let prime = 1_000_000_007;
        let middle = binomial(u128::from(prime) - 1, 50_000_001, Some(prime));
        assert_eq!(middle, Ok((prime - 1).into()));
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
