//! Easy questions stay easy, however they are worded.
//!
//! Each takes milliseconds. The limits are far beyond that, and only end a wrong choice of counter.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gridpaths::{BigUint, Grid, King, Knight, Limits, Orthogonal, Query, RightDown};

const MODULUS: u64 = 1_000_000_007;

fn limited<T: Sync>(query: Query<'_, T>) -> Query<'_, T> {
    query.limits(Limits::new().time(Duration::from_secs(30)).memory(256 << 20))
}

/// The counter that is chosen, and its method.
fn choice(query: &Query<'_, ()>) -> (String, &'static str) {
    let plan = limited(query.clone()).explain_mod(MODULUS).unwrap();
    let name = plan.chosen().unwrap_or_else(|| panic!("{query:?}\n{plan}"));
    (name.to_owned(), plan.estimate(name).unwrap().method())
}

/// Asserts that a needless rule changes neither the plan nor the count, and gives the residue.
#[track_caller]
fn reworded<'a>(plain: Query<'a, ()>, add: impl Fn(Query<'a, ()>) -> Query<'a, ()>) -> u64 {
    let wordy = add(plain.clone());
    assert_eq!(choice(&wordy), choice(&plain), "{wordy:?}");
    let residue = limited(wordy).count_mod(MODULUS).unwrap();
    assert_eq!(plain.count_mod(MODULUS), Ok(residue));
    residue
}

pub fn binomial(n: u32, k: u32) -> BigUint {
    (1..=k).fold(BigUint::from(1u8), |product, index| product * (n - k + index) / index)
}

#[test]
fn a_length_that_every_path_has_changes_nothing() {
    let (square, strip) = (Grid::open(1000, 1000), Grid::open(3, 10_000_000));
    assert_eq!(reworded(square.paths(RightDown), |paths| paths.steps(0..=2005)), 66_977_920);
    let across = strip.paths(Orthogonal).corner_to_corner().self_avoiding();
    assert_eq!(reworded(across, |paths| paths.steps(1..)), 625_908_185);
}

#[test]
fn a_least_length_is_all_paths_less_the_short_ones() {
    let board = Grid::open(1000, 1000);
    let (all, long) = (board.paths(RightDown), board.paths(RightDown).steps(1..));
    assert_eq!(limited(long.clone()).count_mod(MODULUS), Ok(66_977_920 - 1000 * 1000));
    // Counting each of the 1999 lengths apart would cost hundreds of times as much.
    let [all, long] = [all, long].map(|query| {
        let plan = query.explain_mod(MODULUS).unwrap();
        plan.estimate(plan.chosen().unwrap()).unwrap().nanoseconds()
    });
    assert!(long < 20.0 * all, "{long} against {all}");
}

#[test]
fn a_wall_out_of_reach_changes_nothing() {
    let (board, middle) = (Grid::open(100_000, 100_000), (50_000, 50_000));
    let returns = board.paths(Orthogonal).start(middle).end(middle).steps(2000);
    reworded(returns.clone(), |paths| paths.avoid([(0, 0)]));
    assert_eq!(limited(returns.avoid([(0, 0)])).count(), Ok(binomial(2000, 1000).pow(2)));
}

#[test]
fn the_start_or_the_end_as_a_waypoint_changes_nothing() {
    let board = Grid::open(11, 11);
    let across = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    let wordy = across.clone().via((0, 0)).via((5, 5));
    assert_eq!(limited(wordy.clone()).count_as(), Ok(1_243_982_213_040_307_428_318_660u128));
    let plain = across.via((5, 5));
    assert_eq!(choice(&wordy), choice(&plain));
    assert_eq!(choice(&wordy.via((10, 10))), choice(&plain));
}

#[test]
fn a_second_start_or_end_on_a_huge_board_is_a_sum() {
    let board = Grid::open(100_000, 100_000);
    let across = limited(board.paths(RightDown).corner_to_corner());
    assert_eq!(across.clone().end((99_999, 70)).count_mod(MODULUS), Ok(846_397_312));
    // The same paths, turned half round.
    assert_eq!(across.start((0, 99_929)).count_mod(MODULUS), Ok(846_397_312));
}

#[test]
fn the_shortest_cycles_are_found_on_wide_boards() {
    let (board, wide) = (Grid::open(11, 9), Grid::open(30, 30));
    assert_eq!(limited(board.paths(Knight).cycles().shortest()).count_as(), Ok(286));
    assert_eq!(limited(wide.paths(Orthogonal).cycles().shortest()).count_as(), Ok(29 * 29));
}

#[test]
fn the_shortest_self_avoiding_paths_are_found_on_wide_boards() {
    let board = Grid::open(20, 20);
    let paths = limited(board.paths(Orthogonal).self_avoiding().start((5, 5)).shortest());
    // Of the 780 walks of six steps on the plane, two leave the board.
    assert_eq!(paths.clone().steps(6..).count_as(), Ok(778));
    assert_eq!(paths.via((5, 9)).end((7, 7)).count_as(), Ok(3));
}

#[test]
fn a_search_that_looks_short_and_is_not_gives_way() {
    // A path takes one of the 1000 rungs, or three.
    let ladder = Grid::open(2, 1000);
    let paths = ladder.paths(Orthogonal).corner_to_corner().self_avoiding().steps(..=1002);
    assert_eq!(limited(paths).count(), Ok(binomial(1000, 1) + binomial(1000, 3)));

    // Random probes seldom find the door to most of this maze.
    let maze = "\
        .........\n\
        #...#..#.\n\
        ..##....#\n\
        #......#.\n\
        #.....#.#\n\
        ...#.....\n\
        #...##...\n\
        .....#...\n\
        .........";
    let maze: Grid<char> = maze.parse().unwrap();
    let paths = maze.paths(Orthogonal).passable(|&cell| cell != '#').start((1, 2)).self_avoiding();
    assert_eq!(limited(paths).count_as(), Ok(141_524_222));
}

/// A letter that counts how often it is compared, as a measure of work.
#[derive(Clone, Copy)]
struct Letter<'a>(&'a AtomicUsize);

