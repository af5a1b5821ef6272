//! Checking that no rule tells the two ways round a cycle apart.
//!
//! A cycle counts once, and counters follow it one way round. That is right only if the other way
//! has the same steps, passes the same tests, and has the same cost and weight.

use std::cell::Cell;
use std::collections::VecDeque;

use super::cell_graph;
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::Step;
use crate::graph::{FAR, Graph, breadth_first};
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::{Form, Measure};

/// Fails if a step of the board cannot be taken backwards.
pub(crate) fn check_steps(problem: &Problem<'_>) -> Result<()> {
    if problem.has_two_way_steps() {
        return Ok(());
    }
    let [mut there, mut back] = [(); 2].map(|()| Stepper::new(problem.shared_spec()));
    problem.terrain().scan_all(|from| {
        for step in there.steps_from(from)? {
            let is_step = problem.is_passable(step.to) && problem.spec().allows_step(step);
            if is_step && back.allowed_step(step.to, from)?.is_none() {
                return Err(Error::OneWayStep { from, to: step.to });
            }
        }
        Ok(true)
    })
}

/// Fails if the problem is about undirected cycles, and a turn, a test on passing or a cost differs by the way
/// round.
pub(crate) fn check_cycle_rules(problem: &Problem<'_>) -> Result<()> {
    if !problem.has_undirected_cycles() {
        return Ok(());
    }
    check_passing(problem)?;
    let total = |costs: Vec<u64>| costs.into_iter().map(u128::from).sum::<u128>();
    for objective in &problem.spec().objectives {
        if let Measure::Cost(cost) = &objective.measure {
            let rule = if objective.maximises { "the score" } else { "the cost" };
            let comparison = Comparison { equal: &u64::eq, agree: &|a, b| total(a) == total(b) };
            check_cycle_totals(problem, rule, &|step| Ok(Some(cost.of(step))), comparison)?;
        }
    }
    Ok(())
}

fn check_passing(problem: &Problem<'_>) -> Result<()> {
    // Going back by uniform moves reverses every direction, and so keeps the turns.
    let forms = || problem.spec().rules.forms();
    let checks_turns = problem.has(Feature::VariableMoves) && forms().any(Form::counts_turns);
    if !checks_turns && !forms().any(|form| matches!(form, Form::Passing(_))) {
        return Ok(());
    }
    let (graph, spec) = (cell_graph(problem)?, problem.spec());
    let [mut there, mut back] = [(); 2].map(|()| Stepper::new(problem.shared_spec()));
    // For each neighbour of a cell, the step from it and the step to it.
    let mut sides = Buffer::new();
    for node in graph.nodes() {
        sides.clear();
        for &next in graph.successors(node) {
            if next != node && graph.has_step(next, node) {
                let (cell, next) = (graph.pos(node), graph.pos(next));
                sides.push((back.step(next, cell)?, there.step(cell, next)?))?;
            }
        }
        for (index, &(into, back_out)) in sides.iter().enumerate() {
            tick(8 * index)?;
            for &(back_into, out) in &sides[..index] {
                let turns =
                    [into.direction != out.direction, back_into.direction != back_out.direction];
                let rule = if checks_turns && turns[0] != turns[1] {
                    "whether it turns"
                } else if spec.rules.allows_passing(into, out)?
                    != spec.rules.allows_passing(back_into, back_out)?
                {
                    "`pass_if`"
                } else {
                    continue;
                };
                return Err(Error::OneWayCycle { rule, cells: vec![into.from, into.to, out.to] });
            }
        }
    }
    Ok(())
}

/// How to tell whether two lists of terms, or of factors, come to the same.
pub(crate) struct Comparison<'c, V> {
    pub(crate) equal: &'c dyn Fn(&V, &V) -> bool,
    /// It sees only the values that the other list does not have too.
    pub(crate) agree: &'c dyn Fn(Vec<V>, Vec<V>) -> bool,
}

impl<V> Comparison<'_, V> {
    /// Equal values are cancelled first. They then add no rounding, and cannot hide a difference in
    /// the rest, as an infinite factor would.
    fn holds(&self, one: Vec<V>, mut other: VecDeque<V>) -> Result<bool> {
        let mut rest = Vec::new();
        for value in one {
            let place = other.iter().position(|it| (self.equal)(&value, it));
            tick(1 + place.unwrap_or(other.len()))?;
            if place.and_then(|place| other.remove(place)).is_none() {
                rest.push(value);
            }
        }
        Ok(rest.is_empty() || (self.agree)(rest, other.into()))
    }
}

