//! The kinds of number that a vector lane can hold, and how to add them.

use fearless_simd::prelude::*;

use crate::numbers::{Modulus, one};

/// A way to hold counts in vector lanes.
pub(crate) trait Lanes: Copy + Send + Sync {
    type Lane: SimdIntElement + Default + Send + Sync + Into<u64>;
    type Vector<S: Simd>: SimdInt<S, Element = Self::Lane>;

    /// The count 1.
    fn one(self) -> Self::Lane;

    /// The low bits of `bits`, as a lane.
    fn lane(bits: i64) -> Self::Lane;

    /// The sum of two counts.
    fn add<S: Simd>(self, simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    /// A running sum of two counts. It may be left for [`finish`](Self::finish) to reduce.
    #[inline(always)]
    fn pair<S: Simd>(self, simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
        self.add(simd, a, b)
    }

    /// Adds two counts to a running sum.
    #[inline(always)]
    fn add_two<S: Simd>(
        self,
        simd: S,
        sum: Self::Vector<S>,
        a: Self::Vector<S>,
        b: Self::Vector<S>,
    ) -> Self::Vector<S> {
        self.add(simd, sum, self.add(simd, a, b))
    }

    /// The count that a running sum stands for.
    #[inline(always)]
    fn finish<S: Simd>(self, _: S, sum: Self::Vector<S>) -> Self::Vector<S> {
        sum
    }

    /// For exact counts, the bits of a digit: what a lane holds above them is carried to the next.
    const DIGIT_BITS: Option<u32> = None;
}

/// The narrowest lanes that hold the counts by some modulus, or by none.
#[derive(Clone, Copy)]
pub(crate) enum LaneKind {
    Narrow(Narrow),
    Wide(Wide),
    Exact,
}

impl LaneKind {
    pub(crate) fn of(modulus: Option<u64>) -> Self {
        let Some(modulus) = modulus else { return Self::Exact };
        Narrow::new(modulus).map_or(Self::Wide(Wide(modulus)), Self::Narrow)
    }
}

/// Lanes that hold residues.
pub(crate) trait Residues: Lanes {
    /// Adds each product of `a` and `b` to its place in `sums`, which stay right by the modulus but
    /// need not be reduced.
    fn add_products(self, sums: &mut [u64], a: &[Self::Lane], b: &[Self::Lane]);
}

/// Residues in 32 bits, by a modulus that leaves room for the sum of four.
#[derive(Clone, Copy)]
pub(crate) struct Narrow(u32);

impl Narrow {
    pub(super) fn new(modulus: u64) -> Option<Self> {
        (modulus <= 1 << 30).then_some(Self(modulus as u32))
    }
}

/// Takes `amount` from the lanes that have it: in the others the difference wraps, and is larger.
#[inline(always)]
fn take<S: Simd>(simd: S, lanes: S::u32s, amount: u32) -> S::u32s {
    lanes.min(lanes - S::u32s::splat(simd, amount))
}

impl Lanes for Narrow {
    type Lane = u32;
    type Vector<S: Simd> = S::u32s;

    fn one(self) -> u32 {
        one(self.0.into()) as u32
    }

    #[inline(always)]
    fn lane(bits: i64) -> u32 {
        bits as u32
    }

    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: S::u32s, b: S::u32s) -> S::u32s {
        take(simd, a + b, self.0)
    }

    /// A running sum stays below twice the modulus.
    #[inline(always)]
    fn pair<S: Simd>(self, _: S, a: S::u32s, b: S::u32s) -> S::u32s {
        a + b
    }

    #[inline(always)]
    fn add_two<S: Simd>(self, simd: S, sum: S::u32s, a: S::u32s, b: S::u32s) -> S::u32s {
        take(simd, sum + a + b, 2 * self.0)
    }

    #[inline(always)]
    fn finish<S: Simd>(self, simd: S, sum: S::u32s) -> S::u32s {
        take(simd, sum, self.0)
    }
}

impl Residues for Narrow {
    #[inline(always)]
    fn add_products(self, sums: &mut [u64], a: &[u32], b: &[u32]) {
        // A product is below 2^60, so a sum that reaches 2^63 is back below it after this.
        let large_multiple = (1 << 62) / u64::from(self.0) * u64::from(self.0);
        for ((sum, &a), &b) in sums.iter_mut().zip(a).zip(b) {
            let total = *sum + u64::from(a) * u64::from(b);
            *sum = total - ((total as i64 >> 63) as u64 & large_multiple);
        }
    }
}

/// Residues in 64 bits, by any modulus.
#[derive(Clone, Copy)]
pub(crate) struct Wide(pub(super) u64);

impl Lanes for Wide {
    type Lane = u64;
    type Vector<S: Simd> = S::u64s;

    fn one(self) -> u64 {
        one(self.0)
    }

    #[inline(always)]
    fn lane(bits: i64) -> u64 {
        bits as u64
    }

    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: S::u64s, b: S::u64s) -> S::u64s {
        let room = S::u64s::splat(simd, self.0) - b;
        a.simd_lt(room).select(a + b, a - room)
    }
}

impl Residues for Wide {
    #[inline(always)]
    fn add_products(self, sums: &mut [u64], a: &[u64], b: &[u64]) {
        let modulus = Modulus::new(self.0);
        for ((sum, &a), &b) in sums.iter_mut().zip(a).zip(b) {
            *sum = modulus.add(*sum, modulus.mul(a, b));
        }
    }
}

/// One digit of an exact count. The spare bits let several steps pass between carries.
#[derive(Clone, Copy)]
pub(crate) struct Digits;

impl Lanes for Digits {
    type Lane = u64;
    type Vector<S: Simd> = S::u64s;
    const DIGIT_BITS: Option<u32> = Some(48);

    fn one(self) -> u64 {
        1
    }

    #[inline(always)]
    fn lane(bits: i64) -> u64 {
        bits as u64
    }

    #[inline(always)]
    fn add<S: Simd>(self, _: S, a: S::u64s, b: S::u64s) -> S::u64s {
        a + b
    }
}
