//! What has no propagator: the other rules as automata, tests on the path, and bounds on objectives.
//!
//! It refuses a path once an automaton dies, a test fails or a cost is too high. It sees nothing ahead.

use std::sync::Arc;

use super::model::Model;
use super::path::Path;
use crate::error::{Error, Result};
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, tick};
use crate::problem::{Spec, Stepper};
use crate::rules::{Automata, RuleSet};

/// Follows one path, cell by cell.
pub(super) struct Checker<'a> {
    spec: Arc<Spec<'a>>,
    rules: RuleSet<'a>,
    automata: Automata<'a>,
    /// Whether a call has failed, which may leave the automata's tables half built.
    was_interrupted: bool,
    stepper: Stepper<'a>,
    /// The automata's state on each cell of the path.
    states: Buffer<u32>,
    /// For each cell of the path, the value of each bounded objective.
    values: Buffer<i128>,
    /// The most that each objective may reach, for those that are bounded so far.
    pub(super) bounds: Vec<i128>,
    /// The last bounded objective's value for the path that was last accepted.
    pub(super) accepted_value: i128,
    /// The least value for which the last bound refused a path.
    pub(super) least_excess: Option<i128>,
}

impl<'a> Checker<'a> {
    /// `None` if there is nothing to check.
    pub(super) fn of(model: &Model<'a>) -> Result<Option<Self>> {
        let Some((spec, rules)) = &model.rest else { return Ok(None) };
        Ok(Some(Self {
            spec: Arc::clone(spec),
            rules: rules.clone(),
            automata: Automata::new(rules)?,
            was_interrupted: false,
            stepper: Stepper::new(spec),
            states: Buffer::new(),
            values: Buffer::new(),
            bounds: model.optima.clone(),
            accepted_value: 0,
            least_excess: None,
        }))
    }

    /// Whether a path that has just entered the last of `cells` may go on. No completion of it has a
    /// length below `fewest`.
    pub(super) fn admits(&mut self, cells: &[Pos], fewest: u64) -> Result<bool> {
        if std::mem::replace(&mut self.was_interrupted, true) {
            self.automata = Automata::new(&self.rules)?;
            self.states.clear();
        }
        self.states.truncate(cells.len() - 1);
        // That is one cell, or all of them after an interruption.
        while self.states.len() < cells.len() && self.read(&cells[..=self.states.len()], fewest)? {}
        self.was_interrupted = false;
        Ok(self.states.len() == cells.len())
    }

    fn read(&mut self, cells: &[Pos], fewest: u64) -> Result<bool> {
        tick(16 + self.bounds.len() + self.spec.path_tests.len() * cells.len())?;
        let (state, step) = match (cells, self.states.last()) {
            (&[.., from, to], Some(&state)) => {
                let step = self.stepper.step(from, to)?;
                (self.automata.step(state, step)?, Some(step))
            }
            _ => (self.automata.start(cells[0])?, None),
        };
        let Some(state) = state.filter(|_| self.spec.allows_path(cells)) else { return Ok(false) };
        self.values.truncate(self.states.len() * self.bounds.len());
        for index in 0..self.bounds.len() {
            let objective = &self.spec.objectives[index];
            let value = match step {
                None if !self.spec.is_closed => objective.first_rank(cells[0]),
                _ => self.value(index, step),
            };
            let least = if objective.counts_steps() { fewest.into() } else { value };
            // A path that may yet get better is judged only at the end.
            if objective.only_worsens() && !self.is_within(index, least) {
                return Ok(false);
            }
            self.values.push(value)?;
        }
        self.states.push(state).map(|()| true)
    }

    /// Whether `path`, which was just admitted, may end here.
    pub(super) fn accepts(&mut self, path: &Path) -> Result<bool> {
        let (cells, last, closed) = (&*path.cells, path.len() - 1, path.space.closed);
        self.was_interrupted = true;
        let closing = closed.then(|| self.stepper.step(cells[last], cells[0])).transpose()?;
        let mut state = Some(self.states[last]);
        if let Some(step) = closing {
            let (first, back) = (
                self.stepper.step(cells[0], cells[1])?,
                self.automata.step(self.states[last], step)?,
            );
            state = back.map_or(Ok(None), |state| self.automata.close(state, first))?;
        }
        let is_accepted = state.map_or(Ok(false), |state| self.automata.accepts(state))?;
        self.was_interrupted = false;
        let is_undirected = closed && !self.spec.is_directed;
        if is_accepted && is_undirected && path.space.both_ways {
            self.check_way_back(cells)?;
        }
        // A cycle that is met both ways round counts once.
        Ok(is_accepted
            && (!is_undirected || cells[1] < cells[last])
            && (0..self.bounds.len()).all(|index| {
                self.accepted_value = self.value(index, closing);
                self.is_within(index, self.accepted_value)
            }))
    }

    /// The number of the key of the path's last state.
    pub(super) fn key(&mut self) -> Result<Option<u32>> {
        self.automata.key(self.states[self.states.len() - 1])
    }

    /// Fails unless the tests on the path, which have passed `cycle`, pass it the other way round too.
    fn check_way_back(&self, cycle: &[Pos]) -> Result<()> {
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

    /// An objective's value on the cells that have been read, after one more `step` if there is one.
    fn value(&self, index: usize, step: Option<Step>) -> i128 {
        let Some(last) = self.states.len().checked_sub(1) else { return 0 };
        let objective = &self.spec.objectives[index];
        let rank = step.map_or(0, |step| self.automata.rank(objective, self.states[last], step));
        self.values[last * self.bounds.len() + index] + rank
    }

    fn is_within(&mut self, index: usize, value: i128) -> bool {
        let is_within = value <= self.bounds[index];
        if !is_within && index + 1 == self.bounds.len() {
            self.least_excess = Some(self.least_excess.map_or(value, |least| least.min(value)));
        }
        is_within
    }
}
