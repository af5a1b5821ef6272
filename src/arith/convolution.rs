//! Exact convolution, by transforms modulo several primes and Garner's mixed radix.
//!
//! Products of long numbers and of long polynomials both come here.

use crate::error::Result;
use crate::kernels::Level;
use crate::kernels::transform::{LEAF, Product, Transform, Twiddle};
use crate::limits::{self, Buffer};
use crate::numbers::Modulus;

/// Primes between 2^29 and 2^30 that are 1 modulo 2^23, each with a residue that is no square.
const PRIMES: [(u32, u64); 6] = [
    (998_244_353, 3),
    (897_581_057, 3),
    (880_803_841, 13),
    (754_974_721, 11),
    (645_922_817, 3),
    (595_591_169, 3),
];

/// Modulo this prime, the first digit of a coefficient is all that matters.
pub(super) const FIRST_PRIME: u64 = PRIMES[0].0 as u64;

/// The most coefficients that a convolution may have.
pub(super) const MAX_LEN: usize = 1 << 24;

/// Blocks of this length are finished in the first-level cache.
const CACHED_LEN: usize = 1 << 11;

/// The tables and the scratch space for convolutions up to some length.
#[derive(Debug)]
pub(super) struct Convolver {
    level: Level,
    fields: Vec<Field>,
    /// For each prime, that digit of every coefficient of the last convolution.
    digits: Vec<Buffer<u32>>,
    other: Buffer<u32>,
}

#[derive(Debug)]
struct Field {
    modulus: Modulus,
    roots: Buffer<Twiddle>,
    /// The inverse of each earlier prime.
    inverses: Vec<Twiddle>,
}

impl Convolver {
    /// Prepares for up to `len` coefficients, each below `2^bits`.
    pub(super) fn new(level: Level, len: usize, bits: u32) -> Result<Self> {
        let len = padded(len);
        let fields = (0..primes_for(bits)).map(|place| Field::new(place, len));
        let digits = (0..primes_for(bits)).map(|_| Buffer::filled(len, 0));
        Ok(Self {
            level,
            fields: fields.collect::<Result<_>>()?,
            digits: digits.collect::<Result<_>>()?,
            other: Buffer::filled(len, 0)?,
        })
    }

    /// The time of one convolution.
    pub(super) fn nanoseconds(len: f64, bits: u32) -> f64 {
        primes_for(bits) as f64 * (400.0 + len * (3.0 + 0.6 * len.max(2.0).log2()))
    }

    /// The memory that [`new`](Self::new) takes.
    pub(super) fn bytes(len: f64, bits: u32) -> f64 {
        (4.5 * primes_for(bits) as f64 + 4.0) * padded(len.min(MAX_LEN as f64) as usize) as f64
    }

    /// Convolves two lists that are not empty. [`coefficient`](Self::coefficient) reads the result.
    pub(super) fn convolve<W: Copy + Into<u64>>(&mut self, a: &[W], b: &[W]) -> Result<()> {
        self.form(Product::Plain, a, b, [0; 2])
    }

    /// Forms [`Product::Mirrored`] of residues, where `a` is no longer than `b`. So that no
    /// coefficient is negative, each is raised by a multiple of the modulus, and it stays below
    /// `b.len() · modulus²`.
    pub(super) fn mirror(&mut self, a: &[u64], b: &[u64], modulus: u64) -> Result<()> {
        self.form(Product::Mirrored, a, b, [b.len() as u64 / 2, modulus])
    }

    /// Forms a product, and adds `times · base²` to each coefficient.
    fn form<W: Copy + Into<u64>>(
        &mut self,
        product: Product,
        a: &[W],
        b: &[W],
        [times, base]: [u64; 2],
    ) -> Result<()> {
        let longest = if product == Product::Mirrored { b.len() } else { a.len() };
        let len = padded(longest + b.len() - 1);
        for (place, field) in self.fields.iter().enumerate() {
            let (earlier, rest) = self.digits.split_at_mut(place);
            let (digits, other) = (&mut rest[0][..len], &mut self.other[..len]);
            let Field { modulus, .. } = *field;
            let transform =
                Transform { level: self.level, prime: modulus.get() as u32, roots: &field.roots };
            load(transform, digits, a);
            load(transform, other, b);
            multiply_blocks(transform, product, digits, other, 0)?;
            // This cancels the factor that the transforms bring in.
            let scale = modulus.mul(modulus.inverse((len / LEAF) as u64), 1 << 32);
            let scale = Twiddle::new(scale as u32, transform.prime);
            let offset = [times, base, base].into_iter().fold(1, |a, b| modulus.mul(a, b));
            transform.scale_and_add(digits, scale, offset as u32);
            for (earlier, &inverse) in earlier.iter().zip(&field.inverses) {
                transform.subtract_and_scale(digits, earlier, inverse);
            }
        }
        Ok(())
    }

    /// The sum of a coefficient's digits, each times its weight.
    #[inline(always)]
    pub(super) fn coefficient(&self, index: usize, weights: &[u64]) -> u128 {
        let digits = self.digits.iter().map(|digits| u128::from(digits[index]));
        digits.zip(weights).map(|(d, &w)| d * u128::from(w)).sum()
    }

    /// What each digit is worth, with `times` as the product.
    pub(super) fn weights(&self, times: impl Fn(u64, u64) -> u64) -> Vec<u64> {
        let mut weights = vec![1];
        for (place, &(prime, _)) in PRIMES[..self.fields.len() - 1].iter().enumerate() {
            weights.push(times(weights[place], prime.into()));
        }
        weights
    }
}

