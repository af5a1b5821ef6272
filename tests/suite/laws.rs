//! Laws that hold on boards too large for the oracle, and that tie the DP's forms together.

use std::collections::BTreeSet;

use gridpaths::{BigUint, Limits};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::{
    AWKWARD_MODULI, At, Case, KING, KNIGHT, ORTHOGONAL, Objective, RIGHT_DOWN, seeded,
};

/// A board with a few walls, and its corners open.
fn maze(rows: usize, cols: usize) -> impl Strategy<Value = Vec<Vec<char>>> {
    vec(vec(select(Vec::from_iter("aaaaaaabbbbbbbb#".chars())), cols), rows).prop_map(
        move |mut cells| {
            for (row, col) in [(0, 0), (0, cols - 1), (rows - 1, 0), (rows - 1, cols - 1)] {
                cells[row][col] = 'a';
            }
            cells
        },
    )
}

fn long_walks() -> impl Strategy<Value = Case> {
    let moves = select(vec![KING, ORTHOGONAL, KNIGHT, &[(0, 0), (0, 1), (-1, 0), (1, -2), (3, 1)]]);
    (2usize..14, 2usize..30).prop_flat_map(move |(rows, cols)| {
        let cells = || proptest::option::of(vec((0..rows, 0..cols), 1..4));
        (maze(rows, cols), moves.clone(), cells(), cells(), 20u64..60, 0u64..5, any::<bool>())
            .prop_map(|(cells, moves, starts, ends, least, more, ruled)| {
                let rule =
                    ruled.then_some::<fn(char, char) -> bool>(|from, to| (from, to) != ('b', 'b'));
                Case {
                    cells,
                    moves: moves.to_vec(),
                    starts,
                    ends,
                    steps: Some((least, least + more)),
                    rule,
                    ..Case::default()
                }
            })
    })
}

fn count(case: &Case) -> BigUint {
    case.query(&case.grid()).using("layered").count().unwrap()
}

fn method(case: &Case) -> Option<&'static str> {
    Some(case.query(&case.grid()).explain().unwrap().estimate("layered")?.method())
}

#[test]
fn transposing_and_reversing_keep_the_count() {
    let flip = |cells: &Option<Vec<At>>| {
        cells.as_ref().map(|cells| cells.iter().map(|&(row, col)| (col, row)).collect())
    };
    for case in seeded(60, long_walks()) {
        let transposed = Case {
            cells: (0..case.cells[0].len())
                .map(|col| case.cells.iter().map(|row| row[col]).collect())
                .collect(),
            moves: case.moves.iter().map(|&(down, right)| (right, down)).collect(),
            starts: flip(&case.starts),
            ends: flip(&case.ends),
            ..case.clone()
        };
        let moves = case.moves.iter().map(|&(down, right)| (-down, -right)).collect();
        let reversed =
            Case { moves, starts: case.ends.clone(), ends: case.starts.clone(), ..case.clone() };
        assert_eq!(
            [count(&transposed), count(&reversed)],
            [count(&case), count(&case)],
            "{case:?}"
        );
    }
}

#[test]
fn tables_sum_to_the_count_and_residues_match_it() {
    for (case, &modulus) in seeded(60, long_walks()).zip(AWKWARD_MODULI.iter().cycle()) {
        let (grid, total) = (case.grid(), count(&case));
        let query = case.query(&grid).using("layered");
        let (by_length, visits) = (query.by_length().unwrap(), query.visits().unwrap());
        assert_eq!(by_length.values().sum::<BigUint>(), total, "{case:?}");
        assert_eq!(
            query.by_end().unwrap().iter().map(|(_, count)| count).sum::<BigUint>(),
            total,
            "{case:?}"
        );
        let cells = by_length.iter().map(|(steps, count)| count * (steps + 1)).sum();
        assert_eq!(visits.iter().map(|(_, count)| count).sum::<BigUint>(), cells, "{case:?}");
        assert_eq!(BigUint::from(query.count_mod(modulus).unwrap()), total % modulus, "{case:?}");
        assert_eq!(
            query.visits_mod(modulus).unwrap().map(|&residue| BigUint::from(residue)),
            visits.map(|count| count % modulus),
            "{case:?}"
        );
    }
}

