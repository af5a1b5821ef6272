//! Contracting each corridor of a maze to one edge.
//!
//! A path that enters a cell with two neighbours must leave by the other, so there is nothing to
//! decide there.

use super::network::{Edge, Network, Role, Way};
use crate::error::Result;
use crate::limits::{Buffer, Interner};

/// `network` without the cells inside corridors, if enough of them are to be worth it.
pub(super) fn contracted(network: Network) -> Result<Network> {
    let cells = || 0..network.cells() as u32;
    let is_junction = |cell: u32| {
        let plain = network.degree(cell) == 2 && network.steps_from(cell).count() == 2;
        !plain || network.is_required(cell) || network.role(cell) != Role::Inner
    };
    let mut stays = Buffer::collect(cells().map(is_junction))?;
    if 4 * stays.iter().filter(|&&stays| !stays).count() < network.cells() {
        return Ok(network);
    }
    keep_simple(&network, &mut stays)?;

    let (mut kept, mut numbers) = (Buffer::new(), Buffer::with_capacity(network.cells())?);
    for cell in cells() {
        numbers.push(kept.len() as u32)?;
        if stays[cell as usize] {
            kept.push(*network.cell(cell))?;
        }
    }
    let (mut edges, mut corridors, mut arcs) = (Buffer::new(), Buffer::new(), Buffer::new());
    for first in arcs_from(&network, &stays) {
        let nodes = [network.tail(first), follow(&network, first, &stays, &mut arcs)?];
        let ways = [0, 1]
            .map(|back| arcs.iter().map(|&arc| network.way(arc ^ back)).fold(Way::Open, Way::min));
        if nodes[0] < nodes[1] && ways.contains(&Way::Open) {
            let from = corridors.len() as u32;
            arcs[1..]
                .iter()
                .try_for_each(|&arc| corridors.push(network.cell(network.tail(arc)).pos))?;
            edges.push(Edge {
                nodes: nodes.map(|node| numbers[node as usize]),
                ways,
                inner: from..corridors.len() as u32,
            })?;
        }
    }
    let mut smaller = Network::assemble(kept, network.terminals(), network.legs, edges)?;
    (smaller.corridors, smaller.geometry) = (corridors, network.geometry);
    Ok(smaller)
}

/// Lets a few more cells stay, so that no edge becomes a loop or runs beside another.
fn keep_simple(network: &Network, stays: &mut [bool]) -> Result<()> {
    let is_junction = Buffer::collect(stays.iter().copied())?;
    let (mut joined, mut arcs) = (Interner::new(), Buffer::new());
    let key = |one: u32, other: u32| (one.min(other), one.max(other));
    for arc in
        arcs_from(network, &is_junction).filter(|&arc| is_junction[network.head(arc) as usize])
    {
        joined.intern(key(network.tail(arc), network.head(arc)))?;
    }
    let mut is_seen = Buffer::collect(is_junction.iter().copied())?;
    for first in arcs_from(network, &is_junction) {
        if is_seen[network.head(first) as usize] {
            continue;
        }
        let (from, to) = (network.tail(first), follow(network, first, &is_junction, &mut arcs)?);
        arcs.iter().for_each(|&arc| is_seen[network.head(arc) as usize] = true);
        stays[network.head(first) as usize] |= from == to || !joined.intern(key(from, to))?.1;
        stays[network.tail(arcs[arcs.len() - 1]) as usize] |= from == to;
    }
    // What is left are rings with no junction.
    stays.iter_mut().zip(is_seen.iter()).for_each(|(stays, is_seen)| *stays |= !is_seen);
    Ok(())
}

/// The arcs from the marked cells to other cells.
fn arcs_from<'n>(network: &'n Network, is_marked: &'n [bool]) -> impl Iterator<Item = u32> + 'n {
    let between_cells = network.arcs().filter(|&arc| network.length(arc) > 0);
    between_cells.filter(|&arc| is_marked[network.tail(arc) as usize])
}

/// Sets `arcs` to those from `first` on to the next marked cell, and gives that cell.
fn follow(
    network: &Network,
    first: u32,
    is_marked: &[bool],
    arcs: &mut Buffer<u32>,
) -> Result<u32> {
    arcs.clear();
    let mut arc = first;
    loop {
        arcs.push(arc)?;
        let cell = network.head(arc);
        match *network.arcs_from(cell) {
            [one, other] if !is_marked[cell as usize] => {
                arc = if one == arc ^ 1 { other } else { one }
            }
            _ => return Ok(cell),
        }
    }
}
