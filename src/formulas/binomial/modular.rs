//! Binomials modulo one prime power, by Granville's extension of Lucas's theorem.
//!
//! A *unit* is a number that the prime `p` does not divide, and `n!` is a power of `p` times a unit.
//! That is the product of the units up to `n`, up to `n / p`, up to `n / p²` and so on, and those
//! products repeat with the modulus but for their sign.

use super::prefix_products::PrefixProducts;
use super::units::{Units, whole_periods};
use crate::arith::{Cost, PrimePower};
use crate::error::Result;
use crate::limits::{self, Buffer, tick};
use crate::numbers::{Modulus, wide_product};

/// The binomials that will be asked for, which decide whether a table pays.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// The largest upper index.
    pub(crate) n: u128,
    /// A typical lower index, at most half of `n`.
    pub(crate) k: u128,
    pub(crate) calls: f64,
}

impl Demand {
    /// Whether it is one binomial that fits two words, so that factoring a modulus would be a waste.
    pub(super) fn is_tiny(self) -> bool {
        self.calls <= 1.0 && (self.n <= 120 || self.k * u128::from(self.n.ilog2() + 1) <= 120)
    }
}

/// Binomials modulo a prime power, prepared for some [`Demand`].
pub(crate) struct ModularBinomials {
    part: PrimePower,
    method: Method,
    /// How often the prime divides each factorial of a table. Empty if it divides none.
    exponents: Buffer<u32>,
}

enum Method {
    /// The unit of every factorial that is needed. Look-ups wait on the cache, so narrow ones pay.
    Table(PrefixProducts<u32>),
    WideTable(PrefixProducts<u64>),
    /// The product of the units up to each residue.
    Period(PrefixProducts<u32>),
    Ranges(Units),
}

impl ModularBinomials {
    pub(super) fn new(demand: Demand, part: PrimePower) -> Result<Self> {
        Self::with_table(plan(demand, part).0, demand, part)
    }

    pub(super) fn cost(demand: Demand, part: PrimePower) -> Cost {
        plan(demand, part).1
    }

    /// With a table of `len` entries, if any: one for each factorial, or else for each residue.
    fn with_table(len: Option<u32>, demand: Demand, part: PrimePower) -> Result<Self> {
        let PrimePower { prime, modulus, .. } = part;
        let (numbers, mut exponents) = ((1..len.unwrap_or(0)).map(u64::from), Buffer::new());
        let method = match len {
            None => Method::Ranges(Units::new(part, demand.k, demand.calls)?),
            Some(len) if u128::from(len) <= demand.n => {
                let units = numbers.map(|number| if number % prime == 0 { 1 } else { number });
                Method::Period(PrefixProducts::new(units, modulus)?)
            }
            Some(len) => {
                if u64::from(len) > prime {
                    exponents = factorial_exponents(len as usize, prime as usize)?;
                }
                let units = numbers.map(|number| part.strip(number).1);
                match u32::try_from(modulus.get()) {
                    Ok(_) => Method::Table(PrefixProducts::new(units, modulus)?),
                    Err(_) => Method::WideTable(PrefixProducts::new(units, modulus)?),
                }
            }
        };
        Ok(Self { part, method, exponents })
    }

    pub(crate) fn modulus(&self) -> Modulus {
        self.part.modulus
    }

    /// `C(a + b, a)`, where `a + b` is within the demand.
    pub(super) fn arrangements(&self, a: u128, b: u128) -> Result<u64> {
        let (modulus, only_term) = (self.modulus(), [(1, a as usize, b as usize)].into_iter());
        match &self.method {
            Method::Table(table) => Ok(self.sum_from(table, only_term)),
            Method::WideTable(table) => Ok(self.sum_from(table, only_term)),
            Method::Period(PrefixProducts { products, inverses }) => self.by_digits(a, b, |all| {
                let [n, k, rest] = all.map(|number| modulus.reduce(number) as usize);
                let sign = whole_periods(self.part, (n < k + rest).into());
                let below = u64::from(inverses[k]) * u64::from(inverses[rest]);
                Ok((modulus.mul(modulus.mul(sign, products[n].into()), below), 1))
            }),
            Method::Ranges(units) => self.by_digits(a, b, |[n, k, rest]| {
                Ok((units.product(rest, n)?, units.product(0, k)?))
            }),
        }
    }

    /// The sum of `weight · C(a + b, a)` over `(weight, a, b)`, where the weights are residues.
    #[inline]
    pub(crate) fn weighted_sum(
        &self,
        mut terms: impl Iterator<Item = (u64, usize, usize)>,
    ) -> Result<u64> {
        let modulus = self.modulus();
        match &self.method {
            Method::Table(table) => Ok(self.sum_from(table, terms)),
            Method::WideTable(table) => Ok(self.sum_from(table, terms)),
            Method::Period(_) | Method::Ranges(_) => terms.try_fold(0, |sum, (weight, a, b)| {
                let binomial = self.arrangements(a as u128, b as u128)?;
                Ok(modulus.add(sum, modulus.mul(weight, binomial)))
            }),
        }
    }

