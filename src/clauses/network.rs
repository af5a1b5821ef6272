//! The cell graph as undirected edges, each of which is a variable.

use std::sync::Arc;

use crate::analysis::cell_graph;
use crate::error::Result;
use crate::graph::{Csr, Graph};
use crate::limits::{Buffer, tick};
use crate::problem::Problem;

pub(super) struct Network {
    pub(super) graph: Arc<Graph>,
    /// The nodes of each edge. A step leads from the first to the second.
    pub(super) edges: Buffer<[u32; 2]>,
    /// For each edge, whether a step leads back too.
    pub(super) is_two_way: Buffer<bool>,
    /// For each node, its neighbours and the edges to them.
    pub(super) sides: Csr<(u32, u32)>,
}

impl Network {
    /// A family's jumps are no edges.
    pub(super) fn new(problem: &Problem<'_>) -> Result<Self> {
        let graph = Arc::clone(cell_graph(problem)?);
        let jumps =
            Buffer::collect(graph.nodes().map(|it| problem.spec().ends_a_pair(graph.pos(it))))?;
        let most = graph.steps().items().len();
        let (mut edges, mut is_two_way) =
            (Buffer::with_capacity(most)?, Buffer::with_capacity(most)?);
        for from in graph.nodes().filter(|&from| !jumps[from as usize]) {
            tick(4 * graph.successors(from).len())?;
            for &to in graph.successors(from) {
                let goes_back = !jumps[to as usize] && graph.successors(to).contains(&from);
                if from < to || !goes_back {
                    edges.push([from, to])?;
                    is_two_way.push(goes_back)?;
                }
            }
        }
        let sides = Csr::grouped(graph.len(), || {
            let edges = (0..).zip(edges.iter());
            edges.flat_map(|(edge, &[one, other])| [(one, (other, edge)), (other, (one, edge))])
        })?;
        Ok(Self { graph, edges, is_two_way, sides })
    }

    #[inline]
    pub(super) fn edge_between(&self, one: u32, other: u32) -> Option<u32> {
        self.sides[one].iter().find(|side| side.0 == other).map(|side| side.1)
    }

    /// The node of an edge that is not `node`.
    #[inline]
    pub(super) fn beyond(&self, edge: u32, node: u32) -> u32 {
        let [one, other] = self.edges[edge as usize];
        one ^ other ^ node
    }

    pub(super) fn neighbours(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        self.sides[node].iter().map(|side| side.0)
    }
}
