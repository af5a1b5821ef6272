//! Noticing that the edges which are ruled out part two edges that one path or loop must both have.
//!
//! The solver would otherwise try every way to fill each part. The *cut* between the parts is a conflict that
//! holds whatever lies within them.

use std::sync::Arc;

use batsat::Lit;

use super::assignment::Assignment;
use super::literals::edge_lit;
use super::network::Network;
use crate::error::Result;
use crate::limits::Buffer;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Unreached,
    /// What open edges join to the first edge.
    Near,
    /// What any edges join to an edge that is not near, without passing a node that is.
    Far,
}

pub(super) struct Cuts {
    network: Arc<Network>,
    parts: Buffer<Part>,
    stack: Vec<u32>,
    /// The ticks that the solver has worked since the last look.
    waited: usize,
}

impl Cuts {
    pub(super) fn new(network: &Arc<Network>) -> Result<Self> {
        let parts = Buffer::filled(network.graph.len(), Part::Unreached)?;
        Ok(Self { network: Arc::clone(network), parts, stack: Vec::new(), waited: 0 })
    }

    /// Now and then, looks for a cut between the edges that are `taken`. If it finds one, it says `false` and
    /// replaces the `causes`.
    pub(super) fn check(
        &mut self,
        mut taken: impl Iterator<Item = u32>,
        now: &mut Assignment<'_, '_>,
        causes: &mut Vec<Lit>,
    ) -> bool {
        let ticks = 2 * self.network.edges.len();
        self.waited += now.work;
        if self.waited < 3 * ticks {
            return true;
        }
        (self.waited, now.work) = (0, now.work + ticks);
        let Some(first) = taken.next() else { return true };
        self.parts.fill(Part::Unreached);
        self.spread(first, Part::Near, |edge, _| now.value(edge_lit(edge)) != Some(false));
        let is_apart =
            |&edge: &u32| self.parts[self.network.edges[edge as usize][0] as usize] != Part::Near;
        let Some(other) = taken.find(is_apart) else { return true };
        causes.clear();
        causes.extend([first, other].map(edge_lit));
        self.spread(other, Part::Far, |edge, part| {
            causes.extend((part == Part::Near).then(|| !edge_lit(edge)));
            true
        });
        false
    }

    /// Gives a part to the unreached nodes that `edge` leads to. `passes` sees each edge with the part beyond it.
    fn spread(&mut self, edge: u32, part: Part, mut passes: impl FnMut(u32, Part) -> bool) {
        let first = self.network.edges[edge as usize][0];
        self.parts[first as usize] = part;
        self.stack.push(first);
        while let Some(node) = self.stack.pop() {
            for &(next, edge) in &self.network.sides[node] {
                let beyond = self.parts[next as usize];
                if beyond != part && passes(edge, beyond) && beyond == Part::Unreached {
                    self.parts[next as usize] = part;
                    self.stack.push(next);
                }
            }
        }
    }
}
