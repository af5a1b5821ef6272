//! A rule that tells the two ways round a cycle apart is an error, and no other is.

use std::fmt::Debug;
use std::num::Wrapping;

use gridpaths::{
    BigUint, Cell, Error, Grid, King, Moves, Offset, Origin, Orthogonal, Pos, Query, Result,
};
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{Avoid, Cycles, Hexagonal, WrapCols};
use crate::oracle::generator::{COSTS, PASS_TESTS, PATH_TESTS, Recipe, Sample};
use crate::oracle::{At, Case, KING, ORTHOGONAL, Objective, Oracle};

#[track_caller]
fn assert_refused<T: Debug>(answer: Result<T>, by: &str) {
    assert!(matches!(&answer, Err(Error::OneWayCycle { rule, .. }) if *rule == by), "{answer:?}");
}

/// Boards with every one of their cycles.
fn boards() -> impl Iterator<Item = Sample> {
    let recipe = Recipe {
        extras: vec![Avoid, WrapCols, Hexagonal],
        moves: &[ORTHOGONAL, ORTHOGONAL, KING],
        rows: 2..=4,
        cols: 2..=4,
        steps: 2..=6,
        ..Recipe::small(&[Cycles])
    };
    let mut dice = Dice::new(5, &[]);
    (0..300).map(move |_| recipe.sample(&mut dice))
}

fn way_back(cycle: &[At]) -> Vec<At> {
    cycle[..1].iter().chain(cycle[1..].iter().rev()).copied().collect()
}

/// How often each outcome was met.
#[derive(Debug, Default)]
struct Outcomes {
    refused: usize,
    answered: usize,
}

impl Outcomes {
    /// Asserts that the answer is refused if the ways `differ`, and else is the one `expected`.
    #[track_caller]
    fn check<T: Debug + PartialEq>(
        &mut self,
        differ: bool,
        found: Result<T>,
        expected: T,
        case: &Case,
    ) {
        if differ {
            assert!(matches!(found, Err(Error::OneWayCycle { .. })), "{found:?}: {case:?}");
            self.refused += 1;
        } else {
            assert_eq!(found, Ok(expected), "{case:?}");
            self.answered += 1;
        }
    }

    #[track_caller]
    fn assert_both(&self) {
        assert!(self.refused > 50 && self.answered > 50, "{self:?}");
    }
}

#[test]
fn a_cost_is_refused_just_when_some_cycle_has_two() {
    let mut outcomes = Outcomes::default();
    for Sample { case, paths, .. } in boards() {
        for objective in
            COSTS.iter().flat_map(|&it| [Objective::Cheapest(it), Objective::Highest(it)])
        {
            let case = Case { objectives: vec![objective], ..case.clone() };
            let oracle = Oracle::new(&case);
            let differ = paths
                .iter()
                .any(|it| oracle.score(objective, it) != oracle.score(objective, &way_back(it)));
            outcomes.check(
                differ,
                case.query(&case.grid()).count_as(),
                oracle.best(paths.clone()).len(),
                &case,
            );
        }
    }
    outcomes.assert_both();
}

#[test]
fn a_weight_is_refused_just_when_some_cycle_has_two() {
    let (mut outcomes, mut dice) = (Outcomes::default(), Dice::new(6, &[]));
    for Sample { case, paths, .. } in boards() {
        let grid = case.grid();
        for _ in 0..4 {
            // A factor for each end of a step, and one for a step that is singled out.
            let [leaving, entering] = [(); 2].map(|()| {
                Grid::from_fn(grid.rows(), grid.cols(), |_| {
                    dice.pick(&[1, 1, 1, 2, 2, 3, 3, -1, -1, 0])
                })
                .unwrap()
            });
            let (cells, factor) = (case.all_cells(), dice.pick(&[0, 1, -1, 2]));
            let odd_one = dice.pick(&cells);
            let odd_one = (odd_one, dice.shuffled(case.neighbours(odd_one)).pop());
            let weight = |from: At, to: At| -> i64 {
                leaving[from] * entering[to] * if (from, Some(to)) == odd_one { factor } else { 1 }
            };
            let product = |cycle: &[At]| {
                case.steps_of(cycle).map(|(from, to)| weight(from, to)).product::<i64>()
            };
            let differ = paths.iter().any(|cycle| product(cycle) != product(&way_back(cycle)));
            let sum: i64 = paths.iter().map(|cycle| product(cycle)).sum();

            let between = |from: Cell<'_, char>, to: Cell<'_, char>| {
                weight(from.pos().into(), to.pos().into())
            };
            let query = case.query(&grid);
            outcomes.check(differ, query.weighted_sum(between), sum, &case);
            outcomes.check(
                differ,
                query.weighted_sum(|a, b| between(a, b) as f64),
                sum as f64,
                &case,
            );
            let rational = |number: i64| BigRational::from_integer(number.into());
            outcomes.check(
                differ,
                query.weighted_sum_commutative(|a, b| rational(between(a, b))),
                rational(sum),
                &case,
            );
        }
    }
    outcomes.assert_both();
}

#[test]
fn a_test_on_the_path_is_refused_just_when_it_passes_some_cycle_one_way() {
    let mut outcomes = Outcomes::default();
    for Sample { case, paths, .. } in boards() {
        for &test in PATH_TESTS {
            let case = Case { path_test: Some(test), ..case.clone() };
            let passes = |cycle: &[At]| (1..=cycle.len()).all(|cells| test(&cycle[..cells]));
            let differ = paths.iter().any(|cycle| passes(cycle) != passes(&way_back(cycle)));
            let count = paths.iter().filter(|cycle| passes(cycle)).count();
            outcomes.check(differ, case.query(&case.grid()).count_as(), count, &case);
        }
    }
    outcomes.assert_both();
}

