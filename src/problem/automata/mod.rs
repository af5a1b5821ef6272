//! The constraints along a path, as one automaton whose states are numbered as they are reached.

#[cfg(feature = "regex")]
mod pattern;
mod sequences;
mod shape;
mod states;

use std::sync::Arc;

#[cfg(feature = "regex")]
pub(crate) use pattern::pattern_machine;
pub(crate) use states::StateTable;

use super::spec::{Measure, Objective, Spec};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::{Budget, ListInterner, Pace};

/// Stands for `None` in a list of states.
pub(crate) const DEAD: u32 = u32::MAX;

/// One automaton at work. `None` is the state from which nothing is accepted.
pub(crate) trait Run: Send {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>>;
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>>;
    fn accepts(&mut self, state: u32) -> Result<bool>;

    /// Whether it accepts a cycle that is back on its first cell, which it left by `first`.
    fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        let _ = first;
        self.accepts(state)
    }

    /// What a step costs, in the state before it.
    fn cost(&self, _state: u32, _step: Step) -> u64 {
        0
    }

    /// If paths are counted by this automaton's last state, the number of the state's key.
    fn key(&mut self, _state: u32) -> Result<Option<u32>> {
        Ok(None)
    }

    /// Takes one step from each of `states`. Each automaton has its own copy of this loop.
    fn step_all(&mut self, states: &[u32], step: Step, next: &mut [u32]) -> Result<()> {
        for (&state, next) in states.iter().zip(next) {
            *next = self.step(state, step)?.unwrap_or(DEAD);
        }
        Ok(())
    }

    /// Takes each of `steps`, which leave one cell, from one state, and gives the next state and the cost.
    fn fan_out(&mut self, state: u32, steps: &[Step], outcomes: &mut [(u32, u64)]) -> Result<()> {
        for (&step, outcome) in steps.iter().zip(outcomes) {
            let next = self.step(state, step)?;
            *outcome = next.map_or((DEAD, 0), |next| (next, self.cost(state, step)));
        }
        Ok(())
    }
}

/// All the automata of a query, run side by side. With none, every path is in state 0.
pub(crate) struct Automata<'a> {
    /// The query's machines come first.
    runs: Vec<Box<dyn Run + 'a>>,
    /// Each joint state's parts. A single run keeps its own numbers.
    joint: ListInterner,
    parts: Vec<u32>,
    pace: Pace,
}

impl<'a> Automata<'a> {
    pub(crate) fn new(spec: &Arc<Spec<'a>>, budget: &Budget) -> Result<Self> {
        let mut runs =
            spec.machines.iter().map(|machine| machine(budget)).collect::<Result<Vec<_>>>()?;
        runs.extend(spec.words.iter().map(|word| Box::new(word.clone()) as Box<dyn Run>));
        let has = |feature| spec.features.has(feature);
        if has(Feature::Waypoints) {
            runs.push(Box::new(sequences::Waypoints(Arc::clone(&spec.waypoints))));
        }
        if let Some(family) = spec.family.as_ref().filter(|_| has(Feature::Family)) {
            runs.push(Box::new(sequences::Waypoints(Arc::new(family.cells()))));
        }
        if has(Feature::Visiting) {
            runs.push(Box::new(sequences::Visiting::new(Arc::clone(&spec.visiting), budget)));
        }
        if has(Feature::AtStep) || has(Feature::Directions) {
            runs.push(Box::new(sequences::Schedule::new(spec)));
        }
        if has(Feature::Turns) {
            runs.push(Box::new(shape::Turns::new(spec.turns, budget)));
        }
        if has(Feature::Quota) {
            runs.push(Box::new(shape::Quotas::new(&spec.quotas, budget)?));
        }
        if has(Feature::PassTest) {
            runs.push(Box::new(shape::Passing::new(spec, budget)));
        }
        Ok(Self { runs, joint: ListInterner::new(budget), parts: Vec::new(), pace: budget.pace() })
    }

    pub(crate) fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.join(|automata, index| automata.runs[index].start(pos))
    }

    #[inline]
    pub(crate) fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.join(|automata, index| {
            let part = automata.part(state, index);
            automata.runs[index].step(part, step)
        })
    }

    /// See [`Run::step_all`].
    #[inline]
    pub(crate) fn step_all(&mut self, states: &[u32], step: Step, next: &mut [u32]) -> Result<()> {
        if let [run] = &mut self.runs[..] {
            return run.step_all(states, step, next);
        }
        for (&state, next) in states.iter().zip(next) {
            *next = self.step(state, step)?.unwrap_or(DEAD);
        }
        Ok(())
    }

    /// As [`Run::fan_out`], with the costs of `objective`, or else 0.
    #[inline]
    pub(crate) fn fan_out(
        &mut self,
        objective: Option<&Objective<'_>>,
        state: u32,
        steps: &[Step],
        outcomes: &mut [(u32, u64)],
    ) -> Result<()> {
        let measure = objective.map(|objective| &objective.measure);
        if let ([run], Some(Measure::StateCost(_))) = (&mut self.runs[..], measure) {
            return run.fan_out(state, steps, outcomes);
        }
        for (&step, outcome) in steps.iter().zip(outcomes) {
            let cost = |this: &Self| objective.map_or(0, |it| this.cost(it, state, step));
            *outcome = self.step(state, step)?.map_or((DEAD, 0), |next| (next, cost(self)));
        }
        Ok(())
    }

    pub(crate) fn accepts(&mut self, state: u32) -> Result<bool> {
        self.all(state, |run, part| run.accepts(part))
    }

    /// See [`Run::closes`].
    pub(crate) fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        self.all(state, |run, part| run.closes(part, first))
    }

    /// What a step adds to an objective, in the state before it.
    #[inline]
    pub(crate) fn cost(&self, objective: &Objective<'_>, state: u32, step: Step) -> u64 {
        match &objective.measure {
            _ if step.direction.is_none() => 0,
            Measure::Steps => 1,
            Measure::Cost(cost) => cost(step),
            &Measure::StateCost(machine) => {
                self.runs[machine].cost(self.part(state, machine), step)
            }
        }
    }

    /// See [`Run::key`].
    pub(crate) fn key(&mut self, state: u32) -> Result<Option<u32>> {
        let mut key = None;
        self.all(state, |run, part| {
            key = run.key(part)?;
            Ok(key.is_none())
        })?;
        Ok(key)
    }

    fn part(&self, state: u32, index: usize) -> u32 {
        if self.runs.len() == 1 { state } else { self.joint.get(state)[index] }
    }

    fn all(
        &mut self,
        state: u32,
        mut test: impl FnMut(&mut dyn Run, u32) -> Result<bool>,
    ) -> Result<bool> {
        for index in 0..self.runs.len() {
            let part = self.part(state, index);
            if !test(&mut *self.runs[index], part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The joint state of the parts that `part_of` gives for each run.
    #[inline]
    fn join(
        &mut self,
        part_of: impl Fn(&mut Self, usize) -> Result<Option<u32>>,
    ) -> Result<Option<u32>> {
        match self.runs.len() {
            0 => return Ok(Some(0)),
            1 => return part_of(self, 0),
            runs => self.pace.tick(8 * runs)?,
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
