//! Dynamic programming over walks. Each form of it is a counter named `layered`, and [`recurrence`]
//! jumps ahead from their first terms.
//!
//! **When.** For any walks: all but cycles, families and tests on the path so far. Self-avoiding
//! paths are taken when it is proven that no cell could repeat.
//!
//! **Why it is right.** A walk to a cell is a walk to a cell before it and one more step, and what
//! may follow depends only on the cell, the automaton's state and the steps taken.
//!
//! **Cost.** cells × states × moves additions for each step, or just once where the steps are acyclic.
//!
//! | Loop | When | Is in |
//! |---|---|---|
//! | *sweep* | no cell and state can be met twice | [`sweep`], and on vectors [`wavefront`] |
//! | *layers* | the length is bounded, or the fewest steps are wanted | [`layers`], and on vectors [`stencil`] |
//! | *settle* | the least sum is wanted | [`settle`] |
//!
//! These build no graph. The first two are each a [`pass`] over any [values](crate::values).
//! Answers that look at the walks again, such as samples, take the
//! [`whole_graph`], or as little of it as a [`partial_search`] finds. The [`first_walks`] of a list need none.

mod dense;
mod first_walks;
mod growth;
mod layered;
mod layers;
mod layout;
mod lines;
mod long_strip;
mod partial_search;
mod pass;
mod recurrence;
mod settle;
mod stencil;
mod sweep;
mod systems;
mod transfer;
mod wavefront;
mod whole_graph;

pub(crate) use stencil::weigh_on_vectors;

/// If all the forms decline, the last one's reason is shown.
pub(crate) const COUNTERS: &[&dyn crate::counter::Counter] = &[
    &stencil::StencilOnCells,
    &stencil::StencilOnGraph,
    &wavefront::Wavefront,
    &sweep::BY_LINES,
    &sweep::IN_READING_ORDER,
    &sweep::TOPOLOGICAL,
    &layers::BY_LINES,
    &layers::LIST,
    &layers::BreadthFirst,
    &settle::Settle,
    &first_walks::FirstWalks,
    &partial_search::PartialSearch,
    &whole_graph::WholeGraph,
    &long_strip::LongStrip,
    &recurrence::Recurrence,
    &recurrence::FirstTerms,
];
