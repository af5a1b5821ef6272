//! The score of the best paths: of all, and of those that end on each cell.

use std::collections::BTreeMap;

use gridpaths::{BigUint, ErrorKind, Result};

use super::{Coverage, ENDLESS, GENERAL, PLANNER, Trial, compare, without};
use crate::oracle::feature::{self, Feature, OBJECTIVES};
use crate::oracle::{At, Objective, Oracle};

pub fn optimum(trial: &Trial<'_>) -> Result<()> {
    let found = trial.query.optimum_as::<i64>()?;
    let score = |path: &Vec<At>| Oracle::new(trial.case).score(trial.case.objectives[0], path);
    trial.assert_eq(found, trial.paths.first().map(score));
    Ok(())
}

/// For each end, the score of its best paths and their number. With no objective, the score is the fewest steps.
fn best_by_end(trial: &Trial<'_>) -> BTreeMap<At, (i64, usize)> {
    let oracle = Oracle::new(trial.case);
    let first = trial.case.objectives.first().copied().unwrap_or(Objective::Shortest);
    let mut by_end = BTreeMap::<At, Vec<Vec<At>>>::new();
    for path in &trial.sample.fitting {
        by_end.entry(path[path.len() - 1]).or_default().push(path.clone());
    }
    let optima = by_end.into_iter().map(|(end, paths)| {
        let best = oracle.best(paths);
        let rank = best.iter().map(|path| first.rank(oracle.score(first, path))).min().unwrap();
        (end, (first.rank(rank), best.len()))
    });
    optima.collect()
}

fn optima_by_end(trial: &Trial<'_>) -> Result<()> {
    let found = match trial.query.optima_by_end() {
        Err(error) if error.kind() == ErrorKind::Overflow => None,
        found => Some(found?),
    };
    let unsigned = best_by_end(trial).into_iter().map(|(end, (score, count))| {
        Some((end, Some((u128::try_from(score).ok()?, BigUint::from(count)))))
    });
    trial.assert_eq(found, unsigned.collect::<Option<_>>().map(|table| trial.on_grid(table)));
    Ok(())
}

pub fn distances(trial: &Trial<'_>) -> Result<()> {
    let found = trial.query.distances::<i64>()?;
    let scores = best_by_end(trial).into_iter().map(|(end, (score, _))| (end, Some(score)));
    trial.assert_eq(found, trial.on_grid(scores.collect()));
    Ok(())
}

/// Runs `check` on the samples that have an objective, which must bring every other feature too.
fn compare_aimed(except: &[Feature], check: fn(&Trial<'_>) -> Result<()>) -> Coverage<'static> {
    let samples = without(except).filter(|sample| !sample.case.objectives.is_empty());
    let coverage = compare(samples, GENERAL, check);
    let mut pairs = feature::pairs(&feature::all());
    pairs.retain(|pair| pair.iter().any(|it| OBJECTIVES.contains(it)));
    pairs.retain(|pair| pair.iter().all(|it| !except.contains(it)));
    coverage.assert_sets(PLANNER, &pairs, 5);
    coverage
}

#[test]
fn the_optimum_is_the_score_of_a_best_path() {
    compare_aimed(&[], optimum).assert_counters(&["layered", "enumerate"], 100);
}

#[test]
fn each_end_has_an_optimum_of_its_own() {
    compare_aimed(ENDLESS, optima_by_end).assert_counters(&["layered"], 100);
}

#[test]
fn a_distance_is_the_optimum_of_an_end_or_its_fewest_steps() {
    let coverage = compare(without(ENDLESS), GENERAL, distances);
    coverage.assert_pairs(ENDLESS);
    coverage.assert_counters(&["layered"], 100);
}
