//! Each loop over walks that makes no graph, against the textbook DP.

use std::collections::BTreeMap;

use gridpaths::{Answer, BigUint, Grid, Query};

use super::medium::planted;
use super::{plain, tally, textbook};
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::generator::Recipe;
use crate::oracle::{
    AWKWARD_MODULI, Case, KING, KNIGHT, Move, ORTHOGONAL, Objective, Oracle, RIGHT_DOWN,
};

/// Moves that lead on through the rows, the columns, or neither.
const ONE_WAY: &[&[Move]] = &[
    RIGHT_DOWN,
    &[(0, -1), (-1, 0)],
    &[(0, 1), (1, 0), (1, 1)],
    &[(1, -1), (1, 0), (1, 1)],
    &[(-1, 1), (0, 1), (1, 1)],
    &[(-1, -2), (1, -1), (1, 0)],
    &[(0, 1), (0, 2), (1, 0), (2, -1)],
];
const DOWNWARD: &[&[Move]] = &[&[(1, 0), (1, 1)], &[(1, -2), (1, 0), (2, 1)]];
const ANY_WAY: &[&[Move]] = &[ORTHOGONAL, ORTHOGONAL, KING, KNIGHT];

const RULES: &[Feature] = &[
    Starts,
    Ends,
    Walls,
    Avoid,
    StepRule,
    DirectionRule,
    NoCornerCutting,
    Automaton,
    Automaton,
    Waypoints,
];

/// Every way to sum up walks: by their number, or by one objective.
const AIMS: &[&[Feature]] = &[
    &[],
    &[],
    &[Shortest],
    &[Longest],
    &[Cheapest],
    &[Highest],
    &[CheapestWithTurns],
    &[HighestWithTurns],
    &[LeastSum],
    &[GreatestSum],
    &[Cheapest, GreatestSum],
];

fn draw(features: &[Feature], moves: &'static [&'static [Move]], dice: &mut Dice<'_>) -> Case {
    let (rows, cols, steps) = (6..=11, 6..=13, 3..=7);
    planted(
        &Recipe { extras: RULES.to_vec(), moves, rows, cols, steps, ..Recipe::small(features) },
        dice,
    )
}

/// Cases, each with a number of steps that none of its best walks passes.
fn cases() -> Vec<(Case, u64)> {
    let (dice, mut cases) = (&mut Dice::new(3, &[]), Vec::new());
    for &aims in AIMS.iter().cycle().take(6 * AIMS.len()) {
        let with = |more: &[Feature]| [aims, more].concat();
        cases.push((draw(aims, ONE_WAY, dice), 40));
        for more in [Automaton, Turns] {
            cases.push((draw(&with(&[more]), ONE_WAY, dice), 40));
        }
        cases.push((draw(&with(&[MirroredRows]), DOWNWARD, dice), 11));
        let rising = planted(&rising(aims), dice);
        cases.push((Case { rule: Some(|from, to| from < to), ..rising }, 3));
        for more in
            [&[][..], &[Starts], &[Turns], &[dice.pick(&[Wrap, MirroredRows, Word, Dictionary])]]
        {
            let case = draw(&with(more), ANY_WAY, dice);
            cases.push((Case { steps: Some((dice.pick(&[0, 2, 7]), 7)), ..case }, 7));
        }
    }
    // On tall boards, a few layers are made side by side.
    for &aims in AIMS {
        for more in [&[Length][..], &[Word], &[Word, Turns], &[Length, Turns, Automaton]] {
            let features = [aims, more].concat();
            let (extras, rows, cols) = (vec![Walls, StepRule], 24..=30, 8..=9);
            let moves = &[KING, KNIGHT, &[(1, 0), (2, -1), (0, 1)], &[(-1, 1), (-2, 0)]];
            let recipe =
                Recipe { extras, moves, rows, cols, steps: 1..=3, ..Recipe::small(&features) };
            let case = planted(&recipe, dice);
            cases.push((Case { steps: Some((1, 3)), ..case }, 3));
        }
    }
    for first in [
        Objective::Shortest,
        Objective::Cheapest(|from, to| 2 + u64::from(from < to)),
        Objective::LeastSum(|letter| 2000 + 501 * (letter as i64 % 3)),
    ] {
        for _ in 0..8 {
            let case = draw(&[Starts], &[ORTHOGONAL, KNIGHT], dice);
            cases.push((Case { objectives: vec![first], ..case }, 70));
            let case =
                draw(&[Starts], &[&[(-1, 0), (1, 0), (0, 1)], &[(0, -1), (0, 1), (-1, 1)]], dice);
            cases.push((Case { objectives: vec![first], ..case }, 70));
        }
    }
    cases
}

