//! Counts by the last state of an automaton.

use gridpaths::{Cell, Offset, Result};

use super::{ENDLESS, GENERAL, Trial, compare, reduced, tally, widened, without};
use crate::oracle::{At, Oracle};

/// The number of `b`s so far, and the direction of the last step.
type State = (usize, Option<Offset>);

/// A path with more `b`s is rejected, before the best paths are chosen.
const MOST: usize = 3;

/// Several states share a key.
fn key(&(seen, direction): &State) -> State {
    (seen % 2, direction)
}

fn by_state(trial: &Trial<'_>) -> Result<()> {
    let Trial { sample, case, query, modulus, .. } = trial;
    // It would be an error to ask for the direction of an ambiguous step.
    let has_directions = !case.has_ambiguous_step();
    let enter = move |seen: usize, cell: Cell<'_, char>| {
        let seen = seen + usize::from(*cell.value() == 'b');
        (seen <= MOST).then(|| (seen, has_directions.then(|| cell.direction()).flatten()))
    };
    let found = query.by_state(
        move |first| enter(0, first),
        move |state, _, to| enter(state.0, to),
        key,
    )?;

    let oracle = Oracle::new(case);
    let state_of = |path: &[At]| {
        let direction = case.steps_of(path).last().and_then(|step| oracle.direction(step));
        (
            case.spelling(path).matches('b').count(),
            direction.filter(|_| has_directions).map(Offset::from),
        )
    };
    let accepted = sample.fitting.iter().filter(|path| state_of(path).0 <= MOST);
    let best = oracle.best(accepted.cloned().collect());
    let counts = tally(best.iter().map(|path| key(&state_of(path))));
    trial.assert_eq(found, widened(&counts));

    let residues = query.by_state_mod(
        move |first| enter(0, first),
        move |state, _, to| enter(state.0, to),
        key,
        *modulus,
    );
    trial.assert_eq(residues, Ok(reduced(counts, *modulus)));
    Ok(())
}

#[test]
fn counts_by_state() {
    let coverage = compare(without(ENDLESS), GENERAL, by_state);
    coverage.assert_pairs(ENDLESS);
    coverage.assert_counters(&["layered"], 100);
}
