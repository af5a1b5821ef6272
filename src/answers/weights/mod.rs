//! Sums of products of weights, over any number type.
//!
//! | The type | Is summed |
//! |---|---|
//! | a primitive integer | exactly, by [`integers`] |
//! | a float | alike by every counter, by [`floats`] |
//! | a big or wrapping integer, or one that the user says commutes | by its own arithmetic, in any order |
//! | any other | by its own arithmetic, in path order |

mod downcast;
mod floats;
mod integers;
mod scaled;
mod sums;
mod values;

use std::num::Wrapping;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use downcast::{AsKnown, from_known, is, to_known};
pub(crate) use sums::Weighing;

use crate::analysis::Comparison;
use crate::batch::StepFn;
use crate::error::{Error, Result};
use crate::limits::Buffer;

/// Whether two weights are equal. Having this stands for knowing that their products commute.
pub(crate) type Equality<W> = fn(W, W) -> bool;

impl Weighing<'_, '_> {
    /// The one sum, or if the answer is by end, a sum for each cell of the problem's window.
    pub(crate) fn run<W: Zero + One + Clone>(
        &mut self,
        weight: impl StepFn<W>,
        mut commutative: Option<Equality<W>>,
    ) -> Result<Buffer<W>> {
        macro_rules! summed_by {
            ($module:ident: $($type:ty),*) => {$(
                if is::<W, $type>() {
                    // It is not generic, so it is compiled here and not in each program that weighs.
                    #[inline(never)]
                    fn sums(it: &Weighing<'_, '_>, weight: &dyn StepFn<$type>) -> Result<Buffer<$type>> {
                        $module::sums(it, weight)
                    }
                    let sums = sums(self, &AsKnown(&weight))?;
                    return Buffer::collect(sums.iter().copied().map(from_known));
                }
            )*};
        }
        macro_rules! commute {
            ($($type:ty),*) => {$(
                if is::<W, $type>() {
                    commutative = Some(|a, b| to_known::<W, $type>(a) == to_known::<W, $type>(b));
                }
            )*};
        }
        macro_rules! integers {
            ($($type:ty),*) => {
                summed_by!(integers: $($type),*);
                commute!($(Wrapping<$type>),*);
            };
        }
        summed_by!(floats: f32, f64);
        integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
        commute!(BigUint, BigInt);

        let product = |factors: Vec<W>| factors.into_iter().fold(W::one(), W::mul);
        match commutative {
            Some(equal) => self.check_cycles(
                &weight,
                Comparison {
                    equal: &|a, b| equal(a.clone(), b.clone()),
                    agree: &|a, b| equal(product(a), product(b)),
                },
            )?,
            None if self.problem.has_undirected_cycles() => {
                return Err(Error::CycleWeights { weight: std::any::type_name::<W>() });
            }
            None => self.context.weights.keep_order = true,
        }
        self.sums(&weight)
    }
}
