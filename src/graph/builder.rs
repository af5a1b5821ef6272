//! Growing a graph breadth first.

use super::{Graph, Steps};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};

/// A graph under construction. Add the starts, then give each [`next_node`](Self::next_node) its
/// steps, adding their targets as they are found.
pub(crate) struct Builder {
    graph: Graph,
    /// The steps that walks may still take from the node at hand.
    steps_left: u64,
    /// The first node that is one step further from the starts than the node at hand.
    next_depth_from: Option<usize>,
    next: usize,
}

impl Builder {
    /// For walks of at most `limit` steps, each of which has `costs` costs.
    pub(crate) fn new(costs: usize, limit: u64) -> Result<Self> {
        let graph = Graph {
            positions: Buffer::new(),
            steps: Steps::new()?,
            starts: Buffer::new(),
            ends: Buffer::new(),
            costs: (0..costs).map(|_| Buffer::new()).collect(),
            keys: Buffer::new(),
            states: Buffer::new(),
        };
        Ok(Self { graph, steps_left: limit, next_depth_from: None, next: 0 })
    }

    pub(crate) fn len(&self) -> usize {
        self.graph.len()
    }

    pub(crate) fn pos(&self, node: u32) -> Pos {
        self.graph.pos(node)
    }

    #[inline]
    pub(crate) fn add_node(&mut self, pos: Pos, is_end: bool) -> Result<u32> {
        let node = Buffer::<Pos>::number(self.len())?;
        self.graph.positions.push(pos)?;
        self.graph.ends.push(is_end)?;
        tick(4)?;
        Ok(node)
    }

    /// Gives the latest node its key. Either every node has one, or none has.
    #[inline]
    pub(crate) fn add_key(&mut self, key: Option<u32>) -> Result<()> {
        key.map_or(Ok(()), |key| self.graph.keys.push(key))
    }

    /// Gives the latest node its state. Either every node has one, or none has.
    #[inline]
    pub(super) fn add_state(&mut self, state: u32) -> Result<()> {
        self.graph.states.push(state)
    }

    pub(crate) fn add_start(&mut self, node: u32) -> Result<()> {
        self.graph.starts.push(node)
    }

    /// Moves on to the next node whose steps are still to be added.
    #[inline]
    pub(crate) fn next_node(&mut self) -> Result<Option<u32>> {
        let (node, len) = (self.next, self.len());
        if node == len {
            return Ok(None);
        }
        if node == *self.next_depth_from.get_or_insert(len) {
            self.steps_left = self.steps_left.saturating_sub(1);
            self.next_depth_from = Some(len);
        }
        self.begin_steps()?;
        tick(16)?;
        Ok(Some(node as u32))
    }

    /// Whether a walk can be on the node at hand with a step to spare.
    pub(crate) fn may_step(&self) -> bool {
        self.steps_left > 0
    }

    /// Adds a step from the node at hand.
    #[inline]
    pub(crate) fn add_step(&mut self, to: u32, costs: impl IntoIterator<Item = u64>) -> Result<()> {
        for (list, cost) in self.graph.costs.iter_mut().zip(costs) {
            list.push(cost)?;
        }
        tick(1 + 2 * self.graph.costs.len())?;
        self.graph.steps.push(to)
    }

    pub(crate) fn finish(mut self) -> Result<Graph> {
        while self.next <= self.len() {
            self.begin_steps()?;
        }
        Ok(self.graph)
    }

    /// Finishes a graph that was grown from its ends: each step was added from its target to its
    /// source, and in no order. There are no costs.
    pub(crate) fn finish_backwards(self) -> Result<Graph> {
        let mut graph = self.finish()?;
        graph.steps = graph.steps.reversed()?;
        let positions = &graph.positions;
        graph.starts.sort_unstable_by_key(|&node| positions[node as usize]);
        for node in 0..positions.len() as u32 {
            let steps = graph.steps.numbers(node);
            tick(2 * steps.len())?;
            graph.steps.row_mut(node).sort_unstable_by_key(|&node| positions[node as usize]);
        }
        Ok(graph)
    }

    fn begin_steps(&mut self) -> Result<()> {
        self.next += 1;
        if self.next > 1 { self.graph.steps.end_row() } else { Ok(()) }
    }
}
