//! Applying automata, tests and bounds on cost to a path as it grows.

use super::course::Course;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer, Pace};
use crate::problem::{Automata, Objective, PathTest};

/// Follows a walker cell by cell, and says where it may go.
pub(super) struct Referee<'a> {
    automata: Option<Automata<'a>>,
    tests: Vec<PathTest<'a>>,
    closed: bool,
    /// The objectives that are bounded so far, each with the most that it may reach.
    bounds: Vec<(Objective, u128)>,
    /// The automata's state on each cell of the path.
    states: Buffer<u32>,
    /// For each cell of the path, the value of each bounded objective.
    values: Buffer<u128>,
    /// The last objective's value for the path that was last accepted.
    accepted_value: u128,
    /// The least value for which the last bound turned a path away.
    least_excess: Option<u128>,
    pace: Pace,
}

impl<'a> Referee<'a> {
    pub(super) fn of(course: &Course<'a>, budget: &Budget) -> Result<Option<Self>> {
        let Some(rules) = &course.rules else {
            return Ok(None);
        };
        Ok(Some(Self {
            automata: Automata::of(rules, budget)?,
            tests: rules.path_tests.clone(),
            closed: course.closed,
            bounds: rules.objectives.iter().copied().zip(course.optima.iter().copied()).collect(),
            states: Buffer::new(budget),
            values: Buffer::new(budget),
            accepted_value: 0,
            least_excess: None,
            pace: budget.pace(),
        }))
    }

    /// Bounds one more objective. Only before the first cell.
    pub(super) fn add_bound(&mut self, objective: Objective, bound: u128) {
        self.bounds.push((objective, bound));
    }

    /// Lowers the last bound below the value of the path that was just accepted, and gives that value.
    pub(super) fn demand_better(&mut self) -> u128 {
        if let Some((_, bound)) = self.bounds.last_mut() {
            *bound = self.accepted_value.saturating_sub(1);
        }
        self.accepted_value
    }

    pub(super) fn least_excess(&self) -> Option<u128> {
        self.least_excess
    }

    /// Takes in the last cell of `path`, which is `to_end` steps from an end, if it is allowed.
    pub(super) fn enter(&mut self, path: &[Pos], to_end: u64) -> Result<bool> {
        self.pace.tick(16 + self.tests.len() * path.len())?;
        let (to, from) = (path[path.len() - 1], path.len().checked_sub(2).map(|index| path[index]));
        let state = match (&mut self.automata, self.states.last().zip(from)) {
            (None, _) => Some(0),
            (Some(automata), None) => automata.start(to)?,
            (Some(automata), Some((&state, from))) => automata.step(state, from, to)?,
        };
        let Some(state) = state.filter(|_| self.tests.iter().all(|test| test(path))) else {
            return Ok(false);
        };
        for index in 0..self.bounds.len() {
            let value = from.map_or(0, |from| self.value_after(index, from, to));
            let still_to_come =
                if self.bounds[index].0 == Objective::Steps { to_end.into() } else { 0 };
            if !self.is_within(index, value + still_to_come) {
                self.values.truncate(self.states.len() * self.bounds.len());
                return Ok(false);
            }
            self.values.push(value)?;
        }
        self.states.push(state)?;
        Ok(true)
    }

    pub(super) fn leave(&mut self) {
        self.states.pop();
        self.values.truncate(self.states.len() * self.bounds.len());
    }

    /// Whether `path`, all of which has been entered, may end here.
    pub(super) fn accepts(&mut self, path: &[Pos]) -> Result<bool> {
        let last = path.len() - 1;
        if let Some(automata) = &mut self.automata
            && !automata.accepts(self.states[last])?
        {
            return Ok(false);
        }
        for index in 0..self.bounds.len() {
            let value = if self.closed {
                self.value_after(index, path[last], path[0])
            } else {
                self.value(index)
            };
            if !self.is_within(index, value) {
                return Ok(false);
            }
            self.accepted_value = value;
        }
        Ok(true)
    }

    /// An objective's value on the last cell that was entered.
    fn value(&self, index: usize) -> u128 {
        self.values[(self.states.len() - 1) * self.bounds.len() + index]
    }

    /// An objective's value after one more step.
    fn value_after(&self, index: usize, from: Pos, to: Pos) -> u128 {
        let cost = match (self.bounds[index].0, &self.automata) {
            (Objective::Cost(machine), Some(automata)) => {
                automata.cost(machine, self.states[self.states.len() - 1], from, to)
            }
            _ => 1,
        };
        self.value(index) + u128::from(cost)
    }

    fn is_within(&mut self, index: usize, value: u128) -> bool {
        let within = value <= self.bounds[index].1;
        if !within && index + 1 == self.bounds.len() {
            self.least_excess = Some(self.least_excess.map_or(value, |least| least.min(value)));
        }
        within
    }
}
