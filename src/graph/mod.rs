//! Directed graphs whose nodes stand on cells, and the ways to derive one from another.

mod any_walk;
mod bfs;
mod builder;
mod capped;
mod cell_order;
mod components;
mod csr;
mod dead_ends;
mod growth;
mod lengths;
mod optimal;
mod product;
mod trim;
mod walks;
mod words;

use std::fmt;

pub(crate) use bfs::{FAR, breadth_first, distances};
pub(crate) use builder::Builder;
pub(crate) use cell_order::{CellOrder, sources};
pub(crate) use csr::{Csr, Steps};
pub(crate) use growth::Growth;
pub(crate) use optimal::{Goal, Optimal};
pub(crate) use product::GraphAutomaton;
pub use walks::Walks;

use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;

/// A directed graph with starts and ends, whose nodes stand on cells.
///
/// Nodes are numbered from 0. Several may stand on one cell: they differ in what is remembered of
/// the path so far. Every node lies on a walk from a start to an end.
/// See [`Problem::walks`](crate::Problem::walks).
///
/// # Panics
/// A method that takes a node panics if there is no such node.
pub struct Graph {
    positions: Buffer<Pos>,
    steps: Steps,
    starts: Buffer<u32>,
    ends: Buffer<bool>,
    /// For each objective that is still to be applied, what each step costs or scores.
    costs: Vec<Buffer<u64>>,
    /// If walks are counted by a key of their last state, the key's number for each node.
    keys: Buffer<u32>,
    /// In a [product](Self::product), the automaton's state at each node.
    states: Buffer<u32>,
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
        self.steps.from(node)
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
        let place = self.starts.binary_search_by_key(&self.pos(node), |&start| self.pos(start));
        place.is_ok_and(|place| self.starts[place] == node)
    }

    /// The number of the key under which walks that end on `node` are counted, if there are keys.
    pub(crate) fn key(&self, node: u32) -> Option<u32> {
        self.keys.get(node as usize).copied()
    }

    /// The state that tells `node` from the others on its cell, if this is a product.
    pub(crate) fn state(&self, node: u32) -> Option<u32> {
        self.states.get(node as usize).copied()
    }

    /// For each objective that is still to be applied, what each step costs or scores.
    pub(crate) fn costs(&self) -> &[Buffer<u64>] {
        &self.costs
    }

    pub(crate) fn nodes(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub(crate) fn steps(&self) -> &Steps {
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

    pub(crate) fn has_step(&self, from: u32, to: u32) -> bool {
        self.step_between(from, to).is_some()
    }

    /// The number of the step from one node to another, if there is one.
    pub(crate) fn step_between(&self, from: u32, to: u32) -> Option<usize> {
        let successors = self.successors(from);
        let index = successors.binary_search_by_key(&self.pos(to), |&node| self.pos(node)).ok()?;
        (successors[index] == to).then(|| self.steps.numbers(from).start + index)
    }

    /// The fewest steps from a start to each node, or [`FAR`].
    pub(crate) fn distances_from_starts(&self) -> Result<Buffer<u32>> {
        self.steps.distances(self.starts.iter().copied())
    }

    /// The fewest steps from each node to an end, or [`FAR`].
    pub(crate) fn distances_to_ends(&self) -> Result<Buffer<u32>> {
        let ends = self.end_nodes();
        if ends.clone().count() == self.len() {
            return Buffer::filled(self.len(), 0);
        }
        self.steps.reversed()?.distances(ends)
    }

    /// The nodes and steps that pass the tests. A step is shown as its source, number and target.
    fn filtered(
        &self,
        keeps_node: impl Fn(u32) -> bool,
        keeps_step: impl Fn(u32, usize, u32) -> bool,
    ) -> Result<Self> {
        let mut builder = Builder::new(self.costs.len(), u64::MAX)?;
        let mut renumbered = Buffer::filled(self.len(), FAR)?;
        for node in self.nodes().filter(|&node| keeps_node(node)) {
            renumbered[node as usize] = builder.add_node(self.pos(node), self.is_end(node))?;
            builder.add_key(self.key(node))?;
            self.state(node).map_or(Ok(()), |state| builder.add_state(state))?;
        }
        let kept = |node: u32| Some(renumbered[node as usize]).filter(|&new| new != FAR);
        for start in self.starts.iter().copied().filter_map(kept) {
            builder.add_start(start)?;
        }
        for from in self.nodes().filter(|&node| kept(node).is_some()) {
            builder.next_node()?;
            for (step, &to) in self.steps.numbers(from).zip(self.successors(from)) {
                if let Some(target) = kept(to).filter(|_| keeps_step(from, step, to)) {
                    builder.add_step(target, self.costs.iter().map(|costs| costs[step]))?;
                }
            }
        }
        builder.finish()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("nodes", &self.len())
            .field("steps", &self.steps.count())
            .finish_non_exhaustive()
    }
}
