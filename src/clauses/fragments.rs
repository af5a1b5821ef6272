//! The fragments that the edges taken so far form, and the loops that they close.
//!
//! As on a frontier, each end of a fragment knows its *mate*, the other end. So it is seen at once if an edge
//! closes a loop, or would. A path may close none, and a cycle's loop must hold every edge that is taken.

use std::sync::Arc;

use batsat::Lit;

use super::assignment::{Assignment, Reason};
use super::literals::{edge_lit, edge_of};
use super::network::Network;
use crate::error::Result;
use crate::graph::FAR;
use crate::lengths::Lengths;
use crate::limits::Buffer;

pub(super) struct Fragments {
    network: Arc<Network>,
    /// How many loops a solution may have.
    allowed: Lengths,
    /// For each node, the edges taken there in order, or [`FAR`].
    links: Buffer<[u32; 2]>,
    /// For each end of a fragment, the other. A node with no edge is its own mate.
    mates: Buffer<u32>,
    /// The edges taken, in order, each with the mates that its nodes had.
    taken: Vec<(u32, [u32; 2])>,
    /// The places among those of the edges that closed loops.
    closings: Vec<usize>,
    /// The number of fragments that are open.
    open: usize,
    /// Scratch space, for each edge.
    is_listed: Buffer<bool>,
}

impl Fragments {
    pub(super) fn new(network: &Arc<Network>, allowed: Lengths) -> Result<Self> {
        Ok(Self {
            network: Arc::clone(network),
            allowed,
            links: Buffer::filled(network.graph.len(), [FAR; 2])?,
            mates: Buffer::collect(network.graph.nodes())?,
            taken: Vec::new(),
            closings: Vec::new(),
            open: 0,
            is_listed: Buffer::filled(network.edges.len(), false)?,
        })
    }

    /// Follows a literal that has come to hold. If that makes too many loops, it says `false` and gives
    /// the `causes`.
    #[inline]
    pub(super) fn note(
        &mut self,
        lit: Lit,
        now: &mut Assignment<'_, '_>,
        causes: &mut Vec<Lit>,
    ) -> bool {
        let edge = edge_of(lit);
        let Some(&nodes) = self.network.edges.get(edge as usize).filter(|_| lit.sign()) else {
            return true;
        };
        let [one, other] = nodes.map(|node| self.mates[node as usize]);
        self.taken.push((edge, [one, other]));
        self.open = self.open + 1 - self.link(nodes, FAR, edge);
        if one == nodes[1] {
            self.closings.push(self.taken.len() - 1);
        } else {
            (self.mates[one as usize], self.mates[other as usize]) = (other, one);
        }
        let (loops, most) = (self.closings.len() as u64, self.allowed.limit());
        if loops > most || loops == most && loops > 0 && self.open > 0 {
            self.list_causes(None, self.taken.len(), causes);
            return false;
        }
        let is_too_soon = loops == most || loops + 1 == most && self.open > 1;
        if is_too_soon && let Some(closing) = self.network.edge_between(one, other) {
            now.imply(!edge_lit(closing), Reason::Loop(self.taken.len() as u32));
        }
        true
    }

    /// Replaces the last link that is `old` at each of two nodes, and gives how many of them have another.
    #[inline]
    fn link(&mut self, nodes: [u32; 2], old: u32, new: u32) -> usize {
        let replace = |node: u32| {
            let links = &mut self.links[node as usize];
            let side = usize::from(links[0] != old);
            links[side] = new;
            side
        };
        nodes.map(replace).iter().sum()
    }

    /// If every literal has a value and the loops are too few, it says `false` and gives the `causes`.
    pub(super) fn check(
        &mut self,
        is_final: bool,
        now: &mut Assignment<'_, '_>,
        causes: &mut Vec<Lit>,
    ) -> bool {
        if is_final && (self.closings.len() as u64) < self.allowed.min() {
            let lits = (0..self.network.edges.len() as u32).map(edge_lit);
            causes.extend(lits.map(|lit| if now.value(lit) == Some(true) { lit } else { !lit }));
            return false;
        }
        true
    }

    /// Gives the causes for which the edge of `lit` was ruled out, when so many edges were taken.
    pub(super) fn explain(&mut self, lit: Lit, taken: usize, causes: &mut Vec<Lit>) {
        self.list_causes(Some(edge_of(lit)), taken, causes);
    }

    /// Lists the loops among the first edges `taken`, and the fragment that a `closing` edge would make one.
    /// Unless those are too many by themselves, it adds an edge that is on none of them.
    fn list_causes(&mut self, closing: Option<u32>, taken: usize, causes: &mut Vec<Lit>) {
        let closings = self.closings.iter().filter(|&&place| place < taken);
        let closings = closings.map(|&place| self.taken[place].0);
        causes.extend(closings.clone().map(edge_lit));
        let mut loops = 0;
        for closing in closings.chain(closing) {
            let [mut node, last] = self.network.edges[closing as usize];
            // The first link of a fragment's end leads into the fragment.
            let mut edge = self.links[node as usize][0];
            while node != last {
                causes.push(edge_lit(edge));
                node = self.network.beyond(edge, node);
                let [first, second] = self.links[node as usize];
                edge = if first == edge { second } else { first };
            }
            loops += 1;
        }
        if loops == self.allowed.limit() {
            causes.iter().for_each(|&lit| self.is_listed[edge_of(lit) as usize] = true);
            let outside = self.taken[..taken].iter().find(|it| !self.is_listed[it.0 as usize]);
            causes.extend(outside.map(|it| edge_lit(it.0)));
            causes.iter().for_each(|&lit| self.is_listed[edge_of(lit) as usize] = false);
        }
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = u32> {
        self.taken.iter().map(|it| it.0)
    }

    pub(super) fn height(&self) -> usize {
        self.taken.len()
    }

    pub(super) fn undo_to(&mut self, height: usize) {
        while let Some((edge, mates)) = self.taken.get(height..).and_then(<[_]>::last).copied() {
            self.taken.pop();
            let nodes = self.network.edges[edge as usize];
            self.open = self.open + self.link(nodes, edge, FAR) - 1;
            (self.mates[mates[0] as usize], self.mates[mates[1] as usize]) = (nodes[0], nodes[1]);
        }
        self.closings.truncate(self.closings.partition_point(|&place| place < height));
    }
}
