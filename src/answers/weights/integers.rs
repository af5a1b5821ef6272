//! Exact sums of primitive integers, whose own arithmetic would wrap or panic.
//!
//! One pass finds each sum modulo 2^128, and beside it the sum of the paths' absolute values as a
//! float. That nearly always gives the sum, or shows that it cannot fit. Only if vast terms might
//! have cancelled is the work done again in big integers.

use std::cell::Cell;
use std::ops::{Add, Mul};

use num_bigint::BigInt;
use num_traits::{AsPrimitive, One, PrimInt, Zero};

use super::sums::{Weighing, Weight};
use crate::error::{Error, Result};
use crate::limits::Buffer;

/// Up to this size a sum is its own residue. The slack covers the rounding of the size.
const SURELY_EXACT: f64 = (1u128 << 126) as f64;
/// From this size on, a sum of positive terms fits no primitive type.
const SURELY_TOO_LARGE: f64 = 8.0 * SURELY_EXACT;

pub(super) fn sums<N>(weighing: &Weighing<'_, '_>, weight: Weight<'_, N>) -> Result<Buffer<N>>
where
    N: PrimInt + AsPrimitive<i128> + AsPrimitive<f64> + Into<BigInt>,
{
    let product = |factors: Vec<N>| factors.into_iter().map(Into::into).product::<BigInt>();
    weighing
        .check_cycles(weight, &|there, back| there == back || product(there) == product(back))?;

    let has_negative = Cell::new(false);
    let bounded = weighing.sums(&|step| {
        let weight = weight(step)?;
        has_negative.set(has_negative.get() | (weight < N::zero()));
        Ok(Bounded { residue: weight.as_(), size: f64::abs(weight.as_()) })
    })?;
    let budget = weighing.context.budget();
    let mut sums = Buffer::with_capacity(bounded.len(), budget)?;
    for sum in bounded.iter() {
        if let Some(sum) = sum.settle(has_negative.get())? {
            sums.push(sum)?;
        }
    }
    if sums.len() < bounded.len() {
        sums.clear();
        for sum in weighing.sums::<BigInt>(&|step| weight(step).map(Into::into))?.iter() {
            sums.push(N::from(sum.clone()).ok_or(overflow::<N>(sum.bits()))?)?;
        }
    }
    Ok(sums)
}

fn overflow<N>(bits: u64) -> Error {
    Error::Overflow { bits, target: std::any::type_name::<N>() }
}

/// A sum of products modulo 2^128, and the sum of their absolute values.
#[derive(Clone, Copy)]
struct Bounded {
    residue: i128,
    size: f64,
}

impl Bounded {
    /// The sum, or `None` if it cannot be told whether it fits.
    fn settle<N: PrimInt>(self, has_negative: bool) -> Result<Option<N>> {
        if !has_negative && self.size >= SURELY_TOO_LARGE {
            return Err(overflow::<N>(self.size.min(f64::MAX).log2() as u64));
        }
        // A signed sum that fits is equal to its residue.
        let bits = i128::BITS - self.residue.unsigned_abs().leading_zeros();
        match (N::from(self.residue), self.size <= SURELY_EXACT) {
            (Some(sum), true) => Ok(Some(sum)),
            (None, is_exact) if is_exact || has_negative => Err(overflow::<N>(bits.into())),
            _ => Ok(None),
        }
    }
}

impl Add for Bounded {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { residue: self.residue.wrapping_add(other.residue), size: self.size + other.size }
    }
}

impl Mul for Bounded {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { residue: self.residue.wrapping_mul(other.residue), size: self.size * other.size }
    }
}

impl Zero for Bounded {
    #[inline(always)]
    fn zero() -> Self {
        Self { residue: 0, size: 0.0 }
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.size == 0.0
    }
}

impl One for Bounded {
    fn one() -> Self {
        Self { residue: 1, size: 1.0 }
    }
}
