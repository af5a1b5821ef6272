//! The cheapest or shortest walks, by a search that stops when the ends are settled.

use std::cmp::Reverse;

use super::best_first::{BestFirst, Price, Record, Walk};
use super::cell_graph::cell_graph;
use crate::batch::Node;
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::graph::{Graph, Optima, keep_best};
use crate::lengths::Lengths;
use crate::limits::{Buffer, briefly};
use crate::problem::Problem;
use crate::rules::Automata;

/// How the search ends if the cheapest walks may not have an allowed length.
pub(super) const HINDERED: Decline = Decline::Length("lengths that the best walks have");

/// Whether no step lessens the first objective, and the lengths may not get in its way.
pub(crate) fn may_settle(problem: &Problem<'_>) -> bool {
    let (spec, lengths) = (problem.spec(), problem.lengths());
    let is_unhindered =
        lengths == Lengths::ANY || problem.is_shortest_first() && lengths.min() == 0;
    spec.objectives.first().is_some_and(|first| first.only_worsens())
        && !problem.has(Feature::SelfAvoiding)
        && (is_unhindered || !spec.per_end)
}

/// Shows `note` the best end with its sum, or if each end has an optimum of its own, them all from the best.
pub(crate) fn settle_ends(
    problem: &Problem<'_>,
    note: &mut dyn FnMut(Pos, i128) -> Result<()>,
) -> Result<()> {
    let mut automata = Automata::new(&problem.spec().rules)?;
    let is_done =
        |node: &Node, cost: u64, steps: u32| match problem.lengths().contains(steps.into()) {
            true => note(node.pos, cost.into()).map(|()| !problem.spec().per_end),
            false => Err(HINDERED.into()),
        };
    search(problem, &mut automata, Record::None, is_done).map(drop)
}

/// The walks that are best by the first objective, with the rules along a path folded in.
pub(super) fn cheapest_walks<'a>(
    problem: &Problem<'a>,
    automata: &mut Automata<'a>,
) -> Result<(Graph, Optima)> {
    let (mut ends, lengths) = (Buffer::new(), problem.lengths());
    let note =
        |node: &Node, cost: u64, _| ends.push((node.pos, cost.into(), node.number)).map(|()| false);
    let search = search(problem, automata, Record::Tight, note)?;
    let optima = keep_best(&mut ends, problem.spec().per_end)?;
    let graph = search.graph_to(ends.iter().map(|&(.., node)| node))?;
    drop(search);
    let fits =
        lengths == Lengths::ANY || graph.is_empty() || graph.least_length(lengths)?.is_some();
    if fits { Ok((graph, optima)) } else { Err(HINDERED.into()) }
}

/// Shows `is_done` each end that may be among the best, with its cost and the steps of a walk to it.
fn search<'p, 'a>(
    problem: &'p Problem<'a>,
    automata: &'p mut Automata<'a>,
    record: Record,
    mut is_done: impl FnMut(&Node, u64, u32) -> Result<bool>,
) -> Result<BestFirst<'p, 'a>> {
    let (spec, by_steps) = (problem.spec(), problem.is_shortest_first());
    let price = if by_steps { Price::Steps } else { Price::Of(&spec.objectives[0]) };
    let mut search = BestFirst::new(problem, automata, price, record, usize::MAX)?;
    let mut most = if by_steps { problem.lengths().limit() } else { u64::MAX };
    let (mut nodes, mut next_look) = (0, 1 << 14);
    // The ends that have been reached, but perhaps not yet in the cheapest way, and the least of their costs.
    let (mut ends, mut least) = (Buffer::<(Node, Walk)>::new(), u64::MAX);
    loop {
        let bound = search.take()?.unwrap_or(u64::MAX);
        if least <= bound {
            ends.sort_unstable_by_key(|(_, walk)| Reverse(walk.cost));
            while let Some(&(node, walk)) = ends.last().filter(|end| end.1.cost <= bound.min(most))
            {
                if ends.pop().is_some() && search.is_least(&node, walk) {
                    if is_done(&node, walk.cost, walk.steps)? {
                        return Ok(search);
                    }
                    (most, next_look) = (if spec.per_end { most } else { walk.cost }, usize::MAX);
                }
            }
            least = ends.last().map_or(u64::MAX, |end| end.1.cost);
        }
        if bound > most || search.taken.is_empty() {
            break;
        }
        for (node, &walk) in search.taken.iter().zip(search.walks.iter()) {
            if search.expander.ending(node)?.is_some() {
                ends.push((*node, walk))?;
                least = least.min(walk.cost);
            }
        }
        nodes += search.taken.len();
        // If a walk has no steps left, a dearer one to the same node may have some.
        if !search.expand()? && !by_steps {
            return Err(HINDERED.into());
        }
        if nodes > next_look {
            next_look *= 2;
            if nodes > 32 * search.expander.cells.len() && is_cut_off(problem, nodes)? {
                break;
            }
        }
    }
    Ok(search)
}

/// Whether the cells alone show that no walk fits, in about the time that so many `nodes` took.
/// An automaton may have states without end, so the search itself might never find that out.
fn is_cut_off(problem: &Problem<'_>, nodes: usize) -> Result<bool> {
    briefly(20.0 * nodes as f64, || Ok(cell_graph(problem)?.is_empty()))
}
