//! Right/down paths between two cells, an anti-diagonal at a time.
//!
//! One wave starts from each end, and they meet on the middle diagonal. That gives two threads
//! their own work, and keeps exact counts half as long. The [sweep](super::sweep) takes about four
//! times as long for a residue, and far longer for an exact count.

use std::ops::Range;

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED};
use crate::arith::multiply;
use crate::counter::{Context, Counter, Estimate};
use crate::error::Result;
use crate::feature::Features;
use crate::geometry::Pos;
use crate::kernels::{
    self, ALIGNMENT, ExactLine, LaneKind, LaneLine, Level, Line, OVERRUN, STRIDE, Stretch,
};
use crate::limits::{self, Buffer, tick};
use crate::numbers::from_words;
use crate::problem::Problem;

/// The diagonals whose cells are tested in one go. Each row then gives a long run to the test.
const CHUNK: usize = 256 * STRIDE;

/// The most rows and columns, together, of a board on which no count passes 128 bits.
const TINY: usize = 128;

/// Less work than this, in nanoseconds, is not worth a second thread.
const SMALL: f64 = 3e5;

/// The cells of the middle diagonal that a thread takes at a time.
const ROWS_IN_A_JOB: usize = 256;

pub(super) struct Wavefront;

impl Counter for Wavefront {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        Features::CELLS
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Ok(Rectangle::of(problem).ok_or(UNSUITED)?.estimate(context.modulus()))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let board = Rectangle::of(problem).ok_or(UNSUITED)?;
        match LaneKind::of(context.modulus()) {
            _ if board.is_tiny() => Ok(board.row_by_row().into()),
            LaneKind::Narrow(lanes) => board.meet(context, || LaneLine::new(lanes, board.height)),
            LaneKind::Wide(lanes) => board.meet(context, || LaneLine::new(lanes, board.height)),
            LaneKind::Exact => board.meet(context, || ExactLine::new(board.height)),
        }
    }
}

/// The cells between the start and the end, which are opposite corners.
pub(super) struct Rectangle<'p, 'a> {
    problem: &'p Problem<'a>,
    start: Pos,
    end: Pos,
    height: usize,
    width: usize,
}

impl<'p, 'a> Rectangle<'p, 'a> {
    pub(super) fn of(problem: &'p Problem<'a>) -> Option<Self> {
        let ((start, end), window) = (problem.only_ends().ok()?, problem.window());
        let suits = problem.is_right_down()
            && problem.is_passable(start)
            && problem.is_passable(end)
            && window.contains(start)
            && window.height().max(window.width()) < usize::MAX / 4;
        suits.then(|| Self { problem, start, end, height: window.height(), width: window.width() })
    }

    fn estimate(&self, modulus: Option<u64>) -> Estimate {
        let (height, width) = (self.height as f64, self.width as f64);
        if self.is_tiny() {
            return Estimate::new(100.0 + height * (10.0 + 0.4 * width))
                .with_method("one row of machine words");
        }
        let (short, long) = (height.min(width), height.max(width));
        // About the bits of the largest count in either half.
        let bits = short * (1.0 + long / short).log2();
        let (each, bytes) = match LaneKind::of(modulus) {
            LaneKind::Narrow(_) => (0.25, 4.0),
            LaneKind::Wide(_) => (0.6, 8.0),
            LaneKind::Exact => (0.5 + bits / 1000.0, 40.0 + bits / 7.0),
        };
        let flags = (CHUNK as f64).min(height + width) / 8.0 * height.min(width + CHUNK as f64);
        Estimate::new(500.0 + height * width * each + 30.0 * height + 3.0 * width)
            .with_memory(2.0 * height * bytes + flags)
            .with_method("two vector waves that meet")
    }

    /// Whether every count fits 128 bits. Setting up the waves would then about double the time.
    fn is_tiny(&self) -> bool {
        self.height + self.width <= TINY
    }

    fn row_by_row(&self) -> u128 {
        let (mut counts, mut open) = ([0; TINY], [false; TINY]);
        let (counts, open) = (&mut counts[..self.width], &mut open[..self.width]);
        counts[0] = 1;
        for row in 0..self.height {
            let row = row_towards(self.start, self.end, row);
            self.problem.terrain().passable(Pos::new(row, self.start.col.min(self.end.col)), open);
            if self.end.col < self.start.col {
                open.reverse();
            }
            let mut beside = 0;
            for (count, &open) in counts.iter_mut().zip(&*open) {
                beside = if open { beside + *count } else { 0 };
                *count = beside;
            }
        }
        counts[self.width - 1]
    }

