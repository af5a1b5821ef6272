//! Sets of features, and the questions that counters ask of a problem's.

use super::Problem;
use crate::error::{Decline, Error, Result};
use crate::feature::Feature;

/// A set of features.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features(u64);

impl Features {
    pub(crate) fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub(crate) fn with(self, feature: Feature, present: bool) -> Self {
        Self(self.0 & !(1 << feature as u32) | u64::from(present) << feature as u32)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::LIST.into_iter().filter(move |&feature| self.has(feature))
    }

    /// The first feature of this set that is not among `known`.
    fn first_outside(self, known: &[Feature]) -> Option<Feature> {
        let rest = known.iter().fold(self, |rest, &feature| rest.with(feature, false));
        Feature::LIST.get(rest.0.trailing_zeros() as usize).copied()
    }

    /// Fails if any of `features` is present, as `asked` has no meaning beside it.
    pub(crate) fn forbid(self, asked: &'static str, features: &[Feature]) -> Result<()> {
        let found = features.iter().find(|&&feature| self.has(feature));
        found.map_or(Ok(()), |&feature| Err(Error::Conflict { asked, feature }))
    }
}

impl Problem<'_> {
    pub(crate) fn has_any(&self, features: &[Feature]) -> bool {
        features.iter().any(|&feature| self.has(feature))
    }

    pub(crate) fn has_only(&self, features: &[Feature]) -> bool {
        self.spec.features.first_outside(features).is_none()
    }

    /// Declines a problem that has a feature outside `known`.
    pub(crate) fn require_only(&self, known: &[Feature]) -> Result<(), Decline> {
        self.spec.features.first_outside(known).map(Decline::Feature).map_or(Ok(()), Err)
    }

    /// Declines a problem that lacks `feature`.
    pub(crate) fn require(&self, feature: Feature) -> Result<(), Decline> {
        if self.has(feature) { Ok(()) } else { Err(Decline::Missing(feature)) }
    }
}
