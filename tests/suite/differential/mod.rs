//! Every counter and every answer, on random queries, against the oracle.

mod corpus;
mod frontier;
mod lists;
mod loops;
mod medium;
mod optima;
#[cfg(feature = "rand")]
mod random;
mod states;
mod tables;
mod textbook;
mod ties;
mod totals;
mod unbounded;
mod wordings;
mod words;

use std::collections::BTreeMap;

pub use corpus::SAMPLES;
use gridpaths::{ErrorKind, Grid, Pos, Query, Result};

use crate::oracle::feature::{self, Feature};
use crate::oracle::generator::Sample;
use crate::oracle::{AWKWARD_MODULI, At, COUNTERS, Case};

/// Stands in for a counter's name where none is forced.
const PLANNER: &str = "the planner";

/// The counters that take most rules and give most answers.
const GENERAL: &[&str] = &["layered", "hashed-frontier", "enumerate", "clauses"];

/// With these a path has no one end, and no automaton can follow it.
const ENDLESS: &[Feature] = &[Feature::Cycles, Feature::Directed, Feature::Loops, Feature::Joining];

/// One sample, put to one counter.
struct Trial<'a> {
    sample: &'a Sample,
    case: &'a Case,
    paths: &'a [Vec<At>],
    counter: &'static str,
    query: Query<'a, char>,
    modulus: u64,
}

impl Trial<'_> {
    #[track_caller]
    fn assert_eq<T: PartialEq + std::fmt::Debug>(&self, found: T, expected: T) {
        let Self { counter, modulus, case, .. } = self;
        assert_eq!(found, expected, "by {counter}, with the modulus {modulus}: {case:?}");
    }

    /// The oracle's table of cells, with the default where it has no entry.
    fn on_grid<T: Clone + Default>(&self, table: BTreeMap<At, T>) -> Grid<T> {
        let (rows, cols) = (self.case.cells.len(), self.case.cells[0].len());
        Grid::from_fn(rows, cols, |pos| table.get(&pos.into()).cloned().unwrap_or_default())
            .unwrap()
    }
}

/// The samples with more than one path that each counter got right.
#[derive(Default)]
struct Coverage<'a>(BTreeMap<&'static str, Vec<&'a Sample>>);

impl Coverage<'_> {
    /// Asserts that the counter got `least` samples with each of these sets of features.
    #[track_caller]
    fn assert_sets<S: AsRef<[Feature]>>(&self, counter: &str, sets: &[S], least: usize) {
        let samples = self.0.get(counter).map_or(&[][..], Vec::as_slice);
        let count = |set: &[Feature]| {
            let has_all = |sample: &&&Sample| set.iter().all(|it| sample.features.contains(it));
            samples.iter().filter(has_all).take(least).count()
        };
        let counts = sets.iter().map(|set| (set.as_ref(), count(set.as_ref())));
        let rare: Vec<_> = counts.filter(|&(_, count)| count < least).collect();
        assert!(rare.is_empty(), "{counter} got fewer than {least} answers above 1: {rare:?}");
    }

    #[track_caller]
    fn assert_counters(&self, counters: &[&str], least: usize) {
        for counter in counters {
            self.assert_sets(counter, &[[]], least);
        }
    }

    /// Asserts that the planner got every pair of features but those in `except`.
    #[track_caller]
    fn assert_pairs(&self, except: &[Feature]) {
        let features = Vec::from_iter(feature::all().into_iter().filter(|it| !except.contains(it)));
        self.assert_sets(PLANNER, &feature::pairs(&features), 5);
    }
}

/// Runs `check` on each sample, unforced and then forced on each of `counters`.
///
/// A check asserts that the answer is right, and passes an error on. The only error allowed is a
/// decline by a forced counter.
fn compare<'a>(
    samples: impl IntoIterator<Item = &'a Sample>,
    counters: &[&'static str],
    mut check: impl FnMut(&Trial<'_>) -> Result<()>,
) -> Coverage<'a> {
    let mut coverage = Coverage::default();
    for (sample, &modulus) in samples.into_iter().zip(AWKWARD_MODULI.iter().cycle()) {
        let Sample { case, paths, .. } = sample;
        let grid = case.grid();
        let query = case.query(&grid);
        for &counter in [PLANNER].iter().chain(counters) {
            let is_forced = counter != PLANNER;
            let query = if is_forced { query.clone().using(counter) } else { query.clone() };
            match check(&Trial { sample, case, paths, counter, query, modulus }) {
                Ok(()) if paths.len() > 1 => coverage.0.entry(counter).or_default().push(sample),
                Ok(()) => {}
                Err(error) if is_forced && error.kind() == ErrorKind::Unsupported => {}
                Err(error) => panic!("by {counter}: {error}: {case:?}"),
            }
        }
    }
    coverage
}

/// [`compare`] on all samples and all counters.
fn compare_all(check: impl FnMut(&Trial<'_>) -> Result<()>) -> Coverage<'static> {
    compare(without(&[]), COUNTERS, check)
}

/// The samples that have none of these features.
fn without(features: &[Feature]) -> impl Iterator<Item = &'static Sample> {
    SAMPLES.iter().filter(|sample| !features.iter().any(|it| sample.features.contains(it)))
}

fn plain(path: Vec<Pos>) -> Vec<At> {
    path.into_iter().map(Into::into).collect()
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, u64> {
    keys.fold(BTreeMap::new(), |mut counts, key| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

/// The table with each count in another type.
fn widened<K: Ord + Clone, N: From<u64>>(counts: &BTreeMap<K, u64>) -> BTreeMap<K, N> {
    counts.iter().map(|(key, &count)| (key.clone(), count.into())).collect()
}

/// The table's residues, without those that are 0.
fn reduced<K: Ord>(counts: BTreeMap<K, u64>, modulus: u64) -> BTreeMap<K, u64> {
    let residues = counts.into_iter().map(|(key, count)| (key, count % modulus));
    residues.filter(|&(_, residue)| residue > 0).collect()
}
