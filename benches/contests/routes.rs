//! Tasks that ask how good the best path is.

use std::collections::VecDeque;

use gridpaths::{LastDirection, Offset, Orthogonal, Query};

use crate::board::{AROUND, Board, Dijkstra};
use crate::side_by_side::boards::Step;
use crate::side_by_side::timing::Bench;

fn race<'a>(
    bench: &mut Bench,
    work: &str,
    query: impl Fn() -> Query<'a, u32>,
    by_hand: impl Fn() -> Option<u32>,
) {
    assert!(by_hand() > Some(0), "{work} is trivial");
    bench.compare(work, || query().optimum_as().unwrap(), &[("loop", &by_hand)]);
}

/// The least sum from the left edge to the right one, going up, down and right (Project Euler 82).
pub fn three_ways(bench: &mut Bench) {
    let board @ Board { side, cells, .. } = &Board::random(800, 10_000);
    let query = || {
        let paths = board.paths([(-1, 0), (1, 0), (0, 1)]).starts_at(|pos| pos.col == 0);
        paths.ends_at(|pos| pos.col == side - 1).least_sum(|&cell| cell)
    };
    race(bench, "least sum, three ways", query, || {
        let mut least = vec![0; *side];
        for col in 0..*side {
            let cell = |row: usize| cells[row * side + col];
            least[0] += cell(0);
            for row in 1..*side {
                least[row] = least[row].min(least[row - 1]) + cell(row);
            }
            for row in (0..side - 1).rev() {
                least[row] = least[row].min(least[row + 1] + cell(row));
            }
        }
        least.into_iter().min()
    });
}

/// A maze in which a step costs 1 and a turn 1000 (Advent of Code 2024, day 16).
pub fn dear_turns(bench: &mut Bench) {
    let board = &Board::random(400, 4);
    let query = || {
        board.open_paths(Orthogonal).corner_to_corner().cheapest_with(
            LastDirection,
            |last, _, to| {
                if last.is_some() && *last != to.direction() { 1001 } else { 1 }
            },
        )
    };
    race(bench, "maze with dear turns", query, || {
        let mut search = Dijkstra::new(4 * board.cells.len());
        (0..4).for_each(|heading| search.offer(heading, 0));
        loop {
            let (state, cost) = search.settle()?;
            let (cell, heading) = (state / 4, state % 4);
            if cell == board.cells.len() - 1 {
                return Some(cost);
            }
            if let Some(next) = board.open(board.at(cell), AROUND[heading]) {
                search.offer(4 * next + heading, cost + 1);
            }
            for turn in [1, 3] {
                search.offer(4 * cell + (heading + turn) % 4, cost + 1000);
            }
        }
    });
}

/// The least cost from corner to corner where each step costs 0 or 1, by a double-ended queue.
#[inline(always)]
fn zero_one(
    board: &Board,
    moves: &[Step],
    cost: impl Fn(usize, usize, usize) -> Option<u32>,
) -> Option<u32> {
    let (mut least, mut queue) = (vec![u32::MAX; board.cells.len()], VecDeque::from([(0, 0)]));
    least[0] = 0;
    loop {
        let (cell, so_far) = queue.pop_front()?;
        if cell == least.len() - 1 {
            return Some(so_far);
        } else if so_far > least[cell] {
            continue;
        }
        let at = board.at(cell);
        for (number, &step) in moves.iter().enumerate() {
            if let Some(next) = board.moved(at, step)
                && let Some(cost) = cost(cell, number, next)
                && so_far + cost < least[next]
            {
                least[next] = so_far + cost;
                match cost {
                    0 => queue.push_front((next, so_far)),
                    _ => queue.push_back((next, so_far + 1)),
                }
            }
        }
    }
}

/// Each cell has an arrow, and a step against it costs 1 (LeetCode 1368).
pub fn arrows(bench: &mut Bench) {
    let board = &Board::random(700, 4);
    let query = || {
        board.paths(Orthogonal).corner_to_corner().cheapest(|from, to| {
            u64::from(to.direction() != Some(AROUND[*from.value() as usize].into()))
        })
    };
    race(bench, "fewest arrows to turn", query, || {
        zero_one(board, &AROUND, |cell, number, _| {
            Some(u32::from(board.cells[cell] != number as u32))
        })
    });
}

/// Walking is free, and a jump within a 5×5 square costs 1 (AtCoder ABC 176 D).
pub fn warps(bench: &mut Bench) {
    let board = &Board::random(400, 2);
    let square = (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right)));
    let moves: &[Step] = &Vec::from_iter(square.filter(|&step| step != (0, 0)));
    let cost = |(down, right): Step| u32::from(down.abs() + right.abs() > 1);
    let query = || {
        let paths = board.open_paths(moves).corner_to_corner();
        paths.cheapest(move |from, to| cost((to.pos() - from.pos()).into()).into())
    };
    race(bench, "fewest warps", query, || {
        zero_one(board, moves, |_, number, next| {
            (board.cells[next] != 0).then(|| cost(moves[number]))
        })
    });
}

/// The soonest arrival, where each cell is shut at one time in six and one may wait (Advent of Code 2022,
/// day 24, is alike).
pub fn traffic_lights(bench: &mut Bench) {
    const PERIOD: u32 = 6;
    const MOVES: [Step; 5] = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)];
    let board = &Board::random(300, PERIOD);
    let query = || {
        board.paths(MOVES.map(Offset::from)).corner_to_corner().shortest().tracking(
            |_| Some(0),
            |time, _, to| Some((time + 1) % PERIOD).filter(|time| time != to.value()),
            |_| true,
        )
    };
    race(bench, "soonest past traffic lights", query, || {
        let mut is_seen = vec![false; PERIOD as usize * board.cells.len()];
        let mut queue = VecDeque::from([(0, 0)]);
        loop {
            let (cell, time) = queue.pop_front()?;
            if cell == board.cells.len() - 1 {
                return Some(time);
            }
            let (at, phase) = (board.at(cell), (time + 1) % PERIOD);
            for next in MOVES.into_iter().filter_map(|step| board.moved(at, step)) {
                let state = PERIOD as usize * next + phase as usize;
                if board.cells[next] != phase && !std::mem::replace(&mut is_seen[state], true) {
                    queue.push_back((next, time + 1));
                }
            }
        }
    });
}

/// The most steps from the left edge, each to a greater number in the next column (LeetCode 2684).
pub fn rising_columns(bench: &mut Bench) {
    const MOVES: [Step; 3] = [(-1, 1), (0, 1), (1, 1)];
    let noise = Board::random(1000, 12);
    let slope = gridpaths::Grid::from_fn(1000, 1000, |pos| noise.grid[pos] + 4 * pos.col as u32);
    let board @ Board { side, cells, .. } = &Board::of(slope.unwrap());
    let query = || {
        let paths = board.paths(MOVES).starts_at(|pos| pos.col == 0);
        paths.step_if(|from, to| from.value() < to.value()).longest()
    };
    race(bench, "most steps to the right", query, || {
        let (mut reached, mut next) = (vec![true; *side], vec![false; *side]);
        for col in 1..*side {
            for row in 0..*side {
                let mut sources = row.saturating_sub(1)..(row + 2).min(*side);
                next[row] = sources.any(|from| {
                    reached[from] && cells[from * side + col - 1] < cells[row * side + col]
                });
            }
            if !next.contains(&true) {
                return Some(col as u32 - 1);
            }
            std::mem::swap(&mut reached, &mut next);
        }
        Some(*side as u32 - 1)
    });
}
