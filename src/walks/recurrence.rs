//! Walks of huge lengths on a small graph.
//!
//! **When.** For any walks with a greatest length, up to `u64::MAX`, on some thousand cells. Also
//! for the generating function of infinitely many walks.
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

use num_bigint::{BigInt, BigUint};

use super::growth::Growth;
use super::transfer::WalkTransfer;
use crate::analysis::walks;
use crate::answer::Answer;
use crate::arith::{nth_term, nth_term_cost};
use crate::counter::{Context, Counter, Estimate, Job, Transfer};
use crate::error::{Error, Result};
use crate::feature::{Features, set_of};
use crate::generating_function::GeneratingFunction;
use crate::graph::Walks;
use crate::lengths::Lengths;
use crate::limits::{self, Buffer};
use crate::numbers::{Numbers, difference};
use crate::problem::Problem;
use crate::transfer::tally;

pub(super) struct Recurrence;

impl Counter for Recurrence {
    fn name(&self) -> &str {
        "recurrence"
    }

    fn takes(&self) -> Features {
        Features::WALKS
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        // With no greatest length, finitely many paths are seldom much longer than they must be.
        let longest = problem.lengths().max().unwrap_or(problem.lengths().min()) as f64;
        // With short lengths the graph is worth a look only if most cells turn out not to matter.
        setup(problem, context) * if longest < problem.window().area() { 100.0 } else { 10.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let (plan, setup) = (Jump::new(problem, context)?, setup(problem, context));
        let (modulus, Growth { bits_per_step, .. }) = (context.modulus(), plan.growth);
        let (nodes, steps) = (plan.nodes as f64, plan.first_terms() as f64);
        let words = 1.0 + steps * bits_per_step / 64.0;
        let stepping = setup + steps * (50.0 + plan.edges as f64 * (1.5 + words / 2.0));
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
        let (likely, least) = (cost(nodes / stride / 2.0), cost(nodes / stride / 8.0));
        Ok(Estimate::new(stepping + likely.nanoseconds)
            .with_memory(held + least.bytes)
            .with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let plan = Jump::new(problem, context)?;
        let (Jump { min, max, .. }, modulus) = (plan, context.modulus());
        if plan.nodes == 0 || min > max {
            return Ok(BigUint::ZERO);
        }
        let mut terms = first_terms(problem, plan.first_terms(), context)?;
        let bytes = terms.iter().map(|term| u128::from(term.bits()) / 8 + 32);
        let _held = limits::reserve(2 * bytes.sum::<u128>())?;
        if plan.jump_method().is_none() {
            return Ok(terms[min as usize..].iter().sum());
        }
        if plan.is_narrow() {
            let stride = plan.stride();
            let windows = terms[(min % stride) as usize..].windows((max - min) as usize + 1);
            let sums: Vec<_> =
                windows.step_by(stride as usize).map(|window| window.iter().sum()).collect();
            return nth_term(&sums, min / stride, modulus);
        }
        for length in 1..terms.len() {
            terms[length] = &terms[length] + &terms[length - 1];
        }
        let all = limits::stage(0.0, 0.5, || nth_term(&terms, max, modulus))?;
        let too_short = match min.checked_sub(1) {
            Some(length) => limits::stage(0.5, 1.0, || nth_term(&terms, length, modulus))?,
            None => BigUint::ZERO,
        };
        Ok(difference(all, too_short, modulus))
    }
}

/// The counts by length that fix a generating function.
pub(super) struct FirstTerms;

impl FirstTerms {
    /// The problem with just those lengths.
    ///
    /// Cutting cycles out of a long enough walk leaves one of these lengths. So an objective finds
    /// the same optimum among them as among all.
    fn part<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Result<Problem<'a>> {
        let walks = problem.walks(context)?;
        let order = match &problem.spec().alphabet {
            Some(alphabet) => walks.graph().of_words(alphabet(), u64::MAX)?.len(),
            None => walks.graph().len(),
        };
        let least = walks.lengths().and(problem.lengths()).min();
        // The numerator has a coefficient for each length that is too short.
        limits::afford(u128::from(least) * size_of::<BigInt>() as u128)?;
        Ok(problem.with_lengths((least..=least + 2 * order as u64).into()))
    }
}

impl Counter for FirstTerms {
    fn name(&self) -> &str {
        Recurrence.name()
    }

