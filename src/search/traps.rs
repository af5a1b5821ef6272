//! Noticing that a self-avoiding path has walled itself in, or cut off a cell that it needs.
//!
//! A flood fill costs as much as many steps, so it runs only when the search has gone a long
//! while without finding a path.

use std::ops::Range;

use super::required::Progress;
use super::space::Space;
use crate::error::Result;
use crate::limits::Buffer;

/// What a walker knows of its path.
pub(super) struct Trail<'t, 'a> {
    pub(super) space: &'t Space<'a>,
    pub(super) node_at: &'t dyn Fn(usize) -> u32,
    /// Each node's index on the path, which is huge for a free one.
    pub(super) places: &'t [u32],
    pub(super) ends: &'t [bool],
    pub(super) progress: &'t [Progress],
}

pub(super) struct TrapDetector {
    /// Cells entered since the last path or flood.
    detours: usize,
    patience: usize,
    least_patience: usize,
}

impl TrapDetector {
    pub(super) fn new(space: &Space<'_>) -> Self {
        // Required cells make traps common and steps dear, so floods pay sooner.
        let least_patience = match (space.self_avoiding, &space.required) {
            (false, _) => usize::MAX,
            (true, None) => space.graph.len(),
            (true, Some(_)) => space.graph.len().div_ceil(8),
        };
        let patience = least_patience.saturating_mul(4);
        Self { detours: 0, patience, least_patience }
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
    /// cannot be completed.
    pub(super) fn first_trap(
        &mut self,
        trail: &Trail<'_, '_>,
        unsure: Range<usize>,
    ) -> Result<Option<usize>> {
        let is_trapped = |index: usize| trail.is_trapped(index);
        let (mut free_below, mut trapped) = (unsure.start, unsure.end - 1);
        let found = is_trapped(trapped)?;
        // A trap stays one as the path grows, so its beginning can be found by halving.
        while found && free_below < trapped {
            let middle = free_below.midpoint(trapped);
            if is_trapped(middle)? { trapped = middle } else { free_below = middle + 1 }
        }
        self.detours = 0;
        self.patience = if found {
            self.least_patience
        } else {
            self.patience.saturating_mul(2).min(self.least_patience.saturating_mul(32))
        };
        Ok(found.then_some(trapped))
    }
}

impl Trail<'_, '_> {
    /// Whether the free cells around the one at `index` are too few, hold no end, lack a required
    /// cell, or have no way from some waypoint to the next.
    fn is_trapped(&self, index: usize) -> Result<bool> {
        let (steps, head) = (self.space.graph.steps(), (self.node_at)(index));
        let is_free = |node: usize| self.places[node] as usize > index;
        // The number of the last flood to reach each node.
        let mut floods = Buffer::filled(self.places.len(), 0u32)?;
        let mut queue = Buffer::collect([head])?;
        steps.spread(&mut queue, |_, to| {
            is_free(to) && std::mem::replace(&mut floods[to], 1) == 0
        })?;
        let free = &queue[1..];
        if ((index + free.len()) as u64) < self.space.lengths.min()
            || !free.iter().any(|&node| self.ends[node as usize])
        {
            return Ok(true);
        }
        let Some(required) = &self.space.required else { return Ok(false) };
        let Progress { met, missing, .. } = self.progress[index];
        if free.iter().filter(|&&node| required.contains(node)).count() < missing as usize {
            return Ok(true);
        }
        let mut from = head;
        for (flood, &waypoint) in (2..).zip(&required.waypoints[met as usize..]) {
            let mut is_reached = false;
            queue.clear();
            queue.push(from)?;
            steps.spread(&mut queue, |_, to| {
                is_reached |= to == waypoint as usize;
                !is_reached
                    && is_free(to)
                    && required.rank(to as u32).is_none()
                    && std::mem::replace(&mut floods[to], flood) != flood
            })?;
            if !is_reached {
                return Ok(true);
            }
            from = waypoint;
        }
        Ok(false)
    }
}
