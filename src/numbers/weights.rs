//! The one rule for multiplying the user's weights.

use num_traits::{One, Zero};

/// The product, in this order. A factor of zero makes it zero, even beside an infinite one: zero
/// also stands for no path, or for no step. For floats the choice compiles to a mask.
#[inline(always)]
pub(crate) fn times<W: Zero + One>(first: W, second: W) -> W {
    if first.is_zero() | second.is_zero() { W::zero() } else { first * second }
}
