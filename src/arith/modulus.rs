//! Arithmetic modulo any `u64`.

/// `a + b` modulo `modulus`, for residues `a` and `b`.
#[inline(always)]
pub(crate) fn add_mod(a: u64, b: u64, modulus: u64) -> u64 {
    let (wrapped, short) = a.overflowing_sub(modulus - b);
    if short {
        wrapped.wrapping_add(modulus)
    } else {
        wrapped
    }
}
