//! A graph of walks as a [`Transfer`]. An arc is a step of the graph, and an end's place is its node.

use std::sync::Arc;

use num_bigint::BigUint;

use super::systems::{InOrder, Stepwise};
use crate::answer::Answer;
use crate::counter::{Numbering, Transfer};
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{FAR, Walks, places_in};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::numbers::{Numbers, Random};
use crate::transfer::{Diagram, Grading, Link, Route, System, Unranker, tally};

pub(super) struct WalkTransfer {
    walks: Arc<Walks>,
    /// They need not be those of the walks.
    pub(super) lengths: Lengths,
    is_by_length: bool,
}

impl WalkTransfer {
    pub(super) fn new(walks: Arc<Walks>, answer: Answer) -> Self {
        let (lengths, is_by_length) = (walks.lengths(), answer == Answer::ByLength);
        Self { walks, lengths, is_by_length }
    }

    /// The graph itself as a diagram, whose paths are in dictionary order. If steps must be counted,
    /// it has a layer for each. Otherwise its states are the nodes in topological order.
    fn graph_as_diagram(&self) -> Result<Diagram> {
        let (graph, order) =
            (self.walks.graph(), self.walks.order().filter(|_| self.walks.all_fit()));
        let places = places_in(order.unwrap_or_default())?;
        let state = |node: u32| places.get(node as usize).copied().unwrap_or(node);
        let (lengths, next_layer) = match order {
            Some(_) => (0.into(), 0),
            None => (self.lengths, Buffer::<Link>::number(2 * graph.len())? / 2),
        };
        let (mut links, mut ends) = (
            Buffer::with_capacity(graph.steps().items().len())?,
            Buffer::with_capacity(graph.len())?,
        );
        for from in graph.nodes() {
            let node = order.map_or(from, |order| order[from as usize]);
            tick(2 + 2 * graph.successors(node).len())?;
            for (step, to) in graph.steps().leaving(node) {
                links.push(Link { from, to: next_layer + state(to), label: step as u32 })?;
            }
            ends.push(if graph.is_end(node) { node } else { FAR })?;
        }
        let starts = Buffer::collect(graph.starts().iter().map(|&start| state(start)))?;
        Ok(Diagram::new(starts, links, ends, lengths))
    }

    /// The counts of the walks that end on each node, under the key of its cell.
    fn by_last_cell<K>(&self, modulus: Option<u64>, key: impl Fn(Pos) -> K) -> Result<Numbers<K>> {
        let counts = tally(&mut *self.system()?, modulus, |end, _| end.place as usize)?;
        counts.to_numbers(|node| key(self.walks.graph().pos(node as u32)))
    }
}

impl Transfer for WalkTransfer {
    fn system(&self) -> Result<Box<dyn System + '_>> {
        let (walks, lengths) = (&*self.walks, self.lengths);
        let Some(order) = walks.order() else {
            return Ok(Box::new(Stepwise::new(walks.graph(), lengths)?));
        };
        let all_fit = walks.all_fit() && lengths == walks.lengths();
        let lengths = if all_fit { Lengths::ANY } else { lengths };
        let grading = Grading { lengths, is_exact: self.is_by_length, alternates: false };
        Ok(grading.apply(Box::new(InOrder::new(walks, order)?)))
    }

    fn each_arc(&self, visit: &mut dyn FnMut(&[Pos]) -> Result<()>) -> Result<()> {
        let graph = self.walks.graph();
        graph.steps().pairs().try_for_each(|(from, to)| visit(&[graph.pos(from), graph.pos(to)]))
    }

    fn last_cell(&self, place: u32) -> Option<Pos> {
        Some(self.walks.graph().pos(place))
    }

    fn diagram(&self) -> Result<Diagram> {
        if self.walks.order().is_none() || self.walks.all_fit() {
            return self.graph_as_diagram();
        }
        // With no cycle a node has few lengths, far fewer than a layer for each step would hold.
        limits::stage(0.0, 0.5, || Diagram::of(&mut *self.system()?))
    }

    fn by_end(&self, modulus: Option<u64>) -> Result<Numbers<Pos>> {
        self.by_last_cell(modulus, |pos| pos)
    }

    fn optima_by_end(&self, modulus: Option<u64>) -> Result<Numbers<(Pos, i128)>> {
        let optima = &self.walks.optima;
        self.by_last_cell(modulus, |pos| optima[optima.partition_point(|best| best.0 < pos)])
    }

    fn by_state(&self, modulus: Option<u64>) -> Result<Numbers<u64>> {
        let graph = self.walks.graph();
        tally(&mut *self.system()?, modulus, |end, _| graph.key(end.place).unwrap_or(0) as usize)?
            .to_numbers(|key| key as u64)
    }

    fn visits(&self, modulus: Option<u64>) -> Result<Numbers<Pos>> {
        let (graph, diagram) = (self.walks.graph(), self.diagram()?);
        // A state's node is its place, or else the source of the steps that its links take.
        let sources = Buffer::collect(graph.steps().pairs().map(|(from, _)| from))?;
        let states = 0..diagram.states() as u32;
        let mut nodes = Buffer::collect(states.map(|state| diagram.end(state).unwrap_or(0)))?;
        diagram.links.iter().for_each(|it| nodes[it.from as usize] = sources[it.label as usize]);
        drop(sources);
        diagram.state_uses(&nodes, modulus)?.to_numbers(|node| graph.pos(node as u32))
    }

    fn numbering(self: Box<Self>) -> Result<Box<dyn Numbering>> {
        let paths = Unranker::new(self.graph_as_diagram()?)?;
        Ok(Box::new(NumberedWalks { paths, walks: self.walks }))
    }
}

struct NumberedWalks {
    walks: Arc<Walks>,
    paths: Unranker,
}

impl NumberedWalks {
    fn cells_of(&self, (start, steps): Route) -> Result<Vec<Pos>> {
        let graph = self.walks.graph();
        let nodes = steps.iter().map(|&step| graph.steps().items()[step as usize]);
        Ok(Buffer::collect(
            [graph.starts()[start]].into_iter().chain(nodes).map(|it| graph.pos(it)),
        )?
        .into_vec())
    }
}

impl Numbering for NumberedWalks {
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        self.paths.unrank(number)?.map(|route| self.cells_of(route)).transpose()
    }

    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>> {
        self.paths.sample(random)?.map(|route| self.cells_of(route)).transpose()
    }
}
