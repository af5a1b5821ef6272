//! Counting self-avoiding paths on at most 64 cells, with each set of cells in one word.

use super::course::Course;
use crate::error::Result;
use crate::limits::Budget;
use crate::problem::Lengths;

/// With fewer cells than this left, a flood fill costs more than the dead ends that it finds.
const WORTH_A_FLOOD: usize = 10;

pub(super) fn suits(course: &Course<'_>) -> bool {
    course.is_plain() && course.self_avoiding && course.graph.len() <= 64
}

/// A course's graph as sets of bits, with a bit for each node.
pub(super) struct Bitboard {
    cells: usize,
    successors: [u64; 64],
    /// For each byte of a set and each value of it, the nodes with a step into those eight.
    predecessors: Box<[[u64; 256]; 8]>,
    /// The nodes that stand on later cells than each.
    later: [u64; 64],
    /// For each number of steps taken, the nodes that are near enough to an end.
    in_time: [u64; 65],
    ends: u64,
    lengths: Lengths,
    closed: bool,
}

impl Bitboard {
    pub(super) fn new(course: &Course<'_>) -> Self {
        let graph = &course.graph;
        let set = |test: &dyn Fn(u32) -> bool| {
            graph.nodes().filter(|&node| test(node)).fold(0, |set, node| set | 1 << node)
        };
        let (mut successors, mut into, mut later) = ([0; 64], [0; 64], [0; 64]);
        for (from, to) in graph.steps().pairs() {
            successors[from as usize] |= 1 << to;
            into[to as usize] |= 1 << from;
        }
        for node in graph.nodes().filter(|_| course.closed) {
            later[node as usize] = set(&|other| graph.pos(other) > graph.pos(node));
        }
        let mut predecessors = Box::new([[0; 256]; 8]);
        for (table, into) in predecessors.iter_mut().zip(into.chunks(8)) {
            for byte in 1..256usize {
                table[byte] = table[byte & (byte - 1)] | into[byte.trailing_zeros() as usize];
            }
        }
        Self {
            cells: graph.len(),
            successors,
            predecessors,
            later,
            in_time: std::array::from_fn(|taken| {
                set(&|node| course.horizon.allows(node, taken as u64))
            }),
            ends: set(&|node| graph.is_end(node)),
            lengths: course.lengths,
            closed: course.closed,
        }
    }

    /// The number of paths that begin with `prefix` and are longer.
    pub(super) fn count_longer(&self, prefix: &[u32], budget: &Budget) -> Result<u64> {
        let (first, last) = (prefix[0] as usize, prefix[prefix.len() - 1] as usize);
        let unused = prefix.iter().fold(u64::MAX, |free, node| free & !(1 << node));
        match prefix.get(1) {
            _ if !self.closed => self.count_from(last, prefix.len(), unused, self.ends, budget),
            // A cycle is listed from its least cell, and ends on a later neighbour than it begins with.
            Some(&second) => {
                let ends = self.successors[first] & self.later[second as usize];
                self.count_from(last, prefix.len(), unused & self.later[first], ends, budget)
            }
            None => {
                let seconds = (0..64)
                    .filter(|node| (self.successors[first] & self.later[first]) >> node & 1 == 1);
                seconds.map(|second| self.count_longer(&[prefix[0], second], budget)).sum()
            }
        }
    }

    /// The ways on from `head`, the last of `used` cells, through `free` to one of `ends`.
    fn count_from(
        &self,
        head: usize,
        used: usize,
        mut free: u64,
        ends: u64,
        budget: &Budget,
    ) -> Result<u64> {
        let (least, mut pace) = (self.lengths.min() as usize, budget.pace());
        // The forks on the way here: their untried cells, what was free, and the steps to those cells.
        let mut forks = [(0u64, 0u64, 0usize); 64];
        let (mut depth, mut total) = (0, 0);
        let (mut steps, mut untried) = (used, self.successors[head] & free & self.in_time[used]);
        loop {
            if untried == 0 {
                if depth == 0 {
                    return Ok(total);
                }
                depth -= 1;
                (untried, free, steps) = forks[depth % 64];
                pace.tick(4)?;
            }
            let cell = untried.trailing_zeros() as usize % 64;
            untried &= untried - 1;
            forks[depth % 64] = (untried, free, steps);
            depth += usize::from(untried != 0);

            free &= !(1 << cell);
            total += ends >> cell & u64::from(steps >= least);
            steps += 1;
            untried = if free & ends == 0 {
                0
            } else {
                self.successors[cell] & free & self.in_time[steps]
            };
            if self.cells - steps >= WORTH_A_FLOOD && untried & untried.wrapping_sub(1) != 0 {
                free = self.leading_to(ends & free, free);
                untried &= free;
                if least > steps && steps + (free.count_ones() as usize) <= least {
                    untried = 0;
                }
            }
        }
    }

    /// The cells of `free` from which one of `goals` can be reached within `free`.
    #[inline]
    fn leading_to(&self, goals: u64, free: u64) -> u64 {
        let mut reached = goals;
        loop {
            let tables = self.predecessors.iter().zip(reached.to_le_bytes());
            let wider =
                tables.fold(reached, |wider, (table, byte)| wider | table[byte as usize]) & free;
            if wider == reached {
                return reached;
            }
            reached = wider;
        }
    }
}
