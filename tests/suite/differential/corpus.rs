//! The samples that the tests share, and checks that they are hard to get right by luck.

use std::sync::LazyLock;

use crate::oracle::dice::Dice;
use crate::oracle::feature;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::generator::{Recipe, Sample};
use crate::oracle::{ORTHOGONAL, Oracle, RIGHT_DOWN};

pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let pairs = feature::pairs(&feature::all());
    let mut recipes = Vec::from_iter(pairs.iter().map(|pair| (Recipe::small(pair), 9)));
    recipes.extend(feature::all().into_iter().map(|one| (Recipe::small(&[one]), 12)));
    recipes.extend(for_special_counters().map(|recipe| (recipe, 120)));
    draw(&recipes)
});

/// So many samples of each recipe, in a fixed random order.
pub fn draw(recipes: &[(Recipe, usize)]) -> Vec<Sample> {
    let mut dice = Dice::new(1, &[]);
    let each = recipes.iter().flat_map(|(recipe, count)| std::iter::repeat_n(recipe, *count));
    let samples = each.map(|recipe| recipe.sample(&mut dice)).collect();
    dice.shuffled(samples)
}

/// Some counters take so few queries that random features would seldom suit them.
fn for_special_counters() -> [Recipe; 6] {
    let lattice = |features: &[Feature], extras: &[Feature]| Recipe {
        extras: extras.to_vec(),
        moves: &[RIGHT_DOWN, RIGHT_DOWN, &[(-1, 0), (0, -1)], &[(0, 1), (1, 0), (1, 1)]],
        rows: 2..=6,
        cols: 2..=6,
        steps: 3..=10,
        ..Recipe::small(features)
    };
    let rook = |features: &[Feature], rows, cols| Recipe {
        extras: vec![Avoid, Visiting, Hamiltonian],
        moves: &[ORTHOGONAL],
        rows,
        cols,
        steps: 3..=14,
        effort: 20_000,
        ..Recipe::small(features)
    };
    [
        lattice(&[Starts, Ends], &[Band, Length, Shortest]),
        lattice(&[Starts, Ends, Avoid], &[Band]),
        lattice(&[Waypoints], &[Starts, Ends, Avoid, Walls]),
        rook(&[Starts, Ends, SelfAvoiding], 3..=4, 3..=5),
        rook(&[Starts, Ends, SelfAvoiding], 2..=2, 10..=11),
        rook(&[Cycles], 2..=2, 9..=11),
    ]
}

#[test]
fn most_samples_have_several_paths_and_some_have_none() {
    let sizes = super::tally(SAMPLES.iter().map(|sample| sample.paths.len().min(2)));
    let percent = [0, 1, 2].map(|size| 100 * sizes[&size] / SAMPLES.len() as u64);
    assert!(percent[0] >= 3 && percent[1] >= 3 && percent[2] >= 75, "{percent:?}");
}

/// A counter that ignored an idle rule would still be right.
#[test]
fn each_feature_often_changes_the_answer() {
    for feature in feature::all() {
        let matters = |sample: &&Sample| {
            let mut case = sample.case.clone();
            case.remove(feature) && {
                let oracle = Oracle::new(&case);
                oracle.fitting(3000).is_some_and(|all| oracle.best(all).len() != sample.paths.len())
            }
        };
        let several = SAMPLES.iter().filter(|sample| sample.paths.len() > 1);
        assert_eq!(several.filter(matters).take(25).count(), 25, "{feature:?}");
    }
}
