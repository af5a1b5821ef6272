//! Folding a state into a graph: a node for each node and state that a walk can reach together.

use super::{Builder, FAR, Graph};
use crate::error::{Decline, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Interner, tick};

/// A state that follows a walk through a graph. `None` is the state from which nothing is accepted.
pub(crate) trait GraphAutomaton {
    /// How many costs it gives each step.
    fn costs(&self) -> usize;

    fn start(&mut self, node: u32) -> Result<Option<u32>>;

    /// The state after the step with this number, which leaves `from`. It appends the step's costs.
    fn step(
        &mut self,
        state: u32,
        from: u32,
        step: usize,
        costs: &mut Vec<u64>,
    ) -> Result<Option<u32>>;

    fn accepts(&mut self, state: u32) -> Result<bool>;

    /// See [`Graph::key`].
    fn key(&mut self, state: u32, node: u32) -> Result<Option<u32>>;
}

impl Graph {
    /// The graph whose walks, of any length, are this one's walks of the given lengths.
    pub(super) fn unrolled(&self, lengths: Lengths, most_nodes: usize) -> Result<Self> {
        self.product(&mut StepCounter { graph: self, lengths }, lengths.limit(), most_nodes)
    }

    /// The graph of the walks of at most `limit` steps that `automaton` accepts, with their costs.
    /// It gives up, by declining, past `most_nodes`.
    pub(crate) fn product(
        &self,
        automaton: &mut dyn GraphAutomaton,
        limit: u64,
        most_nodes: usize,
    ) -> Result<Self> {
        let mut builder = Builder::new(automaton.costs(), limit)?;
        let mut pairs = Pairs::new(self.len());
        let find = |(node, state): (u32, u32),
                    pairs: &mut Pairs,
                    builder: &mut Builder,
                    automaton: &mut dyn GraphAutomaton| {
            let (pair, is_new) = pairs.number(node, state)?;
            if is_new {
                builder.add_node(self.pos(node), self.is_end(node) && automaton.accepts(state)?)?;
                builder.add_key(automaton.key(state, node)?)?;
                builder.add_state(state)?;
            }
            if builder.len() > most_nodes {
                Err(Decline::TOO_MANY_NODES.into())
            } else {
                Result::<u32>::Ok(pair)
            }
        };
        let mut costs = Vec::new();
        for &start in self.starts() {
            tick(16)?;
            if let Some(state) = automaton.start(start)? {
                let pair = find((start, state), &mut pairs, &mut builder, automaton)?;
                builder.add_start(pair)?;
            }
        }
        while let Some(pair) = builder.next_node()?
            && builder.may_step()
        {
            let (from, state) = pairs.list[pair as usize];
            for (step, &to) in self.steps.numbers(from).zip(self.successors(from)) {
                tick(16)?;
                if let Some(next) = automaton.step(state, from, step, &mut costs)? {
                    let target = find((to, next), &mut pairs, &mut builder, automaton)?;
                    builder.add_step(target, costs.drain(..))?;
                }
            }
        }
        builder.finish()
    }
}

/// Numbers the pairs of a node and a state in the order in which they are met.
struct Pairs {
    list: Buffer<(u32, u32)>,
    /// Most automata have few states. Each of the first has a table, made when it is first met,
    /// with a number or [`FAR`] for every node.
    tables: [Buffer<u32>; 16],
    /// The pairs with any later state, and their numbers.
    hashed: (Interner<(u32, u32)>, Buffer<u32>),
    nodes: usize,
}

impl Pairs {
    fn new(nodes: usize) -> Self {
        Self {
            list: Buffer::new(),
            tables: std::array::from_fn(|_| Buffer::new()),
            hashed: (Interner::new(), Buffer::new()),
            nodes,
        }
    }

    /// The pair's number, and whether it is new.
    #[inline]
    fn number(&mut self, node: u32, state: u32) -> Result<(u32, bool)> {
        let slot = match self.tables.get_mut(state as usize) {
            Some(table) => {
                if table.is_empty() {
                    *table = Buffer::filled(self.nodes, FAR)?;
                }
                &mut table[node as usize]
            }
            None => {
                let (pairs, numbers) = &mut self.hashed;
                let (index, is_new) = pairs.intern((node, state))?;
                if is_new {
                    numbers.push(FAR)?;
                }
                &mut numbers[index as usize]
            }
        };
        let is_new = *slot == FAR;
        if is_new {
            *slot = Buffer::<u32>::number(self.list.len())?;
            self.list.push((node, state))?;
        }
        Ok((*slot, is_new))
    }
}

/// Counts a walk's steps, as far as the lengths tell them apart.
struct StepCounter<'g> {
    graph: &'g Graph,
    lengths: Lengths,
}

impl GraphAutomaton for StepCounter<'_> {
    fn costs(&self) -> usize {
        self.graph.costs.len()
    }

    fn start(&mut self, _: u32) -> Result<Option<u32>> {
        Ok(Some(0))
    }

    fn step(
        &mut self,
        steps: u32,
        _: u32,
        step: usize,
        costs: &mut Vec<u64>,
    ) -> Result<Option<u32>> {
        costs.extend(self.graph.costs.iter().map(|costs| costs[step]));
        // Each count has a node, and the nodes' numbers run out first.
        let matters = self.lengths.max().is_some() || u64::from(steps) < self.lengths.min();
        Ok(Some(steps + u32::from(matters)))
    }

    fn accepts(&mut self, steps: u32) -> Result<bool> {
        Ok(self.lengths.contains(steps.into()))
    }

    fn key(&mut self, _: u32, node: u32) -> Result<Option<u32>> {
        Ok(self.graph.key(node))
    }
}
