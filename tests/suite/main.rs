//! The tests that use the crate from outside, in one program so that they build quickly.

mod closed_form;
mod differential;
mod extension;
mod extremes;
mod forced;
mod grid;
mod hashed_frontier;
mod known;
mod laws;
mod limits;
mod oracle;
mod pictures;
mod planner;
mod ranked_frontier;
mod recurrence;
mod residues;
mod shortcuts;
mod sparse_walls;
mod strip;
mod text;
