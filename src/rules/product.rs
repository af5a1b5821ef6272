//! The rules of a query as one automaton: the product of theirs.

use super::dfa::{DEAD, Dfa};
use super::objective::{Measure, Objective};
use super::set::RuleSet;
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::limits::{ListInterner, tick};

/// All the automata of a query, run side by side. With none, every path is in state 0.
pub(crate) struct Automata<'a> {
    /// In the order of their rules, by which [`Measure::StateCost`] finds one.
    dfas: Vec<Box<dyn Dfa + 'a>>,
    /// Each joint state's parts. A single automaton keeps its own numbers.
    joint: ListInterner,
    parts: Vec<u32>,
}

impl<'a> Automata<'a> {
    pub(crate) fn new(rules: &RuleSet<'a>) -> Result<Self> {
        let dfas = rules.shared().map(|rule| rule.automaton()).collect::<Result<_>>()?;
        Ok(Self { dfas, joint: ListInterner::new(), parts: Vec::new() })
    }

    pub(crate) fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.join(|automata, index| automata.dfas[index].start(pos))
    }

    #[inline]
    pub(crate) fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.join(|automata, index| {
            let part = automata.part(state, index);
            automata.dfas[index].step(part, step)
        })
    }

    /// See [`Dfa::step_all`].
    #[inline]
    pub(crate) fn step_all(&mut self, states: &[u32], step: Step, next: &mut [u32]) -> Result<()> {
        if let [dfa] = &mut self.dfas[..] {
            return dfa.step_all(states, step, next);
        }
        for (&state, next) in states.iter().zip(next) {
            *next = self.step(state, step)?.unwrap_or(DEAD);
        }
        Ok(())
    }

    /// As [`Dfa::fan_out`], with the costs of `objective`, or else 0.
    #[inline]
    pub(crate) fn fan_out(
        &mut self,
        objective: Option<&Objective<'_>>,
        state: u32,
        steps: &[Step],
        outcomes: &mut [(u32, u64)],
    ) -> Result<()> {
        let measure = objective.map(|objective| &objective.measure);
        if let ([dfa], Some(Measure::StateCost(_))) = (&mut self.dfas[..], measure) {
            return dfa.fan_out(state, steps, outcomes);
        }
        for (&step, outcome) in steps.iter().zip(outcomes) {
            let cost = |this: &Self| objective.map_or(0, |it| this.cost(it, state, step));
            *outcome = self.step(state, step)?.map_or((DEAD, 0), |next| (next, cost(self)));
        }
        Ok(())
    }

    pub(crate) fn accepts(&mut self, state: u32) -> Result<bool> {
        self.all(state, |dfa, part| dfa.accepts(part))
    }

    /// See [`Dfa::closes`].
    pub(crate) fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        self.all(state, |dfa, part| dfa.closes(part, first))
    }

    /// What a step adds to an objective, in the state before it.
    #[inline]
    pub(crate) fn cost(&self, objective: &Objective<'_>, state: u32, step: Step) -> u64 {
        match &objective.measure {
            _ if step.direction.is_none() => 0,
            Measure::Steps => 1,
            Measure::Cost(cost) => cost(step),
            &Measure::StateCost(index) => self.dfas[index].cost(self.part(state, index), step),
        }
    }

    /// See [`Dfa::key`].
    pub(crate) fn key(&mut self, state: u32) -> Result<Option<u32>> {
        let mut key = None;
        self.all(state, |dfa, part| {
            key = dfa.key(part)?;
            Ok(key.is_none())
        })?;
        Ok(key)
    }

    fn part(&self, state: u32, index: usize) -> u32 {
        if self.dfas.len() == 1 { state } else { self.joint.get(state)[index] }
    }

    fn all(
        &mut self,
        state: u32,
        mut test: impl FnMut(&mut dyn Dfa, u32) -> Result<bool>,
    ) -> Result<bool> {
        for index in 0..self.dfas.len() {
            let part = self.part(state, index);
            if !test(&mut *self.dfas[index], part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The joint state of the parts that `part_of` gives for each automaton.
    #[inline]
    fn join(
        &mut self,
        part_of: impl Fn(&mut Self, usize) -> Result<Option<u32>>,
    ) -> Result<Option<u32>> {
        match self.dfas.len() {
            0 => return Ok(Some(0)),
            1 => return part_of(self, 0),
            dfas => tick(8 * dfas)?,
        }
        self.parts.clear();
        for index in 0..self.dfas.len() {
            let Some(part) = part_of(self, index)? else {
                return Ok(None);
            };
            self.parts.push(part);
        }
        Ok(Some(self.joint.intern(&self.parts)?.0))
    }
}
