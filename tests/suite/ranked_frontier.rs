//! The ranked frontier against the oracle, published values and its limits.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::oracle::{AWKWARD_MODULI, At, Case, ORTHOGONAL, seeded};
use gridpaths::{
    BigUint, Decline, Error, ErrorKind, Feature, Grid, King, Limits, Orthogonal, Query,
};
use proptest::prelude::*;
use proptest::{collection, option, sample};

const NAME: &str = "ranked-frontier";

fn ranked<T: Sync>(query: Query<'_, T>) -> String {
    query.using(NAME).count().unwrap().to_string()
}

fn corner_to_corner(board: &Grid<()>) -> Query<'_, ()> {
    let paths = board.paths(Orthogonal).corner_to_corner();
    paths.self_avoiding().using(NAME)
}

/// Boards of up to so many rows and columns, or the reverse, with ends mostly on the border.
fn cases(rows: usize, cols: usize, walls: f64) -> impl Strategy<Value = Case> {
    let sizes = prop_oneof![(1..=rows, 1..=cols), (1..=cols, 1..=rows), Just((rows, cols))];
    sizes.prop_flat_map(move |(rows, cols)| {
        let cell = move || (0..rows, 0..cols);
        let end = move || {
            (cell(), 0..5).prop_map(move |((row, col), side)| match side {
                0 => (0, col),
                1 => (rows - 1, col),
                2 => (row, 0),
                3 => (row, cols - 1),
                _ => (row, col),
            })
        };
        let wall = prop::bool::weighted(walls).prop_map(|wall| if wall { '#' } else { '.' });
        let few = move || option::weighted(0.25, collection::vec(cell(), 1..4));
        (
            option::weighted(0.6, collection::vec(collection::vec(wall, cols), rows)),
            option::weighted(0.7, (end(), end())),
            (few(), few(), option::weighted(0.15, (-4..0i64, 0..4i64))),
            prop::bool::weighted(0.35),
        )
            .prop_map(move |(cells, ends, (avoid, visiting, band), hamiltonian)| {
                let open = Case::open(rows, cols, ORTHOGONAL);
                Case {
                    cells: cells.unwrap_or_else(|| open.cells.clone()),
                    starts: ends.map(|ends| vec![ends.0]),
                    ends: ends.map(|ends| vec![ends.1]),
                    cycles: ends.is_none(),
                    avoid: avoid.unwrap_or_default(),
                    visiting: visiting.unwrap_or_default(),
                    band,
                    hamiltonian,
                    self_avoiding: true,
                    ..open
                }
            })
    })
}

#[test]
fn agrees_with_the_oracle() {
    let mut reached = BTreeMap::new();
    for (case, modulus) in seeded(2500, (cases(4, 5, 0.1), sample::select(AWKWARD_MODULI))) {
        let grid = case.grid();
        let query = case.query(&grid).using(NAME);
        let plan = query.explain().unwrap();
        if let Some(reason) = plan.decline(NAME) {
            let inside = |&(row, col): &At| {
                (1..grid.rows() - 1).contains(&row) && (1..grid.cols() - 1).contains(&col)
            };
            let mut ends = case.starts.iter().chain(&case.ends).flatten();
            assert!(ends.any(inside), "{reason}: {case:?}");
            continue;
        }
        let expected = case.count();
        assert_eq!(query.count_as(), Ok(expected), "{case:?}");
        assert_eq!(query.count_mod(modulus), Ok(expected % modulus), "{case:?}");
        if let Some(estimate) = plan.estimate(NAME).filter(|_| expected > 0) {
            let kind = (estimate.method(), case.hamiltonian);
            *reached.entry(kind).or_insert(0) += 1;
        }
    }
    // Each of the five methods, for Hamiltonian paths and for others.
    assert_eq!(reached.len(), 10, "{reached:?}");
    assert!(reached.values().all(|&count| count >= 5), "{reached:?}");
}

