//! Walks with no greatest length, which the oracle cannot list.

use gridpaths::{Cell, ErrorKind, Grid, Orthogonal};

use super::{compare, without};
use crate::oracle::feature::Feature::*;
use crate::oracle::generator::Sample;
use crate::oracle::{COUNTERS, Case, Objective};

/// There are infinitely many walks just when there is one longer than the number of states.
/// Otherwise a bound changes nothing.
#[test]
fn a_count_is_infinite_just_when_long_walks_fit() {
    let (mut finite, mut infinite) = (0, 0);
    let not_walks = [PathTest, SelfAvoiding, Hamiltonian, Induced, Trail, Cycles, Joining];
    let many_states =
        [Visiting, Turns, Quota, Marks, PassTest, CheapestWithTurns, HighestWithTurns];
    let left_out = [&not_walks[..], &many_states].concat();
    let walks = without(&left_out);
    for sample in walks.take(600) {
        let case = Case { steps: None, ..sample.case.clone() };
        let grid = case.grid();
        let per_cell = (1 + case.via.len()) * case.a_multiple.unwrap_or(1);
        let states = 12 + (case.passable_cells().len() * per_cell) as u64;
        let bounded = |most: u64| case.query(&grid).steps(..=most).by_length().unwrap();
        let (short, long) = (bounded(states), bounded(3 * states));
        match case.query(&grid).count() {
            Ok(count) => {
                assert_eq!((&count, &short), (&long.values().sum(), &long), "{case:?}");
                finite += usize::from(count.bits() > 1);
            }
            Err(error) => {
                assert!(error.kind() == ErrorKind::Infinite && short != long, "{error}: {case:?}");
                if case.objectives.is_empty() {
                    assert_eq!(case.query(&grid).count_up_to(1000), Ok(1000), "{case:?}");
                }
                infinite += 1;
            }
        }
    }
    assert!(finite > 100 && infinite > 100, "{finite} finite, {infinite} infinite");
}

#[test]
fn shortest_paths_need_no_greatest_length() {
    let samples = without(&[PathTest]).filter_map(|sample| {
        let Sample { case, paths, .. } = sample;
        let is_shortest = matches!(case.objectives.first(), Some(Objective::Shortest));
        let (least, _) = case.steps.filter(|_| is_shortest && !paths.is_empty())?;
        let case = Case { steps: Some((least, u64::MAX)), ..case.clone() };
        Some(Sample { case, ..sample.clone() })
    });
    let samples = Vec::from_iter(samples.filter(|sample| sample.case.may_revisit()));
    let coverage = compare(&samples, COUNTERS, |trial| {
        trial.assert_eq(trial.query.count_as()?, trial.paths.len());
        Ok(())
    });
    coverage.assert_counters(&["layered", "enumerate"], 50);
}

#[test]
fn a_score_that_grows_without_end_is_infinite() {
    let letters: Grid<char> = "aab".parse().unwrap();
    let walks = || letters.paths(Orthogonal).start((0, 0));
    let entering =
        |letter| move |_: Cell<'_, char>, to: Cell<'_, char>| u64::from(*to.value() == letter);
    for query in [walks().longest(), walks().highest(entering('b'))] {
        assert_eq!(query.count().unwrap_err().kind(), ErrorKind::Infinite);
        assert_eq!(query.optimum().unwrap_err().kind(), ErrorKind::Infinite);
    }
    // Here the score stays at 0, and infinitely many walks have it.
    let level = walks().highest(entering('c'));
    assert_eq!(level.count().unwrap_err().kind(), ErrorKind::Infinite);
    assert_eq!((level.optimum(), level.count_up_to(5)), (Ok(Some(0)), Ok(5)));
    assert_eq!(level.shortest().count_as(), Ok(1));
    // A loop from which no end can be reached adds to no path.
    let trapped = walks().step_if(|_, to| to.pos().col > 0).end((0, 0)).longest();
    assert_eq!((trapped.optimum(), trapped.count_as()), (Ok(Some(0)), Ok(1)));
}
