//! Propagators, which prune a path well before it breaks a rule, and the forms that they stand for.

mod closing;
mod interface;
mod masks;
mod quotas;
mod required;
mod schedule;
mod waypoints;

pub(super) use interface::{Propagator, Remainder};
pub(super) use masks::{Masks, bits_of, members};
pub(super) use schedule::{Given, Schedule};

use super::space::Space;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::Problem;
use crate::rules::{Form, RuleSet};
use closing::Closing;
use quotas::Quotas;
use required::Required;
use waypoints::Waypoints;

/// The propagators for a self-avoiding problem. It removes from `rules` just those that they
/// enforce, and narrows the starts and lengths of `space`.
pub(super) fn take_from(
    rules: &mut RuleSet<'_>,
    problem: &Problem<'_>,
    space: &mut Space,
) -> Result<Vec<Box<dyn Propagator>>> {
    // The graph has one node on each cell, so a cell's number is its node.
    let mut cells = Interner::new();
    for node in space.graph.nodes().take_while(|_| !rules.is_empty()) {
        cells.intern(space.graph.pos(node))?;
    }
    // Every cell that must be visited is there, or else the graph is empty.
    let nodes = |list: &[Pos]| Buffer::collect(list.iter().filter_map(|pos| cells.find(pos)));

    let mut list: Vec<Box<dyn Propagator>> = Vec::new();
    let (mut given, mut sequences, mut required) = (Given::default(), Vec::new(), Buffer::new());
    let mut take = |form: Form<'_>| {
        match form {
            Form::InOrder(cells) if !space.closed => sequences.push(nodes(cells)?),
            Form::Visits(cells) => required.extend_from_slice(&nodes(cells)?)?,
            Form::EdgeCounts(quotas) => {
                list.push(Box::new(Quotas::new(quotas, &cells, problem, space)?))
            }
            Form::CellsAtSteps(at) => return given.add_cells(at, &cells, space),
            Form::DirectionsAtSteps(at) => return given.add_directions(at, problem, space),
            _ => return Ok(false),
        }
        Ok(true)
    };
    let mut outcome = Ok(true);
    rules.retain(|rule| {
        outcome = outcome.clone().and_then(|_| rule.form().map_or(Ok(false), &mut take));
        outcome != Ok(true)
    });
    outcome?;

    if let Some(last) = given.last() {
        list.push(Box::new(Schedule::new(last, given, space)?));
    }
    // One node is in order by itself, and as a waypoint it bounds the length.
    if sequences.is_empty() && !required.is_empty() && !space.covers_all() {
        sequences.push(Buffer::collect([required[0]])?);
    }
    for sequence in sequences {
        let waypoints = Waypoints::new(sequence, space)?;
        required.extend_from_slice(&waypoints.nodes)?;
        list.push(Box::new(waypoints));
    }
    if !required.is_empty() || space.covers_all() {
        list.push(Box::new(Required::new(&required, space)?));
    }
    if space.closed {
        list.push(Box::new(Closing::new(&space.graph)));
    }
    Ok(list)
}
