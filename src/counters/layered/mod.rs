//! Dynamic programming, by step or in topological order.
//!
//! **When.** For any walks: all but cycles and tests on the path so far. Self-avoiding paths are
//! taken when it is proven that no cell could repeat.
//!
//! **Why it is right.** A walk to a cell is a walk to a cell before it and one more step, and what
//! may follow depends only on the cell, the automaton's state and the steps taken.
//!
//! **Cost.** cells × states × moves additions for each step, or just once where the steps are
//! acyclic, in a few layers. Plain offsets run on flat arrays. Everything else runs on the graph of
//! [`Problem::walks`], which is held in memory.

mod completions;
mod flood;
mod layout;
mod rewind;
mod spread;
mod stencil;
mod sweep;
mod wavefront;

use std::collections::BTreeMap;

use num_bigint::BigUint;

pub(crate) use completions::Completions;
use flood::Flood;
use stencil::Stenciled;
use sweep::Sweep;
use wavefront::Wavefront;

use super::Counter;
use super::counter::EVERY_ANSWER;
use crate::error::{Decline, ErrorKind, Result};
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::problem::{Context, Estimate, Problem, Walks};

pub(crate) struct Layered;

/// The form that the DP takes.
enum Engine<'p, 'a> {
    Wavefront(Wavefront<'p, 'a>),
    Sweep(Sweep<'p, 'a>),
    Flood(Flood<'p, 'a>),
    Stencil(Stenciled<'p, 'a>),
    Graph,
}

impl<'p, 'a> Engine<'p, 'a> {
    /// The engine for `answer`, and what it costs.
    fn choose(
        problem: &'p Problem<'a>,
        answer: Answer,
        context: &Context<'_>,
    ) -> Result<(Self, Estimate)> {
        /// The graph is looked at only if that is a small part of the work.
        const WORTH_A_LOOK: f64 = 20.0;
        let fits = |estimate: &Estimate| context.budget().afford(estimate.memory() as u128).is_ok();
        let mut flat = Self::flat(problem, answer, context);
        let Some(best) = flat.next() else {
            return Ok((Self::Graph, spread::estimate(problem, context)?));
        };
        let (engine, estimate) = match fits(&best.1) {
            true => best,
            false => flat.find(|(_, other)| fits(other)).unwrap_or(best),
        };

        // The flat engines pay for the whole window, and the graph only for what walks can use.
        let is_dear = estimate.nanoseconds() > WORTH_A_LOOK * problem.graph_cost();
        if fits(&estimate) && !is_dear {
            return Ok((engine, estimate));
        }
        match spread::estimate(problem, context) {
            Ok(graph) if graph.is_lower_bound() => Ok((engine, estimate)),
            Ok(graph)
                if graph.nanoseconds() < estimate.nanoseconds()
                    || !fits(&estimate) && fits(&graph) =>
            {
                Ok((Self::Graph, graph))
            }
            Err(error) if error.kind() != ErrorKind::Memory => Err(error),
            _ => Ok((engine, estimate)),
        }
    }

    /// The engines that work on flat arrays and suit the problem, best first. Each is set up only
    /// when it is asked for.
    fn flat(
        problem: &'p Problem<'a>,
        answer: Answer,
        context: &Context<'_>,
    ) -> impl Iterator<Item = (Self, Estimate)> {
        let modulus = context.modulus();
        (0..4)
            .filter_map(move |rank| match rank {
                0 => Wavefront::of(problem, answer)
                    .map(|it| (it.estimate(modulus), Self::Wavefront(it))),
                1 => Sweep::of(problem, answer).map(|it| (it.estimate(context), Self::Sweep(it))),
                2 => Flood::of(problem, answer).map(|it| (it.estimate(), Self::Flood(it))),
                _ => Stenciled::of(problem, answer, modulus)
                    .map(|it| (it.estimate(context), Self::Stencil(it))),
            })
            .map(|(estimate, engine)| (engine, estimate))
    }
}

impl Counter for Layered {
    fn name(&self) -> &str {
        "layered"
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
            SelfAvoiding,
            Hamiltonian,
            DistinctWords,
            Shortest,
            Cheapest,
        ]
    }

    fn answers(&self) -> &[Answer] {
        EVERY_ANSWER
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Ok(Engine::choose(problem, context.answer(), context)?.1)
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        match Engine::choose(problem, Answer::Total, context)?.0 {
            Engine::Wavefront(wavefront) => wavefront.total(context),
            Engine::Sweep(sweep) => sweep.total(context),
            Engine::Flood(flood) => flood.total(context),
            Engine::Stencil(stencil) => stencil.total(context),
            Engine::Graph => spread::total(walks(problem, context)?, context),
        }
    }

    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        let (lengths, counts) = match Engine::choose(problem, Answer::ByLength, context)?.0 {
            Engine::Stencil(stencil) => {
                (problem.lengths(), stencil.by_length(problem.lengths().limit(), context)?)
            }
            _ => {
                let walks = walks(problem, context)?;
                (walks.lengths(), spread::by_length(walks, walks.lengths().limit(), context)?)
            }
        };
        Ok((0..).zip(counts).filter(|&(steps, _)| lengths.contains(steps)).collect())
    }

    fn by_end(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        match Engine::choose(problem, Answer::ByEnd, context)?.0 {
            Engine::Sweep(sweep) => sweep.by_end(context),
            Engine::Stencil(stencil) => stencil.by_end(context),
            _ => spread::by_end(walks(problem, context)?, context),
        }
    }

    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        match Engine::choose(problem, Answer::Visits, context)?.0 {
            Engine::Sweep(sweep) => sweep.visits(context),
            Engine::Stencil(stencil) => stencil.visits(context),
            _ => spread::visits(walks(problem, context)?, context),
        }
    }
}

fn walks<'p>(problem: &'p Problem<'_>, context: &Context<'_>) -> Result<&'p Walks> {
    Ok(problem.exact_walks(context.budget())?.ok_or(Decline::Revisits)?)
}

/// The number of walks of each length below `len`, whatever the least length of the problem.
/// Lengths past its greatest have no meaning.
pub(crate) fn terms(
    problem: &Problem<'_>,
    len: usize,
    context: &Context<'_>,
) -> Result<Vec<BigUint>> {
    /// A stencil's entry costs about this much less than a node of the graph.
    const STENCIL_ADVANTAGE: f64 = 30.0;
    let (most, walks) = (len.saturating_sub(1) as u64, walks(problem, context)?);
    let is_dense = problem.window().area() <= STENCIL_ADVANTAGE * walks.graph().len() as f64
        && !problem.has(Feature::Word);
    let mut terms =
        match Stenciled::of(problem, Answer::ByLength, context.modulus()).filter(|_| is_dense) {
            Some(stencil) => stencil
                .by_length(most, context)?
                .into_iter()
                .map(|count| context.reduce(count))
                .collect(),
            None => spread::by_length(walks, most, context)?,
        };
    terms.resize(len, BigUint::ZERO);
    Ok(terms)
}
