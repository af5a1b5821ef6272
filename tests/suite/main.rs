//! The tests that use the crate from outside, in one program so that they build quickly.

#[cfg(any(feature = "threads", target_os = "linux"))]
mod alone;
mod both_ways;
mod closed_form;
mod combinatorics;
mod dictionary;
mod differential;
mod easy_questions;
mod enclosures;
mod extension;
mod extremes;
mod families;
mod forced;
mod frontier_rules;
mod geometry;
mod grid;
mod hashed_frontier;
mod kinds;
mod known;
mod laws;
mod layout;
mod limits;
mod one_pass;
mod oracle;
mod pictures;
mod planner;
mod puzzles;
mod ranked_frontier;
mod recurrence;
mod residues;
mod rewrites;
mod search;
mod shortcuts;
mod sparse_walls;
mod stencil;
mod strip;
mod sums;
mod text;
#[cfg(feature = "threads")]
mod threads;
mod weights;
