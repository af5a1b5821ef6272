//! What one cell does to the states of the frontier.

use std::mem::swap;

use super::board::Row;
use super::pairings::Splice;
use crate::error::Result;
use crate::numbers::{Block, Format};

/// Decides the edge from the current cell to the next one in its row.
///
/// That settles the current cell: with one edge it must go on down, and with none or two it leaves
/// no strand. Blocks are named for which of the two cells hold a strand. The `full` block is for
/// two edges at the current cell before the step, and at the next cell after it.
pub(super) struct CellUpdate {
    right: bool,
    down: bool,
    optional: bool,
    format: Format,
}

impl CellUpdate {
    pub(super) fn new(row: &Row, col: usize, format: Format) -> Self {
        Self {
            right: row.right >> col & 1 == 1,
            down: row.down >> col & 1 == 1,
            optional: row.required >> col & 1 == 0,
            format,
        }
    }

    /// A lone strand goes down or moves over, and neither changes the pairing.
    #[inline]
    pub(super) fn one_strand(
        &self,
        here: &mut Block,
        next: &mut Block,
        full: &mut Block,
    ) -> Result<()> {
        self.leave_bare(next, full)?;
        if !(self.right && self.down) {
            full.set_zero();
        }
        if self.right {
            next.add(here, self.format)?;
        }
        if !self.down {
            here.set_zero();
        }
        Ok(())
    }

    /// The edge opens a new arc between two bare cells, or joins two strands.
    #[inline]
    pub(super) fn no_or_two_strands(
        &self,
        neither: &mut Block,
        both: &mut Block,
        full: &mut Block,
        splice: &Splice,
    ) -> Result<()> {
        let was_both = both.size() > 0;
        if self.right && self.down {
            both.scatter(splice.large, neither, &splice.open, self.format)?;
        }
        self.leave_bare(neither, full)?;
        full.set_zero();
        // The arcs just opened are not joined again: `join` leaves out loops.
        if self.right && was_both {
            full.scatter(splice.small, both, &splice.join, self.format)?;
        }
        if !self.down {
            both.set_zero();
        }
        Ok(())
    }

    /// The last cell of a row has no edge to decide.
    pub(super) fn last_in_row(
        &self,
        bare: &mut Block,
        crossed: &mut Block,
        full: &mut Block,
    ) -> Result<()> {
        self.leave_bare(bare, full)?;
        full.set_zero();
        if !self.down {
            crossed.set_zero();
        }
        Ok(())
    }

    /// Gathers in `bare` the ways for the current cell to leave no strand without the edge to its
    /// right. What `bare` held is left in `full`, where it belongs if that edge meets a strand.
    #[inline]
    fn leave_bare(&self, bare: &mut Block, full: &mut Block) -> Result<()> {
        swap(bare, full);
        if self.optional {
            bare.add(full, self.format)?;
        }
        Ok(())
    }
}
