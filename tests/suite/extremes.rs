//! Numbers near the integer limits, and inputs that are far too large. Each ends in the right count
//! or a clear error.

use std::time::Duration;

use gridpaths::{
    BigUint, ErrorKind, Grid, King, Knight, Lengths, Limits, Orthogonal, RightDown, Sliding,
};

const MAX: usize = usize::MAX;

fn capped() -> Limits {
    Limits::new().memory(32 << 20)
}

#[test]
fn short_walks_on_the_largest_board() {
    let board = Grid::open(MAX, MAX);
    for corner in [(0, 0), (MAX - 1, MAX - 1), (0, MAX - 1)] {
        for name in ["layered", "enumerate"] {
            assert_eq!(board.paths(King).start(corner).steps(2).using(name).count_as(), Ok(18));
            assert_eq!(
                board.paths(King).start(corner).wrapping().steps(2).using(name).count_as(),
                Ok(64)
            );
        }
    }
    assert_eq!(
        board.paths(King).starts([(0, 0), (MAX - 1, MAX - 1)]).steps(2).limits(capped()).count_as(),
        Ok(36)
    );
    assert_eq!(
        board.paths(Knight).start((99, 99)).end((103, 103)).shortest().count(),
        Grid::open(30, 30).paths(Knight).start((9, 9)).end((13, 13)).shortest().count()
    );
    assert_eq!(
        board.paths(Orthogonal).corner_to_corner().count().unwrap_err().kind(),
        ErrorKind::Infinite
    );
    assert_eq!(board.paths(Orthogonal).corner_to_corner().hamiltonian().steps(5).count_as(), Ok(0));
    assert_eq!(Grid::open(2, MAX).paths(RightDown).corner_to_corner().count_as(), Ok(MAX));
}

#[test]
fn shortest_paths_on_a_vast_board() {
    let (vast, small) = (Grid::open(100_000, 100_000), Grid::open(60, 60));
    let shortest = |start: (usize, usize), end: (usize, usize)| {
        vast.paths(Orthogonal).start(start).end(end).shortest()
    };
    let binomial = vast.paths(RightDown).corner_to_corner().count_mod(1_000_000_007);
    assert_eq!(shortest((99_999, 0), (0, 99_999)).count_mod(1_000_000_007), binomial);
    assert_eq!(shortest((0, 99_999), (99_999, 0)).steps(..199_998).count_as(), Ok(0));
    let detour =
        |query: gridpaths::Query<'_, ()>| query.avoid((0..25).map(|row| (row, 5))).count().unwrap();
    assert_eq!(
        detour(shortest((0, 0), (0, 9))),
        detour(small.paths(Orthogonal).start((0, 0)).end((0, 9)).shortest())
    );
    for (end, least) in [((10, 11), 2), ((10, 11), 16), ((10, 10), 20), ((10, 11), 33)] {
        let expected =
            small.paths(Orthogonal).start((10, 10)).end(end).shortest().steps(least..).count();
        assert_eq!(shortest((10, 10), end).steps(least..).count(), expected);
    }
    assert_eq!(shortest((0, 0), (99_997, 3)).wrapping().count_as(), Ok(20));
}

#[test]
fn a_trial_that_outgrows_the_memory_leaves_the_query_to_the_counters() {
    let board = Grid::open(4200, 4200);
    let paths = board.paths(King).corner_to_corner().avoid([(9, 9)]).shortest();
    let plan = paths.limits(Limits::new().memory(100 << 20)).explain().unwrap();
    assert_eq!(plan.chosen(), Some("layered"), "{plan}");
}

