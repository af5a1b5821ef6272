//! A test on how a path passes through a cell: `pass_if`.

use std::sync::Arc;

use super::{Dfa, Form, Rule, StateTable};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};

/// Tests the step into a cell together with the step out of it.
pub(crate) type PassTest<'a> = Box<dyn Fn(Step, Step) -> Result<bool> + Send + Sync + 'a>;

pub(crate) struct Passing<'a>(pub(crate) PassTest<'a>);

impl Rule for Passing<'_> {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r,
    {
        Ok(Box::new(LastStep { rule: self, states: StateTable::new() }))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::Passing(&*self.0))
    }

    fn feature(&self) -> Feature {
        Feature::PassTest
    }

    fn needs_first_cell(&self) -> bool {
        false
    }
}

/// The state is the last step, or `None` at the start of a path.
struct LastStep<'a> {
    rule: Arc<Passing<'a>>,
    states: StateTable<Option<Step>>,
}

impl Dfa for LastStep<'_> {
    fn start(&mut self, _: Pos) -> Result<Option<u32>> {
        self.states.number(Some(None))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        let next = match step.direction {
            None => Some(None),
            Some(_) => self.close(state, step)?.map(|_| Some(step)),
        };
        self.states.number(next)
    }

    fn close(&mut self, state: u32, out: Step) -> Result<Option<u32>> {
        Ok(self.states[state].map_or(Ok(true), |into| self.rule.0(into, out))?.then_some(state))
    }
}
