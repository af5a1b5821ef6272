//! The forms of rule that become clauses.

use crate::error::{Decline, Result};
use crate::feature::{Feature, set_of};
use crate::geometry::Pos;
use crate::lengths::Lengths;
use crate::problem::Problem;
use crate::rules::{Form, Quota};

/// All the rules of a problem.
#[derive(Default)]
pub(super) struct Forms<'p> {
    /// The cells to pass in order. For a family, the cells of its pairs.
    pub(super) in_order: &'p [Pos],
    pub(super) visits: Vec<Pos>,
    pub(super) quotas: Vec<&'p Quota>,
    pub(super) turns: Vec<Lengths>,
    pub(super) at_steps: &'p [(u64, Pos)],
    pub(super) has_pass_tests: bool,
}

impl<'p> Forms<'p> {
    /// Declines any other rule, and paths that may visit a cell twice.
    pub(super) fn of(problem: &'p Problem<'_>) -> Result<Self, Decline> {
        let (mut forms, is_open) = (Self::default(), !problem.has(Feature::Cycles));
        problem.require(Feature::SelfAvoiding)?;
        problem.read_forms(|form| {
            match form {
                Form::InOrder(cells) if is_open && forms.in_order.is_empty() => {
                    forms.in_order = cells
                }
                Form::CellsAtSteps(cells) if is_open && forms.at_steps.is_empty() => {
                    forms.at_steps = cells
                }
                Form::Visits(cells) => forms.visits.extend(cells),
                Form::Quotas(quotas) => forms.quotas.extend(quotas),
                Form::TurnCount(turns) => forms.turns.push(turns),
                Form::Passing(_) => forms.has_pass_tests = true,
                _ => return false,
            }
            true
        })?;
        Ok(forms)
    }

    /// About how many clues there are. One that a search uses nearly as well as a solver counts for little.
    pub(super) fn clues(&self, problem: &Problem<'_>) -> f64 {
        // So few pairs leave each other plenty of room.
        let pairs = problem.pairs().len().saturating_sub(3);
        let mut strong = self.quotas.len() + 2 * pairs + self.at_steps.len();
        let mut weak = problem.waypoints().len();
        *if self.has_pass_tests { &mut strong } else { &mut weak } += self.visits.len();
        if problem.has(Feature::Hamiltonian) {
            strong += problem.avoided().len();
            // The cells that a test picks out are not known yet.
            let has_tests = self.has_pass_tests || problem.has_any(set_of!(Walls, StepRule));
            weak += if has_tests { problem.window().area() as usize / 2 } else { 0 };
        }
        strong as f64 + weak as f64 / 12.0
    }
}
