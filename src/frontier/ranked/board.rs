//! The edges that a path may use, a row at a time.

use super::layout::{Layout, Lead};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;

/// A set of columns, as bits.
pub(super) type Columns = u32;

/// The widest layout whose columns and pairings fit their bits. It would take petabytes.
pub(super) const MAX_WIDTH: usize = 31;

/// What the cells of one row allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The cells with an edge to the right.
    pub(super) right: Columns,
    /// The cells with an edge down.
    pub(super) down: Columns,
    /// The cells that the path must visit.
    pub(super) required: Columns,
    /// The cells whose edge to the right completes an answer if it closes the only arc.
    pub(super) closing: Columns,
}

impl Row {
    /// The cells where a state can go on in two ways.
    pub(super) fn forks(&self) -> Columns {
        self.right & self.down
    }
}

/// A layout of at most [`MAX_WIDTH`] columns, with its walls and the cells to visit.
#[derive(Debug)]
pub(super) struct Board {
    pub(super) layout: Layout,
    /// The passable cells of each row. An open board has no list, so it can be of any length.
    passable: Option<Buffer<Columns>>,
    /// The cells to visit, in the order of the sweep. `None` is all of them.
    required: Option<Buffer<Pos>>,
    /// Whether the boards that stop at an earlier row are counted too. An end in the last row then
    /// lies in the last row of each.
    pub(super) every_height: bool,
}

impl Board {
    /// `passable` and `required` hold positions on the grid; `None` is all cells.
    pub(super) fn new(
        layout: Layout,
        passable: Option<impl Iterator<Item = Pos>>,
        required: Option<&[Pos]>,
    ) -> Result<Self> {
        let mut board = Self { layout, passable: None, required: None, every_height: false };
        if let Some(cells) = passable {
            let mut rows = Buffer::filled(layout.height, 0)?;
            for cell in cells.map(|cell| layout.place(cell)) {
                rows[cell.row] |= 1 << cell.col;
            }
            board.passable = Some(rows);
        }
        if let Some(cells) = required {
            let mut cells = Buffer::collect(cells.iter().map(|&cell| layout.place(cell)))?;
            cells.sort_unstable();
            board.required = Some(cells);
        }
        Ok(board)
    }

    /// The columns where ends are led out through the top, or through the bottom.
    pub(super) fn outlets(&self, upwards: bool) -> Columns {
        let leads = self.leads().filter(|lead| lead.upwards == upwards);
        leads.fold(0, |columns, lead| columns | 1 << lead.col)
    }

    pub(super) fn row(&self, row: usize) -> Row {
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
        Row { right, down, required: self.required(row), closing: right & self.closing(row) }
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
        let Some(cells) = &self.required else {
            return self.passable(row);
        };
        let from_row = cells[cells.partition_point(|cell| cell.row < row)..].iter();
        let in_row = from_row.take_while(|cell| cell.row == row);
        in_row.fold(0, |columns, cell| columns | 1 << cell.col)
    }

    /// A loop is an answer if no end lies ahead, and no cell to visit lies beyond its last edge.
    fn closing(&self, row: usize) -> Columns {
        if self.outlets(false) != 0 || row < self.last_required_row() {
            return 0;
        }
        let last_required_col = self.required(row).checked_ilog2().unwrap_or(0);
        Columns::MAX << last_required_col.saturating_sub(1)
    }
}
