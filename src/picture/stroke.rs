//! One path, as it is to be drawn.

use std::collections::BTreeMap;

use crate::geometry::{Offset, Pos};

pub(crate) struct Stroke<'p> {
    pub(crate) cells: &'p [Pos],
    /// Whether a step leads from the last cell back to the first.
    pub(crate) is_closed: bool,
    /// The steps that cross a seam, by their indices, with their directions.
    pub(crate) seams: BTreeMap<usize, Offset>,
}

impl<'p> Stroke<'p> {
    /// A path with two ends, on a board with no seams.
    pub(crate) fn open(cells: &'p [Pos]) -> Self {
        Self { cells, is_closed: false, seams: BTreeMap::new() }
    }

    /// The cell that each step leaves, and the one that it enters.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Pos, Pos)> + use<'p> {
        let onward = self.cells.iter().skip(1).chain(self.cells.first().filter(|_| self.is_closed));
        self.cells.iter().copied().zip(onward.copied())
    }
}