    #[inline]
    fn sum_from<W: Copy + Into<u64>>(
        &self,
        table: &PrefixProducts<W>,
        terms: impl Iterator<Item = (u64, usize, usize)>,
    ) -> u64 {
        let (modulus, units, inverses) = (self.modulus(), &*table.products, &*table.inverses);
        if self.exponents.is_empty() && size_of::<W>() == size_of::<u32>() {
            // Four narrow residues make one double word, so nothing is reduced until the end.
            return modulus.sum(terms.map(|(weight, a, b)| {
                wide_product(weight * units[a + b].into(), inverses[a].into() * inverses[b].into())
            }));
        }
        modulus.sum(terms.map(|(mut weight, a, b)| {
            if let Some(&exponent) = self.exponents.get(a + b) {
                let carries = exponent - self.exponents[a] - self.exponents[b];
                weight = modulus.mul(weight, self.part.power(carries.into()));
            }
            let below = modulus.mul(inverses[a].into(), inverses[b].into());
            wide_product(modulus.mul(weight, units[a + b].into()), below)
        }))
    }

    /// Drops a digit at a time from `[n, k, n - k]`. For each, `units` gives as a fraction the
    /// product of the units up to the first, divided by those up to the other two.
    fn by_digits(
        &self,
        a: u128,
        b: u128,
        units: impl Fn([u128; 3]) -> Result<(u64, u64)>,
    ) -> Result<u64> {
        let (modulus, prime) = (self.modulus(), u128::from(self.part.prime));
        let digits_dropped = std::iter::successors(Some([a + b, a.min(b), a.max(b)]), |numbers| {
            (numbers[0] >= prime).then(|| numbers.map(|number| number / prime))
        });
        // Kummer: the prime divides the binomial once for each carry in the sum.
        let carries = digits_dropped.clone().filter(|[n, k, rest]| *n > k + rest);
        let (mut above, mut below) = (self.part.power(carries.count() as u64), 1);
        tick(100)?;
        if above == 0 {
            return Ok(0);
        }
        for numbers in digits_dropped {
            let fraction = units(numbers)?;
            (above, below) = (modulus.mul(above, fraction.0), modulus.mul(below, fraction.1));
        }
        Ok(modulus.mul(above, modulus.inverse(below)))
    }
}

/// How often `prime` divides the factorial of each number below `len`, by Legendre's formula.
fn factorial_exponents(len: usize, prime: usize) -> Result<Buffer<u32>> {
    let mut exponents = Buffer::filled(len, 0)?;
    for multiples in 1..len.div_ceil(prime) {
        let exponent = multiples as u32 + exponents[multiples];
        exponents[multiples * prime..].iter_mut().take(prime).for_each(|it| *it = exponent);
        tick(prime)?;
    }
    Ok(exponents)
}

/// The length of the table that meets the demand soonest, if any does, and the cost.
fn plan(Demand { n, k, calls }: Demand, part: PrimePower) -> (Option<u32>, Cost) {
    let entry_bytes = if u32::try_from(part.modulus.get()).is_ok() { 12.0 } else { 20.0 };
    let digits = part.digits(n);
    let nanoseconds = calls * (100.0 + 30.0 * digits) + Units::plan(part, k, calls).1;
    let mut best = (None, Cost { nanoseconds, bytes: 0.0 });
    let lookup = if digits > 1.0 { 12.0 } else { 3.0 };
    for (len, each) in [(n + 1, lookup), (part.modulus.get().into(), 100.0 * digits)] {
        let (nanoseconds, bytes) =
            (300.0 + 10.0 * len as f64 + calls * each, entry_bytes * len as f64);
        let fits = bytes < 0.5 * limits::available() as f64 && len < u32::MAX.into();
        if fits && nanoseconds < best.1.nanoseconds {
            best = (Some(len as u32), Cost { nanoseconds, bytes });
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_matches_pascals_triangle() {
        let demand = Demand { n: 89, k: 1, calls: 1.0 };
        let small = [(2, 1), (2, 2), (2, 3), (2, 6), (3, 1), (3, 3), (5, 2), (13, 1), (89, 1)];
        let large = [(2, 63), (1_000_000_007, 1), (u64::MAX - 58, 1)];
        for (prime, exponent) in small.into_iter().chain(large) {
            let part = PrimePower::new(prime, exponent);
            let modulus = part.modulus;
            for len in [None, Some(90), Some(modulus.get().min(90) as u32)] {
                let binomials = ModularBinomials::with_table(len, demand, part).unwrap();
                let mut row = vec![1];
                for n in 0..90 {
                    for (k, &expected) in row.iter().enumerate() {
                        let term = [(modulus.neg(1), k, n - k)].into_iter();
                        assert_eq!(binomials.weighted_sum(term), Ok(modulus.neg(expected)));
                    }
                    let inner = row.windows(2).map(|pair| modulus.add(pair[0], pair[1]));
                    row = [1].into_iter().chain(inner).chain([1]).collect();
                }
            }
        }
    }
}
