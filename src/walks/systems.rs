//! The two ways in which a graph of walks is a [`System`].

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::graph::{Csr, FAR, Graph, Walks, places_in};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::transfer::{End, Link, Stage, StageBuffer, System};

/// A graph with no cycle. Each node is one state, and a stage is the next few in topological order.
pub(super) struct InOrder<'w> {
    walks: &'w Walks,
    order: &'w [u32],
    places: Buffer<u32>,
    /// For each place in the order, the steps to it from other places.
    links: Csr<Link>,
    /// The places that have been retired, and those that have been added.
    retired: usize,
    added: usize,
    made: StageBuffer,
}

impl<'w> InOrder<'w> {
    /// A stage has at least so many nodes, and enough that retiring the old ones costs little.
    const FEWEST_NODES: usize = 256;

    pub(super) fn new(walks: &'w Walks, order: &'w [u32]) -> Result<Self> {
        let (steps, places) = (walks.graph().steps(), places_in(order)?);
        let links = Csr::grouped(order.len(), || {
            (0..).zip(steps.pairs()).map(|(label, (from, to))| {
                let (from, to) = (places[from as usize], places[to as usize]);
                (to, Link { from, to, label })
            })
        })?;
        Ok(Self { walks, order, places, links, retired: 0, added: 0, made: StageBuffer::default() })
    }
}

impl System for InOrder<'_> {
    fn advance(&mut self) -> Result<bool> {
        let (graph, made, base) = (self.walks.graph(), &mut self.made, self.retired as u32);
        made.begin();
        let end = self.order.len().min(self.added + Self::FEWEST_NODES.max(made.held / 2));
        for place in self.added as u32..end as u32 {
            let (node, state) = (self.order[place as usize], made.add_states(1)?);
            for link in &self.links[place] {
                made.links.push(Link { from: link.from - base, to: state, ..*link })?;
            }
            if graph.is_start(node) {
                made.starts.push(state)?;
            }
            if graph.is_end(node) {
                made.ends.push(End { state, place: node, steps: 0 })?;
            }
        }
        let is_added = |&node: &u32| (self.places[node as usize] as usize) < end;
        let is_done = |&&node: &&u32| graph.successors(node).iter().all(is_added);
        made.retired = self.order[self.retired..end].iter().take_while(is_done).count();
        (self.retired, self.added) = (self.retired + made.retired, end);
        limits::report(self.retired as f64 / self.order.len() as f64);
        Ok(made.added > 0)
    }

    fn stage(&self) -> Stage<'_> {
        self.made.stage()
    }

    fn steps_left(&self, state: usize) -> RangeInclusive<u32> {
        self.walks.steps_left(self.order[self.added - self.made.added + state])
    }
}

/// Any graph. A stage is one more step, and its states are the nodes on which walks then stand.
pub(super) struct Stepwise<'w> {
    graph: &'w Graph,
    lengths: Lengths,
    /// The steps taken, once there is a stage.
    steps: Option<u64>,
    /// The nodes of the stage's states, and of those before it.
    nodes: Buffer<u32>,
    earlier: Buffer<u32>,
    /// Each node's state, while a stage is being made.
    states: Buffer<u32>,
    made: StageBuffer,
}

impl<'w> Stepwise<'w> {
    pub(super) fn new(graph: &'w Graph, lengths: Lengths) -> Result<Self> {
        let (states, (nodes, earlier, made)) =
            (Buffer::filled(graph.len(), FAR)?, Default::default());
        Ok(Self { graph, lengths, steps: None, nodes, earlier, states, made })
    }
}

impl System for Stepwise<'_> {
    fn advance(&mut self) -> Result<bool> {
        let Self { graph, lengths, nodes, earlier, states, made, .. } = self;
        if self.steps.is_some_and(|steps| steps >= lengths.limit() || nodes.is_empty()) {
            return Ok(false);
        }
        let steps = self.steps.map_or(0, |steps| steps + 1);
        self.steps = Some(steps);
        made.begin();
        std::mem::swap(nodes, earlier);
        nodes.clear();
        if steps == 0 {
            nodes.extend_from_slice(graph.starts())?;
            (0..nodes.len() as u32).try_for_each(|state| made.starts.push(state))?;
        }
        for (from, &node) in (0..).zip(earlier.iter()) {
            tick(1 + graph.successors(node).len())?;
            for (step, next) in graph.steps().leaving(node) {
                let to = &mut states[next as usize];
                if *to == FAR {
                    *to = (made.held + nodes.len()) as u32;
                    nodes.push(next)?;
                }
                made.links.push(Link { from, to: *to, label: step as u32 })?;
            }
        }
        made.retired = made.held;
        for (state, &node) in (made.add_states(nodes.len())?..).zip(nodes.iter()) {
            states[node as usize] = FAR;
            if lengths.contains(steps) && graph.is_end(node) {
                made.ends.push(End { state, place: node, steps: 0 })?;
            }
        }
        limits::report(steps as f64 / lengths.limit() as f64);
        Ok(true)
    }

    fn stage(&self) -> Stage<'_> {
        Stage { steps: self.steps.unwrap_or(0), ..self.made.stage() }
    }
}
