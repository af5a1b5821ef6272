//! The hashed frontier against the oracle, known values, and its reasons to decline.

use std::collections::{BTreeMap, BTreeSet};

use crate::oracle::{AWKWARD_MODULI, Case, KING, KNIGHT, ORTHOGONAL, Objective, seeded};
use gridpaths::{
    BigUint, Decline, ErrorKind, Feature, Grid, King, Knight, Limits, Orthogonal, Query,
};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

const NAME: &str = "hashed-frontier";

/// Mirrored on odd rows, these are the moves of a hexagonal board.
const HEXAGONAL: &[(isize, isize)] = &[(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)];

/// Boards with two-way moves, small enough for the oracle.
fn boards() -> impl Strategy<Value = Case> {
    let both_ways = vec((-2..=2isize, -2..=2isize), 1..4).prop_map(|moves| {
        moves.iter().flat_map(|&(down, right)| [(down, right), (-down, -right)]).collect()
    });
    let kinds = prop_oneof![
        3 => Just((ORTHOGONAL.to_vec(), 20)),
        1 => Just((KING.to_vec(), 9)),
        1 => Just((KNIGHT.to_vec(), 20)),
        1 => Just((HEXAGONAL.to_vec(), 12)),
        2 => (both_ways, Just(12)),
    ];
    let letters = vec(select(&['a', 'a', 'a', 'a', 'b', 'b', 'b', 'c', '#']), 20);
    let shape = (select(&[1, 2, 2, 3, 3, 3, 4, 4, 5]), 0..2usize);
    (kinds, shape, letters, 0..6, 0..6).prop_map(
        |((moves, most), (rows, spare), letters, wrap, rule)| {
            let mirrored_rows = moves == HEXAGONAL;
            let wrap = wrap == 0 && !mirrored_rows;
            let cols = (if wrap { 8 } else { most } / rows - spare).clamp(1, 7);
            let apart: fn(char, char) -> bool = |one, other| (one as u8).abs_diff(other as u8) < 2;
            Case {
                cells: letters.chunks(cols).take(rows).map(<[char]>::to_vec).collect(),
                moves,
                mirrored_rows,
                wrap,
                rule: (rule == 0).then_some(apart),
                self_avoiding: true,
                ..Case::default()
            }
        },
    )
}

fn cases() -> impl Strategy<Value = Case> {
    boards().prop_flat_map(|board| {
        let cell = (0..board.cells.len(), 0..board.cells[0].len());
        let ends = || weighted(0.7, prop_oneof![vec(cell.clone(), 1), vec(cell.clone(), 1..5)]);
        let steps = weighted(
            0.5,
            (select(&[0, 0, 0, 1, 2, 4, 5, 8]), prop_oneof![4 => 0..10u64, 1 => Just(99)]),
        );
        let visiting = weighted(0.3, vec(cell.clone(), 1..3));
        (ends(), ends(), steps, visiting, [0..8, 0..5, 0..4, 0..8]).prop_map(
            move |(starts, ends, steps, visiting, [same, hamiltonian, cycles, shortest])| Case {
                ends: if same == 0 { starts.clone() } else { ends }.filter(|_| cycles != 0),
                starts: starts.filter(|_| cycles != 0),
                steps: steps.map(|(least, more)| (least, least + more)),
                visiting: visiting.unwrap_or_default(),
                hamiltonian: hamiltonian == 0,
                cycles: cycles == 0,
                objectives: Vec::from_iter((shortest == 0).then_some(Objective::Shortest)),
                ..board.clone()
            },
        )
    })
}

/// Moves that all fall off the board leave a query that is not about self-avoidance.
fn is_taken(query: &Query<'_, char>) -> bool {
    query.explain().unwrap().decline(NAME) != Some(Decline::Missing(Feature::SelfAvoiding))
}

