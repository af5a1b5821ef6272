//! Walks with a rule, beside the loops that a user would write: `cargo bench --bench rules`.
//!
//! One cell in ten is a wall, counts are modulo 10^9+7, and all work is on one thread. Ours is timed
//! from the grid to the answer, planning included; a baseline gets its own form of the board for
//! free. Walks of a given length have three baselines:
//!
//! - `textbook` tests for walls and edges, and has one `%` by a constant for each count;
//! - `padded` has a border and a mask in place of the tests;
//! - `tuned` also has 32-bit counts and conditional subtraction, and so runs on vectors.
//!
//! Add `-- --quick` for rougher times, or a pattern such as `-- torus` for some rows only.

mod acyclic;
mod dijkstra;
mod padded;
#[path = "../side_by_side/mod.rs"]
mod side_by_side;
mod textbook;

use std::cell::RefCell;

use dijkstra::{Router, TURN_COST};
use gridpaths::{Grid, Hexagonal, King, LastDirection, Moves, Offset, Orthogonal, Pos, Query};
use gridpaths::{RightDown, Sliding};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use side_by_side::PRIME;
use side_by_side::boards::{KING, maze, one_thread, paths};
use side_by_side::padded::Padded;
use side_by_side::textbook::Board;
use side_by_side::timing::{Bench, OURS};

const STEPS: u64 = 1000;

/// The maze with a random number from 1 to `most` in each open cell, and 0 for a wall.
fn numbered_maze(side: usize, most: u32) -> Grid<u32> {
    let (open, mut rng) = (maze(side), StdRng::seed_from_u64(2));
    Grid::from_fn(side, side, |pos| if open[pos] { rng.random_range(1..=most) } else { 0 }).unwrap()
}

fn numbered_paths<'a>(grid: &'a Grid<u32>, moves: impl Moves<u32> + 'a) -> Query<'a, u32> {
    grid.paths(moves).passable(|&number| number != 0).limits(one_thread())
}

fn values<T: Copy>(grid: &Grid<T>) -> Vec<T> {
    grid.iter().map(|(_, &value)| value).collect()
}

/// Walks of 1000 steps on 256×256, from any cell to any cell.
fn long_walks(bench: &mut Bench) {
    let grid = maze(256);
    let (board, wide, narrow) =
        (Board::of(&grid), Padded::<u64>::of(&grid), Padded::<u32>::of(&grid));
    let mut row = |work,
                   query: Query<'_, bool>,
                   [textbook, padded, tuned]: [&dyn Fn() -> u64; 3]| {
        let query = query.steps(STEPS);
        let ours = || query.count_mod(PRIME).unwrap();
        bench.compare(work, ours, &[("textbook", textbook), ("padded", padded), ("tuned", tuned)]);
    };
    row(
        "king on a torus",
        paths(&grid, King).wrapping(),
        [
            &|| textbook::king_on_a_torus(&board, STEPS),
            &|| padded::king_on_a_torus(&wide, STEPS),
            &|| padded::king_on_a_torus(&narrow, STEPS),
        ],
    );
    let waypoint = (128..).map(|col| Pos::new(128, col)).find(|&pos| grid[pos]).unwrap();
    row(
        "king through a waypoint",
        paths(&grid, King).via(waypoint),
        [
            &|| textbook::king_through(&board, waypoint, STEPS),
            &|| padded::king_through(&wide, waypoint, STEPS),
            &|| padded::king_through(&narrow, waypoint, STEPS),
        ],
    );
    row(
        "hexagons",
        paths(&grid, Hexagonal),
        [&|| textbook::hexagons(&board, STEPS), &|| padded::hexagons(&wide, STEPS), &|| {
            padded::hexagons(&narrow, STEPS)
        }],
    );
    row(
        "king by paths_by",
        grid.paths_by(|_| KING).passable(|&open| open).limits(one_thread()),
        [&|| board.walks_mod(|| KING, STEPS), &|| wide.walks(KING, STEPS), &|| {
            narrow.walks(KING, STEPS)
        }],
    );
    let never_back = paths(&grid, Orthogonal).tracking(
        |_| Some(Offset::new(0, 0)),
        |&back, from, to| (to.pos() - from.pos() != back).then(|| from.pos() - to.pos()),
        |_| true,
    );
    row(
        "never straight back",
        never_back,
        [
            &|| textbook::never_straight_back(&board, STEPS),
            &|| padded::never_straight_back(&wide, STEPS),
            &|| padded::never_straight_back(&narrow, STEPS),
        ],
    );
}

/// A sum of floats. The order of the additions changes their rounding, so near ones are equal.
#[derive(Debug)]
struct Rounded(f64);

impl PartialEq for Rounded {
    fn eq(&self, other: &Self) -> bool {
        (self.0 / other.0 - 1.0).abs() < 1e-9
    }
}

