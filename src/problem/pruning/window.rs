//! The part of the board that paths can reach, judged from the offsets alone.

use std::ops::Range;

use crate::geometry::{Offset, Pos};
use crate::problem::{CellSet, MoveSet, Spec};

/// A rectangle of cells. It may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) rows: Range<usize>,
    pub(crate) cols: Range<usize>,
}

impl Window {
    /// The cells that are within `steps` steps of both a start and an end.
    pub(in crate::problem) fn of(spec: &Spec<'_>, steps: u64) -> Self {
        let (rows, cols) = (spec.terrain.rows, spec.terrain.cols);
        match &spec.moves {
            MoveSet::Uniform(offsets) if !spec.terrain.wraps => Self {
                rows: extent(spec, steps, rows, offsets, |offset| offset.row, |pos| pos.row),
                cols: extent(spec, steps, cols, offsets, |offset| offset.col, |pos| pos.col),
            },
            _ => Self { rows: 0..rows, cols: 0..cols },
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

    /// Its cells, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Pos> {
        self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| Pos::new(row, col)))
    }

    /// Whether `offset` can join two of its cells.
    pub(crate) fn spans(&self, offset: Offset) -> bool {
        offset.row.unsigned_abs() < self.height() && offset.col.unsigned_abs() < self.width()
    }
}

/// The window along one axis.
fn extent(
    spec: &Spec<'_>,
    steps: u64,
    size: usize,
    offsets: &[Offset],
    part: fn(&Offset) -> isize,
    place: fn(&Pos) -> usize,
) -> Range<usize> {
    let travel = |step: Option<isize>| {
        let far = (step.unwrap_or(0).unsigned_abs() as u128) * u128::from(steps);
        usize::try_from(far).unwrap_or(usize::MAX)
    };
    let back = travel(offsets.iter().map(part).filter(|&step| step < 0).min());
    let forth = travel(offsets.iter().map(part).filter(|&step| step > 0).max());
    let around = |set: &CellSet<'_>, before: usize, after: usize| {
        let Some(cells) = set.listed() else {
            return 0..size;
        };
        let low = cells.iter().map(place).min().map_or(size, |low| low.saturating_sub(before));
        let high = cells.iter().map(place).max().map_or(0, |high| (high + 1).saturating_add(after));
        low..high.min(size)
    };
    let (from_starts, to_ends) =
        (around(&spec.starts, back, forth), around(&spec.ends, forth, back));
    let start = from_starts.start.max(to_ends.start);
    start..from_starts.end.min(to_ends.end).max(start)
}
