//! Steps with no cycle, such as those to a greater number, in the order of Kahn's method.
//!
//! One pass counts the steps into each node. A second takes the steps out of a node once all of those
//! have been taken. It finds the steps anew, which is quicker than storing them. If nodes are left over,
//! they lie on a cycle or behind one, and it declines.

use super::super::layered::{UNSUITED, likely_states, value_cost};
use super::super::pass::{Ends, Pass};
use crate::analysis::{has_nearby_cycle, likely_moves};
use crate::answer::Answer;
use crate::batch::Node;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits::{self, Buffer, Scratch};
use crate::problem::{Expander, Problem};
use crate::rules::{Automata, Objective};
use crate::transfer::Link;
use crate::values::{Steps, Values};

pub(crate) const TOPOLOGICAL: Pass = Pass {
    takes: set_of!(; Features::STEPS, Features::RULES, Features::OBJECTIVES),
    estimate,
    threshold: |problem| 20.0 * problem.window().area(),
    finds_shortest: false,
    notes_passing: false,
    run,
};

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    // Best first needs no look at what lies beyond the ends.
    let is_settled = problem.spec().objectives.first().is_some_and(Objective::only_worsens);
    let may_be_acyclic =
        problem.is_acyclic() || problem.has_rules() || !problem.has_two_way_steps();
    if is_settled
        || !may_be_acyclic
        || context.answer() == Answer::ByLength
        || problem.walk_graph.value().is_some()
        || !problem.is_acyclic() && has_nearby_cycle(problem)?
    {
        return Err(UNSUITED.into());
    }
    let (area, moves) = (problem.window().area(), likely_moves(problem));
    // A rule that keeps walks from coming back mostly keeps them short too.
    let steps = area.sqrt().min(if problem.is_acyclic() { f64::INFINITY } else { 64.0 });
    let each = 4.0 + value_cost(problem, context, steps, moves) / 2.0;
    Ok(Estimate::new(1800.0 + area * likely_states(problem) * (8.0 + moves * each))
        .with_memory(if problem.spec().starts.is_all() { 4.0 * area } else { 0.0 })
        .with_method("a sweep in topological order"))
}

/// Shows `visit` the starts, some at a time, and then each batch of the nodes that it has put on the
/// stack, with their steps found. Emptying the stack first keeps the work in one part of the board.
fn traverse(
    expander: &mut Expander<'_, '_>,
    problem: &Problem<'_>,
    mut visit: impl FnMut(&mut Expander<'_, '_>, &[Node], bool, &mut Scratch<Node>) -> Result<()>,
) -> Result<()> {
    let (mut stack, mut sources) = (Scratch::default(), Scratch::default());
    expander.each_start(problem.window(), |expander, starts| {
        visit(expander, starts, true, &mut stack)?;
        while !stack.is_empty() {
            let rest = stack.len().saturating_sub(expander.batch_len);
            sources.reuse(stack.len() - rest)?.copy_from_slice(&stack[rest..]);
            stack.truncate(rest);
            expander.expand(&sources)?;
            visit(expander, &sources, false, &mut stack)?;
        }
        Ok(true)
    })
}

/// For each node, the steps into it, and one more if it is a start.
fn entries(expander: &mut Expander<'_, '_>, problem: &Problem<'_>) -> Result<Buffer<u32>> {
    let mut entries = Buffer::<u32>::new();
    traverse(expander, problem, |expander, sources, are_starts, stack| {
        entries.extend_to(expander.len(), 0)?;
        let entries = &mut *entries;
        let mut enter = |node: Node| {
            entries[node.number as usize] += 1;
            (node, entries[node.number as usize] == 1)
        };
        match are_starts {
            true => stack.extend_if(sources.iter().copied().map(enter)),
            false => stack.extend_if(expander.exits.iter().map(|exit| enter(exit.node()))),
        }
    })?;
    Ok(entries)
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let mut automata = Automata::new(&problem.spec().rules)?;
    let mut expander = Expander::new(problem, &mut automata, problem.listed_starts().is_none())?;
    let mut waiting = expander.entries()?.map_or_else(|| entries(&mut expander, problem), Ok)?;
    let nodes = waiting.iter().filter(|&&entries| entries > 0).count();
    values.resize(expander.len())?;
    let (mut slots, mut links, mut done) = (Scratch::default(), Scratch::default(), 0);
    traverse(&mut expander, problem, |expander, sources, are_starts, stack| {
        // Only a closure that has changed its mind leads to a node that was not counted.
        if expander.len() > waiting.len() {
            return Err(UNSUITED.into());
        }
        let waiting = &mut *waiting;
        let mut enter = |node: Node| {
            waiting[node.number as usize] = waiting[node.number as usize].wrapping_sub(1);
            (node, waiting[node.number as usize] == 0)
        };
        if are_starts {
            slots.refill(sources.iter().map(|node| node.number))?;
            values.start(&slots, &|place| sources[place].pos)?;
            return stack.extend_if(sources.iter().copied().map(enter));
        }
        links.refill(expander.exits.iter().enumerate().map(|(label, exit)| Link {
            from: sources[exit.source()].number,
            to: exit.number,
            label: label as u32,
        }))?;
        values.load(Steps::Batch(expander.batch(sources), expander.automata))?;
        values.carry(&links)?;
        for node in sources {
            if let Some(key) = expander.ending(node)? {
                ends.push(problem, node.number as usize, (node.pos, 0, key))?;
            }
        }
        ends.flush(values)?;
        done += sources.len();
        limits::report(done as f64 / nodes as f64);
        stack.extend_if(expander.exits.iter().map(|exit| enter(exit.node())))
    })?;
    if done == nodes { Ok(()) } else { Err(UNSUITED.into()) }
}
