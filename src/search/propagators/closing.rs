//! A cycle must get back to its first cell in time.
//!
//! It deduces the fewest steps back from how far one step can go, which needs no table for each
//! first cell. It knows nothing of walls.

use super::interface::{Propagator, Remainder};
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::search::path::Path;

/// The greatest Chebyshev and Manhattan distances that a step covers.
pub(super) struct Closing(usize, usize);

impl Closing {
    pub(super) fn new(graph: &Graph) -> Self {
        let steps = graph.steps().pairs().map(|(from, to)| gaps(graph.pos(from), graph.pos(to)));
        steps.fold(Self(1, 1), |most, step| Self(most.0.max(step.0), most.1.max(step.1)))
    }
}

impl Propagator for Closing {
    fn tighten(&self, path: &Path, next: u32, remainder: &mut Remainder) {
        let graph = &path.space.graph;
        let first = path.cells.first().copied().unwrap_or_else(|| graph.pos(next));
        let (chebyshev, manhattan) = gaps(graph.pos(remainder.last), first);
        let steps = chebyshev.div_ceil(self.0).max(manhattan.div_ceil(self.1));
        // The step onto the first cell is not listed.
        remainder.steps += steps.saturating_sub(1) as u64;
    }

    fn is_implied(&self) -> bool {
        true
    }
}

fn gaps(from: Pos, to: Pos) -> (usize, usize) {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    (rows.max(cols), rows.saturating_add(cols))
}
