//! The kinds of rule that a case can hold, and which of them go together.

use std::mem::take;

use super::{Case, Event, Objective};
use Feature::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Walls,
    Avoid,
    Band,
    Wrap,
    WrapRows,
    WrapCols,
    MirroredRows,
    Hexagonal,
    Sliding,
    StepRule,
    DirectionRule,
    NoCornerCutting,
    SelfAvoiding,
    Hamiltonian,
    Induced,
    Trail,
    Cycles,
    Directed,
    Loops,
    Joining,
    Starts,
    Ends,
    Length,
    Turns,
    Directions,
    AtStep,
    Waypoints,
    Visiting,
    Word,
    Dictionary,
    Automaton,
    PathTest,
    PassTest,
    /// Quotas of edges that are not negated.
    Quota,
    /// Quotas with other marks.
    Marks,
    Shortest,
    Cheapest,
    CheapestWithTurns,
    Longest,
    Highest,
    HighestWithTurns,
    LeastSum,
    GreatestSum,
}

/// The features that settle which steps there are, and whether a path may come back.
pub const OF_THE_BOARD: &[Feature] = &[
    Walls,
    Avoid,
    Band,
    Wrap,
    WrapRows,
    WrapCols,
    MirroredRows,
    Hexagonal,
    Sliding,
    StepRule,
    DirectionRule,
    NoCornerCutting,
    SelfAvoiding,
    Hamiltonian,
    Induced,
    Trail,
    Cycles,
    Directed,
    Loops,
];

/// The features that are read off a path. `Joining` is first, since it cuts the path in pieces.
pub const OF_THE_PATH: &[Feature] = &[
    Joining, Starts, Ends, Length, Turns, Directions, AtStep, Waypoints, Visiting, Word,
    Dictionary, Automaton, PathTest, PassTest, Quota, Marks,
];

pub const OBJECTIVES: &[Feature] = &[
    Shortest,
    Cheapest,
    CheapestWithTurns,
    Longest,
    Highest,
    HighestWithTurns,
    LeastSum,
    GreatestSum,
];

pub fn all() -> Vec<Feature> {
    [OF_THE_BOARD, OF_THE_PATH, OBJECTIVES].concat()
}

/// Every two of `features` that a query may hold at once.
pub fn pairs(features: &[Feature]) -> Vec<[Feature; 2]> {
    let all = features.iter().flat_map(|&one| features.iter().map(move |&other| [one, other]));
    all.filter(|&[one, other]| one < other && one.goes_with(other)).collect()
}

impl Feature {
    pub fn goes_with(self, other: Self) -> bool {
        !self.rules_out(other) && !other.rules_out(self)
    }

    fn rules_out(self, other: Self) -> bool {
        const OF_ONE_PATH: &[Feature] = &[
            Starts,
            Ends,
            Waypoints,
            Word,
            Dictionary,
            Automaton,
            CheapestWithTurns,
            HighestWithTurns,
            Directions,
            AtStep,
        ];
        let more: &[Self] = match self {
            Hexagonal => &[MirroredRows],
            // Hardly any board has several induced tours.
            Induced => &[Hamiltonian],
            Cycles => &[DirectionRule, Joining],
            Directed => &[Joining],
            Loops => &[DirectionRule, Joining, PathTest],
            Joining => &[PathTest],
            _ => &[],
        };
        more.contains(&other)
            || matches!(self, Cycles | Directed | Loops | Joining) && OF_ONE_PATH.contains(&other)
    }
}

impl Objective {
    pub fn feature(self) -> Feature {
        match self {
            Self::Shortest => Shortest,
            Self::Cheapest(_) => Cheapest,
            Self::CheapestWithTurns(_) => CheapestWithTurns,
            Self::Longest => Longest,
            Self::Highest(_) => Highest,
            Self::HighestWithTurns(_) => HighestWithTurns,
            Self::LeastSum(_) => LeastSum,
            Self::GreatestSum(_) => GreatestSum,
        }
    }
}

impl Case {
    pub fn features(&self) -> Vec<Feature> {
        let mut rest = self.clone();
        let mut features =
            Vec::from_iter(all().into_iter().rev().filter(|&feature| rest.remove(feature)));
        features.reverse();
        features
    }

    /// Takes a feature away, and says whether it was there.
    pub fn remove(&mut self, feature: Feature) -> bool {
        match feature {
            Walls => {
                let walls = self.cells.iter_mut().flatten().filter(|cell| **cell == '#');
                walls.map(|cell| *cell = 'a').count() > 0
            }
            Avoid => !take(&mut self.avoid).is_empty(),
            Band => self.band.take().is_some(),
            Wrap => take(&mut self.wrap),
            WrapRows => take(&mut self.wrap_rows),
            WrapCols => take(&mut self.wrap_cols),
            MirroredRows => take(&mut self.mirrored_rows),
            Hexagonal => take(&mut self.hexagonal),
            Sliding => take(&mut self.sliding),
            StepRule => self.rule.take().is_some(),
            DirectionRule => self.barred_direction.take().is_some(),
            NoCornerCutting => take(&mut self.no_corner_cutting),
            SelfAvoiding => take(&mut self.self_avoiding),
            Hamiltonian => take(&mut self.hamiltonian),
            Induced => take(&mut self.induced),
            Trail => take(&mut self.trail),
            Cycles => {
                (self.directed, self.loops) = (false, None);
                take(&mut self.cycles)
            }
            Directed => take(&mut self.directed),
            Loops => self.loops.take().is_some(),
            Joining => !take(&mut self.pairs).is_empty(),
            Starts => self.starts.take().is_some(),
            Ends => self.ends.take().is_some(),
            Length => self.steps.take().is_some(),
            Turns => self.turns.take().is_some(),
            Directions => self.directions.take().is_some(),
            AtStep => !take(&mut self.at_steps).is_empty(),
            Waypoints => !take(&mut self.via).is_empty(),
            Visiting => !take(&mut self.visiting).is_empty(),
            Word => self.word.take().is_some(),
            Dictionary => self.dictionary.take().is_some(),
            Automaton => self.a_multiple.take().is_some(),
            PathTest => self.path_test.take().is_some(),
            PassTest => self.pass_test.take().is_some(),
            Quota | Marks => {
                let is_plain = |mark: &(Event, bool)| matches!(mark, (Event::Edge(..), false));
                let is_meant =
                    |it: &mut super::Quota| it.marks.iter().all(is_plain) == (feature == Quota);
                self.quotas.extract_if(.., is_meant).count() > 0
            }
            Shortest | Cheapest | CheapestWithTurns | Longest | Highest | HighestWithTurns
            | LeastSum | GreatestSum => {
                self.objectives.extract_if(.., |it| it.feature() == feature).count() > 0
            }
        }
    }
}
