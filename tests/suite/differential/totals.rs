//! The number of paths: exact, as a residue, and up to a bound.

use std::collections::BTreeSet;

use gridpaths::Result;

use super::{GENERAL, PLANNER, Trial, compare, compare_all, without};
use crate::oracle::COUNTERS;

/// Each of these must count some sample that has several paths.
const METHODS: &[&str] = &[
    "one row of machine words",
    "a sweep by rows",
    "a sweep by columns",
    "a sweep in reading order",
    "a sweep in topological order",
    "layers of rows",
    "layers of nodes",
    "a breadth-first search",
    "a depth-first search with no graph",
    "a vector stencil",
    "a graph in topological order",
    "a graph, step by step",
    "a search on bitboards",
    "a depth-first search",
    "a depth-first search with rules",
];

pub fn count(trial: &Trial<'_>) -> Result<()> {
    trial.assert_eq(trial.query.count_as()?, trial.paths.len());
    Ok(())
}

#[test]
fn exact_counts() {
    let mut unused = BTreeSet::from_iter(METHODS.iter().copied());
    let coverage = compare_all(|trial| {
        count(trial)?;
        if trial.paths.len() > 1 && trial.counter != PLANNER && !unused.is_empty() {
            let estimate = trial.query.explain()?.estimate(trial.counter);
            unused.retain(|&method| estimate.is_none_or(|it| it.method() != method));
        }
        Ok(())
    });
    coverage.assert_pairs(&[]);
    coverage.assert_counters(COUNTERS, 30);
    assert!(unused.is_empty(), "no sample reached {unused:?}");
}

#[test]
fn residues() {
    let coverage = compare_all(|trial| {
        let expected = trial.paths.len() as u64 % trial.modulus;
        trial.assert_eq(trial.query.count_mod(trial.modulus)?, expected);
        Ok(())
    });
    coverage.assert_counters(COUNTERS, 30);
}

pub fn capped(trial: &Trial<'_>) -> Result<()> {
    let Trial { query, paths, .. } = trial;
    let count = paths.len() as u64;
    for bound in [2, 0, count.saturating_sub(1), count + 1, u64::MAX] {
        trial.assert_eq((bound, query.count_up_to(bound)?), (bound, count.min(bound)));
    }
    trial.assert_eq(query.exists()?, count > 0);
    Ok(())
}

#[test]
fn counts_up_to_a_bound() {
    let coverage = compare(without(&[]), GENERAL, capped);
    coverage.assert_pairs(&[]);
    coverage.assert_counters(GENERAL, 100);
}
