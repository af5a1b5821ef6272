//! What the planner chooses, what it says, and why the general counters decline.

use gridpaths::{
    Answer, Decline, Error, Feature, Grid, King, Limits, Orthogonal, Query, RightDown,
};

use crate::oracle::{COUNTERS, RARE_COUNTERS};

fn decline<T: Sync>(query: Query<'_, T>, name: &str) -> Option<Decline> {
    query.using(name).explain().unwrap().decline(name)
}

#[test]
fn changing_a_number_changes_the_method() {
    let [small, twelve, large, huge] = [5, 12, 300, 100_000].map(|side| Grid::open(side, side));
    let (strip, wide) = (Grid::open(4, 1 << 30), Grid::open(41, 41));
    let walls = |side: usize| (1..20).map(move |index| (index * side / 21, index * side / 23));
    for (query, name) in [
        (huge.paths(RightDown).corner_to_corner(), "closed-form"),
        (
            huge.paths(RightDown).corner_to_corner().self_avoiding().shortest().steps(..=1 << 20),
            "closed-form",
        ),
        (huge.paths(RightDown).corner_to_corner().avoid(walls(100_000)), "sparse-walls"),
        (
            huge.paths(RightDown).corner_to_corner().avoid(walls(100_000)).via((7, 9)),
            "waypoint-product",
        ),
        (
            large.paths(RightDown).corner_to_corner().passable_at(|pos| pos != (5, 5)),
            "sparse-walls",
        ),
        (
            large
                .paths(RightDown)
                .corner_to_corner()
                .passable_at(|pos| pos.row % 9 + pos.col % 9 != 16),
            "layered",
        ),
        (twelve.paths(King).steps(100), "layered"),
        (twelve.paths(King).steps(1 << 60), "recurrence"),
        (twelve.paths(Orthogonal).corner_to_corner().self_avoiding(), "ranked-frontier"),
        (twelve.paths(Orthogonal).self_avoiding(), "hashed-frontier"),
        (strip.paths(Orthogonal).cycles().hamiltonian(), "strip"),
        (wide.paths(Orthogonal).start((20, 20)).steps(20).self_avoiding(), "finite-lattice"),
        (wide.paths(King).start((20, 20)).steps(9).self_avoiding(), "enumerate"),
        (large.paths(King).start((20, 20)).steps(10).self_avoiding(), "enumerate"),
        (small.paths(King).via((2, 2)).self_avoiding(), "hashed-frontier"),
        (small.paths(King).via((2, 2)).via((0, 1)).self_avoiding(), "hashed-frontier"),
        (twelve.paths(Orthogonal).cycles().steps(..=144), "ranked-frontier"),
        (large.paths(Orthogonal).corner_to_corner().shortest(), "closed-form"),
        (twelve.paths(Orthogonal).cycles().hamiltonian().shortest(), "ranked-frontier"),
        (wide.paths(Orthogonal).start((20, 20)).end((20, 20)).steps(20).shortest(), "closed-form"),
    ] {
        let plan = query.explain_mod(1_000_000_007).unwrap();
        assert_eq!(plan.chosen(), Some(name), "{query:?}\n{plan}");
    }
}

#[test]
fn plain_zeros_need_no_counter() {
    let (even, odd, vast) = (Grid::open(30, 30), Grid::open(31, 31), Grid::open(1 << 30, 1 << 30));
    let tours = || odd.paths(Orthogonal).hamiltonian();
    for query in [
        even.paths(Orthogonal).corner_to_corner().hamiltonian(),
        even.paths(Orthogonal).corner_to_corner().hamiltonian().passable_at(|_| true),
        even.paths(Orthogonal).corner_to_corner().hamiltonian().wrapping(),
        even.paths(Orthogonal).hamiltonian().avoid([(0, 0), (29, 29)]),
        even.paths(Orthogonal).corner_to_corner().self_avoiding().steps(201),
        even.paths(Orthogonal).start((0, 0)).end((0, 1)).self_avoiding().steps(200),
        even.paths(Orthogonal).cycles().steps(101),
        even.paths(King).hamiltonian().steps(..=898),
        tours().cycles(),
        tours().start((0, 1)),
        tours().end((0, 1)),
        vast.paths(King).corner_to_corner().steps(..=1000),
        vast.paths(King).start((0, 0)).avoid([(0, 0)]),
        vast.paths(King).end((0, 0)).avoid([(0, 0)]),
        vast.paths(King).via((0, 5)).band(..5),
        vast.paths(King).visiting([(0, 5)]).band(..5),
        vast.paths(King).start((0, 0)).steps(4).via((9, 9)),
        vast.paths(King).band(1..1),
        vast.paths(King).passable(|()| false),
        vast.paths(RightDown).corner_to_corner().steps(7),
    ] {
        assert!(
            query.explain().unwrap().to_string().starts_with("no counter is needed"),
            "{query:?}"
        );
        assert_eq!(query.count_as(), Ok(0));
    }
}

