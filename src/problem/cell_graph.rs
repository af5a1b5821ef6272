//! The graph of the cells that paths can use, found by spreading from the starts.

use std::sync::Arc;

use super::cell_index::{CellIndex, UNSEEN};
use super::graph::Builder;
use super::{Graph, Problem};
use crate::error::Result;
use crate::feature::Feature;
use crate::limits::Budget;

/// The least that a node and its steps take, with the work of trimming them.
const BYTES_PER_NODE: f64 = 64.0;

impl Problem<'_> {
    /// One node for each cell that lies on a walk from a start to an end, within the longest length.
    ///
    /// For self-avoiding paths it leaves out dead ends too.
    /// It is empty if that leaves out a cell which every path must visit.
    pub(crate) fn cell_graph(&self, budget: &Budget) -> Result<&Arc<Graph>> {
        let build = || {
            let mut graph =
                self.reachable_cells(budget)?.trimmed(self.lengths().limit(), true, budget)?;
            if self.has(Feature::SelfAvoiding) {
                graph = graph.without_dead_ends(self.has(Feature::Cycles), budget)?;
            }
            self.unless_missing_cells(graph, budget).map(Arc::new)
        };
        self.cell_graph.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// About how long it takes to build a graph of the cells, in nanoseconds, if most are reached.
    pub(crate) fn graph_cost(&self) -> f64 {
        2000.0 + self.band_area() * (40.0 + 15.0 * self.offsets().map_or(8, <[_]>::len) as f64)
    }

    /// About the number of cells that are in both the window and the band.
    fn band_area(&self) -> f64 {
        let (band, window) = (self.band(), self.window());
        window.area().min(
            (band.end() - band.start() + 1) as f64 * window.height().min(window.width()) as f64,
        )
    }

    /// The graph of the cells that can be reached from a start, whether or not they lead to an end.
    pub(super) fn reachable_cells(&self, budget: &Budget) -> Result<Graph> {
        let (window, ends) = (self.window(), &self.spec.ends);
        let mut builder = Builder::new(0, self.lengths().limit(), budget);
        let mut index = CellIndex::new(self, budget);
        self.terrain().scan(window, &self.spec.starts, budget, |pos| {
            if let Some(mark) = index.mark(pos)? {
                *mark = builder.add_node(pos, ends.contains(pos))?;
                builder.add_start(*mark)?;
                self.check_fit(builder.len(), budget)?;
            }
            Ok(true)
        })?;

        let mut stepper = self.stepper(budget);
        while let Some(node) = builder.next_node()? {
            let from = builder.pos(node);
            for &to in stepper.landings(from)? {
                let Some(mark) = index.mark(to)? else {
                    continue;
                };
                // The furthest cells get their steps back, so that two-way steps stay so.
                if (*mark == UNSEEN && !builder.may_step()) || !self.allows_step(from, to) {
                    continue;
                }
                if *mark == UNSEEN {
                    *mark = builder.add_node(to, ends.contains(to))?;
                    self.check_fit(builder.len(), budget)?;
                }
                builder.add_step(*mark, [])?;
            }
        }
        builder.finish()
    }

    /// Once a search has spread far over an open board, it will fill much of the window. Refusing
    /// that now saves running into the limit.
    #[inline]
    fn check_fit(&self, nodes: usize, budget: &Budget) -> Result<()> {
        use Feature::{StepRule, Walls, Wrap};
        const FAR_SPREAD: usize = 1 << 16;
        if nodes != FAR_SPREAD
            || self.has_any(&[Walls, StepRule])
            || self.has(Wrap) && self.has(Feature::Length)
        {
            return Ok(());
        }
        let offsets = self.offsets().unwrap_or_default();
        let has = |a: (isize, isize), b: (isize, isize)| {
            offsets.contains(&a.into()) || offsets.contains(&b.into())
        };
        let floods = self.only_start().is_some() && has((0, 1), (0, -1)) && has((1, 0), (-1, 0));
        if !floods && !self.spec.starts.is_all() {
            return Ok(());
        }
        budget.afford((self.band_area() / 4.0 * BYTES_PER_NODE) as u128)
    }
}
