//! Moving the frontier over the board, a cell at a time.

use std::mem::swap;
use std::ops::Range;

use num_bigint::BigUint;

use super::board::{Board, Columns, RowMasks};
use super::cost;
use super::pairings::Splices;
use super::table::{BlockTable, Tile};
use crate::error::{Decline, Result};
use crate::limits::{self, tick};
use crate::numbers::{Block, Format};

/// A table this narrow fits in a core's cache whole, and is too small to share among threads.
const UNTILED_WIDTH: usize = 11;

/// The most steps that a tile of a wider table takes at once.
const STEPS_PER_TILE: usize = 8;

/// Counts the whole board, and shows `found` the count at each height that the board asks for.
pub(super) fn run(
    board: &Board,
    modulus: Option<u64>,
    found: &mut dyn FnMut(u64, BigUint) -> Result<()>,
) -> Result<BigUint> {
    let (layout, (estimate, words)) = (&board.layout, cost::estimate(board, modulus));
    limits::afford(estimate.memory() as u128)?;
    if !layout.fits() {
        return Err(Decline::Board("a board with a side of at most 31 cells").into());
    }
    let (splices, mut bound) = (&Splices::new(layout.most_arcs())?, SumBound::new(modulus));
    let mut table = BlockTable::new(layout, words)?;
    table.plain[board.outlets(true) as usize >> 1].set_one(bound.format)?;
    let (windows, mut count) = (Vec::from_iter(windows(layout.width)), BigUint::ZERO);
    for index in 0..layout.height {
        let row = board.row(index);
        // A loop that closed in an earlier row misses this row's cells.
        if row.required != 0 {
            count = BigUint::ZERO;
        }
        for cols in &windows {
            let steps: Columns = (1 << (cols.end - 1)) - (1 << cols.start);
            let widens = bound.allow((row.right & row.down & steps).count_ones());
            // The next window is at most one step longer than this one.
            let (measures, format) = (bound.may_overflow(cols.len() as u32), bound.format);
            let ends_row = cols.end == layout.width;
            let pass = Pass { row, cols, ends_row, widens, measures, format, splices };
            let sums = limits::map(table.tiles(cols), |tile| pass.run(tile))?;
            count += sums.iter().map(|(loops, _)| loops).sum::<BigUint>();
            if measures {
                bound.tighten(sums.iter().map(|(_, top_sum)| top_sum).sum());
            }
            let rows_done = index as f64 + cols.end as f64 / layout.width as f64;
            let done = rows_done / layout.height as f64;
            // Exact counters grow steadily, and the cost of a row with them.
            limits::progress(done * (1.0 + done * (words - 1) as f64) / words as f64)?;
        }
        if board.may_stop_at(index) {
            if let exits @ 1.. = board.outlets(false) {
                count = table.plain[exits as usize >> 1].first(bound.format);
            }
            found(index as u64 + 1, count.clone())?;
        }
    }
    Ok(count)
}

/// Windows of about equal length, each starting on the last column of the one before.
fn windows(width: usize) -> impl Iterator<Item = Range<usize>> {
    let count = if width <= UNTILED_WIDTH { 1 } else { (width - 1).div_ceil(STEPS_PER_TILE) };
    let cut = move |index| (width - 1) * index / count;
    (0..count).map(move |index| cut(index)..cut(index + 1) + 1)
}

/// A bound on the sum of all counters. It keeps exact ones wide enough with no test on any addition.
///
/// The sum at most doubles at a cell with edges both right and down, and never grows elsewhere. So it
/// is measured only when it nears the limit: doing so after every pass costs a tenth more time.
struct SumBound {
    format: Format,
    /// The counters sum to less than two to this power.
    bits: u64,
}

impl SumBound {
    fn new(modulus: Option<u64>) -> Self {
        Self { format: modulus.map_or(Format::Words(1), Format::Residues), bits: 1 }
    }

    fn may_overflow(&self, doublings: u32) -> bool {
        let bits = self.bits.saturating_add(doublings.into());
        matches!(self.format, Format::Words(width) if bits > 64 * width as u64)
    }

    /// Allows for up to 64 doublings, and says whether the counters must first gain a word.
    fn allow(&mut self, doublings: u32) -> bool {
        let widens = self.may_overflow(doublings);
        if widens {
            self.format = Format::Words(self.format.width() + 1);
        }
        self.bits = self.bits.saturating_add(doublings.into());
        widens
    }

    /// Learns that the counters sum to less than `top_sum` units of their top word.
    fn tighten(&mut self, top_sum: u128) {
        let top_bits = u64::from(u128::BITS - top_sum.leading_zeros());
        self.bits = self.bits.min(64 * (self.format.width() as u64 - 1) + top_bits);
    }
}

/// The steps of one row within one window.
struct Pass<'a> {
    row: RowMasks,
    cols: &'a Range<usize>,
    ends_row: bool,
    /// Whether to widen the counters first, and to sum them last, while they are in cache.
    widens: bool,
    measures: bool,
    format: Format,
    splices: &'a Splices,
}

