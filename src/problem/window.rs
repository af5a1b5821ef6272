//! The part of the board that paths can reach, judged with no look at a cell.

use std::ops::Range;

use super::{MoveSet, Spec, Terrain};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};

/// A rectangle of cells. It may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) rows: Range<usize>,
    pub(crate) cols: Range<usize>,
}

impl Window {
    /// The cells that are within `steps` steps of a start, an end and each landmark.
    pub(super) fn of(spec: &Spec<'_>, steps: u64) -> Self {
        let Terrain { rows, cols, wraps, .. } = spec.terrain;
        let along = |size: usize, wraps: bool, part, place| match &spec.moves {
            MoveSet::Uniform(offsets) if !wraps && spec.family.is_none() => {
                extent(spec, steps, size, offsets, part, place)
            }
            _ => match spec.slides() {
                Some(units) if !wraps && spec.family.is_none() => {
                    extent(spec, u64::MAX, size, units, part, place)
                }
                _ => 0..size,
            },
        };
        let rows = along(rows, wraps[0], |offset| offset.row, |pos| pos.row);
        let cols = along(cols, wraps[1], |offset| offset.col, |pos| pos.col);
        let enclosure = spec.enclosure.clone();
        Self { rows: overlap(rows, enclosure.rows), cols: overlap(cols, enclosure.cols) }
    }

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
    let around = |cells: Option<&[Pos]>, before: usize, after: usize| {
        let Some(cells) = cells else {
            return 0..size;
        };
        let low = cells.iter().map(place).min().map_or(size, |low| low.saturating_sub(before));
        let high = cells.iter().map(place).max().map_or(0, |high| (high + 1).saturating_add(after));
        low..high.min(size)
    };
    // A cycle must come back, so it gets only half as far.
    let either_way = back.max(forth) / if spec.features.has(Feature::Cycles) { 2 } else { 1 };
    spec.landmarks()
        .map(|cells| around(Some(cells), either_way, either_way))
        .chain([around(spec.starts.listed(), back, forth), around(spec.ends.listed(), forth, back)])
        .fold(0..size, overlap)
}

fn overlap(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}