/// Fails if the values of the steps round some cycle of the board do not come to the same as those
/// of the way back. They are the terms of a sum, or the factors of a product, where `None` is a
/// factor of 0.
///
/// Single steps may well differ, as they do if each costs the cell that it enters. So the edges are
/// added one by one, and each is tested on a shortest cycle that it closes with those before it.
/// These cycles are a basis: every other is a combination of them, and agrees if they do.
pub(crate) fn check_cycle_totals<V: Clone>(
    problem: &Problem<'_>,
    rule: &'static str,
    value: &dyn Fn(Step) -> Result<Option<V>>,
    comparison: Comparison<'_, V>,
) -> Result<()> {
    let graph = cell_graph(problem)?;
    let mut stepper = Stepper::new(problem.shared_spec());
    let mut values = Buffer::with_capacity(graph.steps().items().len())?;
    for (from, to) in graph.steps().pairs() {
        tick(8)?;
        values.push(value(stepper.step(graph.pos(from), graph.pos(to))?)?)?;
    }
    let value = |from: u32, to: u32| values[graph.step_between(from, to)?].as_ref();
    let refuse = |cycle: Vec<u32>| {
        // A step with no way back is the plainer cause.
        check_steps(problem)?;
        let cells = cycle.iter().chain(cycle.first()).map(|&node| graph.pos(node)).collect();
        Err(Error::OneWayCycle { rule, cells })
    };
    let parents = &mut *Buffer::filled(graph.len(), FAR)?;
    let mut components = Buffer::collect(graph.nodes())?;
    for (from, to) in graph.steps().pairs().filter(|&(from, to)| value(from, to).is_some()) {
        if value(to, from).is_none() {
            // The way back over this step gives 0, so every cycle through it must give 0 too.
            let is_entered = graph.successors(from).iter().any(|&it| value(it, from).is_some());
            let is_open = |a, b| value(a, b).is_some();
            if is_entered && let Some(cycle) = shortest_route(graph, parents, [to, from], is_open)?
            {
                return refuse(cycle);
            }
        } else if to < from {
            let [one, other] = [from, to].map(|node| root(&mut components, node));
            if one != other {
                components[one.max(other) as usize] = one.min(other);
                continue;
            }
            let is_earlier = |a: u32, b: u32| {
                let (high, low) = (a.max(b), a.min(b));
                (high < from || high == from && graph.pos(low) < graph.pos(to))
                    && value(a, b).is_some()
                    && value(b, a).is_some()
            };
            let Some(cycle) = shortest_route(graph, parents, [from, to], is_earlier)? else {
                continue;
            };
            let edges = cycle.iter().zip(cycle[1..].iter().chain(cycle.first()));
            let there = edges.clone().filter_map(|(&a, &b)| value(a, b).cloned()).collect();
            let back = edges.filter_map(|(&a, &b)| value(b, a).cloned()).collect();
            if !comparison.holds(there, back)? {
                return refuse(cycle);
            }
        }
    }
    Ok(())
}

/// The component of a node in a union-find forest. The way to it is halved for next time.
fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

/// The nodes of a shortest route over the steps that `is_open` allows, if there is one. `parents` has
/// [`FAR`] for each node, before and after, so that a search costs only the nodes that it reaches.
fn shortest_route(
    graph: &Graph,
    parents: &mut [u32],
    [first, last]: [u32; 2],
    is_open: impl Fn(u32, u32) -> bool,
) -> Result<Option<Vec<u32>>> {
    let (mut reached, is_found) = (Buffer::filled(1, first)?, Cell::new(first == last));
    parents[first as usize] = first;
    let neighbours = |node| if is_found.get() { &[] } else { graph.successors(node) };
    breadth_first(
        &mut reached,
        |node| neighbours(node).iter().copied(),
        |from, to| {
            let is_new = parents[to as usize] == FAR && is_open(from, to);
            if is_new {
                parents[to as usize] = from;
                is_found.set(is_found.get() || to == last);
            }
            is_new
        },
    )?;
    tick(8 * reached.len())?;
    let before = |&node: &u32| (node != first).then(|| parents[node as usize]);
    let mut route = Vec::from_iter(std::iter::successors(is_found.get().then_some(last), before));
    route.reverse();
    reached.iter().for_each(|&node| parents[node as usize] = FAR);
    Ok(is_found.get().then_some(route))
}
