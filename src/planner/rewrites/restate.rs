//! Saying the same in the terms that most counters take.

use crate::analysis::{LARGE, cell_graph};
use crate::answer::Answer;
use crate::counter::Context;
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::places_in;
use crate::lengths::Lengths;
use crate::problem::{CellSet, Problem, Revisits, Simpler};
use crate::rules::Objective;
use crate::rules::legs::Waypoints;
use crate::rules::quota::{Quotas, Visiting};
use crate::rules::schedule::Schedule;

/// A test that finds at most so many cells becomes a list of them.
const FEW: usize = 32;

pub(super) fn one_pair_as_a_path<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let &[(start, end)] = problem.pairs() else { return Ok(None) };
    Ok(Some(problem.with(|spec| {
        (spec.starts, spec.ends) = (CellSet::of(start), CellSet::of(end));
        spec.rules.retain(|rule| rule.feature() != Feature::Family);
    })))
}

/// Whether to put a test to every cell of the window. A search that `may_stop_early` would not.
fn is_worth_a_scan(problem: &Problem<'_>, may_stop_early: bool) -> bool {
    let least = if problem.has_any(Features::HISTORY) { 0.0 } else { 256.0 };
    (least..=if may_stop_early { 4096.0 } else { 4.0 * LARGE }).contains(&problem.window().area())
}

/// Whether a search from the starts may have the answer before it has seen much of the board.
fn may_stop_early(problem: &Problem<'_>, context: &Context<'_>) -> bool {
    let wants_near = problem.spec().objectives.first().is_some_and(Objective::only_worsens);
    context.wants_few() || wants_near && !problem.is_acyclic() && !problem.spec().per_end
}

/// A list confines the paths to a part of the board, and formulas need one.
pub(super) fn tested_ends_as_lists<'a>(
    problem: &Problem<'a>,
    context: &Context<'_>,
) -> Simpler<'a> {
    let listed = |set: &CellSet<'a>, may_stop_early: bool| -> Result<Option<CellSet<'a>>> {
        if set.is_all() || set.listed().is_some() || !is_worth_a_scan(problem, may_stop_early) {
            return Ok(None);
        }
        Ok(problem.few_cells(FEW, |first, flags| set.retain(first, flags))?.map(CellSet::from_iter))
    };
    // If the starts had to be found, so may the ends.
    let starts = listed(&problem.spec().starts, false)?;
    let ends = listed(&problem.spec().ends, starts.is_none() && may_stop_early(problem, context))?;
    Ok((starts.is_some() || ends.is_some()).then(|| {
        problem.with(|spec| {
            starts.into_iter().for_each(|starts| spec.starts = starts);
            ends.into_iter().for_each(|ends| spec.ends = ends);
        })
    }))
}

pub(super) fn few_walls_as_a_list<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let sees_all = *problem.window() == problem.terrain().whole_window();
    let is_local = problem.listed_starts().is_some() && may_stop_early(problem, context);
    if !is_worth_a_scan(problem, is_local) || !sees_all && problem.minds_far_walls() {
        return Ok(None);
    }
    let walls = problem.few_cells(FEW, |first, flags| {
        problem.terrain().tests.iter().for_each(|test| test(first, flags));
        flags.iter_mut().for_each(|flag| *flag = !*flag);
    })?;
    Ok(walls.map(|walls| {
        problem.with(|spec| {
            spec.terrain.tests.clear();
            spec.terrain.avoided.extend(walls);
        })
    }))
}

/// The cell after no steps is the start, and that after the most that are allowed is the end.
pub(super) fn outermost_steps_as_ends<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let (given, most) = (problem.cells_at_steps(), problem.lengths().max());
    let is_outermost = |&(steps, _): &(u64, Pos)| steps == 0 || Some(steps) == most;
    Ok(given.iter().any(is_outermost).then(|| {
        problem.with(|spec| {
            for &(steps, pos) in given.iter().filter(|it| is_outermost(it)) {
                let set = if steps == 0 { &mut spec.starts } else { &mut spec.ends };
                spec.lengths = spec.lengths.and(if set.contains(pos) {
                    (steps..).into()
                } else {
                    Lengths::NONE
                });
                *set = CellSet::of(pos);
            }
            spec.rules
                .replace(Schedule(given.iter().copied().filter(|it| !is_outermost(it)).collect()));
        })
    }))
}

