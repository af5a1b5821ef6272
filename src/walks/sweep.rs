//! Moves that never lead back to an earlier row or cell: one pass over the rows, in order.
//!
//! The moves from other rows are each one addition of two rows. Only those along a row go cell by
//! cell. A slide draws on a *running sum* of the counts along its line since the last wall, so it
//! costs two additions however long it is. A modular total takes a fifteenth of the time of the
//! next best form.

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED};
use super::rows::{RowMove, RowOrder, SweptRow};
use super::wavefront::Rectangle;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, tick};
use crate::numbers::{Counts, Numbers};
use crate::problem::Problem;

pub(super) struct Sweep;

impl Counter for Sweep {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(StepRule, VariableMoves; Features::CELLS)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::ByEnd, Answer::Visits]
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        Rectangle::of(problem).map_or(0.0, |_| problem.window().area())
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let sweep = Pass::of(problem, context).ok_or(UNSUITED)?;
        let (window, moves) = (problem.window(), sweep.order.offsets.len() as f64);
        let additions = if sweep.slides { 2.0 * moves } else { moves };
        let bits = window.height().min(window.width()) as f64 * additions.max(1.0).log2();
        let adding = match context.modulus() {
            Some(_) => 1.5 + 0.4 * additions,
            None => 1.0 + additions * (2.5 + bits / 128.0),
        };
        let testing = if problem.has(Feature::StepRule) { 2.0 * moves } else { 0.0 };
        let each = adding + testing + if problem.listed_ends().is_some() { 0.0 } else { 2.0 };
        let rows = sweep.planes() as f64 * sweep.order.rows_kept() as f64 * window.width() as f64;
        let (passes, kept) =
            if context.answer() == Answer::Visits { (4.0, window.area()) } else { (1.0, rows) };
        Ok(Estimate::new(500.0 + passes * (window.area() * each + 80.0 * window.height() as f64))
            .with_memory(8.0 * kept + (3.0 + moves) * window.width() as f64)
            .with_method("one sweep over the rows"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Pass::of(problem, context).ok_or(UNSUITED)?))
    }
}

struct Pass<'p, 'a> {
    order: RowOrder<'p, 'a>,
    slides: bool,
    modulus: Option<u64>,
}

/// Picks the cells of a row whose counts are read.
type Wanted = fn(&SweptRow) -> &[bool];

impl Job<'_> for Pass<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        let mut total = Counts::new(1, self.modulus)?;
        self.run(false, |row| &row.goals, |_, _, count| total.add(0, count))?;
        Ok(total.get(0))
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let (problem, steps) = (self.order.problem, self.steps().ok_or(UNSUITED)?);
        let mut table = Counts::new(0, self.modulus)?;
        let note = |row, col, count: &[u64]| match count.iter().all(|&word| word == 0) {
            true => Ok(()),
            false => table.add_at_any(steps(problem.window().pos(row, col)), count),
        };
        self.run(problem.only_start().is_none(), |row| &row.goals, note)?;
        table.to_numbers(|steps| steps as u64)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.arrivals(|row| &row.goals)?.to_numbers(|cell| self.order.problem.window().cell(cell))
    }

    /// The ways to a cell from the starts, times the ways to it backwards from the ends.
    fn visits(&mut self) -> Result<Numbers<Pos>> {
        let window = self.order.problem.window();
        let arrivals = limits::stage(0.0, 0.4, || self.arrivals(|row| &row.open))?;
        let mut visits = Counts::new(arrivals.len(), self.modulus)?;
        let note = |row, col, count: &[u64]| {
            let cell = row * window.width() + col;
            tick(count.len() * arrivals.width())?;
            visits.add_product(cell, arrivals.words(cell), count)
        };
        limits::stage(0.4, 1.0, || self.run(true, |row| &row.open, note))?;
        drop(arrivals);
        visits.to_numbers(|cell| window.cell(cell))
    }
}

