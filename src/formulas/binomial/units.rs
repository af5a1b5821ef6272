//! Products of consecutive numbers modulo a prime power, leaving out the multiples of the prime.

use super::samples;
use crate::arith::PrimePower;
use crate::error::Result;
use crate::limits::tick;

/// Multiplies ranges of units with no table.
///
/// The units between two multiples of `p` make a *block*. As a function of the multiple `y` where
/// it starts, a run of blocks is a polynomial, and `y^e` vanishes modulo `p^e`. So `e` coefficients
/// describe a run of any length. Modulo a prime itself, a long range goes by [`samples`].
pub(super) struct Units {
    part: PrimePower,
    /// The polynomials of 1, 2, 4, … blocks, or none where short ranges do not repay them.
    runs: Vec<Vec<u64>>,
}

impl Units {
    /// Prepares for `calls` binomials whose lower index is about `k`.
    pub(super) fn new(part: PrimePower, k: u128, calls: f64) -> Result<Self> {
        let mut runs = Vec::new();
        if Self::plan(part, k, calls).0 {
            runs.push(block(part)?);
            for doubling in 0..(part.modulus.get() / part.prime).ilog2() as usize {
                runs.push(doubled(&runs[doubling], part.prime << doubling, part));
            }
        }
        Ok(Self { part, runs })
    }

    /// Whether those binomials repay the polynomials, and their time in nanoseconds.
    pub(super) fn plan(part: PrimePower, k: u128, calls: f64) -> (bool, f64) {
        let (prime, exponent) = (part.prime as f64, f64::from(part.exponent));
        let (period, doublings) = (part.modulus.get(), (exponent - 1.0) * prime.log2());
        // Each digit shortens the ranges, so only those that still span the modulus add up.
        let ranges = 2.0 * calls * part.digits(k / u128::from(period));
        let len = k.min(period.into()) as f64;
        let by_loop = ranges * (30.0 + len * (2.3 + 15.0 / prime));
        if part.exponent == 1 {
            return (false, by_loop.min(ranges * samples::nanoseconds(len, part.prime)));
        }
        let setup = 3.0 * exponent * (prime + doublings * exponent);
        let by_runs = setup + ranges * (30.0 + 1.5 * prime + 2.0 * doublings * exponent);
        (by_runs < by_loop, by_runs.min(by_loop))
    }

    /// The product of the units above `after` and up to `last`.
    pub(super) fn product(&self, after: u128, last: u128) -> Result<u64> {
        let PrimePower { prime, modulus, .. } = self.part;
        let period = u128::from(modulus.get());
        let mut product = whole_periods(self.part, (last - after) / period);
        let (mut at, mut left) = (modulus.reduce(after), modulus.reduce(last - after));
        while left > 0 {
            let within = at % prime;
            let step = if within == 0 && left >= prime && !self.runs.is_empty() {
                let doublings = (left / prime).ilog2();
                let coefficients = self.runs[doublings as usize].iter().rev();
                let run = coefficients.fold(0, |sum, &c| modulus.add(modulus.mul(sum, at), c));
                product = modulus.mul(product, run);
                prime << doublings
            } else if let Some(side) = samples::side(left.min(prime - within - 1), self.part) {
                product = modulus.mul(product, samples::square_product(at, side, modulus)?);
                side as u64 * side as u64
            } else {
                let step = left.min(prime - within).min(1 << 18);
                let units = step.min(prime - within - 1);
                product = modulus.mul(product, modulus.product(at + 1..at + 1 + units));
                tick(step as usize)?;
                step
            };
            (at, left) = (modulus.add(at, step), left - step);
        }
        Ok(product)
    }
}

/// The product of all the units, to the power `periods`: ±1, by Gauss's form of Wilson's theorem.
pub(super) fn whole_periods(part: PrimePower, periods: u128) -> u64 {
    let negative = periods % 2 == 1 && (part.prime > 2 || part.exponent == 2);
    if negative { part.modulus.neg(1) } else { 1 }
}

/// `(y + 1)(y + 2)…(y + p - 1)`.
fn block(part: PrimePower) -> Result<Vec<u64>> {
    let mut block = vec![0; part.exponent as usize];
    block[0] = 1;
    for unit in 1..part.prime {
        times_linear(&mut block, unit, 0, part);
        tick(block.len())?;
    }
    Ok(block)
}

/// `run(y) · run(y + len)`.
fn doubled(run: &[u64], len: u64, part: PrimePower) -> Vec<u64> {
    let mut shifted = vec![0; run.len()];
    for &coefficient in run.iter().rev() {
        times_linear(&mut shifted, len, coefficient, part);
    }
    let coefficient = |place| part.modulus.cross(run, &shifted[..=place]);
    (0..run.len()).map(coefficient).collect()
}

/// Multiplies by `y + constant` and adds `addend`, dropping the highest power.
fn times_linear(polynomial: &mut [u64], constant: u64, addend: u64, part: PrimePower) {
    let (modulus, mut lower) = (part.modulus, addend);
    for coefficient in polynomial {
        let next = modulus.add(modulus.mul(*coefficient, constant), lower);
        lower = std::mem::replace(coefficient, next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::fixtures::noise;

    #[test]
    fn runs_of_blocks_match_a_loop() {
        for (prime, exponent) in [(2, 2), (2, 7), (2, 63), (3, 5), (3, 40), (5, 9), (101, 3)] {
            let part = PrimePower::new(prime, exponent);
            let units = Units::new(part, 1 << 100, 1e6).unwrap();
            assert!(!units.runs.is_empty());
            for (word, len) in noise(prime).zip((0..3000).step_by(97)) {
                let after = u128::from(word) * 3;
                let range = (after + 1..=after + len).filter(|x| x % u128::from(prime) != 0);
                let expected = part.modulus.product(range.map(|unit| part.modulus.reduce(unit)));
                assert_eq!(units.product(after, after + len), Ok(expected));
            }
        }
    }
}
