//! The counts of every length at once, as a fraction of two polynomials.

use std::collections::VecDeque;
use std::fmt::{self, Write};

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use crate::arith::fraction;
use crate::error::Result;
use crate::limits::{self, Buffer};

/// The sum of `count(n steps) · xⁿ`, as two integer polynomials in lowest terms.
///
/// It comes from [`Query::generating_function`](crate::Query::generating_function), and prints as
/// a formula.
///
/// ```
/// use gridpaths::{BigInt, BigUint, Grid, Orthogonal};
///
/// let corridor = Grid::open(1, 4);
/// let walks = corridor.paths(Orthogonal).start((0, 0)).generating_function()?;
/// assert_eq!(walks.to_string(), "1 / (1 - x - x²)");
/// assert_eq!(walks.denominator(), [1, -1, -1].map(BigInt::from));
/// assert_eq!(walks.recurrence(), [1, 1].map(BigInt::from));
/// assert_eq!(walks.coefficients().nth(10), Some(BigUint::from(89u32)));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratingFunction {
    numerator: Vec<BigInt>,
    denominator: Vec<BigInt>,
}

impl GeneratingFunction {
    /// From the exact counts of the first lengths from `least` on, which must be at least twice as
    /// many as a proved bound on the order of their recurrence. No path is shorter.
    pub(crate) fn from_terms(least: u64, terms: &[BigUint]) -> Result<Self> {
        let _held =
            limits::reserve(terms.iter().map(|term| u128::from(term.bits()) / 8 + 40).sum())?;
        let (numerator, denominator) = fraction(terms)?;
        Ok(Self { denominator, ..Self::polynomial((least..).zip(numerator))? })
    }

    /// The sum of some powers of x, each with its coefficient.
    pub(crate) fn polynomial(terms: impl IntoIterator<Item = (u64, BigInt)>) -> Result<Self> {
        let mut numerator = Buffer::filled(1, BigInt::ZERO)?;
        for (power, coefficient) in terms.into_iter().filter(|term| !term.1.is_zero()) {
            let power = usize::try_from(power).unwrap_or(usize::MAX);
            let len = numerator.len().max(power.saturating_add(1));
            numerator.fill_up(len, BigInt::ZERO)?;
            numerator[power] += coefficient;
        }
        Ok(Self { numerator: numerator.into_vec(), denominator: vec![BigInt::one()] })
    }

    /// The numerator's coefficients from x⁰ up to its degree. With no paths at all it is `[0]`.
    pub fn numerator(&self) -> &[BigInt] {
        &self.numerator
    }

    /// The denominator's coefficients from x⁰ up to its degree. The first is 1, and it is the only
    /// one if there are finitely many paths.
    pub fn denominator(&self) -> &[BigInt] {
        &self.denominator
    }

    /// The factors `c` of the shortest recurrence that the counts come to obey:
    /// `count(n) = c[0] · count(n - 1) + c[1] · count(n - 2) + …`
    ///
    /// It holds for every `n` above the numerator's degree, where a negative length counts 0.
    pub fn recurrence(&self) -> Vec<BigInt> {
        self.denominator[1..].iter().map(|coefficient| -coefficient).collect()
    }

    /// The counts of paths with 0, 1, 2, … steps, without end.
    ///
    /// Each takes one product for each factor of the recurrence, and no limits apply. For one far
    /// length, a query with [`steps`](crate::Query::steps) is faster.
    pub fn coefficients(&self) -> impl Iterator<Item = BigUint> {
        let (mut numerator, factors) = (self.numerator.iter(), &self.denominator[1..]);
        let mut latest = VecDeque::new();
        std::iter::repeat_with(move || {
            let carried: BigInt = factors.iter().zip(&latest).map(|(a, b)| a * b).sum();
            let count = numerator.next().unwrap_or(&BigInt::ZERO) - carried;
            latest.push_front(count.clone());
            latest.truncate(factors.len());
            count.into_parts().1
        })
    }
}

impl fmt::Display for GeneratingFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numerator, denominator) = (Polynomial(&self.numerator), Polynomial(&self.denominator));
        match (numerator.terms().count(), self.denominator.len()) {
            (_, 1) => write!(f, "{numerator}"),
            (1, _) => write!(f, "{numerator} / ({denominator})"),
            _ => write!(f, "({numerator}) / ({denominator})"),
        }
    }
}

/// Prints coefficients from x⁰ up. The first that is not 0 is positive, as a count or as 1.
struct Polynomial<'a>(&'a [BigInt]);

impl Polynomial<'_> {
    /// Each power that occurs, with its coefficient.
    fn terms(&self) -> impl Iterator<Item = (usize, &BigInt)> {
        self.0.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero())
    }
}

impl fmt::Display for Polynomial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        if self.terms().next().is_none() {
            return f.write_char('0');
        }
        for (earlier, (power, coefficient)) in self.terms().enumerate() {
            if earlier > 0 {
                f.write_str(if coefficient.is_negative() { " - " } else { " + " })?;
            }
            if power == 0 || !coefficient.magnitude().is_one() {
                write!(f, "{}", coefficient.magnitude())?;
            }
            if power > 0 {
                f.write_char('x')?;
            }
            if power > 1 {
                for digit in power.to_string().bytes() {
                    f.write_char(RAISED[usize::from(digit - b'0')])?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the function of a sequence whose order is at most 15 on twice the terms that fix it.
    fn check(formula: &str, term: impl Fn(u32) -> u128) {
        let terms: Vec<BigUint> = (0..60).map(|n| term(n).into()).collect();
        let function = GeneratingFunction::from_terms(0, &terms[..30]).unwrap();
        assert_eq!(function.to_string(), formula);
        assert_eq!(function.coefficients().take(60).collect::<Vec<_>>(), terms);
        for n in function.numerator().len() as u32..60 {
            let earlier = (0..n).rev().map(&term);
            let sum: BigInt = function.recurrence().iter().zip(earlier).map(|(c, t)| c * t).sum();
            assert_eq!(sum, term(n).into());
        }
    }

    #[test]
    fn formulas_coefficients_and_recurrences() {
        check("0", |_| 0);
        check("1", |n| (n == 0).into());
        check("x + 17x¹⁰", |n| u128::from(n == 1) + 17 * u128::from(n == 10));
        check("1 / (1 - x - x²)", |n| (0..n).fold((1, 1), |(a, b), _| (b, a + b)).0);
        check("(x + x²) / (1 - 3x + 3x² - x³)", |n| (n * n).into());
        check("3x² / (1 - x¹²)", |n| if n % 12 == 2 { 3 } else { 0 });
        check("(1 + x) / (1 - 3x)", |n| if n == 0 { 1 } else { 4 * 3u128.pow(n - 1) });
        check("(5 - 8x) / (1 - 2x)", |n| if n == 0 { 5 } else { 1 << n });
    }
}
