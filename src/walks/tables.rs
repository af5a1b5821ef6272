//! Reading each kind of answer off a graph of walks.

use std::sync::Arc;

use super::completions::Completions;
use super::systems::{OnGraph, system};
use super::uses::{Used, uses};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Listing, Solution};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::graph::{Graph, Walks};
use crate::lengths::Lengths;
use crate::numbers::{Counts, Numbers};
use crate::transfer::{System, tally};

/// What [`solve_on_graph`] costs.
pub(crate) fn estimate_on_graph(walks: &Walks, context: &Context<'_>) -> Estimate {
    let (graph, most) = (walks.graph(), walks.lengths().limit() as f64);
    let (nodes, steps) = (graph.len() as f64, graph.steps().count() as f64);
    let growth = (steps / nodes.max(1.0)).max(1.0).log2();
    let words = if context.modulus().is_some() { 1.0 } else { 1.0 + most * growth / 64.0 };
    let link = 3.0 + words / 2.0;
    let passes =
        if matches!(context.answer(), Answer::Visits | Answer::StepUses) { 4.0 } else { 1.0 };
    if matches!(context.answer(), Answer::Optimum | Answer::AnyPath)
        || context.cap() == Some(1) && context.answer() == Answer::Total
    {
        return Estimate::new(10.0 * steps).with_method("a search of a graph");
    }
    if walks.order().is_some() {
        let spans = graph.starts().iter().map(|&start| walks.steps_left(start).count());
        let lengths = match walks.all_fit() && context.answer() != Answer::ByLength {
            true => 1.0,
            false if graph.starts().len() == 1 => (spans.sum::<usize>() as f64 / 4.0).max(2.0),
            false => (most / 4.0).max(2.0),
        };
        return Estimate::new(steps * (10.0 + passes * lengths * link))
            .with_method("a graph in topological order");
    }
    if context.cap().is_some() && context.answer() == Answer::Total {
        // Capped counts mostly repeat soon after the walks have spread over the graph.
        let time = |layers: f64| layers.min(most + 1.0) * (3.0 * steps + 20.0);
        return Estimate::new(time(most + 1.0))
            .with_method("capped counts on a graph")
            .guessed(time(64.0 + 2.0 * nodes.sqrt()));
    }
    // Counts on a graph that is nearly a ring may grow far less than `growth` suggests.
    Estimate::new(passes * most * (steps * link + 60.0))
        .with_memory(16.0 * nodes * words.min(1.0 + words / 64.0))
        .with_method("a graph, step by step")
}

pub(crate) fn solve_on_graph<'a>(
    walks: &Arc<Walks>,
    context: &Context<'_>,
) -> Result<Solution<'a>> {
    let (graph, lengths) = (walks.graph(), walks.lengths());
    if graph.is_empty() || lengths.is_empty() {
        return Ok(Solution::Nothing);
    }
    let in_one_pass = || read_off(&mut *system(walks, lengths, false)?, graph, lengths, context);
    let cell = |node: usize| graph.pos(node as u32);
    Ok(match context.answer() {
        Answer::Total => match context.cap() {
            Some(cap) if cap <= 1 || walks.order().is_none() => {
                Solution::Count(graph.count_up_to(lengths, cap)?.into())
            }
            _ => in_one_pass()?,
        },
        Answer::AnyPath => single_path(graph, lengths)?,
        Answer::ByLength => Solution::Table(by_length(walks, lengths, context)?),
        Answer::ByEnd | Answer::ByState => in_one_pass()?,
        Answer::Optimum => {
            walks.optima.first().map_or(Solution::Nothing, |best| Solution::Optimum(best.1))
        }
        Answer::OptimaByEnd => {
            let optimum = |pos| walks.optima[walks.optima.partition_point(|best| best.0 < pos)];
            let mut system = system(walks, lengths, false)?;
            let counts = tally(&mut *system, context.modulus(), |end, _| end.place as usize)?;
            Solution::Optima(counts.to_numbers(|node| optimum(cell(node)))?)
        }
        Answer::Visits => Solution::Cells(uses(walks, Used::Nodes, context)?.to_numbers(cell)?),
        Answer::StepUses => Solution::Steps(by_step(graph, &uses(walks, Used::Steps, context)?)?),
        Answer::ByWidth | Answer::GeneratingFunction | Answer::Paths | Answer::UpTo => {
            return Err(Decline::Answer(context.answer()).into());
        }
        Answer::Weights | Answer::WeightsByEnd => {
            Solution::Transfer(Box::new(OnGraph(Arc::clone(walks))))
        }
        Answer::Numbered | Answer::Samples => {
            Solution::Numbering(Box::new(Completions::new(walks)?))
        }
    })
}

/// The total, or the table by length, end or state, of a system whose ends are nodes of `graph`.
pub(super) fn read_off<'a>(
    system: &mut dyn System,
    graph: &Graph,
    lengths: Lengths,
    context: &Context<'_>,
) -> Result<Solution<'a>> {
    let (answer, least) = (context.answer(), lengths.min());
    let table = tally(system, context.modulus(), |end, steps| match answer {
        Answer::ByLength => (steps - least) as usize,
        Answer::ByEnd => end.place as usize,
        Answer::ByState => graph.key(end.place).unwrap_or(0) as usize,
        _ => 0,
    })?;
    Ok(match answer {
        Answer::ByLength => Solution::Table(table.to_numbers(|more| least + more as u64)?),
        Answer::ByEnd => Solution::Cells(table.to_numbers(|node| graph.pos(node as u32))?),
        Answer::ByState => Solution::Table(table.to_numbers(|key| key as u64)?),
        _ => Solution::Count(table.get(0)),
    })
}

/// A count for each step of `graph`, keyed by its two cells.
pub(super) fn by_step(graph: &Graph, counts: &Counts) -> Result<Numbers<(Pos, Pos)>> {
    let mut table = Numbers::new();
    for (step, (from, to)) in graph.steps().pairs().enumerate() {
        table.push((graph.pos(from), graph.pos(to)), counts.words(step))?;
    }
    Ok(table)
}

/// One walk of a graph, if it has any of these lengths.
pub(super) fn single_path<'a>(graph: &Graph, lengths: Lengths) -> Result<Solution<'a>> {
    struct OnePath(Vec<Pos>, bool);
    impl Listing for OnePath {
        fn advance(&mut self) -> Result<bool> {
            Ok(std::mem::take(&mut self.1))
        }

        fn path(&self) -> &[Pos] {
            &self.0
        }
    }
    let path = graph.any_walk(lengths)?;
    Ok(path.map_or(Solution::Nothing, |path| Solution::Paths(Box::new(OnePath(path, true)))))
}

/// The walks of each of `lengths`, which need not be their own.
pub(super) fn by_length(
    walks: &Walks,
    lengths: Lengths,
    context: &Context<'_>,
) -> Result<Numbers<u64>> {
    let least = lengths.min();
    let mut system = system(walks, lengths, true)?;
    let counts = tally(&mut *system, context.modulus(), |_, steps| (steps - least) as usize)?;
    counts.to_numbers(|more| least + more as u64)
}
