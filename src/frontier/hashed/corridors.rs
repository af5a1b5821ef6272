//! Contracting each corridor of a maze to one edge.
//!
//! A path that enters a cell with two neighbours must leave by the other, so there is nothing to
//! decide there.

use std::iter::successors;

use super::network::{Edge, Network, Role, Way};
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// `network` without the cells inside corridors, if enough of them are to be worth it.
pub(super) fn contracted(network: Network) -> Result<Network> {
    let is_inside = |&cell: &u32| {
        let is_plain = !network[cell].is_required && network[cell].role == Role::Inner;
        is_plain && network.degree(cell) == 2 && network.steps_from(cell).count() == 2
    };
    if 4 * network.cells().filter(is_inside).count() < network.cells().len() {
        return Ok(network);
    }
    // For each arc from a cell that stays so far, the last arc of the corridor that it enters.
    let mut last = Buffer::collect(network.arcs())?;
    let (mut cells, mut numbers) = (Buffer::new(), Buffer::filled(network.nodes().len(), None)?);
    for cell in network.cells() {
        tick(16)?;
        if is_inside(&cell) {
            let [one, other] = [0, 1].map(|side| last[network.arcs_from[cell][side] as usize]);
            let is_parallel = |&arc: &u32| network.head(last[arc as usize]) == network.head(other);
            // It stays if its neighbours are joined already, so no edge is doubled or becomes a loop.
            if !network.arcs_from[network.head(one)].iter().any(is_parallel) {
                (last[one as usize ^ 1], last[other as usize ^ 1]) = (other, one);
                continue;
            }
        }
        numbers[cell as usize] = Some(cells.len() as u32);
        cells.push(network[cell])?;
    }

    let (mut edges, mut corridors) = (Buffer::new(), Buffer::new());
    for (first, &last) in network.arcs().zip(&*last) {
        let ends = numbers[network.tail(first) as usize].zip(numbers[network.head(last) as usize]);
        let Some(nodes) = ends.filter(|(from, to)| from < to) else { continue };
        let onward = |arc| network.arcs_from[network.head(arc)].iter().find(|&&it| it != arc ^ 1);
        let arcs = successors(Some(first), |&arc| onward(arc).filter(|_| arc != last).copied());
        let way = |back| arcs.clone().map(|arc| network.way(arc ^ back)).fold(Way::Open, Way::min);
        let (ways, from) = ([way(0), way(1)], corridors.len() as u32);
        if ways.contains(&Way::Open) {
            arcs.skip(1).try_for_each(|arc| corridors.push(network[network.tail(arc)].pos))?;
            edges.push(Edge { nodes: nodes.into(), ways, inner: from..corridors.len() as u32 })?;
        }
    }
    let mut smaller = Network::new(cells, edges, network.terminals, network.legs)?;
    smaller.corridors = corridors;
    Ok(smaller)
}
