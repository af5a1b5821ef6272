//! Self-avoiding paths, cycles and families, by sweeping a frontier across the board.

mod hashed;
mod lattice;
mod ranked;
mod strip;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] = &[
    &lattice::counter::FiniteLattice,
    &strip::Strip,
    &ranked::RankedFrontier,
    &hashed::counter::HashedFrontier,
];
