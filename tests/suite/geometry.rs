//! Seams, slides, corners and hexagons, and the rules that can only be mistakes on them.

use std::fmt::Debug;

use gridpaths::{
    BigUint, Cell, Error, Grid, Hexagonal, King, Knight, LastDirection, Offset, Orthogonal, Query,
    Result, RightDown, Sliding,
};

const RIGHT: Option<Offset> = Some(Offset::new(0, 1));

fn count<T: Sync>(query: Query<'_, T>) -> Result<u32> {
    query.count_as()
}

fn floor(query: Query<'_, char>) -> Query<'_, char> {
    query.passable(|&cell| cell != '#')
}

#[track_caller]
fn assert_ambiguous<T: Debug>(answer: Result<T>) {
    assert!(matches!(answer, Err(Error::AmbiguousDirection { .. })), "{answer:?}");
}

/// Queries in which left and right make the same step.
fn rings<'a>(pair: &'a Grid<()>, five: &'a Grid<()>) -> [Query<'a, ()>; 2] {
    [pair.paths(Orthogonal), five.paths(Sliding(Orthogonal))]
        .map(|it| it.wrapping_cols().start((0, 0)).steps(3))
}

#[test]
fn no_rule_sees_just_one_of_two_moves() {
    let is_right = |to: Cell<'_, ()>| to.direction() == RIGHT;
    for ring in rings(&Grid::open(1, 2), &Grid::open(1, 5)) {
        for ring in [ring.clone(), ring.clone().shortest(), ring.using("enumerate")] {
            let ring = || ring.clone();
            assert_ambiguous(ring().directions([RIGHT; 3]).count());
            assert_ambiguous(ring().turns(0).count());
            assert_ambiguous(ring().cheapest(|_, to| is_right(to).into()).count());
            assert_ambiguous(ring().cheapest_with(LastDirection, |_, _, _| 1).count());
            assert_ambiguous(
                ring()
                    .tracking(|_| Some(()), |_, _, to| is_right(to).then_some(()), |_| true)
                    .exists(),
            );
            assert_ambiguous(ring().pass_if(|_, cell, _| is_right(cell)).count());
            assert_ambiguous(ring().pass_if(|_, _, after| is_right(after)).count());
            assert_ambiguous(ring().weighted_sum(|_, to| u8::from(is_right(to))));
        }
    }
    let tube = Grid::open(3, 2);
    let snakes = tube.paths(Orthogonal).wrapping_cols().self_avoiding().using("hashed-frontier");
    assert_ambiguous(snakes.clone().pass_if(|_, _, after| is_right(after)).count());
    assert_ambiguous(snakes.turns(1).count());
}

#[test]
fn rules_that_need_no_choice_between_two_moves_still_work() {
    for (ring, all) in rings(&Grid::open(1, 2), &Grid::open(1, 5)).into_iter().zip([1, 64]) {
        let ring = || ring.clone();
        for direction in [RIGHT, Some(Offset::new(0, -1))] {
            let one_way = ring().step_if(move |_, to| to.direction() == direction);
            assert_eq!(count(one_way.directions([direction; 3]).turns(0)), Ok(all));
        }
        assert_eq!(
            count(ring().cheapest(|_, to| to.direction().unwrap().row.unsigned_abs() as u64)),
            Ok(all)
        );
        assert_eq!(
            count(ring().tracking(|_| Some(0), |_, _, to| Some(to.pos().col), |_| true)),
            Ok(all)
        );
        assert_eq!(count(ring().pass_if(|_, cell, _| cell.pos().row == 0)), Ok(all));
        assert_eq!(ring().weighted_sum(|_, _| 2), Ok(8 * all));
    }
}

#[test]
fn only_diagonal_units_have_corners() {
    let board: Grid<char> = ".#..\n#...\n....\n..#.".parse().unwrap();
    assert_eq!(count(floor(board.paths(Sliding(King))).no_corner_cutting().steps(2)), Ok(440));
    // The second unit of this slide passes a corner.
    let board: Grid<char> = "...\n..#\n...".parse().unwrap();
    assert_eq!(
        count(floor(board.paths(Sliding([(1, 1)]))).no_corner_cutting().start((0, 0)).steps(1)),
        Ok(1)
    );

    let board: Grid<char> = ".#.\n#..\n...".parse().unwrap();
    for query in [
        board.paths(Knight).wrapping_cols(),
        board.paths(Sliding(Knight)).wrapping(),
        board.paths([(2, 2), (-2, -2)]).wrapping(),
        board.paths_by(|_| [(2, 2), (-2, -2)]),
        board.paths(Hexagonal),
        board.paths(Sliding(Hexagonal)),
    ] {
        let query = floor(query).steps(2);
        assert_eq!(count(query.clone().no_corner_cutting()), count(query));
    }
}

