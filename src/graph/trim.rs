//! Dropping nodes and steps from a graph.

use super::{Builder, FAR, Graph};
use crate::error::Result;
use crate::limits::Buffer;

impl Graph {
    /// The part that walks of at most `limit` steps can use. With `keeps_reverse_steps`, every step
    /// between two nodes that are kept stays, so that two-way steps remain so.
    pub(crate) fn trimmed(self, limit: u64, keeps_reverse_steps: bool) -> Result<Self> {
        let before = self.steps.distances(self.starts.iter().copied())?;
        let after = self.distances_to_ends()?;
        let fits = |before: u32, steps: u64, after: u32| {
            before != FAR && after != FAR && u64::from(before) + steps + u64::from(after) <= limit
        };
        let furthest = |distances: &[u32]| distances.iter().copied().max().unwrap_or(0);
        if fits(furthest(&before), 1, furthest(&after)) {
            return Ok(self);
        }
        self.filtered(
            |node| fits(before[node as usize], 0, after[node as usize]),
            |from, _, to| keeps_reverse_steps || fits(before[from as usize], 1, after[to as usize]),
        )
    }

    /// The nodes and steps that pass the tests. A step is shown as its source, number and target.
    pub(super) fn filtered(
        &self,
        keeps_node: impl Fn(u32) -> bool,
        keeps_step: impl Fn(u32, usize, u32) -> bool,
    ) -> Result<Self> {
        let (mut builder, mut numbers) =
            (Builder::new(u64::MAX)?, Buffer::filled(self.len(), FAR)?);
        for node in self.nodes().filter(|&node| keeps_node(node)) {
            numbers[node as usize] =
                builder.add_node(self.pos(node), self.is_end(node), self.state(node))?;
        }
        let kept = |node: u32| Some(numbers[node as usize]).filter(|&new| new != FAR);
        self.starts.iter().copied().filter_map(kept).try_for_each(|it| builder.add_step(it))?;
        for from in self.nodes().filter(|&node| kept(node).is_some()) {
            builder.next_node()?;
            let steps = self.steps.leaving(from).filter(|&(step, to)| keeps_step(from, step, to));
            steps.filter_map(|(_, to)| kept(to)).try_for_each(|to| builder.add_step(to))?;
        }
        builder.finish()
    }
}
