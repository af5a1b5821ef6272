//! A graph together with the lengths of the walks that count.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Graph, Optima};
use crate::error::Result;
use crate::lengths::Lengths;
use crate::limits::Buffer;

/// The fewest steps and the most.
type Span = (u32, u32);

/// A graph and a range of lengths. The walks of those lengths, from a start of the graph to an end,
/// match the query's paths one to one.
///
/// Every constraint is folded in but for self-avoidance, cycles and tests on the path so far. A
/// self-avoiding query is answered by these walks only if [`never_revisit`](Self::never_revisit).
/// A cycle is a walk that ends with the step back to its first cell.
///
/// A counter may check those three itself as it searches the walks.
#[derive(Debug)]
pub struct Walks {
    graph: Arc<Graph>,
    lengths: Lengths,
    /// If the graph has no cycle: a topological order, and [`Graph::steps_to_ends`].
    acyclic: Option<(Buffer<u32>, Buffer<Span>)>,
    /// Whether every walk of the graph has an allowed length.
    all_fit: bool,
    pub(crate) never_revisit: bool,
    /// The value of the first objective, if there is one: for each end cell in order if they have
    /// one each, and otherwise for at least one.
    pub(crate) optima: Optima,
}

impl Walks {
    /// The graph. For distinct words, only the values of its nodes' cells have a meaning.
    #[must_use]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The numbers of steps. They have no maximum just when there are infinitely many walks.
    #[must_use]
    pub fn lengths(&self) -> Lengths {
        self.lengths
    }

    /// Whether the query is self-avoiding, and it is proven that none of the walks repeats a cell.
    #[must_use]
    pub fn never_revisit(&self) -> bool {
        self.never_revisit
    }

    /// Narrows `lengths` to those that walks in `graph` can have. Every node must lie on a walk.
    pub(crate) fn new(graph: Graph, lengths: Lengths) -> Result<Self> {
        let order = graph.steps().topological_order()?;
        let mut walks = Self::cyclic(Arc::new(graph), lengths);
        if let Some(order) = order {
            let spans = walks.graph.steps_to_ends(&order)?;
            let from_starts = walks.graph.starts().iter().map(|&start| spans[start as usize]);
            let (fewest, most) =
                from_starts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
            walks.all_fit = lengths.contains(fewest.into()) && lengths.contains(most.into());
            walks.lengths = lengths.and(u64::from(fewest)..=u64::from(most));
            walks.acyclic = Some((order, spans));
        }
        Ok(walks)
    }

    /// The walks of a graph that has a cycle.
    pub(crate) fn cyclic(graph: Arc<Graph>, lengths: Lengths) -> Self {
        let optima = Buffer::new();
        Self { graph, lengths, acyclic: None, all_fit: false, never_revisit: false, optima }
    }

    pub(crate) fn shared_graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The nodes in an order in which every step leads forward, unless there is a cycle.
    pub(crate) fn order(&self) -> Option<&[u32]> {
        self.acyclic.as_ref().map(|(order, _)| &**order)
    }

    /// Whether the graph has no cycle and no walk of a wrong length, so steps need not be counted.
    pub(crate) fn all_fit(&self) -> bool {
        self.all_fit
    }

    /// Bounds on the steps from `node` to an end.
    pub(crate) fn steps_left(&self, node: u32) -> RangeInclusive<u32> {
        let (fewest, most) =
            self.acyclic.as_ref().map_or((0, u32::MAX), |(_, spans)| spans[node as usize]);
        fewest..=most
    }
}
