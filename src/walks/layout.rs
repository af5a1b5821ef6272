//! Laying a window out in one line, so that each move is a fixed distance along it.

use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::limits::tick;
use crate::problem::{CellSet, Problem, RUN};

/// The window's cells, line after line. A gap after each line catches the moves that leave it.
pub(super) struct Layout<'p, 'a> {
    pub(super) problem: &'p Problem<'a>,
    /// The moves that fit the window.
    pub(super) offsets: Vec<Offset>,
    row_stride: usize,
    col_stride: usize,
    /// The entries, gaps included.
    pub(super) len: usize,
    /// The longest distance that a move covers.
    pub(super) reach: usize,
}

impl<'p, 'a> Layout<'p, 'a> {
    /// `None` if the moves are not plain offsets, or the window is beyond any memory.
    pub(super) fn of(problem: &'p Problem<'a>) -> Option<Self> {
        let window = problem.window();
        let offsets = problem.offsets_in_window()?;
        let gap = |part: fn(&Offset) -> isize| {
            offsets.iter().map(|offset| part(offset).unsigned_abs()).max().unwrap_or(0)
        };
        // Short lines keep the moves short. Rows are quicker to fill, so they win a near tie.
        let (row_stride, col_stride, len) = if window.width() / 4 <= window.height() {
            let line = window.width().checked_add(gap(|offset| offset.col))?;
            (line, 1, line.checked_mul(window.height())?)
        } else {
            let line = window.height().checked_add(gap(|offset| offset.row))?;
            (1, line, line.checked_mul(window.width())?)
        };
        if len > usize::MAX / 16 {
            return None;
        }
        let mut layout = Self { problem, offsets, row_stride, col_stride, len, reach: 0 };
        let distances = layout.offsets.iter().map(|&it| layout.distance(it).unsigned_abs());
        layout.reach = distances.max().unwrap_or(0);
        Some(layout)
    }

    pub(super) fn index(&self, pos: Pos) -> usize {
        let window = self.problem.window();
        (pos.row - window.rows.start) * self.row_stride
            + (pos.col - window.cols.start) * self.col_stride
    }

    pub(super) fn distance(&self, offset: Offset) -> isize {
        offset.row * self.row_stride as isize + offset.col * self.col_stride as isize
    }

    /// Sets the entry of each cell to `value` of the cell's flag. `test` fills in
    /// the flags for a run of cells, given the first.
    pub(super) fn write<E>(
        &self,
        entries: &mut [E],
        mut test: impl FnMut(Pos, &mut [bool]),
        value: impl Fn(bool) -> E,
    ) -> Result<()> {
        let mut flags = [false; RUN];
        for (first, len) in self.problem.terrain().runs(self.problem.window()) {
            tick(len + 8)?;
            test(first, &mut flags[..len]);
            let entries = &mut entries[self.index(first)..];
            let set = |(entry, &flag): (&mut E, &bool)| *entry = value(flag);
            match self.col_stride {
                1 => entries.iter_mut().zip(&flags[..len]).for_each(set),
                stride => entries.iter_mut().step_by(stride).zip(&flags[..len]).for_each(set),
            }
        }
        Ok(())
    }

    /// Shows `visit` each passable cell of a set, with its index.
    pub(super) fn each_in(
        &self,
        set: &CellSet<'_>,
        mut visit: impl FnMut(Pos, usize) -> Result<()>,
    ) -> Result<()> {
        let (terrain, window) = (self.problem.terrain(), self.problem.window());
        terrain.scan(window, set, |pos| visit(pos, self.index(pos)).map(|()| true))
    }
}
