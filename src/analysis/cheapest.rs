//! The cheapest or shortest walks, by a search that stops when the ends are settled.

use super::best_first::{BestFirst, Price};
use super::cell_graph::cell_graph;
use crate::error::Result;
use crate::feature::Feature;
use crate::graph::{Graph, Optima, keep_best};
use crate::lengths::Lengths;
use crate::limits::{Buffer, briefly};
use crate::problem::Problem;
use crate::rules::Automata;

/// The walks that are best by the first objective, with the rules along a path folded in.
///
/// It is `None` unless that objective is to be made small, and the lengths do not get in its way.
pub(super) fn cheapest_walks<'a>(
    problem: &Problem<'a>,
    automata: &mut Automata<'a>,
) -> Result<Option<(Graph, Optima)>> {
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
    let mut search = BestFirst::new(problem, automata, price, false, u32::MAX)?;
    let mut ends = Buffer::new();
    let (mut most, mut next_look) = (if by_steps { lengths.limit() } else { u64::MAX }, 1 << 14);
    while let Some(walk @ (node, cost, _)) = search.settle()
        && cost <= most
    {
        if let Some(pos) = search.end_of(walk)? {
            ends.push((pos, cost.into(), node))?;
            most = if spec.per_end { most } else { cost };
        }
        // If it has no steps left, a dearer walk to this node may have some.
        if !search.expand(walk)? && !by_steps {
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
    let optima = keep_best(&mut ends, false, spec.per_end)?;
    let graph = search.graph_to(ends.iter().map(|&(.., node)| node))?;
    drop(search);
    let fits =
        lengths == Lengths::ANY || graph.is_empty() || graph.least_length(lengths)?.is_some();
    Ok(fits.then_some((graph, optima)))
}

/// Whether the cells alone show that no walk fits, in about the time that so many `nodes` took.
/// An automaton may have states without end, so the search itself might never find that out.
fn is_cut_off(problem: &Problem<'_>, nodes: usize) -> Result<bool> {
    briefly(20.0 * nodes as f64, || Ok(cell_graph(problem)?.is_empty()))
}
