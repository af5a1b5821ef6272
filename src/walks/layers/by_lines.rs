//! Layers that have a slot for each cell of the window, and each state.

use super::super::dense::Dense;
use super::super::layered::{UNSUITED, likely_states, value_cost};
use super::super::lines::Lines;
use super::super::pass::{Ends, Pass};
use super::after_the_graph;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits;
use crate::problem::Problem;
use crate::values::{Looks, Values};

pub(crate) const BY_LINES: Pass = Pass {
    takes: set_of!(Length, StepRule; Features::CELLS, Features::RULES, Features::OBJECTIVES),
    estimate,
    threshold: |problem| problem.window().area().max(after_the_graph(problem)),
    covers_window: true,
    finds_shortest: false,
    notes_passing: false,
    run,
};

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    // Each letter of a word is a state that only one layer uses.
    let suits = !problem.spec().rules.has_word();
    let steps = problem.lengths().max().filter(|_| suits).ok_or(UNSUITED)? as f64;
    let (window, moves) = (problem.window(), problem.offsets().ok_or(UNSUITED)?.len() as f64);
    let stepping = if problem.has_rules() { 1.5 } else { 0.3 };
    let each = 0.5
        + moves * likely_states(problem) * (stepping + value_cost(problem, context, steps, moves));
    let layer = window.area() * each + window.height() as f64 * (60.0 + 50.0 * moves);
    Ok(Estimate::new(1000.0 + (steps + 0.5) * layer)
        .with_memory(16.0 * window.area())
        .with_method("layers of rows"))
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let mut lines = Lines::rows(problem).ok_or(UNSUITED)?.gated(values.looks_at() == Looks::AtStep);
    let ((height, width), lengths) = (lines.size(), problem.lengths());
    let mut table = Dense::new(problem, values, height.saturating_mul(2 * width))?;
    let place = |steps: u64, row: usize| ((steps % 2) as usize * height + row) * width;
    for steps in 0..=lengths.limit() {
        for row in 0..height {
            let line = lines.get(row, [steps == 0, lengths.contains(steps)])?;
            let here = place(steps, row);
            table.fill(&line, here, |table| {
                Ok(steps == 0 || table.enter(&line, here, |row| place(steps - 1, row))?)
            })?;
            table.finish((&line, line.goals), here, |_| steps, ends)?;
        }
        limits::report(steps as f64 / lengths.limit() as f64);
    }
    Ok(())
}
