//! What a programmer would write, or call, without this crate. Each reads the same `Grid<bool>`.

use std::collections::VecDeque;

use gridpaths::{BigUint, Grid};
use num_traits::Zero;
use petgraph::graph::{NodeIndex, UnGraph};

pub type Step = (isize, isize);

/// The cells as a flat list, so that no baseline pays for this crate's indexing.
pub struct Board {
    side: usize,
    open: Vec<bool>,
}

impl Board {
    pub fn of(grid: &Grid<bool>) -> Self {
        Self { side: grid.rows(), open: grid.iter().map(|(_, &open)| open).collect() }
    }

    /// The cells one of `moves` away from `(row, col)`, walls too.
    #[inline(always)]
    fn around<const N: usize>(
        &self,
        row: usize,
        col: usize,
        moves: [Step; N],
        mut visit: impl FnMut(usize),
    ) {
        for (down, right) in moves {
            let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            if row < self.side && col < self.side {
                visit(row * self.side + col);
            }
        }
    }

    /// Two layers; `update` sets an open cell from the layer before.
    #[inline(always)]
    fn layers<N: Clone + From<u8>>(
        &self,
        steps: u64,
        update: impl Fn(&mut N, usize, usize, &[N]),
    ) -> Vec<N> {
        let mut layer: Vec<N> = self.open.iter().map(|&open| u8::from(open).into()).collect();
        let mut next = layer.clone();
        for _ in 0..steps {
            for row in 0..self.side {
                for col in 0..self.side {
                    if self.open[row * self.side + col] {
                        update(&mut next[row * self.side + col], row, col, &layer);
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
        }
        layer
    }

    /// The textbook loop, with one `%` for each cell.
    pub fn walks_mod<const N: usize>(
        &self,
        moves: impl Fn() -> [Step; N],
        steps: u64,
        modulus: u64,
    ) -> u64 {
        let last = self.layers(steps, |count: &mut u64, row, col, layer| {
            let mut sum = 0;
            self.around(row, col, moves(), |cell| sum += layer[cell]);
            *count = sum % modulus;
        });
        last.iter().sum::<u64>() % modulus
    }

    /// `BigUint +=` in place.
    pub fn walks<const N: usize>(&self, moves: impl Fn() -> [Step; N], steps: u64) -> BigUint {
        let last = self.layers(steps, |count: &mut BigUint, row, col, layer| {
            count.set_zero();
            self.around(row, col, moves(), |cell| *count += &layer[cell]);
        });
        last.iter().sum()
    }

    /// One row of counts; `add` adds the cell on the left to the one from above.
    #[inline(always)]
    pub fn right_down<N: Clone + Zero + From<u8>>(&self, add: impl Fn(&mut N, &N)) -> N {
        let mut counts = vec![N::zero(); self.side];
        counts[0] = 1.into();
        for open in self.open.chunks(self.side) {
            for (col, &open) in open.iter().enumerate() {
                let (left, here) = counts.split_at_mut(col);
                match left.last() {
                    _ if !open => here[0].set_zero(),
                    Some(left) => add(&mut here[0], left),
                    None => {}
                }
            }
        }
        counts.swap_remove(self.side - 1)
    }

    pub fn right_down_by_pathfinding(&self) -> usize {
        let is_open = |&(row, col): &(usize, usize)| {
            row < self.side && col < self.side && self.open[row * self.side + col]
        };
        let successors = |&(row, col): &(usize, usize)| {
            [(row, col + 1), (row + 1, col)].into_iter().filter(is_open)
        };
        pathfinding::prelude::count_paths((0, 0), successors, |&cell| {
            cell == (self.side - 1, self.side - 1)
        })
    }

    pub fn simple_paths_by_petgraph(&self) -> usize {
        let mut edges = Vec::new();
        for cell in (0..self.open.len()).filter(|&cell| self.open[cell]) {
            self.around(cell / self.side, cell % self.side, [(0, 1), (1, 0)], |to| {
                edges.extend(self.open[to].then_some((cell as u32, to as u32)))
            });
        }
        let (graph, last) =
            (UnGraph::<(), ()>::from_edges(edges), NodeIndex::new(self.open.len() - 1));
        petgraph::algo::all_simple_paths::<Vec<_>, _, foldhash::fast::FixedState>(
            &graph,
            0.into(),
            last,
            0,
            None,
        )
        .count()
    }

    /// A breadth-first search that carries counts.
    pub fn shortest_mod(&self, modulus: u64) -> u64 {
        let (mut distances, mut counts) =
            (vec![u32::MAX; self.open.len()], vec![0; self.open.len()]);
        (distances[0], counts[0]) = (0, 1);
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((row, col)) = queue.pop_front() {
            let (distance, count) =
                (distances[row * self.side + col], counts[row * self.side + col]);
            for (down, right) in ORTHOGONAL {
                let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
                if row < self.side && col < self.side && self.open[row * self.side + col] {
                    let to = row * self.side + col;
                    if distances[to] == u32::MAX {
                        distances[to] = distance + 1;
                        queue.push_back((row, col));
                    }
                    if distances[to] == distance + 1 {
                        counts[to] = (counts[to] + count) % modulus;
                    }
                }
            }
        }
        counts[self.open.len() - 1]
    }

    /// It only finds the cells, and counts no paths.
    pub fn reach_by_pathfinding(&self) -> usize {
        let is_open = |&(row, col): &(usize, usize)| {
            row < self.side && col < self.side && self.open[row * self.side + col]
        };
        let successors = |&(row, col): &(usize, usize)| {
            ORTHOGONAL
                .map(|(down, right)| {
                    (row.wrapping_add_signed(down), col.wrapping_add_signed(right))
                })
                .into_iter()
                .filter(is_open)
        };
        pathfinding::prelude::bfs_reach((0, 0), successors).count()
    }
}

pub const ORTHOGONAL: [Step; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
pub const KING: [Step; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
pub const KNIGHT: [Step; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
