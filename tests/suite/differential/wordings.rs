//! Rewordings that cannot change an answer, of the samples and of questions too large for the oracle.

use gridpaths::{BigUint, Grid, Mark, Pos, Query};

use super::medium::planted;
use super::{SAMPLES, tally};
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::generator::Recipe;
use crate::oracle::{At, Case, Event, Move};

/// The rules whose closures see directions or places, and the moves that only suit the board as it is.
const FIXED: &[Feature] = &[MirroredRows, Hexagonal, DirectionRule, PathTest, PassTest];

/// What reads a path from its first cell, beyond those.
const FORWARD: &[Feature] =
    &[StepRule, AtStep, Directions, Cheapest, CheapestWithTurns, Highest, HighestWithTurns];

impl Case {
    /// The case with each cell and each move put elsewhere.
    fn mapped(
        &self,
        (rows, cols): At,
        cell: impl Fn(At) -> At,
        step: impl Fn(Move) -> Move,
    ) -> Self {
        let mut new = Self { cells: vec![vec!['.'; cols]; rows], ..self.clone() };
        self.all_cells().into_iter().for_each(|at| new.cells[cell(at).0][cell(at).1] = self.at(at));
        let lists = [&mut new.avoid, &mut new.via, &mut new.visiting].into_iter();
        let lists = lists.chain(&mut new.starts).chain(&mut new.ends).flatten();
        let pairs = new.pairs.iter_mut().flat_map(|(start, end)| [start, end]);
        let marks =
            new.quotas.iter_mut().flat_map(|quota| &mut quota.marks).flat_map(|(event, _)| {
                match event {
                    Event::Edge(one, other) => vec![one, other],
                    Event::Visit(at) | Event::Turn(at) => vec![at],
                }
            });
        let given = new.at_steps.iter_mut().map(|(_, at)| at);
        lists.chain(pairs).chain(marks).chain(given).for_each(|at| *at = cell(*at));
        let directions = new.directions.iter_mut().flatten().flatten();
        new.moves.iter_mut().chain(directions).for_each(|it| *it = step(*it));
        new
    }

    /// The other cases that have as many paths of each length, each with the name of its wording.
    fn reworded(&self) -> Vec<(&'static str, Self)> {
        let (features, rows, cols) = (self.features(), self.cells.len(), self.cells[0].len());
        let (lacks, mut all) =
            (|some: &[Feature]| !some.iter().any(|it| features.contains(it)), Vec::new());
        if lacks(FIXED) {
            let mut transposed =
                self.mapped((cols, rows), |(row, col)| (col, row), |(down, right)| (right, down));
            transposed.band = self.band.map(|(low, high)| (-high, -low));
            (transposed.wrap_rows, transposed.wrap_cols) = (self.wrap_cols, self.wrap_rows);
            all.push(("transposed", transposed));
        }
        if lacks(FIXED) && lacks(&[Band]) {
            let mirrored = self.mapped(
                (rows, cols),
                |(row, col)| (row, cols - 1 - col),
                |(down, right)| (down, -right),
            );
            all.push(("mirrored", mirrored));
        }
        if lacks(FIXED) && lacks(FORWARD) {
            let mut reversed = self.mapped((rows, cols), |at| at, |(down, right)| (-down, -right));
            std::mem::swap(&mut reversed.starts, &mut reversed.ends);
            reversed.via.reverse();
            reversed.pairs.iter_mut().for_each(|(start, end)| std::mem::swap(start, end));
            let words = reversed.word.iter_mut().chain(reversed.dictionary.iter_mut().flatten());
            words.for_each(|word| *word = word.chars().rev().collect());
            all.push(("reversed", reversed));
        }
        if let (Some(&[start]), Some(&[end])) = (self.starts.as_deref(), self.ends.as_deref())
            && !self.may_revisit()
            && features.iter().all(|&it| it.goes_with(Joining) || matches!(it, Starts | Ends))
        {
            all.push((
                "a family of one",
                Self { starts: None, ends: None, pairs: vec![(start, end)], ..self.clone() },
            ));
        }
        all
    }
}

