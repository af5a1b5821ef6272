//! Small random queries, with every constraint turning up now and then.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::{bool::weighted, collection::vec, option};

use super::{At, Case, KING, KNIGHT, ORTHOGONAL, RIGHT_DOWN};

type Moves = Vec<(isize, isize)>;

fn moves() -> impl Strategy<Value = Moves> {
    let named = [
        ORTHOGONAL,
        ORTHOGONAL,
        KING,
        KNIGHT,
        RIGHT_DOWN,
        RIGHT_DOWN,
        &[(0, -1), (1, 0)],
        &[(0, 1), (1, 0), (1, 1)],
    ];
    prop_oneof![4 => select(named.map(<[_]>::to_vec).to_vec()), 1 => vec((-2isize..=2, -2isize..=2), 0..5)]
}

/// A query that the oracle can list in a few milliseconds.
pub fn any_case() -> impl Strategy<Value = Case> {
    (1usize..=4, 1usize..=4).prop_flat_map(|(rows, cols)| {
        let at = || (0..rows, 0..cols);
        let some = |chance, most| option::weighted(chance, vec(at(), 1..=most));
        let ends = || prop_oneof![Just(None), some(0.999, 1), some(0.999, 1), some(0.999, 3)];
        let letters =
            prop_oneof![Just(vec!['a', 'b']), Just(vec!['a', 'a', 'a', 'b', 'b', 'c', '#'])];
        let cells = letters.prop_flat_map(move |letters| vec(vec(select(letters), cols), rows));
        let board = (
            cells,
            moves(),
            weighted(0.07),
            weighted(0.12),
            some(0.12, 2),
            option::weighted(0.08, (-3i64..=0, 0i64..=3)),
        );
        let places = (ends(), ends(), weighted(0.25), some(0.15, 3), some(0.08, 3));
        let steps = option::weighted(
            0.5,
            (0u64..=4, 0u64..=3).prop_map(|(least, more)| (least, (least + more).min(5))),
        );
        let word =
            option::weighted(0.08, vec(select(vec!['a', 'b']), 0..5).prop_map(String::from_iter));
        let rule = option::weighted(
            0.12,
            select::<fn(char, char) -> bool>(vec![|a, b| a < b, |a, b| a <= b, |a, b| a != b]),
        );
        let tests = select::<fn(&[At]) -> bool>(vec![
            |path: &[At]| path[path.len() - 1].0 >= path[0].0,
            |path: &[At]| path.len() < 4,
        ]);
        let cost = option::weighted(
            0.12,
            select::<fn(char, char) -> u64>(vec![|_, b| b as u64 % 3, |a, b| {
                1 + u64::from(a != b)
            }]),
        );
        let rules = (
            steps,
            word,
            rule,
            option::weighted(0.08, 2usize..=3),
            option::weighted(0.05, tests),
            cost,
            weighted(0.15),
        );
        (board, places, rules, 0..12).prop_map(move |(board, places, rules, shape)| {
            let (cells, moves, mirrored_rows, wrap, avoid, band) = board;
            let (mut starts, mut ends, corners, via, visiting) = places;
            let (steps, word, rule, a_multiple, path_test, cheapest, shortest) = rules;
            if corners {
                (starts, ends) = (Some(vec![(0, 0)]), Some(vec![(rows - 1, cols - 1)]));
            }
            let [avoid, via, visiting]: [Vec<At>; 3] =
                [avoid, via, visiting].map(Option::unwrap_or_default);
            let (self_avoiding, hamiltonian, cycles) =
                (shape < 3, shape == 3 || shape == 4, shape == 4 || shape == 5);
            let case = Case {
                cells,
                moves,
                mirrored_rows,
                wrap,
                starts,
                ends,
                avoid,
                band,
                via,
                visiting,
                steps,
                word,
                rule,
                a_multiple,
                path_test,
                self_avoiding,
                hamiltonian,
                cycles,
                cheapest,
                shortest,
            };
            listable(case)
        })
    })
}

/// `case` without what cycles rule out, and short enough to list.
pub fn listable(mut case: Case) -> Case {
    let cells = case.passable_cells();
    let two_way = cells
        .iter()
        .all(|&a| case.neighbours(a).into_iter().all(|b| case.neighbours(b).contains(&a)));
    case.cycles &= two_way;
    if case.cycles {
        case = Case {
            starts: None,
            ends: None,
            via: Vec::new(),
            word: None,
            a_multiple: None,
            ..case
        };
    }
    let leads_on = !case.wrap
        && !case.mirrored_rows
        && case.moves.iter().all(|&step| step > (0, 0) || case.moves == [(0, -1), (1, 0)]);
    let is_sparse = cells.len() <= 6 || case.moves.len() <= 4 && !case.wrap && cells.len() <= 12;
    let stops_by_itself =
        leads_on || is_sparse && (case.self_avoiding || case.hamiltonian || case.cycles);
    if case.steps.is_none() && !stops_by_itself {
        case.steps = Some((0, 4));
    }
    if case.moves.len() > 4 && cells.len() > 6 {
        case.steps = case.steps.map(|(least, most)| (least.min(3), most.min(4)));
    }
    case
}
