//! What can be said of a problem before any counter runs: no paths, or infinitely many.

use crate::analysis::{
    check_cycle_rules, check_steps, has_nearby_cycle, lacks_letters, legs_must_cross, walks,
};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::geometry::Pos;
use crate::limits;
use crate::problem::parity_allows;
use crate::problem::{CellSet, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// No path fits, for this reason.
    NoPaths(&'static str),
    Infinite,
    /// A counter must find out. The count is finite, unless a test on the path decides that.
    Open,
    /// Only the walks themselves can show whether they are [endless](has_endless_walks).
    Unchecked,
}

/// It fails if a rule tells the two ways round a cycle apart.
pub(crate) fn verdict(problem: &Problem<'_>) -> Result<Verdict> {
    limits::check()?;
    if problem.has_undirected_cycles() {
        check_steps(problem)?;
    }
    if !problem.allows_no_loop()?
        && let Some(reason) = obstacle(problem)?
    {
        return Ok(Verdict::NoPaths(reason));
    }
    check_cycle_rules(problem)?;
    Ok(finiteness(problem))
}

fn obstacle(problem: &Problem<'_>) -> Result<Option<&'static str>> {
    let (spec, limit) = (problem.spec(), problem.lengths().limit());
    let all_blocked = |cells: &[Pos]| !cells.iter().any(|&pos| problem.is_passable(pos));
    let most_steps = limit.saturating_add(problem.jumps());
    let is_blocked = |pos: Pos| !problem.is_passable(pos) || !problem.window().contains(pos);
    Ok(Some(if problem.lengths().is_empty() {
        "no length is allowed"
    } else if spec.loops.is_some_and(|loops| loops.and(1..).is_empty()) {
        "no loop is allowed"
    } else if let Some(reason) = spec.rules.iter().find_map(|rule| rule.obstacle(most_steps)) {
        reason
    } else if spec.terrain.is_all_walls || problem.band().is_empty() {
        "no cell is passable"
    } else if problem.listed_starts().is_some_and(all_blocked) {
        "no start is passable"
    } else if problem.listed_ends().is_some_and(all_blocked) {
        "no end is passable"
    } else if problem.window().area() == 0.0 {
        "the ends are out of reach"
    } else if spec.rules.required_cells().any(is_blocked) {
        "a cell that must be visited is blocked or out of reach"
    } else if !parity_allows(problem)? {
        "the cells do not add up, by number or by their colours on a chessboard"
    } else if problem.fewest_steps() > limit {
        "the ends are too far apart"
    } else if legs_must_cross(problem) {
        "two of the legs would have to cross"
    } else if lacks_letters(problem)? {
        "the board has too few of a letter"
    } else {
        return Ok(None);
    }))
}

fn finiteness(problem: &Problem<'_>) -> Verdict {
    // Whether a test on the path lets infinitely many through cannot be decided.
    if problem.lengths().max().is_some()
        || problem.has_any(Features::HISTORY)
        || problem.is_acyclic()
        || problem.is_shortest_first()
    {
        return Verdict::Open;
    }

    // On an open board, orthogonal moves lead from any cell to any other, and back.
    let named = |set: &CellSet<'_>| set.is_all() || !set.named().is_empty();
    let is_open = problem
        .has_only(set_of!(Starts, Ends, Length, Waypoints, Visiting, Wrap, Cylinder))
        && problem.window().area() > 1.0;
    let spec = problem.spec();
    let is_endless =
        is_open && problem.has_orthogonal_moves() && named(&spec.starts) && named(&spec.ends);
    if is_endless { Verdict::Infinite } else { Verdict::Unchecked }
}

/// Whether infinitely many walks fit. It fails if an objective grows without end.
pub(crate) fn has_endless_walks(problem: &Problem<'_>) -> Result<bool> {
    Ok(has_nearby_cycle(problem)? || walks(problem)?.lengths().max().is_none())
}
