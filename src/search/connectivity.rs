//! Noticing that a self-avoiding path has walled itself in, or cut off a node that it needs.
//!
//! A flood fill costs as much as many steps, so it runs only after many that complete no path.

use super::model::Model;
use super::path::Path;
use super::space::Space;
use crate::error::Result;
use crate::graph::breadth_first;
use crate::limits::Buffer;

pub(super) struct Connectivity {
    /// The nodes entered since the last path or flood.
    misses: usize,
    /// A flood follows so many misses. That doubles whenever one finds nothing.
    interval: usize,
    least_interval: usize,
}

impl Connectivity {
    pub(super) fn new(space: &Space) -> Self {
        // Required nodes are often cut off, and make each step dearer, so floods pay sooner.
        let nodes = space.graph.len().div_ceil(if space.requires_nodes { 8 } else { 1 });
        let least_interval = if space.self_avoiding { nodes } else { usize::MAX };
        Self { misses: 0, interval: least_interval.saturating_mul(4), least_interval }
    }

    /// Notes a node that was entered, and says whether it is time for a flood.
    #[inline]
    pub(super) fn is_due(&mut self, completes_path: bool) -> bool {
        self.misses = if completes_path { 0 } else { self.misses.saturating_add(1) };
        self.misses > self.interval
    }

    /// The number of nodes in the shortest prefix of `path` that is found to have no completion.
    #[cold]
    pub(super) fn dead_prefix(&mut self, model: &Model<'_>, path: &Path) -> Result<Option<usize>> {
        self.misses = 0;
        // A cycle's ends depend on its second node.
        let (mut least, mut dead) = (1 + usize::from(path.space.closed), path.len());
        if !is_cut_off(model, path, dead)? {
            let most = self.least_interval.saturating_mul(32);
            self.interval = self.interval.saturating_mul(2).min(most);
            return Ok(None);
        }
        while least < dead {
            let middle = least.midpoint(dead);
            if is_cut_off(model, path, middle)? { dead = middle } else { least = middle + 1 }
        }
        self.interval = self.least_interval;
        Ok(Some(dead))
    }
}

/// Whether the nodes that can follow the first `len` of `path` are too few, hold no end, or are not
/// enough for a propagator.
fn is_cut_off(model: &Model<'_>, path: &Path, len: usize) -> Result<bool> {
    let graph = &path.space.graph;
    let mut is_open = Buffer::filled(graph.len(), true)?;
    path.nodes[..len].iter().for_each(|&node| is_open[node as usize] = false);
    let mut queue = Buffer::with_capacity(graph.len())?;
    queue.push(path.nodes[len - 1])?;
    let is_new = |_, to: u32| std::mem::take(&mut is_open[to as usize]);
    breadth_first(&mut queue, |node| graph.successors(node).iter().copied(), is_new)?;
    let reached = &queue[1..];
    let mut is_cut_off = (len + reached.len()) as u64 <= path.space.lengths.min()
        || !reached.iter().any(|&node| path.ends[node as usize]);
    for propagator in &model.propagators {
        is_cut_off = is_cut_off || propagator.is_cut_off(path, len, reached)?;
    }
    Ok(is_cut_off)
}
