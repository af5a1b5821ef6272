//! The graphs of a problem, and what they show before it is counted. The planner and several methods
//! share each of these.

mod best_first;
mod both_ways;
mod cell_graph;
mod cheapest;
mod crossing;
mod letters;
mod revisits;
mod size;
mod touching;
mod trial;
mod walks;

pub(crate) use both_ways::{Comparison, check_cycle_rules, check_cycle_totals, check_steps};
#[cfg(test)]
pub(crate) use cell_graph::reachable_cells;
pub(crate) use cell_graph::{cell_graph, graph_cost, likely_moves};
pub(crate) use cheapest::{may_settle, settle_ends};
pub(crate) use crossing::legs_must_cross;
pub(crate) use letters::lacks_letters;
pub(crate) use size::most_bits;
pub(crate) use touching::touching_pairs;
pub(crate) use trial::{
    LARGE, bounded_with_paths, has_nearby_cycle, reaches_little, search_in_parts,
};
pub(crate) use walks::{exact_walks, needs_unrolling, walks};