#[test]
fn every_answer_matches_the_oracle() {
    let mut reached = BTreeMap::<_, u32>::new();
    for (case, modulus) in seeded(3000, (cases(), select(AWKWARD_MODULI))) {
        let (grid, paths) = (case.grid(), case.paths());
        let query = case.query(&grid).using(NAME);
        if !is_taken(&query) {
            continue;
        }
        assert_eq!(query.count_as::<usize>(), Ok(paths.len()), "{case:?}");
        assert_eq!(
            query.count_mod(modulus),
            Ok(paths.len() as u64 % modulus),
            "{case:?} modulo {modulus}"
        );

        let (mut by_length, mut visits) =
            (BTreeMap::<_, BigUint>::new(), grid.map(|_| BigUint::ZERO));
        for path in &paths {
            *by_length.entry(case.steps_of(path).count() as u64).or_default() += 1u32;
            path.iter().for_each(|&cell| visits[cell] += 1u32);
        }
        assert_eq!(query.by_length(), Ok(by_length), "{case:?}");
        assert_eq!(query.visits(), Ok(visits), "{case:?}");

        let kinds = [
            ("cycles", case.cycles),
            ("Hamiltonian", case.hamiltonian),
            ("free ends", !case.cycles && case.starts.is_none() && case.ends.is_none()),
            ("bounded", case.steps.is_some()),
            ("visiting", !case.visiting.is_empty()),
            ("shortest", !case.objectives.is_empty()),
            ("wrap", case.wrap),
            ("hexagonal", case.mirrored_rows),
        ];
        for (kind, holds) in kinds {
            *reached.entry(kind).or_default() += u32::from(holds && paths.len() > 1);
        }
    }
    assert!(reached.values().all(|&cases| cases >= 30), "{reached:?}");
}

/// Boards too wide for the smaller keys, with paths short enough to list.
#[test]
fn pruning_on_wide_boards_loses_no_path() {
    let moves = select(vec![(ORTHOGONAL, 9), (KING, 5), (KNIGHT, 4)]);
    let cell = || (0..9usize, 0..9usize);
    let choices =
        (moves, vec(cell(), 0..8), vec(cell(), 1..3), weighted(0.8, vec(cell(), 1..4)), 0..3u64);
    let mut methods = BTreeSet::new();
    for ((moves, most), avoid, starts, ends, less) in seeded(120, choices) {
        let (starts, steps) = (Some(starts), Some((0, most - less)));
        let case =
            Case { avoid, starts, ends, steps, self_avoiding: true, ..Case::open(9, 9, moves) };
        let grid = case.grid();
        let query = case.query(&grid).using(NAME);
        assert_eq!(query.count_as::<u64>(), Ok(case.count()), "{case:?}");
        methods.extend(query.explain().unwrap().estimate(NAME).map(|estimate| estimate.method()));
    }
    assert!(methods.len() >= 2, "{methods:?}");

    // Polygons of 4, 6 and 8 steps, by their bounding boxes.
    let board = Grid::open(30, 30);
    let polygons = board.paths(Orthogonal).cycles().steps(..=8).using(NAME);
    assert_eq!(polygons.count_as::<u32>(), Ok(29 * 29 + 2 * 29 * 28 + 2 * 29 * 27 + 5 * 28 * 28));
}

fn assert_counts(query: Query<'_, ()>, expected: &str) {
    assert_eq!(query.using(NAME).count().unwrap().to_string(), expected);
}

#[test]
fn known_values() {
    let [five, six, nine] = [5, 6, 9].map(|side| Grid::open(side, side));
    // OEIS A007764, A236690, A001230 and A165134.
    assert_counts(nine.paths(Orthogonal).corner_to_corner().self_avoiding(), "3266598486981642");
    assert_counts(six.paths(King).self_avoiding(), "9913814758253424");
    assert_counts(six.paths(Knight).cycles().hamiltonian(), "9862");
    assert_counts(five.paths(Knight).hamiltonian(), "1728");
}