#[test]
fn a_test_on_passing_is_refused_if_it_passes_a_cell_one_way() {
    let mut outcomes = Outcomes::default();
    for Sample { case, paths, .. } in boards() {
        for (index, &test) in PASS_TESTS.iter().enumerate() {
            let case = Case { pass_test: Some(test), ..case.clone() };
            let mut passes = paths.iter().flat_map(|cycle| case.passes_of(cycle));
            let differ =
                passes.any(|[a, b, c]| case.may_pass([a, b, c]) != case.may_pass([c, b, a]));
            let found = case.query(&case.grid()).count_as();
            // The last two may also be refused for a way through a cell that no cycle takes.
            let is_refused = differ || index + 2 >= PASS_TESTS.len() && found.is_err();
            outcomes.check(is_refused, found, case.count(), &case);
        }
    }
    outcomes.assert_both();
}

#[test]
fn every_kind_of_answer_is_refused() {
    let square = Grid::open(2, 2);
    let cycles = square.paths(Orthogonal).cycles();
    // It costs 4 clockwise, and 12 the other way.
    let is_clockwise = |from: Pos, to: Pos| (to.row, to.col) == (from.col, 1 - from.row);
    let priced =
        cycles.clone().cheapest(|from, to| if is_clockwise(from.pos(), to.pos()) { 1 } else { 3 });
    assert_refused(priced.optimum(), "the cost");
    assert_refused(priced.nth(0), "the cost");
    assert_refused(priced.by_width(), "the cost");
    assert_refused(priced.clone().using("enumerate").visits(), "the cost");
    assert!(priced.count().unwrap_err().to_string().contains("(1, 1) → "));
    let one_way = cycles.pass_if(|before, cell, _| !is_clockwise(before.pos(), cell.pos()));
    assert_refused(one_way.exists(), "`pass_if`");
    assert_refused(one_way.shortest().count(), "`pass_if`");
}

#[test]
fn the_rounding_of_floats_is_no_difference() {
    let board = Grid::from_fn(4, 4, |pos| 0.1 * (1 + 3 * pos.row + 7 * pos.col) as f64).unwrap();
    let cycles = board.paths(Orthogonal).cycles();
    let sum = cycles.weighted_sum(|from, to| to.value() / from.value()).unwrap();
    assert!((sum - 213.0).abs() < 1e-9, "{sum}");
    let sum = cycles.weighted_sum(|from, to| (to.value() / from.value()) as f32).unwrap();
    assert!((sum - 213.0).abs() < 1e-2, "{sum}");
    let nudged = cycles.weighted_sum(|from, to| {
        if (from.pos(), to.pos()) == ((0, 0).into(), (0, 1).into()) { 1.0 + 1e-9 } else { 1.0 }
    });
    assert_refused(nudged, "the weight");
}

#[test]
fn cycles_need_weights_that_are_known_to_commute() {
    let board = Grid::open(4, 4);
    let cycles = board.paths(Orthogonal).cycles();
    assert_eq!(cycles.weighted_sum(|_, _| BigUint::one()), Ok(213u32.into()));
    assert_refused(
        cycles.weighted_sum(|from, to| BigUint::from(1 + from.pos().row * to.pos().col)),
        "the weight",
    );
    assert!(matches!(
        cycles.weighted_sum(|_, _| BigRational::one()),
        Err(Error::CycleWeights { .. })
    ));
}

#[test]
fn turns_must_be_the_same_on_the_way_back() {
    /// King moves, of which all that lead down have one direction.
    struct Sinking;
    impl Moves<()> for Sinking {
        fn offsets(&self, from: &Origin<'_, ()>, offsets: &mut Vec<Offset>) {
            King.offsets(from, offsets);
        }

        fn replace_by_directions(&self, _: &Origin<'_, ()>, offsets: &mut [Offset]) {
            offsets.iter_mut().filter(|offset| offset.row == 1).for_each(|offset| offset.col = 0);
        }
    }
    let board = Grid::open(3, 3);
    let triangles: Query<'_, ()> = board.paths(Sinking).cycles().turns(3);
    assert_refused(triangles.count(), "whether it turns");
}

#[test]
fn a_factor_that_both_ways_share_hides_no_difference() {
    fn weigh<W: Zero + One + Copy + Send + Sync>(shared: W, one_way: W) -> Result<W> {
        let board = Grid::open(2, 3);
        let cycles = board.paths(Orthogonal).cycles();
        cycles.weighted_sum(|from, to| match (from.pos().into(), to.pos().into()) {
            ((_, 1), (_, 1)) => shared,
            ((0, 0), (0, 1)) => one_way,
            _ => W::one(),
        })
    }
    assert_refused(weigh(Wrapping(128u8), Wrapping(3)), "the weight");
    assert_refused(weigh(f64::INFINITY, 3.0), "the weight");
}

#[test]
fn steps_may_differ_by_direction_in_a_maze_of_many_parts() {
    let mut dice = Dice::new(7, &[]);
    let open = Grid::from_fn(300, 300, |_| !dice.one_in(4)).unwrap();
    let squares = open.paths(Orthogonal).passable(|&it| it).cycles().steps(4);
    let sum = squares.weighted_sum(|from, to| if from.pos().col < to.pos().col { 2 } else { 1 });
    assert_eq!(sum, squares.count_as::<u32>().map(|count| 2 * count));
}
