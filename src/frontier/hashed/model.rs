//! Turning a problem into a network.

use super::key::MOST_SLOTS;
use super::network::{Cell, Edge, Network, Role, Terminals, Way};
use crate::analysis::cell_graph;
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::limits::{Buffer, tick};
use crate::problem::Problem;

/// The network of the problem's cell graph, unless it is plain that no path fits.
///
/// With `may_use_hub`, a path and its reverse may be found as one tour.
pub(super) fn network_of(problem: &Problem<'_>, may_use_hub: bool) -> Result<Option<Network>> {
    let graph = cell_graph(problem)?;
    let Some(Legs { count: legs, roles }) = Legs::of(problem, graph)?.filter(|_| !graph.is_empty())
    else {
        return Ok(None);
    };
    let is_closed = problem.has(Feature::Cycles);
    let only_end = graph.only_end().filter(|_| !is_closed);
    let only_start =
        graph.starts().first().copied().filter(|_| !is_closed && graph.starts().len() == 1);

    // For each node of the graph, the cells by which a step may enter it and leave it.
    let (mut cells, mut entry_and_exit) = (Buffer::new(), Buffer::with_capacity(graph.len())?);
    for node in graph.nodes() {
        let pos = graph.pos(node);
        let named = roles[roles.partition_point(|named| named.0 < pos)..]
            .iter()
            .take_while(|named| named.0 == pos);
        let is_lone =
            problem.spec().family().is_some_and(|family| family.starting_on(pos).is_some());
        let inner = (named.clone().next().is_none() && !is_lone).then_some(Role::Inner);
        let (mut entrance, mut exit) = (None, None);
        for role in named.map(|named| named.1).chain(inner) {
            let number = Some(Buffer::<Cell>::number(cells.len())?);
            entrance = number
                .filter(|_| !matches!(role, Role::Begins(_)) && only_start != Some(node))
                .or(entrance);
            exit = number
                .filter(|_| !matches!(role, Role::Ends(_)) && only_end != Some(node))
                .or(exit);
            let last_leg = legs.unwrap_or(0).saturating_sub(1);
            cells.push(Cell {
                pos,
                is_start: graph.is_start(node) && [Role::Inner, Role::Ends(0)].contains(&role),
                is_end: graph.is_end(node) && [Role::Inner, Role::Begins(last_leg)].contains(&role),
                is_required: problem.must_visit(pos),
                role,
            })?;
        }
        entry_and_exit.push((entrance, exit))?;
    }

    let edges = edges_of(graph, &entry_and_exit)?;
    let is_symmetric = || {
        cells.iter().all(|cell| cell.is_start == cell.is_end)
            && edges.iter().all(|edge| edge.ways == [Way::Open; 2])
    };
    let terminals = match legs {
        None if is_closed => Terminals::Absent,
        None if may_use_hub && is_symmetric() => Terminals::Hub,
        Some(legs) if roles.len() == 2 * usize::from(legs) => Terminals::Absent,
        _ => Terminals::Pair,
    };
    Network::assemble(cells, terminals, legs, edges).map(Some)
}

/// An edge wherever a step leads from an exit to an entrance.
fn edges_of(graph: &Graph, entry_and_exit: &[(Option<u32>, Option<u32>)]) -> Result<Buffer<Edge>> {
    let mut edges = Buffer::new();
    for (from, to) in graph.steps().pairs().filter(|(from, to)| from != to) {
        tick(8)?;
        let ((way_back_in, Some(tail)), (Some(head), way_back_out)) =
            (entry_and_exit[from as usize], entry_and_exit[to as usize])
        else {
            continue;
        };
        let back = match (way_back_in, way_back_out) == (Some(tail), Some(head)) {
            false => Way::Unusable,
            true if graph.has_step(to, from) => Way::Open,
            true => Way::Closed,
        };
        if back != Way::Open || tail < head {
            edges.push(Edge { nodes: [tail, head], ways: [Way::Open, back], inner: 0..0 })?;
        }
    }
    Ok(edges)
}

/// How a problem falls into legs.
struct Legs {
    /// `None` if it is one tour.
    count: Option<u8>,
    /// The cells that begin or end a leg, sorted. A waypoint ends one before it begins the next.
    roles: Vec<(Pos, Role)>,
}

impl Legs {
    /// `None` if a waypoint comes twice, which no self-avoiding path can do.
    fn of(problem: &Problem<'_>, graph: &Graph) -> Result<Option<Self>, Decline> {
        let waypoints = problem.waypoints();
        // A pair of one cell twice only takes that cell away.
        let pairs = problem.pairs().iter().filter(|(start, end)| start != end);
        let mut legs = Vec::from_iter(pairs.map(|&(start, end)| [Some(start), Some(end)]));
        if !waypoints.is_empty() {
            // Terminals stand in for the outermost cells, unless each is one cell of its own.
            let outermost = match (graph.starts(), graph.only_end()) {
                (&[start], Some(end)) if start != end => {
                    Some([start, end].map(|node| graph.pos(node)))
                }
                _ => None,
            };
            let outermost =
                outermost.filter(|cells| cells.iter().all(|pos| !waypoints.contains(pos)));
            let [start, end] = outermost.map_or([None; 2], |cells| cells.map(Some));
            let stops = Vec::from_iter(
                [start].into_iter().chain(waypoints.iter().copied().map(Some)).chain([end]),
            );
            legs.extend(stops.windows(2).map(|stops| [stops[0], stops[1]]));
        }
        if legs.len() >= MOST_SLOTS {
            return Err(Decline::TOO_MANY_LEGS);
        }
        let both_ends = (0..).zip(&legs).flat_map(|(leg, &[start, end])| {
            [start.zip(Some(Role::Begins(leg))), end.zip(Some(Role::Ends(leg)))]
        });
        let mut roles = Vec::from_iter(both_ends.flatten());
        roles.sort_by_key(|&(pos, _)| pos);
        let has_legs = problem.has(Feature::Family) || problem.has(Feature::Waypoints);
        let has_repeats = roles.windows(3).any(|roles| roles[0].0 == roles[2].0);
        Ok((!has_repeats).then_some(Self { count: has_legs.then_some(legs.len() as u8), roles }))
    }
}
