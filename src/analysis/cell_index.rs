//! Finding the node that stands on a cell.

use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::Problem;

/// The mark of a passable cell that has no node yet.
pub(super) const UNSEEN: u32 = u32::MAX - 1;
const BLOCKED: u32 = u32::MAX;

/// The node of each cell. It is kept in small tiles that are made when first touched, so a short
/// walk on a vast board costs little.
pub(super) struct CellIndex<'p, 'a> {
    problem: &'p Problem<'a>,
    tiles: Interner<(usize, usize)>,
    marks: Buffer<u32>,
    /// The tile that was asked for last, and where its marks begin.
    recent: Option<((usize, usize), usize)>,
}

impl<'p, 'a> CellIndex<'p, 'a> {
    const SIDE: usize = 8;

    pub(super) fn new(problem: &'p Problem<'a>) -> Self {
        Self { problem, tiles: Interner::new(), marks: Buffer::new(), recent: None }
    }

    /// The node of a passable cell in the window, or [`UNSEEN`].
    #[inline]
    pub(super) fn node(&mut self, pos: Pos) -> Result<Option<&mut u32>> {
        if !self.problem.window().contains(pos) {
            return Ok(None);
        }
        let tile = (pos.row / Self::SIDE, pos.col / Self::SIDE);
        let first = match self.recent {
            Some((recent, first)) if recent == tile => first,
            _ => self.open(tile)?,
        };
        let mark =
            &mut self.marks[first + pos.row % Self::SIDE * Self::SIDE + pos.col % Self::SIDE];
        Ok(Some(mark).filter(|mark| **mark != BLOCKED))
    }

    fn open(&mut self, tile: (usize, usize)) -> Result<usize> {
        let (number, is_new) = self.tiles.intern(tile)?;
        if is_new {
            let (top, left) = (tile.0 * Self::SIDE, tile.1 * Self::SIDE);
            let width = Self::SIDE.min(self.problem.cols() - left);
            for row in top..=top + (Self::SIDE - 1) {
                let mut flags = [false; CellIndex::SIDE];
                if row < self.problem.rows() {
                    self.problem.terrain().passable(Pos::new(row, left), &mut flags[..width]);
                }
                let marks = flags.map(|is_passable| if is_passable { UNSEEN } else { BLOCKED });
                self.marks.extend_from_slice(&marks)?;
            }
        }
        let first = number as usize * Self::SIDE * Self::SIDE;
        self.recent = Some((tile, first));
        Ok(first)
    }
}
