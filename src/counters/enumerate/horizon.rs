//! Whether a walk can still finish with an allowed length.

use crate::error::Result;
use crate::limits::{Budget, Buffer};
use crate::problem::Graph;

/// For each node and number of steps taken, whether some walk from there ends in time.
pub(super) struct Horizon {
    to_end: Buffer<u32>,
    least: u64,
    most: u64,
    /// A set of bits for each number of steps short of the least, from 0: the nodes that can
    /// finish. Sets that repeat every second step are stored only until they do.
    early: Buffer<u64>,
    words: usize,
}

impl Horizon {
    pub(super) fn new(graph: &Graph, least: u64, most: u64, budget: &Budget) -> Result<Self> {
        let (to_end, words) = (graph.distances_to_ends(budget)?, graph.len().div_ceil(64));
        let mut horizon = Self { to_end, least, most, early: Buffer::new(budget), words };
        if least == 0 || least > most || words == 0 {
            horizon.least = 0;
            return Ok(horizon);
        }
        let mut pace = budget.pace();
        for short in 0..=least {
            let first = horizon.early.len();
            horizon.early.resize(first + words, 0)?;
            for node in graph.nodes() {
                pace.tick(2)?;
                let finishes = match short {
                    0 => horizon.allows(node, least),
                    _ => graph.successors(node).iter().any(|&to| horizon.holds(first - words, to)),
                };
                horizon.early[first + node as usize / 64] |= u64::from(finishes) << (node % 64);
            }
            if short >= 2 && horizon.early[first..] == horizon.early[first - 2 * words..][..words] {
                break;
            }
        }
        Ok(horizon)
    }

    /// Whether a walk that is on `node` after `taken` steps can finish.
    #[inline]
    pub(super) fn allows(&self, node: u32, taken: u64) -> bool {
        if taken >= self.least {
            return taken + self.to_end(node) <= self.most;
        }
        let (short, last) = (self.least - taken, (self.early.len() / self.words - 1) as u64);
        let set = if short <= last { short } else { last - (short - last) % 2 };
        self.holds(set as usize * self.words, node)
    }

    /// The fewest steps from `node` to an end.
    #[inline]
    pub(super) fn to_end(&self, node: u32) -> u64 {
        self.to_end[node as usize].into()
    }

    fn holds(&self, first_word: usize, node: u32) -> bool {
        self.early[first_word + node as usize / 64] >> (node % 64) & 1 == 1
    }
}
