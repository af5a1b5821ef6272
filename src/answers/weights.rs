//! Sums of products of weights, over any number type.

use num_traits::{One, Zero};

use crate::counters::enumerate::{Course, Walker};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer};
use crate::problem::{Context, Problem, Walks};

/// An operation on the user's numbers is taken to be this much work.
const WORK: usize = 256;

/// The sum over the paths of the product of their steps' weights, first step leftmost.
pub(crate) fn weighted_sum<W: Zero + One + Clone>(
    problem: &Problem<'_>,
    context: &Context<'_>,
    weight: impl Fn(Pos, Pos) -> W,
) -> Result<W> {
    let budget = context.budget();
    if problem.verdict(context)?.is_some() {
        return Ok(W::zero());
    }
    match problem.exact_walks(budget)? {
        Some(walks) => over_walks(walks, budget, weight),
        None => path_by_path(problem, budget, weight),
    }
}

/// The layered DP, with a multiplication on each step.
fn over_walks<W: Zero + One + Clone>(
    walks: &Walks,
    budget: &Budget,
    weight: impl Fn(Pos, Pos) -> W,
) -> Result<W> {
    let (graph, lengths, mut pace) = (walks.graph(), walks.lengths(), budget.pace());
    let weights = graph.steps().pairs().map(|(from, to)| weight(graph.pos(from), graph.pos(to)));
    let weights = Buffer::collect(weights, budget)?;
    let mut total = W::zero();
    // Passes the sum on `node` to its successors in `sums`, and to the total if walks may stop.
    let mut pass_on = |node: u32, sum: W, may_stop: bool, may_go: bool, sums: &mut [Option<W>]| {
        for step in graph.steps().numbers(node).filter(|_| may_go) {
            let (slot, term) = (
                &mut sums[graph.steps().target(step) as usize],
                sum.clone() * weights[step].clone(),
            );
            *slot = Some(match slot.take() {
                Some(earlier) => earlier + term,
                None => term,
            });
        }
        if may_stop && graph.is_end(node) {
            total = std::mem::replace(&mut total, W::zero()) + sum;
        }
        pace.tick(WORK)
    };

    let mut sums = Buffer::filled(graph.len(), None, budget)?;
    graph.starts().iter().for_each(|&start| sums[start as usize] = Some(W::one()));
    if let Some(order) = walks.order() {
        for &node in order {
            if let Some(sum) = sums[node as usize].take() {
                pass_on(node, sum, true, true, &mut sums)?;
            }
        }
        return Ok(total);
    }
    let mut next = Buffer::filled(graph.len(), None, budget)?;
    for steps in (0..=lengths.limit()).take_while(|_| !graph.is_empty()) {
        for node in graph.nodes() {
            if let Some(sum) = sums[node as usize].take() {
                pass_on(node, sum, lengths.contains(steps), steps < lengths.limit(), &mut next)?;
            }
        }
        std::mem::swap(&mut sums, &mut next);
        budget.progress(steps as f64 / (lengths.limit() as f64 + 1.0))?;
    }
    Ok(total)
}

fn path_by_path<W: Zero + One + Clone>(
    problem: &Problem<'_>,
    budget: &Budget,
    weight: impl Fn(Pos, Pos) -> W,
) -> Result<W> {
    let mut walker = Walker::new(&Course::new(problem, budget)?, budget)?;
    let (mut total, mut pace) = (W::zero(), budget.pace());
    while walker.advance()? {
        let path = walker.path();
        pace.tick(WORK * path.len())?;
        let closing = problem.has(Feature::Cycles).then(|| (path[path.len() - 1], path[0]));
        let steps = path.windows(2).map(|step| (step[0], step[1])).chain(closing);
        total = total + steps.fold(W::one(), |product, (from, to)| product * weight(from, to));
    }
    Ok(total)
}
