//! Products of polynomials modulo any word. Coefficients start at the lowest power.
//!
//! The product over the integers is found modulo several primes by the NTT, and Garner's algorithm
//! turns those residues into the digits of each coefficient, in the mixed radix of the primes.

use super::Cost;
use crate::error::{Error, Result};
use crate::kernels::Level;
use crate::kernels::ntt::{Ntt, Product};
use crate::limits::Buffer;
use crate::numbers::Modulus;

/// Primes between 2^29 and 2^30, each with a root of unity of order 2^23.
const PRIMES: [(u32, u32); 6] = [
    (998_244_353, 15_311_432),
    (897_581_057, 872_686_320),
    (880_803_841, 98_722_167),
    (754_974_721, 363_154_963),
    (645_922_817, 224_270_701),
    (595_591_169, 361_399_025),
];

/// The product of the first `k` primes has more than `k` times so many bits.
const BITS_PER_PRIME: f64 = 29.5;

/// Multiplies polynomials of residues, and holds the last product.
pub(crate) struct Convolver {
    modulus: Modulus,
    fields: Vec<Field>,
    /// For each prime, that digit of every coefficient.
    digits: Vec<Buffer<u32>>,
    /// What each digit is worth: exactly if that fits a word, or else by the modulus.
    weights: Vec<u64>,
    scratch: Buffer<u32>,
    /// The coefficients themselves, where there are so few that no prime is used.
    short: Vec<u64>,
}

/// What belongs to one of the primes.
struct Field {
    prime: Modulus,
    ntt: Ntt,
    /// The weight of each digit up to this prime's, divided by the weight of this prime's.
    ratios: Vec<u64>,
}

impl Convolver {
    /// The most coefficients that a product may have.
    pub(crate) const MAX_LEN: usize = 1 << 24;

    /// Prepares for products of at most `len` coefficients.
    pub(crate) fn new(len: usize, modulus: Modulus) -> Result<Self> {
        let primes = primes_needed(len as f64, modulus.get());
        // On the shortest products, the schoolbook is up to three times as fast.
        Self::with_primes(Level::new(), if len < 20 * primes { 0 } else { primes }, len, modulus)
    }

    pub(super) fn with_primes(
        level: Level,
        count: usize,
        len: usize,
        modulus: Modulus,
    ) -> Result<Self> {
        // The primes have no roots for a longer transform. That is reported as a lack of memory.
        if len > Self::MAX_LEN {
            let [needed, limit] = [len, Self::MAX_LEN].map(|len| 4 * len as u128);
            return Err(Error::Memory { needed, limit });
        }
        let (len, primes) = (Ntt::padded(len), PRIMES.map(|(prime, _)| u64::from(prime)));
        let (mut fields, mut digits, mut weights) = (Vec::new(), Vec::new(), vec![1u64]);
        for (place, &(prime, root)) in PRIMES[..count].iter().enumerate() {
            let (ntt, prime) = (Ntt::new(level, prime, root, len)?, Modulus::new(prime.into()));
            let ratio = |first| prime.inverse(prime.product(primes[first..place].iter().copied()));
            fields.push(Field { prime, ntt, ratios: (0..=place).map(ratio).collect() });
            digits.push(Buffer::filled(len, 0)?);
            let weight = u128::from(weights[place]) * u128::from(prime.get());
            weights.push(u64::try_from(weight).unwrap_or_else(|_| modulus.reduce(weight)));
        }
        Ok(Self {
            modulus,
            fields,
            digits,
            weights,
            scratch: Buffer::filled(len, 0)?,
            short: Vec::new(),
        })
    }

    /// The cost of one product of `len` coefficients.
    pub(crate) fn cost(len: f64, modulus: u64) -> Cost {
        let piece = len.min(Self::MAX_LEN as f64);
        let primes = primes_needed(piece, modulus) as f64;
        Cost {
            nanoseconds: primes * (100.0 + len * (4.5 + 0.8 * len.max(2.0).log2())) * (len / piece),
            bytes: (4.5 * primes + 4.0) * Ntt::padded(piece as usize) as f64,
        }
    }