/// The oracle is too slow where the table is split into tiles. A mirror image has the same count,
/// but meets other windows, blocks and lanes.
#[test]
fn wide_boards_agree_with_their_mirror_images() {
    let mut large_counts = 0;
    for case in seeded(45, cases(12, 12, 0.08)) {
        let case = Case { band: None, ..case };
        let last_row = case.cells.len() - 1;
        let turn = |cells: &[At]| -> Vec<At> {
            let turned = cells.iter().map(|&(row, col)| (col, last_row - row));
            turned.collect()
        };
        let column = |col| case.cells.iter().rev().map(|row: &Vec<_>| row[col]).collect();
        let image = Case {
            cells: (0..case.cells[0].len()).map(column).collect(),
            starts: case.ends.as_deref().map(turn),
            ends: case.starts.as_deref().map(turn),
            avoid: turn(&case.avoid),
            visiting: turn(&case.visiting),
            ..case.clone()
        };
        let count = |case: &Case| case.query(&case.grid()).using(NAME).count().ok();
        let expected = count(&case);
        assert_eq!(count(&image), expected, "{case:?}");
        large_counts += usize::from(expected.is_some_and(|count| count.bits() > 64));
    }
    assert!(large_counts >= 3, "{large_counts}");
}

#[test]
fn matches_the_oeis() {
    let square = |side| Grid::open(side, side);
    let a007764 = [
        (1, "1"),
        (2, "2"),
        (12, "182413291514248049241470885236"),
        (14, "69450664761521361664274701548907358996488"),
    ];
    for (side, count) in a007764 {
        assert_eq!(ranked(corner_to_corner(&square(side))), count);
    }
    let a001184 = ranked(corner_to_corner(&square(13)).hamiltonian());
    assert_eq!(a001184, "17337631013706758184626");
    let a140517 = ranked(square(12).paths(Orthogonal).cycles());
    assert_eq!(a140517, "109331355810135629946698361371");
    let a003763 = ranked(square(14).paths(Orthogonal).cycles().hamiltonian());
    assert_eq!(a003763, "56126499620491437281263608");
}

#[test]
fn matches_graphillion_on_a_wide_board_with_walls() {
    let rows = "............ #........... ............ ..#.....#..# #........... ............ \
                ...#........ ........#... .#.#........ ..#......... ............ ..#.#...#.#.";
    let board = Grid::from_rows(rows.split(' ').map(str::chars)).unwrap();
    let paths = board.paths(Orthogonal).passable(|&cell| cell != '#');
    let count = ranked(paths.corner_to_corner().self_avoiding());
    assert_eq!(count, "450190029765440858934");
}

#[test]
fn counters_widen_without_bound() {
    // A ladder doubles at every rung, which leaves the bound on the counts no slack.
    for len in (60..70).chain([128, 129, 130, 1000]) {
        let count = corner_to_corner(&Grid::open(2, len)).count();
        assert_eq!(count, Ok(BigUint::from(1u8) << (len - 1)));
    }
    let strip = Grid::open(6, 2000);
    let exact = corner_to_corner(&strip).count().unwrap();
    assert!(exact.bits() > 8000);
    for modulus in [1_000_000_007, u64::MAX] {
        let residue = corner_to_corner(&strip).count_mod(modulus).unwrap();
        assert_eq!(&exact % modulus, residue.into());
    }
}

