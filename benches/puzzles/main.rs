//! Self-avoiding puzzles, beside solvers written by hand: `cargo bench --bench puzzles`.
//!
//! All work is on one thread, and ours includes planning. `benches/peers/graphillion_peer.py` has
//! the puzzles whose peer is Graphillion.

mod cses;
mod generated;
mod hike;
mod open_plane;
#[path = "../side_by_side/mod.rs"]
mod side_by_side;
mod warnsdorff;
mod zip;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::hint::black_box;

use generated::{HIDATO, MASYU, NUMBERLINK, SLITHERLINK};
use gridpaths::{Grid, Knight, Offset, Orthogonal, Pos, Query};
use rand::{SeedableRng, rngs::StdRng};
use side_by_side::boards::{KING, KNIGHT, ORTHOGONAL, Step, one_thread, paths};
use side_by_side::timing::{Bench, OURS};

/// Asserts that `path` visits every cell of a square once, by `moves`.
fn assert_covers(path: &[Pos], side: usize, moves: &[Step]) {
    assert!(path.iter().all(|pos| pos.row < side && pos.col < side));
    assert_eq!((path.len(), HashSet::<&Pos>::from_iter(path).len()), (side * side, side * side));
    assert!(path.windows(2).all(|pair| is_move(pair[1] - pair[0], moves)));
}

fn is_move(step: Offset, moves: &[Step]) -> bool {
    moves.contains(&(step.row, step.col))
}

/// Each row asks of ten puzzles whether they have just one solution.
fn zip_puzzles(bench: &mut Bench) {
    let board = Grid::filled(zip::SIDE, zip::SIDE, true);
    let ours = |puzzle: &Vec<Pos>| {
        let last = puzzle.len() - 1;
        let tours = paths(&board, Orthogonal).hamiltonian().start(puzzle[0]).end(puzzle[last]);
        tours.through(puzzle[1..last].iter().copied()).count_up_to(2).unwrap()
    };
    let mut rng = StdRng::seed_from_u64(1);
    let mut row = |kind: &str, make: fn(usize, &mut StdRng) -> Vec<Pos>, numbers: usize| {
        let puzzles: [Vec<Pos>; 10] = std::array::from_fn(|_| make(numbers, &mut rng));
        let mean = puzzles.iter().map(Vec::len).sum::<usize>() / puzzles.len();
        bench.compare(
            &format!("10 {kind} zips of {mean} numbers"),
            || puzzles.each_ref().map(ours),
            &[("search", &|| puzzles.each_ref().map(|puzzle| zip::count_up_to(2, puzzle)))],
        );
    };
    for numbers in [12, 30] {
        row("loose", zip::loose_puzzle, numbers);
        row("sound", zip::sound_puzzle, numbers);
    }
}

/// Each row asks of five puzzles whether they have just one solution. Beside the planner's choice is the best
/// other counter, on the sizes at which that takes under a minute.
fn generated_puzzles(bench: &mut Bench) {
    for ((name, make), side, rival) in [
        (SLITHERLINK, 10, Some("hashed-frontier")),
        (SLITHERLINK, 20, None),
        (SLITHERLINK, 30, None),
        (MASYU, 10, Some("hashed-frontier")),
        (MASYU, 25, None),
        (NUMBERLINK, 10, Some("hashed-frontier")),
        (NUMBERLINK, 30, None),
        (HIDATO, 8, Some("enumerate")),
        (HIDATO, 15, None),
    ] {
        let work = format!("5 {name}s of side {side}");
        let puzzles = LazyCell::new(|| {
            let mut rng = StdRng::seed_from_u64(1);
            [(); 5].map(|()| make(side, &mut rng))
        });
        let queries = || puzzles.each_ref().map(|puzzle| puzzle.query().limits(one_thread()));
        let check = |counts| assert_eq!(counts, [1; 5]);
        let ours = || queries().map(|query| query.count_up_to(2).unwrap());
        bench.time_checked(&work, OURS, ours, check);
        if let Some(rival) = rival {
            let theirs = || queries().map(|query| query.using(rival).count_up_to(2).unwrap());
            bench.time_checked(&work, rival, theirs, check);
        }
        bench.time(&work, "edges", || queries().map(|query| query.edges().unwrap()));
    }
}

fn longest_hike(bench: &mut Bench) {
    let maze = hike::maze(&mut StdRng::seed_from_u64(1));
    let hikes = paths(&maze, Orthogonal).corner_to_corner().self_avoiding().longest();
    let ours = || hikes.optimum().unwrap();
    let theirs = || hike::longest(&maze).map(u128::from);
    bench.compare("longest hike 141", ours, &[("junction-search", &theirs)]);
}

