//! The analyses are as sharp as they claim. The oracle would notice only if they were unsound.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::analysis::{cell_graph, exact_walks, most_bits, needs_unrolling, reachable_cells};
use crate::{
    Answer, Context, Decline, Feature, Grid, King, Orthogonal, Pos, Problem, Query, RightDown,
};

fn ask<T: Sync, R>(query: &Query<'_, T>, question: impl Fn(&Problem<'_>, &Context<'_>) -> R) -> R {
    query
        .prepared(Answer::Total, None, |problem, context| Ok(question(&problem, &context)))
        .unwrap()
}

/// The cells that some path visits.
fn visited<T: Sync>(query: &Query<'_, T>) -> BTreeSet<Pos> {
    query.iter().unwrap().flat_map(Result::unwrap).collect()
}

#[test]
fn every_cell_that_is_kept_lies_on_a_path() {
    let (mut rng, mut pruned) = (StdRng::seed_from_u64(1), 0);
    for round in 0..600 {
        let maze = Grid::from_fn(3, 5, |_| rng.random_ratio(3, 5)).unwrap();
        let mut cells = || {
            let count = rng.random_range(1..3);
            Vec::from_iter((0..count).map(|_| (rng.random_range(0..3), rng.random_range(0..5))))
        };
        let paths = if round % 2 == 0 { maze.paths(King) } else { maze.paths(Orthogonal) };
        let paths = paths.passable(|&is_open| is_open).self_avoiding();
        for query in [paths.clone().starts(cells()).ends(cells()), paths.cycles()] {
            let (kept, reached) = ask(&query, |problem, _| {
                let graph = cell_graph(problem).unwrap();
                let kept: BTreeSet<_> = graph.nodes().map(|node| graph.pos(node)).collect();
                (kept, reachable_cells(problem).unwrap().len())
            });
            assert_eq!(kept, visited(&query), "{query:?}\n{maze}");
            pruned += usize::from((1..reached).contains(&kept.len()));
        }
    }
    assert!(pruned > 200, "{pruned}");
}

#[test]
fn the_window_is_what_the_steps_can_reach() {
    let board = Grid::open(40, 50);
    let leaps = || board.paths([(-2, 0), (1, 3), (0, 1)]).steps(..=4);
    for (query, rows, cols) in [
        (leaps(), 0..40, 0..50),
        (leaps().start((20, 20)), 12..25, 20..33),
        (leaps().end((20, 20)), 16..29, 8..21),
        (leaps().starts([(1, 45), (38, 40)]), 0..40, 40..50),
        (leaps().start((20, 20)).end((21, 25)), 17..25, 20..26),
        (leaps().start((20, 20)).wrapping(), 0..40, 0..50),
        (board.paths(RightDown).start((3, 4)).end((9, 7)), 3..10, 4..8),
    ] {
        let window = ask(&query, |problem, _| problem.window().clone());
        assert_eq!((window.rows, window.cols), (rows, cols), "{query:?}");
    }
    let query = board.paths([(0, 3), (0, 4), (6, 0), (7, 0)]).start((3, 4)).end((9, 7));
    let fitting = ask(&query, |problem, _| problem.offsets_in_window().unwrap());
    assert_eq!(fitting, [(0, 3), (6, 0)]);
}

#[test]
fn offsets_are_acyclic_just_when_no_walk_comes_back() {
    let (mut rng, board, mut seen) = (StdRng::seed_from_u64(2), Grid::open(25, 25), [0, 0]);
    for _ in 0..400 {
        let mut part = || rng.random_range(-3..=3i32) as isize;
        let offsets = [(); 3].map(|()| (part(), part()));
        // Offsets this short have a cycle only if they have one within these bounds.
        let times =
            (0..19).flat_map(|a| (0..19).flat_map(move |b| (0..19).map(move |c| [a, b, c])));
        let comes_back = times.skip(1).any(|times| {
            let steps = offsets.iter().zip(times);
            steps.fold((0, 0), |at, (step, times)| (at.0 + times * step.0, at.1 + times * step.1))
                == (0, 0)
        });
        assert_eq!(
            ask(&board.paths(offsets), |problem, _| problem.is_acyclic()),
            !comes_back,
            "{offsets:?}"
        );
        seen[usize::from(comes_back)] += 1;
    }
    assert!(seen[0] > 50 && seen[1] > 50, "{seen:?}");
}

#[test]
fn no_path_is_longer_than_the_most_steps() {
    let board = Grid::open(5, 7);
    for (query, most) in [
        (board.paths(RightDown), 5 + 7),
        (board.paths([(0, -1), (-1, 0)]), 5 + 7),
        (board.paths([(0, 1), (1, -6)]), 5 * 7),
        (board.paths([(1, 0), (-4, 1)]), 5 * 7),
        (board.paths([(0, 1), (0, -1)]).self_avoiding(), 5 * 7),
    ] {
        assert_eq!(ask(&query, |problem, _| problem.most_steps()), most, "{query:?}");
        let longest = query.by_length().unwrap().into_keys().max().unwrap();
        assert!(u128::from(longest) <= most, "{query:?}");
    }
}

