//! The forms of rule that a sweep can keep.

use std::borrow::Cow;

use crate::analysis::{cell_graph, touching_pairs};
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Reservation, reserve};
use crate::mark::{Event, Mark};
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
    pub(super) quotas: Vec<Cow<'p, Quota>>,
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
                Form::Quotas(quotas) => forms.quotas.extend(quotas.iter().map(Cow::Borrowed)),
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

    /// Says by quotas that paths are induced: of two cells that touch, one is left out or their edge is used.
    /// It gives the memory that they hold.
    pub(super) fn add_induced(&mut self, problem: &Problem<'_>) -> Result<Reservation> {
        let (graph, pairs) = (cell_graph(problem)?, touching_pairs(problem)?);
        let bytes = size_of::<Cow<'_, Quota>>() + size_of::<[Mark; 3]>();
        let memory = reserve(pairs.len() as u128 * bytes as u128)?;
        self.quotas.extend(pairs.iter().map(|pair| {
            let [one, other] = pair.map(|node| graph.pos(node));
            let marks = vec![Mark::cell(one), Mark::cell(other), Mark::edge(one, other).never()];
            Cow::Owned(Quota { marks, total: (..=2).into() })
        }));
        Ok(memory)
    }

    pub(super) fn events(&self) -> impl Iterator<Item = Event> {
        self.quotas.iter().flat_map(|quota| &quota.marks).map(|mark| mark.event)
    }

    /// Whether a rule looks at the two edges of a cell together.
    pub(super) fn judges_passes(&self) -> bool {
        self.turns.is_some()
            || !self.pass_tests.is_empty()
            || self.events().any(|event| !matches!(event, Event::Edge(_)))
    }
}
