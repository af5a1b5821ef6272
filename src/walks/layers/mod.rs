//! The *layers*: the walks of no steps, of one step, and so on, of which two layers are kept.
//!
//! | A layer is | Serves |
//! |---|---|
//! | a [`list`] of the nodes that walks stand on | any moves and rules. If it leaves out the nodes of earlier layers, it is a breadth-first search |
//! | every cell of the window, [`by_lines`] | plain offsets, where the walks soon fill the window |
//!
//! Plain counts over many steps are quicker still by the [stencil](super::stencil).

mod by_lines;
mod list;

pub(super) use by_lines::BY_LINES;
pub(super) use list::{BreadthFirst, LIST};

use super::layered::graph_threshold;
use crate::problem::Problem;

/// Over many steps, it pays to find each step once and then run the stencil, and the cheapest walks of all may
/// well be short enough. The graph tells both, so the layers make their estimate after that.
fn after_the_graph(problem: &Problem<'_>) -> f64 {
    let (spec, graph) = (problem.spec(), graph_threshold(problem, true));
    match spec.objectives.first() {
        _ if problem.lengths().max() < Some(10) => 0.0,
        None if !spec.rules.has_word() => graph,
        Some(_) if spec.per_end || problem.is_shortest_first() => 0.0,
        Some(first) if first.only_worsens() => graph,
        // The graph finds the greatest length in no more layers, and mostly in far fewer. So it has no rival.
        Some(first) if first.counts_steps() => 2.0 * graph,
        _ => 0.0,
    }
}
