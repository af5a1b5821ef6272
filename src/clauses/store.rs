//! Solutions that have been found, held within the memory limit.

use std::cmp::Ordering;

use num_bigint::BigUint;

use crate::counter::{Numbering, dictionary_order};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Reservation};
use crate::numbers::{Random, below};

pub(super) struct Store {
    paths: Buffer<Vec<Pos>>,
    /// Whether they are sets of loops, among which a prefix comes last.
    has_loops: bool,
    cells: usize,
    memory: Reservation,
}

impl Store {
    pub(super) fn new(has_loops: bool) -> Self {
        Self { paths: Buffer::new(), has_loops, cells: 0, memory: Reservation::new() }
    }

    /// Moves the paths out, with their memory.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.has_loops))
    }

    pub(super) fn paths(&self) -> &[Vec<Pos>] {
        &self.paths
    }

    pub(super) fn push(&mut self, path: Vec<Pos>) -> Result<()> {
        self.cells += path.capacity() + 1;
        self.memory.resize(self.cells as u128 * size_of::<Pos>() as u128)?;
        self.paths.push(path)
    }

    pub(super) fn pop(&mut self) -> Option<Vec<Pos>> {
        self.paths.pop().inspect(|path| self.cells -= path.capacity() + 1)
    }

    pub(super) fn order(&self, one: &[Pos], other: &[Pos]) -> Ordering {
        dictionary_order(one, other, self.has_loops)
    }

    pub(super) fn sort_descending(&mut self) {
        let mut paths = std::mem::take(&mut self.paths);
        paths.sort_unstable_by(|one, other| self.order(other, one));
        self.paths = paths;
    }
}

/// In the order in which they were found, which will do for samples.
impl Numbering for Store {
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        Ok(usize::try_from(number).ok().and_then(|number| self.paths.get(number)).cloned())
    }

    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>> {
        below(&self.paths.len().into(), random).map_or(Ok(None), |number| self.path(&number))
    }
}