    /// Multiplies two polynomials that are not empty. For [`Product::Mirrored`], they have one length.
    pub(crate) fn multiply<W>(&mut self, product: Product, a: &[W], b: &[W]) -> Result<()>
    where
        W: Copy + Into<u64>,
    {
        if self.fields.is_empty() {
            self.short = schoolbook(product, a, b, self.modulus);
        }
        // Adding so many times the modulus squared leaves no coefficient negative.
        let negative_terms = if product == Product::Mirrored { b.len() as u64 / 2 } else { 0 };
        let (len, modulus) = (Ntt::padded(a.len() + b.len() - 1), self.modulus.get());
        for (place, Field { prime, ntt, ratios }) in self.fields.iter().enumerate() {
            let (lower_digits, rest) = self.digits.split_at_mut(place);
            let (digits, residues) = (&mut rest[0][..len], &mut self.scratch[..len]);
            ntt.load(residues, a);
            ntt.load(digits, b);
            let scale = ntt.multiply(product, residues, digits)?;
            // A digit is what the lower digits leave of the coefficient, divided by its weight.
            digits.fill(prime.product([ratios[0], negative_terms, modulus, modulus]) as u32);
            ntt.add_scaled(digits, residues, prime.mul(ratios[0], scale));
            for (lower, &ratio) in lower_digits.iter().zip(ratios) {
                ntt.add_scaled(digits, lower, prime.neg(ratio));
            }
        }
        Ok(())
    }

    /// A coefficient of the last product.
    #[inline(always)]
    pub(crate) fn coefficient(&self, power: usize) -> u64 {
        self.short.get(power).copied().unwrap_or_else(|| self.modulus.reduce(self.unreduced(power)))
    }

    /// The same before it is reduced. It is exact if there are one to three primes.
    #[inline(always)]
    pub(super) fn unreduced(&self, power: usize) -> u128 {
        let digits = self.digits.iter().map(|digits| u128::from(digits[power]));
        digits.zip(&self.weights).map(|(digit, &weight)| digit * u128::from(weight)).sum()
    }
}

fn schoolbook<W: Copy + Into<u64>>(
    product: Product,
    a: &[W],
    b: &[W],
    modulus: Modulus,
) -> Vec<u64> {
    let is_mirrored = product == Product::Mirrored;
    let signed = |(k, c)| if is_mirrored && k % 2 == 1 { modulus.neg(c) } else { c };
    let second = Vec::from_iter(b.iter().map(|&c| c.into()).enumerate().map(signed));
    let coefficient = |k: usize| {
        let first = if is_mirrored && k.is_multiple_of(2) { b } else { a };
        let skipped = (k + 1).saturating_sub(b.len());
        modulus.cross(&first[skipped..], &second[..=k - skipped])
    };
    (0..a.len() + b.len() - 1).map(coefficient).collect()
}

/// How many digits tell the residues of a product of `len` coefficients.
fn primes_needed(len: f64, modulus: u64) -> usize {
    // By the first prime, the higher digits have the weight 0.
    if modulus == u64::from(PRIMES[0].0) {
        return 1;
    }
    let greatest_coefficient = (len / 2.0 + 1.0) * (modulus as f64).powi(2);
    (greatest_coefficient.log2() / BITS_PER_PRIME) as usize + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::levels;
    use crate::numbers::fixtures::{MODULI, residues};

    #[test]
    fn the_primes_are_as_described() {
        let mut bits = 0.0;
        for (count, (prime, root)) in (1..).zip(PRIMES) {
            let modulus = Modulus::new(prime.into());
            assert!(primal_check::miller_rabin(prime.into()) && prime >> 29 == 1);
            assert_eq!((1..23).fold(root.into(), |x, _| modulus.mul(x, x)), modulus.neg(1));
            bits += f64::from(prime).log2();
            assert!(bits > BITS_PER_PRIME * f64::from(count));
        }
    }

    /// Compares a product at every level with the schoolbook's.
    fn check(product: Product, a: &[u64], b: &[u64], modulus: Modulus) {
        let expected = schoolbook(product, a, b, modulus);
        let (len, primes) = (expected.len(), primes_needed(expected.len() as f64, modulus.get()));
        for level in levels() {
            let mut convolver = Convolver::with_primes(level, primes, len, modulus).unwrap();
            convolver.multiply(product, a, b).unwrap();
            let found = (0..len).map(|k| convolver.coefficient(k));
            assert!(found.eq(expected.iter().copied()), "{level:?} {modulus:?} {len}");
        }
    }

    #[test]
    fn every_level_and_modulus_matches_the_schoolbook() {
        for (m, n) in [(1, 1), (8, 9), (9, 9), (100, 129), (300, 1100), (8200, 40)] {
            for value in MODULI {
                let (modulus, random) =
                    (Modulus::new(value), |seed, len| residues(seed, len, value));
                let greatest = |len| vec![value - 1; len];
                check(Product::Plain, &random(1, m), &random(2, n), modulus);
                check(Product::Plain, &greatest(m), &greatest(n), modulus);
                check(Product::Mirrored, &random(1, n), &random(2, n), modulus);
                // These make a coefficient as far below 0 as it can be.
                let odd_only = Vec::from_iter((0..n as u64).map(|k| k % 2 * (value - 1)));
                check(Product::Mirrored, &greatest(n), &odd_only, modulus);
            }
        }
    }
}
