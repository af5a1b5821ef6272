//! The DP on any graph of walks: each node passes its count on to its successors.

use num_bigint::BigUint;

use super::completions;
use super::rewind::rewind;
use crate::error::{Decline, Result};
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::limits::{Buffer, Pace};
use crate::numbers::Counts;
use crate::problem::{Context, Estimate, FAR, Graph, Problem, Walks};

pub(super) fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    // Each waypoint may add a copy of the cells.
    let setup = problem.graph_cost() * (1 + problem.waypoints().len()) as f64;
    if setup > context.cost_to_beat() && !problem.has(Feature::SelfAvoiding) {
        return Ok(Estimate::at_least(setup));
    }
    let walks = problem.exact_walks(context.budget())?.ok_or(Decline::Revisits)?;
    let (graph, most) = (walks.graph(), walks.lengths().limit() as f64);
    let (nodes, steps) = (graph.len() as f64, graph.steps().count() as f64);
    let growth = (steps / nodes.max(1.0)).max(1.0).log2();
    let words = if context.modulus().is_some() { 1.0 } else { 1.0 + most * growth / 64.0 };
    let addition = 1.5 + words / 2.0;
    let passes = if context.answer() == Answer::Visits { 4.0 } else { 1.0 };
    Ok(if walks.order().is_some() && context.answer() != Answer::ByLength {
        Estimate::new(setup.min(100.0 * steps) + passes * steps * addition)
            .with_method("a graph in topological order")
    } else {
        // Counts on a graph that is nearly a ring may grow far less than `growth` suggests.
        let least_memory = 16.0 * nodes * words.min(1.0 + words / 64.0);
        let time = setup.min(100.0 * steps)
            + passes * most * (steps * addition + if nodes > 0.0 { 20.0 } else { 0.0 });
        Estimate::new(time).with_memory(least_memory).with_method("a graph, step by step")
    })
}

pub(super) fn total(walks: &Walks, context: &Context<'_>) -> Result<BigUint> {
    let mut total = Counts::new(1, context.modulus(), context.budget())?;
    arrivals(walks, context, |_, count| total.add(0, count))?;
    Ok(total.get(0))
}

pub(super) fn by_end(walks: &Walks, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
    let mut ended = Counts::new(walks.graph().len(), context.modulus(), context.budget())?;
    arrivals(walks, context, |node, count| ended.add(node as usize, count))?;
    on_cells(walks.graph(), &ended)
}

/// The walks of each length up to `most`, whatever the least length. It stops early at the longest.
pub(super) fn by_length(walks: &Walks, most: u64, context: &Context<'_>) -> Result<Vec<BigUint>> {
    let graph = walks.graph();
    let (mut totals, mut len) = (Counts::new(0, context.modulus(), context.budget())?, 0);
    each_layer(graph, most, context, |_, layer| {
        len += 1;
        totals.resize(len)?;
        layer
            .iter()
            .filter(|&(node, _)| graph.is_end(node))
            .try_for_each(|(_, count)| totals.add(len - 1, count))
    })?;
    totals
        .to_numbers((0..len).map(|steps| ((), steps)))
        .map(|numbers| numbers.into_iter().map(|((), count)| count).collect())
}

/// A walk visits a node as often as it can be split there: the ways to arrive times the ways on.
pub(super) fn visits(walks: &Walks, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
    let (graph, modulus, budget) = (walks.graph(), context.modulus(), context.budget());
    let blank = || Counts::new(graph.len(), modulus, budget);
    let (mut visits, mut pace) = (blank()?, budget.pace());
    let mut note = |node: u32, arrivals: &[u64], onward: &Counts| {
        pace.tick(4 + arrivals.len() * onward.width())?;
        visits.add_product(node as usize, arrivals, onward.words(node as usize))
    };
    if let Some(order) = walks.order() {
        let onward = completions::in_order(walks, order, modulus, budget)?;
        in_order(graph, order, context, |node, arrivals| note(node, arrivals, &onward))?;
    } else if !graph.is_empty() {
        let (most, mut last) = (walks.lengths().limit(), blank()?);
        budget.afford(16 * u128::from(most.isqrt()) * graph.len() as u128)?;
        completions::step_back(walks, most, None, &mut last, budget)?;
        let mut front = Front::new(graph, context)?;
        let step = |left: u64, later: &Counts, ways: &mut Counts| {
            completions::step_back(walks, most - left, Some(later), ways, budget)
        };
        rewind(last, most, blank, step, |left, onward| {
            front.layer.iter().try_for_each(|(node, arrivals)| note(node, arrivals, onward))?;
            budget.progress(1.0 - left as f64 / (most as f64 + 1.0))?;
            front.advance()
        })?;
    }
    on_cells(graph, &visits)
}

fn on_cells(graph: &Graph, counts: &Counts) -> Result<Vec<(Pos, BigUint)>> {
    let reached = graph.nodes().filter(|&node| !counts.is_zero(node as usize));
    counts.to_numbers(reached.map(|node| (graph.pos(node), node as usize)))
}

