//! Linear algebra on lists of residues, in vectors where a residue fits in half a word.

use super::vectorised;
use crate::numbers::{Modulus, wide_product};

/// Whether vectors can and should be used on so many residues.
fn is_narrow_and_long(modulus: Modulus, len: usize) -> bool {
    modulus.get() < 1 << 32 && (16..1 << 31).contains(&(len as u64))
}

/// The sum of the products of residues in the same place, until either list ends.
pub(crate) fn dot(modulus: Modulus, a: &[u64], b: &[u64]) -> u64 {
    if !is_narrow_and_long(modulus, a.len().min(b.len())) {
        return modulus.sum(a.iter().zip(b).map(|(&a, &b)| wide_product(a, b)));
    }
    vectorised(
        #[inline(always)]
        || {
            let (mut wrapped, mut high) = (0u64, 0u64);
            for (&a, &b) in a.iter().zip(b) {
                let product = narrow_product(a, b);
                (wrapped, high) = (wrapped.wrapping_add(product), high + (product >> 32));
            }
            // The low halves alone add up to less than a word.
            modulus.reduce((u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32)))
        },
    )
}

/// Adds `factor` times each of `terms` to `sums`, by Shoup's method. All are residues.
pub(crate) fn add_scaled(modulus: Modulus, sums: &mut [u64], terms: &[u64], factor: u64) {
    if !is_narrow_and_long(modulus, sums.len().min(terms.len())) {
        return add_scaled_words(modulus, sums, terms, factor);
    }
    let ratio = (factor << 32) / modulus.get();
    vectorised(
        #[inline(always)]
        move || {
            let modulus = modulus.get();
            // Vectors compare signed words faster.
            let least =
                |value: u64| if (value as i64) < modulus as i64 { value } else { value - modulus };
            for (sum, &term) in sums.iter_mut().zip(terms) {
                let quotient = narrow_product(ratio, term) >> 32;
                let product = narrow_product(factor, term) - narrow_product(quotient, modulus);
                *sum = least(*sum + least(product));
            }
        },
    );
}

fn add_scaled_words(modulus: Modulus, sums: &mut [u64], terms: &[u64], factor: u64) {
    let (pairs, value) = (sums.iter_mut().zip(terms), modulus.get());
    // Shoup's method needs a spare bit.
    if value >= 1 << 63 {
        return pairs.for_each(|(sum, &term)| *sum = modulus.add(*sum, modulus.mul(factor, term)));
    }
    let ratio = ((u128::from(factor) << 64) / u128::from(value)) as u64;
    let least = |sum: u64| sum.min(sum.wrapping_sub(value));
    for (sum, &term) in pairs {
        let quotient = (wide_product(ratio, term) >> 64) as u64;
        let product = factor.wrapping_mul(term).wrapping_sub(quotient.wrapping_mul(value));
        *sum = least(*sum + least(product));
    }
}

/// The product of two words below 2^32, in a form that the compiler has a vector instruction for.
#[inline(always)]
fn narrow_product(a: u64, b: u64) -> u64 {
    u64::from(a as u32) * u64::from(b as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::fixtures::{MODULI, residues};

    #[test]
    fn both_widths_agree_with_division() {
        for value in MODULI.into_iter().chain([(1 << 63) - 1, (1 << 31) + 1, (1 << 32) - 1]) {
            let (modulus, m) = (Modulus::new(value), u128::from(value));
            for len in [0, 15, 16, 203] {
                let random = |seed| residues(seed, len, value);
                let greatest = vec![value - 1; len];
                for (a, b) in [(random(1), random(2)), (greatest.clone(), greatest)] {
                    let wide = || a.iter().zip(&b).map(|(&a, &b)| (u128::from(a), u128::from(b)));
                    let expected = wide().map(|(a, b)| a * b % m).sum::<u128>() % m;
                    assert_eq!(u128::from(dot(modulus, &a, &b)), expected);
                    for factor in [0, value / 3, value - 1] {
                        let mut sums = a.clone();
                        add_scaled(modulus, &mut sums, &b, factor);
                        let expected = wide().map(|(a, b)| (a + b * u128::from(factor)) % m);
                        assert!(expected.eq(sums.into_iter().map(u128::from)));
                    }
                }
            }
        }
    }
}
