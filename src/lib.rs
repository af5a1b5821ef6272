//! Count paths on grids: describe them, and the fastest exact method is picked for you.
//!
//! Make a [`Grid`], call [`paths`](Grid::paths) with some [`Moves`], narrow the [`Query`], and ask
//! for an answer. Positions are `(row, col)` from 0.
//!
//! ```
//! use gridpaths::{Grid, King, Orthogonal, RightDown};
//!
//! // Right/down through a waypoint.
//! let board = Grid::open(3, 5);
//! assert_eq!(board.paths(RightDown).corner_to_corner().via((1, 2)).count()?, 9u32.into());
//!
//! // Boggle. The planner sees that no cell can repeat, so it needs no search.
//! let letters: Grid<char> = "COMBINATORICS\n".repeat(13).parse()?;
//! let traces = letters.paths(King).spelling("COMBINATORICS").self_avoiding();
//! assert_eq!(traces.count_as::<u64>()?, 4_979_777);
//! println!("{}", traces.explain()?);
//!
//! // The same builder works where no loop over cells or steps would finish.
//! let vast = Grid::open(100_000, 100_000);
//! let around = vast.paths(RightDown).corner_to_corner().avoid([(49_999, 49_999)]);
//! assert_eq!(around.count_mod(1_000_000_007)?, 123_445_622);
//! let pacing = Grid::open(2, 2).paths(Orthogonal).steps(10u64.pow(18)).count_mod(1000)?;
//! assert_eq!(pacing, 504);
//! # Ok::<(), gridpaths::Error>(())
//! ```
//!
//! An answer is exact or it is an [`Error`]: there is no wrap-around and no partial count.
//! [`Limits`] bound memory, time and threads. You can add your own [`Counter`], [`Moves`] or
//! [`Automaton`].
//!
//! The manual has the exact [meanings](manual::meanings), a [cookbook](manual::cookbook), recipes for
//! [combinatorics](manual::combinatorics), and the [counters](manual::counters) that the planner picks from.
//!
//! # Features
//!
//! - `threads` (default): work on the current `rayon` pool.
//! - `regex`: `Query::matching`, for regular expressions.
//! - `rand`: `Query::sampler`, for uniform random paths.
//! - `serde`: `Serialize` and `Deserialize` for [`Grid`], [`Pos`] and [`Offset`].
//!
//! Counts are of `num-bigint` 0.5 and samples take `rand` 0.10. Both are in [`reexports`]; see
//! [other crates](manual::other_crates) if yours are of other versions.

mod analysis;
mod answer;
mod answers;
mod arith;
mod automaton;
mod batch;
mod clauses;
mod counter;
mod dictionary;
mod error;
mod feature;
mod formulas;
mod frontier;
mod generating_function;
mod geometry;
mod graph;
mod grid;
mod kernels;
mod lengths;
mod limits;
mod mark;
mod moves;
mod numbers;
mod picture;
mod planner;
mod problem;
mod query;
mod rules;
mod search;
mod sorted;
mod split;
mod transfer;
mod trie;
mod values;
mod walks;

pub use answer::Answer;
#[cfg(feature = "rand")]
pub use answers::Sampler;
pub use answers::{Edges, Numbered, Paths, Usage, Words};
pub use automaton::{Automaton, Cell, LastDirection};
pub use counter::{Context, Counter, Estimate, Rules};
pub use dictionary::{Dictionary, Word};
pub use error::{Decline, Error, ErrorKind, Result, TextFault};
pub use feature::Feature;
pub use generating_function::GeneratingFunction;
pub use geometry::{Offset, Pos};
pub use graph::{Graph, Walks};
pub use grid::{Grid, Passages};
pub use lengths::Lengths;
pub use limits::{Limits, Reservation};
pub use mark::Mark;
pub use moves::{Hexagonal, King, Knight, Moves, Origin, Orthogonal, RightDown, Sliding};
pub use num_bigint::{BigInt, BigUint};
pub use planner::Plan;
pub use problem::Problem;
pub use query::Query;

/// The crates whose types appear in signatures, at the versions that are used here.
// At the root, `use gridpaths::*` would make their names clash with a user's own dependencies.
pub mod reexports {
    pub use num_bigint;
    #[cfg(feature = "rand")]
    pub use rand;
}

/// Pages to read. There is no code here to call.
// Their examples run as doctests, and need every feature.
#[cfg(all(doc, any(not(doctest), all(feature = "rand", feature = "regex"))))]
pub mod manual {
    #[doc = include_str!("../docs/combinatorics.md")]
    pub mod combinatorics {}
    #[doc = include_str!("../docs/cookbook.md")]
    pub mod cookbook {}
    #[doc = include_str!("../docs/counters.md")]
    pub mod counters {}
    #[doc = include_str!("../docs/meanings.md")]
    pub mod meanings {}
    #[doc = include_str!("../docs/other-crates.md")]
    pub mod other_crates {}
    #[doc = include_str!("../docs/text.md")]
    pub mod text {}
    #[cfg(doctest)]
    #[doc = include_str!("../README.md")]
    mod readme {}
}
