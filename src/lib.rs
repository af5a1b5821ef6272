//! Count paths on grids.

mod answers;
mod arith;
mod automaton;
pub mod counters;
mod error;
mod feature;
mod geometry;
mod grid;
mod kernels;
mod limits;
mod moves;
mod picture;
mod planner;
mod problem;
mod query;

#[cfg(feature = "rand")]
pub use answers::Sampler;
pub use answers::{Numbered, Paths, Words};
pub use arith::combine_residues;
pub use automaton::{Automaton, Cell, Heading};
pub use counters::Counter;
pub use error::{Decline, Error, ErrorKind, Result};
pub use feature::{Answer, Feature};
pub use geometry::{Offset, Pos};
pub use grid::Grid;
pub use limits::{Limits, Reservation};
pub use moves::{Hexagonal, King, Knight, Moves, Origin, Orthogonal, RightDown, Sliding};
pub use num_bigint::BigUint;
pub use planner::Plan;
pub use problem::{Context, Estimate, Graph, Lengths, Problem, Walks};
pub use query::Query;
