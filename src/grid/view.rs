//! Reading the cells of a grid in an inner loop.

use crate::geometry::Pos;

/// A copy of what it takes to find a cell, which a loop can keep in registers.
pub(crate) struct View<'g, T> {
    /// Row by row, or the one value of them all.
    cells: &'g [T],
    first: &'g T,
    cols: usize,
}

impl<'g, T> View<'g, T> {
    /// There is at least one cell.
    pub(super) fn new(cells: &'g [T], cols: usize) -> Self {
        Self { cells, first: &cells[0], cols }
    }

    /// The value of a cell of the grid. It cannot panic, so a value that is not used is not read.
    #[inline(always)]
    pub(crate) fn at(self, pos: Pos) -> &'g T {
        self.cells.get(pos.row.wrapping_mul(self.cols).wrapping_add(pos.col)).unwrap_or(self.first)
    }

    /// The `len` values from `first` to the right, if the grid is stored cell by cell.
    #[inline(always)]
    pub(crate) fn run(self, first: Pos, len: usize) -> Option<&'g [T]> {
        (self.cells.len() > 1).then(|| &self.cells[first.row * self.cols + first.col..][..len])
    }
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}
