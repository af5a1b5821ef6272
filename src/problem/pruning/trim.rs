//! Dropping the nodes that are too far from the starts or the ends.

use crate::error::Result;
use crate::feature::Feature;
use crate::limits::Budget;
use crate::problem::graph::Builder;
use crate::problem::{FAR, Graph, Problem};

impl Graph {
    /// The part that walks of at most `limit` steps can use. With `whole_steps`, every step
    /// between two nodes that are kept stays, so that two-way steps remain so.
    pub(in crate::problem) fn trimmed(
        self,
        limit: u64,
        whole_steps: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let (before, after) =
            (self.distances_from_starts(budget)?, self.distances_to_ends(budget)?);
        let furthest = |distances: &[u32]| {
            distances.iter().copied().max().filter(|&most| most != FAR).map(u64::from)
        };
        if furthest(&before)
            .zip(furthest(&after))
            .is_some_and(|(before, after)| before + after < limit)
        {
            return Ok(self);
        }
        let fits = |from: u32, steps: u64, to: u32| {
            let (before, after) = (before[from as usize], after[to as usize]);
            before != FAR && after != FAR && u64::from(before) + steps + u64::from(after) <= limit
        };
        self.filtered(
            |node| fits(node, 0, node),
            |from, _, to| whole_steps || fits(from, 1, to),
            budget,
        )
    }
}

impl Problem<'_> {
    /// `graph`, or an empty one if it lacks a cell that every path must visit.
    pub(in crate::problem) fn unless_missing_cells(
        &self,
        graph: Graph,
        budget: &Budget,
    ) -> Result<Graph> {
        let must_visit = |node: &u32| self.visiting().binary_search(&graph.pos(*node)).is_ok();
        let mut whole = graph.nodes().filter(must_visit).count() == self.visiting().len();
        if whole && self.has(Feature::Hamiltonian) {
            let mut passable = 0;
            self.terrain().scan_all(budget, |_| {
                passable += 1;
                Ok(passable <= graph.len())
            })?;
            whole = passable == graph.len();
        }
        if whole { Ok(graph) } else { Builder::new(0, 0, budget).finish() }
    }
}
