//! What each arc costs, if possible without knowing which way it is taken.
//!
//! Often a step's cost depends on its direction only as a climb does: it is some part that is the
//! same both ways, plus the rise in a *potential*. The cost of the cell entered is like that. The
//! rises along a path add up to the difference between its ends, so they can be charged there, and
//! the frontier need not know which way its fragments run. On 12×12 that is over 30 times as fast.

use super::network::{Network, Role, Terminals, Way};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::graph::breadth_first;
use crate::limits::{Buffer, tick};
use crate::problem::Stepper;
use crate::rules::{Measure, Objective};

/// Costs are doubled, so that half of the difference between two directions is whole.
pub(super) const SCALE: i128 = 2;

/// The cost of each arc, negated if the objective is maximised.
pub(super) fn directed(
    network: &Network,
    objective: &Objective<'_>,
    stepper: &mut Stepper<'_>,
) -> Result<Buffer<i128>> {
    let mut costs = Buffer::with_capacity(network.arcs().len())?;
    for arc in network.arcs() {
        tick(4 + 4 * network.length(arc) as usize)?;
        let steps = network.steps_of(arc).map(|(from, to)| stepper.step(from, to));
        let cost = match &objective.measure {
            Measure::Cost(_) if network.way(arc) != Way::Open => 0,
            Measure::Cost(cost) => {
                SCALE * steps.map(|it| Ok(objective.rank_of(cost.of(it?)))).sum::<Result<i128>>()?
            }
            // A cell has two edges, each of which pays half of its value.
            Measure::Cells { .. } => {
                let cells =
                    network.cells_of(arc).map(|pos| objective.first_rank(pos)).sum::<i128>();
                let nodes = [network.tail(arc), network.head(arc)].into_iter();
                let nodes = nodes.filter(|&node| !network.is_terminal(node));
                2 * cells - nodes.map(|node| objective.first_rank(network[node].pos)).sum::<i128>()
            }
            Measure::Steps => SCALE * objective.ranked(network.length(arc).into()),
            Measure::StateCost(_) => return Err(Decline::Feature(objective.feature()).into()),
        };
        costs.push(cost)?;
    }
    Ok(costs)
}

/// What every solution costs beyond its arcs: the ends of legs that have no edge to a terminal, and so only
/// one edge, or for a pair of one cell none.
pub(super) fn fixed(network: &Network, pairs: &[(Pos, Pos)], objective: &Objective<'_>) -> i128 {
    let outermost =
        network.legs.filter(|_| pairs.is_empty() && network.terminals == Terminals::Absent);
    let is_outermost = |role| {
        outermost.is_some_and(|legs| [Role::Begins(0), Role::Ends(legs - 1)].contains(&role))
    };
    let ends = network.cells().map(|cell| network[cell]).filter(|cell| is_outermost(cell.role));
    let ends = ends.map(|cell| cell.pos).chain(pairs.iter().flat_map(|&(start, end)| [start, end]));
    ends.map(|pos| objective.first_rank(pos)).sum()
}

/// Costs that are the same for both arcs of each edge, and give each solution the same sum, if there
/// are any and the network is not directed anyway.
pub(super) fn undirected(network: &Network, costs: &[i128]) -> Result<Option<Buffer<i128>>> {
    if network.is_directed {
        return Ok(None);
    }
    let (head, cost) = (|arc| network.head(arc) as usize, |arc| costs[arc as usize]);
    let is_two_way = |&arc: &u32| network.way(arc) == network.way(arc ^ 1);
    let onward = |arc| network.arcs_from[network.head(arc)].iter().copied().filter(is_two_way);
    // Each component of two-way edges starts at 0. Terminals and the ends of legs have only one-way
    // edges, so they stay at 0. The search holds each node as the arc by which it was reached.
    let (mut potentials, mut queue) = (Buffer::filled(network.nodes().len(), None)?, Buffer::new());
    for root in network.arcs() {
        if potentials[head(root)].is_none() {
            potentials[head(root)] = Some(0);
            queue.refill(1, root)?;
            breadth_first(&mut queue, onward, |from, arc| {
                let reached = potentials[head(from)].map(|it| it + (cost(arc) - cost(arc ^ 1)) / 2);
                let is_new = potentials[head(arc)].is_none();
                potentials[head(arc)] = potentials[head(arc)].or(reached);
                is_new
            })?;
        }
    }
    let potential = |arc| potentials[head(arc)].unwrap_or(0);
    let open = network.arcs().map(|arc| arc ^ u32::from(network.way(arc) != Way::Open));
    let even = Buffer::collect(open.map(|arc| cost(arc) - potential(arc) + potential(arc ^ 1)))?;
    Ok(Some(even).filter(|even| even.chunks(2).all(|arcs| arcs[0] == arcs[1])))
}
