//! Sums of every `stride`-th binomial in a row of Pascal's triangle.

use num_bigint::{BigInt, BigUint};

use super::Cost;
use super::binomial::{Binomials, Demand};
use super::convolution::MAX_LEN;
use super::polynomial::{Polynomials, square};
use super::product::{multiply_nanoseconds, product_bytes};
use crate::error::Result;
use crate::limits::{self, Buffer};
use crate::numbers::{Modulus, difference};

/// The sum over every integer `j` of `C(n, plus + j·stride) - C(n, minus + j·stride)`, which must
/// not be negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Multisection {
    pub(crate) n: u128,
    pub(crate) stride: u128,
    pub(crate) plus: u128,
    pub(crate) minus: u128,
}

impl Multisection {
    /// The cost of the cheaper way to the sum.
    pub(crate) fn cost(self, modulus: Option<u64>) -> Cost {
        self.plan(modulus).1
    }

    /// The sum, exact or by a modulus that is not 0.
    pub(crate) fn sum(self, modulus: Option<u64>) -> Result<BigUint> {
        match (self.plan(modulus).0, modulus) {
            (true, Some(modulus)) => self.fold_residues(Modulus::new(modulus)),
            (true, None) => self.fold_exactly(),
            (false, _) => self.add_up(&Binomials::new(self.demand(), modulus)?),
        }
    }

    /// The binomials that [`add_up`](Self::add_up) asks for.
    pub(crate) fn demand(self) -> Demand {
        let nearest_middle = |start: u128| {
            let offset =
                (start % self.stride + self.stride - self.n / 2 % self.stride) % self.stride;
            (self.n / 2).saturating_sub(offset.min(self.stride - offset))
        };
        Demand {
            n: self.n,
            k: nearest_middle(self.plus).max(nearest_middle(self.minus)),
            calls: 2.0 * (self.n as f64 / self.stride as f64).max(1.0),
        }
    }

    /// The sum, a binomial at a time.
    pub(crate) fn add_up(self, binomials: &Binomials) -> Result<BigUint> {
        let section = |start: u128, from: f64| -> Result<BigUint> {
            let (mut k, mut sum) = (start % self.stride, BigUint::ZERO);
            while k <= self.n {
                sum += limits::stage(0.0, 0.0, || binomials.choose(self.n, k))?;
                limits::progress(from + 0.5 * k as f64 / (self.n + 1) as f64)?;
                k += self.stride;
            }
            Ok(sum)
        };
        let plus = section(self.plus, 0.0)?;
        Ok(difference(plus, section(self.minus, 0.5)?, binomials.modulus()))
    }

    /// Whether to fold the row, and the cost.
    fn plan(self, modulus: Option<u64>) -> (bool, Cost) {
        let (n, stride) = (self.n as f64, self.stride as f64);
        let folding = match modulus {
            Some(modulus) => Cost {
                nanoseconds: (n + 2.0).log2() * Polynomials::nanoseconds(stride, modulus),
                bytes: Polynomials::bytes(stride, modulus),
            },
            None => Cost {
                nanoseconds: 2.0 * multiply_nanoseconds(stride * n)
                    + 400.0 * stride * (n + 2.0).log2(),
                bytes: 1.5 * product_bytes(2.0 * stride * (n + 256.0)),
            },
        };
        let adding = self.demand().cost(modulus);
        let fits = folding.bytes < limits::available() as f64 && self.stride <= MAX_LEN as u128 / 2;
        if fits && folding.nanoseconds < adding.nanoseconds {
            (true, folding)
        } else {
            (false, adding)
        }
    }

    /// The sums are coefficients of `(1 + x)^n` modulo `x^stride - 1`, found by squaring.
    fn fold_residues(self, modulus: Modulus) -> Result<BigUint> {
        let stride = self.stride as usize;
        let mut ring = Polynomials::new(stride, modulus)?;
        let mut row = Buffer::filled(stride, 0)?;
        row[0] = modulus.one();
        for (done, odd) in self.bits() {
            let squared = ring.product(&row, &row, 0..2 * stride - 1)?;
            row.fill(0);
            for (&coefficient, place) in squared.iter().zip(0..) {
                for place in place..=place + usize::from(odd) {
                    row[place % stride] = modulus.add(row[place % stride], coefficient);
                }
            }
            limits::progress(done)?;
        }
        let [plus, minus] = [self.plus, self.minus].map(|k| row[(k % self.stride) as usize]);
        Ok(modulus.sub(plus, minus).into())
    }

    /// The same over the integers.
    fn fold_exactly(self) -> Result<BigUint> {
        let stride = self.stride as usize;
        let _held = limits::reserve(self.stride * (self.n / 8 + 32))?;
        let mut row = vec![BigInt::ZERO; stride];
        row[0] = 1.into();
        for (done, odd) in self.bits() {
            let squared = square(&row)?;
            row.fill(BigInt::ZERO);
            for (coefficient, place) in squared.into_iter().zip(0..) {
                for place in place..=place + usize::from(odd) {
                    row[place % stride] += &coefficient;
                }
                limits::check()?;
            }
            limits::progress(done.powi(16))?;
        }
        let [plus, minus] = [self.plus, self.minus].map(|k| &row[(k % self.stride) as usize]);
        Ok((plus - minus).into_parts().1)
    }

    /// The bits of `n` from the top, each with the share of them that it completes.
    fn bits(self) -> impl Iterator<Item = (f64, bool)> {
        let len = u128::BITS - self.n.leading_zeros();
        (1..=len)
            .map(move |done| (f64::from(done) / f64::from(len), self.n >> (len - done) & 1 == 1))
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
        fn every_way_matches_the_row(
            n in 0..150u128, stride in 1..40u128, starts: [u8; 2], modulus in moduli()
        ) {
            let mut sums = vec![BigUint::ZERO; stride as usize];
            let mut binomial = BigUint::from(1u32);
            for k in 0..=n {
                sums[(k % stride) as usize] += &binomial;
                binomial = binomial * (n - k) / (k + 1);
            }
            let section = |start: u128| &sums[(start % stride) as usize];
            let mut starts = starts.map(u128::from);
            starts.sort_by_key(|&start| section(start));
            let [minus, plus] = starts;
            let exact = section(plus) - section(minus);
            let sum = Multisection { n, stride, plus, minus };
            prop_assert_eq!(&sum.fold_exactly()?, &exact);
            prop_assert_eq!(sum.fold_residues(Modulus::new(modulus))?, &exact % modulus);
            for (modulus, expected) in [(Some(modulus), &exact % modulus), (None, exact)] {
                let binomials = Binomials::new(sum.demand(), modulus)?;
                prop_assert_eq!(sum.add_up(&binomials)?, expected);
            }
        }
    }
}
