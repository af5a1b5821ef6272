//! The edges that a path may use, a row at a time.

use super::layout::{Layout, Lead};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;

/// A set of columns, as bits.
pub(super) type Columns = u32;

/// What the cells of one row allow.
#[derive(Clone, Copy)]
pub(super) struct RowMasks {
    /// The cells with an edge to the right.
    pub(super) right: Columns,
    /// The cells with an edge down.
    pub(super) down: Columns,
    /// The cells that the path must visit.
    pub(super) required: Columns,
    /// The cells whose edge to the right completes an answer if it closes the only arc.
    pub(super) closing: Columns,
}

/// A layout with its walls and the cells to visit. Only one that [fits](Layout::fits) has rows.
pub(super) struct Board {
    pub(super) layout: Layout,
    /// The passable cells of each row. An open board has no list, so it can be of any length.
    passable: Option<Buffer<Columns>>,
    /// The cells to visit, in the order of the sweep. `None` is all of them.
    pub(super) required: Option<Buffer<Pos>>,
    /// Whether the boards that stop at an earlier row are counted too. An end in the last row then
    /// lies in the last row of each.
    every_height: bool,
}

impl Board {
    /// `passable` and `required` hold positions on the grid; `None` is all cells.
    pub(super) fn new(
        layout: Layout,
        passable: Option<&[Pos]>,
        required: Option<&[Pos]>,
        every_height: bool,
    ) -> Result<Self> {
        let mut board = Self { layout, passable: None, required: None, every_height };
        let place = |&cell: &Pos| layout.place(cell);
        if let Some(cells) = passable.filter(|_| layout.fits()) {
            let rows = board.passable.insert(Buffer::filled(layout.height, 0)?);
            cells.iter().map(place).for_each(|cell| rows[cell.row] |= 1 << cell.col);
        }
        if let Some(cells) = required {
            board.required.insert(Buffer::collect(cells.iter().map(place))?).sort_unstable();
        }
        Ok(board)
    }

    /// The columns where ends are led out through the top, or through the bottom.
    pub(super) fn outlets(&self, upwards: bool) -> Columns {
        let leads = self.leads().filter(|lead| lead.upwards == upwards);
        leads.fold(0, |columns, lead| columns | 1 << lead.col)
    }

    pub(super) fn row(&self, row: usize) -> RowMasks {
        let cells = self.passable(row);
        let (mut right, mut down) = (cells & cells >> 1, cells & self.passable(row + 1));
        for lead in self.leads() {
            if row == lead.end.row && lead.col != lead.end.col {
                right |= 1 << lead.col.min(lead.end.col);
            }
            if lead.upwards == (row < lead.end.row) {
                down |= 1 << lead.col;
            }
        }
        if self.every_height {
            // An end may leave through any row's bottom, but only from a passable cell.
            let exits = self.outlets(false);
            down = down & !exits | cells & exits;
        }
        // A loop is an answer if no end lies ahead, and no cell to visit lies beyond its last edge.
        let required = self.required(row);
        let may_close = self.outlets(false) == 0 && row >= self.last_required_row();
        let first = required.checked_ilog2().unwrap_or(0).saturating_sub(1);
        let closing = if may_close { right >> first << first } else { 0 };
        RowMasks { right, down, required, closing }
    }

    /// Whether the board that stops at `row` is asked for, and holds every cell to visit.
    pub(super) fn may_stop_at(&self, row: usize) -> bool {
        row + 1 == self.layout.height || self.every_height && row >= self.last_required_row()
    }

    /// The last row with a cell that every board must have and cover.
    fn last_required_row(&self) -> usize {
        match &self.required {
            Some(cells) => cells.last().map_or(0, |cell| cell.row),
            None if self.every_height => 0,
            None => self.layout.height - 1,
        }
    }

    fn leads(&self) -> impl Iterator<Item = Lead> {
        self.layout.leads.into_iter().flatten()
    }

    fn passable(&self, row: usize) -> Columns {
        match &self.passable {
            _ if row >= self.layout.height => 0,
            Some(rows) => rows[row],
            None => ((1 << self.layout.cols) - 1) << self.layout.margin,
        }
    }

    fn required(&self, row: usize) -> Columns {
        let Some(cells) = &self.required else { return self.passable(row) };
        let from_row = cells[cells.partition_point(|cell| cell.row < row)..].iter();
        let in_row = from_row.take_while(|cell| cell.row == row);
        in_row.fold(0, |columns, cell| columns | 1 << cell.col)
    }
}
