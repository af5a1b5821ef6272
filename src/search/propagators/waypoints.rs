//! Nodes that a self-avoiding path passes in order. The cells of a family's pairs are such nodes.
//!
//! It refuses a waypoint out of turn, bounds the steps left by the distances from waypoint to
//! waypoint, and notices when the free nodes no longer join one to the next. It does not notice
//! that two legs would have to cross.

use super::interface::{Propagator, Remainder};
use super::masks::Masks;
use crate::error::Result;
use crate::graph::{FAR, breadth_first};
use crate::limits::Buffer;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

pub(super) struct Waypoints {
    pub(super) nodes: Buffer<u32>,
    /// For each node, its index among the waypoints, or [`FAR`].
    ranks: Buffer<u32>,
    /// For each waypoint, the fewest steps from every node through it and the later ones to an end.
    /// It is empty where that would not pay.
    distances: Buffer<u32>,
    /// The number of waypoints that the path has met.
    met: Variable,
}

impl Waypoints {
    pub(super) fn new(mut nodes: Buffer<u32>, space: &mut Space) -> Result<Self> {
        const MOST_DISTANCES: usize = 1 << 24;
        if let Some(end) = space.graph.only_end().filter(|end| nodes.last() != Some(end)) {
            nodes.push(end)?;
        }
        let mut ranks = Buffer::filled(space.graph.len(), FAR)?;
        for (rank, &node) in (0..).zip(nodes.iter()) {
            if std::mem::replace(&mut ranks[node as usize], rank) != FAR {
                // No self-avoiding path passes a node twice.
                space.starts.clear();
            }
        }
        let size = ranks.len().saturating_mul(nodes.len());
        let met = space.add_variable(0)?;
        let mut waypoints = Self { nodes, ranks, distances: Buffer::new(), met };
        if !space.covers_all() && size <= MOST_DISTANCES {
            waypoints.distances.refill(size, FAR)?;
            waypoints.measure(space)?;
        }
        Ok(waypoints)
    }

    /// Finds the distances, by a search back from each waypoint that passes no other.
    fn measure(&mut self, space: &Space) -> Result<()> {
        let len = self.ranks.len();
        for (rank, &waypoint) in self.nodes.iter().enumerate().rev() {
            let (table, later) = self.distances[rank * len..].split_at_mut(len);
            let at = waypoint as usize;
            table[at] = later.get(at).copied().unwrap_or(space.to_end[at]);
            let predecessors = |node: u32| space.predecessors[node].iter().copied();
            breadth_first(&mut Buffer::collect([waypoint])?, predecessors, |to, from| {
                let (steps, from) = (table[to as usize].saturating_add(1), from as usize);
                let is_new = steps != FAR && table[from] == FAR;
                if is_new {
                    table[from] = steps;
                }
                is_new && self.ranks[from] == FAR
            })?;
        }
        Ok(())
    }
}

impl Propagator for Waypoints {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        match self.ranks[path.head() as usize] {
            rank if rank == path.get(self.met) => path.set(self.met, rank + 1).map(|()| true),
            rank => Ok(rank == FAR),
        }
    }

    fn accepts(&self, path: &Path) -> bool {
        path.get(self.met) as usize == self.nodes.len()
    }

    fn tighten(&self, path: &Path, next: u32, remainder: &mut Remainder) {
        let met = path.get(self.met) as usize;
        let steps = self.distances.get(met * self.ranks.len() + next as usize);
        remainder.steps = remainder.steps.max(steps.map_or(0, |&steps| steps.into()));
        remainder.last = self.nodes[met..].last().copied().unwrap_or(next);
        remainder.waypoints += (self.nodes.len() - met) as u32;
    }

    fn is_cut_off(&self, path: &Path, len: usize, _: &[u32]) -> Result<bool> {
        let is_free = |node: u32| path.places[node as usize] as usize >= len;
        let successors = |node: u32| path.space.graph.successors(node).iter().copied();
        // For each node, the last waypoint for which it was searched.
        let mut marks = Buffer::filled(self.ranks.len(), FAR)?;
        let mut from = path.nodes[len - 1];
        for &goal in self.nodes.iter().filter(|&&node| is_free(node)) {
            let mut is_reached = false;
            breadth_first(&mut Buffer::collect([from])?, successors, |_, to| {
                is_reached |= to == goal;
                let may_pass = !is_reached && is_free(to) && self.ranks[to as usize] == FAR;
                may_pass && std::mem::replace(&mut marks[to as usize], goal) != goal
            })?;
            if !is_reached {
                return Ok(true);
            }
            from = goal;
        }
        Ok(false)
    }

    /// The masks hold one sequence of waypoints.
    fn add_to(&self, masks: &mut Masks) -> bool {
        if masks.ahead[0] != 0 {
            return false;
        }
        for (rank, &node) in self.nodes.iter().enumerate().rev() {
            masks.ahead[rank] = masks.ahead[rank + 1] | 1 << node;
        }
        for (rank, &node) in self.nodes.iter().enumerate() {
            let next = masks.ahead[rank + 1] & !masks.ahead[rank + 2];
            masks.successors[node as usize] &= !masks.ahead[0] | next;
        }
        masks.distances = self.distances.to_vec();
        true
    }
}
