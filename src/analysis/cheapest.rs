//! The cheapest or shortest walks, by a search that stops when the ends are settled.

use super::best_first::{BestFirst, Price, TOO_COSTLY};
use super::cell_graph;
use super::trial::briefly;
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::graph::Optimal;
use crate::lengths::Lengths;
use crate::limits::Buffer;
use crate::problem::Problem;

/// The walks that are best by the first objective, with the rules along a path folded in.
///
/// It is `None` unless that objective is to be made small, and the lengths do not get in its way.
pub(super) fn cheapest_walks(problem: &Problem<'_>) -> Result<Option<Optimal>> {
    match search(problem) {
        Err(Error::Declined(TOO_COSTLY)) => Ok(None),
        outcome => outcome,
    }
}

fn search(problem: &Problem<'_>) -> Result<Option<Optimal>> {
    let (spec, lengths) = (problem.spec(), problem.lengths());
    let first = spec.objectives.first().filter(|first| !first.maximises);
    let Some(objective) = first.filter(|_| !problem.has(Feature::SelfAvoiding)) else {
        return Ok(None);
    };
    let by_steps = objective.counts_steps();
    if spec.per_end && lengths != Lengths::ANY && !(by_steps && lengths.min() == 0) {
        return Ok(None);
    }
    let price = if by_steps { Price::Steps } else { Price::Of(objective) };
    let mut search = BestFirst::new(problem, price, false, u32::MAX)?;
    let mut ends = Buffer::new();
    let (mut most, mut next_look) = (if by_steps { lengths.limit() } else { u64::MAX }, 1 << 14);
    while let Some((number, node)) = search.settle()
        && node.cost <= most
    {
        if search.is_end(node)? {
            ends.push((search.pos(node), node.cost, number))?;
            most = if spec.per_end { most } else { node.cost };
        }
        if u64::from(node.steps) < lengths.limit() {
            search.expand(number, node)?;
        } else if !by_steps {
            // A dearer walk to this node may have more steps left.
            return Ok(None);
        }
        let (nodes, cells) = search.size();
        if nodes > next_look {
            next_look *= 2;
            if ends.is_empty() && nodes > 32 * cells && is_cut_off(problem, nodes)? {
                break;
            }
        }
    }

    ends.sort_unstable();
    let mut optima = Buffer::collect(ends.iter().map(|end| (end.0, u128::from(end.1))))?;
    let mut last = None;
    optima.retain(|best| last.replace(best.0) != Some(best.0));
    let best = ends.chunk_by(|a, b| a.0 == b.0).flat_map(|on_cell| {
        on_cell.iter().take_while(|end| end.1 == on_cell[0].1).map(|end| end.2)
    });
    let graph = search.graph_to(best)?;
    drop(search);
    let fits =
        lengths == Lengths::ANY || graph.is_empty() || graph.least_length(lengths)?.is_some();
    Ok(fits.then_some(Optimal { graph, lengths, optima }))
}

/// Whether the cells alone show that no walk fits, in about the time that so many `nodes` took.
/// An automaton may have states without end, so the search itself might never find that out.
fn is_cut_off(problem: &Problem<'_>, nodes: usize) -> Result<bool> {
    briefly(20.0 * nodes as f64, || Ok(cell_graph(problem)?.is_empty()))
}
