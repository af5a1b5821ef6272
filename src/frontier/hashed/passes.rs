//! Which pairs of edges a path may take at a cell, and which of those are turns.
//!
//! The two edges of a cell are decided at different levels, so a state must remember the first until
//! the second comes. It remembers a *code*, which edges that behave alike share. That is how it knows
//! which way a fragment runs, too: then an edge into the cell goes only with one out of it.

use super::network::{Network, Role, Way};
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::Step;
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, Stepper};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Forbidden,
    Free,
    Turn,
}

/// A cell that paths pass through. The two nodes of a waypoint are one site.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    /// Its codes are `1..=codes`. With none, anything goes and nothing need be remembered.
    pub(super) codes: u8,
    table: usize,
}

#[derive(Debug)]
pub(super) struct Passes {
    /// Whether they tell an edge's two arcs apart.
    pub(super) is_directed: bool,
    /// For each node. A site's entry is that of its first node.
    pub(super) sites: Buffer<Site>,
    /// For each arc, its code at its tail and at its head.
    codes: Buffer<[u8; 2]>,
    tables: Buffer<Pass>,
}

/// The first node of the site that a node belongs to.
pub(super) fn site_of(network: &Network, node: u32) -> u32 {
    let is_second = !network.is_terminal(node)
        && node > 0
        && network.cell(node - 1).pos == network.cell(node).pos;
    node - u32::from(is_second)
}

impl Passes {
    /// They are directed if that is asked for, or if it matters to them.
    pub(super) fn new(problem: &Problem<'_>, network: &Network, is_directed: bool) -> Result<Self> {
        let mut stepper = Stepper::new(problem.shared_spec());
        let mut steps = Buffer::filled(network.arcs().len(), None)?;
        if problem.has(Feature::Turns) || problem.has(Feature::PassTest) {
            for arc in network.arcs().filter(|&arc| network.way(arc) == Way::Open) {
                steps[arc as usize] = network
                    .steps_of(arc)
                    .next()
                    .map(|(from, to)| stepper.step(from, to))
                    .transpose()?;
            }
        }
        // What it is to come in by one arc and go out by another, if both can be taken.
        let judge = |into: u32, out: u32| {
            let turns = |into: Step, out: Step| {
                problem.has(Feature::Turns) && into.direction != out.direction
            };
            if network.way(into) != Way::Open || network.way(out) != Way::Open {
                return Ok(None);
            }
            Ok(Some(match steps[into as usize].zip(steps[out as usize]) {
                Some((into, out)) if !problem.spec().rules.allows_passing(into, out)? => {
                    Pass::Forbidden
                }
                Some((into, out)) if turns(into, out) => Pass::Turn,
                _ => Pass::Free,
            }))
        };
        match Self::tabulate(network, is_directed, &judge)? {
            Some(passes) => Ok(passes),
            None => Self::new(problem, network, true),
        }
    }

    /// `None` if they are not to be directed, but the direction matters.
    fn tabulate(
        network: &Network,
        is_directed: bool,
        judge: &dyn Fn(u32, u32) -> Result<Option<Pass>>,
    ) -> Result<Option<Self>> {
        let mut passes = Self {
            is_directed,
            sites: Buffer::filled(network.nodes(), Site::default())?,
            codes: Buffer::filled(network.arcs().len(), [0; 2])?,
            tables: Buffer::new(),
        };
        for site in 0..network.cells() as u32 {
            let nodes = site..site + 1 + u32::from(site_of(network, site + 1) == site);
            if nodes.len() == 1 && network.role(site) != Role::Inner {
                continue;
            }
            // Each arc that leaves the site, and each that enters it, marked by 1.
            let leaving = nodes.flat_map(|node| network.arcs_from(node));
            let ends = Vec::from_iter(leaving.flat_map(|&arc| [(arc, 0), (arc ^ 1, 1)]));
            if ends.len() > usize::from(u8::MAX) {
                return Err(Decline::TOO_WIDE.into());
            }
            tick(4 * ends.len() * ends.len())?;
            let mut rows: Vec<Vec<Pass>> = Vec::new();
            let mut examples = Vec::new();
            for (place, &(arc, enters)) in ends.iter().enumerate() {
                let mut row = Vec::with_capacity(ends.len());
                for &(other, other_enters) in &ends {
                    let (out, other_out) = (arc ^ enters, other ^ other_enters);
                    let pass = match (judge(out ^ 1, other_out)?, judge(other_out ^ 1, out)?) {
                        _ if is_directed && enters == other_enters => None,
                        (forward, backward) if is_directed => {
                            if enters == 1 {
                                forward
                            } else {
                                backward
                            }
                        }
                        (Some(forward), Some(backward)) if forward != backward => return Ok(None),
                        // If neither can be, the mates rule the pair out.
                        (forward, backward) => forward.or(backward).or(Some(Pass::Free)),
                    };
                    row.push(pass.unwrap_or(Pass::Forbidden));
                }
                let code = rows.iter().position(|known| *known == row).unwrap_or_else(|| {
                    rows.push(row);
                    examples.push(place);
                    rows.len() - 1
                });
                passes.codes[arc as usize][enters as usize] = code as u8 + 1;
            }
            if rows.iter().flatten().any(|&pass| pass != Pass::Free) {
                passes.sites[site as usize] =
                    Site { codes: rows.len() as u8, table: passes.tables.len() };
                for row in &rows {
                    examples.iter().try_for_each(|&place| passes.tables.push(row[place]))?;
                }
            }
        }
        Ok(Some(passes))
    }

    /// The code of an arc at its tail (0) or its head (1), and what it makes with each code there.
    pub(super) fn meeting(&self, site: u32, arc: u32, end: usize) -> Option<(u8, &[Pass])> {
        let (Site { codes, table }, code) =
            (self.sites[site as usize], self.codes[arc as usize][end]);
        let codes = usize::from(codes);
        (codes > 0).then(|| (code, &self.tables[table + usize::from(code - 1) * codes..][..codes]))
    }
}
