//! How closely each counter keeps its limits, and how it scales: `cargo bench --bench limits`.
//!
//! It prints two Markdown tables. Memory is the peak of the heap, as the allocator sees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use gridpaths::{Error, Grid, King, Limits, Orthogonal, Query, Result, RightDown};

const PRIME: Option<u64> = Some(1_000_000_007);

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

fn note(freed: usize, taken: usize) {
    HELD.fetch_sub(freed, Relaxed);
    PEAK.fetch_max(HELD.fetch_add(taken, Relaxed) + taken, Relaxed);
}

// SAFETY: every call goes to the system's allocator unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(layout.size(), size);
        unsafe { System.realloc(block, layout, size) }
    }
}

/// A query for a counter, whose size is set by one number.
struct Work {
    counter: &'static str,
    what: &'static str,
    /// How time and memory should grow.
    growth: &'static str,
    board: fn(usize) -> (usize, usize),
    query: fn(&Grid<()>, usize) -> Query<'_, ()>,
    modulus: Option<u64>,
    usual: usize,
    /// A size that takes some seconds or more.
    long: usize,
}

impl Work {
    /// The outcome, the time, and the most bytes held.
    fn run(&self, size: usize, limits: Limits) -> (Result<()>, Duration, usize) {
        let (rows, cols) = (self.board)(size);
        let board = Grid::open(rows, cols);
        let query = (self.query)(&board, size).using(self.counter).limits(limits);
        let (before, began) = (HELD.load(Relaxed), Instant::now());
        PEAK.store(before, Relaxed);
        let outcome = self
            .modulus
            .map_or_else(|| query.count().map(drop), |modulus| query.count_mod(modulus).map(drop));
        (outcome, began.elapsed(), PEAK.load(Relaxed) - before)
    }

    /// The most that a time limit or a cancel is overrun, after so many milliseconds.
    fn overrun(&self, waits: [u64; 3]) -> Duration {
        let overruns = waits.map(Duration::from_millis).map(|wait| {
            let (timed, took, _) = self.run(self.long, Limits::new().time(wait));
            let flag = Arc::new(AtomicBool::new(false));
            let limits = Limits::new().cancel_on(Arc::clone(&flag));
            std::thread::spawn(move || {
                std::thread::sleep(wait);
                flag.store(true, Relaxed);
            });
            let (cancelled, took_too, _) = self.run(self.long, limits);
            assert!(
                matches!((&timed, &cancelled), (Err(Error::Time { .. }), Err(Error::Cancelled))),
                "{}: {timed:?} {cancelled:?}",
                self.what
            );
            took.max(took_too).saturating_sub(wait)
        });
        overruns.into_iter().max().unwrap_or_default()
    }

    /// The highest peak as a share of the limit, for limits around what the work needs.
    fn memory_share(&self, size: usize) -> f64 {
        let time = Limits::new().time(Duration::from_secs(2));
        let needed = self.run(size, time.clone()).2 as f64;
        let share =
            |limit: f64| self.run(size, time.clone().memory(limit as usize)).2 as f64 / limit;
        [0.3, 0.6, 0.9, 1.1, 2.0].map(|part| share(part * needed)).into_iter().fold(0.0, f64::max)
    }
}

fn diagonal(board: &Grid<()>) -> Query<'_, ()> {
    board.paths(RightDown).corner_to_corner()
}

