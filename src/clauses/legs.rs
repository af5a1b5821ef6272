//! Pairs and waypoints: each cell has the number of its leg, in binary, and a step keeps that number.

use batsat::Lit;

use super::encoding::Encoding;
use super::literals::{constant, edge_lit};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;

impl Encoding<'_> {
    /// Requires that each of `pairs` is joined or, if there are none, that the `waypoints` come in order.
    pub(super) fn add_legs(&mut self, pairs: &[(Pos, Pos)], waypoints: &[Pos]) -> Result<()> {
        let network = self.network.clone();
        let last_leg = if pairs.is_empty() { waypoints.len() } else { pairs.len() - 1 };
        if last_leg == 0 {
            return Ok(());
        }
        // For some nodes, the leg by which a path arrives, and the one by which it leaves.
        let mut given = Buffer::filled(network.graph.len(), None)?;
        let of_pairs =
            (0..).zip(pairs).flat_map(|(leg, pair)| [(pair.0, [leg; 2]), (pair.1, [leg; 2])]);
        let of_waypoints = (0..).zip(waypoints).map(|(leg, &pos)| (pos, [leg, leg + 1]));
        for (pos, legs) in of_pairs.chain(of_waypoints.take_while(|_| pairs.is_empty())) {
            let Some(node) = self.cells.find(&pos) else { continue };
            if given[node as usize].replace(legs).is_some_and(|old| old != legs) {
                // No self-avoiding path passes a cell twice.
                self.formula.clause([])?;
            } else if pairs.is_empty() && !self.is_directed {
                self.direct(node)?;
            }
        }
        for bit in 0..=last_leg.ilog2() {
            let of_leg = |leg: usize| constant(leg >> bit & 1 == 1);
            let mut bits = Buffer::with_capacity(given.len())?;
            for legs in given.iter() {
                bits.push(match legs {
                    Some(legs) => legs.map(of_leg),
                    None => [self.formula.variable()?; 2],
                })?;
            }
            for (edge, &[one, other]) in (0..).zip(network.edges.iter()) {
                let ([one_in, one_out], [other_in, other_out]) =
                    (bits[one as usize], bits[other as usize]);
                if given[one as usize].or(given[other as usize]).is_none_or(|_| !pairs.is_empty()) {
                    self.equal_if(edge_lit(edge), one_out, other_in)?;
                } else {
                    self.equal_if(self.arc(one, edge), one_out, other_in)?;
                    self.equal_if(self.arc(other, edge), other_out, one_in)?;
                }
            }
            for (node, &[arriving, leaving]) in
                bits.iter().enumerate().take_while(|_| pairs.is_empty())
            {
                let [start, end] = self.terminals[node];
                self.equal_if(start, arriving, of_leg(0))?;
                self.equal_if(end, leaving, of_leg(last_leg))?;
            }
        }
        Ok(())
    }

    fn equal_if(&mut self, condition: Lit, one: Lit, other: Lit) -> Result<()> {
        self.formula.clause([!condition, !one, other])?;
        self.formula.clause([!condition, one, !other])
    }
}
