//! The automata for how a path runs: its turns, the edges that it uses, and how it passes a cell.

use std::sync::Arc;

use super::{Run, StateTable};
use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Budget, Buffer, ListInterner, Pace};
use crate::problem::spec::{Quota, Spec};

/// The state is the last direction and the number of turns.
pub(super) struct Turns {
    allowed: Lengths,
    states: StateTable<(Option<Offset>, u64)>,
}

impl Turns {
    pub(super) fn new(allowed: Lengths, budget: &Budget) -> Self {
        Self { allowed, states: StateTable::new(budget) }
    }

    fn turns_after(&self, state: u32, step: Step) -> Option<u64> {
        let (last, turns) = self.states[state];
        let is_turn = last.zip(step.direction).is_some_and(|(last, next)| last != next);
        self.allowed.tally(turns + u64::from(is_turn))
    }
}

impl Run for Turns {
    fn start(&mut self, _: Pos) -> Result<Option<u32>> {
        self.states.number(Some((None, 0)))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.states.number(self.turns_after(state, step).map(|turns| (step.direction, turns)))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        Ok(self.allowed.contains(self.states[state].1))
    }

    fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        Ok(self.turns_after(state, first).is_some_and(|turns| self.allowed.contains(turns)))
    }
}

/// The state is the list of how often each quota's edges have been used.
pub(super) struct Quotas {
    quotas: Arc<Vec<Quota>>,
    /// Each edge with the index of a quota that has it, sorted.
    members: Buffer<([Pos; 2], usize)>,
    states: ListInterner,
    next: Vec<u32>,
    pace: Pace,
}

impl Quotas {
    pub(super) fn new(quotas: &Arc<Vec<Quota>>, budget: &Budget) -> Result<Self> {
        let numbered = quotas.iter().enumerate();
        let members =
            numbered.flat_map(|(index, quota)| quota.edges.iter().map(move |&edge| (edge, index)));
        let mut members = Buffer::collect(members, budget)?;
        members.sort_unstable();
        let (states, next) = (ListInterner::new(budget), vec![0; quotas.len()]);
        Ok(Self { quotas: Arc::clone(quotas), members, states, next, pace: budget.pace() })
    }
}

impl Run for Quotas {
    fn start(&mut self, _: Pos) -> Result<Option<u32>> {
        self.next.fill(0);
        Ok(Some(self.states.intern(&self.next)?.0))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        let edge = Quota::edge(step.from, step.to);
        let members = &self.members[self.members.partition_point(|member| member.0 < edge)..];
        if step.direction.is_none() || members.first().is_none_or(|member| member.0 != edge) {
            return Ok(Some(state));
        }
        self.pace.tick(self.next.len())?;
        self.next.copy_from_slice(self.states.get(state));
        for &(_, index) in members.iter().take_while(|member| member.0 == edge) {
            let Some(uses) = self.quotas[index].uses.tally(u64::from(self.next[index]) + 1) else {
                return Ok(None);
            };
            // Each count has a state, and the states' numbers run out first.
            self.next[index] = uses as u32;
        }
        Ok(Some(self.states.intern(&self.next)?.0))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        let mut uses = self.quotas.iter().zip(self.states.get(state));
        Ok(uses.all(|(quota, &uses)| quota.uses.contains(uses.into())))
    }
}

/// The state is the last step.
pub(super) struct Passing<'a> {
    spec: Arc<Spec<'a>>,
    states: StateTable<Option<Step>>,
}

impl<'a> Passing<'a> {
    pub(super) fn new(spec: &Arc<Spec<'a>>, budget: &Budget) -> Self {
        Self { spec: Arc::clone(spec), states: StateTable::new(budget) }
    }

    fn allows(&self, state: u32, out: Step) -> Result<bool> {
        self.states[state].map_or(Ok(true), |into| self.spec.allows_passing(into, out))
    }
}

impl Run for Passing<'_> {
    fn start(&mut self, _: Pos) -> Result<Option<u32>> {
        self.states.number(Some(None))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.states.number(match step.direction {
            None => Some(None),
            Some(_) => self.allows(state, step)?.then_some(Some(step)),
        })
    }

    fn accepts(&mut self, _: u32) -> Result<bool> {
        Ok(true)
    }

    fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        self.allows(state, first)
    }
}
