//! What each arc costs, if possible without knowing which way it is taken.
//!
//! Often a step's cost depends on its direction only as a climb does: it is some part that is the
//! same both ways, plus the rise in a *potential*. The cost of the cell entered is like that. The
//! rises along a path add up to the difference between its ends, so they can be charged there, and
//! the frontier need not know which way its fragments run.

use super::network::{Network, Way};
use crate::error::Result;
use crate::limits::{Buffer, tick};
use crate::problem::Stepper;
use crate::rules::{Measure, Objective};

/// Costs are doubled, so that half of the difference between two directions is whole.
pub(super) const SCALE: u128 = 2;

/// The cost of each arc, negated if the objective is maximised.
pub(super) fn directed(
    network: &Network,
    objective: &Objective<'_>,
    stepper: &mut Stepper<'_>,
) -> Result<Buffer<i128>> {
    let mut costs = Buffer::with_capacity(network.arcs().len())?;
    for arc in network.arcs() {
        tick(4 + 4 * network.length(arc) as usize)?;
        let cost = match &objective.measure {
            Measure::Cost(cost) if network.way(arc) == Way::Open => {
                let mut steps = network.steps_of(arc);
                steps.try_fold(0, |sum, (from, to)| {
                    stepper.step(from, to).map(|step| sum + i128::from(cost(step)))
                })?
            }
            _ => network.length(arc).into(),
        };
        costs.push(SCALE as i128 * if objective.maximises { -cost } else { cost })?;
    }
    Ok(costs)
}

/// Costs that are the same for both arcs of each edge, and give each solution the same sum, if there
/// are any. No arc may be closed.
pub(super) fn undirected(network: &Network, costs: &[i128]) -> Result<Option<Buffer<i128>>> {
    let is_two_way = |arc: u32| network.way(arc) == network.way(arc ^ 1);
    let mut potentials = Buffer::filled(network.nodes(), None)?;
    let mut open = Buffer::new();
    // Each component of two-way edges starts at 0. Terminals and the ends of legs have only one-way
    // edges, so they stay at 0.
    for root in 0..network.nodes() as u32 {
        let first = potentials[root as usize].unwrap_or(0);
        open.push((root, first))?;
        while let Some((node, potential)) = open.pop() {
            tick(4)?;
            match potentials[node as usize].replace(potential) {
                Some(known) if known != potential => return Ok(None),
                Some(_) => continue,
                None => {}
            }
            for &arc in network.arcs_from(node).iter().filter(|&&arc| is_two_way(arc)) {
                let rise = (costs[arc as usize] - costs[arc as usize ^ 1]) / 2;
                open.push((network.head(arc), potential + rise))?;
            }
        }
    }
    let potential = |node: u32| potentials[node as usize].unwrap_or(0);
    let symmetric_cost = |arc: u32| {
        let arc = if network.way(arc) == Way::Open { arc } else { arc ^ 1 };
        costs[arc as usize] - potential(network.head(arc)) + potential(network.tail(arc))
    };
    Buffer::collect(network.arcs().map(symmetric_cost)).map(Some)
}
