//! Nodes that a self-avoiding path must visit: waypoints in their order, and others in any. The cells
//! of a family's pairs are waypoints too.
//!
//! - It refuses a waypoint out of turn, and bounds the steps left by the distances between waypoints.
//! - A required node is a *dead end* if the free nodes offer it no way in and out again. The path
//!   must step there at once, or else end there.
//! - It notices when a required node is cut off, or no way leads from one waypoint to the next.
//!
//! It looks for dead ends only beside the head, follows no chain of forced steps, and does not notice
//! that two legs would have to cross. Waypoints as a propagator of their own take a third longer.

use super::interface::{Propagator, Remainder};
use super::masks::{Masks, bits_of};
use crate::error::Result;
use crate::graph::{FAR, breadth_first, distances};
use crate::limits::Buffer;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

/// The ranks of the nodes that are no waypoints.
const OPTIONAL: u32 = u32::MAX;
const ANY_TIME: u32 = u32::MAX - 1;

pub(super) struct Required {
    waypoints: Buffer<u32>,
    /// For each node, its index among the waypoints, or [`ANY_TIME`] or [`OPTIONAL`].
    ranks: Buffer<u32>,
    /// For each waypoint, the fewest steps from every node through it and the later ones to an end.
    /// It is empty where that would not pay.
    distances: Vec<Buffer<u32>>,
    covers_all: bool,
    /// The numbers of waypoints that the path has met, and of other required nodes that it has not.
    met: Variable,
    missing: Variable,
    /// The node that it must step to next, or [`FAR`].
    forced: Variable,
    /// The dead ends on which it may end, or [`FAR`]. Unless one is entered next, it must be the last.
    dead_ends: [Variable; 2],
}

impl Required {
    /// A path that covers the graph requires every node, and not only the `others`.
    pub(super) fn new(
        mut waypoints: Buffer<u32>,
        others: &[u32],
        space: &mut Space,
    ) -> Result<Self> {
        let (len, covers_all) = (space.graph.len(), space.covers_all());
        // One node is in order by itself, and as a waypoint it bounds the length.
        if waypoints.is_empty() && !covers_all {
            waypoints.push(others[0])?;
        }
        if let Some((end, &last)) = space.graph.only_end().zip(waypoints.last())
            && end != last
        {
            waypoints.push(end)?;
        }
        let mut ranks = Buffer::filled(len, if covers_all { ANY_TIME } else { OPTIONAL })?;
        others.iter().for_each(|&node| ranks[node as usize] = ANY_TIME);
        for (rank, &node) in (0..).zip(waypoints.iter()) {
            if std::mem::replace(&mut ranks[node as usize], rank) < ANY_TIME {
                // No self-avoiding path passes a node twice.
                space.starts.clear();
            }
        }
        narrow_starts(&ranks, space);
        space.requires_nodes = true;
        let missing = ranks.iter().filter(|&&rank| rank == ANY_TIME).count() as u32;
        Ok(Self {
            distances: measure(&waypoints, &ranks, space)?,
            waypoints,
            ranks,
            covers_all,
            met: space.add_variable(0)?,
            missing: space.add_variable(missing)?,
            forced: space.add_variable(FAR)?,
            dead_ends: [space.add_variable(FAR)?, space.add_variable(FAR)?],
        })
    }

    /// The number of `nodes` that are required, and no waypoints.
    fn unordered_among(&self, nodes: &[u32]) -> u32 {
        nodes.iter().filter(|&&node| self.ranks[node as usize] == ANY_TIME).count() as u32
    }
}

fn narrow_starts(ranks: &[u32], space: &mut Space) {
    let graph = &space.graph;
    let colour = |node| graph.pos(node).colour();
    if space.closed {
        // A cycle is listed from its least cell.
        let required = graph.nodes().filter(|&node| ranks[node as usize] != OPTIONAL);
        let least = required.map(|node| graph.pos(node)).min();
        space.starts.retain(|&start| Some(graph.pos(start)) <= least);
    } else if space.covers_all()
        && space.starts.len() > 1
        && graph.steps().pairs().all(|(from, to)| colour(from) != colour(to))
    {
        // If every step changes colour, a tour cannot begin on the rarer one.
        let odd: usize = graph.nodes().map(colour).sum();
        space.starts.retain(|&start| 2 * [graph.len() - odd, odd][colour(start)] >= graph.len());
    }
}

/// Finds the distances, by a search back from each waypoint that passes no other.
fn measure(waypoints: &[u32], ranks: &[u32], space: &Space) -> Result<Vec<Buffer<u32>>> {
    const MOST_DISTANCES: usize = 1 << 24;
    let pays = !space.covers_all() && ranks.len().saturating_mul(waypoints.len()) <= MOST_DISTANCES;
    let mut tables: Vec<Buffer<u32>> = Vec::new();
    for &goal in waypoints.iter().rev().take_while(|_| pays) {
        let mut table = distances(ranks.len(), [goal], |node| {
            let may_pass = node == goal || ranks[node as usize] >= ANY_TIME;
            if may_pass { &space.predecessors[node] } else { &[] }.iter().copied()
        })?;
        let onward = tables.last().unwrap_or(&space.to_end)[goal as usize];
        table.iter_mut().for_each(|steps| *steps = steps.saturating_add(onward));
        tables.push(table);
    }
    tables.reverse();
    Ok(tables)
}