impl Pass<'_> {
    /// Gives the loops that closed, and the tile's part of the sum for [`SumBound::tighten`].
    fn run(&self, mut tile: Tile<'_>) -> Result<(BigUint, u128)> {
        let (width, mut loops, mut top_sum) = (self.format.width(), BigUint::ZERO, 0);
        for block in tile.plain.iter_mut().chain(&mut tile.full).take_while(|_| self.widens) {
            block.widen(width - 1)?;
            tick(block.size())?;
        }
        for (at, col) in (self.cols.start..self.cols.end - 1).enumerate() {
            if tile.outside == 0 && self.row.closing >> col & 1 == 1 {
                loops += tile.plain[0b11 << at >> 1].first(self.format);
            }
            self.step(&mut tile, at)?;
        }
        if self.ends_row {
            self.end_row(&mut tile)?;
        }
        for block in tile.plain.iter().chain(&tile.full).take_while(|_| self.measures) {
            top_sum += block.top_sum(width);
            tick(block.size())?;
        }
        Ok((loops, top_sum))
    }

    /// Decides the edge from the window's cell `at` to the next, for each set of the other columns.
    ///
    /// That settles the cell: with one edge it must go on down, and with none or two it leaves no
    /// strand. Blocks are named for which of the two cells hold a strand. The `full` block is for two
    /// edges at this cell before the step, and at the next cell after it.
    fn step(&self, tile: &mut Tile<'_>, at: usize) -> Result<()> {
        let ([right, down, is_required], format) = (self.cell(self.cols.start + at), self.format);
        let (here, next) = (1 << at, 2 << at);
        for others in 0..1usize << (self.cols.len() - 2) {
            let (before, after) = (others & (here - 1), others >> at << at);
            let (plain, full) = (before | after << 2, before | after << 1);
            let strands = tile.outside + others.count_ones() as usize;
            if strands % 2 == 1 {
                // A lone strand goes down or moves over, and neither changes the pairing.
                let [here, next, full] = tile.pick([plain | here, plain | next], full | here);
                self.leave_no_strand(next, full, is_required, right && down)?;
                if right {
                    next.add(here, format)?;
                }
                if !down {
                    here.set_zero();
                }
                tick(1 + next.size())?;
            } else {
                // The edge opens a new arc between two bare cells, or joins two strands.
                let point = tile.before + before.count_ones() as usize;
                let splice = self.splices.at(strands / 2, point);
                let [neither, both, full] = tile.pick([plain, plain | here | next], full);
                let may_join = right && both.size() > 0;
                if right && down {
                    both.scatter(splice.large, neither, &splice.open, format)?;
                }
                self.leave_no_strand(neither, full, is_required, false)?;
                // The arcs just opened are not joined again: `join` leaves out loops.
                if may_join {
                    full.scatter(splice.small, both, &splice.join, format)?;
                }
                if !down {
                    both.set_zero();
                }
                tick(1 + both.size() + full.size())?;
            }
        }
        Ok(())
    }

    /// The last cell of a row has no edge to decide.
    fn end_row(&self, tile: &mut Tile<'_>) -> Result<()> {
        let [_, down, is_required] = self.cell(self.cols.end - 1);
        let (bare, crossed) = tile.plain.split_at_mut(tile.full.len());
        for ((bare, crossed), full) in bare.iter_mut().zip(crossed).zip(&mut tile.full) {
            self.leave_no_strand(bare, full, is_required, false)?;
            if !down {
                crossed.set_zero();
            }
            tick(1 + bare.size())?;
        }
        Ok(())
    }

    /// Whether the cell in `col` has an edge to the right, has one down, and must be visited.
    fn cell(&self, col: usize) -> [bool; 3] {
        [self.row.right, self.row.down, self.row.required].map(|cells| cells >> col & 1 == 1)
    }

    /// Gathers in `bare` the ways for the cell to leave no strand without the edge to its right. If
    /// the bare cell may take that edge and so fill the next, `full` gets what `bare` held.
    #[inline(always)]
    fn leave_no_strand(
        &self,
        bare: &mut Block,
        full: &mut Block,
        is_required: bool,
        may_fill_next: bool,
    ) -> Result<()> {
        swap(bare, full);
        if !is_required {
            bare.add(full, self.format)?;
        }
        if !may_fill_next {
            full.set_zero();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_take_each_step_once() {
        for width in 2..32 {
            assert!(windows(width).flat_map(|cols| cols.start..cols.end - 1).eq(0..width - 1));
        }
    }

    #[test]
    fn exact_counters_widen_at_the_first_doubling_that_could_overflow() {
        let (mut exact, mut residues) = (SumBound::new(None), SumBound::new(Some(7)));
        assert!(!exact.allow(63) && exact.may_overflow(1));
        exact.tighten(1 << 59);
        assert!(!exact.allow(4) && exact.allow(1));
        assert_eq!(exact.format, Format::Words(2));
        assert!((0..9).all(|_| !residues.allow(64)));
    }
}
