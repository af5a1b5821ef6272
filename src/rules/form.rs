//! The conditions that a method can read as data, where an automaton would not do or would be slow.

use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;

/// Two cells with the lesser first. A step either way between them uses it.
pub(crate) type Edge = [Pos; 2];

pub(crate) fn edge(one: Pos, other: Pos) -> Edge {
    [one.min(other), one.max(other)]
}

/// How many of a path's steps may use some edges.
#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// Sorted, and each once. Some may be no steps of the board.
    pub(crate) edges: Vec<Edge>,
    pub(crate) uses: Lengths,
}

/// A rule as data. Several rules of a problem may have the same kind of form.
#[derive(Clone, Copy)]
pub(crate) enum Form<'r> {
    /// The path passes these cells in this order.
    InOrder(&'r [Pos]),
    /// It passes these cells, which are sorted, in any order.
    Visits(&'r [Pos]),
    /// It keeps each of these.
    EdgeCounts(&'r [Quota]),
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
    pub(crate) fn landmarks(self) -> Box<dyn Iterator<Item = &'r [Pos]> + 'r> {
        match self {
            Self::InOrder(cells) | Self::Visits(cells) => Box::new(cells.chunks(1)),
            Self::CellsAtSteps(cells) => {
                Box::new(cells.iter().map(|(_, pos)| std::slice::from_ref(pos)))
            }
            Self::EdgeCounts(quotas) => {
                let used = quotas.iter().filter(|quota| quota.uses.min() > 0);
                Box::new(used.map(|quota| quota.edges.as_flattened()))
            }
            Self::TurnCount(_)
            | Self::DirectionsAtSteps(_)
            | Self::Passing(_)
            | Self::Letters(_) => Box::new(std::iter::empty()),
        }
    }
}
