//! The conditions that a method can read as data, where an automaton would not do or would be slow.

use std::borrow::Cow;

use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::mark::{Event, Mark};

/// A range for the total of some marks.
#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// Sorted, and each once, so the negated ones come last. Some may be out of every path's reach.
    pub(crate) marks: Vec<Mark>,
    pub(crate) total: Lengths,
}

impl Quota {
    /// The marks that are not negated, and those that are.
    pub(crate) fn by_sign(&self) -> (&[Mark], &[Mark]) {
        self.marks.split_at(self.marks.partition_point(|mark| !mark.is_negated))
    }

    /// How often the marks that are not negated must happen, at the least.
    pub(crate) fn least_events(&self) -> u64 {
        self.total.min().saturating_sub(self.by_sign().1.len() as u64)
    }
}

/// A rule as data. Several rules of a problem may have the same kind of form.
#[derive(Clone, Copy)]
pub(crate) enum Form<'r> {
    /// The path passes these cells in this order.
    InOrder(&'r [Pos]),
    /// It passes these cells, which are sorted, in any order.
    Visits(&'r [Pos]),
    /// It keeps each of these.
    Quotas(&'r [Quota]),
    /// Its number of turns lies in this range.
    TurnCount(Lengths),
    /// It is on each cell after so many steps. Sorted.
    CellsAtSteps(&'r [(u64, Pos)]),
    /// The step with each number, from 1, has that direction. Sorted.
    DirectionsAtSteps(&'r [(u64, Offset)]),
    /// Each step into a cell, together with the step out of it, passes this test.
    Passing(&'r (dyn Fn(Step, Step) -> Result<bool> + Sync)),
    /// It spells a word, whose length the problem has. Given the index of a letter, the test clears
    /// the flags of the cells that lack it, in a run to the right from a position.
    Letters(&'r (dyn Fn(usize, Pos, &mut [bool]) + Sync)),
}

impl<'r> Form<'r> {
    /// Sets of cells, such that every path has a cell of each.
    pub(crate) fn landmarks(self) -> Box<dyn Iterator<Item = Cow<'r, [Pos]>> + 'r> {
        match self {
            Self::InOrder(cells) | Self::Visits(cells) => Box::new(cells.chunks(1).map(Cow::from)),
            Self::CellsAtSteps(cells) => {
                Box::new(cells.iter().map(|(_, pos)| std::slice::from_ref(pos).into()))
            }
            Self::Quotas(quotas) => {
                let demanding = quotas.iter().filter(|quota| quota.least_events() > 0);
                Box::new(demanding.map(|quota| match quota.by_sign().0 {
                    [only] => only.event.cells().into(),
                    marks => marks.iter().flat_map(|mark| mark.event.cells()).copied().collect(),
                }))
            }
            Self::TurnCount(_)
            | Self::DirectionsAtSteps(_)
            | Self::Passing(_)
            | Self::Letters(_) => Box::new(std::iter::empty()),
        }
    }

    /// Whether it tells a turn from going straight on.
    pub(crate) fn counts_turns(self) -> bool {
        match self {
            Self::Quotas(quotas) => {
                let mut marks = quotas.iter().flat_map(|quota| &quota.marks);
                marks.any(|mark| matches!(mark.event, Event::Turn(_)))
            }
            other => matches!(other, Self::TurnCount(_)),
        }
    }

    /// Whether the empty set of loops keeps it.
    pub(crate) fn allows_nothing(self) -> bool {
        match self {
            Self::Quotas(quotas) => {
                quotas.iter().all(|quota| quota.total.contains(quota.by_sign().1.len() as u64))
            }
            Self::TurnCount(turns) => turns.contains(0),
            other => matches!(other, Self::Passing(_)),
        }
    }
}
