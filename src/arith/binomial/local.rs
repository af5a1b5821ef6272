//! Binomials modulo one prime power, by Granville's extension of Lucas's theorem.
//!
//! `n!` is a power of `p` times a unit. The unit is the product of the units up to `n`, up to
//! `n / p`, up to `n / p²` and so on, and those repeat with the modulus but for their sign.

use super::Demand;
use super::units::{Units, whole_periods};
use crate::arith::Cost;
use crate::arith::primes::PrimePower;
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// Binomials modulo a prime power, prepared for some [`Demand`].
#[derive(Debug)]
pub(crate) struct LocalBinomials {
    part: PrimePower,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// A table of every factorial that is needed.
    Table(Factorials),
    /// A table of the factorials below the modulus.
    Period(Factorials),
    Ranges(Units),
}

impl LocalBinomials {
    pub(crate) fn new(demand: Demand, part: PrimePower, budget: &Budget) -> Result<Self> {
        let method = match plan(demand, part, budget).0 {
            Some(len) if len as u128 > demand.n => {
                Method::Table(Factorials::new(len, part, budget)?)
            }
            Some(len) => Method::Period(Factorials::new(len, part, budget)?),
            None => {
                let (len, calls) = ranges(demand, part);
                Method::Ranges(Units::new(part, len, calls, budget)?)
            }
        };
        Ok(Self { part, method })
    }

    pub(super) fn cost(demand: Demand, part: PrimePower, budget: &Budget) -> Cost {
        plan(demand, part, budget).1
    }

    pub(super) fn modulus(&self) -> u64 {
        self.part.modulus.get()
    }

    /// `C(a + b, a)`, where `a + b` is within the demand.
    pub(super) fn arrangements(&self, a: u128, b: u128, budget: &Budget) -> Result<u64> {
        let Self { part, .. } = *self;
        let (modulus, prime) = (part.modulus, u128::from(part.prime));
        if let Method::Table(table) = &self.method {
            return Ok(modulus.reduce(table.weighted(1, a as usize, b as usize, part)));
        }
        let digits_dropped = std::iter::successors(Some([a + b, a.min(b), a.max(b)]), |numbers| {
            (numbers[0] >= prime).then(|| numbers.map(|number| number / prime))
        });
        // Kummer: the prime divides the binomial once for each carry in the sum.
        let carries = digits_dropped.clone().filter(|[n, k, rest]| *n > k + rest);
        let (mut above, mut below) = (part.power(carries.count() as u64), 1);
        if above == 0 {
            return Ok(0);
        }
        for [n, k, rest] in digits_dropped {
            match &self.method {
                Method::Table(table) | Method::Period(table) => {
                    let [n, k, rest] = [n, k, rest].map(|number| table.units_up_to(number, part));
                    above = modulus.mul(modulus.mul(above, n.0), modulus.mul(k.1, rest.1));
                }
                Method::Ranges(units) => {
                    above = modulus.mul(above, units.product(rest, n, budget)?);
                    below = modulus.mul(below, units.product(0, k, budget)?);
                }
            }
        }
        Ok(modulus.mul(above, modulus.inverse(below)))
    }

    /// The sum of `weight · C(a + b, a)` over `(weight, a, b)`, where the weights are residues.
    #[inline]
    pub(crate) fn weighted_sum(
        &self,
        mut terms: impl Iterator<Item = (u64, usize, usize)>,
        budget: &Budget,
    ) -> Result<u64> {
        let Self { part, .. } = *self;
        let modulus = part.modulus;
        match &self.method {
            // Four small residues make one double word, so nothing is reduced until the end.
            Method::Table(table) if table.exponents.is_empty() && modulus.get() >> 32 == 0 => {
                let (units, inverses) = (&table.units[..], &table.inverses[..]);
                Ok(modulus.sum(terms.map(|(weight, a, b)| {
                    u128::from(weight * units[a + b]) * u128::from(inverses[a] * inverses[b])
                })))
            }
            Method::Table(table) => {
                Ok(modulus.sum(terms.map(|(weight, a, b)| table.weighted(weight, a, b, part))))
            }
            _ => terms.try_fold(0, |sum, (weight, a, b)| {
                budget.check()?;
                let binomial = self.arrangements(a as u128, b as u128, budget)?;
                Ok(modulus.add(sum, modulus.mul(weight, binomial)))
            }),
        }
    }
}

/// The length of the table that meets the demand soonest, if any does, and the cost.
fn plan(demand: Demand, part: PrimePower, budget: &Budget) -> (Option<usize>, Cost) {
    const ENTRY_BYTES: f64 = 20.0;
    let Demand { n, calls, .. } = demand;
    let (len, range_calls) = ranges(demand, part);
    let digits = digits(n, part);
    let nanoseconds = calls * (100.0 + 30.0 * digits) + Units::nanoseconds(part, len, range_calls);
    let mut best = (
        None,
        Cost {
            nanoseconds,
            bytes: 0.0,
        },
    );
    let lookup = if digits > 1.0 { 8.0 } else { 2.0 };
    for (len, each) in [(n + 1, lookup), (part.modulus.get().into(), 100.0 * digits)] {
        let cost = Cost {
            nanoseconds: 300.0 + 14.0 * len as f64 + calls * each,
            bytes: ENTRY_BYTES * len as f64,
        };
        let fits = cost.bytes < 0.5 * budget.available() as f64 && len <= u32::MAX.into();
        if fits && cost.nanoseconds < best.1.nanoseconds {
            best = (Some(len as usize), cost);
        }
    }
    best
}

