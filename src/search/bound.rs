//! Whether a walk can still finish with an allowed length.

use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::limits::{Buffer, tick};

/// For each node and number of steps taken, whether some walk from there ends in time.
pub(super) struct LengthBound {
    to_end: Buffer<u32>,
    least: u64,
    most: u64,
    /// A set of bits for each number of steps short of the least, from 0: the nodes that can
    /// finish. Sets that repeat every second step are stored only until they do.
    early: Buffer<u64>,
    words: usize,
}

impl LengthBound {
    /// For walks of `least` to `most` steps. With 0 for `least`, it looks only at distances.
    pub(super) fn new(graph: &Graph, least: u64, most: u64) -> Result<Self> {
        let (to_end, words) = (graph.distances_to_ends()?, graph.len().div_ceil(64));
        let mut bound = Self { to_end, least, most, early: Buffer::new(), words };
        if least == 0 || least > most || words == 0 {
            bound.least = 0;
            return Ok(bound);
        }
        for short in 0..=least {
            let first = bound.early.len();
            bound.early.resize(first + words, 0)?;
            for node in graph.nodes() {
                tick(2)?;
                let finishes = match short {
                    0 => bound.allows(node, least),
                    _ => graph.successors(node).iter().any(|&to| bound.holds(first - words, to)),
                };
                bound.early[first + node as usize / 64] |= u64::from(finishes) << (node % 64);
            }
            if short >= 2 && bound.early[first..] == bound.early[first - 2 * words..][..words] {
                break;
            }
        }
        Ok(bound)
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

/// How far a step of a graph goes at most. That bounds the steps between any two cells without a
/// table, as a cycle needs for the way back to whichever cell it began on.
pub(super) struct Stride {
    along_an_axis: usize,
    along_both: usize,
}

impl Stride {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut stride = Self { along_an_axis: 1, along_both: 1 };
        for (from, to) in graph.steps().pairs() {
            let (along_an_axis, along_both) = gaps(graph.pos(from), graph.pos(to));
            stride.along_an_axis = stride.along_an_axis.max(along_an_axis);
            stride.along_both = stride.along_both.max(along_both);
        }
        stride
    }

    #[inline]
    pub(super) fn fewest_steps(&self, from: Pos, to: Pos) -> u64 {
        let (along_an_axis, along_both) = gaps(from, to);
        along_an_axis.div_ceil(self.along_an_axis).max(along_both.div_ceil(self.along_both)) as u64
    }
}

/// The Chebyshev and Manhattan distances.
#[inline]
fn gaps(from: Pos, to: Pos) -> (usize, usize) {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    (rows.max(cols), rows.saturating_add(cols))
}
