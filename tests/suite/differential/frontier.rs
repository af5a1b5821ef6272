//! The hashed frontier and the solver take every two rules on self-avoiding paths, and agree with a search.

use std::sync::LazyLock;

use gridpaths::{ErrorKind, Result};

use super::{Coverage, ENDLESS, Trial, compare, corpus, lists, optima, tables, totals};
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::feature::{self, OBJECTIVES};
use crate::oracle::generator::{Recipe, Sample};
use crate::oracle::{KING, KNIGHT, ORTHOGONAL, Oracle};

const FRONTIER: &str = "hashed-frontier";
const SEARCH: &str = "enumerate";
const CLAUSES: &str = "clauses";

const RULES: &[Feature] = &[
    Walls,
    StepRule,
    Hamiltonian,
    Induced,
    Cycles,
    Directed,
    Loops,
    Joining,
    Length,
    Turns,
    Waypoints,
    Visiting,
    PassTest,
    Quota,
    Marks,
    Shortest,
    Cheapest,
    Longest,
    Highest,
    LeastSum,
    GreatestSum,
];

fn recipe(rules: &[Feature]) -> Recipe {
    Recipe {
        extras: vec![Starts, Ends, Avoid, WrapCols, Hexagonal],
        moves: &[ORTHOGONAL, ORTHOGONAL, ORTHOGONAL, KING, KNIGHT],
        rows: 2..=4,
        cols: 3..=4,
        steps: 3..=11,
        ..Recipe::small(&[rules, &[SelfAvoiding]].concat())
    }
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    corpus::draw(&Vec::from_iter(feature::pairs(RULES).iter().map(|pair| (recipe(pair), 10))))
});

/// Compares the three counters with the oracle on the samples that suit, and asserts that they took
/// every pair of rules that suits.
#[track_caller]
fn compare_pairs(
    suits: impl Fn(&[Feature]) -> bool,
    check: impl FnMut(&Trial<'_>) -> Result<()>,
) -> Coverage<'static> {
    let samples = SAMPLES.iter().filter(|sample| suits(&sample.features));
    let coverage = compare(samples, &[FRONTIER, CLAUSES, SEARCH], check);
    let mut pairs = Vec::from_iter(feature::pairs(RULES).into_iter().filter(|pair| suits(pair)));
    coverage.assert_sets(FRONTIER, &pairs, 2);
    coverage.assert_sets(CLAUSES, &pairs, 2);
    pairs.retain(|pair| !pair.contains(&Loops));
    coverage.assert_sets(SEARCH, &pairs, 2);
    coverage
}

fn has_one_way_step(sample: &Sample) -> bool {
    let oracle = Oracle::new(&sample.case);
    sample.case.steps_of(&sample.paths[0]).any(|(from, to)| !oracle.has_step(to, from))
}

#[test]
fn totals() {
    let mut coverage = compare_pairs(|_| true, totals::count);
    coverage.0.get_mut(FRONTIER).unwrap().retain(|sample| has_one_way_step(sample));
    coverage.assert_counters(&[FRONTIER], 15);
    compare_pairs(|_| true, totals::capped);
    compare_pairs(|rules| rules.iter().any(|it| OBJECTIVES.contains(it)), optima::optimum);
}

#[test]
fn tables() {
    compare_pairs(|_| true, tables::by_length);
    compare_pairs(|_| true, tables::visits);
    compare_pairs(|_| true, tables::step_uses);
    compare_pairs(|_| true, tables::edges);
    compare_pairs(|_| true, tables::weighted_sum);
    compare_pairs(|rules| !rules.iter().any(|it| ENDLESS.contains(it)), tables::by_end);
}

#[test]
fn lists() {
    compare_pairs(|_| true, lists::listed);
    compare_pairs(|_| true, lists::numbered);
    compare_pairs(|_| true, lists::any_path);
}

#[cfg(feature = "rand")]
#[test]
fn samples() {
    let mut draws = super::random::Draws::seeded(6);
    compare_pairs(|_| true, |it| draws.check(it));
    draws.assert_uniform();
}

/// Here the frontier is wide enough for fragments to nest, and the oracle would be too slow.
#[test]
fn larger_boards_agree_with_a_search() {
    let mut dice = Dice::new(4, &[]);
    for pair in feature::pairs(RULES) {
        let ends =
            [Starts, Ends].into_iter().filter(|end| pair.iter().all(|it| it.goes_with(*end)));
        let recipe = Recipe {
            extras: vec![Avoid],
            moves: &[ORTHOGONAL],
            rows: 4..=5,
            cols: 4..=5,
            steps: 8..=17,
            ..recipe(&Vec::from_iter(ends.chain(pair)))
        };
        let cases = (0..2000).filter_map(|_| recipe.plant(&mut dice));
        let telling = cases.filter(|(case, _)| {
            let grid = case.grid();
            let other = if case.loops.is_some() { CLAUSES } else { SEARCH };
            let [frontier, search, clauses] =
                [FRONTIER, other, CLAUSES].map(|name| case.query(&grid).using(name));
            let count = frontier.count();
            let is_too_many =
                other == CLAUSES && count.as_ref().is_ok_and(|count| count.bits() > 10);
            if is_too_many
                || count.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported)
            {
                return false;
            }
            assert_eq!(frontier.count_up_to(50), clauses.count_up_to(50), "{case:?}");
            assert_eq!(count, search.count(), "{case:?}");
            assert_eq!(frontier.visits(), search.visits(), "{case:?}");
            count.unwrap().bits() > 1
        });
        assert_eq!(telling.take(2).count(), 2, "{pair:?}");
    }
}
