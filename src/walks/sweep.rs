//! Moves that never lead back to an earlier row or cell: one pass over the rows, in order.
//!
//! The moves from other rows are each one addition of two rows. Only those along a row go cell by
//! cell. A slide draws on a *running sum* of the counts along its line since the last wall, so it
//! costs two additions however long it is.

use super::rows::{Row, RowMove, RowOrder};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Offset;
use crate::limits::tick;
use crate::numbers::Counts;
use crate::problem::Problem;

/// Picks the cells of a row whose counts are read, if there are any.
type Wanted = fn(&Row) -> Option<&[bool]>;

pub(crate) struct Sweep<'p, 'a> {
    order: RowOrder<'p, 'a>,
    slides: bool,
}

impl<'p, 'a> Sweep<'p, 'a> {
    pub(crate) const FEATURES: Features = set_of!(StepRule, VariableMoves; Features::CELLS);

    pub(crate) fn of(problem: &'p Problem<'a>, answer: Answer) -> Option<Self> {
        let (order, slides) = (RowOrder::of(problem)?, problem.offsets().is_none());
        // Two slides in one direction would count a step twice.
        let cross =
            |a: &Offset, b: &Offset| a.row as i128 * b.col as i128 - a.col as i128 * b.row as i128;
        let mut units = order.offsets.iter().enumerate();
        let suits = !slides
            || !problem.has(Feature::StepRule)
                && units.all(|(index, a)| order.offsets[..index].iter().all(|b| cross(a, b) != 0));
        let knows_lengths = || {
            problem.only_start().or(problem.only_end()).is_some() && order.steps_between().is_some()
        };
        (suits && (answer != Answer::ByLength || knows_lengths())).then_some(Self { order, slides })
    }

    pub(crate) fn estimate(&self, context: &Context<'_>) -> Estimate {
        let (problem, moves) = (self.order.problem, self.order.offsets.len() as f64);
        let (window, additions) = (problem.window(), if self.slides { 2.0 * moves } else { moves });
        let bits = window.height().min(window.width()) as f64 * additions.max(1.0).log2();
        let adding = match context.modulus() {
            Some(_) => 1.5 + 0.4 * additions,
            None => 1.0 + additions * (2.5 + bits / 128.0),
        };
        let testing = if problem.has(Feature::StepRule) { 2.0 * moves } else { 0.0 };
        let reading = if problem.listed_ends().is_some() { 0.0 } else { 2.0 };
        let rows = self.planes() as f64 * self.order.rows_kept() as f64 * window.width() as f64;
        let (passes, kept) = match context.answer() {
            Answer::Visits => (4.0, window.area()),
            _ => (1.0, rows),
        };
        let each = adding + testing + reading;
        Estimate::new(500.0 + passes * (window.area() * each + 80.0 * window.height() as f64))
            .with_memory(8.0 * kept + (3.0 + moves) * window.width() as f64)
            .with_method("one sweep over the rows")
    }

