//! The counter `closed-form`.

use crate::forced::{Forced, bytes_refused};
use crate::oracle::{Case, ORTHOGONAL, seeded};
use gridpaths::{BigUint, Decline, Feature, Grid, King, Orthogonal, RightDown};
use proptest::option;
use proptest::prelude::*;

const DELANNOY: [(isize, isize); 3] = [(0, 1), (1, 0), (1, 1)];

fn counter() -> Forced {
    Forced::new("closed-form")
}

/// Moves into one quadrant, between two cells that mostly lie the right way round.
fn quadrant_cases() -> impl Strategy<Value = Case> {
    let band = option::of((-5..2i64, 0..8i64));
    let steps = option::weighted(0.2, (0..6u64, 4..14u64));
    let shape = ([1..8usize, 1..8], [0..2usize, 0..2, 0..2, 0..2], any::<[bool; 3]>());
    (shape, band, steps).prop_map(|(([rows, cols], margins, [up, left, diagonal]), band, steps)| {
        let (down, right) = (if up { -1 } else { 1 }, if left { -1 } else { 1 });
        let moves = [(0, right), (down, 0), (down, right)];
        let corner = |flip: bool, len: usize, margin: usize| {
            if flip { len - 1 - margin % len } else { margin % len }
        };
        Case {
            starts: Some(vec![(corner(up, rows, margins[0]), corner(left, cols, margins[1]))]),
            ends: Some(vec![(corner(!up, rows, margins[2]), corner(!left, cols, margins[3]))]),
            band: band.map(|(low, width)| (low, low + width)).filter(|_| !diagonal),
            steps: steps.filter(|_| !diagonal),
            ..Case::open(rows, cols, &moves[..2 + usize::from(diagonal)])
        }
    })
}

#[test]
fn quadrants_match_the_oracle() {
    let mut counter = counter();
    for case in seeded(2000, quadrant_cases()) {
        counter.check(case.query(&case.grid()), &case.count().into(), &case);
    }
    counter.assert_used(&["a binomial", "reflections", "a Delannoy number"]);
}

#[test]
fn orthogonal_walks_are_taken_just_when_none_could_leave() {
    let (mut counter, mut declined) = (counter(), 0);
    for ([a, b, c, d], steps) in seeded(400, ([0..6usize, 0..7, 0..6, 0..7], 0..7u64)) {
        let within = |margin: usize| Case {
            starts: Some(vec![(a + margin, b + margin)]),
            ends: Some(vec![(c + margin, d + margin)]),
            steps: Some((steps, steps)),
            ..Case::open(6 + 2 * margin, 7 + 2 * margin, ORTHOGONAL)
        };
        let (case, grid) = (within(0), within(0).grid());
        if case.count() == within(1).count() {
            counter.check(case.query(&grid), &case.count().into(), &case);
        } else {
            assert!(matches!(counter.decline(case.query(&grid)), Some(Decline::Board(_))));
            declined += 1;
        }
    }
    counter.assert_used(&["two binomials"]);
    assert!(declined > 20);
}

#[test]
fn long_bands_match_the_layered_counter() {
    let (mut counter, board) = (counter(), Grid::open(300, 303));
    for band in [0..=3, -2..=7, -40..=50, -1..=400, -250..=250] {
        let paths = board.paths(RightDown).corner_to_corner().band(band.clone());
        counter.check(paths.clone(), &paths.using("layered").count().unwrap(), &band);
    }
    counter.assert_used(&["reflections", "reflections, summed by squaring"]);
}

#[test]
fn known_values() {
    let mut counter = counter();
    let board = Grid::open(20, 20);
    let paths = board.paths(RightDown).corner_to_corner();
    counter.check(paths.clone(), &35_345_263_800u64.into(), &"OEIS A000984");
    counter.check(paths.band(..=0), &1_767_263_190u64.into(), &"OEIS A000108");
    let paths = board.paths(DELANNOY).start((0, 0)).end((10, 10));
    counter.check(paths, &8_097_453u32.into(), &"OEIS A001850");

    let board = Grid::open(815_730_722, 815_730_722);
    assert_eq!(board.paths(RightDown).corner_to_corner().count_mod(13), Ok(2));
}

#[test]
fn the_largest_boards_are_counted_or_refused() {
    let (mut counter, last) = (counter(), BigUint::from(usize::MAX - 1));
    let thin = Grid::open(3, usize::MAX);
    let triangular = (&last + 1u32) * (&last + 2u32) / 2u32;
    counter.check(thin.paths(RightDown).corner_to_corner(), &triangular, &"thin");
    let centred = 2u32 * &last * (&last + 1u32) + 1u32;
    counter.check(thin.paths(DELANNOY).corner_to_corner(), &centred, &"thin, with diagonals");

    let board = Grid::open(usize::MAX, usize::MAX);
    let paths = board.paths(RightDown).corner_to_corner().using("closed-form");
    counter.check(paths.clone().band(0..=1), &1u32.into(), &"no choice");
    let doublings = BigUint::from(2u32).modpow(&last, &1_000_000_007u32.into());
    assert_eq!(
        paths.clone().band(-1..=1).count_mod(1_000_000_007).map(BigUint::from),
        Ok(doublings)
    );
    // By Kummer's theorem, each one in the side's binary digits is a factor of 2.
    let twos = last.count_ones();
    assert_eq!(paths.count_mod(1 << twos), Ok(0));
    for query in [paths.clone(), paths.band(..=0), board.paths(DELANNOY).corner_to_corner()] {
        assert!(bytes_refused(&query) > usize::MAX as u128 / 4);
    }
}

#[test]
fn long_work_can_be_cancelled() {
    let board = Grid::open(1_000_000, 1_000_000);
    counter().assert_cancels(board.paths(RightDown).corner_to_corner(), None);
    counter().assert_cancels(board.paths(DELANNOY).corner_to_corner(), Some(1_000_000_007));
}

#[test]
fn other_problems_are_declined() {
    let (counter, board) = (counter(), Grid::open(9, 9));
    let right_down = board.paths(RightDown);
    let delannoy = board.paths(DELANNOY).corner_to_corner();
    let walks = board.paths(Orthogonal).start((4, 4)).end((4, 4));
    let decline = |query| counter.decline(query).unwrap();
    assert!(matches!(decline(right_down.clone().start((0, 0))), Decline::Ends(_)));
    assert_eq!(
        decline(right_down.corner_to_corner().avoid([(1, 1)])),
        Decline::Feature(Feature::Avoid)
    );
    assert!(matches!(decline(board.paths(King).corner_to_corner().steps(10)), Decline::Moves(_)));
    assert!(matches!(
        decline(board.paths([(0, 2), (1, 0), (1, 1)]).corner_to_corner()),
        Decline::Moves(_)
    ));
    assert!(matches!(decline(delannoy.clone().band(-1..=1)), Decline::Moves(_)));
    for lengths in [10..=10, 8..=15, 9..=16] {
        assert!(matches!(decline(delannoy.clone().steps(lengths)), Decline::Length(_)));
    }
    assert_eq!(counter.decline(delannoy.steps(8..=16)), None);
    assert!(matches!(decline(walks.clone().steps(..=4)), Decline::Length(_)));
    assert!(matches!(decline(walks.steps(4).band(-1..=1)), Decline::Moves(_)));
}
