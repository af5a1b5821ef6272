//! The number-theoretic transform modulo a prime below 2^30.
//!
//! A block is a polynomial modulo `x^len - root²`. Splitting it gives its remainders modulo
//! `x^(len/2) - root` and `x^(len/2) + root`, and merging undoes that, but for a factor of 2.
//! Splitting stops at one vector of eight coefficients, so no butterfly crosses lanes. Values are
//! reduced lazily, after Harvey: below `4p` on the way down and below `2p` on the way up.

use fearless_simd::{Level, dispatch, prelude::*, u32x8, u64x4};

/// The coefficients in a block that is multiplied out rather than split.
pub(crate) const LEAF: usize = 8;

/// A residue with the quotient that lets it multiply without a division, after Shoup.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Twiddle {
    pub(crate) value: u32,
    quotient: u32,
}

impl Twiddle {
    pub(crate) fn new(value: u32, prime: u32) -> Self {
        let quotient = ((u64::from(value) << 32) / u64::from(prime)) as u32;
        Self { value, quotient }
    }

    /// The negative of a residue that is not 0.
    #[inline(always)]
    fn negated(self, prime: u32) -> Self {
        Self { value: prime - self.value, quotient: !self.quotient }
    }
}

/// Which product of two polynomials `a` and `b` to form. Either can be formed leaf by leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Product {
    Plain,
    /// The odd powers of `a(x) · b(-x)` and the even powers of `b(x) · b(-x)`, at the cost of one.
    Mirrored,
}

/// The kernels for one prime. Slices hold whole leaves.
///
/// Blocks of one length are numbered from 0, and block `k` splits into `2k` and `2k + 1`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform<'a> {
    pub(crate) level: Level,
    pub(crate) prime: u32,
    /// The root of each block: the roots of unity in bit-reversed order.
    pub(crate) roots: &'a [Twiddle],
}

impl Transform<'_> {
    /// Adds `factor` times each of `terms` to `sums`, which are and stay below `2p`.
    pub(crate) fn add_scaled(self, sums: &mut [u32], terms: &[u32], factor: Twiddle) {
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, self.prime);
            for (sum, term) in leaves_mut(sums).iter_mut().zip(terms.as_chunks().0) {
                let total = lanes.load(sum) + lanes.times(lanes.load(term), factor);
                lanes.below_twice(total).store_slice(sum);
            }
        });
    }

    /// Takes `terms`, below `2p`, from `values`, and leaves `factor` times the rest, below `p`.
    pub(crate) fn subtract_and_scale(self, values: &mut [u32], terms: &[u32], factor: Twiddle) {
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, self.prime);
            for (value, term) in leaves_mut(values).iter_mut().zip(terms.as_chunks().0) {
                let rest = lanes.load(value) + lanes.twice - lanes.load(term);
                lanes.least(lanes.times(rest, factor)).store_slice(value);
            }
        });
    }

    /// Multiplies values by `factor`, adds the residue `offset`, and brings them below `p`.
    pub(crate) fn scale_and_add(self, values: &mut [u32], factor: Twiddle, offset: u32) {
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, self.prime);
            for value in leaves_mut(values) {
                let scaled = lanes.least(lanes.times(lanes.load(value), factor));
                lanes.least(scaled + offset).store_slice(value);
            }
        });
    }

    /// Splits a block in place.
    pub(crate) fn split(self, block: &mut [u32], number: usize) {
        dispatch!(self.level, simd => Lanes::new(simd, self.prime).split(block, self.roots[number]));
    }

    /// Merges the halves of a block in place.
    pub(crate) fn merge(self, block: &mut [u32], number: usize) {
        dispatch!(self.level, simd => {
            Lanes::new(simd, self.prime).merge(block, self.inverse_root(number));
        });
    }

    /// Multiplies block `a` by block `b`, which is spent, and by `len / LEAF / 2^32`.
    pub(crate) fn multiply(self, product: Product, a: &mut [u32], b: &mut [u32], number: usize) {
        let depth = (a.len() / LEAF).ilog2();
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, self.prime);
            for side in [&mut *a, &mut *b] {
                for pass in 0..depth {
                    let blocks = side.chunks_exact_mut(side.len() >> pass);
                    for (block, &root) in blocks.zip(&self.roots[number << pass..]) {
                        lanes.split(block, root);
                    }
                }
            }
            let roots = &self.roots[number << (depth - 1)..];
            match product {
                Product::Plain => lanes.multiply_leaves::<false>(a, b, roots),
                Product::Mirrored => lanes.multiply_leaves::<true>(a, b, roots),
            }
            for pass in (0..depth).rev() {
                for (block, number) in a.chunks_exact_mut(a.len() >> pass).zip(number << pass..) {
                    lanes.merge(block, self.inverse_root(number));
                }
            }
        });
    }

    /// Between two powers of two, the inverses are the negated roots in reverse.
    #[inline(always)]
    fn inverse_root(self, number: usize) -> Twiddle {
        match number.checked_ilog2() {
            Some(top) => self.roots[number ^ ((1 << top) - 1)].negated(self.prime),
            None => self.roots[0],
        }
    }
}

#[inline(always)]
fn leaves_mut(values: &mut [u32]) -> &mut [[u32; LEAF]] {
    values.as_chunks_mut().0
}