    pub(crate) fn solve(&self, context: &Context<'_>) -> Result<Solution<'a>> {
        let (problem, window) = (self.order.problem, self.order.problem.window());
        let (width, cells) = (window.width(), window.height().saturating_mul(window.width()));
        let blank = |len: usize| Counts::new(len, context.modulus());
        let on_cells =
            |table: Counts| table.to_numbers(|index| window.cell(index)).map(Solution::Cells);
        match (context.answer(), self.order.steps_between()) {
            (Answer::ByEnd, _) => {
                let mut table = blank(cells)?;
                self.run(false, context, Row::goals, |row, col, count| {
                    table.add(row * width + col, count)
                })?;
                on_cells(table)
            }
            // The ways to a cell from the starts, times the ways to it backwards from the ends.
            (Answer::Visits, _) => {
                let (mut arrivals, mut visits) = (blank(cells)?, blank(cells)?);
                let open: Wanted = |row| Some(&row.open);
                crate::limits::stage(0.0, 0.4, || {
                    self.run(false, context, open, |row, col, count| {
                        arrivals.add(row * width + col, count)
                    })
                })?;
                crate::limits::stage(0.4, 1.0, || {
                    self.run(true, context, open, |row, col, count| {
                        tick(count.len() * arrivals.width())?;
                        visits.add_product(
                            row * width + col,
                            arrivals.words(row * width + col),
                            count,
                        )
                    })
                })?;
                drop(arrivals);
                on_cells(visits)
            }
            (Answer::ByLength, Some(steps_between)) => {
                let origin = problem.only_start().or(problem.only_end()).unwrap_or_default();
                let mut table = blank(0)?;
                self.run(
                    problem.only_start().is_none(),
                    context,
                    Row::goals,
                    |row, col, count| {
                        if count.iter().all(|&word| word == 0) {
                            return Ok(());
                        }
                        table
                            .add_at_any(steps_between(origin, window.pos(row, col)) as usize, count)
                    },
                )?;
                Ok(Solution::Table(table.to_numbers(|steps| steps as u64)?))
            }
            _ => {
                let mut total = blank(1)?;
                self.run(false, context, Row::goals, |_, _, count| total.add(0, count))?;
                Ok(Solution::Count(total.get(0)))
            }
        }
    }

    /// The counts, and for slides a plane of running sums for each direction.
    fn planes(&self) -> usize {
        1 + if self.slides { self.order.offsets.len() } else { 0 }
    }

    /// Shows `note` the row and column of each `wanted` cell, and the walks to it.
    fn run(
        &self,
        backward: bool,
        context: &Context<'_>,
        wanted: Wanted,
        mut note: impl FnMut(usize, usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let (width, kept) = (self.order.problem.window().width(), self.order.rows_kept());
        // Each plane keeps its last few rows. After the planes comes a row of ones.
        let ones = self.planes().saturating_mul(kept).saturating_mul(width);
        let mut counts = Counts::new(ones.saturating_add(width), context.modulus())?;
        (ones..ones + width).try_for_each(|index| counts.add_one(index))?;
        let place = |plane: usize, row: usize| (plane * kept + row % kept) * width;
        let plane = |number: usize| if self.slides { 1 + number } else { 0 };
        let source = |entry: &RowMove| {
            place(plane(entry.number), entry.row).wrapping_add_signed(entry.shift)
        };
        let mut along = Vec::new();

        self.order.each(backward, |row| {
            let here = place(0, row.index);
            let enter = |counts: &mut Counts, target: usize, entry: &RowMove| {
                let (first, gate) = (entry.cols.start, &row.gate(entry)[entry.cols.clone()]);
                counts.add_where(target + first, source(entry).wrapping_add(first), gate)
            };
            tick(width * (1 + row.moves.len() * counts.width() / 2))?;
            counts.clear(here, width);
            let across = self
                .order
                .offsets
                .iter()
                .enumerate()
                .filter(|(_, unit)| self.slides && unit.row != 0);
            let sums = across.map(|(number, _)| place(plane(number), row.index));
            sums.clone().for_each(|sums| counts.clear(sums, width));
            if let Some(origins) = row.origins() {
                counts.add_where(here, ones, origins)?;
            }
            along.clear();
            for (index, entry) in row.moves.iter().enumerate() {
                if entry.row == row.index {
                    along.push((index, source(entry), place(plane(entry.number), row.index)));
                    continue;
                }
                enter(&mut counts, here, entry)?;
                if self.slides {
                    enter(&mut counts, place(plane(entry.number), row.index), entry)?;
                }
            }
            self.run_along(row, &along, here, &mut counts)?;
            for sums in sums {
                counts.add_where(sums, here, &row.open)?;
            }
            for (col, _) in wanted(row).unwrap_or_default().iter().enumerate().filter(|it| *it.1) {
                note(row.index, col, counts.words(here + col))?;
            }
            Ok(())
        })
    }

    /// Makes the moves along a row whose counters begin `here`. Each is given as its place among the
    /// row's entries, where the counters that it draws on begin, and where its running sums do.
    fn run_along(
        &self,
        row: &Row,
        moves: &[(usize, usize, usize)],
        here: usize,
        counts: &mut Counts,
    ) -> Result<()> {
        match *moves {
            [] => return Ok(()),
            [(index, ..)] if row.moves[index].shift.abs() == 1 => {
                let gate = row.gate(&row.moves[index]);
                if counts.try_scan(here, gate, row.is_reversed, self.slides) {
                    return Ok(());
                }
            }
            _ => {}
        }
        if self.slides {
            moves.iter().for_each(|&(_, _, sums)| counts.clear(sums, row.open.len()));
        }
        for col in row.cols() {
            for &(index, source, sums) in moves {
                let entry = &row.moves[index];
                if entry.cols.contains(&col) && row.gate(entry)[col] {
                    counts.add_within(here + col, source.wrapping_add(col))?;
                    if self.slides {
                        counts.add_within(sums + col, source.wrapping_add(col))?;
                    }
                }
                if self.slides {
                    counts.add_within(sums + col, here + col)?;
                }
            }
        }
        Ok(())
    }
}
