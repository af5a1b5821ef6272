//! Exact sums of primitive integers, whose own arithmetic would wrap or panic.
//!
//! A first pass in floats finds each sum's *size*: the sum of its paths' absolute values. That says
//! which is the quickest type that is sure to be right.
//!
//! | The greatest size | The sums are found |
//! |---|---|
//! | below 2^53 | in floats, which are exact so far. With no negative weight, they are the sizes |
//! | below 2^126 | modulo 2^128 |
//! | beyond | in big integers, unless the sizes or the residues show that one cannot fit |

use std::cell::Cell;
use std::num::Wrapping;

use num_bigint::BigInt;
use num_traits::{AsPrimitive, PrimInt, ToPrimitive};

use super::sums::Weighing;
use super::values::Converted;
use crate::analysis::Comparison;
use crate::batch::StepFn;
use crate::error::{Error, Result};
use crate::limits::Buffer;

const EXACT_IN_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
/// A factor of 2 is left for the rounding of the size.
const EXACT_IN_RESIDUES: f64 = (1u128 << 126) as f64;

pub(super) fn sums<N>(weighing: &Weighing<'_, '_>, weights: &dyn StepFn<N>) -> Result<Buffer<N>>
where
    N: PrimInt + AsPrimitive<i128> + AsPrimitive<f64> + Into<BigInt>,
{
    let big = |step| -> BigInt { weights.of(step).into() };
    let product = |factors: Vec<BigInt>| factors.into_iter().product::<BigInt>();
    let comparison = Comparison { equal: &BigInt::eq, agree: &|a, b| product(a) == product(b) };
    weighing.check_cycles(&big, comparison)?;

    let has_negative = Cell::new(false);
    let sizes = weighing.sums(&Converted::new(weights, |weight: N| {
        let weight: f64 = weight.as_();
        has_negative.set(has_negative.get() | (weight < 0.0));
        weight.abs()
    }))?;
    let (greatest, has_negative) = (sizes.iter().copied().fold(0.0, f64::max), has_negative.get());
    let float_bits = |sum: &f64| sum.abs().min(f64::MAX).log2() as u64 + 1;
    if greatest < EXACT_IN_FLOATS {
        let sums =
            if has_negative { weighing.sums(&Converted::new(weights, N::as_))? } else { sizes };
        return narrowed(&sums, float_bits);
    }
    let most: f64 = N::max_value().as_();
    if !has_negative && greatest > 2.0 * most {
        return Err(overflow::<N>(float_bits(&(greatest / 2.0))));
    }
    drop(sizes);
    // A signed sum that fits is equal to its residue.
    if greatest < EXACT_IN_RESIDUES || has_negative {
        let residues: Buffer<Wrapping<i128>> =
            weighing.sums(&Converted::new(weights, |weight: N| Wrapping(weight.as_())))?;
        let sums = narrowed(&residues, |sum| u64::from(sum.0.unsigned_abs().ilog2()) + 1)?;
        if greatest < EXACT_IN_RESIDUES {
            return Ok(sums);
        }
    }
    narrowed(&weighing.sums(&big)?, BigInt::bits)
}

/// Each of `sums` as an `N`. If one does not fit, the error has its `bits`.
fn narrowed<S: ToPrimitive + Clone, N: PrimInt>(
    sums: &[S],
    bits: impl Fn(&S) -> u64,
) -> Result<Buffer<N>> {
    let mut narrow = Buffer::with_capacity(sums.len())?;
    for sum in sums {
        narrow.push(N::from(sum.clone()).ok_or_else(|| overflow::<N>(bits(sum)))?)?;
    }
    Ok(narrow)
}

fn overflow<N>(bits: u64) -> Error {
    Error::Overflow { bits, target: std::any::type_name::<N>() }
}
