//! The rules of a query as one automaton: the product of theirs.

use std::ops::{Deref, DerefMut};

use super::dfa::Dfa;
use super::objective::{Measure, Objective};
use super::set::RuleSet;
use super::states::StateTable;
use super::trace::Tracer;
use crate::batch::{Batch, DEAD, Exits, Node, UNKNOWN};
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, Scratch, tick};

/// All the automata of a query, run side by side. With none, every path is in state 0.
pub(crate) struct Automata<'a> {
    dfa: Box<dyn Dfa + 'a>,
    /// For each state, its [ending](Self::ending) if that has been asked for.
    endings: Buffer<u32>,
}

impl<'a> Automata<'a> {
    pub(crate) fn new(rules: &RuleSet<'a>) -> Result<Self> {
        let mut dfas = rules.shared().map(|rule| rule.automaton()).collect::<Result<Vec<_>>>()?;
        let dfa: Box<dyn Dfa> = match dfas.len() {
            0 => Box::new(OneState),
            1 => dfas.remove(0),
            len => {
                let pairs = Buffer::collect((1..len).map(|_| StateTable::new()))?;
                Box::new(Product { dfas, pairs, parts: Scratch::default() })
            }
        };
        Ok(Self { dfa, endings: Buffer::new() })
    }

    pub(crate) fn into_tracer(self) -> Box<dyn Tracer + 'a> {
        self.dfa.into_tracer()
    }

    /// If a path may end in this state, the [key](Dfa::key) of the state, or else 0.
    #[inline(always)]
    pub(crate) fn ending(&mut self, state: u32) -> Result<Option<u32>> {
        match self.endings.get(state as usize) {
            None | Some(&UNKNOWN) => self.find_ending(state),
            Some(&key) => Ok(Some(key).filter(|&key| key != DEAD)),
        }
    }

    #[cold]
    fn find_ending(&mut self, state: u32) -> Result<Option<u32>> {
        let key = if self.accepts(state)? { self.key(state)?.or(Some(0)) } else { None };
        self.endings.extend_to(state as usize + 1, UNKNOWN)?;
        self.endings[state as usize] = key.unwrap_or(DEAD);
        Ok(key)
    }

    /// Sets `costs` to the word that each step adds to an objective.
    #[inline]
    pub(crate) fn price(&self, objective: &Objective<'_>, batch: Batch<'_>, costs: &mut [u64]) {
        match &objective.measure {
            Measure::Steps => costs.fill(1),
            Measure::Cost(values) | Measure::Cells { values, .. } => values.of_batch(batch, costs),
            &Measure::StateCost(rule) => self.cost_all(rule, batch, costs),
        }
    }

    /// What a step adds to the rank of an objective, in the state before it.
    #[inline]
    pub(crate) fn rank(&self, objective: &Objective<'_>, state: u32, step: Step) -> i128 {
        objective.step_rank(step, |rule| self.cost(rule, state, step))
    }
}

impl<'a> Deref for Automata<'a> {
    type Target = dyn Dfa + 'a;

    fn deref(&self) -> &Self::Target {
        &*self.dfa
    }
}

impl DerefMut for Automata<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.dfa
    }
}

struct OneState;

impl Dfa for OneState {
    fn step(&mut self, _: u32, _: Step) -> Result<Option<u32>> {
        Ok(Some(0))
    }
}

/// Two or more automata. A state of the first few is a pair: a state of all but their last, and one of
/// their last.
struct Product<'a> {
    /// In the order of their rules, by which [`Measure::StateCost`] finds one.
    dfas: Vec<Box<dyn Dfa + 'a>>,
    /// The states of the first two, of the first three, and so on.
    pairs: Buffer<StateTable<(u32, u32)>>,
    /// For each automaton in turn, some nodes with its part of their states.
    parts: Scratch<Node>,
}

impl Product<'_> {
    fn split(&mut self, nodes: &[Node]) -> Result<()> {
        let parts = self.parts.reuse(self.dfas.len() * nodes.len())?;
        let len = nodes.len();
        parts[..len].copy_from_slice(nodes);
        for (pairs, index) in self.pairs.iter().rev().zip((1..self.dfas.len()).rev()) {
            let (rest, last) = parts[..(index + 1) * len].split_at_mut(index * len);
            last.copy_from_slice(nodes);
            rest.iter_mut()
                .zip(last)
                .for_each(|(rest, last)| (rest.state, last.state) = pairs[rest.state]);
        }
        Ok(())
    }

    /// The state of the automata up to the one with this index, given that of those before it.
    #[inline(always)]
    fn joined(&mut self, index: usize, earlier: u32, part: u32) -> Result<u32> {
        index.checked_sub(1).map_or(Ok(part), |index| self.pairs[index].number_of((earlier, part)))
    }

    /// The state whose parts `next` gives for each automaton and its index.
    fn join(
        &mut self,
        next: impl Fn(&mut Self, usize) -> Result<Option<u32>>,
    ) -> Result<Option<u32>> {
        tick(4 * self.dfas.len())?;
        let mut state = 0;
        for index in 0..self.dfas.len() {
            let Some(part) = next(self, index)? else { return Ok(None) };
            state = self.joined(index, state, part)?;
        }
        Ok(Some(state))
    }

    fn all(
        &mut self,
        state: u32,
        mut test: impl FnMut(&mut dyn Dfa, u32) -> Result<bool>,
    ) -> Result<bool> {
        self.split(&[Node { state, ..Node::default() }])?;
        for (dfa, part) in self.dfas.iter_mut().zip(self.parts.iter()) {
            if !test(&mut **dfa, part.state)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Dfa for Product<'_> {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.join(|product, index| product.dfas[index].start(pos))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.split(&[Node { state, ..Node::default() }])?;
        self.join(|product, index| product.dfas[index].step(product.parts[index].state, step))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        self.all(state, |dfa, part| dfa.accepts(part))
    }

    fn close(&mut self, state: u32, first: Step) -> Result<Option<u32>> {
        self.split(&[Node { state, ..Node::default() }])?;
        self.join(|product, index| product.dfas[index].close(product.parts[index].state, first))
    }

    fn cost(&self, rule: usize, state: u32, step: Step) -> u64 {
        let state = self.pairs[rule..].iter().rev().fold(state, |state, pairs| pairs[state].0);
        let part = rule.checked_sub(1).map_or(state, |before| self.pairs[before][state].1);
        self.dfas[rule].cost(0, part, step)
    }

    fn key(&mut self, state: u32) -> Result<Option<u32>> {
        let mut key = None;
        self.all(state, |dfa, part| {
            key = dfa.key(part)?;
            Ok(key.is_none())
        })?;
        Ok(key)
    }

    /// Each automaton sees the nodes that those before it have left. Their state waits in the number.
    fn start_all(&mut self, nodes: &mut Scratch<Node>) -> Result<()> {
        for index in 0..self.dfas.len() {
            self.dfas[index].start_all(nodes)?;
            for node in nodes.iter_mut() {
                node.state = self.joined(index, node.number, node.state)?;
                node.number = node.state;
            }
        }
        Ok(())
    }

    /// As [`start_all`](Self::start_all).
    fn step_all(&mut self, sources: &[Node], exits: &mut Exits) -> Result<()> {
        self.split(sources)?;
        for index in 0..self.dfas.len() {
            tick(exits.len())?;
            self.dfas[index]
                .step_all(&self.parts[index * sources.len()..][..sources.len()], exits)?;
            for exit in exits.iter_mut() {
                exit.state = self.joined(index, exit.number, exit.state)?;
                exit.number = exit.state;
            }
        }
        Ok(())
    }
}