/// The other queries that have the same paths as the case, none of which has more than `most` steps.
fn restated<'a>(
    case: &'a Case,
    bare: &'a Case,
    grid: &'a Grid<char>,
    most: u64,
) -> Vec<(&'static str, Query<'a, char>)> {
    let among = |cells: &'a Vec<At>| move |pos: Pos| cells.contains(&pos.into());
    let by_tests = case.starts.iter().map(among).fold(bare.query(grid), Query::starts_at);
    let query = case.query(grid);
    let mut all = vec![
        ("ends by tests", case.ends.iter().map(among).fold(by_tests, Query::ends_at)),
        ("idle walls", query.clone().passable_at(|_| true)),
        ("an idle quota", query.clone().quota([Mark::cell((0, 0))], ..=most + 1)),
        ("a range of lengths", query.clone().steps(..=most)),
    ];
    // A step that two moves make has no direction.
    if !(case.wrap || case.wrap_rows || case.wrap_cols || case.sliding) {
        all.push(("idle turns", query.turns(..=most)));
    }
    all
}

/// Asserts that every wording has these counts by length, and gives their names.
#[track_caller]
fn check(case: &Case, by_length: &std::collections::BTreeMap<u64, BigUint>) -> Vec<&'static str> {
    let (grid, others) = (case.grid(), case.reworded());
    let (bare, grids) = (
        Case { starts: None, ends: None, ..case.clone() },
        Vec::from_iter(others.iter().map(|it| it.1.grid())),
    );
    let mut queries = restated(case, &bare, &grid, by_length.keys().max().map_or(0, |&most| most));
    queries
        .extend(others.iter().zip(&grids).map(|((name, other), grid)| (*name, other.query(grid))));
    let total: BigUint = by_length.values().sum();
    for (name, query) in &queries {
        assert_eq!(query.count().as_ref(), Ok(&total), "{name}: {case:?}");
        assert_eq!(query.by_length().as_ref(), Ok(by_length), "{name}: {case:?}");
        assert_eq!(
            query.count_up_to(2).map(BigUint::from),
            Ok(total.clone().min(2u8.into())),
            "{name}: {case:?}"
        );
    }
    queries.iter().map(|it| it.0).filter(|_| total.bits() > 1).collect()
}

#[track_caller]
fn assert_each_wording(names: Vec<&'static str>, least: u64) {
    let names = tally(names.into_iter());
    assert!(names.len() == 9 && names.values().all(|&times| times >= least), "{names:?}");
}

#[test]
fn every_wording_of_a_sample_has_the_oracles_counts() {
    let names = SAMPLES.iter().step_by(3).flat_map(|sample| {
        let lengths = sample.paths.iter().map(|path| sample.case.steps_of(path).count() as u64);
        check(&sample.case, &super::widened(&tally(lengths)))
    });
    assert_each_wording(names.collect(), 5);
}

/// Only here are boards large enough for the rewrites that look at the cells.
#[test]
fn every_wording_of_a_larger_question_has_the_same_counts() {
    let (mut dice, mut names) = (Dice::new(7, &[]), Vec::new());
    let walks = |features| Recipe {
        rows: 17..=36,
        cols: 30..=40,
        steps: 6..=14,
        ..Recipe::small(features)
    };
    let snakes =
        |features| Recipe { rows: 3..=4, cols: 6..=9, steps: 5..=9, ..Recipe::small(features) };
    let recipes = [
        walks(&[Starts, Ends, Shortest]),
        walks(&[Starts, Ends, Shortest, Waypoints]),
        walks(&[Ends, Length]),
        walks(&[Starts, Length, AtStep]),
        snakes(&[SelfAvoiding, Starts, Ends, Length]),
        snakes(&[Joining, Shortest]),
    ];
    for recipe in recipes
        .map(|it| Recipe { extras: vec![Walls, Avoid, StepRule], ..it })
        .iter()
        .cycle()
        .take(120)
    {
        let mut case = planted(recipe, &mut dice);
        case.starts.iter_mut().chain(&mut case.ends).for_each(|cells| cells.truncate(1));
        case.steps = case.steps.map(|(least, most)| (least, most.min(least + 14)));
        // An automaton that accepts everything is a rule that no rewrite can see through.
        let opaque = Case { a_multiple: case.pairs.is_empty().then_some(1), ..case.clone() };
        names.extend(check(&case, &opaque.query(&opaque.grid()).by_length().unwrap()));
    }
    assert_each_wording(names, 5);
}
