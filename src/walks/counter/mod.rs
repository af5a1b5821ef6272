//! Dynamic programming, by step or in topological order.
//!
//! **When.** For any walks: all but cycles, families and tests on the path so far. Self-avoiding
//! paths are taken when it is proven that no cell could repeat.
//!
//! **Why it is right.** A walk to a cell is a walk to a cell before it and one more step, and what
//! may follow depends only on the cell, the automaton's state and the steps taken.
//!
//! **Cost.** cells × states × moves additions for each step, or just once where the steps are
//! acyclic, in a few layers. The best walks, and a few of many, cost only the part of the board that
//! a search from the starts looks at.

pub(super) mod general;
pub(super) mod stencil;

use crate::analysis::graph_cost;
use crate::error::Decline;
use crate::problem::Problem;

const NAME: &str = "layered";

const UNSUITED: Decline = Decline::Moves("other moves or lengths to work on flat arrays");

/// The threshold of a form that needs the graph of the walks.
fn graph_threshold(problem: &Problem<'_>, has_flat_rival: bool) -> f64 {
    /// Flat arrays pay for the whole window, and a graph only for what walks can use. That is looked
    /// into only if building the graph is this many times cheaper than the arrays.
    const WORTH_A_LOOK: f64 = 20.0;
    // Each waypoint may add a copy of the cells.
    graph_cost(problem)
        * if has_flat_rival { WORTH_A_LOOK } else { (1 + problem.waypoints().len()) as f64 }
}
