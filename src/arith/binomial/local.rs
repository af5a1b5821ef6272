//! Binomials modulo one prime power, by Granville's extension of Lucas's theorem.
//!
//! `n!` is a power of `p` times a unit. The unit is the product of the units up to `n`, up to
//! `n / p`, up to `n / p²` and so on, and those repeat with the modulus but for their sign.

use super::Demand;
use super::factorials::Factorials;
use super::units::Units;
use crate::arith::Cost;
use crate::arith::primes::PrimePower;
use crate::error::Result;
use crate::limits;

/// Binomials modulo a prime power, prepared for some [`Demand`].
#[derive(Debug)]
pub(crate) struct LocalBinomials {
    part: PrimePower,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// A table of every factorial that is needed.
    Table(Factorials<u32>),
    WideTable(Factorials<u64>),
    /// A table of the factorials below the modulus.
    Period(Factorials<u32>),
    Ranges(Units),
}

impl LocalBinomials {
    pub(crate) fn new(demand: Demand, part: PrimePower) -> Result<Self> {
        let method = match plan(demand, part).0 {
            Some(len) if len as u128 <= demand.n => Method::Period(Factorials::new(len, part)?),
            Some(len) if is_narrow(part) => Method::Table(Factorials::new(len, part)?),
            Some(len) => Method::WideTable(Factorials::new(len, part)?),
            None => {
                let (len, calls) = ranges(demand, part);
                Method::Ranges(Units::new(part, len, calls)?)
            }
        };
        Ok(Self { part, method })
    }

    pub(super) fn cost(demand: Demand, part: PrimePower) -> Cost {
        plan(demand, part).1
    }

    pub(super) fn modulus(&self) -> u64 {
        self.part.modulus.get()
    }

    /// `C(a + b, a)`, where `a + b` is within the demand.
    pub(super) fn arrangements(&self, a: u128, b: u128) -> Result<u64> {
        let modulus = self.part.modulus;
        let only_term = || std::iter::once((1, a as usize, b as usize));
        match &self.method {
            Method::Table(table) => Ok(table.weighted_sum(only_term())),
            Method::WideTable(table) => Ok(table.weighted_sum(only_term())),
            Method::Period(table) => self.by_digits(a, b, |numbers| {
                let [n, k, rest] = numbers.map(|number| table.units_up_to(number));
                Ok((modulus.mul(n.0, modulus.mul(k.1, rest.1)), 1))
            }),
            Method::Ranges(units) => self.by_digits(a, b, |[n, k, rest]| {
                Ok((units.product(rest, n)?, units.product(0, k)?))
            }),
        }
    }

    /// Drops a digit at a time from `[n, k, n - k]`. For each, `units` gives as a fraction the
    /// product of the units up to the first, divided by those up to the other two.
    fn by_digits(
        &self,
        a: u128,
        b: u128,
        units: impl Fn([u128; 3]) -> Result<(u64, u64)>,
    ) -> Result<u64> {
        let (modulus, prime) = (self.part.modulus, u128::from(self.part.prime));
        let digits_dropped = std::iter::successors(Some([a + b, a.min(b), a.max(b)]), |numbers| {
            (numbers[0] >= prime).then(|| numbers.map(|number| number / prime))
        });
        // Kummer: the prime divides the binomial once for each carry in the sum.
        let carries = digits_dropped.clone().filter(|[n, k, rest]| *n > k + rest);
        let (mut above, mut below) = (self.part.power(carries.count() as u64), 1);
        if above == 0 {
            return Ok(0);
        }
        for numbers in digits_dropped {
            let fraction = units(numbers)?;
            (above, below) = (modulus.mul(above, fraction.0), modulus.mul(below, fraction.1));
        }
        Ok(modulus.mul(above, modulus.inverse(below)))
    }

    /// The sum of `weight · C(a + b, a)` over `(weight, a, b)`, where the weights are residues.
    #[inline]
    pub(crate) fn weighted_sum(
        &self,
        mut terms: impl Iterator<Item = (u64, usize, usize)>,
    ) -> Result<u64> {
        let modulus = self.part.modulus;
        match &self.method {
            Method::Table(table) => Ok(table.weighted_sum(terms)),
            Method::WideTable(table) => Ok(table.weighted_sum(terms)),
            _ => terms.try_fold(0, |sum, (weight, a, b)| {
                limits::check()?;
                let binomial = self.arrangements(a as u128, b as u128)?;
                Ok(modulus.add(sum, modulus.mul(weight, binomial)))
            }),
        }
    }
}

/// The length of the table that meets the demand soonest, if any does, and the cost.
fn plan(demand: Demand, part: PrimePower) -> (Option<usize>, Cost) {
    let entry_bytes = if is_narrow(part) { 12.0 } else { 20.0 };
    let Demand { n, calls, .. } = demand;
    let (len, range_calls) = ranges(demand, part);
    let digits = digits(n, part);
    let nanoseconds = calls * (100.0 + 30.0 * digits) + Units::nanoseconds(part, len, range_calls);
    let mut best = (None, Cost { nanoseconds, bytes: 0.0 });
    let lookup = if digits > 1.0 { 12.0 } else { 3.0 };
    for (len, each) in [(n + 1, lookup), (part.modulus.get().into(), 100.0 * digits)] {
        let cost = Cost {
            nanoseconds: 300.0 + 10.0 * len as f64 + calls * each,
            bytes: entry_bytes * len as f64,
        };
        let fits = cost.bytes < 0.5 * limits::available() as f64 && len < u32::MAX.into();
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

fn is_narrow(part: PrimePower) -> bool {
    u32::try_from(part.modulus.get()).is_ok()
}

fn digits(number: u128, part: PrimePower) -> f64 {
    f64::from(number.max(1).ilog(part.prime.into()) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_matches_pascals_triangle() {
        const ROWS: usize = 90;
        let small = [(2, 1), (2, 2), (2, 3), (2, 6), (3, 1), (3, 3), (5, 2), (13, 1), (89, 1)];
        let large = [(2, 63), (1_000_000_007, 1), (u64::MAX - 58, 1)];
        for (prime, exponent) in small.into_iter().chain(large) {
            let part = PrimePower::new(prime, exponent);
            let modulus = part.modulus;
            let table = |len| Factorials::new(len, part).unwrap();
            let mut methods = vec![
                Method::WideTable(Factorials::new(ROWS, part).unwrap()),
                Method::Ranges(Units::new(part, 1.0, 1.0).unwrap()),
            ];
            if is_narrow(part) {
                methods.push(Method::Table(table(ROWS)));
            }
            if modulus.get() < 100 {
                methods.push(Method::Period(table(modulus.get() as usize)));
            }
            for binomials in methods.into_iter().map(|method| LocalBinomials { part, method }) {
                let mut row = vec![1];
                for n in 0..ROWS {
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
