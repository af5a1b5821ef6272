//! Self-avoiding paths, cycles and families, by sweeping a frontier across the board.
//!
//! The part of a path behind the frontier matters to the rest only by how it crosses the frontier.
//! All partial paths that cross it alike are one *state*, and are counted together.
//!
//! | Method | Its states | Suits |
//! |---|---|---|
//! | [`hashed`] | mates in a hash [table] | any moves, and most rules |
//! | [`strip`] | the same, under powers of one column's matrix | long open boards |
//! | [`ranked`] | bracket words in a dense array, by rank | orthogonal moves between border cells |
//! | [`lattice`] | bracket words in a hash table, with counts by length | the open plane |
//!
//! The last two have a sweep of their own, because their states are kept in another way: one adds
//! whole blocks of counts in place, and the other drops lengths one by one. The hashed sweep takes
//! about 20 times as long across 14×14, and over 1000 times as long for polygons of 32 steps.

mod combinatorics;
mod hashed;
mod lattice;
mod ranked;
mod strip;
mod table;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] =
    &[&lattice::FiniteLattice, &strip::Strip, &ranked::RankedFrontier, &hashed::HashedFrontier];
