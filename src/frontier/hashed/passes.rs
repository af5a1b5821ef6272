//! Which pairs of edges a path may take at a cell, and which of those are turns.
//!
//! The two edges of a cell are decided at different levels, so a state must remember the first until
//! the second comes. It remembers a *code*, which edges that behave alike share. That is how it knows
//! which way a fragment runs, too: then an edge into the cell goes only with one out of it.

use super::forms::Forms;
use super::network::{Network, Role, Way};
use crate::error::{Decline, Result};
use crate::graph::Csr;
use crate::limits::{Buffer, tick};
use crate::problem::Stepper;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Forbidden,
    Free,
    Turn,
}

pub(super) struct Passes {
    /// For each [site](site_of), what each two codes make. It is empty if anything goes.
    tables: Csr<Pass>,
    /// For each arc, its code at its tail and at its head.
    codes: Buffer<[u8; 2]>,
}

/// The first node on the same cell. The two nodes of a waypoint are one *site*.
pub(super) fn site_of(network: &Network, node: u32) -> u32 {
    let is_second = node > 0 && network[node - 1].pos == network[node].pos;
    node - u32::from(is_second && !network.is_terminal(node))
}

impl Passes {
    /// Makes the network directed, if a pass depends on which way it is made.
    pub(super) fn new(
        network: &mut Network,
        forms: &Forms<'_>,
        stepper: &mut Stepper<'_>,
    ) -> Result<Self> {
        let mut steps = Buffer::filled(network.arcs().len(), None)?;
        for arc in
            network.arcs().filter(|&it| forms.judges_passes() && network.way(it) == Way::Open)
        {
            let first = network.steps_of(arc).next();
            steps[arc as usize] = first.map(|(from, to)| stepper.step(from, to)).transpose()?;
        }
        // What it is to come in by one arc and go out by another, if both can be taken.
        let judge = |network: &Network, into: u32, out: u32| -> Result<Option<Pass>> {
            let Some((into, out)) = steps[into as usize].zip(steps[out as usize]) else {
                return Ok([into, out]
                    .iter()
                    .all(|&it| network.way(it) == Way::Open)
                    .then_some(Pass::Free));
            };
            for test in &forms.pass_tests {
                if !test(into, out)? {
                    return Ok(Some(Pass::Forbidden));
                }
            }
            let turns = forms.turns.is_some() && into.direction != out.direction;
            Ok(Some(if turns { Pass::Turn } else { Pass::Free }))
        };
        loop {
            match Self::tabulate(network, &|into, out| judge(network, into, out))? {
                Some(passes) => return Ok(passes),
                None => network.is_directed = true,
            }
        }
    }

    /// `None` if the network is undirected, but the direction matters.
    fn tabulate(
        network: &Network,
        judge: &dyn Fn(u32, u32) -> Result<Option<Pass>>,
    ) -> Result<Option<Self>> {
        let (mut tables, mut codes) = (Csr::new()?, Buffer::filled(network.arcs().len(), [0; 2])?);
        for site in network.nodes() {
            let is_waypoint = !network.is_terminal(site + 1) && site_of(network, site + 1) == site;
            let is_inner = !network.is_terminal(site) && network[site].role == Role::Inner;
            let nodes = site..site + if is_waypoint { 2 } else { is_inner.into() };
            // Each edge of the site as the arc that leaves it, taken outwards (0) and inwards (1).
            let arcs = nodes.flat_map(|node| &network.arcs_from[node]);
            let ends = Vec::from_iter(arcs.flat_map(|&arc| [(arc, 0), (arc, 1)]));
            if ends.len() > usize::from(u8::MAX) {
                return Err(Decline::TOO_WIDE.into());
            }
            tick(4 * ends.len() * ends.len())?;
            // For each code, one end that has it, and what that makes with every end.
            let mut rows: Vec<(usize, Vec<Pass>)> = Vec::new();
            for (place, &(arc, inwards)) in ends.iter().enumerate() {
                let mut row = Vec::with_capacity(ends.len());
                for &(other, other_inwards) in &ends {
                    let passes = [judge(other ^ 1, arc)?, judge(arc ^ 1, other)?];
                    row.push(match passes {
                        _ if network.is_directed && inwards == other_inwards => Pass::Forbidden,
                        _ if network.is_directed => passes[inwards].unwrap_or(Pass::Forbidden),
                        [Some(one), Some(other)] if one != other => return Ok(None),
                        // If neither can be, the mates rule the pair out.
                        [one, other] => one.or(other).unwrap_or(Pass::Free),
                    });
                }
                let code = rows.iter().take_while(|(_, known)| *known != row).count();
                rows.extend((code == rows.len()).then_some((place, row)));
                codes[arc as usize ^ inwards][inwards] = code as u8;
            }
            if rows.iter().flat_map(|(_, row)| row).any(|&pass| pass != Pass::Free) {
                for (_, row) in &rows {
                    rows.iter().try_for_each(|&(place, _)| tables.push(row[place]))?;
                }
            }
            tables.end_row()?;
        }
        Ok(Some(Self { tables, codes }))
    }

    /// The code of an arc at its tail (0) or its head (1), which is `site`, and what it makes with
    /// each code there. `None` if anything goes.
    pub(super) fn at(&self, site: u32, arc: u32, end: usize) -> Option<(u8, &[Pass])> {
        let (table, code) = (&self.tables[site], self.codes[arc as usize][end]);
        Some((code, table.chunks(table.len().isqrt().max(1)).nth(code.into())?))
    }
}
