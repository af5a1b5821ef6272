//! Every counter and every answer, on random queries, against the oracle.

use std::collections::{BTreeMap, BTreeSet};

use crate::oracle::generator::any_case;
use crate::oracle::{AWKWARD_MODULI, At, COUNTERS, Case, seeded};
use gridpaths::{BigUint, ErrorKind, Grid, Pos, Query, Result};

/// The answer, or `None` if the counter declined.
fn taken<R>(answer: Result<R>, case: &Case) -> Option<R> {
    answer
        .map_err(|error| assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}: {case:?}"))
        .ok()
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

fn on_grid(case: &Case, counts: BTreeMap<At, u64>) -> Grid<u64> {
    Grid::from_fn(case.cells.len(), case.cells[0].len(), |pos| {
        counts.get(&pos.into()).copied().unwrap_or(0)
    })
    .unwrap()
}

/// Calls `check` with `count` cases, each with its query, its paths and one of the awkward moduli.
fn for_cases(count: usize, mut check: impl FnMut(&Case, Query<'_, char>, &[Vec<At>], u64)) {
    for (case, &modulus) in seeded(count, any_case()).zip(AWKWARD_MODULI.iter().cycle()) {
        check(&case, case.query(&case.grid()), &case.paths(), modulus);
    }
}

#[test]
fn every_counter_agrees_on_the_total() {
    let (mut counters, mut methods) = (BTreeSet::new(), BTreeSet::new());
    for_cases(6000, |case, query, paths, modulus| {
        let expected = paths.len() as u64;
        assert_eq!(query.count_as(), Ok(expected), "{case:?}");
        for name in COUNTERS {
            let forced = query.clone().using(name);
            if let Some(residue) = taken(forced.count_mod(modulus), case) {
                assert_eq!(residue, expected % modulus, "{name} modulo {modulus}: {case:?}");
            }
            if let Some(count) = taken(forced.count_as::<u64>(), case) {
                assert_eq!(count, expected, "{name}: {case:?}");
                if count > 1 {
                    counters.insert(name);
                    methods.insert(forced.explain().unwrap().estimate(name).unwrap().method());
                }
            }
        }
        let moduli = query.moduli().unwrap();
        assert!(
            moduli.iter().map(|&modulus| BigUint::from(modulus)).product::<BigUint>()
                > expected.into(),
            "{case:?}"
        );
    });
    // A strip is longer than these boards, so it has a generator of its own.
    assert_eq!(counters, COUNTERS.into_iter().filter(|&name| name != "strip").collect());
    for method in [
        "one row of machine words",
        "one sweep over the rows",
        "a breadth-first flood",
        "a vector stencil",
        "a graph in topological order",
        "a graph, step by step",
        "a search on bitboards",
        "a depth-first search",
        "a depth-first search with rules",
    ] {
        assert!(methods.contains(method), "no case reached {method}: {methods:?}");
    }
}

#[test]
fn every_counter_agrees_on_the_tables() {
    let mut reached = BTreeSet::new();
    for_cases(3000, |case, query, paths, modulus| {
        let by_length = tally(paths.iter().map(|path| case.steps_of(path).count() as u64));
        let by_end = on_grid(case, tally(paths.iter().map(|path| path[path.len() - 1])));
        let visits = on_grid(case, tally(paths.iter().flatten().copied()));
        for name in COUNTERS {
            let query = query.clone().using(name);
            if let Some(counts) = taken(query.by_length(), case) {
                assert_eq!(
                    counts,
                    by_length.iter().map(|(&steps, &count)| (steps, count.into())).collect(),
                    "{name}: {case:?}"
                );
                let residues = by_length
                    .iter()
                    .map(|(&steps, count)| (steps, count % modulus))
                    .filter(|&(_, residue)| residue > 0);
                assert_eq!(
                    query.by_length_mod(modulus),
                    Ok(residues.collect()),
                    "{name}: {case:?}"
                );
                reached.extend((counts.len() > 1).then_some(name));
            }
            let mut tables = vec![(&visits, query.visits(), query.visits_mod(modulus))];
            tables.extend(
                (!case.cycles).then(|| (&by_end, query.by_end(), query.by_end_mod(modulus))),
            );
            for (expected, exact, residues) in tables {
                if let Some(counts) = taken(exact, case) {
                    assert_eq!(counts, expected.map(|&count| count.into()), "{name}: {case:?}");
                    assert_eq!(
                        residues,
                        Ok(expected.map(|count| count % modulus)),
                        "{name} modulo {modulus}: {case:?}"
                    );
                }
            }
        }
    });
    assert!(
        reached.is_superset(&["layered", "hashed-frontier", "enumerate"].into()),
        "{reached:?}"
    );
}

#[test]
fn the_paths_are_listed_and_numbered_as_the_oracle_lists_them() {
    for_cases(3000, |case, query, paths, _| {
        let listed: Vec<_> = query.iter().unwrap().map(|path| plain(path.unwrap())).collect();
        assert_eq!(listed, paths, "{case:?}");
        let numbered = query.numbered().unwrap();
        for number in (0..=paths.len()).step_by(1 + paths.len() / 8).chain([paths.len()]) {
            assert_eq!(
                numbered.get(number).unwrap().map(plain).as_ref(),
                paths.get(number),
                "{number}: {case:?}"
            );
        }
    });
}

#[test]
fn distinct_words_are_those_of_the_paths() {
    let mut reached = BTreeSet::new();
    for_cases(3000, |case, query, paths, modulus| {
        if case.cycles {
            return assert_eq!(
                query.distinct_words().count().unwrap_err().kind(),
                ErrorKind::Input
            );
        }
        let words: BTreeSet<String> = paths.iter().map(|path| case.spelling(path)).collect();
        let mut listed: Vec<String> =
            query.words().unwrap().map(|word| word.unwrap().into_iter().collect()).collect();
        listed.sort();
        assert!(listed.iter().eq(&words), "{case:?}");

        let query = query.distinct_words();
        assert_eq!(
            query.by_length_mod(u64::MAX),
            Ok(tally(words.iter().map(|word| word.len() as u64 - 1))),
            "{case:?}"
        );
        for name in COUNTERS {
            if let Some(residue) = taken(query.clone().using(name).count_mod(modulus), case) {
                assert_eq!(residue, words.len() as u64 % modulus, "{name}: {case:?}");
                reached.extend((words.len() < paths.len()).then_some(name));
            }
        }
    });
    assert_eq!(reached, ["enumerate", "layered", "recurrence"].into());
}

#[test]
fn weighted_sums_are_those_of_the_paths() {
    let weight = |from: At, to: At| (from.0 + 2 * to.1) as i128 - 3;
    for_cases(2000, |case, query, paths, _| {
        let expected = paths
            .iter()
            .map(|path| case.steps_of(path).map(|(from, to)| weight(from, to)).product::<i128>())
            .sum();
        assert_eq!(
            query.weighted_sum(|from, to| weight(from.pos().into(), to.pos().into())),
            Ok(expected),
            "{case:?}"
        );
    });
}

/// Without a bound, there are infinitely many walks just when there is one longer than the number
/// of states. Otherwise the bound changes nothing.
#[test]
fn a_count_is_infinite_just_when_long_walks_fit() {
    let (mut finite, mut infinite) = (0, 0);
    for case in seeded(1000, any_case()) {
        let case = Case {
            visiting: Vec::new(),
            steps: None,
            path_test: None,
            self_avoiding: false,
            hamiltonian: false,
            cycles: false,
            ..case
        };
        let (grid, states) = (
            case.grid(),
            (8 + case.passable_cells().len() * (1 + case.via.len()) * case.a_multiple.unwrap_or(1))
                as u64,
        );
        let bounded =
            |most: u64| case.query(&grid).steps(..=most).count_mod(1_000_000_007).unwrap();
        let (short, long) = (bounded(states), bounded(2 * states));
        match case.query(&grid).count_mod(1_000_000_007) {
            Ok(count) => {
                assert_eq!((count, count), (short, long), "{case:?}");
                finite += usize::from(count > 0);
            }
            Err(error) => {
                assert!(error.kind() == ErrorKind::Infinite && short != long, "{error}: {case:?}");
                infinite += 1;
            }
        }
    }
    assert!(finite > 50 && infinite > 50, "{finite} finite, {infinite} infinite");
}

#[cfg(feature = "regex")]
#[test]
fn patterns_keep_the_paths_that_match() {
    type Matches = fn(&str) -> bool;
    let patterns: [(&str, Matches); 4] = [
        ("a|ab", |word| word == "a" || word == "ab"),
        ("a*a*b?", |word| matches!(word.trim_start_matches('a'), "" | "b")),
        (".*aa.*", |word| word.contains("aa")),
        ("(?i)A.*B", |word| word.starts_with('a') && word.ends_with('b')),
    ];
    for (case, (pattern, matches)) in seeded(2000, any_case()).zip(patterns.into_iter().cycle()) {
        let case = Case {
            cycles: false,
            hamiltonian: false,
            shortest: false,
            cheapest: None,
            steps: case.steps.or(Some((0, 4))),
            ..case
        };
        let expected = case.paths().iter().filter(|path| matches(&case.spelling(path))).count();
        assert_eq!(
            case.query(&case.grid()).matching(pattern).count_as(),
            Ok(expected),
            "{pattern}: {case:?}"
        );
    }
}

/// Pearson's statistic, summed over many queries, stays within four standard deviations of its mean.
#[cfg(feature = "rand")]
#[test]
fn samples_are_uniform() {
    use rand::{SeedableRng, rngs::StdRng};
    const EACH: f64 = 40.0;
    let (mut rng, mut statistic, mut freedom) = (StdRng::seed_from_u64(5), 0.0, 0.0);
    for_cases(1500, |case, query, paths, _| {
        let sampler = query.sampler().unwrap();
        if paths.is_empty() {
            assert_eq!(sampler.sample(&mut rng), Ok(None), "{case:?}");
        } else if paths.len() <= 30 {
            let drawn = tally(
                (0..EACH as usize * paths.len())
                    .map(|_| plain(sampler.sample(&mut rng).unwrap().unwrap())),
            );
            assert!(drawn.keys().eq(paths), "{case:?}");
            statistic +=
                drawn.values().map(|&times| (times as f64 - EACH).powi(2) / EACH).sum::<f64>();
            freedom += paths.len() as f64 - 1.0;
        }
    });
    assert!(
        freedom > 1000.0 && (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {freedom}"
    );
}
