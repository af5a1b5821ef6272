//! Counts that have a formula, so that no cell need be looked at.

mod closed_form;
mod determinant;
mod sparse_walls;
mod staircase;

use crate::counter::Counter;

pub(crate) const COUNTERS: &[&dyn Counter] =
    &[&closed_form::ClosedForm, &sparse_walls::SparseWalls, &determinant::Determinant];