#[test]
fn hexagons_wrap_only_an_even_number_of_rows() {
    let (odd, even) = (Grid::open(3, 4), Grid::open(4, 4));
    for query in [odd.paths(Hexagonal).wrapping_rows(), odd.paths(Sliding(&Hexagonal)).wrapping()] {
        assert!(matches!(count(query.steps(1)), Err(Error::OddHexagonRows { rows: 3, .. })));
    }
    assert_eq!(count(odd.paths(Hexagonal).wrapping_cols().steps(1)), Ok(4 * (4 + 6 + 4)));
    assert_eq!(count(even.paths(Hexagonal).wrapping().steps(1)), Ok(16 * 6));
}

#[test]
fn a_slide_onto_its_own_cell_is_one_step() {
    let row = Grid::open(1, 3);
    assert_eq!(count(row.paths(Sliding([(0, 0)])).start((0, 0)).steps(1)), Ok(1));
    assert_eq!(count(row.paths(Sliding([(1, 0)])).wrapping().start((0, 0)).steps(1)), Ok(1));
    let resting = row.paths(Sliding([(0, 0), (0, 1)])).corner_to_corner();
    assert_eq!(resting.count(), Err(Error::Infinite));
    assert_eq!(count(resting.self_avoiding()), Ok(2));
}

#[test]
fn a_quota_needs_edges_that_a_move_joins() {
    let board: Grid<char> = ".#.\n...".parse().unwrap();
    let with_edge =
        |query: Query<'_, char>, to| count(floor(query).steps(1).quota([((0, 0), to)], 1));
    for (query, to) in [
        (board.paths(Orthogonal), (0, 2)),
        (board.paths(Orthogonal), (0, 0)),
        (board.paths(Knight), (0, 1)),
        (board.paths(Hexagonal), (1, 1)),
        (board.paths(Sliding(King)), (1, 2)),
    ] {
        assert!(matches!(with_edge(query, to), Err(Error::NoSuchEdge { .. })), "{to:?}");
    }
    let vast = Grid::open(1 << 30, 1 << 30);
    let enclosed =
        vast.paths(Sliding(Orthogonal)).avoid([(0, 1), (0, 3), (1, 0), (1, 2)]).start((0, 0));
    assert_eq!(count(enclosed.steps(0).quota([((0, 0), (0, 2))], 0)), Ok(1));
    // A wall in the way is no mistake, and nor is a move that leads only one way.
    assert_eq!(with_edge(board.paths(Orthogonal), (0, 1)), Ok(0));
    assert_eq!(with_edge(board.paths(Sliding(Orthogonal)), (0, 2)), Ok(0));
    assert_eq!(with_edge(board.paths([(-1, 0)]), (1, 0)), Ok(1));
    assert_eq!(with_edge(board.paths(Orthogonal).wrapping_cols(), (0, 2)), Ok(2));
}

#[test]
fn a_direction_must_be_that_of_a_move() {
    let (row, down) = (Grid::open(1, 3), [None, Some(Offset::new(1, 0))]);
    for query in [
        row.paths(Knight),
        row.paths(Hexagonal),
        row.paths(Sliding([(2, 0)])),
        row.paths_by(|_| [(0, 1)]),
    ] {
        assert!(matches!(count(query.directions(down)), Err(Error::NoSuchDirection { .. })));
    }
    // These have it, though it leads off the board.
    let at_the_end = row.paths_by(|from| [(isize::from(from.pos().col == 2), 0)]);
    for query in [row.paths(RightDown), row.paths(Sliding(King)), at_the_end] {
        assert_eq!(count(query.directions(down)), Ok(0));
    }
}

#[test]
fn a_path_has_no_negative_number() {
    let board = Grid::open(2, 2);
    assert_eq!(board.paths(RightDown).nth(-1), Err(Error::NegativeNumber));
    assert_eq!(
        board.paths(RightDown).numbered().unwrap().get(i64::MIN),
        Err(Error::NegativeNumber)
    );
}

#[test]
fn ends_that_a_test_finds_in_the_last_column_move_with_it() {
    let board: Grid<char> = "S..\n..E".parse().unwrap();
    let from_the_corner = || board.paths(RightDown).starts_where(|&cell| cell == 'S');
    let widths = |counts: [u32; 3]| Ok(counts.map(BigUint::from).to_vec());
    assert_eq!(from_the_corner().ends_where(|&cell| cell == 'E').by_width(), widths([1, 2, 3]));
    assert_eq!(from_the_corner().ends_at(|pos| pos.col == 2).by_width(), widths([2, 3, 4]));
    assert_eq!(from_the_corner().ends_at(|pos| pos.row == 1).by_width(), widths([1, 3, 6]));
    assert_eq!(from_the_corner().ends_at(|pos| pos == (1, 1)).by_width(), widths([0, 2, 2]));
    let backwards = board.paths([(0, -1), (-1, 0)]).starts_where(|&cell| cell == 'E').end((0, 0));
    assert_eq!(backwards.by_width(), widths([1, 2, 3]));
    let chessboard = from_the_corner().ends_at(|pos| (pos.row + pos.col) % 2 == 0);
    assert!(matches!(chessboard.by_width(), Err(Error::AmbiguousEdgeCell { role: "end", .. })));
}
