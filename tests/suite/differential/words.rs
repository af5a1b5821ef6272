//! What paths spell: distinct words, and patterns.

use std::collections::BTreeSet;

use super::{Trial, compare, tally, widened, without};
use crate::oracle::COUNTERS;
use crate::oracle::feature::Feature::{self, Cycles, Directed, Joining, Loops};
use crate::oracle::generator::Sample;

/// With these a path spells nothing.
const WORDLESS: &[Feature] = &[Cycles, Directed, Loops, Joining];

fn words(sample: &Sample) -> BTreeSet<String> {
    sample.paths.iter().map(|path| sample.case.spelling(path)).collect()
}

#[test]
fn words_are_listed_once_each() {
    let coverage = compare(without(WORDLESS), &[], |trial| {
        let mut listed =
            Vec::from_iter(trial.query.words()?.map(|word| String::from_iter(word.unwrap())));
        listed.sort();
        trial.assert_eq(listed, Vec::from_iter(words(trial.sample)));
        let lengths = tally(words(trial.sample).iter().map(|word| word.len() as u64 - 1));
        trial.assert_eq(trial.query.clone().distinct_words().by_length()?, widened(&lengths));
        Ok(())
    });
    coverage.assert_pairs(WORDLESS);
}

#[test]
fn words_are_counted_once_each() {
    let mut coverage = compare(without(WORDLESS), COUNTERS, |trial| {
        let Trial { sample, modulus, .. } = *trial;
        let query = trial.query.clone().distinct_words();
        trial.assert_eq(query.count_as()?, words(sample).len());
        trial.assert_eq(query.count_mod(modulus), Ok(words(sample).len() as u64 % modulus));
        Ok(())
    });
    for samples in coverage.0.values_mut() {
        samples.retain(|sample| (2..sample.paths.len()).contains(&words(sample).len()));
    }
    coverage.assert_counters(&["layered", "recurrence", "enumerate"], 100);
}

#[cfg(feature = "regex")]
#[test]
fn patterns_keep_the_paths_that_match() {
    type Matches = fn(&str) -> bool;
    let patterns: [(&str, Matches); 5] = [
        ("a|ab", |word| word == "a" || word == "ab"),
        ("a*a*b?", |word| matches!(word.trim_start_matches('a'), "" | "b")),
        (".*aa.*", |word| word.contains("aa")),
        ("(?i)A.*B", |word| word.starts_with('a') && word.ends_with('b')),
        ("[^c]*[ac]", |word| !word.ends_with('b') && !word[..word.len() - 1].contains('c')),
    ];
    // Each sample gets the next pattern that one of its paths matches, if there is one.
    let (mut chosen, mut samples) = (Vec::new(), Vec::new());
    for (index, Sample { case, features, fitting, .. }) in without(WORDLESS).enumerate() {
        let mut in_turn = patterns.iter().cycle().skip(index % 5).take(5).map(|(pattern, test)| {
            let matching = fitting.iter().filter(|path| test(&case.spelling(path)));
            (*pattern, Vec::from_iter(matching.cloned()))
        });
        let (pattern, fitting) =
            in_turn.find(|(_, all)| !all.is_empty()).unwrap_or(("a|ab", vec![]));
        let paths = crate::oracle::Oracle::new(case).best(fitting.clone());
        samples.push(Sample { case: case.clone(), features: features.clone(), fitting, paths });
        chosen.push(pattern);
    }
    let mut chosen = chosen.into_iter();
    let coverage = compare(&samples, &[], |trial| {
        let pattern = chosen.next().unwrap();
        let found = trial.query.clone().matching(pattern).count_as()?;
        trial.assert_eq((pattern, found), (pattern, trial.paths.len()));
        Ok(())
    });
    let features = crate::oracle::feature::all().into_iter().filter(|it| !WORDLESS.contains(it));
    coverage.assert_sets(super::PLANNER, &Vec::from_iter(features.map(|it| [it])), 30);
}
