//! Moves that never lead back to an earlier line, and of which at most one runs along it. For a least sum
//! that no step lessens, there may be one each way, as the best walks never turn back.
//!
//! A slide draws on a *running sum* of the values along its direction since the last wall, so it costs two
//! additions however long it is.

use super::super::dense::{Dense, Taken};
use super::super::layered::{UNSUITED, likely_states, value_cost};
use super::super::lines::{Entry, Line, Lines};
use super::super::pass::{By, Ends, Pass};
use crate::answer::Answer;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Axis, Pos};
use crate::limits;
use crate::problem::Problem;
use crate::rules::Way;
use crate::transfer::Link;
use crate::values::{Reads, Values};

pub(crate) const BY_LINES: Pass = Pass {
    takes: set_of!(StepRule, VariableMoves; Features::CELLS, Features::RULES, Features::OBJECTIVES),
    estimate,
    threshold: |problem| problem.window().area(),
    finds_shortest: false,
    notes_passing: true,
    run,
};

/// The rows if the moves lead on through those, or else the columns. With `may_turn_back`, they may go one
/// cell either way along them.
fn lines<'p, 'a>(problem: &'p Problem<'a>, may_turn_back: bool) -> Option<Lines<'p, 'a>> {
    let mut lines = Lines::rows(problem)?;
    let leads_on = |lines: &Lines<'_, '_>| {
        let mut along = lines.shifts().filter(|shift| shift.0 == 0).map(|shift| shift.1);
        let goes = |sign: isize| lines.shifts().any(|shift| shift.0.signum() == sign);
        let is_short = may_turn_back && along.clone().all(|cells| cells.abs() == 1);
        !(goes(1) && goes(-1)) && (is_short || along.next() != Some(0) && along.next().is_none())
    };
    lines.are_columns = !leads_on(&lines);
    leads_on(&lines).then_some(lines)
}

/// Whether the walks that come back to a cell can be left out, unless they are to be counted.
fn is_never_worth_a_return(problem: &Problem<'_>) -> bool {
    let only_worsens = matches!(&*problem.spec().objectives, [only] if only.only_worsens());
    only_worsens && !problem.has_rules() && problem.offsets().is_some()
}

/// The lines that a move can span.
fn lines_kept(lines: &Lines<'_, '_>) -> usize {
    1 + lines.shifts().map(|shift| shift.0.unsigned_abs()).max().unwrap_or(0)
}

/// The number of steps between `origin` and a cell, if all walks between them have the same, as with
/// right and down.
pub(crate) fn steps_from(
    problem: &Problem<'_>,
    origin: Option<Pos>,
) -> Option<impl Fn(Pos) -> u64 + use<>> {
    let (origin, (axis, gain)) = origin.zip(Axis::of_equal_gain(&problem.offsets_in_window()?))?;
    let steps = move |pos: Pos| match (axis.gain(pos - origin).unsigned_abs(), gain.unsigned_abs())
    {
        (steps, 1) => steps as u64,
        (scaled, scale) => (scaled / scale) as u64,
    };
    (problem.window().area() < (1u64 << 62) as f64).then_some(steps)
}

