//! Counts by length, by cell and by step, and weighted sums.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::num::Wrapping;

use gridpaths::{Cell, Result, Usage};
use num_traits::{One, Zero};

use super::{ENDLESS, GENERAL, Trial, compare, compare_all, reduced, tally, widened, without};
use crate::oracle::feature::Feature;
use crate::oracle::{At, COUNTERS};
use crate::weights::Matrix;

pub fn by_length(trial: &Trial<'_>) -> Result<()> {
    let Trial { case, paths, query, modulus, .. } = trial;
    let found = query.by_length()?;
    let counts = tally(paths.iter().map(|path| case.steps_of(path).count() as u64));
    trial.assert_eq(found, widened(&counts));
    trial.assert_eq(query.by_length_mod(*modulus), Ok(reduced(counts, *modulus)));
    Ok(())
}

pub fn by_end(trial: &Trial<'_>) -> Result<()> {
    let Trial { paths, query, modulus, .. } = trial;
    let found = query.by_end()?;
    let counts = tally(paths.iter().map(|path| path[path.len() - 1]));
    trial.assert_eq(found, trial.on_grid(widened(&counts)));
    trial.assert_eq(query.by_end_mod(*modulus), Ok(trial.on_grid(reduced(counts, *modulus))));
    Ok(())
}

pub fn visits(trial: &Trial<'_>) -> Result<()> {
    let Trial { paths, query, modulus, .. } = trial;
    let found = query.visits()?;
    let counts = tally(paths.iter().flat_map(|path| trial.case.visits_of(path)));
    trial.assert_eq(found, trial.on_grid(widened(&counts)));
    trial.assert_eq(query.visits_mod(*modulus), Ok(trial.on_grid(reduced(counts, *modulus))));
    Ok(())
}

pub fn edges(trial: &Trial<'_>) -> Result<()> {
    let found = Vec::from_iter(trial.query.edges()?.iter());
    let edges_of = |path: &Vec<At>| {
        BTreeSet::from_iter(
            trial.case.steps_of(path).map(|(from, to)| (from.min(to), from.max(to))),
        )
    };
    let expected =
        tally(trial.paths.iter().flat_map(edges_of)).into_iter().map(|((one, other), paths)| {
            let usage =
                if paths == trial.paths.len() as u64 { Usage::Always } else { Usage::Sometimes };
            ((one.into(), other.into()), usage)
        });
    trial.assert_eq(found, expected.collect());
    Ok(())
}

pub fn step_uses(trial: &Trial<'_>) -> Result<()> {
    let found = trial.query.step_uses()?;
    let steps = trial.paths.iter().flat_map(|path| trial.case.steps_of(path));
    trial.assert_eq(found, widened(&tally(steps.map(|(from, to)| (from.into(), to.into())))));
    Ok(())
}

/// It is 0 or negative for some steps, and differs by direction, though not round a whole cycle.
fn weight(trial: &Trial<'_>, from: At, to: At) -> i128 {
    let [from, to] = [from, to].map(|(row, col)| (3 * row + 2 * col) as i128);
    if trial.case.cycles && !trial.case.directed {
        (to % 7 - 3) * (1 + (from + to) % 2)
    } else {
        (2 * from + to) % 7 - 2
    }
}

/// Compares the sums in a type that has `weight` for each step, in all or by end.
fn weighted<W>(
    trial: &Trial<'_>,
    is_by_end: bool,
    weight: impl Fn(At, At) -> W + Sync,
) -> Result<()>
where
    W: Zero + One + Clone + Default + PartialEq + Debug + Send + Sync,
{
    let between =
        |from: Cell<'_, char>, to: Cell<'_, char>| weight(from.pos().into(), to.pos().into());
    let mut sums = BTreeMap::<At, W>::new();
    for path in trial.paths {
        let product =
            trial.case.steps_of(path).fold(W::one(), |it, (from, to)| it * weight(from, to));
        let sum = sums.entry(path.last().copied().unwrap_or_default()).or_default();
        *sum = sum.clone() + product;
    }
    if is_by_end {
        trial.assert_eq(trial.query.weighted_by_end(between)?, trial.on_grid(sums));
    } else {
        trial.assert_eq(
            trial.query.weighted_sum(between)?,
            sums.into_values().fold(W::zero(), W::add),
        );
    }
    Ok(())
}

pub fn weighted_sum(trial: &Trial<'_>) -> Result<()> {
    weighted(trial, false, |from, to| weight(trial, from, to))
}

#[test]
fn counts_by_length() {
    let coverage = compare_all(by_length);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(GENERAL, 100);
}

#[test]
fn counts_by_end() {
    let coverage = compare(without(ENDLESS), COUNTERS, by_end);
    coverage.assert_pairs(ENDLESS);
    coverage.assert_counters(&["layered", "enumerate"], 100);
}

#[test]
fn visits_to_each_cell() {
    let coverage = compare_all(visits);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(GENERAL, 100);
}

#[test]
fn weighted_sums() {
    let coverage = compare(without(&[]), GENERAL, weighted_sum);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(GENERAL, 100);
}

#[test]
fn weighted_sums_by_end() {
    let check =
        |trial: &Trial<'_>| weighted(trial, true, |from, to| Wrapping(weight(trial, from, to)));
    let coverage = compare(without(ENDLESS), GENERAL, check);
    coverage.assert_pairs(ENDLESS);
    coverage.assert_counters(&["layered", "enumerate"], 100);
}

#[test]
fn weights_that_do_not_commute_keep_path_order() {
    let samples = without(&[]).filter(|sample| !sample.case.cycles || sample.case.directed);
    let coverage = compare(samples, GENERAL, |trial| {
        weighted(trial, false, |from, to| Matrix::of(from.into(), to.into()))
    });
    coverage.assert_pairs(&[Feature::Cycles, Feature::Loops]);
    coverage.assert_counters(&["layered", "enumerate"], 100);
}

#[test]
fn uses_of_each_step() {
    let coverage = compare(without(&[]), GENERAL, step_uses);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(&["layered", "enumerate"], 100);
}

#[test]
fn certain_edges() {
    let coverage = compare(without(&[]), GENERAL, edges);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(GENERAL, 100);
}
