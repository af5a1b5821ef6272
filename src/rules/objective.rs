//! What makes one path better than another.

use std::sync::Arc;

use crate::batch::StepFn;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};

/// A sum along a path, to be made as small or as great as can be.
///
/// Counters work with its *rank*: the sum, negated if it is to be made great. Less is then better.
#[derive(Clone)]
pub(crate) struct Objective<'a> {
    pub(crate) measure: Measure<'a>,
    pub(crate) maximises: bool,
}

/// The word that each step adds.
pub(crate) type Costs<'a> = Arc<dyn StepFn<u64> + Send + Sync + 'a>;

/// What each step adds to an [`Objective`].
#[derive(Clone)]
pub(crate) enum Measure<'a> {
    Steps,
    Cost(Costs<'a>),
    /// The value of the cell entered. A path's first cell counts too, and so does a family's jump. If
    /// a value may be negative, the words are those of an `i64`.
    Cells {
        values: Costs<'a>,
        is_signed: bool,
    },
    /// What an automaton charges, in the state before the step. It is that of the
    /// [priced](super::RuleSet::add_priced) rule with this index.
    StateCost(usize),
}

impl Objective<'_> {
    pub(crate) const SHORTEST: Self = Self { measure: Measure::Steps, maximises: false };

    pub(crate) fn counts_steps(&self) -> bool {
        matches!(self.measure, Measure::Steps)
    }

    pub(crate) fn is_signed(&self) -> bool {
        matches!(self.measure, Measure::Cells { is_signed: true, .. })
    }

    /// Whether no step makes a path better, so that the best can be found in the order of their sums.
    pub(crate) fn only_worsens(&self) -> bool {
        !self.maximises && !self.is_signed()
    }

    /// The rank of a sum, or the sum of a rank.
    #[inline]
    pub(crate) fn ranked(&self, sum: i128) -> i128 {
        if self.maximises { -sum } else { sum }
    }

    /// What a word of its [`Costs`] adds to the rank.
    #[inline]
    pub(crate) fn rank_of(&self, word: u64) -> i128 {
        self.ranked(if self.is_signed() { (word as i64).into() } else { word.into() })
    }

    /// What a step adds to the rank. `charge` gives its cost by the automaton of the rule with some index.
    #[inline(always)]
    pub(super) fn step_rank(&self, step: Step, charge: impl FnOnce(usize) -> u64) -> i128 {
        self.rank_of(match &self.measure {
            Measure::Cells { values, .. } => values.of(step),
            _ if step.direction.is_none() => 0,
            Measure::Steps => 1,
            Measure::Cost(costs) => costs.of(step),
            &Measure::StateCost(rule) => charge(rule),
        })
    }

    /// The word that a path adds by being on its first cell. A cycle adds it by its last step instead.
    #[inline]
    pub(crate) fn first_word(&self, pos: Pos) -> u64 {
        match &self.measure {
            Measure::Cells { values, .. } => values.of(Step::new(pos, pos, None)),
            _ => 0,
        }
    }

    /// The rank of a path of no steps.
    #[inline]
    pub(crate) fn first_rank(&self, pos: Pos) -> i128 {
        self.rank_of(self.first_word(pos))
    }

    pub(crate) fn feature(&self) -> Feature {
        match (&self.measure, self.maximises) {
            (Measure::Steps, false) => Feature::Shortest,
            (Measure::Steps, true) => Feature::Longest,
            (Measure::Cells { .. }, false) => Feature::LeastSum,
            (Measure::Cells { .. }, true) => Feature::GreatestSum,
            (_, false) => Feature::Cheapest,
            (_, true) => Feature::Highest,
        }
    }
}