/// The length and the number of the ranges of units that the demand comes to.
fn ranges(demand: Demand, part: PrimePower) -> (f64, f64) {
    // Each digit shortens the ranges, so only those that still span the modulus add up.
    let long = digits(demand.k / u128::from(part.modulus.get()), part);
    (demand.k as f64, 2.0 * demand.calls * long)
}

fn digits(number: u128, part: PrimePower) -> f64 {
    f64::from(number.max(1).ilog(part.prime.into()) + 1)
}

/// Factorials, each split into a unit and a power of the prime.
#[derive(Debug)]
struct Factorials {
    units: Buffer<u64>,
    inverses: Buffer<u64>,
    /// Empty if the table ends before the prime.
    exponents: Buffer<u32>,
}

impl Factorials {
    fn new(len: usize, part: PrimePower, budget: &Budget) -> Result<Self> {
        let modulus = part.modulus;
        let mut units = Buffer::filled(len, 1, budget)?;
        let mut inverses = Buffer::filled(len, 1, budget)?;
        let mut exponents =
            Buffer::filled(if len as u64 > part.prime { len } else { 0 }, 0, budget)?;
        let mut pace = budget.pace();
        let mut product = 1;
        for number in 1..len {
            let (times, unit) = part.strip(number as u64);
            product = modulus.mul(product, unit);
            // Each inverse holds a factor of the factorial, until the way back down.
            (units[number], inverses[number]) = (product, unit);
            if !exponents.is_empty() {
                exponents[number] = exponents[number - 1] + times;
            }
            pace.tick(1)?;
        }
        let mut inverse = modulus.inverse(product);
        for entry in inverses.iter_mut().rev() {
            inverse = modulus.mul(inverse, std::mem::replace(entry, inverse));
            pace.tick(1)?;
        }
        Ok(Self {
            units,
            inverses,
            exponents,
        })
    }

    /// `weight · C(a + b, a)`, not yet reduced.
    #[inline(always)]
    fn weighted(&self, mut weight: u64, a: usize, b: usize, part: PrimePower) -> u128 {
        let modulus = part.modulus;
        if let Some(&exponent) = self.exponents.get(a + b) {
            let carries = exponent - self.exponents[a] - self.exponents[b];
            weight = modulus.mul(weight, part.power(carries.into()));
        }
        let above = modulus.mul(weight, self.units[a + b]);
        u128::from(above) * u128::from(modulus.mul(self.inverses[a], self.inverses[b]))
    }

    /// The product of the units up to any number, and its inverse, from a whole period.
    fn units_up_to(&self, number: u128, part: PrimePower) -> (u64, u64) {
        let modulus = part.modulus;
        let sign = whole_periods(part, number / u128::from(modulus.get()));
        let rest = modulus.reduce(number);
        let (all, multiples) = (rest as usize, (rest / part.prime) as usize);
        let quotient = |above: u64, below: u64| modulus.mul(modulus.mul(above, below), sign);
        (
            quotient(self.units[all], self.inverses[multiples]),
            quotient(self.inverses[all], self.units[multiples]),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_matches_pascals_triangle() {
        const ROWS: usize = 90;
        let budget = Budget::ample();
        let small = [
            (2, 1),
            (2, 2),
            (2, 3),
            (2, 6),
            (3, 1),
            (3, 3),
            (5, 2),
            (13, 1),
            (89, 1),
        ];
        let large = [(2, 63), (1_000_000_007, 1), (u64::MAX - 58, 1)];
        for (prime, exponent) in small.into_iter().chain(large) {
            let part = PrimePower::new(prime, exponent);
            let modulus = part.modulus;
            let table = |len| Factorials::new(len, part, &budget).unwrap();
            let mut methods = vec![
                Method::Table(table(ROWS)),
                Method::Ranges(Units::new(part, 1.0, 1.0, &budget).unwrap()),
            ];
            if modulus.get() < 100 {
                methods.push(Method::Period(table(modulus.get() as usize)));
            }
            for binomials in methods
                .into_iter()
                .map(|method| LocalBinomials { part, method })
            {
                let mut row = vec![1];
                for n in 0..ROWS {
                    for (k, &expected) in row.iter().enumerate() {
                        let term = [(modulus.neg(1), k, n - k)].into_iter();
                        assert_eq!(
                            binomials.weighted_sum(term, &budget),
                            Ok(modulus.neg(expected))
                        );
                    }
                    let inner = row.windows(2).map(|pair| modulus.add(pair[0], pair[1]));
                    row = [1].into_iter().chain(inner).chain([1]).collect();
                }
            }
        }
    }
}
