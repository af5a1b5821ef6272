//! The counter `sparse-walls`.

use crate::forced::{Forced, bytes_refused};
use crate::oracle::{Case, seeded};
use gridpaths::{BigUint, Decline, Feature, Grid, RightDown};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

fn counter() -> Forced {
    Forced::new("sparse-walls")
}

/// Walls anywhere on the board, so also outside the box between the ends.
fn cases() -> impl Strategy<Value = Case> {
    let shape = ([1..9usize, 1..9], [0..2usize, 0..2, 0..2, 0..2], any::<[bool; 2]>());
    let walls = vec((0..56usize, 0..56usize), 1..7);
    let band = option::weighted(0.4, (-5..2i64, 0..8i64));
    let steps = option::weighted(0.2, (0..6u64, 4..14u64));
    (shape, walls, band, steps).prop_map(
        |(([rows, cols], margins, [up, left]), walls, band, steps)| {
            let moves = [(0, if left { -1 } else { 1 }), (if up { -1 } else { 1 }, 0)];
            let corner = |flip: bool, len: usize, margin: usize| {
                if flip { len - 1 - margin % len } else { margin % len }
            };
            Case {
                starts: Some(vec![(corner(up, rows, margins[0]), corner(left, cols, margins[1]))]),
                ends: Some(vec![(corner(!up, rows, margins[2]), corner(!left, cols, margins[3]))]),
                avoid: walls.iter().map(|&(row, col)| (row % rows, col % cols)).collect(),
                band: band.map(|(low, width)| (low, low + width)),
                steps,
                ..Case::open(rows, cols, &moves)
            }
        },
    )
}

#[test]
fn small_boards_match_the_oracle() {
    let (mut counter, mut taken) = (counter(), 0);
    for case in seeded(2500, cases()) {
        let grid = case.grid();
        // The planner drops walls that cannot matter.
        if counter.decline(case.query(&grid)) != Some(Decline::Missing(Feature::Avoid)) {
            counter.check(case.query(&grid), &case.count().into(), &case);
            taken += usize::from(case.count() > 1);
        }
    }
    counter.assert_used(&[
        "first walls, in words",
        "first walls, by reflection",
        "first walls, exactly",
    ]);
    assert!(taken > 300);
}

#[test]
fn many_walls_match_the_layered_counter() {
    let board = Grid::open(150, 170);
    for walls in seeded(3, vec((1..149usize, 1..169usize), 100)) {
        for band in [-200..=200, -30..=45] {
            let paths = board.paths(RightDown).corner_to_corner().avoid(&walls).band(band);
            counter().check(paths.clone(), &paths.using("layered").count().unwrap(), &walls);
        }
    }
}

#[test]
fn a_known_value() {
    let board = Grid::open(100, 100);
    let paths = board.paths(RightDown).corner_to_corner().avoid([(14, 15), (15, 14), (98, 87)]);
    assert_eq!(paths.using("sparse-walls").count_mod(1_000_000_007), Ok(545_732_279));
}

#[test]
fn a_thin_board_may_be_as_long_as_any() {
    let board = Grid::open(2, usize::MAX);
    let paths = board.paths(RightDown).corner_to_corner().avoid([(1, 9), (0, usize::MAX - 5)]);
    counter().check(paths, &BigUint::from(usize::MAX - 15), &"one step down, between the walls");
}

#[test]
fn a_wall_and_a_waypoint_split_the_paths() {
    let board = Grid::open(2_000_000_000, 1_500_000_000);
    let walls: Vec<_> = seeded(30, (1..1_000_000_000usize, 1..1_000_000_000usize)).collect();
    let paths = board.paths(RightDown).corner_to_corner().avoid(walls);
    let cell = (600_000_000, 700_000_001);
    let modulus = 10_007 * (1 << 32);
    let round = paths.clone().avoid([cell]).count_mod(modulus).unwrap();
    let through = paths.clone().via(cell).count_mod(modulus).unwrap();
    assert!(round > 0 && through > 0);
    assert_eq!(paths.count_mod(modulus), Ok((round + through) % modulus));
}

#[test]
fn limits_are_kept() {
    let board = Grid::open(4_000_000_000, 4_000_000_000);
    let paths = board.paths(RightDown).avoid((1..100).map(|at| (at, at))).start((0, 0));
    counter().assert_cancels(paths.clone().end((1000, 1000)), Some(1_000_000_007));
    assert!(bytes_refused(&paths.corner_to_corner()) > 1_000_000_000);
}

#[test]
fn walls_in_a_band_that_leaves_no_choice() {
    let board = Grid::open(50, 50);
    let paths = |wall| board.paths(RightDown).corner_to_corner().band(0..=1).avoid([wall]);
    counter().check(paths((9, 0)), &1u8.into(), &"a wall outside the band");
    counter().check(paths((9, 10)), &0u8.into(), &"a wall in the band");
}

#[test]
fn other_problems_are_declined() {
    let (counter, board) = (counter(), Grid::open(9, 9));
    let right_down = board.paths(RightDown);
    let delannoy = board.paths([(0, 1), (1, 0), (1, 1)]).corner_to_corner();
    let decline = |query| counter.decline(query).unwrap();
    assert_eq!(decline(right_down.clone().corner_to_corner()), Decline::Missing(Feature::Avoid));
    assert!(matches!(decline(right_down.avoid([(1, 1)])), Decline::Ends(_)));
    assert!(matches!(decline(delannoy.avoid([(1, 1)])), Decline::Moves(_)));
}
