//! Growing a graph breadth first.

use super::{Csr, Graph};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};

/// A graph under construction. Add the starts, then give each [`next_node`](Self::next_node) its
/// steps, adding their targets as they are found.
pub(crate) struct Builder {
    pub(crate) graph: Graph,
    /// The nodes that have had their turn, and that at hand.
    begun: usize,
    /// The steps that walks may still take from the node at hand.
    steps_left: u64,
    /// The first node that is one step further from the starts than the node at hand.
    next_depth_from: Option<usize>,
}

impl Builder {
    /// For walks of at most `limit` steps.
    pub(crate) fn new(limit: u64) -> Result<Self> {
        let (positions, starts, ends, states, keys) = Default::default();
        let graph =
            Graph { positions, steps: Csr::new()?, starts, ends, states, keys, is_two_way: false };
        Ok(Self { graph, begun: 0, steps_left: limit, next_depth_from: None })
    }

    /// Either every node has a state, or none has.
    #[inline(always)]
    pub(crate) fn add_node(&mut self, pos: Pos, is_end: bool, state: Option<u32>) -> Result<u32> {
        self.graph.positions.push(pos)?;
        self.graph.ends.push(is_end)?;
        state.map_or(Ok(()), |state| self.graph.states.push(state))?;
        tick(4)?;
        Buffer::<Pos>::number(self.graph.len() - 1)
    }

    /// Adds a step from the node at hand. Before there is one, it adds a start.
    #[inline(always)]
    pub(crate) fn add_step(&mut self, to: u32) -> Result<()> {
        tick(1)?;
        if self.begun == 0 { self.graph.starts.push(to) } else { self.graph.steps.push(to) }
    }

    /// Moves on to the next node whose steps are still to be added.
    #[inline(always)]
    pub(crate) fn next_node(&mut self) -> Result<Option<u32>> {
        let (node, len) = (self.begun, self.graph.len());
        if node == len {
            return Ok(None);
        }
        if node == *self.next_depth_from.get_or_insert(len) {
            self.steps_left = self.steps_left.saturating_sub(1);
            self.next_depth_from = Some(len);
        }
        if node > 0 {
            self.graph.steps.end_row()?;
        }
        self.begun += 1;
        tick(16).map(|()| Some(node as u32))
    }

    /// Whether a walk can be on the node at hand with a step to spare.
    pub(crate) fn may_step(&self) -> bool {
        self.steps_left > 0
    }

    pub(crate) fn finish(mut self) -> Result<Graph> {
        (self.graph.steps.rows()..self.graph.len()).try_for_each(|_| self.graph.steps.end_row())?;
        Ok(self.graph)
    }

    /// Finishes a graph that was grown from its ends: each step was added from its target to its
    /// source, and in no order.
    pub(crate) fn finish_backwards(self, starts: Buffer<u32>) -> Result<Graph> {
        let mut graph = self.finish()?;
        (graph.starts, graph.steps) = (starts, graph.steps.reversed()?);
        let pos = |&node: &u32| graph.positions[node as usize];
        graph.starts.sort_unstable_by_key(pos);
        for node in 0..graph.positions.len() as u32 {
            tick(2 * graph.steps[node].len())?;
            graph.steps.row_mut(node).sort_unstable_by_key(pos);
        }
        Ok(graph)
    }
}
