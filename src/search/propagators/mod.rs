//! Propagators, which prune a path well before it breaks a rule.
//!
//! To add one, implement [`Propagator`] in a file of its own, and give it its [`Form`] in
//! [`take_from`]. A rule that gets no propagator there runs as its automaton.

mod induced;
mod interface;
mod masks;
mod quotas;
mod required;
mod schedule;
mod trail;
mod turns;

pub(super) use interface::{Propagator, Remainder};
pub(super) use masks::{Masks, bits_of};
pub(super) use trail::Trail;
use turns::Turns;

use super::space::Space;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::Problem;
use crate::rules::{Form, RuleSet};
use induced::Induced;
use quotas::Quotas;
use required::Required;
use schedule::Schedule;

/// The propagators for a self-avoiding problem. It removes from `rules` just those that they
/// enforce, and narrows the starts and lengths of `space`.
pub(super) fn take_from(
    rules: &mut RuleSet<'_>,
    problem: &Problem<'_>,
    space: &mut Space,
) -> Result<Vec<Box<dyn Propagator>>> {
    // The graph has one node on each cell, so a cell's number is its node.
    let cells = if rules.is_empty() { Interner::new() } else { space.graph.cells()? };
    // Every cell that must be visited is there, or else the graph is empty.
    let nodes = |list: &[Pos]| Buffer::collect(list.iter().filter_map(|pos| cells.find(pos)));

    let mut list: Vec<Box<dyn Propagator>> = Vec::new();
    if problem.has(Feature::Induced) {
        list.push(Box::new(Induced::new(problem, space)?));
    }
    let (mut given, mut waypoints, mut others) = (Buffer::new(), Buffer::new(), Buffer::new());
    let mut take = |form: Form<'_>| {
        match form {
            Form::InOrder(cells) if waypoints.is_empty() && !space.closed => {
                waypoints = nodes(cells)?
            }
            Form::Visits(cells) => others.extend_from_slice(&nodes(cells)?)?,
            Form::Quotas(quotas) if !form.counts_turns() => {
                list.push(Box::new(Quotas::new(quotas, &cells, problem, space)?))
            }
            Form::TurnCount(turns) if problem.plain_offsets().is_some() && space.jumps == 0 => {
                list.push(Box::new(Turns::new(turns, space)?))
            }
            Form::CellsAtSteps(at) if Schedule::can_hold(at, space) => {
                at.iter().try_for_each(|&(step, it)| given.push((step as u32, (Some(it), None))))?
            }
            Form::DirectionsAtSteps(at) if Schedule::can_hold(at, space) => {
                at.iter().try_for_each(|&(step, it)| given.push((step as u32, (None, Some(it)))))?
            }
            _ => return Ok(false),
        }
        Ok(true)
    };
    let mut outcome: Result<bool> = Ok(true);
    rules.retain(|rule| {
        outcome = outcome.clone().and_then(|_| rule.form().map_or(Ok(false), &mut take));
        outcome != Ok(true)
    });
    outcome?;

    if let Some(schedule) = Schedule::new(&given, problem, space)? {
        list.push(Box::new(schedule));
    }
    if !waypoints.is_empty() || !others.is_empty() || space.covers_all() {
        list.push(Box::new(Required::new(waypoints, &others, space)?));
    }
    Ok(list)
}
