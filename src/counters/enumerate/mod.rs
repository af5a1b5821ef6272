//! Counting by walking every path.
//!
//! **When.** For any query. It is the only counter for a test on the path so far.
//!
//! **Why it is right.** It checks each constraint on each path, and leaves a branch only when no end
//! can be reached in time. Where a rotation or reflection maps the query onto itself, it walks one
//! path of each family.
//!
//! **Cost.** A few nanoseconds for each partial path, shared among threads, and little memory.

mod bitboard;
mod course;
mod escape;
mod horizon;
mod prefixes;
mod probe;
mod referee;
mod symmetry;
mod walker;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

pub(crate) use course::Course;
pub(crate) use walker::Walker;
pub(crate) use words::SeenWords;

use super::Counter;
use super::counter::EVERY_ANSWER;
use crate::error::Result;
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer};
use crate::problem::{Context, Estimate, Problem};

pub(crate) struct Enumerate;

impl Counter for Enumerate {
    fn name(&self) -> &str {
        "enumerate"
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
            PathTest,
            SelfAvoiding,
            Hamiltonian,
            Cycles,
            DistinctWords,
            Shortest,
            Cheapest,
        ]
    }

    fn answers(&self) -> &[Answer] {
        EVERY_ANSWER
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let (setup, to_beat) = (problem.graph_cost(), context.cost_to_beat());
        // Walking every walk never beats a DP over the same graph.
        let has_dp = !problem.has_any(&[Feature::SelfAvoiding, Feature::PathTest]);
        if setup > to_beat || has_dp && to_beat.is_finite() {
            return Ok(Estimate::at_least(setup.max(1.5 * to_beat + 1.0)));
        }
        let course = Arc::new(Course::unbounded(problem, context.budget())?);
        let partial_paths = probe::partial_paths(&course, context.budget())?;
        let (method, each) = match context.answer() {
            Answer::Total if bitboard::suits(&course) => ("a search on bitboards", 2.0),
            _ if course.is_plain() => ("a depth-first search", 8.0),
            _ => ("a depth-first search with rules", 40.0),
        };
        Ok(Estimate::new(setup + partial_paths * each).with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let budget = context.budget();
        let course = Course::new(problem, budget)?;
        if course.repeats_words() {
            return Ok(self.by_length(problem, context)?.into_values().sum());
        }
        prefixes::count(&course, budget).map(BigUint::from)
    }

    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        let budget = context.budget();
        let course = Course::new(problem, budget)?;
        let closing = usize::from(problem.has(Feature::Cycles));
        let steps = |walker: &Walker<'_>| walker.path().len() - 1 + closing;
        let counts = match SeenWords::of(&course, budget) {
            None => tally(&course, budget, |walker, counts| bump(counts, steps(walker)))?,
            Some(mut seen) => {
                let (mut walker, mut counts) = (Walker::new(&course, budget)?, Buffer::new(budget));
                while walker.advance()? {
                    if seen.insert(walker.path())? {
                        bump(&mut counts, steps(&walker))?;
                    }
                }
                counts
            }
        };
        Ok((0..)
            .zip(counts.iter())
            .filter(|&(_, &count)| count > 0)
            .map(|(steps, &count)| (steps, count.into()))
            .collect())
    }

    fn by_end(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        per_cell(problem, context.budget(), 1)
    }

    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        per_cell(problem, context.budget(), usize::MAX)
    }
}

/// How often each cell is among the `last` cells of a path.
fn per_cell(problem: &Problem<'_>, budget: &Budget, last: usize) -> Result<Vec<(Pos, BigUint)>> {
    let course = Course::new(problem, budget)?;
    let counts = tally(&course, budget, |walker, counts| {
        walker.nodes().rev().take(last).try_for_each(|node| bump(counts, node as usize))
    })?;
    let cells =
        (0..).zip(counts.iter()).map(|(node, &count)| (course.graph.pos(node), count.into()));
    Buffer::collect(cells, budget).map(Buffer::into_vec)
}

/// The sum of what `note` adds to a table for each path.
fn tally(
    course: &Arc<Course<'_>>,
    budget: &Budget,
    note: impl Fn(&Walker<'_>, &mut Buffer<u128>) -> Result<()> + Sync,
) -> Result<Buffer<u128>> {
    let mut total = Buffer::new(budget);
    for part in prefixes::visit_all(course, budget, || Buffer::new(budget), note)? {
        total.resize(total.len().max(part.len()), 0)?;
        total.iter_mut().zip(part.iter()).for_each(|(total, part)| *total += part);
    }
    Ok(total)
}

#[inline]
fn bump(counts: &mut Buffer<u128>, index: usize) -> Result<()> {
    if index >= counts.len() {
        counts.resize(index + 1, 0)?;
    }
    counts[index] += 1;
    Ok(())
}