#[test]
fn counts_widen_and_either_orientation_costs_the_same() {
    let costs = [(2, 300), (300, 2)].map(|(rows, cols)| {
        let board = Grid::open(rows, cols);
        let query = board.paths(Orthogonal).corner_to_corner().self_avoiding().using(NAME);
        let expected = BigUint::from(1u32) << 299;
        assert_eq!(query.count().as_ref(), Ok(&expected));
        assert_eq!(query.by_length().unwrap().into_values().sum::<BigUint>(), expected);
        assert_eq!(query.visits().unwrap()[(0, 0)], expected);
        query.explain().unwrap().estimate(NAME).unwrap().nanoseconds()
    });
    assert!(costs[0] < 1.2 * costs[1] && costs[1] < 1.2 * costs[0], "{costs:?}");
}

#[test]
fn a_comb_is_swept_tooth_by_tooth() {
    // Teeth run both down and across, so no straight frontier is narrow.
    let is_open = |row: usize, col: usize| match (row, col) {
        (0, _) | (_, 0) => true,
        _ if col < 140 => row.is_multiple_of(2),
        _ => col % 2 == 1,
    };
    let maze = Grid::from_fn(140, 280, |pos| is_open(pos.row, pos.col)).unwrap();
    let cells = maze.iter().filter(|(_, open)| **open).count() as u64;
    let query = maze.paths(Orthogonal).passable(|open| *open).self_avoiding().using(NAME);
    assert_eq!(query.explain().unwrap().estimate(NAME).unwrap().method(), "in a greedy order");
    assert_eq!(query.count_as::<u64>(), Ok(cells * cells));
}

#[test]
fn dead_ends_are_dropped_before_the_sweep() {
    // A room far too wide to sweep hangs off a corridor by one door.
    let board = Grid::from_fn(80, 80, |pos| pos.row != 1 || pos.col == 40).unwrap();
    let paths = board.paths(Orthogonal).passable(|open| *open).start((0, 0)).end((0, 79));
    assert_eq!(paths.self_avoiding().using(NAME).count_as::<u32>(), Ok(1));
}

#[test]
fn it_declines_what_it_cannot_take() {
    let reason = |query: Query<'_, ()>| query.using(NAME).explain().unwrap().decline(NAME);
    let (small, wide) = (Grid::open(4, 4), Grid::open(70, 70));
    assert_eq!(reason(small.paths(King).steps(3)), Some(Decline::Missing(Feature::SelfAvoiding)));
    assert_eq!(
        reason(small.paths(King).self_avoiding().path_if(|_| true)),
        Some(Decline::Feature(Feature::PathTest))
    );
    // A rule whose form it cannot keep is named, even where a rival is far quicker.
    let timed = small.paths(King).self_avoiding().start((0, 0)).at_step(2, (1, 1)).steps(3);
    assert_eq!(timed.explain().unwrap().decline(NAME), Some(Decline::Feature(Feature::AtStep)));
    assert!(matches!(
        reason(wide.paths(Orthogonal).self_avoiding().steps(5)),
        Some(Decline::Board(_))
    ));
}

#[test]
fn a_wide_board_is_taken_if_its_paths_are_not() {
    let wide = Grid::open(70, 70);
    let paths = || wide.paths(Orthogonal).self_avoiding().using(NAME);
    assert_eq!(paths().start((5, 5)).end((5, 5)).count_as(), Ok(1));
    assert_eq!(paths().corner_to_corner().band(0..=1).count_as(), Ok(1));
    let rows = wide.paths([(0, 1), (0, -1)]).self_avoiding().using(NAME);
    assert_eq!(rows.count_as(), Ok(70 * 70 * 70));
}

