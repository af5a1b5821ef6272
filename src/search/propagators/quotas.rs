//! Quotas on the edges of a self-avoiding path.
//!
//! When the path leaves a node, each edge there is either used or lost for good. It refuses a path
//! for which a quota has too many edges used, or too few left. It judges each quota alone, and does
//! not see that an edge has come out of reach.

use super::interface::Propagator;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{Csr, FAR};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Interner};
use crate::problem::Problem;
use crate::rules::Quota;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

pub(super) struct Quotas {
    /// For each node, the quotas' edges there: the node at the other end, and the quota's index.
    edges: Csr<(u32, u32)>,
    /// For each quota, its range, the edges that are used, and those that are used or still may be.
    counts: Buffer<(Lengths, Variable, Variable)>,
}

impl Quotas {
    pub(super) fn new(
        quotas: &[Quota],
        cells: &Interner<Pos>,
        problem: &Problem<'_>,
        space: &mut Space,
    ) -> Result<Self> {
        let (mut edges, mut counts) = (Buffer::new(), Buffer::new());
        for (index, quota) in (0..).zip(quotas) {
            let (graph, mut possible) = (&space.graph, 0);
            for [one, other] in &quota.edges {
                let Some((one, other)) = cells.find(one).zip(cells.find(other)) else { continue };
                let steps = [(one, other), (other, one)].into_iter();
                let mut steps = steps.filter(|&(from, to)| graph.has_step(from, to)).peekable();
                let is_jump = |(from, _)| problem.spec().ends_a_pair(graph.pos(from));
                if one != other && steps.peek().is_some() && !steps.any(is_jump) {
                    edges.extend_from_slice(&[(one, (other, index)), (other, (one, index))])?;
                    possible += 1;
                }
            }
            if u64::from(possible) < quota.uses.min() {
                space.starts.clear();
            } else if space.closed && quota.uses.min() > 0 {
                // A cycle is listed from its least cell, after which enough edges must come.
                let [latest, _] = quota.edges[quota.edges.len() - quota.uses.min() as usize];
                space.starts.retain(|&start| graph.pos(start) <= latest);
            }
            counts.push((quota.uses, space.add_variable(0)?, space.add_variable(possible)?))?;
        }
        Ok(Self { edges: Csr::grouped(space.graph.len(), || edges.iter().copied())?, counts })
    }
}

impl Propagator for Quotas {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let [.., from, to] = path.nodes[..] else { return Ok(true) };
        let (closed, steps) = (path.space.closed, path.len() - 1);
        for &(other, quota) in &self.edges[from] {
            let (allowed, used, possible) = self.counts[quota as usize];
            // An edge at a cycle's first node may be its closing step, until the other end is left.
            let is_lost = match path.places[other as usize] {
                FAR => !closed || steps > 1,
                place => closed && place == 0 && steps > 2,
            };
            path.set(used, path.get(used) + u32::from(other == to))?;
            path.set(possible, path.get(possible) - u32::from(is_lost))?;
            let [used, possible] = [used, possible].map(|variable| u64::from(path.get(variable)));
            if used > allowed.limit() || possible < allowed.min() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn accepts(&self, path: &Path) -> bool {
        let closes = |edge: &&(u32, u32)| path.space.closed && edge.0 == path.nodes[0];
        // These come in the order of their quotas.
        let mut closing = self.edges[path.head()].iter().filter(closes).peekable();
        (0..).zip(self.counts.iter()).all(|(index, &(allowed, used, _))| {
            let is_closing = closing.next_if(|edge| edge.1 == index).is_some();
            allowed.contains(u64::from(path.get(used)) + u64::from(is_closing))
        })
    }
}
