//! The trait of the propagators.

use super::masks::Masks;
use crate::error::Result;
use crate::search::path::Path;

/// What is left of a path after some node, at the least.
pub(crate) struct Remainder {
    pub(crate) steps: u64,
    /// The node to which those steps lead. A cycle has yet to get back from there.
    pub(super) last: u32,
    /// Whether those steps take in every node that must be visited.
    pub(crate) is_direct: bool,
}

impl Remainder {
    /// What the `propagators` know to be left once `path` has entered `next`.
    #[inline(always)]
    pub(crate) fn of(propagators: &[Box<dyn Propagator>], path: &Path, next: u32) -> Self {
        let steps = path.space.to_end[next as usize].into();
        let mut remainder = Self { steps, last: next, is_direct: true };
        propagators.iter().for_each(|it| it.tighten(path, next, &mut remainder));
        if path.space.closed {
            let first = path.cells.first().copied().unwrap_or_else(|| path.space.graph.pos(next));
            remainder.steps += path.space.steps_back(remainder.last, first);
        }
        remainder
    }
}

/// A constraint on paths. `admits` and `accepts` must enforce it exactly, together with any starts,
/// lengths and layers that it has narrowed in the space. The other methods only save time.
///
/// Threads share one propagator. What it must remember of a path is in that path's
/// [variables](crate::search::space::Variable), so it undoes nothing and may be interrupted anywhere.
pub(crate) trait Propagator: Send + Sync {
    /// Whether `path`, which has just entered its head, may still be completed.
    fn admits(&self, _path: &mut Path) -> Result<bool> {
        Ok(true)
    }

    /// Whether `path`, which it has admitted, may end here.
    fn accepts(&self, _path: &Path) -> bool {
        true
    }

    /// Adds what it knows to be left once `path` has entered `next`.
    fn tighten(&self, _path: &Path, _next: u32, _remainder: &mut Remainder) {}

    /// Whether the first `len` nodes of `path` cannot be extended, given that only the nodes
    /// `reached` can follow them. This is seldom asked, and may take linear time.
    fn is_cut_off(&self, _path: &Path, _len: usize, _reached: &[u32]) -> Result<bool> {
        Ok(false)
    }

    /// Whether the graph and the lengths imply the constraint, so that a count may ignore it.
    fn is_implied(&self) -> bool {
        false
    }

    /// Whether every symmetry of the graph keeps the constraint.
    fn is_symmetric(&self) -> bool {
        self.is_implied()
    }

    /// Adds the constraint to the masks of a bitboard, and says whether they can express it.
    fn add_to(&self, _masks: &mut Masks) -> bool {
        false
    }
}
