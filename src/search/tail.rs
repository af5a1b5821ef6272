//! Counting the last few steps of a search without the walker, as nearly all of its paths lie there.
//!
//! Each node keeps the number of free ends that are one step on. So the last step is never taken,
//! and the last but one only adds those numbers up. The walker alone takes 4 to 10 times as long to
//! count the short walks on the open plane.

use super::model::Model;
use super::path::Path;
use super::space::Space;
use super::tally::Tally;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The most steps that are counted so.
const STEPS: usize = 4;

pub(super) struct Tail {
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
    pub(super) fn suits(model: &Model<'_>) -> bool {
        model.is_plain() && !model.space.closed
    }

    pub(super) fn new(space: &Space) -> Result<Self> {
        let graph = &space.graph;
        let nodes = graph.nodes().map(|node| {
            let is_exit = |&&to: &&u32| graph.is_end(to) && (to != node || !space.self_avoiding);
            Node { free: 1, exits: graph.successors(node).iter().filter(is_exit).count() as u32 }
        });
        Ok(Self { path: Buffer::new(), nodes: Buffer::collect(nodes)? })
    }

    /// If `path` has few steps left, counts the longer paths that begin with it, and says so.
    /// If it fails, it has counted none.
    #[inline]
    pub(super) fn counts_extensions(&mut self, path: &mut Path, tally: &mut Tally) -> Result<bool> {
        let (space, len) = (&*path.space, path.len());
        let steps_left = space.lengths.limit() - (len as u64 - 1);
        if !(1..=STEPS as u64).contains(&steps_left) {
            return Ok(false);
        }
        let kept = std::mem::replace(&mut path.unchanged, len);
        for index in kept..self.path.len() {
            self.set_free(space, self.path[index], true);
        }
        self.path.truncate(kept);
        self.path.extend_from_slice(&path.nodes[kept..])?;
        path.nodes[kept..].iter().for_each(|&node| self.set_free(space, node, false));

        let (next, mut counts) = (space.graph.successors(path.head()), [0; STEPS]);
        let ends = next.iter().filter(|&&node| path.ends[node as usize] & path.is_free(node));
        (counts[0], counts[1]) = (ends.count() as u64, self.exits_of(next));
        self.count_deeper(space, next, &mut counts[2..steps_left.max(2) as usize])?;
        for (steps, paths) in (len..).zip(counts).filter(|it| space.lengths.contains(it.0 as u64)) {
            tally.add(steps, paths)?;
        }
        Ok(true)
    }

    /// Adds to `counts` the ways to finish by way of one of `nodes` in three steps, in four, and so on.
    fn count_deeper(&mut self, space: &Space, nodes: &[u32], counts: &mut [u64]) -> Result<()> {
        let steps_after = counts.len() as u32 + 1;
        let Some((count, longer)) = counts.split_first_mut() else { return tick(nodes.len()) };
        let mut work = 1;
        for &node in nodes {
            if self.nodes[node as usize].free == 0 || space.to_end[node as usize] > steps_after {
                continue;
            }
            let next = space.graph.successors(node);
            self.set_free(space, node, false);
            *count += self.exits_of(next);
            if !longer.is_empty() {
                let outcome = self.count_deeper(space, next, longer);
                outcome.inspect_err(|_| self.set_free(space, node, true))?;
            }
            self.set_free(space, node, true);
            work += 2 + next.len();
        }
        tick(work)
    }

    /// The ways to finish by a step to one of `nodes` and one more.
    #[inline(always)]
    fn exits_of(&self, nodes: &[u32]) -> u64 {
        let nodes = nodes.iter().map(|&node| self.nodes[node as usize]);
        nodes.map(|node| u64::from(node.free * node.exits)).sum()
    }

    #[inline(always)]
    fn set_free(&mut self, space: &Space, node: u32, is_free: bool) {
        if !space.self_avoiding {
            return;
        }
        let nodes = &mut *self.nodes;
        nodes[node as usize].free = is_free.into();
        if space.graph.is_end(node) {
            // A step onto the node itself is no exit, but its own number is not read meanwhile.
            for &source in &space.predecessors[node] {
                let exits = &mut nodes[source as usize].exits;
                *exits = exits.wrapping_add_signed(if is_free { 1 } else { -1 });
            }
        }
    }
}
