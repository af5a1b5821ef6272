//! Inputs that the tests of arithmetic share.

use num_bigint::BigUint;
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

/// `len` flags, nine in ten of them set.
pub(crate) fn flags(seed: u64, len: usize) -> impl Iterator<Item = bool> {
    noise(seed).take(len).map(|word| word > u64::MAX / 10)
}

/// `len` residues with no pattern that matters.
pub(crate) fn residues(seed: u64, len: usize, modulus: u64) -> Vec<u64> {
    noise(seed).take(len).map(|word| word % modulus).collect()
}

/// The walks from the first node to the last, by length, with so many edges between each two.
pub(crate) fn walks(edges: &[Vec<u32>], len: usize) -> Vec<BigUint> {
    let mut counts = vec![BigUint::ZERO; edges.len()];
    counts[0] = 1u32.into();
    let mut terms = Vec::new();
    for _ in 0..len {
        terms.push(counts[edges.len() - 1].clone());
        let arrivals = |row: &Vec<u32>| row.iter().zip(&counts).map(|(e, c)| c * e).sum();
        counts = edges.iter().map(arrivals).collect();
    }
    terms
}

pub(crate) fn graphs() -> impl Strategy<Value = Vec<Vec<u32>>> {
    let edges = prop::sample::select(&[0, 0, 0, 0, 1, 1, 2, 3, 4, 6, 10]);
    (1..9usize).prop_flat_map(move |n| vec![vec![edges.clone(); n]; n])
}
