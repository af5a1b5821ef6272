//! The cells that an induced path may both have only if a step joins them.

use super::cell_graph;
use crate::error::Result;
use crate::limits::Buffer;
use crate::problem::Problem;

/// The pairs of nodes of the cell graph that are one move apart, either way, each with the lesser first. A
/// rule that forbids the step does not part them.
pub(crate) fn touching_pairs(problem: &Problem<'_>) -> Result<Buffer<[u32; 2]>> {
    let (graph, mut pairs) = (cell_graph(problem)?, Buffer::new());
    let (nodes, mut stepper) =
        (graph.cells()?, problem.spec().stepper_on(problem.terrain().clone()));
    for from in graph.nodes() {
        for to in stepper.steps_from(graph.pos(from))?.filter_map(|step| nodes.find(&step.to)) {
            if to != from {
                pairs.push([from.min(to), from.max(to)])?;
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
