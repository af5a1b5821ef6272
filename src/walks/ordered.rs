//! Steps with no cycle, such as those to a greater number: one pass over the cells in their order.
//!
//! It makes no graph, which would take seven to twenty times as long.

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED};
use crate::analysis::{cell_order, graph_cost};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::geometry::Pos;
use crate::graph::CellOrder;
use crate::limits::{self, tick};
use crate::numbers::{Counts, Numbers};
use crate::problem::{Problem, Window};

pub(super) struct Ordered;

impl Counter for Ordered {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(StepRule; Features::CELLS)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByEnd]
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        if problem.cell_order.is_made() { 0.0 } else { graph_cost(problem) / 4.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        let order = cell_order(problem)?.ok_or(UNSUITED)?;
        let cells = order.marks.len() as f64;
        Ok(Estimate::new(200.0 + cells * (10.0 + order.shifts.len() as f64))
            .with_memory(8.0 * cells)
            .with_method("the cells in topological order"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let CellOrder { marks, shifts, backwards } = &**cell_order(problem)?.ok_or(UNSUITED)?;
        let mut counts = Counts::new(marks.len() + 1, context.modulus())?;
        for (batch, cells) in backwards.rchunks(256).enumerate() {
            tick(cells.len() * (1 + shifts.len()) * counts.width())?;
            limits::report((256 * batch) as f64 / marks.len() as f64);
            for cell in cells.iter().rev().map(|&cell| cell as usize) {
                let is_start = marks[cell] & CellOrder::START != 0;
                counts.set_sum(cell, is_start, CellOrder::sources(cell, marks[cell], shifts))?;
            }
        }
        Ok(Box::new(Arrivals { window: problem.window(), marks, counts }))
    }
}

struct Arrivals<'p> {
    window: &'p Window,
    marks: &'p [u16],
    /// The walks to each cell, and then a counter for the total.
    counts: Counts,
}

impl Job<'_> for Arrivals<'_> {
    fn count(&mut self) -> Result<BigUint> {
        let ends = (0..self.marks.len()).filter(|&cell| self.marks[cell] & CellOrder::END != 0);
        self.counts.set_sum(self.marks.len(), false, ends)?;
        Ok(self.counts.get(self.marks.len()))
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        let others = (0..self.marks.len()).filter(|&cell| self.marks[cell] & CellOrder::END == 0);
        others.for_each(|cell| self.counts.set_zero(cell));
        self.counts.to_numbers(|cell| self.window.cell(cell))
    }
}
