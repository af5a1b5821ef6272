//! A problem whose paths are those of another, each from its last cell to its first.

use std::sync::Arc;

use super::{MoveSet, Problem};
use crate::batch::{Exits, Node, StepTest};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Step};
use crate::moves::Shape;
use crate::rules::legs::{Family, Waypoints};

/// What says the same of a path and of its reverse, or can be turned round.
const REVERSIBLE: Features = set_of!(
    Length, Waypoints, Visiting, Quota, Turns, SelfAvoiding, Hamiltonian, Induced, Trail, Shortest, Longest,
    LeastSum, GreatestSum; Features::STEPS
);

impl Problem<'_> {
    /// The problem of the reversed paths, if each of its constraints can be turned round.
    pub(crate) fn reversed(&self) -> Option<Self> {
        let back = |offsets: &[Offset]| -> Option<Arc<[Offset]>> {
            offsets.iter().rev().map(|offset| offset.reversed()).collect()
        };
        let moves = match (self.offsets(), &self.spec.shape) {
            _ if !self.has_only(REVERSIBLE) || self.may_land_twice() => return None,
            (Some(offsets), _) => MoveSet::Uniform(back(offsets)?),
            (None, Shape::Hexagonal { .. }) => self.spec.moves.clone(),
            (None, Shape::Slides(units)) if back(units)? == *units => self.spec.moves.clone(),
            (None, _) => return None,
        };
        Some(self.with(|spec| {
            spec.moves = moves;
            std::mem::swap(&mut spec.starts, &mut spec.ends);
            spec.step_tests.iter_mut().for_each(|test| *test = Arc::new(Backwards(test.clone())));
            spec.rules.replace(Waypoints(self.waypoints().iter().rev().copied().collect()));
        }))
    }

    /// The problem in which each path of a family runs from its lesser cell, if some does not and that changes
    /// nothing else.
    pub(crate) fn with_pairs_aligned(&self) -> Option<Self> {
        let suits = self.pairs().iter().any(|(start, end)| start > end)
            && self.has_only(REVERSIBLE.with(Feature::Family, true))
            && self.has_two_way_steps()
            && !self.may_land_twice();
        suits.then(|| {
            let mut family = Family::default();
            family
                .extend(self.pairs().iter().map(|&(start, end)| (start.min(end), start.max(end))));
            self.with(|spec| spec.rules.replace(family))
        })
    }
}

/// Passes the steps whose reverses pass another test.
struct Backwards<'a>(Arc<dyn StepTest + 'a>);

impl StepTest for Backwards<'_> {
    fn test_row(&self, Step { from, to, direction, .. }: Step, flags: &mut [bool]) {
        self.0.test_row(Step::new(to, from, direction.and_then(Offset::reversed)), flags);
    }

    fn retain(&self, sources: &[Node], exits: &mut Exits) {
        exits.retain(|exit| super::cells::single(|flag| self.test_row(exit.step(sources), flag)));
    }
}
