//! The trait of the values.

use std::ops::Range;

use crate::batch::{Batch, Run};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Scratch;
use crate::rules::{Automata, Measure, Merge, Objective, Way};
use crate::transfer::Link;

/// Some steps, which are known by their places among these.
#[derive(Clone, Copy)]
pub(crate) enum Steps<'s, 'a> {
    /// Only those whose gates are set are steps.
    Run(Run, &'s [bool]),
    Batch(Batch<'s>, &'s Automata<'a>),
}

/// What decides what a step does to a walk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reads {
    /// At most the cell entered, so that one [load](Values::load) serves all the steps into some cells.
    Target,
    /// The automata's state too.
    State,
    /// The whole step, which is shown to a closure.
    Step,
}

impl Reads {
    pub(crate) fn of(objective: &Objective<'_>) -> Self {
        match objective.measure {
            Measure::Steps | Measure::Cells { .. } => Self::Target,
            Measure::StateCost(_) => Self::State,
            Measure::Cost(_) => Self::Step,
        }
    }
}

/// The keys of a run of slots.
#[derive(Clone, Copy)]
pub(crate) enum Keys {
    Same(usize),
    /// This one, and for each next slot one more.
    From(usize),
}

impl Keys {
    /// The least that the totals must hold, for so many slots.
    pub(super) fn end(self, slots: usize) -> usize {
        match self {
            Self::Same(key) => key + 1,
            Self::From(key) => key + slots,
        }
    }
}

/// A table of *slots*, each of which sums up some walks: by their number, their best cost or their
/// weights. A second table has the totals, under keys that are counted from 0.
pub(crate) trait Values {
    fn reads(&self) -> Reads;

    /// Keeps the first `len` slots, or adds some that have no walks.
    fn resize(&mut self, len: usize) -> Result<()>;

    fn clear(&mut self, slots: Range<usize>);

    fn remove_first(&mut self, slots: usize);

    /// Follows each `old` slots by empty ones, to make `new`.
    fn spread(&mut self, old: usize, new: usize) -> Result<()>;

    /// Adds a walk of no steps to each of `slots`. `pos` gives its cell, by its place among those.
    fn start(&mut self, slots: &[u32], pos: &dyn Fn(usize) -> Pos) -> Result<()>;

    /// Finds what each step does to a walk, for the calls that follow.
    fn load(&mut self, steps: Steps<'_, '_>) -> Result<()>;

    /// For each link in turn, adds the walks of one slot to another, with the step that is its label.
    fn carry(&mut self, links: &[Link]) -> Result<()>;

    /// The same for the steps of a way, which are those that have been loaded from the `first` on, if it has a
    /// quicker loop for that. It says whether it did.
    fn carry_run(&mut self, way: Way<'_>, first: usize) -> bool;

    /// The slots, if each is one word, and how to merge those. A loop may then do without links.
    fn words(&mut self) -> Option<(&mut [u64], Merge<'_>)> {
        None
    }

    /// Adds the walks of each slot to the total with the key that is beside it.
    fn finish(&mut self, ends: &[(u32, usize)]) -> Result<()>;

    /// The same for the slots from `slot` on whose flags are set, if it has a quicker loop for that. It says
    /// whether it did.
    fn finish_run(&mut self, _slot: usize, _keys: Keys, _flags: &[bool]) -> Result<bool> {
        Ok(false)
    }
}

impl Steps<'_, '_> {
    /// Sets `costs` to the word that each step adds to an objective. It says `false` for a run whose
    /// costs depend on states.
    pub(crate) fn price(self, objective: &Objective<'_>, costs: &mut Scratch<u64>) -> Result<bool> {
        match (self, &objective.measure) {
            (Self::Batch(batch, automata), _) => {
                automata.price(objective, batch, costs.reuse(batch.exits.len())?)
            }
            (Self::Run(_, gates), Measure::Steps) => costs.reuse(gates.len())?.fill(1),
            (Self::Run(run, gates), Measure::Cost(values) | Measure::Cells { values, .. }) => {
                values.of_run(run, gates, costs.reuse(gates.len())?)
            }
            (Self::Run(..), Measure::StateCost(_)) => return Ok(false),
        }
        Ok(true)
    }
}
