//! The graph in which paths are sought, and what is known before the search begins.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::graph::{Csr, Graph};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Reservation, tick};

/// A number that a propagator keeps for each path. Backtracking restores its earlier values.
#[derive(Clone, Copy)]
pub(super) struct Variable(pub(super) usize);

/// A cycle is listed from its least cell, and a family as one path that jumps from pair to pair.
pub(super) struct Space {
    pub(super) graph: Arc<Graph>,
    pub(super) predecessors: Csr,
    /// The fewest steps from each node to an end.
    pub(super) to_end: Buffer<u32>,
    /// The nodes on which a path may begin, in order.
    pub(super) starts: Buffer<u32>,
    /// The steps of a path as it is listed: with a family's jumps, and without a cycle's last step.
    pub(super) lengths: Lengths,
    pub(super) jumps: u64,
    pub(super) self_avoiding: bool,
    pub(super) closed: bool,
    /// For cycles, the greatest Chebyshev and Manhattan distances that a step covers.
    stride: [usize; 2],
    /// Whether each cycle is walked in both directions: as both count, or for a test on the path to see.
    pub(super) both_ways: bool,
    /// Whether some nodes must be visited.
    pub(super) requires_nodes: bool,
    /// The value of each [`Variable`] on the empty path.
    pub(super) variables: Buffer<u32>,
    /// The possible nodes after `last_layered` steps, after one fewer, and so on. For walks they are
    /// stored only until they repeat at every second step.
    layers: Buffer<FixedBitSet>,
    last_layered: Option<u64>,
    memory: Reservation,
}

impl Space {
    /// The space of all the walks of some lengths in a graph.
    pub(super) fn new(graph: &Arc<Graph>, lengths: Lengths) -> Result<Self> {
        let starts = if lengths.is_empty() { &[] } else { graph.starts() };
        let predecessors = graph.predecessors()?;
        Ok(Self {
            graph: Arc::clone(graph),
            to_end: match graph.nodes().all(|node| graph.is_end(node)) {
                true => Buffer::filled(graph.len(), 0)?,
                false => predecessors.distances(graph.end_nodes())?,
            },
            predecessors,
            starts: Buffer::collect(starts.iter().copied())?,
            lengths,
            jumps: 0,
            self_avoiding: false,
            closed: false,
            stride: [1; 2],
            both_ways: false,
            requires_nodes: false,
            variables: Buffer::new(),
            layers: Buffer::new(),
            last_layered: None,
            memory: Reservation::new(),
        })
    }

    /// Makes it a space of cycles. Its steps may be known to be among some `offsets`.
    pub(super) fn close(&mut self, both_ways: bool, offsets: Option<&[Offset]>) {
        let widest =
            |stride: [usize; 2], gaps: [usize; 2]| [0, 1].map(|at| stride[at].max(gaps[at]));
        let of_offset = |it: &Offset| {
            gaps(Pos::default(), Pos::new(it.row.unsigned_abs(), it.col.unsigned_abs()))
        };
        let of_step = |(from, to)| gaps(self.graph.pos(from), self.graph.pos(to));
        self.stride = match offsets {
            Some(offsets) => offsets.iter().map(of_offset).fold([1; 2], widest),
            None => self.graph.steps().pairs().map(of_step).fold([1; 2], widest),
        };
        (self.closed, self.both_ways) = (true, both_ways);
    }

    /// No cycle gets from `node` to a neighbour of its `first` cell in fewer steps. The stride
    /// bounds that with no table for each first cell.
    #[inline]
    pub(super) fn steps_back(&self, node: u32, first: Pos) -> u64 {
        let [chebyshev, manhattan] = gaps(self.graph.pos(node), first);
        (chebyshev.saturating_sub(1) / self.stride[0])
            .max(manhattan.saturating_sub(1) / self.stride[1]) as u64
    }

    pub(super) fn add_variable(&mut self, value: u32) -> Result<Variable> {
        self.variables.push(value).map(|()| Variable(self.variables.len() - 1))
    }

    /// Works back from the step numbered `last`, which every path takes, to find for each earlier
    /// one the nodes from which some walk can go on. For a self-avoiding path, `allows` may refuse
    /// the step with some number from one node, or from any, to another.
    pub(super) fn add_layers(
        &mut self,
        last: u64,
        allows: impl Fn(&Graph, u64, Option<u32>, u32) -> bool,
    ) -> Result<()> {
        let graph = &*self.graph;
        // A node that is the only one possible after some step is possible after no other.
        let mut is_taken = Buffer::filled(graph.len(), false)?;
        for taken in (0..=last).rev() {
            tick(8 + graph.len() / 64)?;
            self.memory.grow(32 + graph.len() / 8)?;
            let mut layer = FixedBitSet::with_capacity(graph.len());
            let fits = |node: u32| !is_taken[node as usize] && allows(graph, taken, None, node);
            for node in graph.nodes().take_while(|_| taken == last) {
                layer.set(node as usize, fits(node) && self.is_in_time(node, taken));
            }
            for to in self.layers.last().iter().flat_map(|next| next.ones()).map(|to| to as u32) {
                tick(1 + self.predecessors[to].len())?;
                for &from in &self.predecessors[to] {
                    if !layer[from as usize]
                        && fits(from)
                        && allows(graph, taken + 1, Some(from), to)
                    {
                        layer.insert(from as usize);
                    }
                }
            }
            if !self.self_avoiding && self.layers.iter().nth_back(1) == Some(&layer) {
                break;
            }
            if let (Some(only), 1) = (layer.minimum(), layer.count_ones(..)) {
                is_taken[only] = self.self_avoiding;
            }
            self.layers.push(layer)?;
        }
        self.last_layered = Some(last);
        Ok(())
    }

    /// The nodes on which a path may be after `taken` steps, if there is a layer for that.
    #[inline]
    pub(super) fn layer(&self, taken: u64) -> Option<&FixedBitSet> {
        let (index, stored) = (self.last_layered?.checked_sub(taken)?, self.layers.len() as u64);
        let index = if index < stored { index } else { stored - 2 + (index - stored) % 2 };
        Some(&self.layers[index as usize])
    }

    /// Whether a walk that is on `node` after `taken` steps can finish with an allowed length.
    #[inline]
    pub(super) fn is_in_time(&self, node: u32, taken: u64) -> bool {
        let (to_end, limit) = (u64::from(self.to_end[node as usize]), self.lengths.limit());
        match self.layer(taken) {
            Some(layer) => layer.contains(node as usize),
            None => taken.checked_add(to_end).is_some_and(|steps| steps <= limit),
        }
    }

    /// Whether every path is self-avoiding and so long that it has every node.
    pub(super) fn covers_all(&self) -> bool {
        self.self_avoiding && self.lengths.min().saturating_add(1) >= self.graph.len() as u64
    }

    /// The length of a path that is listed with so many steps.
    pub(super) fn length(&self, listed: u64) -> u64 {
        listed + u64::from(self.closed) - self.jumps
    }
}

/// The Chebyshev and Manhattan distances.
#[inline]
fn gaps(from: Pos, to: Pos) -> [usize; 2] {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    [rows.max(cols), rows.saturating_add(cols)]
}