fn prescribed_directions(bench: &mut Bench) {
    let board = Grid::filled(7, 7, true);
    let tours = paths(&board, Orthogonal).start((0, 0)).end((6, 0)).self_avoiding();
    let patterns = [
        ("last step", "???????????????????????????????????????????????D"),
        ("sample", "??????R??????U??????????????????????????LD????D?"),
        ("early steps", "RRD???L???D?????R???????????????????????????????"),
    ];
    for (name, pattern) in patterns {
        let directions: [_; cses::STEPS] = std::array::from_fn(|index| {
            "ULRD".find(&pattern[index..=index]).map(|letter| ORTHOGONAL[letter])
        });
        let offsets = directions.map(|step| step.map(Offset::from));
        let ours = || tours.clone().directions(offsets).count_as().unwrap();
        let theirs = || cses::count(black_box(&directions));
        bench.compare(&format!("CSES 1625, {name}"), ours, &[("search", &theirs)]);
    }
}

fn on_the_open_plane(bench: &mut Bench) {
    const LOPSIDED: [Step; 4] = [(-1, 0), (0, -1), (0, 2), (1, 1)];
    let (board, middle) = (Grid::filled(1 << 30, 1 << 30, true), (1 << 29, 1 << 29));
    let by_length = |query: Query<'_, bool>| {
        let counts = query.by_length().unwrap().into_values();
        Vec::from_iter(counts.map(|count| u64::try_from(count).unwrap()))
    };
    let paths = |moves: &[Step], steps: usize| {
        let offsets = Vec::from_iter(moves.iter().map(|&step| Offset::from(step)));
        board.paths(offsets).limits(one_thread()).self_avoiding().steps(..=steps as u64)
    };
    for (name, moves, steps) in
        [("king", &KING[..], 8), ("knight", &KNIGHT, 8), ("lopsided", &LOPSIDED, 12)]
    {
        let ours = || by_length(paths(moves, steps).start(middle));
        let theirs = || open_plane::walks(black_box(moves), steps);
        bench.compare(&format!("{name} walks of {steps} steps"), ours, &[("search", &theirs)]);
    }
    for (name, moves) in [("king", &KING), ("knight", &KNIGHT)] {
        let ours = || by_length(paths(moves, 8).cycles().visiting([middle]));
        let theirs = || open_plane::cycles(black_box(moves), 8);
        bench.compare(&format!("{name} cycles of 8 steps"), ours, &[("search", &theirs)]);
    }
}

fn one_hamiltonian_path(bench: &mut Bench) {
    let (board, start, end) = (Grid::filled(12, 12, true), Pos::new(3, 4), Pos::new(8, 8));
    let tours = paths(&board, Orthogonal).start(start).end(end).hamiltonian();
    let ours = || tours.any_path().unwrap().unwrap();
    bench.time_checked("one Hamiltonian path 12", OURS, ours, |path| {
        assert_covers(&path, 12, &ORTHOGONAL);
        assert_eq!((path.first(), path.last()), (Some(&start), Some(&end)));
    });
    bench.time("one Hamiltonian path 12", "count", || tours.count().unwrap());
}

fn knights_tours(bench: &mut Bench) {
    for side in [8, 20] {
        let (work, board) =
            (format!("closed knight's tour {side}"), Grid::filled(side, side, true));
        let check = |tour: Vec<Pos>| {
            assert_covers(&tour, side, &KNIGHT);
            assert!(is_move(tour[0] - tour[tour.len() - 1], &KNIGHT));
        };
        let ours = || paths(&board, Knight).cycles().hamiltonian().any_path().unwrap().unwrap();
        bench.time_checked(&work, OURS, ours, check);
        let theirs = || warnsdorff::closed_tour(black_box(side)).unwrap();
        bench.time_checked(&work, "warnsdorff", theirs, check);
    }
}

fn by_end(bench: &mut Bench) {
    let board = Grid::open(6, 6);
    let walks = board.paths(Orthogonal).start((0, 0)).self_avoiding().limits(one_thread());
    let one_by_one = || Grid::from_fn(6, 6, |end| walks.clone().end(end).count().unwrap()).unwrap();
    bench.compare("by_end 6", || walks.by_end().unwrap(), &[("36-counts", &one_by_one)]);
    bench.time("by_end 6", "count", || walks.count().unwrap());
}

fn main() {
    Bench::run(&[
        generated_puzzles,
        zip_puzzles,
        longest_hike,
        prescribed_directions,
        one_hamiltonian_path,
        knights_tours,
        on_the_open_plane,
        by_end,
    ])
    .print_ratios();
}
