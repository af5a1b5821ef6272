//! The stencil on the nodes of a graph, which takes any moves and rules.

use std::sync::Arc;

use num_traits::{One, Zero};

use super::arrangement::{Arrangement, Kind};
use super::pass;
use super::strips::Strips;
use crate::analysis::{cell_graph, walks};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, Weighable};
use crate::error::{Decline, Result};
use crate::feature::{Features, set_of};
use crate::geometry::Pos;
use crate::graph::Walks;
use crate::kernels::{self, Diagonal, Weights};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::problem::Problem;
use crate::transfer::Weighted;
use crate::walks::layered::{NAME, graph_threshold, require_words};

pub(crate) struct StencilOnGraph;

impl Counter for StencilOnGraph {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length; Features::STEPS, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[Total, ByLength, ByEnd, Visits, ByState, StepUses, Weights, WeightsByEnd]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        use Answer::*;
        if problem.walk_graph.is_made() && !spells(problem, context) {
            return 0.0;
        }
        let is_flat = matches!(context.answer(), Total | ByLength | ByEnd | Visits);
        graph_threshold(problem, is_flat && problem.lengths().max().is_some())
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if context.weights.are_on_heap {
            return Err(Decline::Answer(context.answer()).into());
        }
        let (strips, lengths) = lay_out(problem, context)?;
        let words = if spells(problem, context) { problem.spec().rules.iter().count() } else { 0 };
        let estimate = strips.load(words)?.estimate(problem, lengths.limit(), context);
        Ok(estimate.with_method("a vector stencil on a graph"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        if is_weighed(context) {
            return Ok(Box::new(Arc::clone(walks(problem)?)));
        }
        let (strips, lengths) = lay_out(problem, context)?;
        let words = spells(problem, context).then_some(&problem.spec().rules);
        pass::start(Box::new(strips), words, lengths, context.modulus())
    }
}

fn is_weighed(context: &Context<'_>) -> bool {
    matches!(context.answer(), Answer::Weights | Answer::WeightsByEnd)
}

/// Whether the rules are words, to be looked at in each step. A word's state is the number of steps,
/// so it then needs no nodes of its own, which would take several times as long.
fn spells(problem: &Problem<'_>, context: &Context<'_>) -> bool {
    problem.has_rules() && require_words(problem).is_ok() && !is_weighed(context)
}

/// The nodes in strips, and the lengths. It declines where a stencil is of no use.
fn lay_out<'p>(problem: &'p Problem<'_>, context: &Context<'_>) -> Result<(Strips<'p>, Lengths)> {
    const ONE_PASS: Decline = Decline::Length("lengths that take more than one pass");
    /// Laying the nodes out costs as much as so many steps on the graph itself.
    const FEWEST_STEPS: u64 = 6;
    let is_by_length = context.answer() == Answer::ByLength;
    let walks = match problem.lengths().max() {
        None if !is_by_length => return Err(ONE_PASS.into()),
        _ if spells(problem, context) => None,
        Some(..FEWEST_STEPS) => return Err(Decline::Length("more steps").into()),
        _ => Some(&**walks(problem)?),
    };
    let (graph, lengths) = match walks {
        Some(walks) if walks.all_fit() && !is_by_length => return Err(ONE_PASS.into()),
        Some(walks) => (walks.graph(), walks.lengths()),
        None => (&**cell_graph(problem)?, problem.lengths()),
    };
    if graph.is_empty() || lengths.is_empty() || lengths.max().is_none() {
        return Err(ONE_PASS.into());
    }
    Ok((Strips::of(problem, graph)?, lengths))
}

/// Only the caller knows the type of the weights, so it calls [`weigh_on_vectors`].
impl<'a> Job<'a> for Arc<Walks> {
    fn weighable(&mut self) -> Result<Weighable<'a>> {
        Ok(Weighable::Walks(Arc::clone(self)))
    }
}

/// Shows `note` the sum of the weights of the walks to each end node, with its cell. `weight` is
/// asked once for each step of the graph, in their order. `are_equal` may always say `false`.
pub(crate) fn weigh_on_vectors<W: Zero + One + Clone>(
    problem: &Problem<'_>,
    walks: &Walks,
    mut weight: impl FnMut(Pos, Pos) -> Result<W>,
    are_equal: impl Fn(&W, &W) -> bool,
    mut note: impl FnMut(Pos, W),
) -> Result<()> {
    let (graph, lengths) = (walks.graph(), walks.lengths());
    let strips = Strips::of(problem, graph)?;
    let (mut stencil, gates) = strips.gated(false, Strips::WEIGHTED_LANES)?;
    let starts = strips.flags(Kind::Starts, &|_, _| {})?;
    let zeros = |len| Buffer::filled(len, W::zero());
    let mut weights =
        Weights { of_gates: zeros(stencil.gates.len())?, of_entries: zeros(starts.len())? };
    // Many weights depend only on the cell entered, and a strip of those is multiplied once.
    for strip in stencil.strips.iter_mut() {
        let diagonals = &stencil.diagonals[strip.diagonals.clone()];
        let is_idle =
            |it: &Diagonal| strips.is_idle(&stencil.gates[it.gate..], &strip.entries, it.shift);
        strip.whole = if diagonals.iter().all(is_idle) { diagonals.len() } else { 0 };
    }
    let mut is_set = Buffer::filled(starts.len(), false)?;
    for ((from, to), &gate) in graph.steps().pairs().zip(gates.iter()) {
        let (weight, (entry, strip)) = (weight(graph.pos(from), graph.pos(to))?, strips.place(to));
        if !std::mem::replace(&mut is_set[entry], true) {
            weights.of_entries[entry] = weight.clone();
        } else if !are_equal(&weights.of_entries[entry], &weight) {
            stencil.strips[strip].whole = 0;
        }
        weights.of_gates[gate as usize] = weight;
    }
    let most = lengths.limit();
    let sums = kernels::weigh(&stencil, &weights, &starts, most, most - lengths.min())?;
    strips.each(Kind::Ends, &mut |pos, entry| {
        note(pos, sums[entry].clone());
        tick(Weighted::<W>::WORK)
    })
}
