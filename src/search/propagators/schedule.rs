//! What is given for the step with some number: its cell, its direction, or only that it is taken.
//!
//! Working back from the last such step, it deduces for each earlier one the nodes from which some
//! walk keeps all the later ones. That prunes by distance and by parity, for any moves, and leaves a
//! walk no dead end. It does not know which nodes a self-avoiding path has used up.

use fixedbitset::FixedBitSet;

use super::interface::Propagator;
use super::masks::{Masks, bits_of};
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::graph::{FAR, Graph};
use crate::limits::{Buffer, Interner, Reservation, tick};
use crate::problem::{Problem, Stepper};
use crate::search::path::Path;
use crate::search::space::Space;

/// What the rules give, by the number of the step.
#[derive(Default)]
pub(crate) struct Given {
    nodes: Buffer<Option<u32>>,
    directions: Buffer<Option<Offset>>,
    /// Each step of the graph with its direction, if any direction is given.
    steps: Buffer<(u32, u32, Option<Offset>)>,
}

impl Given {
    /// Says whether it takes them.
    pub(super) fn add_cells(
        &mut self,
        at: &[(u64, Pos)],
        cells: &Interner<Pos>,
        space: &mut Space,
    ) -> Result<bool> {
        enter(&mut self.nodes, at, |pos| cells.find(&pos).unwrap_or(FAR), space)
    }

    /// Says whether it takes them.
    pub(super) fn add_directions(
        &mut self,
        at: &[(u64, Offset)],
        problem: &Problem<'_>,
        space: &mut Space,
    ) -> Result<bool> {
        let (graph, mut stepper) = (&space.graph, Stepper::new(problem.shared_spec()));
        for (from, to) in graph.steps().pairs().skip(self.steps.len()) {
            self.steps.push((from, to, stepper.step(graph.pos(from), graph.pos(to))?.direction))?;
        }
        enter(&mut self.directions, at, |direction| direction, space)
    }

    /// The number of the last step for which something is given.
    pub(super) fn last(&self) -> Option<u64> {
        (self.nodes.len().max(self.directions.len()) as u64).checked_sub(1)
    }

    /// Whether a step of the graph has a direction that the step with this number may have.
    #[inline]
    fn allows(&self, graph: &Graph, from: u32, to: u32, number: u64) -> bool {
        self.directions.get(number as usize).copied().flatten().is_none_or(|given| {
            graph.step_between(from, to).is_some_and(|step| self.steps[step].2 == Some(given))
        })
    }
}

/// Enters what is given `at` some steps in `table`, unless the layers would be too large.
fn enter<T: Copy, U: Copy + PartialEq>(
    table: &mut Buffer<Option<U>>,
    at: &[(u64, T)],
    convert: impl Fn(T) -> U,
    space: &mut Space,
) -> Result<bool> {
    const MOST_BITS: u64 = 1 << 28;
    let last = at.last().map_or(0, |&(number, _)| number);
    if space.closed || last >= MOST_BITS / space.graph.len() as u64 {
        return Ok(false);
    }
    if last > space.lengths.limit() {
        space.starts.clear();
        return Ok(true);
    }
    space.lengths = space.lengths.and(last..);
    table.resize(table.len().max(last as usize + 1), None)?;
    for (number, given) in at.iter().map(|&(number, given)| (number as usize, convert(given))) {
        if table[number].replace(given).is_some_and(|other| other != given) {
            space.starts.clear();
        }
    }
    Ok(true)
}

pub(crate) struct Schedule {
    given: Given,
    last: u64,
    /// The possible nodes after `last` steps, after one fewer, and so on. If nothing is given, they
    /// are stored only until they repeat at every second step.
    layers: Buffer<FixedBitSet>,
    memory: Reservation,
}

impl Schedule {
    /// For paths of at least `last` steps.
    pub(crate) fn new(last: u64, given: Given, space: &Space) -> Result<Self> {
        let graph = &*space.graph;
        let mut this = Self { given, last, layers: Buffer::new(), memory: Reservation::new() };
        // A node that is the only one possible after some step is possible after no other.
        let mut is_taken = Buffer::filled(graph.len(), false)?;
        for taken in (0..=last).rev() {
            this.memory.grow(graph.len() / 8 + 32)?;
            let mut layer = FixedBitSet::with_capacity(graph.len());
            let due = this.given.nodes.get(taken as usize).copied().flatten();
            let fits = |node: &u32| !is_taken[*node as usize] && due.is_none_or(|due| due == *node);
            tick(8 + graph.len() / 64)?;
            if taken == last {
                let nodes = graph.nodes().filter(fits).filter(|&it| space.is_in_time(it, taken));
                layer.extend(nodes.map(|node| node as usize));
            }
            for to in this.layers.last().iter().flat_map(|next| next.ones()).map(|to| to as u32) {
                tick(1 + space.predecessors[to].len())?;
                for &from in space.predecessors[to].iter().filter(|from| fits(from)) {
                    if this.given.allows(graph, from, to, taken + 1) {
                        layer.insert(from as usize);
                    }
                }
            }
            if let (Some(only), 1) = (layer.minimum(), layer.count_ones(..)) {
                is_taken[only] = space.self_avoiding;
            }
            if this.is_implied() && this.layers.iter().nth_back(1) == Some(&layer) {
                break;
            }
            this.layers.push(layer)?;
        }
        Ok(this)
    }

    /// The nodes on which a path may be after `taken` steps, unless that is after the last.
    #[inline]
    fn layer(&self, taken: u64) -> Option<&FixedBitSet> {
        let (index, stored) = (self.last.checked_sub(taken)?, self.layers.len() as u64);
        let index = if index < stored { index } else { stored - 2 + (index - stored) % 2 };
        Some(&self.layers[index as usize])
    }
}

impl Propagator for Schedule {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let (graph, to, taken) = (&path.space.graph, path.head(), path.len() as u64 - 1);
        let from = path.nodes.iter().nth_back(1);
        Ok(self.layer(taken).is_none_or(|layer| layer.contains(to as usize))
            && from.is_none_or(|&from| self.given.allows(graph, from, to, taken)))
    }

    fn is_implied(&self) -> bool {
        self.given.last().is_none()
    }

    fn add_to(&self, masks: &mut Masks) -> bool {
        for (in_time, layer) in masks.in_time.iter_mut().zip((0..).map_while(|it| self.layer(it))) {
            *in_time &= bits_of(layer.ones().map(|node| node as u32));
        }
        let given = masks.directed.iter_mut().zip(self.given.directions.iter());
        for (directed, direction) in given.filter(|(_, direction)| direction.is_some()) {
            let successors = directed.insert(Box::new([0; 64]));
            for &(from, to, _) in self.given.steps.iter().filter(|step| step.2 == *direction) {
                successors[from as usize] |= 1 << to;
            }
        }
        true
    }
}
