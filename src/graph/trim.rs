//! Dropping nodes and steps from a graph.

use super::{Builder, FAR, Graph};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};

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

    /// The part that walks of at most `limit` steps can use, if they pass some cells in order. It has one node on
    /// each cell. Steps are dropped only if there is no time for a detour.
    pub(crate) fn through(self, stops: &[Pos], limit: u64) -> Result<Self> {
        const MOST_STOPS: usize = 64;
        if limit >= self.len() as u64 || stops.len() > MOST_STOPS {
            return Ok(self);
        }
        let (cells, backwards) = (self.cells()?, self.predecessors()?);
        let stops = stops.iter().map(|pos| Vec::from_iter(cells.find(pos)));
        let stops = Vec::from_iter(
            [self.starts.to_vec()].into_iter().chain(stops).chain([self.end_nodes().collect()]),
        );
        // For each step and each node, the fewest steps that it adds to a leg.
        let mut detours = Buffer::filled(self.steps.items().len(), u64::MAX)?;
        let (mut at_node, mut fewest) = (Buffer::filled(self.len(), u64::MAX)?, 0);
        for leg in stops.windows(2) {
            let before = self.steps.distances(leg[0].iter().copied())?;
            let after = backwards.distances(leg[1].iter().copied())?;
            let via = |from: u32, to: u32| {
                u64::from(before[from as usize]) + u64::from(after[to as usize])
            };
            let direct = self.nodes().map(|node| via(node, node)).min().unwrap_or(0);
            tick(detours.len())?;
            for ((from, to), detour) in self.steps.pairs().zip(detours.iter_mut()) {
                *detour = (via(from, to) + 1).saturating_sub(direct).min(*detour);
            }
            self.nodes()
                .zip(at_node.iter_mut())
                .for_each(|(node, it)| *it = (via(node, node) - direct).min(*it));
            fewest += direct;
        }
        let slack = limit.checked_sub(fewest);
        let mut kept = self.filtered(
            |node| Some(at_node[node as usize]) <= slack,
            |_, step, _| slack != Some(0) || detours[step] == 0,
        )?;
        kept.is_two_way = self.is_two_way && slack != Some(0);
        Ok(kept)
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
