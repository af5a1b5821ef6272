//! Tasks that ask how many paths there are.

use gridpaths::{Orthogonal, Query, RightDown, Sliding};

use crate::board::{AROUND, Board};
use crate::side_by_side::PRIME;
use crate::side_by_side::timing::Bench;

fn race<'a>(
    bench: &mut Bench,
    work: &str,
    query: impl Fn() -> Query<'a, u32>,
    by_hand: impl Fn() -> u64,
) {
    assert!(by_hand() > 1, "{work} is trivial");
    bench.compare(work, || query().count_mod(PRIME).unwrap(), &[("loop", &by_hand)]);
}

/// The walks from the middle that first reach the edge within so many steps (LeetCode 576).
pub fn off_the_edge(bench: &mut Bench) {
    const SIDE: usize = 102;
    const STEPS: u64 = 200;
    let board = &Board::random(SIDE, 2);
    let is_edge = |row: usize, col: usize| row.min(col) == 0 || row.max(col) == SIDE - 1;
    let query = || {
        let walks = board.paths(Orthogonal).start((SIDE / 2, SIDE / 2)).steps(..=STEPS);
        let inside = walks.step_if(move |from, _| !is_edge(from.pos().row, from.pos().col));
        inside.ends_at(move |pos| is_edge(pos.row, pos.col))
    };
    race(bench, "walks off the edge", query, || {
        // For each cell, the walks from there with the steps so far.
        let mut ways =
            Vec::from_iter((0..SIDE * SIDE).map(|at| u64::from(is_edge(at / SIDE, at % SIDE))));
        let mut next = ways.clone();
        for _ in 0..STEPS {
            for row in 1..SIDE - 1 {
                for at in row * SIDE + 1..(row + 1) * SIDE - 1 {
                    next[at] =
                        (ways[at - 1] + ways[at + 1] + ways[at - SIDE] + ways[at + SIDE]) % PRIME;
                }
            }
            std::mem::swap(&mut ways, &mut next);
        }
        ways[SIDE / 2 * SIDE + SIDE / 2]
    });
}

/// Right/down paths whose brackets match, where an odd number opens one (LeetCode 2267).
pub fn brackets(bench: &mut Bench) {
    const SIDE: usize = 120;
    let mut grid = Board::random(SIDE, 4).grid;
    // A path of an even number of cells, from an opening bracket to a closing one.
    let (start, end) = ((0, 0), (SIDE - 1, SIDE - 2));
    (grid[start], grid[end]) = (1, 0);
    let board = &Board::of(grid);
    let after =
        |depth: u32, cell: &u32| if cell % 2 == 1 { Some(depth + 1) } else { depth.checked_sub(1) };
    let query = || {
        board.paths(RightDown).start(start).end(end).tracking(
            move |first| after(0, first.value()),
            move |&depth, _, to| after(depth, to.value()),
            |&depth| depth == 0,
        )
    };
    race(bench, "matching brackets", query, || {
        // No deeper path can close all its brackets. The first entry is a border on the left.
        let mut ways = vec![[0; SIDE + 1]; SIDE + 1];
        ways[1][0] = 1;
        for (at, cell) in board.cells.iter().enumerate() {
            let (col, mut sums) = (at % SIDE, [0; SIDE + 1]);
            let (from, to) = if cell % 2 == 1 { (0, 1) } else { (1, 0) };
            for depth in 0..SIDE {
                sums[depth + to] = (ways[col][depth + from] + ways[col + 1][depth + from]) % PRIME;
            }
            ways[col + 1] = sums;
        }
        ways[SIDE - 1][0]
    });
}

/// A queen's ways right and down from corner to corner, among walls (AtCoder ABC 183 E).
pub fn queen(bench: &mut Bench) {
    let board @ Board { side, .. } = &Board::random(1500, 10);
    let query = || board.open_paths(Sliding([(0, 1), (1, 0), (1, 1)])).corner_to_corner();
    race(bench, "queen among walls", query, || {
        // The sums of the counts that can slide on down, and down to the right.
        let (mut above, mut slanted, mut ways) = (vec![0; *side], vec![0; 2 * side], 0);
        above[0] = 1;
        for (row, cells) in board.cells.chunks(*side).enumerate() {
            let (mut left, slanted) = (0, &mut slanted[side - row..]);
            for (col, &cell) in cells.iter().enumerate() {
                ways = if cell == 0 { 0 } else { (left + above[col] + slanted[col]) % PRIME };
                let is_first = row + col == 0;
                for sum in [&mut left, &mut above[col], &mut slanted[col]] {
                    *sum = if cell == 0 || is_first { ways } else { (*sum + ways) % PRIME };
                }
            }
        }
        ways
    });
}

/// Self-avoiding paths of 11 steps from anywhere, among walls (AtCoder ABC 378 D).
pub fn simple_paths(bench: &mut Bench) {
    const STEPS: u64 = 11;
    fn count(board: &Board, is_free: &mut [bool], at: (usize, usize), steps: u64) -> u64 {
        if steps == 0 {
            return 1;
        }
        let mut paths = 0;
        is_free[at.0 * board.side + at.1] = false;
        for (down, right) in AROUND {
            if board.moved(at, (down, right)).is_some_and(|next| is_free[next]) {
                let next = (at.0.wrapping_add_signed(down), at.1.wrapping_add_signed(right));
                paths += count(board, is_free, next, steps - 1);
            }
        }
        is_free[at.0 * board.side + at.1] = true;
        paths
    }
    let board = &Board::random(10, 12);
    let query = || board.open_paths(Orthogonal).self_avoiding().steps(STEPS);
    race(bench, "simple paths of 11 steps", query, || {
        let mut is_free = Vec::from_iter(board.cells.iter().map(|&cell| cell != 0));
        let starts = (0..board.cells.len()).filter(|&cell| board.cells[cell] != 0);
        starts.map(|cell| count(board, &mut is_free, board.at(cell), STEPS)).sum()
    });
}