#[test]
fn layered_takes_self_avoiding_paths_only_with_a_proof() {
    let (board, letters) = (Grid::open(4, 4), "ab\nba".parse::<Grid<char>>().unwrap());
    let paths = || board.paths(Orthogonal).self_avoiding();
    for query in [
        paths().steps(..=1),
        paths().corner_to_corner().steps(6),
        paths().corner_to_corner().shortest(),
        paths().step_if(|from, to| from.pos() < to.pos()),
    ] {
        assert_eq!(decline(query, "layered"), None);
    }
    for query in [
        paths(),
        paths().steps(2),
        paths().corner_to_corner().steps(8),
        board.paths([(0, 0), (0, 1)]).self_avoiding().steps(1),
    ] {
        assert_eq!(decline(query, "layered"), Some(Decline::Revisits));
    }
    assert_eq!(
        decline(letters.paths(King).self_avoiding().spelling("aba".chars()), "layered"),
        Some(Decline::Revisits)
    );
    assert_eq!(decline(paths().cycles(), "layered"), Some(Decline::Feature(Feature::Cycles)));
}

#[test]
fn the_waypoint_product_never_counts_a_path_twice() {
    let board = Grid::open(3, 3);
    let reason = |query| decline(query, "waypoint-product");
    assert_eq!(reason(board.paths(RightDown)), Some(Decline::Missing(Feature::Waypoints)));
    assert_eq!(
        reason(board.paths(RightDown).via((1, 1)).steps(3)),
        Some(Decline::Feature(Feature::Length))
    );
    assert_eq!(
        reason(board.paths(King).via((1, 1)).via((0, 0)).self_avoiding()),
        Some(Decline::Feature(Feature::SelfAvoiding))
    );
    assert_eq!(
        reason(board.paths(King).via((1, 1)).step_if(|from, to| from.pos() < to.pos())),
        None
    );
    // No path meets both waypoints, but the first leg alone could circle for ever.
    let circles = board.paths([(0, 1), (0, -1)]).via((0, 0)).via((2, 2));
    assert_eq!(circles.count_as(), Ok(0));
    assert_eq!(circles.using("waypoint-product").count_as(), Ok(0));
}

#[test]
fn a_plan_names_every_counter_and_a_refusal_its_reason() {
    let board = Grid::open(3, 3);
    let plan = board.paths(King).steps(2).explain().unwrap().to_string();
    let counters = COUNTERS.len() + RARE_COUNTERS.len();
    assert!(
        plan.starts_with("chosen: layered\n") && plan.lines().count() == 1 + counters,
        "{plan}"
    );
    let error = board.paths(King).self_avoiding().using("layered").count().unwrap_err();
    assert!(
        matches!(&error, Error::Unsupported { declines, .. } if declines == &[("layered".to_owned(), Decline::Revisits)])
    );
    let wide = Grid::open(40, 40);
    let plan = wide
        .paths(Orthogonal)
        .corner_to_corner()
        .self_avoiding()
        .limits(Limits::new().memory(256 << 20))
        .explain()
        .unwrap();
    assert!(
        plan.chosen().is_none() && plan.to_string().contains("the limit is 256.0 MiB"),
        "{plan}"
    );
}

