//! Splitting a problem into easier ones, each of which the planner counts by whatever suits it.

mod bound;
mod sum;
mod waypoint_product;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] = &[
    &waypoint_product::WaypointProduct,
    &sum::Pairs,
    &sum::Complement,
    &sum::BothWays,
    &sum::EachEnd,
    &sum::EachWidth,
    &bound::EachLength,
    &bound::Residue,
];
