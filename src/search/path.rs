//! The path so far, with everything that backtracking restores.

use std::sync::Arc;

use super::space::{Space, Variable};
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::FAR;
use crate::limits::Buffer;

/// Only its methods change the buffers.
pub(super) struct Path {
    pub(super) space: Arc<Space>,
    pub(super) nodes: Buffer<u32>,
    pub(super) cells: Buffer<Pos>,
    /// If it is self-avoiding, each node's index on the path, or [`FAR`].
    pub(super) places: Buffer<u32>,
    /// Whether the path may end on each node. For a cycle that depends on its first two nodes.
    pub(super) ends: Buffer<bool>,
    /// The number of ends that the path has not used up.
    pub(super) ends_left: usize,
    values: Buffer<u32>,
    /// For each change of a variable, the number of nodes at the time and the value before.
    trail: Buffer<(usize, Variable, u32)>,
}

impl Path {
    pub(super) fn new(space: &Arc<Space>) -> Result<Self> {
        let graph = &space.graph;
        let ends = Buffer::collect(graph.nodes().map(|node| graph.is_end(node) && !space.closed))?;
        Ok(Self {
            space: Arc::clone(space),
            nodes: Buffer::new(),
            cells: Buffer::new(),
            places: Buffer::filled(if space.self_avoiding { graph.len() } else { 0 }, FAR)?,
            ends_left: ends.iter().filter(|&&is_end| is_end).count(),
            ends,
            values: Buffer::collect(space.variables.iter().copied())?,
            trail: Buffer::new(),
        })
    }

    /// The number of nodes.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The last node.
    #[inline]
    pub(super) fn head(&self) -> u32 {
        self.nodes[self.len() - 1]
    }

    /// Whether self-avoidance lets the path enter `node`.
    #[inline]
    pub(super) fn is_free(&self, node: u32) -> bool {
        self.places.get(node as usize).is_none_or(|&place| place == FAR)
    }

    /// Whether a cycle, which is listed from its least cell, can get back from `node` in time.
    #[inline]
    pub(super) fn may_close_after(&self, node: u32) -> bool {
        let (space, Some(&first)) = (&*self.space, self.cells.first()) else { return true };
        match space.lengths.limit() - self.len() as u64 {
            0 => self.ends[node as usize] && first < space.graph.pos(node),
            left => first < space.graph.pos(node) && space.steps_back(node, first) <= left,
        }
    }

    #[inline]
    pub(super) fn get(&self, variable: Variable) -> u32 {
        self.values[variable.0]
    }

    /// Changes a variable until the head is taken back.
    #[inline]
    pub(super) fn set(&mut self, variable: Variable, value: u32) -> Result<()> {
        if self.get(variable) != value {
            self.trail.push((self.len(), variable, self.get(variable)))?;
            self.values[variable.0] = value;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: u32) -> Result<()> {
        let place = self.len();
        self.cells.push(self.space.graph.pos(node))?;
        self.nodes.push(node)?;
        if self.space.closed && place < 2 {
            self.mark_cycle_ends();
        }
        if let Some(slot) = self.places.get_mut(node as usize) {
            *slot = place as u32;
            self.ends_left -= usize::from(self.ends[node as usize]);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        let Some(node) = self.nodes.pop() else { return };
        self.cells.pop();
        if let Some(slot) = self.places.get_mut(node as usize) {
            *slot = FAR;
            self.ends_left += usize::from(self.ends[node as usize]);
        }
        while let Some(&(_, variable, value)) = self.trail.last().filter(|it| it.0 > self.len()) {
            self.values[variable.0] = value;
            self.trail.pop();
        }
        if self.space.closed && self.nodes.is_empty() {
            self.space.predecessors[node].iter().for_each(|&it| self.ends[it as usize] = false);
        }
    }

    /// A cycle ends beside its first cell, and unless it goes both ways, on a later cell than its second.
    fn mark_cycle_ends(&mut self) {
        let (graph, head) = (&self.space.graph, self.head());
        self.ends_left = 0;
        for &last in &self.space.predecessors[self.nodes[0]] {
            let is_end = graph.pos(last) > graph.pos(head) || self.space.both_ways && last != head;
            self.ends[last as usize] = is_end;
            self.ends_left += usize::from(is_end);
        }
    }
}
