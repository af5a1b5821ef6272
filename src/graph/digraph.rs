//! The graph type.

use std::fmt;
use std::ops::Range;

use super::csr::Csr;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner, tick};

/// A directed graph with starts and ends, whose nodes stand on cells.
///
/// Nodes are numbered from 0. Several may stand on one cell: they differ in what is remembered of
/// the path so far. Every node lies on a walk from a start to an end.
/// See [`Problem::walks`](crate::Problem::walks).
///
/// # Panics
/// A method that takes a node panics if there is no such node.
pub struct Graph {
    pub(super) positions: Buffer<Pos>,
    pub(super) steps: Csr,
    pub(super) starts: Buffer<u32>,
    pub(super) ends: Buffer<bool>,
    /// The state of the rules' automata at each node. It is empty if they have not been folded in.
    pub(crate) states: Buffer<u32>,
    /// If walks are counted by a key of their last state, the number of each node's key. These are set
    /// last, as a graph that is derived from this one has none.
    pub(crate) keys: Buffer<u32>,
    /// It may be `true` if each step comes with its reverse. A graph that is derived from this one forgets it.
    pub(crate) is_two_way: bool,
}

impl Graph {
    /// The number of nodes.
    #[must_use]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no nodes, and so no paths.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The nodes on which a walk may start, in the order of their positions.
    #[must_use]
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The nodes one step on from `node`, in the order of their positions.
    #[inline]
    #[must_use]
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.steps[node]
    }

    /// Whether a walk may end on `node`.
    #[inline]
    #[must_use]
    pub fn is_end(&self, node: u32) -> bool {
        self.ends[node as usize]
    }

    /// The cell on which `node` stands.
    #[inline]
    #[must_use]
    pub fn pos(&self, node: u32) -> Pos {
        self.positions[node as usize]
    }

    pub(crate) fn is_start(&self, node: u32) -> bool {
        self.place_among(&self.starts, node).is_some()
    }

    pub(crate) fn state(&self, node: u32) -> Option<u32> {
        self.states.get(node as usize).copied()
    }

    pub(crate) fn key(&self, node: u32) -> Option<u32> {
        self.keys.get(node as usize).copied()
    }

    pub(crate) fn nodes(&self) -> Range<u32> {
        0..self.len() as u32
    }

    pub(crate) fn steps(&self) -> &Csr {
        &self.steps
    }

    /// The most steps that leave a node.
    pub(crate) fn degree(&self) -> usize {
        self.nodes().map(|node| self.successors(node).len()).max().unwrap_or(0)
    }

    pub(crate) fn end_nodes(&self) -> impl Iterator<Item = u32> + Clone {
        self.nodes().filter(|&node| self.is_end(node))
    }

    /// The end, if there is just one.
    pub(crate) fn only_end(&self) -> Option<u32> {
        let mut ends = self.end_nodes();
        ends.next().filter(|_| ends.next().is_none())
    }

    /// The cells. If each has just one node, its number is that node.
    pub(crate) fn cells(&self) -> Result<Interner<Pos>> {
        let mut cells = Interner::with_capacity(self.len())?;
        tick(6 * self.len())?;
        self.positions.iter().try_for_each(|&pos| cells.intern(pos).map(drop))?;
        Ok(cells)
    }

    pub(crate) fn has_step(&self, from: u32, to: u32) -> bool {
        self.step_between(from, to).is_some()
    }

    /// The number of the step from one node to another, if there is one.
    pub(crate) fn step_between(&self, from: u32, to: u32) -> Option<usize> {
        Some(self.steps.range(from).start + self.place_among(self.successors(from), to)?)
    }

    /// Where `node` is among `nodes`, which are in the order of their positions.
    fn place_among(&self, nodes: &[u32], node: u32) -> Option<usize> {
        let place = nodes.binary_search_by_key(&self.pos(node), |&other| self.pos(other));
        place.ok().filter(|&place| nodes[place] == node)
    }

    /// For each node, those with a step to it.
    pub(crate) fn predecessors(&self) -> Result<Csr> {
        if self.is_two_way { self.steps.copy() } else { self.steps.reversed() }
    }

    /// The fewest steps from each node to an end, or [`FAR`](super::FAR).
    pub(crate) fn distances_to_ends(&self) -> Result<Buffer<u32>> {
        if self.ends.iter().all(|&is_end| is_end) {
            return Buffer::filled(self.len(), 0);
        }
        self.predecessors()?.distances(self.end_nodes())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("nodes", &self.len())
            .field("steps", &self.steps.items().len())
            .finish_non_exhaustive()
    }
}
