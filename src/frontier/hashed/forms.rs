//! The forms of rule that a sweep can keep.

use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::lengths::Lengths;
use crate::problem::Problem;
use crate::rules::{Form, Quota};

/// All the rules of a problem.
#[derive(Default)]
pub(super) struct Forms<'p> {
    /// The cells to pass in order, which cut a path into legs. For a family, the cells of its pairs.
    pub(super) in_order: Option<&'p [Pos]>,
    /// Sorted lists of cells that may not be left out.
    pub(super) visits: Vec<&'p [Pos]>,
    /// The rest are kept in [registers](super::registers).
    pub(super) quotas: Vec<&'p Quota>,
    pub(super) turns: Option<Lengths>,
    pub(super) pass_tests: Vec<&'p (dyn Fn(Step, Step) -> Result<bool> + Sync)>,
}

impl<'p> Forms<'p> {
    /// Declines any other rule, and paths that may visit a cell twice.
    pub(super) fn of(problem: &'p Problem<'_>) -> Result<Self, Decline> {
        let (mut forms, is_closed) = (Self::default(), problem.has(Feature::Cycles));
        problem.read_forms(|form| {
            match form {
                // A path is cut into legs in only one way, and a cycle not at all.
                Form::InOrder(cells) => {
                    return !is_closed && forms.in_order.replace(cells).is_none();
                }
                Form::Visits(cells) => forms.visits.push(cells),
                Form::EdgeCounts(quotas) => forms.quotas.extend(quotas),
                Form::TurnCount(turns) => {
                    forms.turns = Some(turns.and(forms.turns.unwrap_or(turns)))
                }
                Form::Passing(test) => forms.pass_tests.push(test),
                _ => return false,
            }
            true
        })?;
        problem.require(Feature::SelfAvoiding).map(|()| forms)
    }

    /// Whether a rule looks at the two edges of a cell together.
    pub(super) fn judges_passes(&self) -> bool {
        self.turns.is_some() || !self.pass_tests.is_empty()
    }
}