/// Whether nothing tells a walk from its reverse, or a slide from its parts.
fn is_bare(problem: &Problem<'_>, answer: Answer) -> bool {
    let is_weighed = matches!(answer, Answer::Weights | Answer::WeightsByEnd);
    !problem.has_rules() && problem.spec().objectives.is_empty() && !is_weighed
}

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    let answer = context.answer();
    let is_uncounted = matches!(answer, Answer::Optimum | Answer::Distances);
    let lines = lines(problem, is_uncounted && is_never_worth_a_return(problem)).ok_or(UNSUITED)?;
    let (slides, is_bare) = (problem.offsets().is_none(), is_bare(problem, answer));
    let origin = problem.only_start().or(problem.only_end().filter(|_| is_bare));
    let suits = match answer {
        Answer::ByLength => steps_from(problem, origin).is_some(),
        Answer::AnyPath => {
            !problem.has_rules()
                && problem.spec().objectives.len() == 1
                && !problem.is_shortest_first()
        }
        _ => is_bare || answer != Answer::Visits,
    };
    if !suits || slides && (!is_bare || problem.has(Feature::StepRule) || problem.may_land_twice())
    {
        return Err(UNSUITED.into());
    }
    let (window, (count, width)) = (problem.window(), lines.size());
    let additions = lines.offsets.len() as f64 * if slides { 2.0 } else { 1.0 };
    let steps = window.height().min(window.width()) as f64;
    let testing = if problem.has(Feature::StepRule) { 2.0 } else { 0.0 };
    // How many states a cell has is not known, but every rival pays more for each than this does.
    let each = likely_states(problem)
        * additions
        * (value_cost(problem, context, steps, additions) + testing)
        + if problem.listed_ends().is_some() { 1.5 } else { 3.5 };
    let kept = (1.0 + if slides { additions / 2.0 } else { 0.0 }) * lines_kept(&lines) as f64;
    let (passes, kept) = match answer {
        Answer::Visits => (4.0, 3.0 * count as f64),
        Answer::AnyPath => (1.5, count as f64),
        _ => (1.0, kept),
    };
    Ok(Estimate::new(500.0 + passes * (window.area() * each + 100.0 * count as f64))
        .with_memory((8.0 * kept + 3.0 + additions) * width as f64)
        .with_method(if lines.are_columns { "a sweep by columns" } else { "a sweep by rows" }))
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let lines = lines(problem, false).or_else(|| lines(problem, true));
    let mut lines = lines.ok_or(UNSUITED)?.gated(values.reads() == Reads::Step);
    lines.is_backward = ends.by == By::Passing { is_backward: true }
        || ends.by == By::Steps && problem.only_start().is_none();
    let origin = if lines.is_backward { problem.only_end() } else { problem.only_start() };
    let steps = steps_from(problem, origin).filter(|_| ends.by == By::Steps);
    let ((count, width), kept) = (lines.size(), lines_kept(&lines));
    let is_descending = lines.shifts().any(|shift| shift.0 < 0);
    // After the values comes, for each direction of slide, a block of running sums.
    let slides = if problem.offsets().is_none() { lines.offsets.len() } else { 0 };
    let place = |block: usize, line: usize| (block * kept + line % kept) * width;
    let mut table = Dense::new(&lines, problem.spec().rules.clone(), values, (1 + slides) * kept)?;
    for done in 0..count {
        let line =
            lines.get(if is_descending { count - 1 - done } else { done }, [true; 2], None)?;
        let here = place(0, line.index);
        table.fill(&line, here, |table| match slides {
            0 => table.enter(&line, here, |line| place(0, line)),
            _ => slide(table, &line, slides, place).map(|()| true),
        })?;
        let goals = if matches!(ends.by, By::Passing { .. }) { line.open } else { line.goals };
        table.finish(
            (&line, goals),
            here,
            steps.as_ref().map_or(Taken::Same(0), |it| Taken::ByCell(it)),
            ends,
        )?;
        limits::report(done as f64 / count as f64);
    }
    Ok(())
}

/// Makes the slides into a line, and sets its running sums. `place` says where a line of a block begins.
fn slide(
    table: &mut Dense<'_, '_>,
    line: &Line<'_>,
    slides: usize,
    place: impl Fn(usize, usize) -> usize,
) -> Result<()> {
    let (here, width) = (place(0, line.index), line.open.len());
    let sums = |number: usize| place(1 + number, line.index);
    table.revive(here);
    let along = line.moves.last().filter(|entry| entry.line == line.index);
    let across = (0..slides).filter(|&number| along.is_none_or(|along| along.number != number));
    across.clone().for_each(|number| table.clear(sums(number), width));
    for entry in line.moves.iter().filter(|entry| entry.line != line.index) {
        let from = place(1 + entry.number, entry.line);
        for target in [here, sums(entry.number)] {
            table.add_run(line.way(entry, from, target), 0)?;
        }
    }
    if let Some(entry @ &Entry { from, to, number, .. }) = along {
        let (gates, sums) = (line.way(entry, 0, 0).gates, sums(number));
        let words = table.values.words().filter(|_| from + to == 1);
        if !words.is_some_and(|(words, merge)| merge.slide(&mut words[here..], line.open, from > 0))
        {
            table.clear(sums, width);
            let link = |from: usize, to: usize| Link { from: from as u32, to: to as u32, label: 0 };
            for at in (0..gates.len()).map(|at| if from > 0 { gates.len() - 1 - at } else { at }) {
                let (from, to) = (from + at, to + at);
                let links = [
                    (here + from, sums + from),
                    (sums + from, here + to),
                    (sums + from, sums + to),
                ];
                table
                    .values
                    .carry(&links.map(|it| link(it.0, it.1))[..3 * usize::from(gates[at])])?;
            }
        }
    }
    let stay = |to: usize| Way { run: line.cells, gates: line.open, from: here, to };
    across.into_iter().try_for_each(|number| table.add_run(stay(sums(number)), 0))
}
