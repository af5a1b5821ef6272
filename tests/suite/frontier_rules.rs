//! The frontier's rules on boards too large for the oracle: corridors, wide keys and threads.

use std::collections::BTreeMap;

use gridpaths::{BigUint, Cell, Grid, King, Limits, Offset, Orthogonal, Pos, Query};
use rand::{RngExt, SeedableRng, rngs::StdRng};

const FRONTIER: &str = "hashed-frontier";

fn grid(rows: &[&str]) -> Grid<char> {
    Grid::from_rows(rows.iter().map(|row| row.chars())).unwrap()
}

fn digit(_: Cell<'_, char>, to: Cell<'_, char>) -> u64 {
    to.value().to_digit(10).map_or(1, u64::from)
}

fn follows_slopes(from: Cell<'_, char>, to: Cell<'_, char>) -> bool {
    let slopes = [('^', (-1, 0)), ('v', (1, 0)), ('<', (0, -1)), ('>', (0, 1))];
    slopes
        .iter()
        .all(|&(slope, way)| *from.value() != slope || to.direction() == Some(Offset::from(way)))
}

fn across(board: &Grid<char>) -> Query<'_, char> {
    board.paths(Orthogonal).passable(|&cell| cell != '#').corner_to_corner().self_avoiding()
}

/// The counts are Graphillion's, but for the last, which is OEIS A222197(9).
#[test]
fn puzzles_have_their_known_counts() {
    let slopes =
        grid(&[".......", "....<..", "v>^.v..", "..^v...", ">...v.>", ".#.^...", ">..v.v."]);
    let digits =
        grid(&["6331857", "483238#", "3875546", "3184854", "4370967", "9991900", "4796200"]);
    let (open, larger) = (Grid::filled(8, 8, '.'), Grid::filled(9, 9, '.'));
    let paths = || open.paths(Orthogonal).self_avoiding();
    let numbers = [(0, 2), (4, 3), (2, 4), (5, 6), (6, 4), (5, 0)];
    let pairs = [
        ((1, 1), (5, 0)),
        ((1, 3), (3, 5)),
        ((1, 4), (2, 1)),
        ((3, 1), (3, 4)),
        ((4, 7), (6, 3)),
        ((5, 7), (6, 0)),
    ];
    for (query, count) in [
        (across(&slopes).step_if(follows_slopes), 3006u64),
        (across(&digits).highest(digit), 45_820),
        (paths().start((4, 7)).end((0, 0)).through(numbers).hamiltonian(), 13_857),
        (paths().start((1, 6)).end((4, 4)).through([(7, 7), (3, 2)]), 68_536_727_743),
        (paths().joining(pairs).hamiltonian(), 8225),
        (larger.paths(Orthogonal).wrapping_cols().cycles().hamiltonian(), 218_915_964_618),
    ] {
        assert_eq!(query.clone().using(FRONTIER).count(), Ok(count.into()), "{query:?}");
    }
}

/// Junctions three cells apart, with some of the corridors between them blocked or one-way.
fn maze(rng: &mut StdRng, slopes: bool) -> Grid<char> {
    let cell = |Pos { row, col }| match (row % 3, col % 3, rng.random_range(0..14)) {
        (1 | 2, 1 | 2, _) | (0, 1, 0 | 1) | (1, 0, 0 | 1) => '#',
        (0, 2, 0) if slopes => '>',
        (2, 0, 0) if slopes => '^',
        (_, _, number) => char::from(b'0' + number % 3),
    };
    Grid::from_fn(10, 10, cell).unwrap()
}

