//! Paths of right and down steps within a band of diagonals, by the reflection principle.
//!
//! The diagonals just outside the band are mirrors. The free paths to an image of the end count for
//! it after an even number of reflections, and against it after an odd number. The images of each
//! kind are evenly spaced in one row of Pascal's triangle, so the count is the difference of two
//! multisections of that row. With no band, a single binomial is left.

use num_bigint::{BigInt, BigUint};

use super::binomial::{Binomials, Demand};
use crate::arith::{Convolver, Cost, multiply_nanoseconds, power_of_linear, product_bytes};
use crate::error::Result;
use crate::kernels::ntt::Product;
use crate::limits::{self, Buffer};
use crate::numbers::{Modulus, difference};

/// The orders of so many steps down and right in which neither kind ever leads by too much.
#[derive(Clone, Copy, Debug)]
pub(super) struct Staircase {
    pub(super) downs: u128,
    pub(super) rights: u128,
    /// The greatest lead of steps down over steps right. It allows the end, and is at most `downs`.
    pub(super) below: u128,
    /// The same for steps right over steps down.
    pub(super) above: u128,
}

impl Staircase {
    /// Every order of the steps.
    pub(super) fn free(downs: u128, rights: u128) -> Self {
        Self { downs, rights, below: downs, above: rights }
    }

    pub(super) fn steps(self) -> u128 {
        self.downs + self.rights
    }

    /// Whether no path could leave the band anyway.
    pub(super) fn is_free(self) -> bool {
        self.below + self.above == self.steps()
    }

    /// Whether to [fold](Self::fold_residues) the row rather than add up binomials, and the cost.
    pub(super) fn plan(self, modulus: Option<u64>) -> (bool, Cost) {
        let adding = Binomials::cost(self.demand(), modulus);
        if self.is_free() || self.stride() > Convolver::MAX_LEN as u128 / 2 {
            return (false, adding);
        }
        let (n, stride) = (self.steps() as f64, self.stride() as f64);
        let (nanoseconds, bytes) = match modulus.map(|it| Convolver::cost(2.0 * stride, it)) {
            Some(each) => (n.log2() * each.nanoseconds, 8.0 * stride + each.bytes),
            None => (
                2.0 * multiply_nanoseconds(stride * n) + 400.0 * stride * n.log2(),
                1.5 * product_bytes(2.0 * stride * (n + 256.0)),
            ),
        };
        let folds = bytes < limits::available() as f64 && nanoseconds < adding.nanoseconds;
        (folds, if folds { Cost { nanoseconds, bytes } } else { adding })
    }

    pub(super) fn count(self, modulus: Option<u64>) -> Result<BigUint> {
        match modulus {
            _ if self.is_free() || !self.plan(modulus).0 => {
                Binomials::with(self.demand(), modulus, |binomials| self.add_up(binomials))
            }
            Some(modulus) => self.fold_residues(Modulus::new(modulus)),
            None => self.fold_exactly(),
        }
    }

    /// The binomials that [`add_up`](Self::add_up) asks for.
    pub(super) fn demand(self) -> Demand {
        let (n, stride) = (self.steps(), self.stride());
        let calls = if self.is_free() { 1.0 } else { 2.0 * (n as f64 / stride as f64).max(1.0) };
        match stride {
            ..=3 => Demand { n: 0, k: 0, calls: 1.0 },
            _ => Demand { n, k: self.downs.min(self.rights), calls },
        }
    }

    /// The count, a binomial at a time.
    pub(super) fn add_up(self, binomials: &Binomials) -> Result<BigUint> {
        let (n, stride) = (self.steps(), self.stride());
        // So narrow a band leaves no choice at any step, or no step at all.
        if stride <= 3 {
            return Ok((stride == 3 || n == 0).into());
        } else if self.is_free() {
            return binomials.choose(n, self.rights);
        }
        let (mut images, mut sums) = (self.first_images(), [BigUint::ZERO; 2]);
        while images[0].min(images[1]) <= n {
            limits::progress(images[0] as f64 / n as f64)?;
            for (k, sum) in images.iter_mut().zip(&mut sums).filter(|(k, _)| **k <= n) {
                *sum += binomials.choose(n, *k)?;
                *k += stride;
            }
        }
        let [even, odd] = sums;
        Ok(difference(even, odd, binomials.modulus()))
    }

    /// How far apart the images of one kind lie in the row.
    fn stride(self) -> u128 {
        self.below + self.above + 2
    }

    /// Where the first image lies in the row, after an even and an odd number of reflections.
    fn first_images(self) -> [u128; 2] {
        [self.rights, self.downs + self.above + 1].map(|k| k % self.stride())
    }

    /// The two sums are coefficients of `(1 + x)^n` modulo `x^stride - 1`, found by repeated squaring.
    fn fold_residues(self, modulus: Modulus) -> Result<BigUint> {
        let (n, stride) = (self.steps(), self.stride() as usize);
        let mut convolver = Convolver::new(2 * stride - 1, modulus)?;
        let mut row = Buffer::filled(stride, 0)?;
        row[0] = modulus.one();
        let bits = u128::BITS - n.leading_zeros();
        for bit in (0..bits).rev() {
            convolver.multiply(Product::Plain, &row, &row)?;
            row.fill(0);
            for power in 0..2 * stride - 1 {
                let coefficient = convolver.coefficient(power);
                for power in power..=power + usize::from(n >> bit & 1 == 1) {
                    row[power % stride] = modulus.add(row[power % stride], coefficient);
                }
            }
            limits::progress(1.0 - f64::from(bit) / f64::from(bits))?;
        }
        let [even, odd] = self.first_images().map(|k| row[k as usize]);
        Ok(modulus.sub(even, odd).into())
    }

    /// The same over the integers. The caller has found memory for more bytes than there are steps.
    fn fold_exactly(self) -> Result<BigUint> {
        let stride = self.stride() as usize;
        let row = power_of_linear(1, self.steps() as u64, stride, &[(stride, &BigInt::from(-1))])?;
        let [even, odd] = self.first_images().map(|k| row.get(k as usize).unwrap_or(&BigInt::ZERO));
        Ok((even - odd).into_parts().1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::fixtures::{moduli, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_way_matches_a_table(
            downs in 0..75u128, rights in 0..75u128, slack in [0..9u128, 0..9], modulus in moduli()
        ) {
            let below = (downs.saturating_sub(rights) + slack[0].pow(2)).min(downs);
            let above = (rights.saturating_sub(downs) + slack[1].pow(2)).min(rights);
            let (mut row, mut exact) = (vec![BigUint::ZERO; rights as usize + 1], BigUint::ZERO);
            row[0] = 1u32.into();
            for down in 0..=downs {
                exact = BigUint::ZERO;
                for (right, count) in (0..).zip(&mut row) {
                    exact = (exact + &*count) * u8::from(down <= right + below && right <= down + above);
                    *count = exact.clone();
                }
            }
            let paths = Staircase { downs, rights, below, above };
            let added = |modulus| Binomials::with(paths.demand(), modulus, |it| paths.add_up(it));
            prop_assert_eq!(added(Some(modulus))? % modulus, &exact % modulus);
            prop_assert_eq!(paths.fold_residues(Modulus::new(modulus))?, &exact % modulus);
            prop_assert_eq!([added(None)?, paths.fold_exactly()?], [exact.clone(), exact]);
        }
    }
}