impl Propagator for Required {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let (head, space) = (path.head(), &*path.space);
        let (rank, met) = (self.ranks[head as usize], path.get(self.met));
        let waiting = match self.dead_ends.map(|variable| path.get(variable)) {
            _ if rank < ANY_TIME && rank != met => return Ok(false),
            _ if ![FAR, head].contains(&path.get(self.forced)) => return Ok(false),
            [one, other] | [other, one] if one == head || one == FAR && other != head => other,
            _ => return Ok(false),
        };
        let (mut forced, mut dead_ends) = (FAR, [waiting, FAR]);
        let (onward, back) = (space.graph.successors(head), &space.predecessors[head]);
        // Where steps go both ways, these are the same nodes again.
        let back = if back.len() == onward.len() { &[] } else { back };
        let is_free = |node: &&u32| path.places[**node as usize] == FAR;
        for &node in onward.iter().chain(back) {
            if self.ranks[node as usize] == OPTIONAL || !is_free(&&node) {
                continue;
            }
            let mut ins = space.predecessors[node].iter().filter(is_free);
            let mut outs = space.graph.successors(node).iter().filter(is_free);
            let slots = match (ins.next(), outs.next()) {
                (Some(way_in), Some(way_out))
                    if way_in != way_out || ins.next().or_else(|| outs.next()).is_some() =>
                {
                    continue;
                }
                (Some(_), _) if path.ends[node as usize] => &mut dead_ends,
                _ => std::slice::from_mut(&mut forced),
            };
            match slots.iter_mut().find(|slot| **slot == node || **slot == FAR) {
                Some(slot) => *slot = node,
                None => return Ok(false),
            }
        }
        path.set(self.met, met + u32::from(rank == met))?;
        path.set(self.missing, path.get(self.missing) - u32::from(rank == ANY_TIME))?;
        path.set(self.forced, forced)?;
        path.set(self.dead_ends[0], dead_ends[0])?;
        path.set(self.dead_ends[1], dead_ends[1]).map(|()| true)
    }

    fn accepts(&self, path: &Path) -> bool {
        path.get(self.missing) == 0 && path.get(self.met) as usize == self.waypoints.len()
    }

    fn tighten(&self, path: &Path, next: u32, remainder: &mut Remainder) {
        let met = path.get(self.met) as usize;
        let steps = self.distances.get(met).map_or(0, |table| table[next as usize]);
        remainder.steps = remainder.steps.max(steps.into());
        remainder.last = self.waypoints[met..].last().copied().unwrap_or(next);
        remainder.is_direct &= path.get(self.missing) == 0;
    }

    fn is_cut_off(&self, path: &Path, len: usize, reached: &[u32]) -> Result<bool> {
        let missing = path.get(self.missing) + self.unordered_among(&path.nodes[len..]);
        let mut is_cut_off = self.unordered_among(reached) < missing;
        let is_free = |node: u32| path.places[node as usize] as usize >= len;
        let successors = |node: u32| path.space.graph.successors(node).iter().copied();
        // For each node, the last waypoint for which it was searched.
        let (mut marks, mut queue) = (Buffer::new(), Buffer::new());
        let mut from = path.nodes[len - 1];
        for &goal in self.waypoints.iter().filter(|&&node| is_free(node)) {
            if is_cut_off {
                break;
            }
            marks.resize(self.ranks.len(), FAR)?;
            queue.refill(1, std::mem::replace(&mut from, goal))?;
            is_cut_off = true;
            breadth_first(&mut queue, successors, |_, to| {
                is_cut_off &= to != goal;
                let may_pass = is_cut_off && is_free(to) && self.ranks[to as usize] >= ANY_TIME;
                may_pass && std::mem::replace(&mut marks[to as usize], goal) != goal
            })?;
        }
        Ok(is_cut_off)
    }

    fn is_implied(&self) -> bool {
        self.covers_all && self.waypoints.is_empty()
    }

    fn add_to(&self, masks: &mut Masks) -> bool {
        let nodes = 0..self.ranks.len() as u32;
        masks.required = bits_of(nodes.filter(|&node| self.ranks[node as usize] != OPTIONAL));
        for (rank, &node) in self.waypoints.iter().enumerate().rev() {
            masks.ahead[rank] = masks.ahead[rank + 1] | 1 << node;
        }
        // A step between two waypoints is of use only if they follow each other.
        for (rank, &node) in self.waypoints.iter().enumerate() {
            let next = masks.ahead[rank + 1] & !masks.ahead[rank + 2];
            masks.successors[node as usize] &= !masks.ahead[0] | next;
        }
        masks.distances = self.distances.iter().map(|table| table.to_vec()).collect();
        true
    }
}