impl PartialEq for Letter<'_> {
    fn eq(&self, _: &Self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        true
    }
}

#[test]
fn planning_for_a_long_word_costs_less_than_counting() {
    let comparisons = AtomicUsize::new(0);
    let board = Grid::from_fn(30, 30, |_| Letter(&comparisons)).unwrap();
    let paths = limited(board.paths(King).spelling([Letter(&comparisons); 2000]));
    paths.explain_mod(MODULUS).unwrap();
    let planning = comparisons.swap(0, Ordering::Relaxed);
    assert_eq!(paths.count_mod(MODULUS), Ok(359_581_386));
    let in_all = comparisons.load(Ordering::Relaxed);
    assert!(2 * planning <= in_all && in_all <= 2 * 30 * 30 * 2000, "{planning} of {in_all}");
}

#[test]
fn rules_and_walls_far_away_cost_nothing() {
    let (vast, small) = (Grid::open(1 << 30, 1 << 30), Grid::open(20, 20));
    let loops =
        |board| limited(Grid::paths(board, Orthogonal)).cycles().visiting([(9, 9)]).steps(8);
    let closed = [((9, 9), (9, 10))];
    assert_eq!(loops(&vast).quota(closed, 0).count_as::<u32>(), Ok(7 * 8 / 2));
    // The step into the avoided cell would be one-way.
    let walled = loops(&small).avoid([(19, 19)]).step_if(|_, to| to.pos() != (19, 19));
    assert_eq!(walled.count_as::<u32>(), Ok(7 * 8));

    let straight =
        limited(vast.paths(Orthogonal)).joining([((5000, 5000), (5000, 5200))]).steps(200);
    assert_eq!(straight.count_as::<u32>(), Ok(1));
    let nearby = limited(vast.paths(King)).self_avoiding().start((70, 70)).end((75, 72));
    assert_eq!(nearby.any_path().map(|path| path.map(|path| path.len())), Ok(Some(6)));
    let generous = limited(small.paths(Orthogonal)).corner_to_corner().steps(..=1 << 40);
    assert_eq!(generous.any_path().map(|path| path.is_some()), Ok(true));
    assert_eq!(generous.count_up_to(2), Ok(2));
}
