//! Two objectives, where the second breaks ties that the first leaves.

use super::{compare, lists, totals};
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::feature::OBJECTIVES;
use crate::oracle::generator::{self, Sample};
use crate::oracle::{COUNTERS, Case, KING, ORTHOGONAL, Objective, Oracle};

/// Objectives that score a path by its length alone. Two of them never break a tie.
const BY_LENGTH: &[Feature] = &[Shortest, Longest];

/// Paths between far corners, which come in several lengths and many of each.
fn crossing(dice: &mut Dice<'_>) -> Case {
    let (moves, most) = dice.pick(&[(KING, 4), (KING, 4), (ORTHOGONAL, 7)]);
    Case {
        cells: (0..3).map(|_| dice.several(4..=4, &['a', 'b', 'c'])).collect(),
        starts: Some(vec![(0, 0)]),
        ends: Some(vec![(2, 3)]),
        steps: Some((0, most)),
        self_avoiding: dice.one_in(2),
        ..Case::open(3, 4, moves)
    }
}

/// The objectives that a wrong counter might go by in place of two.
type Mistake = fn([Objective; 2]) -> Vec<Objective>;

/// A sample on which the mistake would show, if the draw is lucky.
fn exposing(mistake: Mistake, order: [Feature; 2], dice: &mut Dice<'_>) -> Option<Sample> {
    let mut case = crossing(dice);
    let fitting = case.paths();
    let objectives = order.map(|feature| generator::objective(feature, &case, dice));
    let [wrong, paths] = [mistake(objectives), objectives.to_vec()].map(|objectives| {
        case.objectives = objectives;
        Oracle::new(&case).best(fitting.clone())
    });
    (wrong != paths).then(|| Sample { features: case.features(), case, fitting, paths })
}

#[test]
fn each_objective_breaks_the_ties_of_each_other() {
    let mistakes: [Mistake; 2] = [|[first, _]| vec![first], |[first, second]| vec![second, first]];
    let mut dice = Dice::new(3, &[]);
    let orders = OBJECTIVES.iter().flat_map(|&one| OBJECTIVES.iter().map(move |&it| [one, it]));
    for order in orders.filter(|order| !order.iter().all(|it| BY_LENGTH.contains(it))) {
        for mistake in mistakes {
            let draws = (0..50_000).filter_map(|_| exposing(mistake, order, &mut dice));
            let samples = Vec::from_iter(draws.take(4));
            assert_eq!(samples.len(), 4, "{order:?}");
            compare(&samples, COUNTERS, totals::count);
            compare(&samples, &[], lists::listed);
        }
    }
}
