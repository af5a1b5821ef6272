//! Long numbers as slices of words, least significant first.

use num_bigint::BigUint;

/// Adds `term` to `sum`, which is at least as long, and returns the carry.
#[inline(always)]
pub(crate) fn add_words(sum: &mut [u64], term: &[u64]) -> bool {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = false;
    for (word, &other) in low.iter_mut().zip(term) {
        let (partial, first) = word.overflowing_add(other);
        let (total, second) = partial.overflowing_add(carry.into());
        (*word, carry) = (total, first | second);
    }
    for word in high {
        if !carry {
            break;
        }
        (*word, carry) = word.overflowing_add(1);
    }
    carry
}

#[inline(always)]
pub(crate) fn wide_product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Adds `a · b` to `sum`, which is at least as long as the two together, and returns the carry.
#[inline]
pub(super) fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) -> bool {
    let mut overflows = false;
    for (place, &factor) in a.iter().enumerate() {
        let mut carry = 0;
        for (word, &other) in sum[place..].iter_mut().zip(b) {
            let total = wide_product(factor, other) + u128::from(*word) + u128::from(carry);
            (*word, carry) = (total as u64, (total >> 64) as u64);
        }
        overflows |= add_words(&mut sum[place + b.len()..], &[carry]);
    }
    overflows
}

/// `words` without the zeros at the top.
pub(crate) fn significant(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// The number with these words, least significant first.
pub(crate) fn from_words(words: &[u64]) -> BigUint {
    match *words {
        [word] => word.into(),
        _ => BigUint::new(
            words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect(),
        ),
    }
}

/// Sets `words` to the number whose digits of `bits` bits these are, least significant first.
/// A digit may be too large by up to 64 bits: the excess is carried.
pub(crate) fn join_digits(digits: impl Iterator<Item = u128>, bits: u32, words: &mut Vec<u64>) {
    words.clear();
    let (mut digits, mut carry, mut pending, mut pending_bits) = (digits.fuse(), 0u128, 0u128, 0);
    while let Some(digit) = digits.next().or((carry != 0).then_some(0)) {
        carry += digit;
        pending |= (carry & ((1 << bits) - 1)) << pending_bits;
        carry >>= bits;
        pending_bits += bits;
        if pending_bits >= u64::BITS {
            words.push(pending as u64);
            (pending, pending_bits) = (pending >> u64::BITS, pending_bits - u64::BITS);
        }
    }
    words.push(pending as u64);
    words.truncate(significant(words).len().max(1));
}