/// Shows `note` each end with a number of walks that finish there, until all are accounted for.
fn arrivals(
    walks: &Walks,
    context: &Context<'_>,
    mut note: impl FnMut(u32, &[u64]) -> Result<()>,
) -> Result<()> {
    let (graph, lengths) = (walks.graph(), walks.lengths());
    let mut on_end = |node: u32, count: &[u64]| {
        if graph.is_end(node) { note(node, count) } else { Ok(()) }
    };
    match walks.order() {
        Some(order) => in_order(graph, order, context, on_end),
        None => each_layer(graph, lengths.limit(), context, |steps, layer| {
            layer
                .iter()
                .take_while(|_| lengths.contains(steps))
                .try_for_each(|(node, count)| on_end(node, count))
        }),
    }
}

/// Shows `note` each node with the number of walks that reach it. A node holds a counter only from
/// its first arrival until its own turn.
fn in_order(
    graph: &Graph,
    order: &[u32],
    context: &Context<'_>,
    mut note: impl FnMut(u32, &[u64]) -> Result<()>,
) -> Result<()> {
    let budget = context.budget();
    let mut counts = Counts::new(0, context.modulus(), budget)?;
    let (mut slots, mut spare) =
        (Buffer::filled(graph.len(), FAR, budget)?, Buffer::<u32>::new(budget));
    let mut made = 0;
    let mut slot_of = |node: u32, counts: &mut Counts, spare: &mut Buffer<u32>| -> Result<usize> {
        let slot = &mut slots[node as usize];
        if *slot == FAR {
            *slot = spare.pop().unwrap_or(made);
            made = made.max(*slot + 1);
            counts.resize(made as usize)?;
        }
        Ok(*slot as usize)
    };
    for &start in graph.starts() {
        let slot = slot_of(start, &mut counts, &mut spare)?;
        counts.add_one(slot)?;
    }
    let mut pace = budget.pace();
    for (done, &node) in order.iter().enumerate() {
        let from = slot_of(node, &mut counts, &mut spare)?;
        note(node, counts.words(from))?;
        for &next in graph.successors(node) {
            let to = slot_of(next, &mut counts, &mut spare)?;
            counts.add_within(to, from)?;
        }
        counts.set_zero(from);
        spare.push(from as u32)?;
        pace.tick((1 + graph.successors(node).len()) * counts.width())?;
        if done % 4096 == 0 {
            budget.progress(done as f64 / order.len() as f64)?;
        }
    }
    Ok(())
}

/// Shows `note` the layer after each number of steps up to `most`, while any walk is that long.
fn each_layer(
    graph: &Graph,
    most: u64,
    context: &Context<'_>,
    mut note: impl FnMut(u64, &Layer) -> Result<()>,
) -> Result<()> {
    let mut front = Front::new(graph, context)?;
    for steps in 0..=most {
        note(steps, &front.layer)?;
        if steps == most || front.layer.nodes.is_empty() {
            break;
        }
        front.advance()?;
        context.progress(steps as f64 / most as f64)?;
    }
    Ok(())
}

/// The nodes on which walks of one length stand, with how many on each.
struct Layer {
    nodes: Buffer<u32>,
    counts: Counts,
}

impl Layer {
    fn iter(&self) -> impl Iterator<Item = (u32, &[u64])> {
        self.nodes.iter().enumerate().map(|(index, &node)| (node, self.counts.words(index)))
    }
}

/// Makes each layer from the one before.
struct Front<'g> {
    graph: &'g Graph,
    layer: Layer,
    next: Layer,
    /// Each node's index in the next layer, while that is being made.
    slots: Buffer<u32>,
    pace: Pace,
}

impl<'g> Front<'g> {
    fn new(graph: &'g Graph, context: &Context<'_>) -> Result<Self> {
        let budget = context.budget();
        let layer_of = |nodes: &[u32]| -> Result<Layer> {
            let counts = Counts::new(nodes.len(), context.modulus(), budget)?;
            Ok(Layer { nodes: Buffer::collect(nodes.iter().copied(), budget)?, counts })
        };
        let (mut layer, next) = (layer_of(graph.starts())?, layer_of(&[])?);
        (0..layer.nodes.len()).try_for_each(|index| layer.counts.add_one(index))?;
        Ok(Self {
            graph,
            layer,
            next,
            slots: Buffer::filled(graph.len(), FAR, budget)?,
            pace: budget.pace(),
        })
    }

    fn advance(&mut self) -> Result<()> {
        let Self { graph, layer, next, slots, pace } = self;
        next.nodes.clear();
        next.counts.resize(0)?;
        for (node, count) in layer.iter() {
            pace.tick((1 + graph.successors(node).len()) * count.len())?;
            for &to in graph.successors(node) {
                let slot = &mut slots[to as usize];
                if *slot == FAR {
                    *slot = next.nodes.len() as u32;
                    next.nodes.push(to)?;
                    next.counts.push_zero()?;
                }
                next.counts.add(*slot as usize, count)?;
            }
        }
        next.nodes.iter().for_each(|&node| slots[node as usize] = FAR);
        std::mem::swap(layer, next);
        Ok(())
    }
}
