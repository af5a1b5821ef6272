//! A naive oracle, and random queries to put to it. Only `query` uses the crate.

mod board;
mod case;
pub mod dice;
pub mod feature;
pub mod generator;
mod listing;
mod mistakes;
mod query;

pub use case::{Case, Event, Objective, Quota};
pub use listing::Oracle;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

pub type At = (usize, usize);
pub type Move = (isize, isize);

pub const ORTHOGONAL: &[Move] = &[(-1, 0), (0, -1), (0, 1), (1, 0)];
pub const KING: &[Move] = &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
pub const KNIGHT: &[Move] =
    &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
pub const RIGHT_DOWN: &[Move] = &[(0, 1), (1, 0)];
pub const AWKWARD_MODULI: &[u64] =
    &[1, 2, 3, 4, 6, 7, 1_000_000_007, 1 << 30, (1 << 31) - 1, 1 << 32, (1 << 63) + 29, u64::MAX];

pub const COUNTERS: &[&str] = &[
    "closed-form",
    "sparse-walls",
    "waypoint-product",
    "sum",
    "layered",
    "recurrence",
    "strip",
    "ranked-frontier",
    "hashed-frontier",
    "enumerate",
    "clauses",
];

/// Those that hardly any random query suits. Their own tests draw the queries that do.
pub const RARE_COUNTERS: &[&str] = &["determinant", "finite-lattice", "bound"];

/// `count` values of a strategy, the same on every run.
pub fn seeded<S: Strategy>(count: usize, strategy: S) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}