fn weights(bench: &mut Bench) {
    let grid = maze(256);
    let weight = |to: Pos| 0.12 + 0.01 * ((to.row + to.col) % 4) as f64;
    let (board, weights) =
        (Board::of(&grid), Vec::from_iter(grid.iter().map(|(pos, _)| weight(pos))));
    let weighted_board = Padded::with_factors(&grid, weight);
    let walks = paths(&grid, King).steps(STEPS);
    let ours = || Rounded(walks.weighted_sum(|_, to| weight(to.pos())).unwrap());
    let textbook = || Rounded(textbook::weighted_king(&board, &weights, STEPS));
    let padded = || Rounded(padded::weighted_king(&weighted_board, STEPS));
    bench.compare("king with f64 weights", ours, &[("textbook", &textbook), ("padded", &padded)]);
}

/// Paths that never come back to a cell.
fn acyclic_paths(bench: &mut Bench) {
    let grid = maze(2000);
    let open = values(&grid);
    let ours = || paths(&grid, Sliding(RightDown)).corner_to_corner().count_mod(PRIME).unwrap();
    bench.compare("slides 2000", ours, &[("running-sums", &|| acyclic::slides(&open, 2000))]);

    const DIVISOR: u32 = 50;
    let grid = numbered_maze(223, 100);
    let numbers = values(&grid);
    let ours = || {
        let divisible = numbered_paths(&grid, RightDown).corner_to_corner().tracking(
            |first| Some(first.value() % DIVISOR),
            |sum, _, to| Some((sum + to.value()) % DIVISOR),
            |&sum| sum == 0,
        );
        divisible.count_mod(PRIME).unwrap()
    };
    let theirs = || acyclic::divisible_sums::<{ DIVISOR as usize }>(&numbers, 223);
    bench.compare("sum divisible by 50", ours, &[("loop", &theirs)]);

    let grid = numbered_maze(1000, 100_000);
    let numbers = values(&grid);
    let ours = || {
        let rising =
            numbered_paths(&grid, Orthogonal).step_if(|from, to| to.value() > from.value());
        rising.count_mod(PRIME).unwrap()
    };
    bench.compare("rising 1000", ours, &[("memoised", &|| acyclic::rising(&numbers, 1000))]);
}

/// A step costs the digit that it enters, and more if it turns.
fn cheapest_routes(bench: &mut Bench) {
    let grid = numbered_maze(500, 9);
    let router = RefCell::new(Router::of(&grid));
    let mut row = |work, trips: &[(Pos, Pos)]| {
        let ours = |&(start, end): &(Pos, Pos)| {
            let routes = numbered_paths(&grid, Orthogonal).start(start).end(end);
            let cheapest = routes.cheapest_with(LastDirection, |last, _, to| {
                let turns = last.is_some() && *last != to.direction();
                u64::from(to.value() + if turns { TURN_COST } else { 0 })
            });
            cheapest.count_mod(PRIME).unwrap()
        };
        let theirs = |&(start, end): &(Pos, Pos)| router.borrow_mut().count_cheapest(start, end);
        bench.compare(
            work,
            || Vec::from_iter(trips.iter().map(ours)),
            &[("dijkstra", &|| trips.iter().map(theirs).collect())],
        );
    };
    row("cheapest with turns 500", &[(Pos::new(0, 0), Pos::new(499, 499))]);

    let mut rng = StdRng::seed_from_u64(3);
    let trips = std::iter::repeat_with(|| {
        let (row, col) = (rng.random_range(0..480), rng.random_range(0..480));
        let down = rng.random_range(0..=12);
        (Pos::new(row, col), Pos::new(row + down, col + 12 - down))
    });
    let open_trips = trips.filter(|&(start, end)| grid[start] != 0 && grid[end] != 0);
    row("20 short trips", &Vec::from_iter(open_trips.take(20)));
}

/// Each table beside the plain count of the same paths, which its entries must add up to.
fn tables(bench: &mut Bench) {
    const WORD: [u32; 25] =
        [1, 2, 2, 1, 2, 1, 1, 1, 2, 1, 2, 2, 2, 1, 1, 2, 1, 2, 2, 1, 1, 2, 1, 1, 2];
    let grid = numbered_maze(256, 2);
    let traces = numbered_paths(&grid, King).spelling(WORD);
    let count = || traces.count_mod(PRIME).unwrap();
    let ours = || traces.visits_mod(PRIME).unwrap();
    bench.time_checked("visits with a word", OURS, ours, |visits| {
        let sum: u64 = values(&visits).iter().sum();
        assert_eq!(sum % PRIME, count() * WORD.len() as u64 % PRIME);
    });
    bench.time("visits with a word", "count", count);

    let grid = maze(300);
    for (work, query) in [
        ("by_length from a corner", paths(&grid, RightDown).start((0, 0))),
        ("by_length from anywhere", paths(&grid, RightDown)),
    ] {
        let count = || query.count_mod(PRIME).unwrap();
        let ours = || query.by_length_mod(PRIME).unwrap();
        bench.time_checked(work, OURS, ours, |lengths| {
            assert_eq!(lengths.values().sum::<u64>() % PRIME, count());
        });
        bench.time(work, "count", count);
    }
}

fn main() {
    Bench::run(&[long_walks, weights, acyclic_paths, cheapest_routes, tables]).print_ratios();
}
