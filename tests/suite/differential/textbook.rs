//! The DP that one would write by hand, for walks too many to list. It does not use the crate.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::oracle::{At, Case, Event, Objective, Oracle};

/// All that the rules need to know of a walk so far.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    at: At,
    /// The last step, if a rule looks at it.
    before: Option<(At, At)>,
    turns: u64,
    /// For each quota, the steps that used one of its edges.
    uses: Vec<u64>,
    waypoints_met: usize,
    /// A bit for each cell to visit.
    visited: u32,
    a_count: usize,
    /// Its letters, if there is a dictionary.
    spelt: String,
}

/// The scores by each objective, where less is better, and the walks that have them.
pub type Best = (Vec<i64>, BigUint);

/// The number of the best walks for each length and end.
///
/// Without a greatest length, some walk must fit and every step must add to the first objective.
pub fn walks(case: &Case) -> BTreeMap<(u64, At), BigUint> {
    let ended = best_of_each(case);
    let best = best_scores(&ended);
    let kept = ended.into_iter().filter(|(_, (scores, _))| Some(scores) == best.as_ref());
    kept.map(|(key, (_, count))| (key, count)).collect()
}

/// For each length and end, the walks that are the best of those.
pub fn best_of_each(case: &Case) -> BTreeMap<(u64, At), Best> {
    let oracle = Oracle::new(case);
    let (least, most) = case.steps.unwrap_or((0, u64::MAX));
    let mut layer = BTreeMap::new();
    for &start in oracle.neighbours.keys() {
        if case.starts.as_ref().is_none_or(|starts| starts.contains(&start)) {
            let state = enter(&oracle, case, State::default(), start, 0);
            let scores = case.objectives.iter().map(|it| it.rank(it.of_cell(case.at(start))));
            layer.extend(state.map(|it| (it, (scores.collect(), BigUint::from(1u8)))));
        }
    }
    let mut ended = BTreeMap::new();
    for steps in 0..=most {
        let mut next = BTreeMap::new();
        for (state, (scores, count)) in layer {
            if steps >= least && may_end(case, &state, steps) {
                add(&mut ended, (steps, state.at), Vec::clone(&scores), &count);
            }
            for &to in oracle.neighbours[&state.at].keys() {
                let score = |&it: &Objective| {
                    let step = oracle.step_score(it, state.before, (state.at, to));
                    it.rank(step as i64 + it.of_cell(case.at(to)))
                };
                let sums = case.objectives.iter().map(score).zip(&scores).map(|(a, b)| a + b);
                if let Some(state) = enter(&oracle, case, state.clone(), to, steps + 1) {
                    add(&mut next, state, sums.collect(), &count);
                }
            }
        }
        layer = next;
        if let (u64::MAX, Some(best)) = (most, best_scores(&ended)) {
            layer.retain(|_, (scores, _)| *scores <= best);
        }
        if layer.is_empty() {
            break;
        }
    }
    ended
}

/// The state on reaching `to` after so many steps, if the rules allow it.
fn enter(oracle: &Oracle<'_>, case: &Case, mut state: State, to: At, steps: u64) -> Option<State> {
    let (step, index) = ((state.at, to), steps as usize);
    if let Some(range) = case.turns {
        let is_turn = state.before.is_some_and(|before| oracle.is_turn(before, step));
        state.turns = bounded(state.turns + u64::from(is_turn), range)?;
    }
    state.uses.resize(case.quotas.len(), 0);
    for (uses, quota) in state.uses.iter_mut().zip(&case.quotas) {
        let is_used = steps > 0 && quota.total(&[Event::Edge(step.0, step.1)]) > 0;
        *uses = bounded(*uses + u64::from(is_used), quota.range)?;
    }
    if state.before.is_some_and(|(before, at)| !case.may_pass([before, at, to])) {
        return None;
    }
    if let Some(directions) = case.directions.as_ref().filter(|_| steps > 0) {
        directions.get(index - 1).filter(|it| it.is_none() || **it == oracle.direction(step))?;
    }
    if case.at_steps.iter().any(|&(when, at)| when == index && at != to) {
        return None;
    }
    let looks_back = case.turns.is_some()
        || case.pass_test.is_some()
        || case.objectives.iter().any(|objective| objective.prices_turns());
    state.before = (steps > 0 && looks_back).then_some(step);
    state.at = to;
    while case.via.get(state.waypoints_met) == Some(&to) {
        state.waypoints_met += 1;
    }
    for (index, &at) in case.visiting.iter().enumerate() {
        state.visited |= u32::from(at == to) << index;
    }
    state.a_count =
        (state.a_count + usize::from(case.at(to) == 'a')) % case.a_multiple.unwrap_or(1);
    if let Some(words) = &case.dictionary {
        state.spelt.push(case.at(to));
        words.iter().find(|word| word.starts_with(&state.spelt))?;
    }
    let spells = |word: &String| word.chars().nth(index) == Some(case.at(to));
    case.word.as_ref().is_none_or(spells).then_some(state)
}

/// A number that only grows, unless it is past the range. If that has no top, its least will do.
fn bounded(number: u64, (least, most): (u64, u64)) -> Option<u64> {
    (number <= most).then_some(if most == u64::MAX { number.min(least) } else { number })
}

fn may_end(case: &Case, state: &State, steps: u64) -> bool {
    case.ends.as_ref().is_none_or(|ends| ends.contains(&state.at))
        && state.waypoints_met == case.via.len()
        && state.visited.count_ones() as usize == case.visiting.len()
        && state.a_count == 0
        && case.dictionary.as_ref().is_none_or(|words| words.contains(&state.spelt))
        && case.quotas.iter().zip(&state.uses).all(|(quota, &uses)| quota.range.0 <= uses)
        && case.turns.is_none_or(|(least, _)| least <= state.turns)
        && case.directions.as_ref().is_none_or(|all| all.len() as u64 == steps)
        && case.at_steps.iter().all(|&(when, _)| when as u64 <= steps)
        && case.word.as_ref().is_none_or(|word| word.len() as u64 == steps + 1)
}

fn add<K: Ord>(table: &mut BTreeMap<K, Best>, key: K, scores: Vec<i64>, count: &BigUint) {
    let best = table.entry(key).or_insert_with(|| (scores.clone(), BigUint::ZERO));
    if scores < best.0 {
        *best = (scores, count.clone());
    } else if scores == best.0 {
        best.1 += count;
    }
}

fn best_scores<K>(table: &BTreeMap<K, Best>) -> Option<Vec<i64>> {
    table.values().map(|(scores, _)| scores).min().cloned()
}
