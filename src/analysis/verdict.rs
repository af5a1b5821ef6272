//! What can be said of a problem before any counter runs: no paths, or infinitely many.

use super::both_ways::{check_cycle_rules, check_steps};
use super::parity::parity_allows;
use super::trial::has_nearby_cycle;
use super::{cell_order, walks};
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::geometry::Pos;
use crate::limits::Budget;
use crate::problem::{CellSet, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// No path fits, for this reason.
    NoPaths(&'static str),
    Infinite,
    /// A counter must find out. The count is finite, unless a test on the path decides that.
    Open,
}

/// It fails if a rule tells the two ways round a cycle apart, or if an objective grows without end.
pub(crate) fn verdict(problem: &Problem<'_>, budget: &Budget) -> Result<Verdict> {
    budget.check()?;
    if problem.has(Feature::Cycles) {
        check_steps(problem, budget)?;
    }
    if let Some(reason) = obstacle(problem, budget)? {
        return Ok(Verdict::NoPaths(reason));
    }
    check_cycle_rules(problem, budget)?;
    Ok(if is_infinite(problem, budget)? { Verdict::Infinite } else { Verdict::Open })
}

fn obstacle(problem: &Problem<'_>, budget: &Budget) -> Result<Option<&'static str>> {
    let (spec, limit) = (problem.spec(), problem.lengths().limit());
    let all_blocked = |cells: &[Pos]| !cells.iter().any(|&pos| problem.is_passable(pos));
    let mut paired = spec.family.as_ref().map_or(Vec::new(), |family| family.cells());
    paired.sort_unstable();
    let mut named = spec.required_cells().chain(&paired);
    let most_named = problem.waypoints().len().max(problem.visiting().len());
    Ok(Some(if problem.lengths().is_empty() {
        "no length is allowed"
    } else if spec.turns.is_empty() || spec.quotas.iter().any(|quota| quota.uses.is_empty()) {
        "a range of turns or uses is empty"
    } else if spec.terrain.sealed || problem.band().is_empty() {
        "no cell is passable"
    } else if problem.listed_starts().is_some_and(all_blocked) {
        "no start is passable"
    } else if problem.listed_ends().is_some_and(all_blocked) {
        "no end is passable"
    } else if problem.window().area() == 0.0 {
        "the ends are out of reach"
    } else if named.any(|&pos| !problem.is_passable(pos) || !problem.window().contains(pos)) {
        "a cell that must be visited is blocked or out of reach"
    } else if most_named.saturating_sub(1 + problem.jumps() as usize) as u64 > limit {
        "there are more cells to visit than a path has"
    } else if spec.at_steps.last().is_some_and(|&(steps, _)| steps > limit) {
        "a cell is given for a step that no path has"
    } else if problem.has(Feature::Family)
        && (paired.is_empty() || !paired.is_sorted_by(|a, b| a < b))
    {
        "there is no pair, or two pairs share a cell"
    } else if !parity_allows(problem, budget)? {
        "the cells do not add up, by number or by their colours on a chessboard"
    } else {
        return Ok(None);
    }))
}

fn is_infinite(problem: &Problem<'_>, budget: &Budget) -> Result<bool> {
    // Whether a test on the path lets infinitely many through cannot be decided.
    if problem.lengths().max().is_some()
        || problem.has_any(set_of!(SelfAvoiding, PathTest))
        || problem.is_acyclic()
        || problem.is_shortest_first()
    {
        return Ok(false);
    }

    // On an open board, orthogonal moves lead from any cell to any other, and back.
    let named = |set: &CellSet<'_>| set.is_all() || !set.named().is_empty();
    let is_open = problem
        .has_only(set_of!(Starts, Ends, Length, Waypoints, Visiting, Wrap, Cylinder))
        && problem.window().area() > 1.0;
    let spec = problem.spec();
    if is_open && problem.has_orthogonal_moves() && named(&spec.starts) && named(&spec.ends) {
        return Ok(true);
    }
    Ok(has_nearby_cycle(problem, budget)?
        || cell_order(problem, budget)?.is_none()
            && walks(problem, budget)?.lengths().max().is_none())
}
