//! The constraints along a path, as one automaton whose states are numbered as they are reached.

#[cfg(feature = "regex")]
mod pattern;
mod sequences;
mod states;

use std::sync::Arc;

#[cfg(feature = "regex")]
pub(crate) use pattern::pattern_machine;
pub(crate) use states::StateTable;

use super::spec::{Objective, Spec};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Budget, ListInterner};

/// One automaton at work, over positions. `None` is the state from which nothing is accepted.
pub(crate) trait Run: Send {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>>;
    fn step(&mut self, state: u32, from: Pos, to: Pos) -> Result<Option<u32>>;
    fn accepts(&mut self, state: u32) -> Result<bool>;

    /// What a step costs, in the state before it.
    fn cost(&self, _state: u32, _from: Pos, _to: Pos) -> u64 {
        0
    }
}

/// Sets an automaton to work, with its states counting against a budget.
pub(crate) type Machine<'a> = Arc<dyn Fn(&Budget) -> Result<Box<dyn Run + 'a>> + Send + Sync + 'a>;

/// All the automata of a query, run side by side.
pub(crate) struct Automata<'a> {
    runs: Vec<Box<dyn Run + 'a>>,
    /// The runs whose costs are to be minimised, in order of precedence.
    priced: Vec<usize>,
    /// Each joint state's parts. A single run keeps its own numbers.
    joint: ListInterner,
    parts: Vec<u32>,
}

impl<'a> Automata<'a> {
    /// `None` if the query has no constraint along the path.
    pub(crate) fn of(spec: &Spec<'a>, budget: &Budget) -> Result<Option<Self>> {
        let mut runs =
            spec.machines.iter().map(|machine| machine(budget)).collect::<Result<Vec<_>>>()?;
        runs.extend(spec.words.iter().map(|word| Box::new(word.clone()) as Box<dyn Run>));
        if !spec.waypoints.is_empty() {
            runs.push(Box::new(sequences::Waypoints(Arc::clone(&spec.waypoints))));
        }
        if !spec.visiting.is_empty() {
            runs.push(Box::new(sequences::Visiting::new(Arc::clone(&spec.visiting), budget)));
        }
        let priced = spec.objectives.iter().filter_map(|objective| match *objective {
            Objective::Steps => None,
            Objective::Cost(machine) => Some(machine),
        });
        let automata = Self {
            runs,
            priced: priced.collect(),
            joint: ListInterner::new(budget),
            parts: Vec::new(),
        };
        Ok(Some(automata).filter(|automata| !automata.runs.is_empty()))
    }

    pub(crate) fn priced(&self) -> &[usize] {
        &self.priced
    }

    pub(crate) fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.join(|automata, index| automata.runs[index].start(pos))
    }

    #[inline]
    pub(crate) fn step(&mut self, state: u32, from: Pos, to: Pos) -> Result<Option<u32>> {
        self.join(|automata, index| {
            let part = automata.part(state, index);
            automata.runs[index].step(part, from, to)
        })
    }

    pub(crate) fn accepts(&mut self, state: u32) -> Result<bool> {
        for index in 0..self.runs.len() {
            let part = self.part(state, index);
            if !self.runs[index].accepts(part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What the given machine charges for a step, in the state before it.
    pub(crate) fn cost(&self, machine: usize, state: u32, from: Pos, to: Pos) -> u64 {
        self.runs[machine].cost(self.part(state, machine), from, to)
    }

    fn part(&self, state: u32, index: usize) -> u32 {
        if self.runs.len() == 1 { state } else { self.joint.get(state)[index] }
    }

    /// The joint state of the parts that `part_of` gives for each run.
    #[inline]
    fn join(
        &mut self,
        part_of: impl Fn(&mut Self, usize) -> Result<Option<u32>>,
    ) -> Result<Option<u32>> {
        if self.runs.len() == 1 {
            return part_of(self, 0);
        }
        self.parts.clear();
        for index in 0..self.runs.len() {
            let Some(part) = part_of(self, index)? else {
                return Ok(None);
            };
            self.parts.push(part);
        }
        Ok(Some(self.joint.intern(&self.parts)?.0))
    }
}
