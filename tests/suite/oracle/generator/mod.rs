//! Random queries that have paths: draw a board, plant a path on it, and read the rules off the path.
//!
//! Rules that are drawn apart from each other seldom leave a path, and 0 is too easy to get right.

mod board;
mod path;
mod rules;

use std::ops::RangeInclusive;

pub use rules::{COSTS, PASS_TESTS, PATH_TESTS, objective};

use super::dice::Dice;
use super::feature::{Feature, OBJECTIVES, OF_THE_PATH};
use super::{At, Case, KING, KNIGHT, Move, ORTHOGONAL, Oracle, RIGHT_DOWN};

/// What to draw a case from.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The case has all of these.
    pub features: Vec<Feature>,
    /// It may have a few of these too.
    pub extras: Vec<Feature>,
    /// An empty list stands for random moves.
    pub moves: &'static [&'static [Move]],
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
    /// The length of the planted path, unless it is Hamiltonian.
    pub steps: RangeInclusive<usize>,
    /// How many prefixes the oracle may try.
    pub effort: usize,
}

/// A case, and the oracle's answer.
#[derive(Clone)]
pub struct Sample {
    pub case: Case,
    pub features: Vec<Feature>,
    /// The paths that fit all but the objectives.
    pub fitting: Vec<Vec<At>>,
    pub paths: Vec<Vec<At>>,
}

/// Longer lists take more time to check than they are worth.
const MOST_PATHS: usize = 400;

impl Recipe {
    /// Small boards with any moves, and any other features.
    pub fn small(features: &[Feature]) -> Self {
        Self {
            features: features.to_vec(),
            extras: super::feature::all(),
            moves: &[
                ORTHOGONAL,
                ORTHOGONAL,
                ORTHOGONAL,
                KING,
                KING,
                KNIGHT,
                RIGHT_DOWN,
                &[(0, -1), (1, 0)],
                &[(0, 1), (1, 0), (1, 1)],
                &[],
                &[],
            ],
            rows: 1..=4,
            cols: 1..=5,
            steps: 0..=6,
            effort: 3000,
        }
    }

    /// Most samples have several paths. One in eight is taken as it comes, and one in eight has a
    /// rule that may not fit its planted path.
    pub fn sample(&self, dice: &mut Dice<'_>) -> Sample {
        let (least, spoilt) = match dice.below(8) {
            0 => (0, true),
            1 => (1, false),
            _ => (2, false),
        };
        let found = (0..10_000).find_map(|_| {
            let (mut case, planted) = self.plant(dice)?;
            if spoilt {
                rules::spoil(&mut case, dice);
            }
            let oracle = case.is_sound().then(|| Oracle::new(&case))?;
            let fitting = oracle.fitting(self.effort).filter(|all| all.len() <= MOST_PATHS)?;
            assert!(spoilt || fitting.contains(&planted), "{planted:?} is lost: {case:?}");
            let paths = oracle.best(fitting.clone());
            let features = case.features();
            (paths.len() >= least).then_some(Sample { case, features, fitting, paths })
        });
        found.unwrap_or_else(|| panic!("no case has {least} paths: {self:?}"))
    }

    /// A case, and a path that fits all but its objectives. An unlucky draw gives `None`.
    pub fn plant(&self, dice: &mut Dice<'_>) -> Option<(Case, Vec<At>)> {
        let features = self.draw_features(dice);
        let mut case = board::draw(self, &features, dice);
        // A family is a self-avoiding path that is then cut in pieces.
        let self_avoiding = case.self_avoiding || features.contains(&Feature::Joining);
        let path = path::draw(
            &Case { self_avoiding, ..case.clone() },
            dice.within(self.steps.clone()),
            dice,
        )?;
        case.loops = case.loops.map(|_| rules::around(case.parts_of(&path).len(), dice));
        for &feature in OF_THE_PATH.iter().filter(|it| features.contains(it)) {
            rules::read_off(&mut case, feature, &path, dice)?;
        }
        let objectives = features.into_iter().filter(|it| OBJECTIVES.contains(it)).collect();
        for feature in dice.shuffled(objectives) {
            case.objectives.push(objective(feature, &case, dice));
        }
        // Cutting a path into a family may leave two of its cells side by side.
        (case.is_sound() && (!case.induced || case.is_induced(&path))).then_some((case, path))
    }

    /// An objective may come twice, with two costs.
    fn draw_features(&self, dice: &mut Dice<'_>) -> Vec<Feature> {
        let mut extras = dice.several(0..=self.extras.len().min(2), &self.extras);
        for common in [Feature::Starts, Feature::Ends, Feature::Length] {
            if self.extras.contains(&common) && dice.one_in(2) {
                extras.push(common);
            }
        }
        let mut features = self.features.clone();
        for extra in extras {
            if features.iter().all(|feature| feature.goes_with(extra)) {
                features.push(extra);
            }
        }
        features
    }
}
