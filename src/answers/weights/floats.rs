//! Sums of floats that do not depend on the counter, but for rounding.
//!
//! They are made in `f64`, as an `f32` stops growing after 2^24 equal terms. Two rare cases take a
//! second pass:
//!
//! - A frontier multiplies the fragments of a path out of order, so a product could leave the range
//!   of `f64` on its way. If the weights are so large or so small, they are [`Scaled`].
//! - Counters add partial paths together before they multiply, which infinite weights do not allow:
//!   `(2 - 1) · ∞` is infinite, but `2 · ∞ - 1 · ∞` is NaN. If a weight is not finite, the [`Kinds`] of
//!   product that the whole paths have are found.

use std::cell::Cell;
use std::ops::{Add, Mul};

use num_traits::{AsPrimitive, Float, One, Zero};

use super::scaled::Scaled;
use super::sums::Weighing;
use super::values::Converted;
use crate::analysis::Comparison;
use crate::batch::StepFn;
use crate::error::Result;
use crate::feature::Feature;
use crate::limits::Buffer;

pub(super) fn sums<F>(weighing: &Weighing<'_, '_>, weights: &dyn StepFn<F>) -> Result<Buffer<F>>
where
    F: Float + AsPrimitive<f64>,
    f64: AsPrimitive<F>,
{
    let (problem, weight) = (&weighing.problem, |step| weights.of(step).as_());
    let comparison = Comparison::<f64> {
        equal: &|a, b| a.to_bits() == b.to_bits(),
        agree: &|a, b| products_agree(&a, &b, F::epsilon().as_()),
    };
    weighing.check_cycles(&weight, comparison)?;

    // The least and the greatest size of a weight that is not zero, as bits. Those keep their order, and
    // put infinity and NaN last.
    let sizes = Cell::new([1f64.to_bits(); 2]);
    let mut sums = weighing.sums(&Converted::new(weights, |weight: F| {
        let (weight, [least, greatest]): (f64, _) = (weight.as_(), sizes.get());
        let size = if weight == 0.0 { 1.0 } else { weight.abs() }.to_bits();
        sizes.set([least.min(size), greatest.max(size)]);
        weight
    }))?;
    let [least, greatest] = sizes.get().map(f64::from_bits);
    // The most by which one weight can change the exponent of a product.
    let most_shift = 1.0 + greatest.min(f64::MAX).log2().max(-least.log2());
    let steps = problem.window().area().min(problem.lengths().limit() as f64);
    let may_leave_range = most_shift * steps > f64::from(-f64::MIN_EXP);
    if problem.has(Feature::SelfAvoiding) && may_leave_range {
        let scaled = weighing.sums(&|step| Scaled::new(weight(step)))?;
        sums.iter_mut().zip(scaled.iter()).for_each(|(sum, scaled)| *sum = scaled.to_f64());
    }
    if !greatest.is_finite() {
        let kinds = weighing.sums(&|step| Kinds::of(weight(step)))?;
        for (sum, kinds) in sums.iter_mut().zip(kinds.iter()) {
            let total: f64 = kinds.examples().sum();
            if !total.is_finite() {
                *sum = total;
            }
        }
    }
    Buffer::collect(sums.iter().map(|&sum| sum.as_()))
}

/// Whether two products are equal but for the rounding of their factors, none of which is zero.
fn products_agree(one: &[f64], other: &[f64], epsilon: f64) -> bool {
    let kind =
        |factors: &[f64]| factors.iter().copied().map(Kinds::of).fold(Kinds::one(), Mul::mul);
    if kind(one) != kind(other) {
        return false;
    }
    // Logarithms cannot overflow, as a product could.
    let logs = one.iter().zip(other).map(|(a, b)| [a.abs().ln(), b.abs().ln()]);
    let gap: f64 = logs.clone().map(|[a, b]| a - b).sum();
    let slack: f64 = logs.flatten().map(|log| 4.0 * (epsilon + f64::EPSILON * log.abs())).sum();
    !gap.is_finite() || gap.abs() <= slack
}

/// A set of the kinds of number that some paths have as their products. Zero is of no kind.
#[derive(Clone, Copy, PartialEq)]
struct Kinds(u8);

impl Kinds {
    /// One number of each kind, in the order of their bits.
    const EXAMPLES: [f64; 5] = [1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

    fn of(number: f64) -> Self {
        Self(match number {
            0.0 => 0,
            _ if number.is_nan() => 1 << 4,
            _ => 1 << (2 * u8::from(number.is_infinite()) + u8::from(number < 0.0)),
        })
    }

    fn examples(self) -> impl Iterator<Item = f64> {
        let numbered = Self::EXAMPLES.into_iter().enumerate();
        numbered.filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, example)| example)
    }
}

impl Add for Kinds {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "the sum of two sets is their union")]
    fn add(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Mul for Kinds {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let products = self.examples().flat_map(|a| other.examples().map(move |b| a * b));
        products.map(Self::of).fold(Self::zero(), Add::add)
    }
}

impl Zero for Kinds {
    fn zero() -> Self {
        Self(0)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0
    }
}

impl One for Kinds {
    fn one() -> Self {
        Self::of(1.0)
    }
}
