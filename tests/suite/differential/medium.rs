//! Walks on boards of some hundred cells, with counts beyond a machine word, against the textbook DP.

use std::collections::BTreeMap;

use gridpaths::{BigUint, ErrorKind, Result};

use super::{PLANNER, tally, textbook};
use crate::oracle::dice::Dice;
use crate::oracle::feature;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::generator::Recipe;
use crate::oracle::{AWKWARD_MODULI, COUNTERS, Case, KING, Objective, RIGHT_DOWN};

/// The textbook DP does not know these.
const UNKNOWN: &[Feature] =
    &[SelfAvoiding, Hamiltonian, Induced, Trail, Cycles, Directed, Loops, Joining, PathTest, Marks];

fn recipe(features: &[Feature]) -> Recipe {
    Recipe {
        extras: vec![Starts, Ends, Walls, Avoid, Wrap, StepRule, Cheapest],
        rows: 5..=9,
        cols: 7..=20,
        steps: 15..=36,
        ..Recipe::small(features)
    }
}

pub fn planted(recipe: &Recipe, dice: &mut Dice<'_>) -> Case {
    (0..10_000).find_map(|_| recipe.plant(dice)).expect("no path could be planted").0
}

fn cases() -> Vec<Case> {
    let (mut dice, mut cases) = (Dice::new(2, &[]), Vec::new());
    for feature in feature::all().into_iter().filter(|it| !UNKNOWN.contains(it)) {
        for _ in 0..4 {
            let mut recipe = recipe(&[feature, Length]);
            if feature == Turns {
                // Each number of turns multiplies the textbook's states.
                (recipe.cols, recipe.steps) = (5..=7, 12..=18);
            }
            let case = planted(&recipe, &mut dice);
            let steps = case.steps.map(|(least, most)| (least, most.min(40)));
            cases.push(Case { steps, ..case });
        }
    }
    let wide = Recipe { moves: &[KING], rows: 3..=5, cols: 33..=70, ..recipe(&[Length]) };
    let lattice = |features: &[Feature]| Recipe {
        extras: vec![Band],
        moves: &[RIGHT_DOWN],
        rows: 15..=30,
        cols: 15..=30,
        ..recipe(features)
    };
    for _ in 0..12 {
        let case = planted(&wide, &mut dice);
        cases.push(Case { steps: case.steps.map(|(least, _)| (least, 37)), ..case });
        for more in [Band, Avoid, Walls, Waypoints] {
            let mut case = planted(&lattice(&[Starts, Ends, more]), &mut dice);
            // The first start and end are those of the planted path.
            case.starts.iter_mut().chain(&mut case.ends).for_each(|cells| cells.truncate(1));
            cases.push(Case { steps: Some((0, 60)), ..case });
        }
        // Only the first objective bounds these.
        for first in [Objective::Shortest, Objective::Cheapest(|_, to| 1 + to as u64 % 3)] {
            let mut case = planted(&recipe(&[Starts, Ends, Waypoints]), &mut dice);
            case.objectives.insert(0, first);
            cases.push(case);
        }
    }
    cases
}

/// Asserts that an answer is right or that a forced counter declined, and says which.
#[track_caller]
fn answered<T: PartialEq + std::fmt::Debug>(
    found: Result<T>,
    expected: &T,
    (counter, case): (&str, &Case),
) -> bool {
    let declined = found.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported);
    if !declined || counter == PLANNER {
        assert_eq!(found.as_ref(), Ok(expected), "by {counter}: {case:?}");
    }
    !declined
}

#[test]
fn counts_and_tables_match_the_textbook() {
    let (mut counters, mut features, mut wide) = (Vec::new(), Vec::new(), 0);
    for (case, &modulus) in cases().iter().zip(AWKWARD_MODULI.iter().cycle()) {
        let grid = case.grid();
        let (mut by_length, mut by_end) = (BTreeMap::new(), grid.map(|_| BigUint::ZERO));
        for ((steps, end), count) in textbook::walks(case) {
            *by_length.entry(steps).or_insert(BigUint::ZERO) += &count;
            by_end[end] += count;
        }
        let total: BigUint = by_length.values().sum();
        let residue = |count: &BigUint| u64::try_from(count % modulus).unwrap();
        // A search would not end.
        for &counter in COUNTERS.iter().filter(|&&name| name != "enumerate").chain(&[PLANNER]) {
            let (query, who) = (case.query(&grid), (counter, case));
            let query = if counter == PLANNER { query } else { query.using(counter) };
            if answered(query.count(), &total, who) && total.bits() > 1 {
                counters.push(counter);
            }
            answered(query.count_mod(modulus), &residue(&total), who);
            answered(query.by_length(), &by_length, who);
            answered(query.by_end(), &by_end, who);
            answered(query.by_end_mod(modulus), &by_end.map(residue), who);
        }
        features.extend(case.features().into_iter().filter(|_| total.bits() > 1));
        wide += usize::from(total.bits() > 64);
    }
    let counters = tally(counters.into_iter());
    for name in ["closed-form", "sparse-walls", "waypoint-product", "layered", "recurrence"] {
        assert!(counters.get(name) >= Some(&5), "{name} in {counters:?}");
    }
    for feature in feature::all() {
        assert_eq!(features.contains(&feature), !UNKNOWN.contains(&feature), "{feature:?}");
    }
    assert!(wide >= 15, "{wide}");
}
