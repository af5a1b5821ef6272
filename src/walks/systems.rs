//! A graph of walks as a system. An arc is a step of the graph, and an end's place is its node.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::counter::Transfer;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{FAR, Graph, Walks};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::transfer::{End, Grading, Link, Stage, StageBuffer, System};

/// The system of the walks that have one of `lengths`. With `by_length`, each end knows its steps.
pub(super) fn system<'w>(
    walks: &'w Walks,
    lengths: Lengths,
    by_length: bool,
) -> Result<Box<dyn System + 'w>> {
    let Some(order) = walks.order() else {
        return Ok(Box::new(Stepwise::new(walks.graph(), lengths)?));
    };
    let is_idle = walks.all_fit() && lengths == walks.lengths();
    let lengths = if is_idle { Lengths::ANY } else { lengths };
    let grading = Grading { lengths, is_exact: by_length, alternates: false };
    Ok(grading.apply(Box::new(InOrder::new(walks, order)?)))
}

/// Walks, for a caller with values of its own.
pub(crate) struct OnGraph(pub(crate) Arc<Walks>);

impl Transfer for OnGraph {
    fn system(&self) -> Result<Box<dyn System + '_>> {
        system(&self.0, self.0.lengths(), false)
    }

    fn each_arc(&self, visit: &mut dyn FnMut(&[Pos]) -> Result<()>) -> Result<()> {
        let graph = self.0.graph();
        graph.steps().pairs().try_for_each(|(from, to)| visit(&[graph.pos(from), graph.pos(to)]))
    }

    fn last_cell(&self, place: u32) -> Option<Pos> {
        Some(self.0.graph().pos(place))
    }
}

/// A graph with no cycle. Each node is one state, and a stage is the next few in topological order.
struct InOrder<'w> {
    walks: &'w Walks,
    order: &'w [u32],
    /// Every step, between places in the order, sorted by target.
    links: Buffer<Link>,
    /// For each place in the order: the first of its links, and the last place that it leads to.
    firsts: Buffer<u32>,
    last_uses: Buffer<u32>,
    /// The places that have been retired, and those that have been added.
    retired: usize,
    added: usize,
    made: StageBuffer,
}

impl<'w> InOrder<'w> {
    /// A stage has at least so many nodes, and enough that retiring the old ones costs little.
    const FEWEST_NODES: usize = 256;

    fn new(walks: &'w Walks, order: &'w [u32]) -> Result<Self> {
        let graph = walks.graph();
        let mut places = Buffer::filled(graph.len(), 0)?;
        (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
        // A counting sort. Totals begin two places on, so that filling in moves each where it belongs.
        let mut firsts = Buffer::filled(graph.len() + 2, 0u32)?;
        graph.steps().pairs().for_each(|(_, to)| firsts[places[to as usize] as usize + 2] += 1);
        (2..firsts.len()).for_each(|index| firsts[index] += firsts[index - 1]);
        let mut links = Buffer::filled(graph.steps().count(), Link::default())?;
        let mut last_uses = Buffer::filled(graph.len(), 0)?;
        for (from, &node) in (0..).zip(order) {
            tick(2 + 2 * graph.successors(node).len())?;
            for (step, &next) in graph.steps().numbers(node).zip(graph.successors(node)) {
                let to = places[next as usize];
                links[firsts[to as usize + 1] as usize] = Link { from, to, label: step as u32 };
                firsts[to as usize + 1] += 1;
                last_uses[from as usize] = last_uses[from as usize].max(to);
            }
        }
        let made = StageBuffer::new();
        Ok(Self { walks, order, links, firsts, last_uses, retired: 0, added: 0, made })
    }
}

impl System for InOrder<'_> {
    fn advance(&mut self) -> Result<bool> {
        let (graph, made, base) = (self.walks.graph(), &mut self.made, self.retired as u32);
        made.begin();
        let places =
            self.added..self.order.len().min(self.added + Self::FEWEST_NODES.max(made.held / 2));
        made.add_states(places.len())?;
        for link in
            &self.links[self.firsts[places.start] as usize..self.firsts[places.end] as usize]
        {
            made.links.push(Link { from: link.from - base, to: link.to - base, ..*link })?;
        }
        for (state, &node) in (made.held as u32..).zip(&self.order[places.clone()]) {
            if graph.is_start(node) {
                made.starts.push(state)?;
            }
            if graph.is_end(node) {
                made.ends.push(End { state, place: node, steps: 0 })?;
            }
        }
        let held = &self.last_uses[self.retired..places.end];
        made.retired = held.iter().take_while(|&&last| (last as usize) < places.end).count();
        (self.retired, self.added) = (self.retired + made.retired, places.end);
        limits::report(places.start as f64 / self.order.len() as f64);
        Ok(!places.is_empty())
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
    pub(super) nodes: Buffer<u32>,
    earlier: Buffer<u32>,
    /// Each node's state, while a stage is being made.
    states: Buffer<u32>,
    made: StageBuffer,
}

impl<'w> Stepwise<'w> {
    pub(super) fn new(graph: &'w Graph, lengths: Lengths) -> Result<Self> {
        Ok(Self {
            graph,
            lengths,
            steps: None,
            nodes: Buffer::new(),
            earlier: Buffer::new(),
            states: Buffer::filled(graph.len(), FAR)?,
            made: StageBuffer::new(),
        })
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
            for (step, &next) in graph.steps().numbers(node).zip(graph.successors(node)) {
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
