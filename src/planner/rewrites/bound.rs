//! Turning the fewest or the most steps into a length, which confines the paths and lets counters prune.

use super::idle::{self, shortest_never_revisits};
use crate::analysis::{LARGE, bounded_with_paths, graph_cost};
use crate::answer::Answer;
use crate::counter::Context;
use crate::feature::{Feature, Features, set_of};
use crate::lengths::Lengths;
use crate::limits::{self, briefly};
use crate::problem::{Problem, Simpler};
use crate::rules::Objective;

/// If any one path is enough, a shortest is the easiest to find.
pub(super) fn a_shortest_will_do<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let wants_any =
        context.cap() == Some(1) && matches!(context.answer(), Answer::Total | Answer::AnyPath);
    let suits =
        wants_any && shortest_never_revisits(problem) && problem.spec().objectives.is_empty();
    Ok(suits.then(|| problem.with(|spec| spec.objectives.push(Objective::SHORTEST))))
}

/// If any path takes no more steps than the distance between its ends, those that do are the shortest. They
/// never step away, so formulas and sweeps take them.
pub(super) fn straight_on<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    /// On a window of fewer cells, a breadth-first search is done about as soon as this test.
    const SMALL: f64 = 1024.0;
    let is_open = problem.has_only(set_of!(Starts, Ends, Length, Shortest, SelfAvoiding, Family));
    // A search that heads for the ends finds one walk past any walls.
    let suits = (is_open || !is_one_walk_enough(problem, context))
        && (problem.window().area() > SMALL || problem.has(Feature::Family))
        && problem.is_shortest_first()
        && !problem.spec().per_end
        && !problem.is_acyclic()
        && problem.offsets().is_some()
        && (problem.only_ends().is_ok() || problem.has(Feature::Family));
    let direct = suits.then(|| problem.with_lengths(problem.lengths().and(problem.fewest_steps())));
    let direct = direct.map(|direct| idle::moves(&direct, context)).transpose()?.flatten();
    let Some(direct) = direct.filter(Problem::is_acyclic) else { return Ok(None) };
    let allowance = graph_cost(problem) * if problem.has(Feature::Family) { 100.0 } else { 0.05 };
    Ok(briefly(allowance, || context.exists(&direct))?.then_some(direct))
}

fn is_one_walk_enough(problem: &Problem<'_>, context: &Context<'_>) -> bool {
    !problem.has(Feature::SelfAvoiding)
        && (matches!(context.answer(), Answer::Optimum | Answer::AnyPath)
            || context.answer() == Answer::Total && context.cap() == Some(1))
}

/// If any path fits a bound on the length, then all the shortest do. On a vast board, that keeps
/// the work near the starts.
pub(super) fn near_the_starts<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let suits = problem.is_shortest_first()
        && !problem.spec().per_end
        && problem.listed_starts().is_some()
        && problem.window().area() > LARGE
        // Each leg of these is a question of its own.
        && !(problem.has(Feature::Waypoints) && problem.has_only(set_of!(Waypoints, Shortest; Features::STEPS)));
    if !suits || is_one_walk_enough(problem, context) {
        return Ok(None);
    }
    bounded_with_paths(problem.spec())
}

/// The best self-avoiding paths are those of one length, which takes no longer to find than they do. Knowing
/// that it is short helps every counter, and knowing that it is long helps a search for a few.
pub(super) fn best_length<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let is_steps =
        |first: &Objective<'_>| first.counts_steps() && (context.wants_few() || !first.maximises);
    let suits = problem.spec().objectives.first().is_some_and(is_steps)
        && !problem.spec().per_end
        && problem.has(Feature::SelfAvoiding)
        && !problem.has(Feature::Loops);
    if !suits || context.answer() == Answer::Optimum || problem.window().area() > LARGE {
        return Ok(None);
    }
    let first = problem.with(|spec| spec.objectives.truncate(1));
    briefly(f64::INFINITY, || {
        let find = || context.asking(Answer::Optimum).solve(&first, |job| job.optimum());
        let steps = limits::stage(0.0, 0.0, find)?.map(|steps| Lengths::from(steps as u64));
        Ok(Some(problem.with_lengths(steps.unwrap_or(Lengths::NONE))))
    })
}