#[test]
fn more_questions_about_a_vast_board() {
    let vast = Grid::open(100_000, 100_000);
    for endless in [vast.paths(Knight), vast.paths(King).start((0, 0)).end((3, 3)).avoid([(1, 1)])]
    {
        assert_eq!(endless.count().unwrap_err().kind(), ErrorKind::Infinite);
    }
    assert_eq!(vast.paths(King).start((0, 0)).avoid([(0, 1), (1, 0), (1, 1)]).count_as(), Ok(1));
    let few_steps =
        vast.paths(King).start((0, 0)).steps(5).passable_at(|pos| pos.row < pos.col + 9);
    assert_eq!(few_steps.hamiltonian().count_as(), Ok(0));
    // The first start is shut in, but the second can pace.
    let two_starts = vast.paths(Orthogonal).starts([(0, 0), (9, 9)]).avoid([(0, 1), (1, 0)]);
    assert_eq!(two_starts.limits(capped()).count().unwrap_err().kind(), ErrorKind::Infinite);
    let across = vast.paths(RightDown).corner_to_corner();
    assert_eq!(
        across.by_length_mod(1_000_000_007),
        Ok([(199_998, across.count_mod(1_000_000_007).unwrap())].into())
    );
    assert_eq!(Grid::open(MAX, MAX).paths(RightDown).cycles().band(5..5).count_as(), Ok(0));
    assert!(
        Grid::open(300, 300)
            .paths([(0, 1), (1, 0), (1, 1)])
            .corner_to_corner()
            .moduli()
            .unwrap()
            .len()
            <= 16
    );
    assert_eq!(
        Grid::open(4, 4).paths(King).self_avoiding().steps(..=1 << 40).moduli().unwrap().len(),
        1
    );
}

#[test]
fn offsets_at_the_limits() {
    let moves = [(isize::MAX, 0), (isize::MIN, isize::MIN), (0, isize::MAX), (0, 1)];
    assert_eq!(Grid::open(3, 3).paths(moves).count_as(), Ok(18));
    assert_eq!(Grid::open(3, 3).paths(moves).steps(2).count_as(), Ok(3));
    assert_eq!(Grid::open(4, 4).paths(moves).wrapping().steps(1).count_as(), Ok(16 * 4));
    assert_eq!(Grid::open(MAX, 1).paths(moves).start((0, 0)).limits(capped()).count_as(), Ok(3));
    assert_eq!(Grid::open(3, 3).paths([(0, 0); 0]).count_as(), Ok(9));
    let tall = Grid::open(MAX / 2 + 1, 3);
    let slides = tall.paths(Sliding([(isize::MAX / 2, 0), (isize::MAX, 1)])).start((0, 0));
    assert_eq!(slides.steps(1).limits(capped()).count_as(), Ok(3));
}

#[test]
fn far_jumps_cost_only_the_cells_that_they_reach() {
    let board = Grid::open(1 << 30, 1 << 30);
    let walks = board.paths([(0, 1), (1, 0), (100_000, 100_000)]).start((0, 0)).steps(80);
    assert_eq!(walks.count(), Ok(BigUint::from(3u8).pow(80)));
}