/// A quota of none closes edges and cells, which needs no memory of the path. One of at least one visit to
/// a cell is a cell to visit.
pub(super) fn quotas_as_plainer_rules<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let may_close_cells = !problem.minds_far_walls() && problem.spec().may_cut_corners;
    let split = problem.spec().rules.get().and_then(|it: &Quotas| it.split(may_close_cells));
    Ok(split.map(|(plainer, others)| {
        problem.with(|spec| {
            spec.closed_edges.extend(plainer.closed_edges);
            spec.terrain.avoided.extend(plainer.closed_cells);
            spec.rules.edit(|Visiting(cells)| cells.extend(plainer.visits));
            spec.rules.replace(others);
        })
    }))
}

/// A self-avoiding path with as many cells as the board is Hamiltonian.
pub(super) fn every_cell_as_hamiltonian<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let covers_all = !problem.has(Feature::Hamiltonian)
        && problem.may_run_out_of_cells()
        && problem.steps_over_all()? == Some(problem.lengths().min().into());
    Ok(covers_all.then(|| problem.with(|spec| spec.revisits = Revisits::Hamiltonian)))
}

/// Where no walk can come back, it meets any cells in one order only. Waypoints need a state for each cell, and
/// cells to visit one for each set of them.
pub(super) fn ordered_visits_as_waypoints<'a>(
    problem: &Problem<'a>,
    _: &Context<'_>,
) -> Simpler<'a> {
    let mut cells = [problem.waypoints(), problem.visiting()].concat();
    let may_be_one_way =
        problem.has_any(set_of!(StepRule, VariableMoves)) && problem.visiting().len() > 3;
    if problem.has_any(set_of!(Cycles, Family)) {
        return Ok(None);
    } else if let Some(progress) = problem.progress() {
        cells.sort_by_key(|&pos| progress(pos));
    } else if may_be_one_way
        && problem.window().area() <= LARGE
        && let graph = cell_graph(problem)?
        && let Some(order) = graph.steps().topological_order()?
    {
        let (nodes, places) = (graph.cells()?, places_in(&order)?);
        cells.sort_by_key(|pos| (nodes.find(pos).map(|node| places[node as usize]), *pos));
    } else {
        return Ok(None);
    }
    cells.dedup();
    let mut rest = cells.iter();
    let keeps_order = problem.waypoints().iter().all(|waypoint| rest.any(|pos| pos == waypoint));
    Ok(Some(problem.with(|spec| {
        spec.lengths = if keeps_order { spec.lengths } else { Lengths::NONE };
        spec.rules.replace(Visiting::default());
        spec.rules.replace(Waypoints(cells));
    })))
}

/// Whether the answer is the same if paths run backwards.
fn ignores_direction(context: &Context<'_>) -> bool {
    use Answer::*;
    matches!(context.answer(), Total | ByLength | Optimum | Visits | Edges | GeneratingFunction)
}

/// Counters spread from the starts, so those should be fewer than the ends.
pub(super) fn reversed<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let is_searched = problem.has_any(Features::HISTORY);
    let has_fewer_ends = problem.listed_ends().is_some_and(|ends| match problem.listed_starts() {
        Some(starts) => is_searched && ends.len() < starts.len(),
        // The user's tests on steps are slower backwards.
        None => is_searched || problem.spec().step_tests.is_empty(),
    });
    Ok((has_fewer_ends && ignores_direction(context)).then(|| problem.reversed()).flatten())
}

/// Short paths of a family that all head the same way need only some of the moves.
pub(super) fn aligned_pairs<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let is_short = problem.has_any(set_of!(Length, Shortest));
    Ok((is_short && ignores_direction(context)).then(|| problem.with_pairs_aligned()).flatten())
}
