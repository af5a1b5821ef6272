//! Solutions that have been found, held within the memory limit.

use std::cmp::Ordering;

use num_bigint::BigUint;

use crate::counter::Numbering;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Reservation};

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
        let shared = one.len().min(other.len());
        let by_length = one.len().cmp(&other.len());
        one[..shared].cmp(&other[..shared]).then(if self.has_loops {
            by_length.reverse()
        } else {
            by_length
        })
    }

    pub(super) fn sort_descending(&mut self) {
        let mut paths = std::mem::take(&mut self.paths);
        paths.sort_unstable_by(|one, other| self.order(other, one));
        self.paths = paths;
    }
}

/// In the order in which they were found, which will do for samples.
impl Numbering for Store {
    fn total(&self) -> BigUint {
        self.paths.len().into()
    }

    fn path(&self, number: &BigUint) -> Result<Vec<Pos>> {
        Ok(self.paths[usize::try_from(number).expect("the number is below the total")].clone())
    }
}
