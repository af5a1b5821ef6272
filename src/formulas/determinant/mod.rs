//! Families of paths that never meet, as a determinant of plain counts.
//!
//! **When.** The moves are right and down, perhaps with their sum, or any slanted image of those,
//! such as the steps of Dyck paths. The pairs lie so that disjoint paths can join them in [no other
//! order](order). Walls, bands and rules on steps are allowed.
//!
//! **Why it is right.** The matrix holds the number of paths from each start to each end. Its
//! determinant is a signed sum over all ways to pair them and to pick a path for each pair. Where
//! two paths meet, swapping what follows flips the sign, so only disjoint families are left.
//!
//! **Cost.** For `k` pairs, `k²` plain counts or `k` tables by end, and `k³` products for each word
//! of the answer.
//!
//! **Credit.** The lemma is Lindström's, and Gessel and Viennot's.

mod matrix;
mod order;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::analysis::most_bits;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::limits::{self, Reservation};
use crate::problem::Problem;
use matrix::{determinant, determinant_cost, determinant_mod};

pub(super) struct Determinant;

impl Counter for Determinant {
    fn name(&self) -> &str {
        "determinant"
    }

    fn takes(&self) -> Features {
        set_of!(Walls, Avoid, Band, StepRule, SelfAvoiding, Family)
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        Estimate::PLANNING * problem.pairs().len() as f64
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Ok(plan(problem, context)?.1)
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let row_from = if plan(problem, context)?.0 { row_by_end } else { row_by_entry };
        let pairs = problem.pairs();
        let (mut matrix, mut held) = (Vec::new(), Reservation::new());
        for &(start, _) in pairs {
            let row =
                limits::part(matrix.len(), pairs.len() + 1, || row_from(problem, start, context))?;
            held.grow(row.iter().map(|entry| 40 + (entry.bits() / 8) as usize).sum())?;
            matrix.push(row);
        }
        Ok(match context.modulus() {
            Some(modulus) => determinant_mod(&matrix, modulus)?.into(),
            None => determinant(&matrix)?.into_parts().1,
        })
    }
}

/// Whether to find each row of the matrix [by end](row_by_end), and the estimate.
fn plan(problem: &Problem<'_>, context: &Context<'_>) -> Result<(bool, Estimate)> {
    problem.require(Feature::Family)?;
    order::prove_unique(problem)?;

    // The middle pair stands for all.
    let pairs = problem.pairs();
    let (size, (start, end)) = (pairs.len() as f64, pairs[pairs.len() / 2]);
    let (entry, row) = (lone_paths(problem, start, vec![end]), to_all_ends(problem, start));
    let each = context.estimate(&entry)?;
    let by_entry = size * (Estimate::PLANNING + each.nanoseconds());
    let table = (by_entry > row.window().area())
        .then(|| context.asking(Answer::ByEnd).estimate_answer(&row).ok())
        .flatten()
        .filter(|table| table.nanoseconds() < by_entry);
    context.check()?;

    let bits = match context.modulus() {
        Some(_) => 64.0,
        None => most_bits(&entry)?,
    };
    let last = determinant_cost(size, bits, context.modulus());
    let time = size * table.map_or(by_entry, |table| table.nanoseconds()) + last.nanoseconds;
    let memory = size * size * 40.0 + table.unwrap_or(each).memory().max(last.bytes);
    let method = if table.is_some() { "a table for each start" } else { "a count for each entry" };
    Ok((table.is_some(), Estimate::new(time).with_memory(memory).with_method(method)))
}

/// The number of paths from `start` to the end of each pair, by a count for each.
fn row_by_entry(problem: &Problem<'_>, start: Pos, context: &Context<'_>) -> Result<Vec<BigUint>> {
    let pairs = problem.pairs();
    let entry = |(done, &(_, end))| {
        limits::part(done, pairs.len(), || context.count(&lone_paths(problem, start, vec![end])))
    };
    pairs.iter().enumerate().map(entry).collect()
}

/// The same, from one table by end.
fn row_by_end(problem: &Problem<'_>, start: Pos, context: &Context<'_>) -> Result<Vec<BigUint>> {
    let paths = to_all_ends(problem, start);
    let mut counts = context.asking(Answer::ByEnd).solve(&paths, |job| job.by_end())?;
    let mut by_end = BTreeMap::<Pos, BigUint>::new();
    counts.drain().for_each(|(end, count)| *by_end.entry(end).or_default() += count);
    Ok(problem.pairs().iter().map(|(_, end)| by_end.remove(end).unwrap_or_default()).collect())
}

fn to_all_ends<'a>(problem: &Problem<'a>, start: Pos) -> Problem<'a> {
    lone_paths(problem, start, problem.pairs().iter().map(|&(_, end)| end).collect())
}

/// The paths from `start` to one of `ends`, with no other path in their way.
fn lone_paths<'a>(problem: &Problem<'a>, start: Pos, mut ends: Vec<Pos>) -> Problem<'a> {
    let mut spec = problem.spec().between(Some(start), None);
    ends.sort_unstable();
    spec.ends.add_named(ends);
    spec.rules.retain(|rule| rule.feature() != Feature::Family);
    Problem::new(spec)
}
