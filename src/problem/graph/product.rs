//! Folding a state into a graph: a node for each node and state that a walk can reach together.

use super::{Builder, Graph};
use crate::error::{Decline, Result};
use crate::limits::{Budget, Interner};
use crate::problem::{Automata, Lengths};

/// A state that follows a walk through a graph.
trait Companion {
    fn start(&mut self, node: u32) -> Result<Option<u32>>;
    fn step(&mut self, state: u32, from: u32, to: u32) -> Result<Option<u32>>;
    fn accepts(&mut self, state: u32) -> Result<bool>;
    /// The costs of the step with the given number, taken in `state`.
    fn costs(&self, state: u32, from: u32, step: usize) -> impl Iterator<Item = u64>;
}

impl Graph {
    /// The graph of the walks of at most `limit` steps that `automata` accept, with their costs.
    /// It gives up, by declining, past `most_nodes`.
    pub(in crate::problem) fn product(
        &self,
        automata: Automata<'_>,
        limit: u64,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let builder = Builder::new(automata.priced().len(), limit, budget);
        self.accompanied(Reader { graph: self, automata }, builder, most_nodes, budget)
    }

    /// The graph whose walks, of any length, are this one's walks of the given lengths.
    pub(super) fn unrolled(
        &self,
        lengths: Lengths,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let builder = Builder::new(self.costs.len(), lengths.limit(), budget);
        self.accompanied(Odometer { graph: self, lengths }, builder, most_nodes, budget)
    }

    fn accompanied<C: Companion>(
        &self,
        mut companion: C,
        mut builder: Builder,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut pairs = Interner::new(budget);
        let find = |node: u32,
                    state: u32,
                    pairs: &mut Interner<_>,
                    builder: &mut Builder,
                    companion: &mut C| {
            let (pair, is_new) = pairs.intern((node, state))?;
            if is_new {
                builder.add_node(self.pos(node), self.is_end(node) && companion.accepts(state)?)?;
            }
            if builder.len() > most_nodes {
                Err(Decline::Revisits.into())
            } else {
                Result::<u32>::Ok(pair)
            }
        };
        let mut pace = budget.pace();
        for &start in self.starts() {
            pace.tick(16)?;
            if let Some(state) = companion.start(start)? {
                let pair = find(start, state, &mut pairs, &mut builder, &mut companion)?;
                builder.add_start(pair)?;
            }
        }
        while let Some(pair) = builder.next_node()?
            && builder.may_step()
        {
            let (from, state) = pairs.keys()[pair as usize];
            for (step, &to) in self.steps.numbers(from).zip(self.successors(from)) {
                pace.tick(16)?;
                if let Some(next) = companion.step(state, from, to)? {
                    let target = find(to, next, &mut pairs, &mut builder, &mut companion)?;
                    builder.add_step(target, companion.costs(state, from, step))?;
                }
            }
        }
        builder.finish()
    }
}

/// Shows the cells of a walk to the automata.
struct Reader<'g, 'a> {
    graph: &'g Graph,
    automata: Automata<'a>,
}

impl Companion for Reader<'_, '_> {
    fn start(&mut self, node: u32) -> Result<Option<u32>> {
        self.automata.start(self.graph.pos(node))
    }

    fn step(&mut self, state: u32, from: u32, to: u32) -> Result<Option<u32>> {
        self.automata.step(state, self.graph.pos(from), self.graph.pos(to))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        self.automata.accepts(state)
    }

    fn costs(&self, state: u32, from: u32, step: usize) -> impl Iterator<Item = u64> {
        let (from, to) = (self.graph.pos(from), self.graph.pos(self.graph.steps.target(step)));
        self.automata
            .priced()
            .iter()
            .map(move |&machine| self.automata.cost(machine, state, from, to))
    }
}

/// Counts a walk's steps, as far as the lengths tell them apart.
struct Odometer<'g> {
    graph: &'g Graph,
    lengths: Lengths,
}

impl Companion for Odometer<'_> {
    fn start(&mut self, _: u32) -> Result<Option<u32>> {
        Ok(Some(0))
    }

    fn step(&mut self, steps: u32, _: u32, _: u32) -> Result<Option<u32>> {
        // Each reading has a node, and the nodes' numbers run out first.
        let matters = self.lengths.max().is_some() || u64::from(steps) < self.lengths.min();
        Ok(Some(steps + u32::from(matters)))
    }

    fn accepts(&mut self, steps: u32) -> Result<bool> {
        Ok(self.lengths.contains(steps.into()))
    }

    fn costs(&self, _: u32, _: u32, step: usize) -> impl Iterator<Item = u64> {
        self.graph.costs.iter().map(move |costs| costs[step])
    }
}
