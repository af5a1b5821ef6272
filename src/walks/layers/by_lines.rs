//! Layers that have a slot for each cell of the window, and each state.

use super::super::dense::{Dense, Taken, planes};
use super::super::layered::{UNSUITED, likely_states, value_cost};
use super::super::lines::Lines;
use super::super::pass::{Ends, Pass};
use super::after_the_graph;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits;
use crate::problem::Problem;
use crate::rules::Form;
use crate::values::{Reads, Values};

pub(crate) const BY_LINES: Pass = Pass {
    takes: set_of!(Length, StepRule; Features::CELLS, Features::RULES, Features::OBJECTIVES),
    estimate,
    threshold: |problem| problem.window().area().max(after_the_graph(problem)),
    finds_shortest: false,
    notes_passing: false,
    run,
};

/// How many rows each layer keeps, how many layers are kept, and how many rows each is made behind the one
/// before it.
struct Schedule {
    rows: usize,
    layers: usize,
    lag: usize,
}

impl Schedule {
    /// A few layers are made side by side, so that each keeps only the rows that a move spans.
    fn of(lines: &Lines<'_, '_>) -> Self {
        let reach = |sign: isize| lines.shifts().fold(0, |most, it| most.max(sign * it.0)) as usize;
        let (height, span) = (lines.size().0, (1 + reach(1)).saturating_add(reach(-1)));
        let layers = usize::try_from(lines.problem.lengths().limit()).unwrap_or(usize::MAX);
        match layers.saturating_add(1).saturating_mul(span) / 2 < height {
            true => Self { rows: span, layers: layers + 1, lag: reach(-1) },
            false => Self { rows: height, layers: 2, lag: height },
        }
    }
}

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    let steps = problem.lengths().max().ok_or(UNSUITED)? as f64;
    let lines = problem.offsets().and(Lines::rows(problem)).ok_or(UNSUITED)?;
    let (window, moves) = (problem.window(), lines.offsets.len() as f64);
    let (planes, runs) = planes(&lines);
    let states = likely_states(problem) / if planes > 1.0 { 2.0 } else { 1.0 };
    let is_plain = |form| {
        matches!(form, Form::Letters(_)) || planes > 1.0 && matches!(form, Form::TurnCount(_))
    };
    let adding = value_cost(problem, context, steps, moves);
    let each = match problem.read_forms(is_plain) {
        // Only the cheapest values are added on vectors.
        Ok(()) if adding < 1.0 => adding / 2.0,
        Ok(()) => adding,
        Err(_) => states * (adding + 1.5),
    };
    let layer = window.area() * (0.5 + runs * each) + window.height() as f64 * (60.0 + 50.0 * runs);
    let Schedule { rows, layers, .. } = Schedule::of(&lines);
    Ok(Estimate::new(1000.0 + (steps + 0.5) * layer)
        .with_memory(8.0 * planes * (rows as f64 * layers as f64) * window.width() as f64)
        .with_method("layers of rows"))
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let mut lines = Lines::rows(problem).ok_or(UNSUITED)?.gated(values.reads() == Reads::Step);
    let ((height, width), lengths) = (lines.size(), problem.lengths());
    let Schedule { rows, layers, lag } = Schedule::of(&lines);
    // A word's state is the number of steps, so its letters are tested with the walls.
    let mut rules = problem.spec().rules.clone();
    rules.retain(|rule| !matches!(rule.form(), Some(Form::Letters(_))));
    let mut table = Dense::new(&lines, rules, values, rows.saturating_mul(layers))?;
    let place =
        |steps: u64, row: usize| ((steps % layers as u64) as usize * rows + row % rows) * width;
    let mut make = |steps: u64, row: usize| {
        let line = lines.get(row, [steps == 0, lengths.contains(steps)], Some(steps as usize))?;
        let here = place(steps, row);
        table.fill(&line, here, |table| {
            Ok(steps == 0 || table.enter(&line, here, |row| place(steps - 1, row))?)
        })?;
        table.finish((&line, line.goals), here, Taken::Same(steps), ends)
    };
    if lag == height {
        for steps in 0..=lengths.limit() {
            (0..height).try_for_each(|row| make(steps, row))?;
            limits::report(steps as f64 / lengths.limit() as f64);
        }
        return Ok(());
    }
    for lead in 0..height + lag * (layers - 1) {
        let rows =
            (0..layers).map_while(|steps| Some((steps as u64, lead.checked_sub(steps * lag)?)));
        rows.filter(|&(_, row)| row < height).try_for_each(|(steps, row)| make(steps, row))?;
        limits::report(lead as f64 / (height + lag * layers) as f64);
    }
    Ok(())
}
