//! Uniformly random numbers of any size.

use num_bigint::BigUint;

/// A source of random words.
pub(crate) type Random<'r> = &'r mut dyn FnMut() -> u64;

/// A uniform number below `bound`, unless that is 0. Each try succeeds more often than not.
pub(crate) fn below(bound: &BigUint, random: Random<'_>) -> Option<BigUint> {
    let (bits, words) = (bound.bits(), bound.bits().div_ceil(32));
    let draw =
        || BigUint::new((0..words).map(|_| random() as u32).collect()) >> (32 * words - bits);
    std::iter::repeat_with(draw).take_while(|_| bits > 0).find(|number| number < bound)
}

/// The same for one word, which is not 0.
pub(crate) fn word_below(bound: u64, random: Random<'_>) -> u64 {
    loop {
        let number = random() >> bound.leading_zeros();
        if number < bound {
            return number;
        }
    }
}
