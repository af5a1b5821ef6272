//! A huge board with a list of walls, against the textbook loop.

use std::collections::BTreeSet;
use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use gridpaths::{Grid, Limits, RightDown};

const SIDE: usize = 100_000;
const WALLS: usize = 3000;
const PRIME: u64 = 1_000_000_007;

/// Distinct walls away from the corners, row by row.
fn scattered_walls() -> Vec<(usize, usize)> {
    let mut state = 1u64;
    let mut coordinate = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        1 + (state >> 33) as usize % (SIDE - 2)
    };
    let mut walls = BTreeSet::new();
    while walls.len() < WALLS {
        walls.insert((coordinate(), coordinate()));
    }
    walls.into_iter().collect()
}

/// Inclusion and exclusion over pairs of walls, with a factorial table and a constant modulus.
fn textbook(walls: &[(usize, usize)]) -> u64 {
    let mut factorials = vec![1; 2 * SIDE];
    for n in 1..2 * SIDE {
        factorials[n] = factorials[n - 1] * n as u64 % PRIME;
    }
    let mut inverses = vec![1; 2 * SIDE];
    inverses[2 * SIDE - 1] = (0..30).rev().fold(1, |power, bit| {
        let factor = if (PRIME - 2) >> bit & 1 == 1 { factorials[2 * SIDE - 1] } else { 1 };
        power * power % PRIME * factor % PRIME
    });
    for n in (1..2 * SIDE).rev() {
        inverses[n - 1] = inverses[n] * n as u64 % PRIME;
    }
    let paths = |a: usize, b: usize| factorials[a + b] * inverses[a] % PRIME * inverses[b] % PRIME;

    let mut stops = walls.to_vec();
    stops.push((SIDE - 1, SIDE - 1));
    stops.sort_unstable();
    let mut first = Vec::new();
    for &(row, col) in &stops {
        let mut count = paths(row, col);
        for (&(r, c), &earlier) in stops.iter().zip(&first) {
            if c <= col {
                count = (count + (PRIME - earlier) * paths(row - r, col - c)) % PRIME;
            }
        }
        first.push(count);
    }
    first[walls.len()]
}

fn gridpaths(walls: &[(usize, usize)]) -> u64 {
    let board = Grid::open(SIDE, SIDE);
    let paths = board.paths(RightDown).corner_to_corner().avoid(walls);
    paths.limits(Limits::new().threads(1)).count_mod(black_box(PRIME)).unwrap()
}

fn sparse_walls(criterion: &mut Criterion) {
    let walls = scattered_walls();
    assert_eq!(gridpaths(&walls), textbook(&walls));
    let mut group = criterion.benchmark_group("10^5 square, 3000 walls, modular");
    group.sample_size(20);
    group.bench_function("gridpaths", |b| b.iter(|| gridpaths(black_box(&walls))));
    group.bench_function("textbook", |b| b.iter(|| textbook(black_box(&walls))));
    group.finish();
}

criterion_group!(benches, sparse_walls);
criterion_main!(benches);
