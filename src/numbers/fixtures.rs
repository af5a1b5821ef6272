//! Inputs that the tests of arithmetic share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Moduli of every awkward kind: tiny, prime powers, composite, and near the top of a word.
pub(crate) const MODULI: [u64; 16] = [
    1,
    2,
    4,
    7,
    27,
    360,
    10_007,
    998_244_353,
    1_000_000_000,
    1 << 32,
    1_000_000_000_000_000_000,
    3u64.pow(40),
    1 << 63,
    4_294_967_291 * 4_294_967_291,
    u64::MAX - 58,
    u64::MAX,
];

/// An awkward modulus, or a random one of any size.
pub(crate) fn moduli() -> impl Strategy<Value = u64> {
    let random = (any::<u64>(), 0..64u32).prop_map(|(word, shift)| (word >> shift).max(1));
    prop_oneof![prop::sample::select(&MODULI), random]
}

/// The same `cases` on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Words with no pattern that matters.
pub(crate) fn noise(seed: u64) -> impl Iterator<Item = u64> {
    (1..).map(move |index: u64| {
        let word = (index ^ seed << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (word ^ word >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    })
}
