//! Finding out that the user's number type is one that the crate knows.

use std::any::TypeId;
use std::num::Wrapping;
use std::slice;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::batch::{Batch, Run, StepFn};
use crate::geometry::Step;

/// A number type that has no lifetime parameter.
pub(super) trait Known: Zero + 'static {}

macro_rules! known {
    ($($type:ty),*) => { $(impl Known for $type {})* };
}
known!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, BigUint, BigInt);
impl<N: Known> Known for Wrapping<N> where Self: Zero {}

/// Whether `W` is `N`.
pub(super) fn is<W, N: Known>() -> bool {
    typeid::of::<W>() == TypeId::of::<N>()
}

/// A weight as the type `N` that it [`is`].
pub(super) fn to_known<W, N: Known>(weight: W) -> N {
    let mut number = N::zero();
    as_weights(slice::from_mut(&mut number))[0] = weight;
    number
}

/// The reverse of [`to_known`].
pub(super) fn from_known<W: Zero, N: Known>(number: N) -> W {
    std::mem::replace(&mut as_weights(&mut [number])[0], W::zero())
}

/// The weights of steps, as the type that they [are](is).
pub(super) struct AsKnown<'w, W>(pub(super) &'w dyn StepFn<W>);

impl<W, N: Known> StepFn<N> for AsKnown<'_, W> {
    fn of(&self, step: Step) -> N {
        to_known(self.0.of(step))
    }

    fn of_run(&self, run: Run, gates: &[bool], values: &mut [N]) {
        self.0.of_run(run, gates, as_weights(values));
    }

    fn of_batch(&self, batch: Batch<'_>, values: &mut [N]) {
        self.0.of_batch(batch, as_weights(values));
    }
}

/// What `Any::downcast_mut` does, but `Any` would rule out weights that borrow.
#[expect(
    unsafe_code,
    reason = "safe Rust cannot downcast a type that is not known to be `'static`"
)]
fn as_weights<W, N: Known>(numbers: &mut [N]) -> &mut [W] {
    assert!(is::<W, N>());
    // SAFETY: types with one id differ at most in their lifetimes, and `N` has none. So `W` is `N`.
    unsafe { slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_type_itself_is_known() {
        assert!(is::<u64, u64>() && is::<Wrapping<i8>, Wrapping<i8>>());
        assert!(!is::<i64, u64>() && !is::<&u64, u64>() && !is::<Wrapping<u64>, u64>());
        let large = BigUint::from(7u8).pow(99);
        assert_eq!(from_known::<BigUint, BigUint>(to_known(large.clone())), large);
    }

    #[test]
    #[should_panic(expected = "is::<W, N>()")]
    fn no_other_type_is_cast() {
        to_known::<f64, u64>(1.0);
    }
}
