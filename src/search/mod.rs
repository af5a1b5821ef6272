//! Depth-first search, which goes through the paths one by one.
//!
//! | File | Is |
//! |---|---|
//! | [`space`], [`path`] | the graph that is searched, and the path so far |
//! | [`propagators`], [`automata`] | what prunes the path: rules with a propagator, and all others |
//! | [`model`] | a problem as those parts |
//! | [`walker`] | the depth-first loop, with backjumping by [`connectivity`] |
//! | [`listing`], [`checkpoints`], [`greedy`], [`optimum`], [`probe`] | that loop, put to different uses |
//! | [`census`] | counting on threads, which [`bitboard`] and [`tail`] speed up |
//! | [`counter`], [`job`] | the estimate and the answers |
//! | [`tracing`] | a search with none of that, for paths that their rules cut short |

mod automata;
mod bitboard;
mod census;
mod checkpoints;
mod connectivity;
mod counter;
mod greedy;
mod job;
mod listing;
mod model;
mod optimum;
mod path;
mod prefixes;
mod probe;
mod propagators;
mod random;
mod space;
mod symmetry;
mod tail;
mod tally;
mod tracing;
mod walker;

pub(crate) const COUNTERS: &[&dyn crate::counter::Counter] =
    &[&tracing::Tracing, &counter::Enumerate];
