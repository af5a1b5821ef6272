//! What a rule must say of itself.

use std::any::Any;
use std::sync::Arc;

use super::dfa::Dfa;
use super::form::Form;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::mark::Edge;

/// A condition on a whole path. Only the automaton is required: each default assumes the worst.
pub(crate) trait Rule: Send + Sync {
    /// An automaton that accepts just the paths that keep the rule. Each thread makes its own.
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r;

    /// The same condition as data, if one of the forms says exactly that.
    fn form(&self) -> Option<Form<'_>> {
        None
    }

    /// What users' counters, and messages, call it. A counter that names a feature may rely on its
    /// meaning, so give a rule the name of no other.
    fn feature(&self) -> Feature {
        Feature::Automaton
    }

    /// Whether it reads one path from its first cell, and so has no meaning for cycles or families.
    ///
    /// If not, it must say the same of a cycle from any first cell and either way round, since a counter
    /// shows it just one of those. [`Dfa::close`] sees where the cycle meets itself.
    fn needs_first_cell(&self) -> bool {
        true
    }

    /// Whether it depends on the directions of steps. If so, it is an error that two moves make one step.
    fn reads_directions(&self) -> bool {
        self.form().is_none_or(|it| it.counts_turns() || matches!(it, Form::DirectionsAtSteps(_)))
    }

    /// Fails if it names something that the board does not have.
    fn check(&self, _board: &dyn Board) -> Result<()> {
        Ok(())
    }

    /// Whether every path keeps it, so that it can be dropped.
    fn is_idle(&self) -> bool {
        false
    }

    /// The rule without the bounds that every path keeps, if it has any. It may then be idle.
    fn loosened(&self, _facts: &Facts<'_>) -> Option<Arc<dyn OwnedRule>> {
        None
    }

    /// Why no path of at most so many steps keeps it, if that is plain. A family's jumps are steps here.
    fn obstacle(&self, _most_steps: u64) -> Option<&'static str> {
        None
    }
}

/// A rule that borrows nothing, so that it can be found by its type.
pub(crate) trait OwnedRule: Rule + Any {}

impl<R: Rule + Any> OwnedRule for R {}

/// What is known of every path, whether or not it keeps some rule.
pub(crate) struct Facts<'f> {
    /// Bounds, or `u128::MAX`.
    pub(crate) most_steps: u128,
    pub(crate) most_turns: u128,
    /// Whether a path may be on a cell twice, and whether it may use an edge twice.
    pub(crate) repeats_cells: bool,
    pub(crate) repeats_edges: bool,
    pub(crate) may_visit: &'f dyn Fn(Pos) -> bool,
}

/// The [obstacle](Rule::obstacle) of a rule that needs a visit to each of `cells`.
pub(super) fn too_many_cells(cells: &[Pos], most_steps: u64) -> Option<&'static str> {
    (cells.len() as u64 > most_steps.saturating_add(1))
        .then_some("there are more cells to visit than a path has")
}

/// What a rule can be checked against. Each method fails with an error that names the mistake.
pub(crate) trait Board {
    /// That the `cells`, which the user gave as `role`, are on the grid.
    fn check_cells(&self, role: &'static str, cells: &[Pos]) -> Result<()>;

    /// That a move could join the two cells of each edge.
    fn check_edges(&self, edges: &mut dyn Iterator<Item = Edge>) -> Result<()>;

    /// That some move has each of these directions.
    fn check_directions(&self, directions: Vec<Offset>) -> Result<()>;
}
