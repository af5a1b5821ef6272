//! Searching only among the *taut* solutions, and getting the others from those.
//!
//! Legs that need not cover the board can wander in very many ways. Three changes tighten a solution:
//!
//! ```text
//!   a─b      a         a─b      a           ·  c      d──c
//!    ╱   to  │           │  to  │              │  to  │
//!   d        d         d─c      d           a──b      a  ·
//! ```
//!
//! The cells `b` and `c` that a change gives up must not be required, and in the third, `d` is free and comes
//! before `b`. Each change keeps the ends of every leg and takes no cell of another, so it gives a solution if
//! there is no other rule. It also shortens the solution, or moves a cell to an earlier one, so changes cannot
//! go on for ever. Hence every solution comes from a taut one, by undoing some changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::encoding::Encoding;
use super::literals::edge_lit;
use super::network::Network;
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits::{Buffer, Reservation, tick};
use crate::problem::Problem;

/// The solutions so far, as lists of nodes, and how far the changes to them have been undone.
pub(super) struct Loosening {
    found: Found,
    /// How many of them have been handed out.
    shown: usize,
    /// The solution that is being loosened, and the next place on it.
    parent: usize,
    place: usize,
    /// For each node, whether that solution has it, and whether every solution must.
    is_used: Buffer<bool>,
    is_required: Buffer<bool>,
    /// For each node, whether a path of a family ends there.
    is_last: Buffer<bool>,
}

/// Unlike an interner, it is never interrupted in the middle of a change.
struct Found {
    in_order: Vec<Arc<[u32]>>,
    set: BTreeSet<Arc<[u32]>>,
    memory: Reservation,
}

impl Found {
    fn len(&self) -> usize {
        self.in_order.len()
    }

    fn add(&mut self, nodes: Arc<[u32]>) -> Result<()> {
        if !self.set.contains(&nodes) {
            self.memory.grow(128 + size_of_val(&*nodes))?;
            self.set.insert(Arc::clone(&nodes));
            self.in_order.push(nodes);
        }
        Ok(())
    }
}

impl Loosening {
    /// If the problem suits, restricts its formula to the taut solutions.
    pub(super) fn restrict(
        problem: &Problem<'_>,
        encoding: &mut Encoding<'_>,
    ) -> Result<Option<Self>> {
        const MOST_NEIGHBOURS: usize = 8;
        let (network, graph) = (&*encoding.network.clone(), &*encoding.network.graph.clone());
        let takes = set_of!(
            SelfAvoiding, Family, Waypoints, Visiting; Features::STEPS, Features::OBJECTIVES
        );
        let suits = problem.has_only(takes)
            && problem.has_any(set_of!(Family, Waypoints))
            && !encoding.is_directed
            && graph.degree() <= MOST_NEIGHBOURS;
        if !suits {
            return Ok(None);
        }
        let is_required = Buffer::collect(graph.nodes().map(|node| encoding.is_required(node)))?;
        for b in graph.nodes().filter(|&b| !is_required[b as usize]) {
            tick(network.sides[b].len().pow(4))?;
            for (&(a, ab), &(c, bc)) in
                network.sides[b].iter().flat_map(|a| network.sides[b].iter().map(move |c| (a, c)))
            {
                let corner = [!edge_lit(ab), !edge_lit(bc)];
                if a < c && network.edge_between(a, c).is_some() {
                    encoding.formula.clause(corner)?;
                }
                for &(d, cd) in network.sides[c].iter().filter(|it| a != c && it.0 != b) {
                    if network.edge_between(a, d).is_none() {
                        continue;
                    }
                    if b < c && !is_required[c as usize] {
                        encoding.formula.clause(corner.into_iter().chain([!edge_lit(cd)]))?;
                    }
                    if a < c && graph.pos(d) < graph.pos(b) {
                        let is_used = encoding.visit(d)?;
                        encoding.formula.clause(corner.into_iter().chain([is_used]))?;
                    }
                }
            }
        }
        Ok(Some(Self {
            found: Found { in_order: Vec::new(), set: BTreeSet::new(), memory: Reservation::new() },
            shown: 0,
            parent: 0,
            place: 0,
            is_used: Buffer::filled(graph.len(), false)?,
            is_required,
            is_last: Buffer::collect(
                graph.nodes().map(|node| problem.spec().ends_a_pair(graph.pos(node))),
            )?,
        }))
    }

    /// Notes a taut solution, once there is no [`next`](Self::next).
    pub(super) fn add(&mut self, nodes: &[u32]) -> Result<()> {
        self.found.add(nodes.into()).map(|()| self.shown += 1)
    }

    /// A solution that has not been handed out, if any comes from the taut ones so far.
    pub(super) fn next(&mut self, network: &Network) -> Result<Option<&[u32]>> {
        while self.shown == self.found.len() && self.parent < self.found.len() {
            let nodes = Arc::clone(&self.found.in_order[self.parent]);
            self.is_used.fill(false);
            nodes.iter().for_each(|&node| self.is_used[node as usize] = true);
            while self.place < nodes.len() && self.shown == self.found.len() {
                self.loosen(network, &nodes)?;
                self.place += 1;
            }
            if self.place == nodes.len() {
                (self.parent, self.place) = (self.parent + 1, 0);
            }
        }
        let next = self.found.in_order.get(self.shown).map(|nodes| &**nodes);
        self.shown += usize::from(next.is_some());
        Ok(next)
    }

    /// Undoes each change that could have been made after the node at the present place.
    fn loosen(&mut self, network: &Network, nodes: &[u32]) -> Result<()> {
        let (before, after) = nodes.split_at(self.place + 1);
        let (a, Some(&d)) = (nodes[self.place], after.first()) else { return Ok(()) };
        tick(16)?;
        let is_free = |node: &u32| !self.is_used[*node as usize];
        let touch = |one, other| network.edge_between(one, other).is_some();
        let mut add = |detour: &[u32], after: &[u32]| {
            tick(nodes.len()).and_then(|()| self.found.add([before, detour, after].concat().into()))
        };
        for b in network.neighbours(a).filter(is_free).take_while(|_| !self.is_last[a as usize]) {
            if touch(b, d) {
                add(&[b], after)?;
            }
            for c in network.neighbours(b).filter(is_free).filter(|&c| touch(c, d)) {
                add(&[b, c], after)?;
            }
            let may_move =
                !self.is_required[d as usize] && network.graph.pos(d) < network.graph.pos(b);
            if may_move && after.get(1).is_some_and(|&c| touch(b, c)) {
                add(&[b], &after[1..])?;
            }
        }
        Ok(())
    }
}
