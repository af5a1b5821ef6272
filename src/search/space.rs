//! The graph in which paths are sought, and what is known before the search begins.

use std::sync::Arc;

use crate::error::Result;
use crate::graph::{Csr, Graph};
use crate::lengths::Lengths;
use crate::limits::Buffer;

/// A number that a propagator keeps for each path. Backtracking restores its earlier values.
#[derive(Clone, Copy)]
pub(super) struct Variable(pub(super) usize);

/// A cycle is listed from its least cell, and a family as one path that jumps from pair to pair.
pub(super) struct Space {
    pub(super) graph: Arc<Graph>,
    pub(super) predecessors: Csr,
    /// The fewest steps from each node to an end.
    pub(super) to_end: Buffer<u32>,
    /// The nodes on which a path may begin, in order.
    pub(super) starts: Buffer<u32>,
    /// The steps of a path as it is listed: with a family's jumps, and without a cycle's last step.
    pub(super) lengths: Lengths,
    pub(super) jumps: u64,
    pub(super) self_avoiding: bool,
    pub(super) closed: bool,
    /// Whether each cycle is walked in both directions, for a test on the path to see.
    pub(super) both_ways: bool,
    /// Whether some nodes must be visited.
    pub(super) requires_nodes: bool,
    /// The value of each [`Variable`] on the empty path.
    pub(super) variables: Buffer<u32>,
}

impl Space {
    /// The space of all the walks of some lengths in a graph.
    pub(super) fn new(graph: &Arc<Graph>, lengths: Lengths) -> Result<Self> {
        let starts = if lengths.is_empty() { &[] } else { graph.starts() };
        let predecessors = graph.steps().reversed()?;
        Ok(Self {
            graph: Arc::clone(graph),
            to_end: predecessors.distances(graph.end_nodes())?,
            predecessors,
            starts: Buffer::collect(starts.iter().copied())?,
            lengths,
            jumps: 0,
            self_avoiding: false,
            closed: false,
            both_ways: false,
            requires_nodes: false,
            variables: Buffer::new(),
        })
    }

    pub(super) fn add_variable(&mut self, value: u32) -> Result<Variable> {
        self.variables.push(value).map(|()| Variable(self.variables.len() - 1))
    }

    /// Whether a walk that is on `node` after `taken` steps can reach an end in time.
    #[inline]
    pub(super) fn is_in_time(&self, node: u32, taken: u64) -> bool {
        taken + u64::from(self.to_end[node as usize]) <= self.lengths.limit()
    }

    /// Whether every path is self-avoiding and so long that it has every node.
    pub(super) fn covers_all(&self) -> bool {
        self.self_avoiding && self.lengths.min().saturating_add(1) >= self.graph.len() as u64
    }

    /// The length of a path that is listed with so many steps.
    pub(super) fn length(&self, listed: u64) -> u64 {
        listed + u64::from(self.closed) - self.jumps
    }
}
