//! Which pairs of edges a path may take at a cell, and which of those are turns.
//!
//! The two edges of a cell are decided at different levels, so a state must remember the first until
//! the second comes. It remembers a *code*, which edges that behave alike share. That is how it knows
//! which way a fragment runs, too: then an edge into the cell goes only with one out of it.

use super::forms::Forms;
use super::network::{Network, Role, Way};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::limits::tick;
use crate::mark::Event;
use crate::problem::Stepper;
use crate::sorted::SortedList;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Forbidden,
    Free,
    Turn,
}

/// For each cell that has a mark, or where not every pass is free, shows `visit` the cell, its arcs with their
/// codes, and the table of what two codes make. Gives `false` if the network is undirected but a direction
/// matters.
pub(super) fn each_table(
    network: &Network,
    forms: &Forms<'_>,
    stepper: &mut Stepper<'_>,
    mut visit: impl FnMut(Pos, &[(u32, usize)], &[Vec<Pass>]) -> Result<()>,
) -> Result<bool> {
    let marked = SortedList::from_iter(forms.events().filter(|it| !matches!(it, Event::Edge(_))));
    for cell in network.cells() {
        let pos = network[cell].pos;
        let [has_visit, has_turn] =
            [Event::Visit(pos), Event::Turn(pos)].map(|event| marked.binary_search(&event).is_ok());
        let counts_turns = has_turn || forms.turns.is_some();
        let is_waypoint = !network.is_terminal(cell + 1) && network[cell + 1].pos == pos;
        let nodes = if is_waypoint { 2 } else { (network[cell].role == Role::Inner).into() };
        let leaving = Vec::from_iter((cell..cell + nodes).flat_map(|it| &network.arcs_from[it]));
        let edges = leaving.len();
        if 2 * edges > usize::from(u8::MAX) {
            return Err(Decline::TOO_WIDE.into());
        }
        tick(16 * edges * edges)?;
        let pairs =
            leaving.iter().flat_map(|&into| leaving.iter().map(move |&&out| [into ^ 1, out]));
        let judged = pairs.map(|arcs| judge(network, forms, counts_turns, stepper, arcs));
        let judged = judged.collect::<Result<Vec<_>>>()?;

        // Arc `2e` takes the cell's edge `e` outwards, and `2e + 1` inwards.
        let pass = |one: usize, other: usize| {
            let ways = [judged[other / 2 * edges + one / 2], judged[one / 2 * edges + other / 2]];
            match ways {
                _ if network.is_directed && one % 2 == other % 2 => Some(Pass::Forbidden),
                _ if network.is_directed => ways[one % 2].or(Some(Pass::Forbidden)),
                [Some(one), Some(other)] if one != other => None,
                // If neither can be, the mates rule the pair out.
                [one, other] => one.or(other).or(Some(Pass::Free)),
            }
        };
        let (mut rows, mut examples, mut coded) = (Vec::new(), Vec::new(), Vec::new());
        for arc in 0..2 * edges {
            let row: Option<Vec<_>> = (0..2 * edges).map(|other| pass(arc, other)).collect();
            let Some(row) = row else { return Ok(false) };
            let code = rows.iter().take_while(|known| **known != row).count();
            coded.push((leaving[arc / 2] ^ (arc as u32 % 2), code));
            if code == rows.len() {
                rows.push(row);
                examples.push(arc);
            }
        }
        if rows.iter().flatten().any(|&pass| has_visit || pass != Pass::Free) {
            rows.iter_mut().for_each(|row| *row = examples.iter().map(|&arc| row[arc]).collect());
            visit(pos, &coded, &rows)?;
        }
    }
    Ok(true)
}

/// What it is to come in by one arc and go out by another, if both can be taken.
fn judge(
    network: &Network,
    forms: &Forms<'_>,
    counts_turns: bool,
    stepper: &mut Stepper<'_>,
    arcs: [u32; 2],
) -> Result<Option<Pass>> {
    let is_open = arcs.iter().all(|&arc| network.way(arc) == Way::Open);
    let is_judged = counts_turns || !forms.pass_tests.is_empty();
    if !is_open || !is_judged || arcs.iter().any(|&arc| network.length(arc) == 0) {
        return Ok(is_open.then_some(Pass::Free));
    }
    let pos = |node| network[node].pos;
    let [into, out] = arcs.map(|arc| stepper.step(pos(network.tail(arc)), pos(network.head(arc))));
    let (into, out) = (into?, out?);
    for test in &forms.pass_tests {
        if !test(into, out)? {
            return Ok(Some(Pass::Forbidden));
        }
    }
    let turns = counts_turns && into.direction != out.direction;
    Ok(Some(if turns { Pass::Turn } else { Pass::Free }))
}
