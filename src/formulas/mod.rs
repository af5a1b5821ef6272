//! Counts that have a formula, so that no cell need be looked at, and the arithmetic of each.

mod axes;
mod binomial;
mod closed_form;
mod delannoy;
mod determinant;
mod orders;
mod quadrant;
mod sparse_walls;
mod staircase;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] = &[
    &orders::AnyOrder,
    &closed_form::ClosedForm,
    &sparse_walls::SparseWalls,
    &determinant::Determinant,
];
