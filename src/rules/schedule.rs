//! What is given for the step with a certain number: `at_step` and `directions`.

use std::sync::Arc;

use super::{Board, Dfa, Form, Rule};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos, Step};
use crate::limits::Buffer;
use crate::sorted::SortedList;

/// Cells or directions, each with the number of its step. Step 0 is the arrival on the first cell.
#[derive(Clone)]
pub(crate) struct Schedule<T>(pub(crate) SortedList<(u64, T)>);

impl<T> Default for Schedule<T> {
    fn default() -> Self {
        Self(SortedList::default())
    }
}

/// What can be given for a step.
pub(crate) trait Given: Copy + Ord + Send + Sync {
    const FEATURE: Feature;

    fn of(step: Step) -> Option<Self>;
    fn form(schedule: &[(u64, Self)]) -> Form<'_>;
    fn check(all: Vec<Self>, board: &dyn Board) -> Result<()>;
}

impl Given for Pos {
    const FEATURE: Feature = Feature::AtStep;

    fn of(step: Step) -> Option<Self> {
        Some(step.to)
    }

    fn form(schedule: &[(u64, Self)]) -> Form<'_> {
        Form::CellsAtSteps(schedule)
    }

    fn check(all: Vec<Self>, board: &dyn Board) -> Result<()> {
        board.check_cells("cell at a step", &all)
    }
}

impl Given for Offset {
    const FEATURE: Feature = Feature::Directions;

    fn of(step: Step) -> Option<Self> {
        step.direction
    }

    fn form(schedule: &[(u64, Self)]) -> Form<'_> {
        Form::DirectionsAtSteps(schedule)
    }

    fn check(all: Vec<Self>, board: &dyn Board) -> Result<()> {
        board.check_directions(all)
    }
}

impl<T: Given> Schedule<T> {
    fn last(&self) -> u64 {
        self.0.last().map_or(0, |&(number, _)| number)
    }

    /// The state after the step with this number.
    fn after(&self, number: u64, step: Step) -> Result<Option<u32>> {
        let fits = self.0.values_of(number).all(|&given| T::of(step) == Some(given));
        fits.then(|| Buffer::<Pos>::number(number.min(self.last()) as usize)).transpose()
    }
}

impl<T: Given> Rule for Schedule<T> {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r,
    {
        Ok(Box::new(self))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(T::form(&self.0))
    }

    fn feature(&self) -> Feature {
        T::FEATURE
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        T::check(self.0.iter().map(|&(_, given)| given).collect(), board)
    }

    fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    fn obstacle(&self, most_steps: u64) -> Option<&'static str> {
        (self.last() > most_steps).then_some("a cell is given for a step that no path has")
    }
}

/// The state is the number of steps, up to the last for which something is given.
impl<T: Given> Dfa for Arc<Schedule<T>> {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.after(0, Step::new(pos, pos, None))
    }

    fn step(&mut self, steps: u32, step: Step) -> Result<Option<u32>> {
        self.after(u64::from(steps) + 1, step)
    }

    fn accepts(&mut self, steps: u32) -> Result<bool> {
        Ok(u64::from(steps) == self.last())
    }
}
