//! Questions that only a rewrite, a bound or a cut makes easy. Each has an answer that is known in another way.
//!
//! Each takes milliseconds. The limits are far beyond that, and only end a plan that has missed the easy way.

use std::time::Duration;

use gridpaths::{
    BigUint, Grid, Hexagonal, King, Knight, Limits, Mark, Orthogonal, Pos, Query, RightDown,
};

use crate::easy_questions::binomial;

const MODULUS: u64 = 1_000_000_007;

fn limited<T: Sync>(query: Query<'_, T>) -> Query<'_, T> {
    query.limits(Limits::new().time(Duration::from_secs(60)).memory(256 << 20))
}

#[test]
fn the_shortest_families_are_made_of_shortest_paths() {
    let board = Grid::open(20, 20);
    let shortest = limited(board.paths(Orthogonal).shortest());
    assert_eq!(shortest.clone().joining([((0, 0), (19, 19))]).count(), Ok(binomial(38, 19)));
    let side_by_side = binomial(36, 18).pow(2) - binomial(36, 17).pow(2);
    let (upper, lower) = (((0, 1), (18, 19)), ((1, 0), (19, 18)));
    for pairs in [[upper, lower], [lower, upper], [upper, (lower.1, lower.0)]] {
        assert_eq!(shortest.clone().joining(pairs).count(), Ok(side_by_side.clone()), "{pairs:?}");
    }
    // These keep to halves of the board, and head different ways.
    let apart = shortest.joining([((0, 0), (9, 19)), ((19, 0), (10, 19))]);
    assert_eq!(apart.count(), Ok(binomial(28, 9).pow(2)));
}

#[test]
fn legs_that_must_cross_give_no_path() {
    let board = Grid::open(500, 500);
    let paths = limited(board.paths(Orthogonal).self_avoiding());
    for query in [
        paths.clone().joining([((0, 0), (499, 499)), ((7, 7), (8, 8)), ((0, 499), (499, 0))]),
        paths.clone().start((0, 0)).through([(499, 9), (30, 30), (9, 0)]).end((0, 499)),
    ] {
        assert_eq!((query.explain().unwrap().chosen(), query.count_as()), (None, Ok(0)));
    }
    let small = Grid::open(4, 10);
    assert_eq!(
        small.paths(Orthogonal).joining([((0, 0), (0, 9)), ((0, 2), (0, 7))]).exists(),
        Ok(true)
    );
}

#[test]
fn a_word_needs_enough_of_each_letter() {
    let board =
        Grid::from_fn(7, 7, |pos| if pos == (0, 0) || pos == (6, 6) { 'b' } else { 'a' }).unwrap();
    let spells =
        |len| limited(board.paths(Orthogonal).self_avoiding().spelling("a".repeat(len))).exists();
    // There are 47, but 24 of one colour and 23 of the other.
    assert_eq!([30, 48, 49].map(spells), [Ok(true), Ok(false), Ok(false)]);
    let lopsided = Grid::from_fn(7, 7, |pos| if pos.row == pos.col { 'b' } else { 'a' }).unwrap();
    assert_eq!(
        limited(lopsided.paths(Orthogonal).self_avoiding().spelling("a".repeat(38))).exists(),
        Ok(false)
    );
}

#[test]
fn few_turns_mean_few_paths() {
    let board = Grid::open(20, 20);
    assert_eq!(
        limited(board.paths(Orthogonal).cycles().turns(4)).count(),
        Ok(binomial(20, 2).pow(2))
    );
    let across = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    assert_eq!(limited(across.turns(..=2)).count_as(), Ok(2 + 2 * 18));
}

#[test]
fn visits_that_can_come_in_one_order_only_are_waypoints() {
    let (board, diagonal) = (Grid::open(81, 81), (0..=40).map(|at| (2 * at, 2 * at)));
    let rising = board.paths(Orthogonal).step_if(|from, to| from.pos() < to.pos());
    for paths in [board.paths(RightDown), rising] {
        let paths = limited(paths.corner_to_corner().visiting(diagonal.clone()));
        assert_eq!(paths.count(), Ok(binomial(4, 2).pow(40)));
        assert_eq!(paths.visiting([(0, 3)]).count_as(), Ok(0));
    }
}

#[test]
fn a_longest_path_that_meets_the_bound_is_the_longest() {
    let (odd, even, chess) = (Grid::open(21, 21), Grid::open(20, 20), Grid::open(8, 8));
    for (paths, steps) in [
        (odd.paths(Orthogonal).corner_to_corner(), 440),
        (even.paths(Orthogonal).corner_to_corner(), 398),
        (even.paths(Orthogonal).cycles(), 400),
        (odd.paths(Orthogonal).steps(..=77), 77),
        (chess.paths(Knight), 63),
    ] {
        let longest = limited(paths.self_avoiding().longest());
        assert_eq!(longest.optimum(), Ok(Some(steps)));
        assert_eq!(longest.clone().using("bound").optimum(), Ok(Some(steps)));
        assert!(longest.any_path().unwrap().unwrap().len() as u128 >= steps);
    }
}

#[test]
fn a_few_of_very_many_paths_need_no_count() {
    let (strip, vast) = (Grid::open(4, 1_000_000_000), Grid::open(1 << 30, 1 << 30));
    let tours = limited(strip.paths(Orthogonal).cycles().hamiltonian());
    assert_eq!([2, u64::MAX >> 20].map(|cap| tours.count_up_to(cap)), [Ok(2), Ok(u64::MAX >> 20)]);
    let ladder = Grid::open(2, 1_000_000_000);
    assert_eq!(limited(ladder.paths(Orthogonal).cycles().hamiltonian()).count_up_to(2), Ok(1));
    let across = limited(vast.paths(RightDown).corner_to_corner());
    let counts = [0..=1, -1..=1, i64::MIN..=i64::MAX]
        .map(|band| across.clone().band(band).count_up_to(u64::MAX));
    assert_eq!(counts, [Ok(1), Ok(u64::MAX), Ok(u64::MAX)]);
}

#[test]
fn the_first_paths_of_a_large_board_need_no_graph() {
    let board = Grid::open(20_000, 20_000);
    let paths = limited(board.paths(RightDown).corner_to_corner());
    let turns = |path: Vec<Pos>| {
        Vec::from_iter(path.windows(3).filter(|it| it[1] - it[0] != it[2] - it[1]).map(|it| it[1]))
    };
    assert_eq!(turns(paths.iter().unwrap().next().unwrap().unwrap()), [(0, 19_999)]);
    assert_eq!(turns(paths.nth(1).unwrap().unwrap()), [(0, 19_998), (1, 19_998), (1, 19_999)]);
    let last = binomial(39_998, 19_999) - 1u8;
    assert_eq!(turns(paths.nth(last.clone()).unwrap().unwrap()), [(19_999, 0)]);
    assert_eq!(paths.nth(last + 1u8), Ok(None));
    let walled = paths.passable_at(|pos| pos != (3, 19_999));
    assert_eq!(
        turns(walled.iter().unwrap().next().unwrap().unwrap()),
        [(0, 19_998), (4, 19_998), (4, 19_999)]
    );
}

#[test]
fn an_end_is_as_good_as_a_start() {
    let board = Grid::open(5000, 5000);
    assert_eq!(limited(board.paths(Hexagonal).end((50, 50)).steps(5)).count_as(), Ok(7776));
    let snakes = limited(board.paths(Orthogonal).self_avoiding().end((50, 50)).steps(20));
    assert_eq!(snakes.explain().unwrap().chosen(), Some("finite-lattice"));
    assert_eq!(snakes.count_as(), Ok(897_697_164));
}

#[test]
fn a_bound_that_cannot_bind_is_dropped() {
    let board = Grid::open(8, 8);
    let walks = limited(board.paths(King).start((0, 0)).steps(1 << 40));
    for wordy in [
        walks.clone().turns(..1 << 40),
        walks.clone().quota([Mark::edge((0, 0), (0, 1))], ..=1 << 40),
    ] {
        assert_eq!(wordy.count_mod(MODULUS), walks.count_mod(MODULUS));
    }
    // One less binds, and rules out the walk that goes to and fro on that edge.
    let walks = board.paths(King).start((0, 0)).steps(9);
    assert_eq!(
        walks.clone().quota([((0, 0), (0, 1))], ..9).count().unwrap() + 1u8,
        walks.count().unwrap()
    );
}

#[test]
fn a_cell_at_a_step_parts_two_legs() {
    let board = Grid::open(8, 8);
    let walks = limited(board.paths(King));
    let whole = walks.clone().start((0, 0)).at_step(1000, (3, 3)).steps(1_000_000_000);
    let before = walks.clone().start((0, 0)).end((3, 3)).steps(1000).count_mod(MODULUS).unwrap();
    let after = walks.start((3, 3)).steps(999_999_000).by_end_mod(MODULUS).unwrap();
    let by_end = after.map(|residue| residue * before % MODULUS);
    assert_eq!(whole.count_mod(MODULUS), Ok(by_end.iter().map(|it| it.1).sum::<u64>() % MODULUS));
    assert_eq!(
        (whole.by_end_mod(MODULUS), whole.count_mod(MODULUS)),
        (Ok(by_end), Ok(177_734_844))
    );
}

#[test]
fn any_number_of_waypoints_share_a_few_marks() {
    // Cells of the border can be met in one order only, on the way between two corners.
    for rows in [12, 70, 300] {
        let (board, left_side) = (Grid::open(rows, 3), (1..rows).map(|row| (row, 0)));
        let paths = limited(board.paths(Orthogonal).corner_to_corner().self_avoiding());
        let through = paths.clone().through(left_side.clone()).using("hashed-frontier");
        assert_eq!(through.count(), paths.visiting(left_side).using("ranked-frontier").count());
    }
    // Here legs whose ends are both behind the frontier may still be open.
    let board = Grid::open(3, 60);
    let rungs =
        board.paths(King).joining((0..20).map(|at| ((1, 3 * at), (1, 3 * at + 1)))).steps(..=23);
    assert_eq!(
        rungs.clone().using("hashed-frontier").by_length(),
        rungs.using("enumerate").by_length()
    );
}

#[test]
fn any_two_moves_have_the_closed_form() {
    let (board, dyck) = (Grid::open(100_001, 200_001), [(-1, 1), (1, 1)]);
    let paths = limited(board.paths(dyck).start((0, 0)).end((0, 200_000)));
    assert_eq!(paths.explain().unwrap().chosen(), Some("closed-form"));
    let square = Grid::open(100_001, 100_001);
    assert_eq!(paths.count(), square.paths(RightDown).corner_to_corner().band(0..).count());
    let board = Grid::open(7, 25);
    for moves in [dyck, [(1, 2), (2, 1)], [(0, -2), (1, 1)], [(-1, 2), (1, 3)]] {
        for (end, _) in board.iter() {
            let paths = board.paths(moves).start((2, 4)).end(end);
            for paths in
                [paths.clone(), paths.clone().avoid([(3, 9), (2, 10), (4, 6)]), paths.band(-1..=19)]
            {
                assert_eq!(
                    paths.count(),
                    paths.clone().using("enumerate").count(),
                    "{moves:?} to {end}"
                );
            }
        }
    }
}

#[test]
fn walks_along_an_open_strip_obey_a_recurrence() {
    let motzkin = [(-1, 1), (0, 1), (1, 1)];
    let (long, column) = (Grid::open(3, 1_000_000_000_000_000_000), Grid::open(3, 1));
    let across = limited(long.paths(motzkin).start((0, 0)).end((2, 999_999_999_999_999_999)));
    let up_and_down = column.paths([(-1, 0), (0, 0), (1, 0)]).start((0, 0)).end((2, 0));
    assert_eq!(
        across.count_mod(MODULUS),
        up_and_down.steps(999_999_999_999_999_999).count_mod(MODULUS)
    );
    let (flat, upright) = (Grid::open(3, 200), Grid::open(150, 2));
    for paths in [
        flat.paths(motzkin),
        flat.paths([(0, -1), (1, 0), (-1, -2)]).start((1, 190)).avoid([(0, 3), (1, 110)]),
        flat.paths(RightDown).ends([(2, 199), (1, 1)]),
        upright.paths([(1, 0), (0, 1), (3, -1)]).starts([(0, 0), (148, 1)]),
    ] {
        let jump = paths.clone().using("recurrence");
        assert_eq!(
            jump.explain().unwrap().estimate("recurrence").unwrap().method(),
            "a jump along a strip"
        );
        assert_eq!(jump.count(), paths.using("layered").count());
    }
}

#[test]
fn a_long_strip_is_numbered_in_both_kinds_of_number() {
    let board = Grid::open(4, 120);
    let paths = limited(board.paths(Orthogonal).corner_to_corner().self_avoiding());
    let (numbered, total) =
        (paths.clone().using("hashed-frontier").numbered().unwrap(), paths.count().unwrap());
    let first = paths.clone().using("enumerate").iter().unwrap().take(3).map(Result::unwrap);
    assert!(first.eq((0..3).map(|number| numbered.get(number).unwrap().unwrap())));
    // The paths that begin to the right come first.
    let rightwards = paths.clone().avoid_edges([((0, 0), (1, 0))]).count().unwrap();
    let second_cell =
        |number: BigUint| numbered.get(number).unwrap().map(|path| <(usize, usize)>::from(path[1]));
    let cells = [&rightwards - 1u8, rightwards, &total - 1u8, total].map(second_cell);
    assert_eq!(cells, [Some((0, 1)), Some((1, 0)), Some((1, 0)), None]);
    let around =
        (0..3u8).map(|more| numbered.get(BigUint::from(u64::MAX - 1) + more).unwrap().unwrap());
    assert!(around.is_sorted_by(|one, other| one < other));
}

#[cfg(feature = "rand")]
#[test]
fn samples_of_vast_counts_take_little_memory_and_have_the_right_odds() {
    use rand::{SeedableRng, rngs::StdRng};

    let (ladder, mut rng) = (Grid::open(2, 30_000), StdRng::seed_from_u64(3));
    let sampler =
        limited(ladder.paths(Orthogonal).corner_to_corner().self_avoiding()).sampler().unwrap();
    // Each rung but the last is taken by half of the paths.
    let rungs = sampler.sample(&mut rng).unwrap().unwrap().len() - 30_000;
    assert!(rungs.abs_diff(15_000) < 400, "{rungs}");
    // A third of these begin to the right, by a formula or on a graph.
    let board = Grid::open(201, 101);
    for name in ["closed-form", "layered"] {
        let sampler = board.paths(RightDown).corner_to_corner().using(name).sampler().unwrap();
        let rightwards =
            (0..3000).filter(|_| sampler.sample(&mut rng).unwrap().unwrap()[1] == (0, 1)).count();
        assert!(rightwards.abs_diff(1000) < 100, "{name}: {rightwards}");
    }
}

#[test]
fn walks_beside_straight_walls_are_counted_by_their_boxes() {
    let board = Grid::open(61, 61);
    let walks =
        |start: (usize, usize)| limited(board.paths(Orthogonal).self_avoiding().start(start));
    // OEIS A116903.
    assert_eq!(walks((0, 30)).steps(12).using("finite-lattice").count_as(), Ok(112_285));
    for start in [(0, 30), (30, 60), (3, 30), (0, 0), (60, 2), (57, 56), (11, 30), (1, 1)] {
        let paths = walks(start).steps(..=12);
        let [boxes, search] =
            ["finite-lattice", "enumerate"].map(|name| paths.clone().using(name).by_length());
        assert_eq!(boxes, Ok(search.unwrap()), "{start:?}");
    }
    let walled = walks((30, 30)).passable_at(|pos| pos.row <= 30).steps(26);
    assert_eq!(walled.explain().unwrap().chosen(), Some("finite-lattice"));
    assert!(walled.avoid([(29, 31)]).explain().unwrap().decline("finite-lattice").is_some());
}

#[cfg(feature = "rand")]
#[test]
fn a_search_draws_every_path_from_the_few_that_it_keeps() {
    use rand::{SeedableRng, rngs::StdRng};

    let (board, mut rng) = (Grid::open(4, 5), StdRng::seed_from_u64(4));
    let paths =
        board.paths(Orthogonal).self_avoiding().start((0, 0)).turns(..=7).using("enumerate");
    let (sampler, all) =
        (paths.sampler().unwrap(), paths.iter().unwrap().collect::<Result<Vec<_>, _>>().unwrap());
    let draws = (0..20 * all.len()).map(|_| sampler.sample(&mut rng).unwrap().unwrap());
    assert!(
        all.len() > 4096 && draws.collect::<std::collections::BTreeSet<_>>().into_iter().eq(all)
    );
}
