//! A room on a huge board gives the answers of that room alone, whatever ties the paths to it.

use std::time::Duration;

use gridpaths::{Error, Grid, King, Knight, Limits, Moves, Orthogonal, Pos, Query};
use gridpaths::{RightDown, Sliding};

const MODULUS: u64 = 1_000_000_007;
const HUGE: usize = 1_000_000;
const ROWS: usize = 3;
const COLS: usize = 4;

/// Rules with no start, given the position of each cell of the room.
type Rule = for<'a> fn(Query<'a, ()>, &dyn Fn(usize, usize) -> Pos) -> Query<'a, ()>;

const RULES: &[Rule] = &[
    |paths, at| paths.cycles().visiting([at(1, 0)]),
    |paths, at| paths.cycles().visiting([at(1, 0)]).longest(),
    |paths, at| paths.cycles().quota([(at(0, 0), at(0, 1)), (at(2, 2), at(1, 2))], 1..),
    |paths, at| paths.self_avoiding().end(at(2, 3)).end(at(1, 2)),
    |paths, at| paths.self_avoiding().via(at(0, 0)).via(at(2, 3)),
    |paths, at| paths.self_avoiding().at_step(2, at(1, 2)),
    |paths, at| paths.end(at(2, 3)).steps(..=5000),
    |paths, at| paths.end(at(2, 3)).steps(10u64.pow(18)),
    |paths, at| paths.via(at(1, 2)).steps(1..=5000),
    |paths, at| paths.via(at(0, 0)).via(at(2, 3)).shortest(),
    |paths, at| paths.via(at(0, 0)).end(at(2, 3)).cheapest(|_, _| 1),
];

fn count(paths: Query<'_, ()>) -> Result<u64, Error> {
    paths.limits(Limits::new().time(Duration::from_secs(30)).memory(64 << 20)).count_mod(MODULUS)
}

/// Checks every rule with every kind of enclosure, and gives the number of rules that several paths fit.
fn check_rooms(moves: impl Moves<()> + Copy) -> usize {
    let (room, huge) = (Grid::open(ROWS, COLS), Grid::open(HUGE, HUGE));
    let mut with_several = 0;
    for rule in RULES {
        // Moves that go one way make no cycles.
        let Ok(expected) = count(rule(room.paths(moves), &Pos::new)) else { continue };
        with_several += usize::from(expected > 1);
        for (top, left) in [(0, 0), (HUGE / 2, 7), (HUGE - ROWS, HUGE - COLS)] {
            let at = |row, col| Pos::new(top + row, left + col);
            let is_near = move |pos: Pos, margin: usize| {
                (top..top + ROWS + 2 * margin).contains(&(pos.row + margin))
                    && (left..left + COLS + 2 * margin).contains(&(pos.col + margin))
            };
            // It is two cells thick, to stop a knight.
            let is_wall = move |pos| is_near(pos, 2) && !is_near(pos, 0);
            let around = |first: usize, len| first.saturating_sub(2)..HUGE.min(first + len + 2);
            let cells = around(top, ROWS)
                .flat_map(|row| around(left, COLS).map(move |col| Pos::new(row, col)));
            for enclosed in [
                huge.paths(moves).avoid(cells.filter(|&pos| is_wall(pos))),
                huge.paths(moves).passable_at(move |pos| !is_wall(pos)),
            ] {
                let paths = rule(enclosed, &at);
                assert_eq!(count(paths.clone()), Ok(expected), "{paths:?} at {top}, {left}");
            }
        }
    }
    with_several
}

#[test]
fn a_room_on_a_huge_board_counts_as_the_room_alone() {
    assert_eq!(check_rooms(Orthogonal), RULES.len());
    assert_eq!(check_rooms(King), RULES.len());
    assert!(check_rooms(Knight) >= 6);
    assert!(check_rooms(RightDown) >= 6);
    assert!(check_rooms(Sliding(RightDown)) >= 6);
}

#[test]
fn a_rule_on_steps_encloses_only_if_it_bars_the_way_in_too() {
    let (huge, board) = (Grid::open(HUGE, HUGE), Grid::open(ROWS + 1, COLS + 1));
    let is_inside = |pos: Pos| pos.row < ROWS && pos.col < COLS;
    let is_on_board = |pos: Pos| pos.row <= ROWS && pos.col <= COLS;
    // Paths may enter the room from the rest of the board, and may not leave it.
    let inwards = |from, to| is_inside(to) || !is_inside(from);
    let [alone, enclosed] = [&board, &huge].map(|grid| {
        let paths = grid.paths(Orthogonal).self_avoiding().end((0, 0));
        count(paths.step_if(move |from, to| {
            is_on_board(from.pos()) == is_on_board(to.pos()) && inwards(from.pos(), to.pos())
        }))
    });
    let room = Grid::open(ROWS, COLS);
    assert!(
        alone.clone().unwrap() > count(room.paths(Orthogonal).self_avoiding().end((0, 0))).unwrap()
    );
    assert_eq!(enclosed, alone);
}

#[test]
fn a_cell_at_a_step_or_a_used_edge_keeps_short_paths_near() {
    let (huge, middle) = (Grid::open(HUGE, HUGE), HUGE / 2);
    let walks = huge.paths(Orthogonal).steps(5).at_step(2, (middle, middle));
    assert_eq!(count(walks), Ok(4u64.pow(5)));
    // An edge lies on two unit squares, and on six dominoes.
    let edge = ((middle, middle), (middle, middle + 1));
    assert_eq!(count(huge.paths(Orthogonal).cycles().steps(..=6).quota([edge], 1)), Ok(2 + 6));
}
