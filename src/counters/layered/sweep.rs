//! Moves that never lead back to an earlier row or cell: one pass over the rows, in order.

use num_bigint::BigUint;

use crate::error::Result;
use crate::feature::{Answer, Feature};
use crate::geometry::{Offset, Pos};
use crate::limits::Buffer;
use crate::numbers::Counts;
use crate::problem::{Context, Estimate, Problem};

pub(super) struct Sweep<'p, 'a> {
    problem: &'p Problem<'a>,
    /// The moves that fit the window.
    offsets: Vec<Offset>,
    upward: bool,
    leftward: bool,
}

impl<'p, 'a> Sweep<'p, 'a> {
    pub(super) fn of(problem: &'p Problem<'a>, answer: Answer) -> Option<Self> {
        use Feature::{Avoid, Band, Ends, Starts, StepRule, Walls};
        if answer == Answer::ByLength
            || !problem.has_only(&[Starts, Ends, Walls, Avoid, Band, StepRule])
        {
            return None;
        }
        let offsets = problem.offsets_in_window()?;
        let upward = offsets.iter().any(|offset| offset.row < 0);
        let leftward = offsets.iter().any(|offset| offset.row == 0 && offset.col < 0);
        let leads_on = |offset: &Offset| {
            if offset.row == 0 {
                offset.col != 0 && (offset.col < 0) == leftward
            } else {
                (offset.row < 0) == upward
            }
        };
        offsets.iter().all(leads_on).then_some(Self { problem, offsets, upward, leftward })
    }

    pub(super) fn estimate(&self, context: &Context<'_>) -> Estimate {
        let (window, moves) = (self.problem.window(), self.offsets.len() as f64);
        let bits = window.height().min(window.width()) as f64 * moves.max(1.0).log2();
        let words = if context.modulus().is_some() { 1.0 } else { 1.0 + bits / 64.0 };
        let (passes, kept) = match context.answer() {
            Answer::Visits => (3.0, window.area()),
            _ => (1.0, self.rows_kept() as f64 * window.width() as f64),
        };
        let time = 500.0
            + passes
                * (window.area() * (3.0 + moves * (2.0 + words / 2.0))
                    + 60.0 * window.height() as f64);
        Estimate::new(time)
            .with_memory(8.0 * kept + (3.0 + moves) * window.width() as f64)
            .with_method("one sweep over the rows")
    }

    pub(super) fn total(&self, context: &Context<'_>) -> Result<BigUint> {
        let mut total = Counts::new(1, context.modulus(), context.budget())?;
        self.run(
            false,
            context,
            |_, is_goal, count| {
                if is_goal { total.add(0, count) } else { Ok(()) }
            },
        )?;
        Ok(total.get(0))
    }

    pub(super) fn by_end(&self, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        let mut table = self.table(context)?;
        self.run(
            false,
            context,
            |index, is_goal, count| {
                if is_goal { table.add(index, count) } else { Ok(()) }
            },
        )?;
        self.on_cells(&table)
    }

    /// The ways to a cell from the starts, times the ways to it backwards from the ends.
    pub(super) fn visits(&self, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        let (mut arrivals, mut visits) = (self.table(context)?, self.table(context)?);
        self.run(false, &context.stage(0.0, 0.4), |index, _, count| arrivals.add(index, count))?;
        let mut pace = context.budget().pace();
        self.run(true, &context.stage(0.4, 1.0), |index, _, count| {
            pace.tick(count.len() * arrivals.width())?;
            visits.add_product(index, arrivals.words(index), count)
        })?;
        drop(arrivals);
        self.on_cells(&visits)
    }

    /// Shows `note` each passable cell: its index in the window, whether it is an end, and the walks
    /// to it. With `backward`, walks run against the moves, and starts and ends change places.
    fn run(
        &self,
        backward: bool,
        context: &Context<'_>,
        mut note: impl FnMut(usize, bool, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let (spec, window, budget) = (self.problem.spec(), self.problem.window(), context.budget());
        let (height, width, kept) = (window.height(), window.width(), self.rows_kept());
        let (origins, goals) =
            if backward { (&spec.ends, &spec.starts) } else { (&spec.starts, &spec.ends) };
        let mut counts = Counts::new(kept.saturating_mul(width), context.modulus(), budget)?;
        let flags = |rows: usize| Buffer::filled(width.saturating_mul(rows), false, budget);
        let (mut open, mut is_origin, mut is_goal, mut gates) =
            (flags(1)?, flags(1)?, flags(1)?, flags(self.offsets.len())?);
        let ordered = |index: usize, len: usize, reversed: bool| {
            if reversed != backward { len - 1 - index } else { index }
        };
        let (mut sources, mut pace) = (Vec::new(), budget.pace());

        for done in 0..height {
            let row = ordered(done, height, self.upward);
            let first = Pos::new(window.rows.start + row, window.cols.start);
            spec.terrain.passable(first, &mut open);
            for (set, flags) in [(origins, &mut is_origin), (goals, &mut is_goal)] {
                flags.copy_from_slice(&open);
                set.retain(first, flags);
            }
            sources.clear();
            for (&offset, gate) in self.offsets.iter().zip(gates.chunks_mut(width.max(1))) {
                self.problem.steps_into(first, offset, backward, gate);
                let back = if backward { offset } else { Offset::new(-offset.row, -offset.col) };
                sources.push(
                    (row.wrapping_add_signed(back.row) % kept * width)
                        .wrapping_add_signed(back.col),
                );
            }
            let here = row % kept * width;
            for col in (0..width).map(|done| ordered(done, width, self.leftward)) {
                pace.tick((1 + sources.len()) * counts.width())?;
                counts.set_zero(here + col);
                if is_origin[col] {
                    counts.add_one(here + col)?;
                }
                for (index, source) in sources.iter().enumerate() {
                    if gates[index * width + col] {
                        counts.add_within(here + col, source.wrapping_add(col))?;
                    }
                }
                if open[col] {
                    note(row * width + col, is_goal[col], counts.words(here + col))?;
                }
            }
            budget.report(done as f64 / height as f64);
        }
        Ok(())
    }

    /// The rows that a move can span.
    fn rows_kept(&self) -> usize {
        1 + self.offsets.iter().map(|offset| offset.row.unsigned_abs()).max().unwrap_or(0)
    }

    fn table(&self, context: &Context<'_>) -> Result<Counts> {
        let window = self.problem.window();
        Counts::new(
            window.height().saturating_mul(window.width()),
            context.modulus(),
            context.budget(),
        )
    }

    fn on_cells(&self, table: &Counts) -> Result<Vec<(Pos, BigUint)>> {
        let cells = self.problem.window().cells().enumerate();
        table.to_numbers(
            cells.filter(|&(index, _)| !table.is_zero(index)).map(|(index, pos)| (pos, index)),
        )
    }
}
