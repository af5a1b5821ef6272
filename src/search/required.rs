//! The cells that a self-avoiding path must visit, and what follows from that.
//!
//! - Waypoints come in order, so one that is met out of turn ends the branch. The cells of a
//!   family's pairs are waypoints too.
//! - The distances from waypoint to waypoint bound the steps that are left.
//! - A required cell is *stranded* if the free cells offer it no way in and out again. The path
//!   must step there at once, or else end there.

use super::bound::LengthBound;
use super::space::nodes_on;
use crate::error::Result;
use crate::graph::{FAR, Graph, Steps};
use crate::limits::Buffer;
use crate::problem::Problem;

/// The ranks of the cells that are no waypoints.
const OPTIONAL: u32 = u32::MAX;
const ANY_TIME: u32 = u32::MAX - 1;

pub(super) struct Required {
    /// For each node, its index among the waypoints, or [`ANY_TIME`] or [`OPTIONAL`].
    ranks: Buffer<u32>,
    pub(super) waypoints: Buffer<u32>,
    /// For each waypoint, the fewest steps from every node through it and the later ones to an end.
    /// It is empty where that would not pay.
    distances: Buffer<u32>,
    backward: Steps,
    /// The progress of a path that has no cell yet.
    pub(super) outset: Progress,
}

/// How far a path has got with the required cells.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The waypoints that it has met.
    pub(super) met: u32,
    /// The required cells that it has not, waypoints included.
    pub(super) missing: u32,
    /// The node that it must step to next, or [`FAR`].
    forced: u32,
    /// The stranded ends, or [`FAR`]. Unless one is entered next, it must be the last cell.
    stranded: [u32; 2],
}

impl Required {
    /// `None` if no cell is required. A path that covers every cell requires all.
    pub(super) fn of(
        problem: &Problem<'_>,
        graph: &Graph,
        covers_all: bool,
        bound: &LengthBound,
    ) -> Result<Option<Self>> {
        let mut ordered = problem
            .spec()
            .rules
            .forms()
            .find_map(|form| match form {
                crate::rules::Form::InOrder(cells) => Some(cells),
                _ => None,
            })
            .unwrap_or_default();
        // Any one cell is in order by itself, and as a waypoint it has distances.
        if ordered.is_empty() && !covers_all {
            ordered = problem.visiting().get(..1).unwrap_or_default();
        }
        if ordered.is_empty() && !covers_all {
            return Ok(None);
        }
        let mut waypoints = nodes_on(graph, ordered)?;
        if let Some(end) = graph.only_end()
            && waypoints.last().is_some_and(|&last| last != end)
        {
            waypoints.push(end)?;
        }

        let mut ranks = Buffer::filled(graph.len(), if covers_all { ANY_TIME } else { OPTIONAL })?;
        for &node in nodes_on(graph, problem.visiting())?.iter() {
            ranks[node as usize] = ANY_TIME;
        }
        for (rank, &node) in (0..).zip(waypoints.iter()) {
            ranks[node as usize] = rank;
        }
        let missing = ranks.iter().filter(|&&rank| rank != OPTIONAL).count() as u32;
        let mut required = Self {
            ranks,
            waypoints,
            distances: Buffer::new(),
            backward: graph.steps().reversed()?,
            outset: Progress { met: 0, missing, forced: FAR, stranded: [FAR; 2] },
        };
        if !covers_all {
            required.measure(bound)?;
        }
        Ok(Some(required))
    }

    /// Finds the distances, by a breadth-first search from each waypoint that passes no other.
    fn measure(&mut self, bound: &LengthBound) -> Result<()> {
        const MOST_DISTANCES: usize = 1 << 24;
        let (nodes, count) = (self.ranks.len(), self.waypoints.len());
        if nodes.saturating_mul(count) > MOST_DISTANCES {
            return Ok(());
        }
        self.distances.refill(nodes * count, FAR)?;
        for (rank, &waypoint) in self.waypoints.iter().enumerate().rev() {
            let (table, later) = self.distances[rank * nodes..].split_at_mut(nodes);
            let at = waypoint as usize;
            table[at] = later.get(at).copied().unwrap_or(bound.to_end(waypoint) as u32);
            self.backward.spread(&mut Buffer::collect([waypoint])?, |to, from| {
                let is_new = table[from] == FAR && from != at;
                if is_new {
                    table[from] = table[to].saturating_add(1);
                }
                is_new && table[from] != FAR && self.ranks[from] >= ANY_TIME
            })?;
        }
        Ok(())
    }

    /// Whether a cell is a waypoint twice, which no self-avoiding path allows.
    pub(super) fn repeats_a_waypoint(&self) -> bool {
        (0..).zip(self.waypoints.iter()).any(|(rank, &node)| self.ranks[node as usize] != rank)
    }

    #[inline]
    pub(super) fn contains(&self, node: u32) -> bool {
        self.ranks[node as usize] != OPTIONAL
    }

    /// The index of `node` among the waypoints, if it is one.
    #[inline]
    pub(super) fn rank(&self, node: u32) -> Option<u32> {
        Some(self.ranks[node as usize]).filter(|&rank| rank < ANY_TIME)
    }

    /// No path from `node` that has `met` so many waypoints finishes in fewer steps.
    #[inline]
    pub(super) fn steps_left(&self, node: u32, met: u32) -> u64 {
        let index = met as usize * self.ranks.len() + node as usize;
        self.distances.get(index).map_or(0, |&steps| steps.into())
    }

    /// The progress after a step to `node`, unless that is out of turn or leaves a cell behind.
    #[inline]
    pub(super) fn step(&self, before: Progress, node: u32) -> Option<Progress> {
        let stranded = match before.stranded {
            [one, other] | [other, one] if one == node || one == FAR && other != node => other,
            _ => return None,
        };
        let rank = self.rank(node);
        let is_in_turn = rank.is_none_or(|rank| rank == before.met);
        (is_in_turn && (before.forced == FAR || before.forced == node)).then(|| Progress {
            met: before.met + u32::from(rank.is_some()),
            missing: before.missing - u32::from(self.contains(node)),
            forced: FAR,
            stranded: [stranded, FAR],
        })
    }

    /// Notes the cells that the path's `head` has stranded, or gives `None` if they are too many.
    #[inline]
    pub(super) fn strand(
        &self,
        mut progress: Progress,
        head: u32,
        graph: &Graph,
        is_free: impl Fn(u32) -> bool,
        is_end: impl Fn(u32) -> bool,
    ) -> Option<Progress> {
        let (onward, back) = (graph.successors(head), self.backward.from(head));
        // Where steps go both ways, these are the same cells again.
        let back = if back.len() == onward.len() { &[] } else { back };
        for &node in onward.iter().chain(back).filter(|&&it| is_free(it) && self.contains(it)) {
            let mut ins = self.backward.from(node).iter().filter(|&&it| is_free(it));
            let mut outs = graph.successors(node).iter().filter(|&&it| is_free(it));
            let slots = match (ins.next(), outs.next()) {
                (Some(way_in), Some(way_out))
                    if way_in != way_out || ins.next().or_else(|| outs.next()).is_some() =>
                {
                    continue;
                }
                (Some(_), _) if is_end(node) => &mut progress.stranded,
                _ => std::slice::from_mut(&mut progress.forced),
            };
            *slots.iter_mut().find(|slot| **slot == node || **slot == FAR)? = node;
        }
        Some(progress)
    }
}
