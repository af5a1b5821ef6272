//! Finding that walls shut every path into one part of the board, by a flood fill.

use crate::analysis::graph_cost;
use crate::counter::Context;
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::geometry::{Offset, Pos, Step};
use crate::limits::{Interner, briefly, tick};
use crate::problem::{Problem, Simpler, Window};

/// Counters that spread from listed starts stay within the walls by themselves. Without those, a brief search
/// looks for a rectangle that holds every path and the walls around them, from cells that no path can miss.
pub(super) fn within_the_enclosure<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    if problem.listed_starts().is_some() || problem.has_any(set_of!(Hamiltonian, Family, Loops)) {
        return Ok(None);
    }
    let seeds = problem.spec().rules.landmarks().next().or(problem.listed_ends().map(Into::into));
    let (Some(seeds), Some(units), Some(allowance)) = (seeds, problem.units(), allowance(problem))
    else {
        return Ok(None);
    };
    let found = briefly(allowance, || flood(problem, &seeds, units))?;
    let window = problem.window();
    let found = found.filter(|it| it.height() < window.height() || it.width() < window.width());
    Ok(found.map(|enclosure| problem.with(|spec| spec.enclosure = enclosure)))
}

/// The nanoseconds that the search is worth: a small part of what counting on the whole window
/// takes. Walks that take about a millisecond or less are not worth any.
fn allowance(problem: &Problem<'_>) -> Option<f64> {
    if problem.has(Feature::SelfAvoiding) {
        return Some(2.0 * graph_cost(problem));
    }
    let passes = problem.lengths().max().filter(|_| !problem.is_acyclic()).unwrap_or(1);
    Some(problem.window().area() * passes as f64 / 64.0).filter(|&nanoseconds| nanoseconds > 4e4)
}

/// The rectangle around the cells that steps join to `seeds`, in either direction, and around their
/// neighbours.
fn flood(problem: &Problem<'_>, seeds: &[Pos], units: &[Offset]) -> Result<Option<Window>> {
    let reversed: Option<Vec<_>> = units.iter().map(|unit| unit.reversed()).collect();
    let (Some(&Pos { row, col }), Some(reversed)) = (seeds.first(), reversed) else {
        return Ok(None);
    };
    // A rule on steps judges a whole slide, and so says nothing of its units.
    let is_allowed = |step| problem.offsets().is_none() || problem.spec().allows_step(step);
    let mut window = Window { rows: row..row + 1, cols: col..col + 1 };
    let mut reached = Interner::new();
    for &seed in seeds {
        tick(12)?;
        window.include(seed);
        if problem.is_passable(seed) {
            reached.intern(seed)?;
        }
    }
    // Two-way steps need no look backwards.
    let ways = if problem.has_two_way_steps() { 1 } else { 2 };
    let mut done = 0;
    while let Some(&here) = reached.keys().get(done) {
        tick(12 * units.len())?;
        for (&unit, &back) in units.iter().zip(&reversed) {
            for (offset, is_forward) in [(unit, true), (back, false)].into_iter().take(ways) {
                let Some(next) = problem.terrain().land(here, offset) else { continue };
                window.include(next);
                let (from, to) = if is_forward { (here, next) } else { (next, here) };
                if reached.find(&next).is_none()
                    && problem.is_passable(next)
                    && is_allowed(Step::new(from, to, Some(unit)))
                {
                    reached.intern(next)?;
                }
            }
        }
        done += 1;
    }
    Ok(Some(window))
}