#[test]
fn each_form_of_the_dp_takes_what_it_should() {
    let (board, thin) = (Grid::open(90, 90), Grid::open(1, 90));
    let method = |query: Query<'_, ()>| {
        query.using("layered").explain().unwrap().estimate("layered").unwrap().method()
    };
    for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        assert_eq!(method(board.paths([(0, right), (down, 0), (down, -right)])), "a sweep by rows");
        let corner = |sign: isize| {
            (if down * sign > 0 { 0 } else { 89 }, if right * sign > 0 { 0 } else { 89 })
        };
        assert_eq!(
            method(board.paths([(0, right), (down, 0)]).start(corner(1)).end(corner(-1))),
            "two vector waves that meet"
        );
    }
    assert_eq!(method(thin.paths([(0, 1), (1, 0), (-1, 5)]).steps(..)), "a sweep by rows");
    assert_eq!(method(board.paths([(-1, 1), (1, 1)])), "a sweep by columns");
    assert_eq!(
        method(
            board.paths(King).start((0, 0)).ends([(45, 89), (89, 45)]).shortest().self_avoiding()
        ),
        "a breadth-first search"
    );
    assert_eq!(
        method(board.paths(King).start((0, 0)).end((45, 89)).shortest()),
        "a sweep by columns"
    );
    assert_eq!(method(board.paths(King).steps(50).step_if(|_, _| true)), "a vector stencil");
    // Few cells are of use here, so the graph beats a stencil over the whole board.
    assert_eq!(
        method(board.paths(King).steps(1 << 20).passable_at(|pos| pos.row + pos.col < 2)),
        "a graph, step by step"
    );
}

#[test]
fn cells_that_no_path_can_use_are_dropped_first() {
    // A corridor along the top, and far too wide a room that hangs from it by one door.
    let board = Grid::open(60, 60);
    let rooms = || {
        board
            .paths(Orthogonal)
            .passable_at(|pos| pos.row != 2 || pos.col == 30)
            .limits(Limits::new().memory(16 << 20))
    };
    assert_eq!(rooms().start((0, 0)).end((1, 59)).self_avoiding().count_as(), Ok(1u64 << 59));
    // A small loop, and long spurs that would stretch the frontier.
    let spurs =
        board.paths(Orthogonal).passable_at(|pos| pos.row == 0 || pos.col == 0 || pos == (1, 1));
    assert_eq!(spurs.cycles().using("ranked-frontier").count_as(), Ok(1));
}

#[test]
fn a_counter_is_asked_only_for_the_answers_that_it_gives() {
    let board = Grid::open(3, 3);
    let error = board.paths(King).cycles().using("ranked-frontier").visits().unwrap_err();
    let reason = Decline::Answer(gridpaths::Answer::Visits);
    assert!(
        matches!(&error, Error::Unsupported { declines, .. } if declines[0].1 == reason),
        "{error}"
    );
}

#[test]
fn a_search_on_few_cells_uses_bitboards() {
    for (side, method) in [(8, "a search on bitboards"), (9, "a depth-first search")] {
        let board = Grid::open(side, side);
        let plan = board.paths(Orthogonal).self_avoiding().using("enumerate").explain().unwrap();
        assert_eq!(plan.estimate("enumerate").unwrap().method(), method);
    }
}

#[test]
fn a_forced_counter_never_gives_way() {
    let board = Grid::open(4, 4);
    let walks = board.paths(RightDown).corner_to_corner().avoid([(1, 1)]).using("sparse-walls");
    let snakes =
        board.paths(Orthogonal).corner_to_corner().self_avoiding().using("ranked-frontier");
    for query in [walks, snakes] {
        assert!(query.count().is_ok());
        for error in [
            query.iter().err(),
            query.words().err(),
            query.any_path().err(),
            query.nth(0).err(),
            query.numbered().err(),
            #[cfg(feature = "rand")]
            query.sampler().err(),
            query.weighted_sum(|_, _| 1.0).err(),
            query.weighted_by_end(|_, _| 1).err(),
        ] {
            assert!(matches!(error, Some(Error::Unsupported { .. })), "{error:?}");
        }
        assert_eq!(query.explain_for(Answer::Paths, None).unwrap().chosen(), None);
    }
    // A search would find the first path in no memory to speak of.
    let wide = Grid::open(12, 12);
    let cramped = wide
        .paths(Orthogonal)
        .corner_to_corner()
        .self_avoiding()
        .limits(Limits::new().memory(1 << 20));
    assert!(cramped.nth(0).is_ok());
    assert!(matches!(cramped.using("hashed-frontier").nth(0), Err(Error::Memory { .. })));
}

#[test]
fn the_reason_to_decline_is_true_of_every_form_of_a_counter() {
    use gridpaths::{Answer, Decline, Feature};

    let board = Grid::open(5, 5);
    let paths = board.paths(Orthogonal).steps(6).turns(2);
    assert_eq!(paths.explain().unwrap().decline("sum"), Some(Decline::Feature(Feature::Turns)));
    let plan = paths.explain_for(Answer::ByWidth, None).unwrap();
    assert_eq!(plan.decline("layered"), Some(Decline::Answer(Answer::ByWidth)));
}
