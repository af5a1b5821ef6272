//! A graph with no cycle that is kept on flat arrays. Its steps are shifts, so it needs six bytes for
//! a cell where a [`Graph`](super::Graph) needs about fifty.

use crate::limits::Buffer;

/// The cells of a window, numbered row by row, and the steps between them.
pub(crate) struct CellOrder {
    /// For each cell, a bit for each move that may enter it, and then [`Self::START`] and
    /// [`Self::END`].
    pub(crate) marks: Buffer<u16>,
    /// What each move adds to the number of a cell.
    pub(crate) shifts: Vec<isize>,
    /// Every step leads to a cell that is earlier in this list.
    pub(crate) backwards: Buffer<u32>,
}

impl CellOrder {
    pub(crate) const MOST_MOVES: usize = 14;
    pub(crate) const START: u16 = 1 << Self::MOST_MOVES;
    pub(crate) const END: u16 = Self::START << 1;

    /// The cells from which a step enters `cell`, given its mark and the moves' shifts.
    #[inline(always)]
    pub(crate) fn sources(cell: usize, mark: u16, shifts: &[isize]) -> impl Iterator<Item = usize> {
        let mut moves = mark % Self::START;
        std::iter::from_fn(move || {
            let shift = shifts.get(moves.trailing_zeros() as usize)?;
            moves &= moves - 1;
            Some(cell.wrapping_add_signed(-shift))
        })
    }
}
