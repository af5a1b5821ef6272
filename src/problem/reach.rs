//! The part of the board that paths can reach, judged with no look at a cell.

use std::ops::Range;

use super::cells::Terrain;
use super::spec::Spec;
use super::window::Window;
use crate::geometry::{Offset, Pos};

/// The cells that are within `steps` steps of a start, an end and each landmark.
pub(super) fn window_of(spec: &Spec<'_>, steps: u64) -> Window {
    let Terrain { rows, cols, wraps, .. } = spec.terrain;
    let moves = match spec.offsets_before_wrapping() {
        // The ends of a narrower board are elsewhere.
        _ if spec.family().is_some() || spec.per_width => None,
        Some(offsets) => Some((offsets, steps)),
        None => spec.slides().map(|units| (units, u64::MAX)),
    };
    let along = |size: usize, wraps: bool, part, place| match moves.filter(|_| !wraps) {
        Some((offsets, steps)) => extent(spec, steps, size, offsets, part, place),
        None => 0..size,
    };
    let rows = along(rows, wraps[0], |offset| offset.row, |pos| pos.row);
    let cols = along(cols, wraps[1], |offset| offset.col, |pos| pos.col);
    let enclosure = spec.enclosure.clone();
    Window { rows: overlap(rows, enclosure.rows), cols: overlap(cols, enclosure.cols) }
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
    let either_way = back.max(forth) / if spec.is_closed { 2 } else { 1 };
    // Other loops may lie anywhere.
    let is_confined = spec.loops.is_none() && either_way < size;
    spec.rules
        .landmarks()
        .take_while(|_| is_confined)
        .map(|cells| around(Some(&cells), either_way, either_way))
        .chain([around(spec.starts.listed(), back, forth), around(spec.ends.listed(), forth, back)])
        .fold(0..size, overlap)
}

fn overlap(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}
