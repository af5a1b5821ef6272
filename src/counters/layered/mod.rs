//! Dynamic programming, a layer at a time.

mod completions;
mod rewind;
mod spread;

use std::collections::BTreeMap;

use num_bigint::BigUint;

pub(crate) use completions::Completions;

use super::Counter;
use super::counter::EVERY_ANSWER;
use crate::error::{Decline, Result};
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::problem::{Context, Estimate, Problem};

/// `layered`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layered;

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
        spread::estimate(problem, context)
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        spread::total(walks(problem, context)?, context)
    }

    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        let walks = walks(problem, context)?;
        Ok((0..)
            .zip(spread::by_length(walks, walks.lengths().limit(), context)?)
            .filter(|(steps, _)| walks.lengths().contains(*steps))
            .collect())
    }

    fn by_end(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        spread::by_end(walks(problem, context)?, context)
    }

    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        spread::visits(walks(problem, context)?, context)
    }
}

fn walks<'p>(problem: &'p Problem<'_>, context: &Context<'_>) -> Result<&'p crate::Walks> {
    Ok(problem
        .exact_walks(context.budget())?
        .ok_or(Decline::Revisits)?)
}

/// The number of walks of each length below `len`, whatever the least length of the problem.
pub(crate) fn terms(
    problem: &Problem<'_>,
    len: usize,
    context: &Context<'_>,
) -> Result<Vec<BigUint>> {
    let mut terms = spread::by_length(
        walks(problem, context)?,
        len.saturating_sub(1) as u64,
        context,
    )?;
    terms.resize(len, BigUint::ZERO);
    Ok(terms)
}