/// An automaton that accepts everything moves a query onto the graph.
#[test]
fn the_stencil_on_cells_agrees_with_that_on_a_graph() {
    let mut wide = 0;
    for case in seeded(60, long_walks()) {
        let on_graph = Case { a_multiple: Some(1), ..case.clone() };
        assert_eq!(count(&case), count(&on_graph), "{case:?}");
        wide += usize::from(
            count(&case).bits() > 100
                && method(&case) == Some("a vector stencil")
                && method(&on_graph) == Some("a vector stencil on a graph"),
        );
    }
    assert!(wide > 5);
}

#[test]
fn the_waves_agree_with_the_sweep_the_flood_and_the_graph() {
    let (mut methods, mut most_bits) = (BTreeSet::new(), 0);
    let sizes = prop_oneof![
        (60usize..330, 60usize..330),
        (1usize..4, 130usize..9000),
        (130usize..9000, 1usize..4),
        Just((64, 64))
    ];
    let boards = sizes.prop_flat_map(|(rows, cols)| (maze(rows, cols), any::<[bool; 2]>()));
    for ((mut cells, [up, left]), &modulus) in seeded(36, boards).zip(AWKWARD_MODULI.iter().cycle())
    {
        let (rows, cols) = (cells.len(), cells[0].len());
        if rows.min(cols) < 4 {
            // Walls all along would close a thin board.
            cells
                .iter_mut()
                .flatten()
                .enumerate()
                .filter(|(index, _)| index % 1999 != 0)
                .for_each(|(_, cell)| *cell = 'a');
        }
        let corner = |far_row: bool, far_col: bool| {
            Some(vec![(usize::from(far_row) * (rows - 1), usize::from(far_col) * (cols - 1))])
        };
        let moves = RIGHT_DOWN
            .iter()
            .map(|&(down, right)| {
                (if up { -down } else { down }, if left { -right } else { right })
            })
            .collect();
        let case = Case {
            cells,
            moves,
            starts: corner(up, left),
            ends: corner(!up, !left),
            ..Case::default()
        };
        let total = count(&case);
        let swept = Case { rule: Some(|_, _| true), ..case.clone() };
        let flooded = Case {
            moves: ORTHOGONAL.to_vec(),
            objectives: vec![Objective::Shortest],
            steps: Some((0, (rows + cols - 2) as u64)),
            ..case.clone()
        };
        for other in [&case, &swept, &flooded, &Case { a_multiple: Some(1), ..case.clone() }] {
            assert_eq!(count(other), total, "{rows}×{cols}");
            let residue = other.query(&other.grid()).using("layered").count_mod(modulus).unwrap();
            assert_eq!(BigUint::from(residue), &total % modulus, "{rows}×{cols}");
            methods.extend(method(other));
        }
        most_bits = most_bits.max(total.bits());
    }
    assert!(
        most_bits > 400 && methods.contains("two vector waves that meet") && methods.len() >= 5,
        "{most_bits} {methods:?}"
    );
}

#[test]
fn threads_change_nothing() {
    let (wide, square) = (
        Case::open(200, 200, KING),
        Case { avoid: vec![(5, 9), (700, 650)], ..Case::open(1500, 1400, RIGHT_DOWN) },
    );
    let (wide_grid, square_grid) = (wide.grid(), square.grid());
    for query in
        [wide.query(&wide_grid).steps(38..=40), square.query(&square_grid).corner_to_corner()]
    {
        let [one, all] = [1, 0]
            .map(|threads| query.clone().using("layered").limits(Limits::new().threads(threads)));
        assert_eq!(
            (one.count().unwrap(), one.count_mod(1009)),
            (all.count().unwrap(), all.count_mod(1009))
        );
    }
}
