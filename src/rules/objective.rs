//! What makes one path better than another.

use std::sync::Arc;

use crate::feature::Feature;
use crate::geometry::Step;

/// A sum over a path's steps, to be made as small or as great as can be.
#[derive(Clone)]
pub(crate) struct Objective<'a> {
    pub(crate) measure: Measure<'a>,
    pub(crate) maximises: bool,
}

/// What each step adds to an [`Objective`].
#[derive(Clone)]
pub(crate) enum Measure<'a> {
    Steps,
    Cost(Arc<dyn Fn(Step) -> u64 + Send + Sync + 'a>),
    /// What an automaton charges, in the state before the step. It is that of the
    /// [priced](super::RuleSet::add_priced) rule with this index.
    StateCost(usize),
}

impl Objective<'_> {
    pub(crate) const SHORTEST: Self = Self { measure: Measure::Steps, maximises: false };

    pub(crate) fn counts_steps(&self) -> bool {
        matches!(self.measure, Measure::Steps)
    }

    pub(crate) fn feature(&self) -> Feature {
        match (self.counts_steps(), self.maximises) {
            (true, false) => Feature::Shortest,
            (true, true) => Feature::Longest,
            (false, false) => Feature::Cheapest,
            (false, true) => Feature::Highest,
        }
    }
}