#[test]
fn cost_follows_the_short_side_of_the_live_cells() {
    let estimate = |query: Query<'_, ()>| query.explain_mod(7).unwrap().estimate(NAME).unwrap();
    let open = |rows, cols| estimate(corner_to_corner(&Grid::open(rows, cols)));
    assert_eq!(open(2, 60), open(60, 2));
    let (short, long) = (open(5, 1_000_000), open(5, 1_000_000_000));
    assert_eq!(short.memory(), long.memory());
    assert_eq!((long.nanoseconds() / short.nanoseconds() / 10.0).round(), 100.0);

    let board = Grid::open(1000, 1000);
    let moat = (0..=6).flat_map(|along| [(6, along), (along, 6)]);
    let paths = board.paths(Orthogonal).avoid(moat).self_avoiding();
    let paths = paths.start((0, 0)).end((5, 5)).using(NAME);
    assert_eq!(estimate(paths.clone()), open(6, 6));
    assert_eq!(ranked(paths), "1262816");
}

#[test]
fn declines_what_it_cannot_take() {
    let board = Grid::open(5, 5);
    let decline = |query: Query<'_, ()>| query.using(NAME).explain().unwrap().decline(NAME);
    let paths = board.paths(Orthogonal).self_avoiding().start((0, 0));
    let king = board.paths(King).self_avoiding().corner_to_corner();
    assert!(matches!(decline(king), Some(Decline::Moves(_))));
    let (free, inner) = (paths.clone(), paths.clone().end((2, 2)));
    for query in [free, inner, paths.ends([(0, 4), (4, 4)])] {
        assert!(matches!(decline(query), Some(Decline::Ends(_))));
    }
    let corners = corner_to_corner(&board);
    for (query, feature) in [
        (corners.clone().steps(..=12), Feature::Length),
        (corners.clone().wrapping(), Feature::Wrap),
        (corners.via((1, 3)).via((2, 2)), Feature::Waypoints),
    ] {
        assert_eq!(decline(query), Some(Decline::Feature(feature)));
    }
    let lone_cell = Grid::open(1, 1);
    let walks = lone_cell.paths(Orthogonal).corner_to_corner();
    let missing = Decline::Missing(Feature::SelfAvoiding);
    assert_eq!(decline(walks), Some(missing));
}

#[test]
fn what_cannot_fit_is_refused_before_any_work() {
    for side in [20, 31, 32, 40, 1_000_000, usize::MAX] {
        let limits = Limits::new().memory(256 << 20);
        let limits = limits.on_progress(|_| panic!("the sweep began"));
        let refusal = corner_to_corner(&Grid::open(side, side)).limits(limits).count();
        assert!(matches!(refusal, Err(Error::Memory { needed, .. }) if needed > 1 << 32));
    }
}

#[test]
fn the_predicted_memory_is_enough() {
    for (rows, cols) in [(1, 2), (3, 500), (7, 7), (9, 40), (12, 12)] {
        let board = Grid::open(rows, cols);
        let paths = corner_to_corner(&board);
        let predicted = paths.explain().unwrap().estimate(NAME).unwrap().memory() as usize;
        let within = |bytes| paths.clone().limits(Limits::new().memory(bytes)).count();
        assert_eq!(within(predicted + 1), paths.count());
        assert_eq!(within(predicted / 2).unwrap_err().kind(), ErrorKind::Memory);
    }
}

#[test]
fn threads_do_not_change_the_count() {
    let board = Grid::open(12, 13);
    let cycles = board.paths(Orthogonal).cycles().visiting([(3, 3), (9, 10)]);
    let on = |threads| ranked(cycles.clone().limits(Limits::new().threads(threads)));
    assert_eq!(on(1), on(4));
}

#[test]
fn reports_progress_and_stops_when_cancelled() {
    let (flag, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(vec![])));
    let limits = Limits::new().cancel_on(flag.clone()).on_progress({
        let seen = seen.clone();
        move |done| {
            seen.lock().unwrap().push(done);
            flag.store(done > 0.3, Relaxed);
        }
    });
    let outcome = corner_to_corner(&Grid::open(12, 12)).limits(limits).count();
    assert_eq!(outcome, Err(Error::Cancelled));
    let seen = seen.lock().unwrap();
    assert!(seen.len() > 5 && seen.is_sorted() && seen[seen.len() - 1] < 0.4);
}