#[test]
fn every_answer_in_a_maze_of_corridors_agrees_with_search() {
    let (mut rng, mut rich) = (StdRng::seed_from_u64(12), BTreeMap::new());
    for round in 0..96 {
        let kind = round % 8;
        let board = maze(&mut rng, kind % 2 == 1 && kind != 3);
        let open = || board.paths(Orthogonal).passable(|&cell| cell != '#').step_if(follows_slopes);
        let query = match kind {
            0 => across(&board).longest(),
            1 => across(&board).step_if(follows_slopes).highest(digit),
            2 => open()
                .self_avoiding()
                .start((0, 1))
                .ends([(9, 8), (5, 9)])
                .through([(3, 4), (6, 5)]),
            3 => open().cycles().steps(20..=40),
            4 => open().joining([((0, 2), (9, 1)), ((4, 3), (4, 3)), ((0, 8), (8, 9))]),
            5 => across(&board).step_if(follows_slopes).steps(..=30),
            6 => {
                across(&board).quota([((3, 3), (3, 4)), ((3, 4), (3, 5)), ((6, 6), (7, 6))], 1..=2)
            }
            _ => across(&board)
                .cheapest(|from, to| u64::from(from.pos() < to.pos() && *to.value() == '2')),
        };
        let answers = |counter: &str| {
            let query = query.clone().using(counter);
            let weight = |from: Cell<'_, char>, to: Cell<'_, char>| {
                BigUint::from((digit(from, to) + 1) * (from.pos().col as u64 + 1))
            };
            let paths: Vec<_> = query.iter().unwrap().map(Result::unwrap).collect();
            let numbered = query.numbered().unwrap();
            for number in [paths.len() / 2, 0, paths.len()] {
                assert_eq!(numbered.get(number).unwrap().as_ref(), paths.get(number), "{query:?}");
            }
            let tables = (query.by_length(), query.by_end(), query.visits(), query.step_uses());
            (paths, query.count(), query.optimum(), query.weighted_sum(weight), tables)
        };
        let found = answers(FRONTIER);
        assert_eq!(found, answers("enumerate"), "round {round}\n{board}");
        *rich.entry(kind).or_insert(0) += usize::from(found.0.len() > 1);
    }
    assert!(rich.values().all(|&rounds| rounds >= 2), "{rich:?}");
}

#[test]
fn many_paths_are_listed_and_numbered_in_dictionary_order() {
    let board = Grid::open(4, 5);
    let paths = || board.paths(Orthogonal).self_avoiding();
    for query in [
        paths().starts([(1, 1), (0, 4)]).ends([(3, 0), (2, 2), (1, 1)]),
        paths().cycles(),
        paths().start((0, 0)).through([(2, 3), (1, 1)]),
        paths().joining([((3, 4), (2, 4)), ((0, 0), (1, 2))]),
        paths().cycles().pass_if(|before, cell, after| {
            cell.pos() != (1, 2) || before.pos().min(after.pos()) < cell.pos()
        }),
    ] {
        let list = |counter| {
            query.clone().using(counter).iter().unwrap().map(Result::unwrap).collect::<Vec<_>>()
        };
        let (listed, numbered) =
            (list("enumerate"), query.clone().using(FRONTIER).numbered().unwrap());
        assert!(listed.len() > 100, "{query:?}");
        assert!(list(FRONTIER) == listed, "{query:?}");
        for number in (0..listed.len()).rev().step_by(97) {
            assert_eq!(numbered.get(number).unwrap().as_ref(), Some(&listed[number]), "{query:?}");
        }
    }
}

#[test]
fn keys_of_every_size_hold_leg_marks_and_rule_data() {
    // One path along each of many columns leaves the rest of the board little choice.
    for cols in [6, 10, 17, 24] {
        let board = Grid::open(2, cols);
        let pairs = (0..cols).filter(|col| col % 4 != 1).map(|col| ((0, col), (1, col)));
        let family = board.paths(King).joining(pairs);
        for query in [family.clone(), family.turns(2..=3)] {
            let count = query.clone().using(FRONTIER).count_as::<u64>().unwrap();
            assert!(count > 1);
            assert_eq!(query.using("enumerate").count_up_to(1 << 40), Ok(count), "{cols} columns");
        }
    }
}

#[test]
fn threads_share_a_large_layer_and_get_the_same_count() {
    let board = Grid::open(9, 9);
    let paths =
        board.paths(Orthogonal).self_avoiding().start((5, 1)).end((8, 4)).through([(7, 6), (2, 0)]);
    // By Graphillion.
    assert_eq!(
        paths.using(FRONTIER).limits(Limits::new().threads(3)).count(),
        Ok(114_151_640_062_993u64.into())
    );
}
