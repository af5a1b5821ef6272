//! Counting the last few steps of a search in plain loops, as nearly all of its paths lie there.
//!
//! Each node keeps the number of free ends that are one step on. So the last step is never taken,
//! and the last but one only adds those numbers up.

use super::space::Space;
use crate::error::Result;
use crate::graph::Steps;
use crate::limits::{Buffer, tick};

/// The most steps that are counted so.
pub(super) const TAIL: usize = 4;

/// What the ways to finish a path depend on, if there is nothing to check but self-avoidance.
pub(super) struct Tail {
    sources: Steps,
    /// The path that `nodes` is up to date with.
    path: Buffer<u32>,
    nodes: Buffer<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    /// 1 if a path may enter it, and else 0.
    free: u32,
    /// The steps from it to an end that is free.
    exits: u32,
}

impl Tail {
    pub(super) fn new(space: &Space<'_>) -> Result<Self> {
        let graph = &space.graph;
        let nodes = graph.nodes().map(|node| {
            let is_exit = |&&to: &&u32| graph.is_end(to) && (to != node || !space.self_avoiding);
            Node { free: 1, exits: graph.successors(node).iter().filter(is_exit).count() as u32 }
        });
        Ok(Self {
            sources: graph.steps().reversed()?,
            path: Buffer::new(),
            nodes: Buffer::collect(nodes)?,
        })
    }

    /// Keeps the first `kept` nodes of its path, and goes on along `rest`.
    pub(super) fn follow(
        &mut self,
        space: &Space<'_>,
        kept: usize,
        rest: impl Iterator<Item = u32>,
    ) -> Result<()> {
        for index in kept..self.path.len() {
            self.set_free(space, self.path[index], true);
        }
        self.path.truncate(kept);
        for node in rest {
            self.path.push(node)?;
            self.set_free(space, node, false);
        }
        Ok(())
    }

    /// Adds to `counts` the ways to finish by way of one of `nodes` in two steps, in three, and so on.
    /// Gives the ticks that it took.
    pub(super) fn count(
        &mut self,
        space: &Space<'_>,
        nodes: &[u32],
        counts: &mut [u64],
    ) -> Result<usize> {
        counts[0] += self.exits_of(nodes);
        self.count_deeper(space, nodes, &mut counts[1..])
    }

    /// As [`count`](Self::count), where the first of `counts` is for three steps.
    fn count_deeper(
        &mut self,
        space: &Space<'_>,
        nodes: &[u32],
        counts: &mut [u64],
    ) -> Result<usize> {
        let steps_after = counts.len() as u64 + 1;
        let Some((count, longer)) = counts.split_first_mut() else { return Ok(nodes.len()) };
        let (mut work, mut deeper_work) = (1, 0);
        for &node in nodes {
            if !self.is_free(node) || space.bound.to_end(node) > steps_after {
                continue;
            }
            let onward = space.graph.successors(node);
            self.set_free(space, node, false);
            *count += self.exits_of(onward);
            if !longer.is_empty() {
                deeper_work += self.count_deeper(space, onward, longer)?;
            }
            self.set_free(space, node, true);
            work += 2 + onward.len();
        }
        tick(work)?;
        Ok(work + deeper_work)
    }

    #[inline(always)]
    fn is_free(&self, node: u32) -> bool {
        self.nodes[node as usize].free == 1
    }

    /// The ways to finish by a step to one of `nodes` and one more.
    #[inline(always)]
    fn exits_of(&self, nodes: &[u32]) -> u64 {
        let nodes = nodes.iter().map(|&node| self.nodes[node as usize]);
        nodes.map(|node| u64::from(node.free * node.exits)).sum()
    }

    #[inline(always)]
    fn set_free(&mut self, space: &Space<'_>, node: u32, is_free: bool) {
        if !space.self_avoiding {
            return;
        }
        let nodes = &mut *self.nodes;
        nodes[node as usize].free = is_free.into();
        if space.graph.is_end(node) {
            // A step onto the node itself is no exit, but its own number is not read meanwhile.
            for &source in self.sources.from(node) {
                let exits = &mut nodes[source as usize].exits;
                *exits = exits.wrapping_add_signed(if is_free { 1 } else { -1 });
            }
        }
    }
}
