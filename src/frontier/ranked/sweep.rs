//! Moving the frontier over the board, a cell at a time.

use std::ops::Range;

use num_bigint::BigUint;

use super::board::{Board, Columns, Row};
use super::headroom::Headroom;
use super::pairings::Splices;
use super::step::CellUpdate;
use super::table::{BlockTable, Tile};
use crate::error::Result;
use crate::limits::{self, tick};
use crate::numbers::{Format, Numbers};

/// A table this narrow fits in a core's cache whole, and is too small to share among threads.
const UNTILED_WIDTH: usize = 11;

/// The most steps that a tile of a wider table takes at once.
const STEPS_PER_TILE: usize = 8;

/// Counts the paths or cycles for each height that the board asks for, with room for counters of
/// `room` words at the outset.
pub(super) fn by_height(board: &Board, modulus: Option<u64>, room: usize) -> Result<Numbers<u64>> {
    let layout = &board.layout;
    let splices = Splices::new(layout.most_arcs())?;
    let mut headroom = Headroom::new(modulus);
    let mut table = BlockTable::new(layout, board.outlets(true), headroom.format(), room)?;
    let windows = ColumnGroup::across(layout.width);
    let (mut counts, mut closed) = (Numbers::new(), BigUint::ZERO);
    for index in 0..layout.height {
        let row = board.row(index);
        // A loop that closed in an earlier row misses this row's cells.
        if row.required != 0 {
            closed = BigUint::ZERO;
        }
        for window in &windows {
            let cols = &window.cols;
            let steps: Columns = (1 << (cols.end - 1)) - (1 << cols.start);
            let widen = headroom.spend((row.forks() & steps).count_ones());
            let pass = Pass {
                row,
                window,
                ends_row: cols.end == layout.width,
                widen,
                // The next window is at most one step longer than this one.
                measure: headroom.is_short_of(cols.len() as u32),
                format: headroom.format(),
                splices: &splices,
            };
            let mut top_sum = 0;
            for outcome in limits::map(table.tiles(cols), |tile| pass.run(tile))? {
                closed += outcome.loops;
                top_sum += outcome.top_sum;
            }
            if pass.measure {
                headroom.reset(top_sum);
            }
            let rows_done = index as f64 + cols.end as f64 / layout.width as f64;
            let done = rows_done / layout.height as f64;
            // Exact counters grow steadily, and the cost of a row with them.
            limits::progress(done * (1.0 + done * (room - 1) as f64) / room as f64)?;
        }
        if board.may_stop_at(index) {
            let count = match board.outlets(false) {
                0 => closed.clone(),
                exits => table.get(exits, headroom.format()),
            };
            counts.push_number(index as u64 + 1, count)?;
        }
    }
    Ok(counts)
}

/// Columns whose steps a tile takes in one go.
struct ColumnGroup {
    cols: Range<usize>,
    /// Each set of the columns that a step leaves alone, and its size. They are in order of size,
    /// so that loops of equal length follow each other and the CPU predicts them.
    others: Vec<(usize, usize)>,
}

impl ColumnGroup {
    /// Windows of about equal length, each starting on the last column of the one before.
    fn across(width: usize) -> Vec<Self> {
        let steps = width - 1;
        let count = match width {
            ..=UNTILED_WIDTH => 1,
            _ => steps.div_ceil(STEPS_PER_TILE),
        };
        let cut = |index| steps * index / count;
        let ranges = (0..count).map(|index| cut(index)..cut(index + 1) + 1);
        ranges.map(Self::new).collect()
    }

    fn new(cols: Range<usize>) -> Self {
        let sets = 0..1usize << (cols.len() - 2);
        let mut others: Vec<_> = sets.map(|set| (set, set.count_ones() as usize)).collect();
        others.sort_by_key(|&(_, size)| size);
        Self { cols, others }
    }
}

/// The steps of one row within one window.
struct Pass<'a> {
    row: Row,
    window: &'a ColumnGroup,
    ends_row: bool,
    /// Whether to widen the counters first, and to sum them last, while they are in cache.
    widen: bool,
    measure: bool,
    format: Format,
    splices: &'a Splices,
}

/// What a pass finds in one tile.
#[derive(Default)]
struct Outcome {
    /// The answers that closed.
    loops: BigUint,
    /// A bound on the counts' sum, in units of their top word, if the pass measures it.
    top_sum: u128,
}

impl Pass<'_> {
    fn run(&self, mut tile: Tile<'_>) -> Result<Outcome> {
        let (cols, width) = (&self.window.cols, self.format.width());
        let mut outcome = Outcome::default();
        if self.widen {
            for block in tile.blocks() {
                block.widen(width - 1)?;
                tick(block.size())?;
            }
        }
        for (at, col) in (cols.start..cols.end - 1).enumerate() {
            if tile.outside == 0 && self.row.closing >> col & 1 == 1 {
                outcome.loops += tile.plain[0b11 << at >> 1].first(self.format);
            }
            self.step(&mut tile, at)?;
        }
        if self.ends_row {
            self.end_row(&mut tile)?;
        }
        if self.measure {
            for block in tile.blocks() {
                outcome.top_sum += block.top_sum(width);
                tick(block.size())?;
            }
        }
        Ok(outcome)
    }

    /// Takes the step from the window's column `at` to the next, for each set of the others.
    fn step(&self, tile: &mut Tile<'_>, at: usize) -> Result<()> {
        let step = CellUpdate::new(&self.row, self.window.cols.start + at, self.format);
        let (here, next) = (1 << at, 2 << at);
        for &(others, size) in &self.window.others {
            let (left, right) = (others & (here - 1), others >> at << at);
            let (plain, full) = (left | right << 2, left | right << 1);
            let strands = tile.outside + size;
            if strands % 2 == 1 {
                let [here, next, full] = tile.pick([plain | here, plain | next], full | here);
                step.one_strand(here, next, full)?;
                tick(1 + next.size())?;
            } else {
                let before = tile.before + left.count_ones() as usize;
                let splice = self.splices.at(strands / 2, before);
                let [neither, both, full] = tile.pick([plain, plain | here | next], full);
                step.no_or_two_strands(neither, both, full, splice)?;
                tick(1 + both.size() + full.size())?;
            }
        }
        Ok(())
    }

    fn end_row(&self, tile: &mut Tile<'_>) -> Result<()> {
        let step = CellUpdate::new(&self.row, self.window.cols.end - 1, self.format);
        let (bare, crossed) = tile.plain.split_at_mut(tile.full.len());
        for ((bare, crossed), full) in bare.iter_mut().zip(crossed).zip(&mut tile.full) {
            step.last_in_row(bare, crossed, full)?;
            tick(1 + bare.size())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::board::MAX_WIDTH;
    use super::*;

    #[test]
    fn windows_take_each_step_once() {
        for width in 2..=MAX_WIDTH {
            let windows = ColumnGroup::across(width).into_iter();
            let steps = windows.flat_map(|window| window.cols.start..window.cols.end - 1);
            assert!(steps.eq(0..width - 1));
        }
    }
}
