//! Dropping the nodes that are too far from the starts or the ends.

use super::{FAR, Graph};
use crate::error::Result;

impl Graph {
    /// The part that walks of at most `limit` steps can use. With `keeps_reverse_steps`, every step
    /// between two nodes that are kept stays, so that two-way steps remain so.
    pub(crate) fn trimmed(self, limit: u64, keeps_reverse_steps: bool) -> Result<Self> {
        let (before, after) = (self.distances_from_starts()?, self.distances_to_ends()?);
        let furthest = |distances: &[u32]| {
            distances.iter().copied().max().filter(|&most| most != FAR).map(u64::from)
        };
        if furthest(&before)
            .zip(furthest(&after))
            .is_some_and(|(before, after)| before + after < limit)
        {
            return Ok(self);
        }
        let fits = |from: u32, steps: u64, to: u32| {
            let (before, after) = (before[from as usize], after[to as usize]);
            before != FAR && after != FAR && u64::from(before) + steps + u64::from(after) <= limit
        };
        self.filtered(
            |node| fits(node, 0, node),
            |from, _, to| keeps_reverse_steps || fits(from, 1, to),
        )
    }
}
