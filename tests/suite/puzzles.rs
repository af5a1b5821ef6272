//! The solver that learns clauses, on boards too large for the oracle.

#[path = "../../benches/puzzles/generated.rs"]
mod generated;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use generated::{HIDATO, MASYU, NUMBERLINK, SLITHERLINK};
use gridpaths::{Answer, ErrorKind, Grid, King, Limits, Mark, Orthogonal, Pos, Query, Result};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

const CLAUSES: &str = "clauses";

fn first(query: &Query<'_, ()>, paths: usize) -> Result<Vec<Vec<Pos>>> {
    query.iter()?.take(paths).collect()
}

#[test]
fn another_counter_agrees_that_a_generated_puzzle_has_one_solution() {
    let mut rng = StdRng::seed_from_u64(1);
    for ((name, make), side, other) in [
        (SLITHERLINK, 7, "hashed-frontier"),
        (MASYU, 7, "hashed-frontier"),
        (NUMBERLINK, 7, "hashed-frontier"),
        (HIDATO, 5, "enumerate"),
    ] {
        for _ in 0..4 {
            let puzzle = make(side, &mut rng);
            let [learnt, other] = [CLAUSES, other].map(|counter| puzzle.query().using(counter));
            assert_eq!((learnt.count_as(), other.count_as()), (Ok(1), Ok(1)), "{name}");
            assert_eq!(learnt.any_path(), other.any_path(), "{name}");
            assert_eq!(learnt.edges(), other.edges(), "{name}");
        }
    }
}

#[test]
fn the_planner_gives_a_tight_puzzle_to_the_solver_and_counts_a_loose_one_by_the_frontier() {
    let mut rng = StdRng::seed_from_u64(2);
    for (name, make) in [SLITHERLINK, MASYU, NUMBERLINK, HIDATO] {
        let plan = make(9, &mut rng).query().explain_for(Answer::UpTo, None).unwrap();
        assert_eq!(plan.chosen(), Some(CLAUSES), "{name}: {plan}");
    }
    let dots = Grid::open(9, 9);
    let loose = (1..7)
        .fold(dots.paths(Orthogonal).cycles(), |query, at| query.quota([Mark::turn((at, at))], 1));
    let count = loose.count().unwrap();
    assert!(count.bits() > 40);
    assert_eq!(loose.using("hashed-frontier").count(), Ok(count));
}

/// Solutions that are not taut come from those that are, and none twice.
#[test]
fn loose_legs_are_all_counted() {
    let (mut rng, mut telling) = (StdRng::seed_from_u64(3), 0);
    for round in 0..120 {
        let (board, mut cells) =
            (Grid::open(5, 5), Vec::from_iter((0..25).map(|it| (it / 5, it % 5))));
        cells.shuffle(&mut rng);
        let (walls, cells) =
            cells.split_at(if round % 3 == 0 { 11 } else { rng.random_range(0..3) });
        let query =
            if round % 3 == 0 { board.paths(King) } else { board.paths(Orthogonal) }.avoid(walls);
        let query = match round % 2 {
            0 => query.joining(cells[..6].chunks(2).map(|pair| (pair[0], pair[1]))),
            _ => query.self_avoiding().start(cells[0]).end(cells[1]).through(&cells[2..5]),
        };
        let query = query.visiting(&cells[6..6 + round % 5 / 4]);
        let [learnt, swept] =
            [CLAUSES, "hashed-frontier"].map(|counter| query.clone().using(counter));
        assert_eq!(learnt.by_length(), swept.by_length(), "{round}");
        assert_eq!(learnt.edges(), swept.edges(), "{round}");
        assert_eq!(first(&learnt, 40), first(&swept, 40), "{round}");
        telling += usize::from(swept.count_up_to(40) == Ok(40));
    }
    assert!(telling >= 20, "{telling}");
}

/// Here the solver meets loops that close too soon, and cuts, and may not find every solution.
#[test]
fn loose_puzzles_are_listed_in_order_and_their_edges_told_apart() {
    let (mut rng, board, mut telling) = (StdRng::seed_from_u64(4), Grid::open(7, 7), 0);
    for round in 0..40 {
        let paths = board.paths(Orthogonal);
        let mut query = match round % 4 {
            0 => paths.cycles(),
            1 => paths.directed_cycles(),
            2 => paths.loops(1..=2),
            _ => paths.corner_to_corner().induced(),
        };
        for _ in 0..12 {
            let (row, col) = (rng.random_range(0..6), rng.random_range(0..6));
            let marks = [
                Mark::cell((row, col)).never(),
                Mark::turn((row + 1, col + 1)),
                Mark::edge((row, col + 1), (row + 1, col + 1)),
            ];
            query = query.quota(marks, rng.random_range(1..=2));
        }
        let [learnt, swept] =
            [CLAUSES, "hashed-frontier"].map(|counter| query.clone().using(counter));
        assert_eq!(first(&learnt, 25), first(&swept, 25), "{round}");
        assert_eq!(learnt.edges(), swept.edges(), "{round}");
        telling += usize::from(
            swept.count_up_to(100) == Ok(100) && swept.edges().unwrap().always().count() > 0,
        );
    }
    assert!(telling >= 5, "{telling}");
}

#[test]
fn the_solver_takes_the_same_course_on_every_run() {
    let board = Grid::open(12, 12);
    let tour = || {
        board.paths(Orthogonal).cycles().hamiltonian().using(CLAUSES).any_path().unwrap().unwrap()
    };
    assert_eq!((tour().len(), tour()), (144, tour()));
}

#[test]
fn a_search_that_finds_nothing_heeds_the_limits() {
    // No tour has so few turns, but only counting them would show it.
    let board = Grid::open(16, 16);
    let hopeless = board.paths(Orthogonal).cycles().hamiltonian().turns(..30).using(CLAUSES);
    let kind = |limits| hopeless.clone().limits(limits).exists().unwrap_err().kind();
    assert_eq!(kind(Limits::new().time(Duration::from_millis(50))), ErrorKind::Time);
    assert_eq!(kind(Limits::new().memory(3 << 20)), ErrorKind::Memory);
    let flag = Arc::new(AtomicBool::new(false));
    let setter = Arc::clone(&flag);
    let cancelling = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        setter.store(true, std::sync::atomic::Ordering::Relaxed);
    });
    assert_eq!(kind(Limits::new().cancel_on(flag)), ErrorKind::Cancelled);
    cancelling.join().unwrap();
}