fn works() -> Vec<Work> {
    let square = |side| (side, side);
    type Board = fn(usize) -> (usize, usize);
    type Paths = fn(&Grid<()>, usize) -> Query<'_, ()>;
    let list: [(_, _, _, Board, Paths, _, _); 13] = [
        (
            "closed-form",
            "side n, exact",
            "n log² n; n",
            square,
            |board, _| diagonal(board),
            None,
            [1_000_000, 200_000_000],
        ),
        (
            "sparse-walls",
            "n walls, modular",
            "n²; n and a fixed table",
            |_| (100_000, 100_000),
            |board, walls| {
                diagonal(board)
                    .avoid((1..=walls).map(|wall| (wall * 7919 % 99_991, wall * 104_729 % 99_989)))
            },
            PRIME,
            [1000, 90_000],
        ),
        (
            "waypoint-product",
            "n waypoints, exact",
            "n log² n; n",
            |waypoints| (9 * waypoints, 9 * waypoints),
            |board, waypoints| {
                (0..waypoints).fold(diagonal(board), |paths, at| paths.via((9 * at, 9 * at)))
            },
            None,
            [20_000, 3_000_000],
        ),
        (
            "layered",
            "king, n × 256, 1000 steps, modular",
            "n; n",
            |rows| (rows, 256),
            |board, _| board.paths(King).steps(1000),
            PRIME,
            [256, 100_000],
        ),
        (
            "layered",
            "king, 64 × 64, n steps, exact",
            "n²; n",
            |_| (64, 64),
            |board, steps| board.paths(King).steps(steps as u64),
            None,
            [300, 30_000],
        ),
        (
            "layered",
            "right/down, n × 2000, exact",
            "n log n; n log n",
            |rows| (rows, 2000),
            |board, _| diagonal(board),
            None,
            [2000, 500_000],
        ),
        (
            "layered",
            "shortest to the last row, n × 1000, modular",
            "n; n",
            |rows| (rows, 1000),
            |board, rows| {
                board
                    .paths(King)
                    .start((0, 0))
                    .ends((0..1000).map(|col| (rows - 1, col)))
                    .shortest()
            },
            PRIME,
            [1000, 200_000],
        ),
        (
            "layered",
            "king on a torus, n × 100, 50 steps, modular",
            "n; n",
            |rows| (rows, 100),
            |board, _| board.paths(King).wrapping().steps(50),
            PRIME,
            [100, 100_000],
        ),
        (
            "recurrence",
            "n × 16, 10^18 steps, modular",
            "n²; n",
            |rows| (rows, 16),
            |board, _| board.paths(King).start((1, 2)).avoid([(3, 3)]).steps(10u64.pow(18)),
            PRIME,
            [32, 8000],
        ),
        (
            "strip",
            "4 × n, self-avoiding, exact",
            "n log n; n",
            |cols| (4, cols),
            |board, _| board.paths(Orthogonal).corner_to_corner().self_avoiding(),
            None,
            [100_000, 50_000_000],
        ),
        (
            "ranked-frontier",
            "n × 13, self-avoiding, modular",
            "n; 1",
            |rows| (rows, 13),
            |board, _| board.paths(Orthogonal).corner_to_corner().self_avoiding(),
            PRIME,
            [26, 20_000],
        ),
        (
            "hashed-frontier",
            "king, n × 7, self-avoiding, modular",
            "n; 1",
            |rows| (rows, 7),
            |board, _| board.paths(King).corner_to_corner().self_avoiding(),
            PRIME,
            [14, 20_000],
        ),
        (
            "enumerate",
            "n × 30, self-avoiding, 6 steps",
            "n; n",
            |rows| (rows, 30),
            |board, _| board.paths(Orthogonal).self_avoiding().steps(6),
            None,
            [100, 200_000],
        ),
    ];
    let work =
        |(counter, what, growth, board, query, modulus, sizes): (_, _, _, _, _, _, [_; 2])| Work {
            counter,
            what,
            growth,
            board,
            query,
            modulus,
            usual: sizes[0],
            long: sizes[1],
        };
    list.map(work).into()
}

/// Work on a square that is slow because its tables are large, with the side of a quicker one.
fn wide_works() -> [Work; 4] {
    let wide = |counter, what, query, usual, long| Work {
        counter,
        what,
        growth: "",
        board: |side| (side, side),
        query,
        modulus: None,
        usual,
        long,
    };
    type Paths = fn(&Grid<()>, usize) -> Query<'_, ()>;
    let across: Paths = |board, _| board.paths(Orthogonal).corner_to_corner().self_avoiding();
    let states: Paths = |board, _| {
        let visits = board.iter().map(|(pos, ())| pos).take(24);
        board.paths(King).steps(60).visiting(visits)
    };
    let hopeless: Paths =
        |board, side| board.paths(Orthogonal).cycles().hamiltonian().turns(..2 * side as u64);
    [
        wide("ranked-frontier", "self-avoiding", across, 16, 19),
        wide("hashed-frontier", "self-avoiding", across, 13, 16),
        wide("clauses", "tours with too few turns", hopeless, 16, 300),
        wide("layered", "king, through up to 24 cells in any order", states, 4, 6),
    ]
}

fn main() {
    println!(
        "| Counter | Work | Overrun | Peak / limit | n | Time | Memory | At 10n | Order of growth |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for work in works() {
        let [usual, tenfold] = [work.usual, 10 * work.usual].map(|size| {
            let runs = [(); 3].map(|()| work.run(size, Limits::new().threads(1)));
            let (outcome, time, bytes) =
                runs.into_iter().min_by_key(|run| run.1).expect("there are three runs");
            outcome.expect(work.what);
            (time.as_secs_f64(), bytes as f64)
        });
        println!(
            "| `{}` | {} | {} ms | {:.2} | {} | {:.0} ms | {:.1} MB | {:.1}×; {:.1}× | {} |",
            work.counter,
            work.what,
            work.overrun([50, 300, 1000]).as_millis(),
            work.memory_share(10 * work.usual),
            work.usual,
            usual.0 * 1e3,
            usual.1 / 1e6,
            tenfold.0 / usual.0,
            tenfold.1 / usual.1,
            work.growth,
        );
    }
    println!("\n| Counter | Work | Side | Overrun | Side | Peak / limit |");
    println!("|---|---|---|---|---|---|");
    for work in wide_works() {
        let Work { counter, what, usual, long, .. } = work;
        let (overrun, share) =
            (work.overrun([300, 1500, 4000]).as_millis(), work.memory_share(usual));
        println!("| `{counter}` | {what} | {long} | {overrun} ms | {usual} | {share:.2} |");
    }
}
