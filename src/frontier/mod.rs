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

mod combinatorics;
mod hashed;
mod lattice;
mod ranked;
mod strip;
mod table;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] =
    &[&lattice::FiniteLattice, &strip::Strip, &ranked::RankedFrontier, &hashed::HashedFrontier];
