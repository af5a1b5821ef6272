//! The number-theoretic transform (NTT) modulo a prime below 2^30.
//!
//! A block is a polynomial modulo `x^len - root²`. Splitting it gives its remainders modulo
//! `x^(len/2) - root` and `x^(len/2) + root`, and merging undoes that, but for a factor of 2.
//! Splitting stops at one vector of eight coefficients, so no butterfly crosses lanes. Values are
//! reduced lazily, after Harvey: below `4p` on the way down and below `2p` on the way up.

use fearless_simd::{Level, dispatch, prelude::*, u32x8, u64x4};

use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The coefficients in a block that is multiplied out rather than split.
const LEAF: usize = 8;

/// Blocks of this length are finished in the first-level cache.
const CACHED: usize = 1 << 11;

/// A residue with the quotient that lets it multiply without a division, after Shoup.
#[derive(Clone, Copy)]
struct Twiddle {
    value: u32,
    quotient: u32,
}

impl Twiddle {
    fn new(residue: u64, prime: u32) -> Self {
        Self { value: residue as u32, quotient: ((residue << 32) / u64::from(prime)) as u32 }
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

/// The transforms for one prime. Blocks of one length are numbered from 0, and block `k` splits
/// into `2k` and `2k + 1`.
pub(crate) struct Ntt {
    level: Level,
    prime: u32,
    /// The root of each block: the roots of unity in bit-reversed order.
    roots: Buffer<Twiddle>,
}

impl Ntt {
    /// The least length of a transform that holds `len` coefficients.
    pub(crate) fn padded(len: usize) -> usize {
        len.next_power_of_two().max(2 * LEAF)
    }

    /// Prepares for transforms up to `len`, given a root of unity of order 2^23.
    pub(crate) fn new(level: Level, prime: u32, root: u32, len: usize) -> Result<Self> {
        let times = |a: u64, b: u64| a * b % u64::from(prime);
        let mut roots = Buffer::filled(len / (2 * LEAF), Twiddle::new(1, prime))?;
        for bit in 0..roots.len().ilog2() {
            let step = (bit + 2..23).fold(root.into(), |power, _| times(power, power));
            let (known, fresh) = roots.split_at_mut(1 << bit);
            for (fresh, known) in fresh.iter_mut().zip(known) {
                *fresh = Twiddle::new(times(step, known.value.into()), prime);
            }
        }
        Ok(Self { level, prime, roots })
    }

    /// Fills `block` with the residues of the words, and then with zeros.
    pub(crate) fn load<W: Copy + Into<u64>>(&self, block: &mut [u32], words: &[W]) {
        const CHUNK: usize = 256;
        block.fill(0);
        let used = words.iter().fold(0, |used, &word| used | word.into());
        for shift in [0, 32].into_iter().filter(|shift| used >> shift != 0) {
            for (block, words) in block.chunks_mut(CHUNK).zip(words.chunks(CHUNK)) {
                let mut halves = [0; CHUNK];
                for (half, &word) in halves.iter_mut().zip(words) {
                    *half = (word.into() >> shift) as u32;
                }
                self.add_scaled(block, &halves, (1 << shift) % u64::from(self.prime));
            }
        }
    }

    /// Adds the residue `factor` times each of `terms` to `sums`, which are whole leaves of residues.
    pub(crate) fn add_scaled(&self, sums: &mut [u32], terms: &[u32], factor: u64) {
        let factor = Twiddle::new(factor, self.prime);
        dispatch!(self.level, simd => {
            let lanes = Lanes::new(simd, self.prime);
            for (sum, term) in leaves_mut(sums).iter_mut().zip(terms.as_chunks().0) {
                let total = lanes.load(sum) + lanes.times(lanes.load(term), factor);
                lanes.least(lanes.below_twice(total)).store_slice(sum);
            }
        });
    }

    /// Leaves a multiple of the product in `a`, and returns the factor that makes it the product.
    /// Both have one [padded](Self::padded) length, and `b` is overwritten.
    pub(crate) fn multiply(&self, product: Product, a: &mut [u32], b: &mut [u32]) -> Result<u64> {
        let (len, run) = (a.len(), a.len().min(CACHED));
        let sizes = (LEAF.ilog2() + 1..=len.ilog2()).map(|bits| 1 << bits);
        // Depth first: a block is split when its first run is reached, and merged after its last.
        for start in (0..len).step_by(run) {
            let end = start + run;
            tick(2 * run)?;
            dispatch!(self.level, simd => {
                let lanes = Lanes::new(simd, self.prime);
                for side in [&mut *a, &mut *b] {
                    for size in sizes.clone().rev() {
                        let (first, last) = (start.div_ceil(size), end.div_ceil(size));
                        let blocks = side[first * size..last * size].chunks_exact_mut(size);
                        for (block, &root) in blocks.zip(&self.roots[first..]) {
                            lanes.split(block, root);
                        }
                    }
                }
                let (left, right) = (&mut a[start..end], &mut b[start..end]);
                let roots = &self.roots[start / (2 * LEAF)..];
                match product {
                    Product::Plain => lanes.multiply_leaves::<false>(left, right, roots),
                    Product::Mirrored => lanes.multiply_leaves::<true>(left, right, roots),
                }
                for size in sizes.clone() {
                    let blocks = a[start / size * size..end].chunks_exact_mut(size);
                    for (block, number) in blocks.zip(start / size..) {
                        lanes.merge(block, self.inverse_root(number));
                    }
                }
            });
        }
        // Each merge has doubled the product, and Montgomery's reduction has divided it by 2^32.
        Ok((1 << 32) / (len / LEAF) as u64)
    }

    /// Between two powers of two, the inverses are the negated roots in reverse.
    #[inline(always)]
    fn inverse_root(&self, number: usize) -> Twiddle {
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