#[test]
fn the_bound_on_the_bits_holds_and_is_close() {
    let (board, row, ring) = (Grid::open(5, 6), Grid::open(1, 300), Grid::open(1, 2));
    // The one shortest walk fails the test, and many longer ones pass.
    let detours = board.paths(King).start((2, 2)).end((2, 2));
    let detours = detours
        .path_if(|path| path.len() == 1 || path.len() > 5 || path[path.len() - 1] != (2, 2))
        .steps(1..);
    let simple = || board.paths(Orthogonal).self_avoiding();
    for (query, most_spare) in [
        (row.paths([(0, 1)]), 3.0),
        (row.paths([(0, 1)]).steps(0), 1.1),
        (row.paths([(0, 1)]).start((0, 0)), 2.0),
        (ring.paths([(0, 1)]).wrapping().steps(..=1000), 1.1),
        (board.paths(King).wrapping().steps(20), 5.5),
        (board.paths(King).wrapping().start((0, 0)).steps(..=20), 5.5),
        (board.paths(King).start((0, 0)).end((0, 5)).shortest(), 15.0),
        (board.paths(RightDown).corner_to_corner().shortest(), 12.0),
        (simple().corner_to_corner(), 5.0),
        (simple(), 6.0),
        (detours.clone().shortest().steps(..=9), 24.0),
        (board.paths(King).corner_to_corner().self_avoiding(), 62.0),
        (board.paths(Orthogonal).wrapping().corner_to_corner().self_avoiding(), 45.0),
        (board.paths(Orthogonal).corner_to_corner().steps(41), 21.0),
        (simple().cycles(), 16.0),
    ] {
        let bound = ask(&query, |problem, _| most_bits(problem).unwrap());
        let bits = (query.count_as::<u128>().unwrap() as f64).log2();
        assert!(bits < bound && bound < bits + most_spare, "{bound} for {bits}: {query:?}");
    }
}

#[test]
fn the_walks_keep_only_what_paths_use_and_know_if_they_revisit() {
    let board = Grid::open(6, 6);
    let across = || board.paths(Orthogonal).start((0, 0)).end((1, 2));
    let ring = board.paths([(0, 1)]).wrapping().start((0, 0)).avoid([(0, 4)]);
    for (query, nodes, never_revisit) in [
        (across().avoid([(5, 5)]).shortest(), 6, false),
        (across().avoid([(5, 5)]).shortest().self_avoiding(), 6, true),
        (across().steps(5).self_avoiding(), 11, false),
        (ring.self_avoiding(), 4, true),
        (board.paths(Orthogonal).wrapping().end((0, 0)).steps(..=1), 5, false),
    ] {
        let found = ask(&query, |problem, context| {
            let walks = problem.walks(context).unwrap();
            let is_exact = exact_walks(problem).unwrap().is_some();
            assert_eq!(is_exact, never_revisit || !problem.has(Feature::SelfAvoiding));
            (walks.graph().len(), walks.never_revisit())
        });
        assert_eq!(found, (nodes, never_revisit), "{query:?}");
    }
}

#[test]
fn a_proof_of_no_revisit_may_take_many_states_but_not_any_number() {
    let board = Grid::open(4, 4);
    let remembering = || {
        let cell = |pos: Pos| (4 * pos.row + pos.col) as u128;
        let paths = board.paths(King).self_avoiding();
        paths.tracking(|_| Some(1), move |path, _, to| Some(path << 4 | cell(to.pos())), |_| true)
    };
    let rising = remembering().step_if(|from, to| from.pos() < to.pos());
    let nodes = ask(&rising, |problem, context| problem.walks(context).unwrap().graph().len());
    assert!(nodes > 64 * 16, "{nodes}");
    let declined = ask(&remembering(), |problem, context| problem.walks(context).err());
    assert_eq!(declined, Some(Decline::Revisits.into()));
}

#[test]
fn the_need_to_unroll_is_found_out_once() {
    let (board, calls) = (Grid::open(3, 3), AtomicUsize::new(0));
    let query = board.paths(Orthogonal).steps(..=5).highest(|_, _| {
        calls.fetch_add(1, Relaxed);
        1
    });
    let [first, second] = ask(&query, |problem, _| {
        [(); 2].map(|()| {
            assert_eq!(needs_unrolling(problem), Ok(true));
            calls.swap(0, Relaxed)
        })
    });
    assert!(first > 0);
    assert_eq!(second, 0);
}