impl<'p, 'a> Pass<'p, 'a> {
    fn of(problem: &'p Problem<'a>, context: &Context<'_>) -> Option<Self> {
        let (order, slides) = (RowOrder::of(problem)?, problem.offsets().is_none());
        // Two slides in one direction would count a step twice.
        let cross =
            |a: &Offset, b: &Offset| a.row as i128 * b.col as i128 - a.col as i128 * b.row as i128;
        let mut units = order.offsets.iter().enumerate();
        let suits = !slides
            || !problem.has(Feature::StepRule)
                && units.all(|(index, a)| order.offsets[..index].iter().all(|b| cross(a, b) != 0));
        let pass = Self { order, slides, modulus: context.modulus() };
        (suits && (context.answer() != Answer::ByLength || pass.steps().is_some())).then_some(pass)
    }

    /// The length of the walks between a cell and the one start, or else the one end.
    fn steps(&self) -> Option<impl Fn(Pos) -> usize + use<>> {
        self.order.steps_from(self.order.problem.only_start().or(self.order.problem.only_end()))
    }

    /// For each cell of the window that is wanted, the walks to it.
    fn arrivals(&self, wanted: Wanted) -> Result<Counts> {
        let window = self.order.problem.window();
        let mut table = Counts::new(window.height().saturating_mul(window.width()), self.modulus)?;
        self.run(false, wanted, |row, col, count| table.add(row * window.width() + col, count))?;
        Ok(table)
    }

    /// The counts, and for slides a plane of running sums for each direction.
    fn planes(&self) -> usize {
        1 + if self.slides { self.order.offsets.len() } else { 0 }
    }

    /// Shows `note` the row and column of each `wanted` cell, and the walks to it.
    fn run(
        &self,
        backward: bool,
        wanted: Wanted,
        mut note: impl FnMut(usize, usize, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let (width, kept) = (self.order.problem.window().width(), self.order.rows_kept());
        // Each plane keeps its last few rows. After the planes comes a row of ones.
        let ones = self.planes().saturating_mul(kept).saturating_mul(width);
        let mut counts = Counts::new(ones.saturating_add(width), self.modulus)?;
        (ones..ones + width).try_for_each(|index| counts.add_one(index))?;
        let place = |plane: usize, row: usize| (plane * kept + row % kept) * width;
        let plane = |number: usize| if self.slides { 1 + number } else { 0 };
        let source =
            |way: &RowMove| place(plane(way.number), way.row).wrapping_add_signed(way.shift);
        let mut along = Vec::new();

        self.order.each(backward, |row| {
            let here = place(0, row.index);
            let enter = |counts: &mut Counts, target: usize, way: &RowMove| {
                let (first, gate) = (way.cols.start, &row.gate(way)[way.cols.clone()]);
                counts.add_where(target + first, source(way).wrapping_add(first), gate)
            };
            tick(width * (1 + row.moves.len() * counts.width() / 2))?;
            counts.clear(here, width);
            let slides = self.order.offsets.iter().enumerate().filter(|_| self.slides);
            let across = slides.filter(|(_, unit)| unit.row != 0);
            let sums = across.map(|(number, _)| place(plane(number), row.index));
            sums.clone().for_each(|sums| counts.clear(sums, width));
            counts.add_where(here, ones, &row.origins)?;
            along.clear();
            for (index, way) in row.moves.iter().enumerate() {
                if way.row == row.index {
                    along.push((index, source(way), place(plane(way.number), row.index)));
                    continue;
                }
                enter(&mut counts, here, way)?;
                if self.slides {
                    enter(&mut counts, place(plane(way.number), row.index), way)?;
                }
            }
            self.run_along(row, &along, here, &mut counts)?;
            for sums in sums {
                counts.add_where(sums, here, &row.open)?;
            }
            for (col, _) in wanted(row).iter().enumerate().filter(|it| *it.1) {
                note(row.index, col, counts.words(here + col))?;
            }
            Ok(())
        })
    }

    /// Makes the moves along a row whose counters begin `here`. Each is given as its place among the
    /// row's moves, where the counters that it draws on begin, and where its running sums do.
    fn run_along(
        &self,
        row: &SweptRow,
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
                let way = &row.moves[index];
                if way.cols.contains(&col) && row.gate(way)[col] {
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
