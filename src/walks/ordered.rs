//! Steps with no cycle, such as those to a greater number: one pass over the cells in their order.

use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::Result;
use crate::graph::{CellOrder, sources};
use crate::limits::{self, tick};
use crate::numbers::Counts;
use crate::problem::Problem;

/// What [`solve_in_order`] costs, if the order is known.
pub(crate) fn estimate_in_order(order: &CellOrder) -> Estimate {
    let cells = order.marks.len() as f64;
    Estimate::new(200.0 + cells * (10.0 + order.shifts.len() as f64))
        .with_memory(8.0 * cells)
        .with_method("the cells in topological order")
}

pub(crate) fn solve_in_order<'a>(
    problem: &Problem<'_>,
    order: &CellOrder,
    context: &Context<'_>,
) -> Result<Solution<'a>> {
    let marks = &*order.marks;
    let total = marks.len();
    let mut counts = Counts::new(total + 1, context.modulus())?;
    for (batch, cells) in order.backwards.rchunks(256).enumerate() {
        tick(cells.len() * (1 + order.shifts.len()) * counts.width())?;
        limits::report((256 * batch) as f64 / marks.len() as f64);
        for cell in cells.iter().rev().map(|&cell| cell as usize) {
            counts.set_sum(
                cell,
                marks[cell] & CellOrder::START != 0,
                sources(cell, marks[cell], &order.shifts),
            )?;
        }
    }
    if context.answer() == Answer::Total {
        counts.set_sum(
            total,
            false,
            (0..total).filter(|&cell| marks[cell] & CellOrder::END != 0),
        )?;
        return Ok(Solution::Count(counts.get(total)));
    }
    counts.resize(marks.len())?;
    let others = (0..marks.len()).filter(|&cell| marks[cell] & CellOrder::END == 0);
    others.for_each(|cell| counts.set_zero(cell));
    Ok(Solution::Cells(counts.to_numbers(|cell| problem.window().cell(cell))?))
}
