//! Nodes that a self-avoiding path must visit.
//!
//! A required node is a *dead end* if the free nodes offer it no way in and out again. The path must
//! step there at once, or else end there. So it deduces forced steps, and refuses a path that makes
//! too many dead ends or cuts a required node off. It looks only beside the head, and follows no
//! chain of forced steps.

use super::interface::{Propagator, Remainder};
use super::masks::{Masks, bits_of};
use crate::error::Result;
use crate::graph::FAR;
use crate::limits::Buffer;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

pub(super) struct Required {
    is_required: Buffer<bool>,
    covers_all: bool,
    /// The number of required nodes that the path has not visited.
    missing: Variable,
    /// The node that it must step to next, or [`FAR`].
    forced: Variable,
    /// The dead ends on which it may end, or [`FAR`]. Unless one is entered next, it must be the last.
    dead_ends: [Variable; 2],
}

impl Required {
    /// A path that covers the graph requires every node, and not only `nodes`.
    pub(super) fn new(nodes: &[u32], space: &mut Space) -> Result<Self> {
        let (graph, covers_all) = (&space.graph, space.covers_all());
        let mut is_required = Buffer::filled(graph.len(), covers_all)?;
        nodes.iter().for_each(|&node| is_required[node as usize] = true);
        let required = graph.nodes().filter(|&node| is_required[node as usize]);
        let (missing, colour) = (required.clone().count(), |node| graph.pos(node).colour());
        if space.closed {
            // A cycle is listed from its least cell.
            let least = required.map(|node| graph.pos(node)).min();
            space.starts.retain(|&start| Some(graph.pos(start)) <= least);
        } else if covers_all
            && space.starts.len() > 1
            && graph.steps().pairs().all(|(from, to)| colour(from) != colour(to))
        {
            // If every step changes colour, a tour cannot begin on the rarer one.
            let odd: usize = graph.nodes().map(colour).sum();
            space.starts.retain(|&start| 2 * [missing - odd, odd][colour(start)] >= missing);
        }
        space.requires_nodes = true;
        let (missing, forced) = (space.add_variable(missing as u32)?, space.add_variable(FAR)?);
        let dead_ends = [space.add_variable(FAR)?, space.add_variable(FAR)?];
        Ok(Self { is_required, covers_all, missing, forced, dead_ends })
    }

    fn count_among(&self, nodes: &[u32]) -> u32 {
        nodes.iter().filter(|&&node| self.is_required[node as usize]).count() as u32
    }
}

impl Propagator for Required {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let (head, space) = (path.head(), &*path.space);
        let waiting = match self.dead_ends.map(|variable| path.get(variable)) {
            _ if ![FAR, head].contains(&path.get(self.forced)) => return Ok(false),
            [one, other] | [other, one] if one == head || one == FAR && other != head => other,
            _ => return Ok(false),
        };
        let (mut forced, mut dead_ends) = (FAR, [waiting, FAR]);
        let (onward, back) = (space.graph.successors(head), &space.predecessors[head]);
        // Where steps go both ways, these are the same nodes again.
        let back = if back.len() == onward.len() { &[] } else { back };
        let is_free = |node: &&u32| path.places[**node as usize] == FAR;
        let neighbours = onward.iter().chain(back).filter(is_free);
        for &node in neighbours.filter(|&&node| self.is_required[node as usize]) {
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
        path.set(self.missing, path.get(self.missing) - self.count_among(&[head]))?;
        path.set(self.forced, forced)?;
        path.set(self.dead_ends[0], dead_ends[0])?;
        path.set(self.dead_ends[1], dead_ends[1]).map(|()| true)
    }

    fn accepts(&self, path: &Path) -> bool {
        path.get(self.missing) == 0
    }

    fn tighten(&self, path: &Path, _: u32, remainder: &mut Remainder) {
        remainder.required = path.get(self.missing);
    }

    fn is_cut_off(&self, path: &Path, len: usize, reached: &[u32]) -> Result<bool> {
        let missing = path.get(self.missing) + self.count_among(&path.nodes[len..]);
        Ok(self.count_among(reached) < missing)
    }

    fn is_implied(&self) -> bool {
        self.covers_all
    }

    fn add_to(&self, masks: &mut Masks) -> bool {
        let nodes = 0..self.is_required.len() as u32;
        masks.required |= bits_of(nodes.filter(|&node| self.is_required[node as usize]));
        true
    }
}
