//! Applying automata, tests and bounds on cost to a path as it grows.

use std::sync::Arc;

use super::space::Space;
use crate::error::{Error, Result};
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, tick};
use crate::problem::{Spec, Stepper};
use crate::rules::Automata;

/// Follows a walker cell by cell, and says where it may go.
pub(super) struct RuleChecker<'a> {
    spec: Arc<Spec<'a>>,
    automata: Automata<'a>,
    stepper: Stepper<'a>,
    closed: bool,
    /// The most that each objective may reach, for those that are bounded so far.
    bounds: Vec<i128>,
    /// The automata's state on each cell of the path.
    states: Buffer<u32>,
    /// For each cell of the path, the value of each bounded objective.
    values: Buffer<i128>,
    /// The last objective's value for the path that was last accepted.
    accepted_value: i128,
    /// The least value for which the last bound turned a path away.
    least_excess: Option<i128>,
}

impl<'a> RuleChecker<'a> {
    pub(super) fn of(space: &Space<'a>) -> Result<Option<Self>> {
        let Some(spec) = &space.rules else {
            return Ok(None);
        };
        let mut rules = spec.rules.clone();
        rules.retain(|rule| !space.held.has(rule.feature()));
        Ok(Some(Self {
            spec: Arc::clone(spec),
            automata: Automata::new(&rules)?,
            stepper: Stepper::new(spec),
            closed: space.closed,
            bounds: space.optima.clone(),
            states: Buffer::new(),
            values: Buffer::new(),
            accepted_value: 0,
            least_excess: None,
        }))
    }

    /// Bounds one more objective. Only before the first cell.
    pub(super) fn add_bound(&mut self, bound: i128) {
        self.bounds.push(bound);
    }

    /// Lowers the last bound below the value of the path that was just accepted, and gives that value.
    pub(super) fn demand_better(&mut self) -> i128 {
        if let Some(bound) = self.bounds.last_mut() {
            *bound = self.accepted_value - 1;
        }
        self.accepted_value
    }

    pub(super) fn least_excess(&self) -> Option<i128> {
        self.least_excess
    }

    pub(super) fn key(&mut self) -> Result<Option<u32>> {
        self.automata.key(self.states[self.states.len() - 1])
    }

    /// Takes in the last cell of `path`, if it is allowed. No way on has a length below `fewest`.
    pub(super) fn enter(&mut self, path: &[Pos], fewest: u64) -> Result<bool> {
        tick(16 + self.bounds.len() + self.spec.path_tests.len() * path.len())?;
        let (state, step) = match (path, self.states.last()) {
            (&[.., from, to], Some(&state)) => {
                let step = self.stepper.step(from, to)?;
                (self.automata.step(state, step)?, Some(step))
            }
            _ => (self.automata.start(path[0])?, None),
        };
        let Some(state) = state.filter(|_| self.spec.allows_path(path)) else {
            return Ok(false);
        };
        for index in 0..self.bounds.len() {
            let (value, objective) = (
                step.map_or(0, |step| self.value_after(index, step)),
                &self.spec.objectives[index],
            );
            let least = if objective.counts_steps() { fewest.into() } else { value };
            // A score may yet grow, so it is judged only at the end.
            if !objective.maximises && !self.is_within(index, least) {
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
        let closing = self.closed.then(|| self.stepper.step(path[last], path[0])).transpose()?;
        let is_accepted = match closing {
            None => self.automata.accepts(self.states[last])?,
            Some(step) => match self.automata.step(self.states[last], step)? {
                Some(state) => self.automata.closes(state, self.stepper.step(path[0], path[1])?)?,
                None => false,
            },
        };
        if is_accepted && self.closed && !self.spec.path_tests.is_empty() {
            self.check_way_back(path)?;
            // The cycle is met both ways round, and counts once.
            if path[1] > path[last] {
                return Ok(false);
            }
        }
        Ok(is_accepted
            && (0..self.bounds.len()).all(|index| {
                self.accepted_value =
                    closing.map_or(self.value(index), |step| self.value_after(index, step));
                self.is_within(index, self.accepted_value)
            }))
    }

    /// Fails unless the tests on the path, which have passed `cycle`, pass it the other way round too.
    fn check_way_back(&mut self, cycle: &[Pos]) -> Result<()> {
        let mut back = cycle.to_vec();
        back[1..].reverse();
        for cells in 2..=back.len() {
            tick(self.spec.path_tests.len() * cells)?;
            if !self.spec.allows_path(&back[..cells]) {
                let cells = [cycle, &cycle[..1]].concat();
                return Err(Error::OneWayCycle { rule: "`path_if`", cells });
            }
        }
        Ok(())
    }

    /// An objective's value on the last cell that was entered.
    fn value(&self, index: usize) -> i128 {
        self.values[(self.states.len() - 1) * self.bounds.len() + index]
    }

    /// An objective's value after one more step.
    fn value_after(&self, index: usize, step: Step) -> i128 {
        let objective = &self.spec.objectives[index];
        let cost =
            i128::from(self.automata.cost(objective, self.states[self.states.len() - 1], step));
        self.value(index) + if objective.maximises { -cost } else { cost }
    }

    fn is_within(&mut self, index: usize, value: i128) -> bool {
        let within = value <= self.bounds[index];
        if !within && index + 1 == self.bounds.len() {
            self.least_excess = Some(self.least_excess.map_or(value, |least| least.min(value)));
        }
        within
    }
}
