//! The automata for which cells a path passes, and when.

use std::sync::Arc;

use super::Run;
use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::limits::{Budget, Buffer, ListInterner};
use crate::problem::cells::single;
use crate::problem::{Spec, Word};

/// Stands for the arrival on a path's first cell.
fn onto(pos: Pos) -> Step {
    Step::new(pos, pos, None)
}

/// The state is the number of letters read.
impl Run for Word<'_> {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.step(0, onto(pos))
    }

    fn step(&mut self, read: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let read = read as usize;
        let matches = read < self.len && single(|flag| (self.test)(read, to, flag));
        matches.then(|| Buffer::<Pos>::number(read + 1)).transpose()
    }

    fn accepts(&mut self, read: u32) -> Result<bool> {
        Ok(read as usize == self.len)
    }
}

/// The state is the number of waypoints met. Taking each at its first chance never loses a path,
/// and gives each path one run.
pub(super) struct Waypoints(pub(super) Arc<Vec<Pos>>);

impl Run for Waypoints {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.step(0, onto(pos))
    }

    fn step(&mut self, met: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let met = met as usize + usize::from(self.0.get(met as usize) == Some(&to));
        Buffer::<Pos>::number(met).map(Some)
    }

    fn accepts(&mut self, met: u32) -> Result<bool> {
        Ok(met as usize == self.0.len())
    }
}

/// The state is the sorted list of the cells met, by their indices.
pub(super) struct Visiting {
    cells: Arc<Vec<Pos>>,
    sets: ListInterner,
    next: Vec<u32>,
    budget: Budget,
}

impl Visiting {
    pub(super) fn new(cells: Arc<Vec<Pos>>, budget: &Budget) -> Self {
        Self { cells, sets: ListInterner::new(budget), next: Vec::new(), budget: budget.clone() }
    }
}

impl Run for Visiting {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        let (none, _) = self.sets.intern(&[])?;
        self.step(none, onto(pos))
    }

    fn step(&mut self, set: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let Ok(cell) = self.cells.binary_search(&to) else {
            return Ok(Some(set));
        };
        let (cell, met) = (Buffer::<Pos>::number(cell)?, self.sets.get(set));
        let Err(place) = met.binary_search(&cell) else {
            return Ok(Some(set));
        };
        if met.len() > 256 {
            self.budget.check()?;
        }
        self.next.clear();
        self.next.extend_from_slice(met);
        self.next.insert(place, cell);
        Ok(Some(self.sets.intern(&self.next)?.0))
    }

    fn accepts(&mut self, set: u32) -> Result<bool> {
        Ok(self.sets.get(set).len() == self.cells.len())
    }
}

/// Cells and directions for given steps. The state is the number of steps, up to the last of those.
pub(super) struct Schedule {
    cells: Arc<Vec<(u64, Pos)>>,
    directions: Arc<Vec<(u64, Offset)>>,
    last: u64,
}

impl Schedule {
    pub(super) fn new(spec: &Spec<'_>) -> Self {
        let last =
            spec.at_steps.last().map(|cell| cell.0).max(spec.directions.last().map(|it| it.0));
        let (cells, directions) = (Arc::clone(&spec.at_steps), Arc::clone(&spec.directions));
        Self { cells, directions, last: last.unwrap_or(0) }
    }

    /// The state after the step with this number.
    fn after(&self, number: u64, step: Step) -> Result<Option<u32>> {
        fn all_are<T: PartialEq>(sorted: &[(u64, T)], number: u64, value: Option<T>) -> bool {
            let from_number = &sorted[sorted.partition_point(|entry| entry.0 < number)..];
            from_number
                .iter()
                .take_while(|entry| entry.0 == number)
                .all(|entry| Some(&entry.1) == value.as_ref())
        }
        let fits = all_are(&self.cells, number, Some(step.to))
            && all_are(&self.directions, number, step.direction);
        fits.then(|| Buffer::<Pos>::number(number.min(self.last) as usize)).transpose()
    }
}

impl Run for Schedule {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.after(0, onto(pos))
    }

    fn step(&mut self, steps: u32, step: Step) -> Result<Option<u32>> {
        self.after(u64::from(steps) + 1, step)
    }

    fn accepts(&mut self, steps: u32) -> Result<bool> {
        Ok(u64::from(steps) == self.last)
    }
}