#[test]
fn lengths_at_the_limits() {
    let (pair, square) = (Grid::open(1, 2), Grid::open(3, 3));
    assert_eq!(pair.paths(Orthogonal).steps(u64::MAX).count_as(), Ok(2));
    assert_eq!(pair.paths(Orthogonal).steps(..=u64::MAX).count(), Ok(BigUint::from(1u8) << 65));
    assert_eq!(
        pair.paths(Orthogonal).corner_to_corner().steps(u64::MAX - 1..).shortest().count_as(),
        Ok(1)
    );
    assert_eq!(square.paths(RightDown).steps(..=u64::MAX).count(), square.paths(RightDown).count());
    assert_eq!(square.paths(RightDown).steps(u64::MAX..).count_as(), Ok(0));
    assert_eq!(square.paths(King).self_avoiding().steps(..=u64::MAX).count_as(), Ok(10_305));
    assert_eq!(square.paths(King).steps(u64::MAX).count().unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(square.paths(King).band(i64::MIN..=i64::MAX).cells(1).count_as(), Ok(9));
    assert_eq!(square.paths(King).band(i64::MAX..).count_as(), Ok(0));
    let too_long = square.paths(Orthogonal).corner_to_corner().steps(u64::MAX..).shortest();
    assert_eq!(too_long.count_mod(7).unwrap_err().kind(), ErrorKind::Unsupported);
    let (two, five) = (2, 5);
    for empty in [Lengths::from(five..=two), (two..two).into(), (..0).into()] {
        assert_eq!(square.paths(King).steps(empty).count_as(), Ok(0));
    }
    assert_eq!(square.paths(King).cells(0).count_as(), Ok(0));
    assert_eq!(square.paths(King).spelling([]).count_as(), Ok(0));
}

#[test]
fn a_million_waypoints_starts_or_cells_in_a_row() {
    const MILLION: usize = 1_000_000;
    let (row, wide) = (Grid::open(1, MILLION), Grid::open(2, MILLION));
    let through_all = (0..MILLION)
        .fold(wide.paths(RightDown).corner_to_corner(), |paths, col| paths.via((0, col)));
    assert_eq!(through_all.count_as(), Ok(1));
    assert_eq!(
        wide.paths(RightDown).starts((0..MILLION).map(|col| (1, col))).steps(1).count_as(),
        Ok(MILLION - 1)
    );
    assert_eq!(
        row.paths(Orthogonal).corner_to_corner().self_avoiding().using("enumerate").count_as(),
        Ok(1)
    );
}

#[test]
fn what_cannot_fit_is_refused() {
    let (vast, small) = (Grid::open(1_000_000, 1_000_000), Grid::open(6, 6));
    for query in [
        vast.paths(King).steps(1_000_000).avoid([(5, 5)]),
        vast.paths(King).corner_to_corner().self_avoiding(),
        vast.paths(Sliding(King)).start((0, 0)).steps(1),
        small.paths(King).steps(30).tracking(
            |_| Some(Vec::new()),
            |path, _, to| Some([&path[..], &[to.pos()]].concat()),
            |_| true,
        ),
        small.paths(King).steps(100).visiting(small.iter().map(|(pos, ())| pos)),
    ] {
        let query = query.limits(capped());
        assert_eq!(query.count_mod(7).unwrap_err().kind(), ErrorKind::Memory, "{query:?}");
    }
    assert_eq!(
        vast.paths(King).start((0, 0)).steps(1).visits().unwrap_err().kind(),
        ErrorKind::Memory
    );
    assert_eq!(small.paths(King).steps(1 << 40).numbered().unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(
        small
            .paths(King)
            .path_if(|_| true)
            .limits(Limits::new().memory(1 << 17))
            .count()
            .unwrap_err()
            .kind(),
        ErrorKind::Memory
    );
}

#[test]
fn a_limit_may_be_as_large_as_its_type() {
    let limits = Limits::new().memory(MAX).time(Duration::MAX).threads(MAX);
    assert_eq!(Grid::open(2, 2).paths(King).steps(3).limits(limits.clone()).count_as(), Ok(108));
    let vast = Grid::open(1 << (usize::BITS / 2 - 4), 1 << (usize::BITS / 2 - 4));
    assert_eq!(
        vast.paths(King).steps(8).using("layered").limits(limits).count().unwrap_err().kind(),
        ErrorKind::Memory
    );
}

#[cfg(feature = "regex")]
#[test]
fn a_pattern_whose_automaton_explodes() {
    let letters: Grid<char> = "abab\nbbaa\nabba".parse().unwrap();
    let paths = |pattern: &str| letters.paths(King).matching(pattern).limits(capped());
    assert_eq!(paths("[ab]*a[ab]{40}").steps(100).count().unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(paths("[ab]*a[ab]{40}").steps(5).count_as(), Ok(0));
    assert_eq!(paths("a{1000}{1000}{1000}").count().unwrap_err().kind(), ErrorKind::Input);
    assert!(paths("(a").steps(..0).count().unwrap_err().to_string().contains("unclosed group"));
}
