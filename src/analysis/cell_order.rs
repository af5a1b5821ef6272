//! A topological order of the window's cells, found on flat arrays.
//!
//! It is Kahn's method, from the cells that no step leaves.

use std::sync::Arc;

use super::trial::reaches_little;
use crate::error::{Decline, Error, ErrorKind, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::CellOrder;
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, steps_into};

/// The order of the problem's cells, unless the steps have a cycle or a graph serves better.
pub(crate) fn cell_order<'p>(problem: &'p Problem<'_>) -> Result<Option<&'p Arc<CellOrder>>> {
    let suits = problem.has_only(set_of!(StepRule; Features::CELLS))
        && (problem.has(Feature::StepRule) || problem.is_acyclic())
        && problem.plain_offsets().is_some_and(|offsets| offsets.len() <= CellOrder::MOST_MOVES)
        && problem.window().area() < f64::from(u32::MAX);
    if !suits || !problem.cell_order.is_made() && reaches_little(problem)? {
        return Ok(None);
    }
    match problem.cell_order.get_or_make(|| find(problem)) {
        Err(Error::Declined(Decline::Revisits)) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        order => order.map(Some),
    }
}

fn find(problem: &Problem<'_>) -> Result<CellOrder> {
    let (spec, window) = (problem.spec(), problem.window());
    let (width, cells) = (window.width(), window.height() * window.width());
    let offsets = problem.offsets_in_window().unwrap_or_default();
    let shifts = Vec::from_iter(offsets.iter().map(|step| step.row * width as isize + step.col));
    let mut marks = Buffer::filled(cells, 0u16)?;
    // The steps from each cell to cells that are not yet in the order, and one more until the
    // cell's row has its turn. That keeps the work near one row, and so in the cache.
    let mut waiting = Buffer::filled(cells, 1u8)?;
    let mut flags = Buffer::filled(width, false)?;
    for (row, marks) in marks.chunks_mut(width.max(1)).enumerate() {
        let first = Pos::new(window.rows.start + row, window.cols.start);
        let mut mark = |flags: &[bool], bit: u16| {
            marks.iter_mut().zip(flags).for_each(|(mark, &flag)| *mark |= u16::from(flag) * bit);
        };
        for (set, bit) in [(&spec.starts, CellOrder::START), (&spec.ends, CellOrder::END)] {
            spec.terrain.passable(first, &mut flags);
            set.retain(first, &mut flags);
            mark(&flags, bit);
        }
        for (index, (&offset, &shift)) in offsets.iter().zip(&shifts).enumerate() {
            tick(16 + width)?;
            steps_into(problem, first, offset, false, &mut flags);
            mark(&flags, 1 << index);
            let source = (row * width) as isize - shift;
            let leaving = waiting.iter_mut().skip(source.max(0) as usize);
            let flags = &flags[(source.min(0).unsigned_abs()).min(width)..];
            leaving.zip(flags).for_each(|(waiting, &flag)| *waiting += u8::from(flag));
        }
    }

    let mut backwards = Buffer::filled(cells + 1, 0)?;
    let (order, waiting, cell_marks) = (&mut *backwards, &mut *waiting, &*marks);
    let (mut done, mut len) = (0, 0);
    for first in (0..cells).step_by(width.max(1)) {
        // Whether a cell is ready is as good as random, so this does not branch on it.
        let mut release = |cell: usize, order: &mut [u32], len: &mut usize| {
            waiting[cell] -= 1;
            order[*len] = cell as u32;
            *len += usize::from(waiting[cell] == 0);
        };
        (first..first + width).for_each(|cell| release(cell, order, &mut len));
        while done < len {
            let cell = order[done] as usize;
            CellOrder::sources(cell, cell_marks[cell], &shifts)
                .for_each(|from| release(from, order, &mut len));
            done += 1;
            if done % 1024 == 0 {
                tick(1024 * (1 + shifts.len()))?;
            }
        }
    }
    if len < cells {
        return Err(Decline::Revisits.into());
    }
    backwards.pop();
    Ok(CellOrder { marks, shifts, backwards })
}
