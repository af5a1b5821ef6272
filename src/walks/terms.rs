//! The first counts by length, which fix a recurrence. They come from a stencil where one suits.

use num_bigint::BigUint;

use super::{Stenciled, tables};
use crate::analysis;
use crate::answer::Answer;
use crate::counter::Context;
use crate::error::{Decline, Error, Result};
use crate::feature::Feature;
use crate::lengths::Lengths;
use crate::limits::Buffer;
use crate::problem::Problem;

/// The number of walks of each length below `len`, whatever the least length of the problem.
/// Lengths past its greatest have no meaning.
pub(crate) fn terms(
    problem: &Problem<'_>,
    len: usize,
    context: &Context<'_>,
) -> Result<Vec<BigUint>> {
    /// A stencil's entry costs about this much less than a node of the graph.
    const STENCIL_ADVANTAGE: f64 = 30.0;
    let (lengths, walks) = (Lengths::from(..len as u64), analysis::walks(problem)?);
    let is_dense = problem.window().area() <= STENCIL_ADVANTAGE * walks.graph().len() as f64;
    let stencil = match Stenciled::plain(problem).filter(|_| is_dense) {
        _ if problem.has(Feature::Word) => None,
        Some(stencil) => Some(stencil),
        None if walks.order().is_some() => None,
        None => match Stenciled::on_graph(problem, &context.asking(Answer::ByLength)) {
            Err(Error::Declined(reason)) if reason != Decline::Spent => None,
            stencil => Some(stencil?),
        },
    };
    let mut counts = match stencil {
        Some(stencil) => stencil.by_length(lengths, context)?,
        None => tables::by_length(walks, lengths, context)?,
    };
    let mut terms = Buffer::filled(len, BigUint::ZERO)?;
    counts.drain().for_each(|(steps, count)| terms[steps as usize] = context.reduce(count));
    Ok(terms.into_vec())
}
