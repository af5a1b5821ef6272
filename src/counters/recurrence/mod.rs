//! Walks of huge lengths on a small graph.
//!
//! **When.** For any walks with a greatest length, up to `u64::MAX`, on some thousand cells.
//!
//! **Why it is right.** The counts by length come from powers of the graph's matrix, so by the
//! Cayley–Hamilton theorem they obey a linear recurrence whose order is at most the number of nodes.
//! The layered DP gives twice that many terms, which fix the recurrence. Running totals obey one of
//! an order more, and give ranges of lengths.
//!
//! **Cost.** With `n` nodes, a residue takes time `n²` for each prime factor of the modulus, and
//! `n log n` for each bit of the length. An exact count takes about `n²` passes over its digits.
//!
//! **Credit.** The recurrence is found after Berlekamp and Massey, or Reeds and Sloane for prime
//! powers. The jump is Bostan and Mori's, or Fiduccia's for exact counts.

mod growth;

use num_bigint::BigUint;

use super::{Counter, layered};
use crate::arith::{nth_term, nth_term_cost};
use crate::error::{Decline, Error, Result};
use crate::feature::Feature;
use crate::numbers::difference;
use crate::problem::{Context, Estimate, Problem};
use growth::Growth;

pub(crate) struct Recurrence;

impl Counter for Recurrence {
    fn name(&self) -> &str {
        "recurrence"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[
            Starts,
            Ends,
            Walls,
            Avoid,
            Band,
            Length,
            Wrap,
            VariableMoves,
            StepRule,
            Waypoints,
            Visiting,
            Word,
            Pattern,
            Automaton,
            DistinctWords,
            Shortest,
            Cheapest,
        ]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        // With no greatest length, finitely many paths are seldom much longer than they must be.
        let longest = problem.lengths().max().unwrap_or(problem.lengths().min()) as f64;
        if !problem.has(Feature::Length) && context.cost_to_beat().is_finite() {
            return Err(Decline::Missing(Feature::Length).into());
        }
        let cells = problem.window().area();
        let setup = 5000.0 + cells * if context.modulus().is_some() { 100.0 } else { 600.0 };
        // Studying the graph must not slow down a query that is cheap anyway. With lengths this
        // short it is seldom of use: only if most of the cells turn out not to matter.
        let least_to_gain = setup * if longest < cells { 100.0 } else { 10.0 };
        if least_to_gain > context.cost_to_beat() {
            return Ok(Estimate::at_least(least_to_gain));
        }

        let plan = Plan::new(problem, context).map_err(|error| match error {
            // A counter that needs no graph must not be held back by this one's lack of room.
            Error::Memory { .. } if context.cost_to_beat().is_finite() => {
                Decline::Board("a board whose graph fits in memory").into()
            }
            error => error,
        })?;
        let (modulus, Growth { bits_per_step, .. }) = (context.modulus(), plan.growth);
        let (nodes, steps) = (plan.nodes as f64, plan.first_terms() as f64);
        let words = 1.0 + steps * bits_per_step / 64.0;
        let stepping = setup + steps * (50.0 + plan.edges as f64 * words / 2.0);
        let held = words * (8.0 * steps + 24.0 * nodes) + 24.0 * steps;
        let Some(method) = plan.jump_method() else {
            return Ok(Estimate::new(stepping).with_memory(held).with_method("first terms"));
        };
        let stride = plan.stride() as f64;
        let cost = |order: f64| {
            nth_term_cost(order.ceil(), plan.max / plan.stride(), bits_per_step * stride, modulus)
        };
        // A symmetric board has a far lower order than its size. The count refuses early if the
        // true order needs too much, so memory is judged by the lower figure.
        let (likely, least) = (cost(nodes / stride), cost(nodes / stride / 8.0));
        Ok(Estimate::new(stepping + likely.nanoseconds)
            .with_memory(held + least.bytes)
            .with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let plan = Plan::new(problem, context)?;
        let (Plan { min, max, .. }, modulus, budget) = (plan, context.modulus(), context.budget());
        if plan.nodes == 0 || min > max {
            return Ok(BigUint::ZERO);
        }
        let mut terms = layered::terms(problem, plan.first_terms(), context)?;
        let bytes = terms.iter().map(|term| u128::from(term.bits()) / 8 + 32);
        let _held = budget.reserve(2 * bytes.sum::<u128>())?;
        if plan.jump_method().is_none() {
            return Ok(terms[min as usize..].iter().sum());
        }
        if plan.is_narrow() {
            let stride = plan.stride();
            let windows = terms[(min % stride) as usize..].windows((max - min) as usize + 1);
            let sums: Vec<_> =
                windows.step_by(stride as usize).map(|window| window.iter().sum()).collect();
            return nth_term(&sums, min / stride, modulus, budget);
        }
        for length in 1..terms.len() {
            terms[length] = &terms[length] + &terms[length - 1];
        }
        let all = nth_term(&terms, max, modulus, &budget.stage(0.0, 0.5))?;
        let too_short = match min.checked_sub(1) {
            Some(length) => nth_term(&terms, length, modulus, &budget.stage(0.5, 1.0))?,
            None => BigUint::ZERO,
        };
        Ok(difference(all, too_short, modulus))
    }
}

/// Which sequence to jump in.
///
/// On a graph with a period, the counts of some lengths may explode while those between them stay
/// small. So an exact count of a few lengths uses only the lengths a whole period apart from them.
#[derive(Clone, Copy)]
struct Plan {
    nodes: usize,
    edges: usize,
    min: u64,
    max: u64,
    growth: Growth,
}

impl Plan {
    fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        let walks = problem.walks(context)?;
        let (graph, lengths) = (walks.graph(), walks.lengths());
        let (min, max) = (lengths.min(), lengths.max().ok_or(Error::Infinite)?);
        let growth = match context.modulus() {
            Some(_) => Growth::NONE,
            None => Growth::of(graph, min..=max, context.budget())?,
        };
        Ok(Self { nodes: graph.len(), edges: graph.steps().count(), min, max, growth })
    }

    fn is_narrow(self) -> bool {
        self.max.saturating_sub(self.min) < self.growth.period
    }

    fn stride(self) -> u64 {
        if self.is_narrow() { self.growth.period } else { 1 }
    }

    /// How many counts by length the DP must give.
    fn first_terms(self) -> usize {
        let needed = (2 * self.nodes as u64 + 2) * self.stride();
        usize::try_from(needed.min(self.max.saturating_add(1))).unwrap_or(usize::MAX)
    }

    /// `None` if the first terms already hold every length.
    fn jump_method(self) -> Option<&'static str> {
        (self.max >= self.first_terms() as u64).then(|| match (self.is_narrow(), self.stride()) {
            (false, _) => "a jump in running totals",
            (true, 1) => "a jump",
            (true, _) => "a jump by whole periods",
        })
    }
}
