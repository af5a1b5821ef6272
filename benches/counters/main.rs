//! The counters beside their baselines: `cargo bench --bench counters`.
//!
//! Ours are timed from a `Grid<bool>` to the count, planning included, on one thread unless stated.
//! Each pair must agree before it is timed.

mod baselines;

use std::fmt::Debug;
use std::hint::black_box;
use std::time::Duration;

use baselines::{Board, KING, KNIGHT, ORTHOGONAL, Step};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use gridpaths::{BigUint, Grid, King, Limits, Moves, Orthogonal, Query, RightDown};
use rand::{RngExt, SeedableRng, rngs::StdRng};

const PRIME: u64 = 1_000_000_007;

/// A square with one cell in ten a wall, but for the two corners.
fn maze(side: usize) -> Grid<bool> {
    let mut rng = StdRng::seed_from_u64(1);
    let near_corner = |row: usize, col: usize| row.max(col) < 3 || row.min(col) + 3 >= side;
    Grid::from_fn(side, side, |pos| !rng.random_ratio(1, 10) || near_corner(pos.row, pos.col))
        .unwrap()
}

fn paths<'a>(grid: &'a Grid<bool>, moves: impl Moves<bool> + 'a) -> Query<'a, bool> {
    grid.paths(moves).passable(|&open| open).limits(Limits::new().threads(1))
}

fn time<R>(criterion: &mut Criterion, work: &str, who: &str, run: impl Fn() -> R) {
    let mut group = criterion.benchmark_group(work);
    group.sampling_mode(SamplingMode::Flat).bench_function(who, |bencher| bencher.iter(&run));
}

/// Times two ways to the same answer.
fn compare<R: PartialEq + Debug>(
    criterion: &mut Criterion,
    work: &str,
    ours: impl Fn() -> R,
    other: &str,
    theirs: impl Fn() -> R,
) {
    let mut agreed = false;
    criterion.benchmark_group(work).sampling_mode(SamplingMode::Flat).bench_function(
        "gridpaths",
        |bencher| {
            if !std::mem::replace(&mut agreed, true) {
                assert_eq!(ours(), theirs(), "{work}");
            }
            bencher.iter(&ours);
        },
    );
    time(criterion, work, other, theirs);
}

fn walks(criterion: &mut Criterion) {
    fn modular<const N: usize>(
        criterion: &mut Criterion,
        work: &str,
        moves: impl Fn() -> [Step; N] + Copy,
    ) {
        let grid = maze(256);
        let board = Board::of(&grid);
        let ours = || paths(&grid, moves()).steps(1000).count_mod(PRIME).unwrap();
        compare(criterion, work, ours, "textbook", || {
            board.walks_mod(moves, 1000, black_box(PRIME))
        });
    }
    modular(criterion, "king 256 modular", || KING);
    modular(criterion, "orthogonal 256 modular", || ORTHOGONAL);
    modular(criterion, "knight 256 modular", || KNIGHT);

    let grid = maze(128);
    let board = Board::of(&grid);
    compare(
        criterion,
        "king 128 exact",
        || paths(&grid, King).steps(300).count().unwrap(),
        "BigUint",
        || board.walks(|| KING, 300),
    );
}

fn right_down(criterion: &mut Criterion) {
    let grid = maze(5000);
    let (board, modulus) = (Board::of(&grid), black_box(PRIME));
    let query = || paths(&grid, RightDown).corner_to_corner();
    let textbook = || board.right_down(|sum: &mut u64, left| *sum = (*sum + left) % modulus);
    compare(
        criterion,
        "right-down 5000 modular",
        || query().count_mod(PRIME).unwrap(),
        "textbook",
        textbook,
    );
    let textbook = || board.right_down(|sum: &mut BigUint, left| *sum += left);
    compare(criterion, "right-down 5000 exact", || query().count().unwrap(), "BigUint", textbook);

    let grid = maze(34);
    let board = Board::of(&grid);
    let ours = || paths(&grid, RightDown).corner_to_corner().count_as().unwrap();
    compare(criterion, "right-down 34", ours, "pathfinding", || board.right_down_by_pathfinding());
}

fn enumerate(criterion: &mut Criterion) {
    let grid = Grid::from_fn(6, 6, |_| true).unwrap();
    let board = Board::of(&grid);
    let ours = || {
        paths(&grid, Orthogonal)
            .corner_to_corner()
            .self_avoiding()
            .using("enumerate")
            .count_as()
            .unwrap()
    };
    compare(criterion, "enumerate 6", ours, "petgraph", || board.simple_paths_by_petgraph());
}

fn rules_and_answers(criterion: &mut Criterion) {
    let grid = maze(256);
    let king = || paths(&grid, King).steps(1000);
    let some_edges_closed =
        || king().step_if(|from, to| (from.pos().row + 2 * to.pos().col) % 7 != 0);
    time(criterion, "king 256 answers", "count", || king().count_mod(PRIME).unwrap());
    time(criterion, "king 256 answers", "step rule", || {
        some_edges_closed().count_mod(PRIME).unwrap()
    });
    time(criterion, "king 256 answers", "visits", || king().visits_mod(PRIME).unwrap());
    time(criterion, "king 256 answers", "by length", || {
        paths(&grid, King).steps(..=1000).by_length_mod(PRIME).unwrap()
    });

    let grid = maze(2000);
    let board = Board::of(&grid);
    let ours = || paths(&grid, Orthogonal).corner_to_corner().shortest().count_mod(PRIME).unwrap();
    compare(criterion, "shortest 2000", ours, "hand-written", || {
        board.shortest_mod(black_box(PRIME))
    });
    time(criterion, "shortest 2000", "bfs_reach", || board.reach_by_pathfinding());
}

fn threads(criterion: &mut Criterion) {
    let mut both = |work: &str, query: Query<'_, bool>, modulus: Option<u64>| {
        for threads in [1, 2] {
            let query = query.clone().limits(Limits::new().threads(threads));
            let count = || {
                modulus
                    .map_or_else(
                        || query.count(),
                        |modulus| query.count_mod(modulus).map(Into::into),
                    )
                    .unwrap()
            };
            time(criterion, work, &threads.to_string(), count);
        }
    };
    both("threads king 1024 modular", paths(&maze(1024), King).steps(4000), Some(PRIME));
    both("threads king 256 exact", paths(&maze(256), King).steps(1000), None);
    both(
        "threads right-down 12000 exact",
        paths(&maze(12_000), RightDown).corner_to_corner(),
        None,
    );
    let open = Grid::filled(41, 41, true);
    both(
        "threads enumerate 20 steps",
        paths(&open, Orthogonal).start((20, 20)).steps(20).self_avoiding(),
        None,
    );
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = walks, right_down, enumerate, rules_and_answers, threads
}
criterion_main!(benches);
