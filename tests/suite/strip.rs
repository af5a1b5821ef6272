//! The strip against the oracle and the hashed frontier, known values, and its reasons to decline.

use crate::oracle::{AWKWARD_MODULI, Case, KING, KNIGHT, ORTHOGONAL, seeded};
use gridpaths::{BigUint, Decline, ErrorKind, Feature, Grid, King, Orthogonal, Query};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

const NAME: &str = "strip";

const LEAPS: &[(isize, isize)] = &[(0, -2), (0, -1), (0, 0), (0, 1), (0, 2)];
const FAR_LEAPS: &[(isize, isize)] = &[(0, -5), (0, -1), (0, 1), (0, 5)];
const DIAGONAL: &[(isize, isize)] = &[(-1, -1), (-1, 1), (1, -1), (1, 1)];
const ACROSS: &[(isize, isize)] = &[(-1, 0), (1, 0)];

/// Moves, the cells across, and the greatest length.
type Shape = (&'static [(isize, isize)], usize, usize);

/// Strips of these shapes, lying either way.
fn cases(shapes: Vec<Shape>) -> impl Strategy<Value = Case> {
    select(shapes)
        .prop_flat_map(|(moves, across, longest)| {
            (Just((moves, across)), longest - 3..=longest, any::<bool>())
        })
        .prop_flat_map(|((moves, across), along, upright)| {
            let column = prop_oneof![Just(0), Just(along - 1), 0..along];
            let cell = (0..across, column)
                .prop_map(move |(row, col)| if upright { (col, row) } else { (row, col) });
            let cells = |chance| weighted(chance, vec(cell.clone(), 1..3));
            let mut board = Case::open(across, along, moves);
            if upright {
                let turned: Vec<_> = moves.iter().map(|&(down, right)| (right, down)).collect();
                board = Case::open(along, across, &turned);
            }
            (cells(0.7), cells(0.7), cells(0.2), cells(0.2), 0..3, 0..5).prop_map(
                move |(starts, ends, avoid, visiting, hamiltonian, cycles)| Case {
                    starts: starts.filter(|_| cycles != 0),
                    ends: ends.filter(|_| cycles != 0),
                    avoid: avoid.unwrap_or_default(),
                    visiting: visiting.unwrap_or_default(),
                    self_avoiding: true,
                    hamiltonian: hamiltonian == 0,
                    cycles: cycles == 0,
                    ..board.clone()
                },
            )
        })
}

/// Checks each case that has a stretch to cut out, and says how many with paths took each method.
fn check(
    cases: impl Iterator<Item = (Case, u64)>,
    expected: impl Fn(&Case) -> BigUint,
) -> [u32; 2] {
    let mut reached = [0; 2];
    for (case, modulus) in cases {
        let grid = case.grid();
        let query = case.query(&grid).using(NAME);
        let Some(estimate) = query.explain_mod(modulus).unwrap().estimate(NAME) else {
            continue;
        };
        let expected = expected(&case);
        assert_eq!(query.count().as_ref(), Ok(&expected), "{case:?}");
        assert_eq!(
            query.count_mod(modulus).map(BigUint::from),
            Ok(&expected % modulus),
            "{case:?} modulo {modulus}"
        );
        reached[usize::from(estimate.method() == "by a recurrence")] +=
            u32::from(expected != BigUint::ZERO);
    }
    reached
}

#[test]
fn short_strips_match_the_oracle() {
    let shapes = vec![
        (ORTHOGONAL, 1, 40),
        (ORTHOGONAL, 2, 12),
        (LEAPS, 1, 16),
        (DIAGONAL, 3, 12),
        (KNIGHT, 2, 30),
        (ACROSS, 4, 9),
    ];
    let reached =
        check(seeded(400, (cases(shapes), select(AWKWARD_MODULI))), |case| case.count().into());
    assert!(reached[0] > 50, "{reached:?}");
}

#[test]
fn long_strips_match_the_hashed_frontier() {
    let shapes = vec![
        (ORTHOGONAL, 2, 2000),
        (ORTHOGONAL, 3, 900),
        (ORTHOGONAL, 4, 500),
        (KING, 2, 900),
        (LEAPS, 1, 2000),
        (FAR_LEAPS, 1, 60),
        (KNIGHT, 3, 20),
    ];
    let swept = |case: &Case| case.query(&case.grid()).using("hashed-frontier").count().unwrap();
    let reached = check(seeded(120, (cases(shapes), select(AWKWARD_MODULI))), swept);
    assert!(reached[0] > 2 && reached[1] > 30, "{reached:?}");
}

#[cfg(target_pointer_width = "64")]
#[test]
fn vast_strips() {
    const LONG: usize = 1_000_000_000_000;
    // Project Euler 237.
    let board = Grid::open(4, LONG);
    let tours = board.paths(Orthogonal).start((0, 0)).end((3, 0)).hamiltonian();
    assert_eq!(tours.count_mod(100_000_000), Ok(15_836_928));
    assert_eq!(tours.count().unwrap_err().kind(), ErrorKind::Memory);

    // A ladder has 2(n² - n + 2) directed Hamiltonian paths, and a cycle for each two rungs.
    let (ladder, n) = (Grid::open(usize::MAX, 2), BigUint::from(usize::MAX));
    assert_eq!(ladder.paths(Orthogonal).hamiltonian().count(), Ok((&n * &n - &n + 2u32) * 2u32));
    assert_eq!(ladder.paths(Orthogonal).cycles().count(), Ok(&n * (&n - 1u32) / 2u32));
    let around = ladder.paths(Orthogonal).cycles().visiting([(LONG, 0), (3 * LONG, 1)]);
    assert_eq!(around.count(), Ok((n - 3 * LONG) * (LONG + 1)));
}

#[test]
fn it_declines_what_it_cannot_take() {
    let reason = |query: Query<'_, ()>| query.using(NAME).explain().unwrap().decline(NAME);
    let (strip, short, wide) = (Grid::open(3, 100), Grid::open(3, 5), Grid::open(100, 1000));
    assert!(matches!(reason(strip.paths(King).shortest()), Some(Decline::Feature(_))));
    assert_eq!(reason(strip.paths([(0, 1)])), Some(Decline::Missing(Feature::SelfAvoiding)));
    assert!(matches!(
        reason(strip.paths([(0, 1), (1, 0), (-1, -1)]).self_avoiding()),
        Some(Decline::Moves(_))
    ));
    assert!(matches!(
        reason(strip.paths(King).self_avoiding().ends_at(|pos| pos.row == 0)),
        Some(Decline::Ends(_))
    ));
    assert!(matches!(reason(short.paths(King).self_avoiding()), Some(Decline::Board(_))));
    assert!(matches!(reason(wide.paths(King).self_avoiding()), Some(Decline::Board(_))));
}