    fn takes(&self) -> Features {
        Features::WALKS
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::GeneratingFunction]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let part = Self::part(problem, context)?;
        let terms = context.asking(Answer::ByLength).estimate_answer(&part)?;
        // Finding the fraction takes about as long as finding the terms.
        Ok(Estimate::new(2.0 * terms.nanoseconds())
            .with_memory(terms.memory())
            .with_method("a fraction from the first terms"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let part = Self::part(problem, context)?;
        let counts = limits::stage(0.0, 0.5, || planned(&part, context))?;
        let counts = terms(counts, part.lengths(), context)?;
        Ok(Box::new(Terms { least: part.lengths().min(), counts }))
    }
}

/// The counts of the lengths from `least` up.
struct Terms {
    least: u64,
    counts: Vec<BigUint>,
}

impl Job<'_> for Terms {
    fn generating_function(&mut self) -> Result<GeneratingFunction> {
        limits::stage(0.5, 1.0, || GeneratingFunction::from_terms(self.least, &self.counts))
    }
}

/// The nanoseconds that it takes to study the graph.
fn setup(problem: &Problem<'_>, context: &Context<'_>) -> f64 {
    5000.0 + problem.window().area() * if context.modulus().is_some() { 100.0 } else { 600.0 }
}

/// The number of walks of each length below `len`, whatever the least length of the problem.
fn first_terms(problem: &Problem<'_>, len: usize, context: &Context<'_>) -> Result<Vec<BigUint>> {
    let (lengths, walks) = (Lengths::from(..len as u64), walks(problem)?);
    // Other lengths would make other walks the best. Distinct words are too dear to find again, and
    // walks with no cycle may all have one length, for which the planner could come back here.
    if walks.order().is_none() && !problem.has_any(set_of!(DistinctWords; Features::OBJECTIVES)) {
        // The lengths reach every node, so the part has the same graph.
        let part = problem.with_lengths(lengths);
        part.walk_graph.get_or_make(|| Ok(Walks::cyclic(walks.shared_graph().clone(), lengths)))?;
        return terms(planned(&part, context)?, lengths, context);
    }
    let mut transfer = WalkTransfer::new(walks.clone(), Answer::ByLength);
    transfer.lengths = lengths;
    let counts = tally(&mut *transfer.system()?, context.modulus(), |_, steps| steps as usize)?;
    terms(counts.to_numbers(|steps| steps as u64)?, lengths, context)
}

/// The counts by length, from the counter that the planner picks.
fn planned(part: &Problem<'_>, context: &Context<'_>) -> Result<Numbers<u64>> {
    context.asking(Answer::ByLength).solve(part, |job| job.by_length())
}

/// The count for each of `lengths` in turn.
fn terms(
    mut counts: Numbers<u64>,
    lengths: Lengths,
    context: &Context<'_>,
) -> Result<Vec<BigUint>> {
    let mut terms = Buffer::filled((lengths.limit() - lengths.min() + 1) as usize, BigUint::ZERO)?;
    for (steps, count) in counts.drain().filter(|&(steps, _)| lengths.contains(steps)) {
        terms[(steps - lengths.min()) as usize] += context.reduce(count);
    }
    Ok(terms.into_vec())
}

/// Which sequence to jump in.
///
/// On a graph with a period, the counts of some lengths may explode while those between them stay
/// small. So an exact count of a few lengths uses only the lengths a whole period apart from them.
#[derive(Clone, Copy)]
struct Jump {
    nodes: usize,
    edges: usize,
    min: u64,
    max: u64,
    growth: Growth,
}

impl Jump {
    fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        let walks = problem.walks(context)?;
        let (graph, lengths) = (walks.graph(), walks.lengths());
        let (min, max) = (lengths.min(), lengths.max().ok_or(Error::Infinite)?);
        let growth = match context.modulus() {
            Some(_) => Growth::NONE,
            None => Growth::of(graph, min..=max)?,
        };
        Ok(Self { nodes: graph.len(), edges: graph.steps().items().len(), min, max, growth })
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
