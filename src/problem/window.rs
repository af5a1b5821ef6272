//! A rectangular part of the board.

use std::ops::Range;

use crate::geometry::{Offset, Pos};

/// A rectangle of cells. It may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) rows: Range<usize>,
    pub(crate) cols: Range<usize>,
}

impl Window {
    /// Grows to hold `pos`.
    pub(crate) fn include(&mut self, pos: Pos) {
        for (span, place) in [(&mut self.rows, pos.row), (&mut self.cols, pos.col)] {
            *span = span.start.min(place)..span.end.max(place + 1);
        }
    }

    pub(crate) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn width(&self) -> usize {
        self.cols.len()
    }

    pub(crate) fn area(&self) -> f64 {
        self.height() as f64 * self.width() as f64
    }

    #[inline]
    pub(crate) fn contains(&self, pos: Pos) -> bool {
        self.rows.contains(&pos.row) && self.cols.contains(&pos.col)
    }

    /// The cell in a row and a column that are counted from its corner.
    #[inline]
    pub(crate) fn pos(&self, row: usize, col: usize) -> Pos {
        Pos::new(self.rows.start + row, self.cols.start + col)
    }

    /// The cell with this index, counted row by row.
    pub(crate) fn cell(&self, index: usize) -> Pos {
        self.pos(index / self.width(), index % self.width())
    }

    /// The index of one of its cells, counted row by row.
    pub(crate) fn index(&self, pos: Pos) -> usize {
        (pos.row - self.rows.start) * self.width() + (pos.col - self.cols.start)
    }

    /// Whether `offset` can join two of its cells.
    pub(crate) fn spans(&self, offset: Offset) -> bool {
        offset.row.unsigned_abs() < self.height() && offset.col.unsigned_abs() < self.width()
    }
}
