//! A square of random numbers, and the searches that a solver has ready.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridpaths::{Grid, Moves, Query};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::side_by_side::boards::{Step, one_thread};

/// Clockwise from the right.
pub const AROUND: [Step; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// The same numbers twice: as a flat list for the loops, and as a grid.
pub struct Board {
    pub side: usize,
    pub cells: Vec<u32>,
    pub grid: Grid<u32>,
}

impl Board {
    /// The numbers are below a bound. Where a task has walls they are the zeros, so none is near the first
    /// corner or the last.
    pub fn random(side: usize, below: u32) -> Self {
        let mut rng = StdRng::seed_from_u64(side as u64);
        let grid = Grid::from_fn(side, side, |pos| {
            let is_near = pos.row.max(pos.col) < 3 || pos.row.min(pos.col) + 3 >= side;
            rng.random_range(u32::from(is_near)..below)
        });
        Self::of(grid.unwrap())
    }

    pub fn of(grid: Grid<u32>) -> Self {
        Self { side: grid.rows(), cells: grid.iter().map(|(_, &cell)| cell).collect(), grid }
    }

    pub fn paths<'a>(&'a self, moves: impl Moves<u32> + 'a) -> Query<'a, u32> {
        self.grid.paths(moves).limits(one_thread())
    }

    pub fn open_paths<'a>(&'a self, moves: impl Moves<u32> + 'a) -> Query<'a, u32> {
        self.paths(moves).passable(|&cell| cell != 0)
    }

    /// The row and column of a cell, by its place in the list.
    #[inline(always)]
    pub fn at(&self, cell: usize) -> (usize, usize) {
        (cell / self.side, cell % self.side)
    }

    /// The place of the cell that a move leads to.
    #[inline(always)]
    pub fn moved(&self, (row, col): (usize, usize), (down, right): Step) -> Option<usize> {
        let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
        (row < self.side && col < self.side).then(|| row * self.side + col)
    }

    #[inline(always)]
    pub fn open(&self, at: (usize, usize), step: Step) -> Option<usize> {
        self.moved(at, step).filter(|&cell| self.cells[cell] != 0)
    }
}

/// Dijkstra's search, on a binary heap.
pub struct Dijkstra {
    least: Vec<u32>,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Dijkstra {
    pub fn new(states: usize) -> Self {
        Self { least: vec![u32::MAX; states], heap: BinaryHeap::new() }
    }

    #[inline(always)]
    pub fn offer(&mut self, state: usize, cost: u32) {
        if cost < self.least[state] {
            self.least[state] = cost;
            self.heap.push(Reverse((cost, state as u32)));
        }
    }

    /// The cheapest state that is not yet settled, and its cost.
    #[inline(always)]
    pub fn settle(&mut self) -> Option<(usize, u32)> {
        std::iter::from_fn(|| self.heap.pop())
            .map(|Reverse((cost, state))| (state as usize, cost))
            .find(|&(state, cost)| cost == self.least[state])
    }
}