#[test]
fn boards_too_wide_for_memory_are_refused() {
    for (side, limit) in [(40, 256 << 20), (100, 256 << 20), (1_000_000, 256 << 20), (11, 200_000)]
    {
        let board = Grid::open(side, side);
        let query = board.paths(Orthogonal).corner_to_corner().self_avoiding().using(NAME);
        let error = query.limits(Limits::new().memory(limit)).count().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory, "{side}: {error}");
    }
    // That is plain without a look at the cells.
    let vast = Grid::open(1_000_000, 1_000_000);
    let plan = vast.paths(King).self_avoiding().using(NAME).explain().unwrap();
    assert_eq!(plan.estimate(NAME).map(|bid| bid.method()), Some("a very wide frontier"));
}

#[test]
fn a_bound_on_the_length_keeps_the_layers_of_hexagonal_paths_small() {
    let board = Grid::open(23, 29);
    let paths = board.paths([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1)]).self_avoiding();
    let paths = paths.ends([(13, 27), (16, 28)]).steps(..=8);
    let small = paths.clone().using(NAME).limits(Limits::new().threads(1).memory(1_400_000));
    assert_eq!(small.count(), paths.using("enumerate").count());
}

#[test]
fn its_plan_leaves_the_memory_to_a_rival() {
    let board = Grid::open(8, 95);
    let query = board.paths(Orthogonal).self_avoiding().corner_to_corner().avoid([(4, 55)]);
    let expected = query.clone().using(NAME).count_mod(1_000_003).unwrap();
    for bytes in (90_000..150_000).step_by(10_000) {
        let limits = Limits::new().threads(1).memory(bytes);
        assert_eq!(query.clone().limits(limits).count_mod(1_000_003), Ok(expected), "{bytes}");
    }
}

#[test]
fn the_planner_weighs_it_against_enumerating() {
    let chosen = |query: Query<'_, ()>| {
        query.self_avoiding().explain().unwrap().chosen().unwrap().to_owned()
    };
    assert_eq!(chosen(Grid::open(41, 41).paths(King).start((20, 20)).steps(9)), "enumerate");
    assert_eq!(chosen(Grid::open(8, 8).paths(King).corner_to_corner()), NAME);
    assert_eq!(chosen(Grid::open(6, 6).paths(Knight).hamiltonian()), NAME);
    assert_eq!(chosen(Grid::open(8, 8).paths(Orthogonal)), NAME);
}

#[cfg(feature = "rand")]
mod sampling {
    use gridpaths::{Answer, Pos};
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn the_draws_are_just_the_oracles_paths() {
        let (mut through_the_frontier, mut rng) = (0, StdRng::seed_from_u64(1));
        for case in seeded(1200, cases()) {
            let (grid, paths) = (case.grid(), case.paths());
            if paths.len() > 40 {
                continue;
            }
            let query = case.query(&grid).using(NAME);
            let sampler = query.sampler().unwrap();
            let draws = (0..20 * paths.len()).map(|_| sampler.sample(&mut rng).unwrap().unwrap());
            let drawn: BTreeSet<Vec<crate::oracle::At>> =
                draws.map(|path| path.into_iter().map(Into::into).collect()).collect();
            assert_eq!(Vec::from_iter(drawn), paths, "{case:?}");
            let plan = query.explain_for(Answer::Samples, None).unwrap();
            through_the_frontier += u32::from(paths.len() > 1 && plan.chosen() == Some(NAME));
        }
        assert!(through_the_frontier > 200, "{through_the_frontier}");
    }

    #[test]
    fn a_hamiltonian_path_on_ten_by_ten() {
        let board = Grid::open(10, 10);
        let sampler = board.paths(Orthogonal).hamiltonian().sampler().unwrap();
        let path = sampler.sample(&mut StdRng::seed_from_u64(2)).unwrap().unwrap();
        let is_step = |step: &[Pos]| {
            step[0].row.abs_diff(step[1].row) + step[0].col.abs_diff(step[1].col) == 1
        };
        assert!(path.windows(2).all(is_step));
        assert_eq!((path.len(), path.iter().collect::<BTreeSet<_>>().len()), (100, 100));
    }
}
