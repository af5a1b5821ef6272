//! An induced path: it may enter no node that touches an earlier one, but for the node that it comes from.

use super::interface::Propagator;
use crate::analysis::touching_pairs;
use crate::error::Result;
use crate::feature::Feature;
use crate::graph::{Csr, FAR};
use crate::limits::Buffer;
use crate::problem::Problem;
use crate::search::path::Path;
use crate::search::space::Space;

pub(super) struct Induced {
    touching: Csr,
    /// For each node, whether a family leaves it by a jump, which joins nothing.
    is_left_by_jump: Buffer<bool>,
    /// Whether the nodes that touch are just those that the graph joins.
    is_symmetric: bool,
}

impl Induced {
    pub(super) fn new(problem: &Problem<'_>, space: &Space) -> Result<Self> {
        let (pairs, graph) = (touching_pairs(problem)?, &space.graph);
        let both_ways = || pairs.iter().flat_map(|&[one, other]| [(one, other), (other, one)]);
        let jumps = graph.nodes().map(|node| problem.spec().ends_a_pair(graph.pos(node)));
        Ok(Self {
            touching: Csr::grouped(graph.len(), both_ways)?,
            is_left_by_jump: Buffer::collect(jumps)?,
            is_symmetric: !problem.has(Feature::StepRule),
        })
    }
}

impl Propagator for Induced {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let [.., from, to] = path.nodes[..] else { return Ok(true) };
        let (closed, first) = (path.space.closed, path.nodes[0]);
        // A cycle may come next to its first node, but must then close.
        let may_touch = |&node: &u32| match path.places[node as usize] {
            FAR => true,
            _ if node == from => !self.is_left_by_jump[from as usize],
            _ => closed && node == first,
        };
        let has_passed_its_end = closed && path.len() > 3 && self.touching[first].contains(&from);
        Ok(!has_passed_its_end && self.touching[to].iter().all(may_touch))
    }

    fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }
}
