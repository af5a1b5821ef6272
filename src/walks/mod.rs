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
//! | Loop | On flat arrays | On a graph |
//! |---|---|---|
//! | once through, where nothing is met twice | [`wavefront`], [`sweep`], [`state_sweep`], [`ordered`] | [`small_graph`], [`whole_graph`] |
//! | a layer for each step | [`stencil`] | [`stencil`], [`whole_graph`], [`stepwise_best`] |
//! | best first | [`breadth_first`] | [`partial_search`], [`whole_graph`] |

mod breadth_first;
mod growth;
mod layered;
mod layout;
mod ordered;
mod partial_search;
mod recurrence;
mod rows;
mod small_graph;
mod state_sweep;
mod stencil;
mod stepwise_best;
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
    &sweep::Sweep,
    &state_sweep::StateSweep,
    &ordered::Ordered,
    &breadth_first::BreadthFirst,
    &partial_search::PartialSearch,
    &stepwise_best::StepwiseBest,
    &small_graph::SmallGraph,
    &whole_graph::WholeGraph,
    &recurrence::Recurrence,
    &recurrence::FirstTerms,
];