    fn meet<L: Line>(
        &self,
        context: &Context<'_>,
        new_line: impl Fn() -> Result<L> + Sync,
    ) -> Result<BigUint> {
        let steps = self.height + self.width - 2;
        let middle = steps / 2;
        let is_shared =
            self.estimate(context.modulus()).nanoseconds() > SMALL && limits::threads() > 1;
        let wave = |(from, to, steps, stage): (Pos, Pos, usize, [f64; 2])| {
            let mut line = new_line()?;
            limits::stage(stage[0], stage[1], || self.spread(&mut line, from, to, steps))
                .map(|()| line)
        };
        // Side by side, each wave's progress is the whole job's.
        let (first_until, second_from) = if is_shared { (1.0, 0.0) } else { (0.5, 0.5) };
        let waves = vec![
            (self.start, self.end, middle, [0.0, first_until]),
            (self.end, self.start, steps - middle, [second_from, 1.0]),
        ];
        let lines = limits::map_if(is_shared, waves, wave)?;

        // The paths through a cell of the middle diagonal are the product of the waves there.
        let rows = (middle + 1).saturating_sub(self.width)..self.height.min(middle + 1);
        let through = |first: usize| {
            let (mut sum, mut words) = (BigUint::ZERO, Vec::new());
            for row in first..rows.end.min(first + ROWS_IN_A_JOB) {
                let [before, after] = [(0, row), (1, self.height - 1 - row)].map(|(wave, row)| {
                    lines[wave].read(row, &mut words);
                    from_words(&words)
                });
                tick(16 + words.len().saturating_pow(2))?;
                sum += multiply(&before, &after)?;
            }
            Ok(sum)
        };
        let jobs = rows.clone().step_by(ROWS_IN_A_JOB).collect();
        Ok(limits::map_if(is_shared, jobs, through)?.into_iter().sum())
    }

    /// Takes `line` through `steps` diagonals from the corner `from` towards the corner `to`.
    /// Rows and columns are counted from that corner, and the line has an entry for each row.
    fn spread(&self, line: &mut impl Line, from: Pos, to: Pos, steps: usize) -> Result<()> {
        let level = Level::new();
        let mut open = Buffer::new();
        let mut flags = vec![false; CHUNK.min(steps.next_multiple_of(STRIDE))];
        for first in (1..=steps).step_by(CHUNK) {
            let chunk = first..(first + CHUNK).min(steps + 1);
            let (rows, strides) = (self.rows_on(&chunk), chunk.len().div_ceil(STRIDE));
            let gap = (rows.len() + OVERRUN).next_multiple_of(ALIGNMENT);
            open.refill(gap.saturating_mul(strides), 0)?;
            for row in rows.clone() {
                // The row's cells on these diagonals, and where in the chunk they begin.
                let cols = first.saturating_sub(row)..(chunk.end - row).min(self.width);
                if cols.is_empty() {
                    continue;
                }
                tick(8 + cols.len() / 8)?;
                let (stride, lead) =
                    ((row + cols.start - first) / STRIDE, (row + cols.start - first) % STRIDE);
                let flags = &mut flags[..(lead + cols.len()).next_multiple_of(STRIDE)];
                let leftward = to.col < from.col;
                let (skip, col) = if leftward {
                    (flags.len() - lead - cols.len(), from.col + 1 - cols.end)
                } else {
                    (lead, from.col + cols.start)
                };
                let last_stride = flags.len() - STRIDE;
                flags[..STRIDE].fill(false);
                flags[last_stride..].fill(false);
                let pos = Pos::new(row_towards(from, to, row), col);
                self.problem.terrain().passable(pos, &mut flags[skip..][..cols.len()]);
                let packed = &mut open[stride * gap + row - rows.start..];
                kernels::pack(level, flags, leftward, packed, gap);
            }
            for (open, first) in open.chunks(gap).zip(chunk.clone().step_by(STRIDE)) {
                let diagonals = first..chunk.end.min(first + STRIDE);
                let entries = self.rows_on(&diagonals);
                let open = &open[entries.start - rows.start..];
                line.advance(level, &Stretch { open, entries, steps: diagonals.len() })?;
                limits::progress(first as f64 / steps as f64)?;
            }
        }
        Ok(())
    }

    /// The rows that have a cell on these diagonals or on the one before, from a multiple of
    /// the alignment.
    fn rows_on(&self, diagonals: &Range<usize>) -> Range<usize> {
        diagonals.start.saturating_sub(self.width) / ALIGNMENT * ALIGNMENT
            ..diagonals.end.min(self.height)
    }
}

/// The row that is so many `rows` on from the corner `from` towards the corner `to`.
fn row_towards(from: Pos, to: Pos, rows: usize) -> usize {
    if to.row < from.row { from.row - rows } else { from.row + rows }
}
