//! The automata for a word, for waypoints, and for cells to visit in any order.

use std::sync::Arc;

use super::Run;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer, ListInterner};
use crate::problem::Word;
use crate::problem::cells::single;

/// The state is the number of letters read.
impl Run for Word<'_> {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.step(0, pos, pos)
    }

    fn step(&mut self, read: u32, _: Pos, to: Pos) -> Result<Option<u32>> {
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
        self.step(0, pos, pos)
    }

    fn step(&mut self, met: u32, _: Pos, to: Pos) -> Result<Option<u32>> {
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
        self.step(none, pos, pos)
    }

    fn step(&mut self, set: u32, _: Pos, to: Pos) -> Result<Option<u32>> {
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
