//! Noticing that a self-avoiding path has walled itself in.
//!
//! A flood fill costs as much as many steps, so it runs only when the search has gone a long
//! while without finding a path.

use std::ops::Range;

use super::course::Course;
use crate::error::Result;
use crate::limits::{Budget, Buffer};

pub(super) struct Escape {
    nodes: usize,
    /// Cells entered since the last path or flood.
    detours: usize,
    patience: usize,
    budget: Budget,
}

impl Escape {
    /// For a graph of `nodes` nodes. With none, it never suspects a trap.
    pub(super) fn new(nodes: usize, budget: &Budget) -> Self {
        let patience = if nodes == 0 { usize::MAX } else { nodes.saturating_mul(4) };
        Self { nodes, detours: 0, patience, budget: budget.clone() }
    }

    #[inline]
    pub(super) fn note_path(&mut self) {
        self.detours = 0;
    }

    /// Notes a cell that completes no path, and says whether it is time to look for a trap.
    #[inline]
    pub(super) fn note_detour(&mut self) -> bool {
        self.detours = self.detours.saturating_add(1);
        self.detours > self.patience
    }

    /// The first of the indices `unsure`, which run to the path's last cell, after which the path
    /// cannot be completed. `places` gives each node's index on the path.
    pub(super) fn first_trap(
        &mut self,
        course: &Course<'_>,
        places: &[u32],
        unsure: Range<usize>,
        node_at: impl Fn(usize) -> u32,
    ) -> Result<Option<usize>> {
        let is_trapped =
            |index: usize| self.is_trapped(course, places, index, node_at(index), node_at(0));
        let (mut free_below, mut trapped) = (unsure.start, unsure.end - 1);
        let found = is_trapped(trapped)?;
        // A trap stays one as the path grows, so its beginning can be found by halving.
        while found && free_below < trapped {
            let middle = free_below.midpoint(trapped);
            if is_trapped(middle)? { trapped = middle } else { free_below = middle + 1 }
        }
        self.detours = 0;
        self.patience = if found {
            self.nodes
        } else {
            self.patience.saturating_mul(2).min(self.nodes.saturating_mul(32))
        };
        Ok(found.then_some(trapped))
    }

    /// Whether the free cells around `head`, at `index` on the path, hold no goal or are too few.
    fn is_trapped(
        &self,
        course: &Course<'_>,
        places: &[u32],
        index: usize,
        head: u32,
        first: u32,
    ) -> Result<bool> {
        let graph = &course.graph;
        let mut seen = Buffer::filled(self.nodes, false, &self.budget)?;
        let mut reached = Buffer::collect([head], &self.budget)?;
        graph.steps().spread(&mut reached, &self.budget, |_, to| {
            places[to] as usize > index && !std::mem::replace(&mut seen[to], true)
        })?;
        let is_goal = |&node: &u32| {
            if course.closed { graph.has_step(node, first) } else { graph.is_end(node) }
        };
        let free = &reached[1..];
        Ok(((index + free.len()) as u64) < course.lengths.min() || !free.iter().any(is_goal))
    }
}
