//! Dynamic programming over walks: the systems that the transfer engine runs for any graph of walks,
//! and faster ways to step the common ones.

mod breadth_first;
mod completions;
mod counter;
mod layout;
mod ordered;
mod partial_search;
mod recurrence;
mod rows;
mod state_sweep;
mod stencil;
mod stepwise_best;
mod sweep;
mod systems;
mod tables;
mod terms;
mod uses;
mod wavefront;

pub(crate) use breadth_first::BreadthFirst;
pub(crate) use ordered::{estimate_in_order, solve_in_order};
pub(crate) use partial_search::PartialSearch;
pub(crate) use state_sweep::StateSweep;
pub(crate) use stencil::{Stenciled, weigh_on_vectors};
pub(crate) use stepwise_best::StepwiseBest;
pub(crate) use sweep::Sweep;
pub(crate) use tables::{estimate_on_graph, solve_on_graph};
pub(crate) use terms::terms;
pub(crate) use wavefront::Wavefront;

use counter::general::Layered;
use counter::stencil::StencilForm;

pub(crate) const COUNTERS: &[&dyn crate::counter::Counter] = &[
    &StencilForm::Plain,
    &StencilForm::OnGraph,
    &Layered::Wavefront,
    &Layered::Sweep,
    &Layered::StateSweep,
    &Layered::Ordered,
    &Layered::BreadthFirst,
    &Layered::PartialSearch,
    &Layered::Graph,
    &recurrence::Recurrence,
    &recurrence::FirstTerms,
];