impl Field {
    fn new(place: usize, len: usize) -> Result<Self> {
        let (prime, generator) = PRIMES[place];
        let modulus = Modulus::new(prime.into());
        let twiddle = |value: u64| Twiddle::new(value as u32, prime);
        let mut roots = Buffer::filled(len / (2 * LEAF), twiddle(1))?;
        for octave in 0..roots.len().ilog2() {
            let step = modulus.pow(generator, u64::from(prime - 1) >> (octave + 2));
            let (known, fresh) = roots.split_at_mut(1 << octave);
            for (fresh, known) in fresh.iter_mut().zip(known) {
                *fresh = twiddle(modulus.mul(step, known.value.into()));
            }
        }
        let inverses = PRIMES[..place]
            .iter()
            .map(|&(earlier, _)| twiddle(modulus.inverse((earlier % prime).into())));
        Ok(Self { modulus, roots, inverses: inverses.collect() })
    }
}

fn padded(len: usize) -> usize {
    len.next_power_of_two().max(2 * LEAF)
}

fn primes_for(bits: u32) -> usize {
    // The product of the first k primes exceeds 2^(29.5 k).
    (2 * bits).div_ceil(59).max(1) as usize
}

/// Fills `block` with the residues of the words, and then with zeros.
fn load<W: Copy + Into<u64>>(transform: Transform<'_>, block: &mut [u32], words: &[W]) {
    const CHUNK: usize = 256;
    let prime = transform.prime;
    block.fill(0);
    let used = words.iter().fold(0, |used, &word| used | word.into());
    for shift in [0, 32].into_iter().filter(|shift| used >> shift != 0) {
        let factor = Twiddle::new(((1 << shift) % u64::from(prime)) as u32, prime);
        for (block, words) in block.chunks_mut(CHUNK).zip(words.chunks(CHUNK)) {
            let mut halves = [0; CHUNK];
            for (half, &word) in halves.iter_mut().zip(words) {
                *half = (word.into() >> shift) as u32;
            }
            transform.add_scaled(block, &halves, factor);
        }
    }
}

/// Works depth first, so that each block is finished while it is in a cache.
fn multiply_blocks(
    transform: Transform<'_>,
    product: Product,
    a: &mut [u32],
    b: &mut [u32],
    number: usize,
) -> Result<()> {
    if a.len() <= CACHED_LEN {
        transform.multiply(product, a, b, number);
        return Ok(());
    }
    limits::check()?;
    transform.split(a, number);
    transform.split(b, number);
    let half = a.len() / 2;
    for (side, (a, b)) in a.chunks_mut(half).zip(b.chunks_mut(half)).enumerate() {
        multiply_blocks(transform, product, a, b, 2 * number + side)?;
    }
    transform.merge(a, number);
    limits::check()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::primes::is_prime;
    use crate::kernels::levels;
    use crate::numbers::fixtures::noise;

    #[test]
    fn the_primes_are_as_described() {
        let mut bits = 0.0;
        for (count, (prime, generator)) in (1..).zip(PRIMES) {
            let prime = u64::from(prime);
            assert!(is_prime(prime) && prime >> 29 == 1 && prime % (1 << 23) == 1);
            assert_eq!(Modulus::new(prime).pow(generator, prime / 2), prime - 1);
            bits += (prime as f64).log2();
            assert!(bits > 29.5 * f64::from(count));
        }
    }

    #[test]
    fn every_level_matches_the_schoolbook() {
        let modulus = Modulus::new(u64::MAX - 58);
        for (m, n) in [(1, 1), (8, 9), (9, 9), (100, 29), (300, 700), (8200, 40)] {
            let random = (noise(1).take(m).collect(), noise(2).take(n).collect());
            for (a, b) in [random, (vec![u64::MAX; m], vec![u64::MAX; n])] {
                for level in levels() {
                    let mut convolver = Convolver::new(level, m + n, 140).unwrap();
                    convolver.convolve(&a, &b).unwrap();
                    let weights = convolver.weights(|a, b| modulus.mul(a, b));
                    for k in 0..m + n - 1 {
                        let first = (k + 1).saturating_sub(n);
                        assert_eq!(
                            modulus.reduce(convolver.coefficient(k, &weights)),
                            modulus.cross(&a[first..], &b[..=k - first]),
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn every_level_mirrors_as_the_schoolbook_does() {
        let modulus = Modulus::new(u64::MAX - 58);
        for (m, n) in [(1usize, 1), (3, 9), (100, 129), (1100, 1100)] {
            let random = |seed, len| noise(seed).take(len).map(|word| word / 2).collect::<Vec<_>>();
            // These make a coefficient as far below 0 as it can be.
            let odd_only = (0..n as u64).map(|k| k % 2 * (modulus.get() - 1)).collect();
            for (a, b) in [(random(1, m), random(2, n)), (vec![modulus.get() - 1; m], odd_only)] {
                let signed = |(k, &c): (usize, &u64)| if k % 2 == 1 { modulus.neg(c) } else { c };
                let mirrored: Vec<_> = b.iter().enumerate().map(signed).collect();
                for level in levels() {
                    let mut convolver = Convolver::new(level, 2 * n, 140).unwrap();
                    convolver.mirror(&a, &b, modulus.get()).unwrap();
                    let weights = convolver.weights(|a, b| modulus.mul(a, b));
                    for k in 0..2 * n - 1 {
                        let first = (k + 1).saturating_sub(n);
                        let factor = [&b, &a][k % 2].get(first..).unwrap_or_default();
                        assert_eq!(
                            modulus.reduce(convolver.coefficient(k, &weights)),
                            modulus.cross(factor, &mirrored[..=k - first]),
                        );
                    }
                }
            }
        }
    }
}