/// Arithmetic on eight residues at once.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    simd: S,
    prime: u32,
    twice: u32x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S, prime: u32) -> Self {
        let twice = u32x8::splat(simd, 2 * prime);
        Self { simd, prime, twice }
    }

    #[inline(always)]
    fn load(self, values: &[u32; LEAF]) -> u32x8<S> {
        u32x8::from_slice(self.simd, values)
    }

    /// From below `4p` to below `2p`.
    #[inline(always)]
    fn below_twice(self, values: u32x8<S>) -> u32x8<S> {
        values.min(values - self.twice)
    }

    /// From below `2p` to below `p`.
    #[inline(always)]
    fn least(self, values: u32x8<S>) -> u32x8<S> {
        values.min(values - self.prime)
    }

    /// The even lanes of one vector, and the odd lanes of another.
    #[inline(always)]
    fn interleave(self, even: u32x8<S>, odd: u32x8<S>) -> u32x8<S> {
        let is_even = self.load(&[!0, 0, !0, 0, !0, 0, !0, 0]);
        (even & is_even) | (odd & !is_even)
    }

    /// The full products of the lanes that are the low halves of 64-bit words, and of the others.
    /// Which of those are the even lanes depends on the byte order, so no caller may rely on it.
    #[inline(always)]
    fn products(self, values: u32x8<S>, factor: u32) -> [u64x4<S>; 2] {
        let pairs: u64x4<S> = values.bitcast();
        let factor: u64x4<S> = u32x8::splat(self.simd, factor).bitcast();
        let factor = factor & LOW_HALF;
        [(pairs & LOW_HALF) * factor, (pairs >> 32) * factor]
    }

    /// The high halves of such products, each back in its lane.
    #[inline(always)]
    fn high_halves(self, [low, high]: [u64x4<S>; 2]) -> u32x8<S> {
        ((low >> 32) | (high & !LOW_HALF)).bitcast()
    }

    /// Any values times a twiddle, below `2p`.
    #[inline(always)]
    fn times(self, values: u32x8<S>, factor: Twiddle) -> u32x8<S> {
        let quotients = self.high_halves(self.products(values, factor.quotient));
        values * factor.value - quotients * self.prime
    }

    #[inline(always)]
    fn split(self, block: &mut [u32], root: Twiddle) {
        let (low, high) = block.split_at_mut(block.len() / 2);
        for (low, high) in leaves_mut(low).iter_mut().zip(leaves_mut(high)) {
            let x = self.below_twice(self.load(low));
            let y = self.times(self.load(high), root);
            (x + y).store_slice(low);
            (x + self.twice - y).store_slice(high);
        }
    }

    #[inline(always)]
    fn merge(self, block: &mut [u32], inverse_root: Twiddle) {
        let (low, high) = block.split_at_mut(block.len() / 2);
        for (low, high) in leaves_mut(low).iter_mut().zip(leaves_mut(high)) {
            let (x, y) = (self.load(low), self.load(high));
            self.below_twice(x + y).store_slice(low);
            self.times(x + self.twice - y, inverse_root).store_slice(high);
        }
    }

    /// Writes a leaf times `root` and then the leaf, below `p`. Any eight in a row are then the
    /// leaf times a power of `x`.
    #[inline(always)]
    fn wrap(self, leaf: &[u32; LEAF], root: Twiddle, wrapped: &mut [u32; 2 * LEAF]) {
        let (low, high) = wrapped.split_at_mut(LEAF);
        self.least(self.times(self.load(leaf), root)).store_slice(low);
        self.least(self.below_twice(self.load(leaf))).store_slice(high);
    }

    /// Multiplies each pair of leaves modulo `x^8 ∓ root`, and divides by 2^32, after Montgomery.
    #[inline(always)]
    fn multiply_leaves<const IS_MIRRORED: bool>(
        self,
        a: &mut [u32],
        b: &mut [u32],
        roots: &[Twiddle],
    ) {
        // Loading across two fresh stores stalls, so a batch is written before any of it is read.
        const BATCH: usize = 16;
        let mut wrapped = [[[0; 2 * LEAF]; 2]; BATCH];
        let inverse = (0..4)
            .fold(self.prime, |x, _| x.wrapping_mul(2u32.wrapping_sub(x.wrapping_mul(self.prime))));
        let batches = leaves_mut(a).chunks_mut(BATCH).zip(leaves_mut(b).chunks_mut(BATCH));
        for ((a, b), roots) in batches.zip(roots.chunks(BATCH / 2)) {
            for (leaf, (a, b)) in a.iter().zip(&mut *b).enumerate() {
                let root = roots[leaf / 2];
                let root = [root, root.negated(self.prime)][leaf % 2];
                self.wrap(a, root, &mut wrapped[leaf][0]);
                let mut factors = self.least(self.below_twice(self.load(b)));
                if IS_MIRRORED {
                    self.wrap(b, root, &mut wrapped[leaf][1]);
                    let negated = u32x8::splat(self.simd, self.prime) - factors;
                    factors = self.interleave(factors, negated);
                }
                factors.store_slice(b);
            }
            for ((a, b), wrapped) in a.iter_mut().zip(&*b).zip(&wrapped) {
                let mut sums = [u64x4::splat(self.simd, 0); 2];
                for (shift, &factor) in b.iter().enumerate() {
                    let from = LEAF - shift..2 * LEAF - shift;
                    let shifted =
                        |side: usize| u32x8::from_slice(self.simd, &wrapped[side][from.clone()]);
                    let terms = if IS_MIRRORED {
                        self.interleave(shifted(1), shifted(0))
                    } else {
                        shifted(0)
                    };
                    let [low, high] = self.products(terms, factor);
                    sums = [sums[0] + low, sums[1] + high];
                }
                let low: u32x8<S> = ((sums[0] & LOW_HALF) | (sums[1] << 32)).bitcast();
                let excess = self.high_halves(self.products(low * inverse, self.prime));
                self.below_twice(self.high_halves(sums) + self.prime - excess).store_slice(a);
            }
        }
    }
}

const LOW_HALF: u64 = u32::MAX as u64;