fn rising(aims: &[Feature]) -> Recipe {
    let extras = vec![Walls, Automaton, Wrap];
    Recipe {
        extras,
        moves: ANY_WAY,
        rows: 20..=24,
        cols: 20..=24,
        steps: 0..=0,
        ..Recipe::small(aims)
    }
}

fn method(query: &Query<'_, char>, answer: Answer, modulus: Option<u64>) -> &'static str {
    let plan = query.explain_for(answer, modulus).unwrap();
    plan.estimate("layered").map_or("", |estimate| estimate.method())
}

/// Compares the answers, and gives the methods that found those that are not trivial.
fn check(case: &Case, most: u64, modulus: u64) -> Vec<(Answer, &'static str)> {
    let grid = case.grid();
    let query = case.query(&grid).using("layered");
    let bounded = Case { steps: case.steps.or(Some((0, most))), ..case.clone() };
    let ended = textbook::best_of_each(&bounded);
    let best = ended.values().map(|(ranks, _)| ranks).min();
    let (mut by_end, mut ranks) = (grid.map(|_| BigUint::ZERO), BTreeMap::new());
    for (&(steps, end), (own, count)) in &ended {
        by_end[end] += if Some(own) == best { count } else { &BigUint::ZERO };
        let rank = own.first().copied().unwrap_or(steps as i64);
        ranks.entry(end).and_modify(|least: &mut i64| *least = rank.min(*least)).or_insert(rank);
    }
    let total: BigUint = by_end.iter().map(|(_, count)| count).sum();
    let residue = |count: &BigUint| u64::try_from(count % modulus).unwrap();
    assert_eq!(query.count().as_ref(), Ok(&total), "{case:?}");
    assert_eq!(query.count_mod(modulus), Ok(residue(&total)), "{modulus}: {case:?}");
    assert_eq!(query.count_mod(1009).map(BigUint::from), Ok(&total % 1009u32), "{case:?}");
    assert_eq!(query.by_end_mod(modulus), Ok(by_end.map(residue)), "{modulus}: {case:?}");
    assert_eq!(query.by_end(), Ok(by_end), "{case:?}");

    let first = case.objectives.first().copied().unwrap_or(Objective::Shortest);
    let distance = |pos: gridpaths::Pos| ranks.get(&pos.into()).map(|&rank| first.rank(rank));
    assert_eq!(query.distances(), Grid::from_fn(grid.rows(), grid.cols(), distance), "{case:?}");
    let mut answers = vec![(Answer::Total, Some(1009)), (Answer::Distances, None)];
    if let Some(&rank) = best.and_then(|ranks| ranks.first()) {
        assert_eq!(query.optimum_as(), Ok(Some(first.rank(rank))), "{case:?}");
        let path = plain(query.any_path().unwrap().unwrap());
        let oracle = Oracle::new(case);
        assert!(case.steps_of(&path).all(|(from, to)| oracle.has_step(from, to)), "{case:?}");
        assert_eq!(oracle.score(first, &path), first.rank(rank), "{case:?}");
        answers.push((Answer::Optimum, None));
    }
    answers.retain(|_| ended.len() > 3);
    answers.into_iter().map(|(answer, modulus)| (answer, method(&query, answer, modulus))).collect()
}

#[test]
fn every_loop_matches_the_textbook() {
    let moduli = AWKWARD_MODULI.iter().cycle();
    let used = cases()
        .into_iter()
        .zip(moduli)
        .flat_map(|((case, most), &modulus)| check(&case, most, modulus));
    let used = tally(used.map(|(answer, method)| (method, format!("{answer:?}"))));
    let assert_used = |method, answers: &[&str]| {
        for &answer in answers {
            let times = used.get(&(method, answer.to_owned()));
            assert!(times >= Some(&3), "{answer} by {method} in {used:#?}");
        }
    };
    for method in [
        "a sweep by rows",
        "a sweep by columns",
        "a sweep in reading order",
        "a sweep in topological order",
        "layers of rows",
        "layers of nodes",
    ] {
        assert_used(method, &["Total", "Optimum", "Distances"]);
    }
    assert_used("a breadth-first search", &["Optimum", "Distances"]);
    assert_used("a best-first search", &["Optimum", "Distances"]);
}
