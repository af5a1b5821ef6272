//! Turning a problem into a network.

use super::forms::Forms;
use super::network::{Edge, Network, Node, Role, Terminals, Way};
use crate::analysis::cell_graph;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::limits::{Buffer, tick};
use crate::problem::Problem;
use crate::sorted::SortedList;

/// The network of the problem's cell graph, unless it is plain that no path fits.
///
/// With `may_use_hub`, a path and its reverse may be found as one tour.
pub(super) fn network_of(
    problem: &Problem<'_>,
    forms: &Forms<'_>,
    may_use_hub: bool,
) -> Result<Option<Network>> {
    let graph = cell_graph(problem)?;
    let legs = forms.in_order.and_then(|cells| legs_of(problem, cells, graph));
    let roles = (0..).zip(legs.iter().flatten()).flat_map(|(leg, &[start, end])| {
        [start.zip(Some(Role::Begins(leg))), end.zip(Some(Role::Ends(leg)))]
    });
    let roles = SortedList::from_iter(roles.flatten());
    // No self-avoiding path passes a waypoint twice.
    if graph.is_empty() || roles.windows(3).any(|roles| roles[0].0 == roles[2].0) {
        return Ok(None);
    }
    let (legs, is_closed) = (legs.map(|legs| legs.len() as u32), problem.has(Feature::Cycles));
    let last_leg = legs.unwrap_or(0).saturating_sub(1);
    let only_end = graph.only_end().filter(|_| !is_closed);

    // For each node of the graph, the cells by which a step may enter it and leave it.
    let (mut cells, mut entry_and_exit) = (Buffer::new(), Buffer::with_capacity(graph.len())?);
    for node in graph.nodes() {
        let (pos, [mut entry, mut exit]) = (graph.pos(node), [None; 2]);
        let is_required = problem.has(Feature::Hamiltonian)
            || forms.visits.iter().any(|cells| cells.binary_search(&pos).is_ok());
        let is_named = roles.values_of(pos).next().is_some()
            || problem.spec().family().is_some_and(|family| family.starting_on(pos).is_some());
        for role in roles.values_of(pos).copied().chain((!is_named).then_some(Role::Inner)) {
            let number = Some(Buffer::<Node>::number(cells.len())?);
            if !matches!(role, Role::Begins(_)) && (is_closed || graph.starts() != [node]) {
                entry = number;
            }
            if !matches!(role, Role::Ends(_)) && only_end != Some(node) {
                exit = number;
            }
            let is_start = graph.is_start(node) && [Role::Inner, Role::Ends(0)].contains(&role);
            let is_end =
                graph.is_end(node) && [Role::Inner, Role::Begins(last_leg)].contains(&role);
            cells.push(Node { pos, is_start, is_end, is_required, role })?;
        }
        entry_and_exit.push([entry, exit])?;
    }

    let mut edges = Buffer::new();
    for (from, to) in graph.steps().pairs().filter(|(from, to)| from != to) {
        tick(8)?;
        let ([back_in, tail], [head, back_out]) =
            (entry_and_exit[from as usize], entry_and_exit[to as usize]);
        let back = match (back_in, back_out) == (tail, head) {
            false => Way::Unusable,
            true if graph.has_step(to, from) => Way::Open,
            true => Way::Closed,
        };
        if let Some(nodes) = tail.zip(head).filter(|_| back != Way::Open || tail < head) {
            edges.push(Edge { nodes: nodes.into(), ways: [Way::Open, back], inner: 0..0 })?;
        }
    }
    let terminals = match legs {
        None if is_closed => Terminals::Absent,
        None if may_use_hub => Terminals::Hub,
        Some(legs) if roles.len() == 2 * legs as usize => Terminals::Absent,
        _ => Terminals::Pair,
    };
    Network::new(cells, edges, terminals, legs).map(Some)
}

/// The first and last cell of each leg, if there are legs. `None` for a cell stands for a terminal.
fn legs_of(
    problem: &Problem<'_>,
    in_order: &[Pos],
    graph: &Graph,
) -> Option<Vec<[Option<Pos>; 2]>> {
    if problem.has(Feature::Family) {
        // A pair of one cell twice only takes that cell away.
        let pairs = problem.pairs().iter().filter(|(start, end)| start != end);
        return Some(pairs.map(|&(start, end)| [Some(start), Some(end)]).collect());
    }
    // Terminals stand in for the outermost cells, unless each is one cell of its own.
    let outermost = match (graph.starts(), graph.only_end()) {
        (&[start], Some(end)) if start != end => Some([start, end].map(|node| graph.pos(node))),
        _ => None,
    };
    let outermost = outermost.filter(|cells| cells.iter().all(|pos| !in_order.contains(pos)));
    let [start, end] = outermost.map_or([None; 2], |cells| cells.map(Some));
    let waypoints = in_order.chunk_by(Pos::eq).map(|repeats| Some(repeats[0]));
    let stops = Vec::from_iter([start].into_iter().chain(waypoints).chain([end]));
    (!in_order.is_empty()).then(|| stops.windows(2).map(|stops| [stops[0], stops[1]]).collect())
}
