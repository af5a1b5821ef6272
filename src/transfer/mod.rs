//! The transfer-matrix method: sums over the paths through layers of states. Nothing here knows of
//! grids.
//!
//! A [`System`] makes the states and the links between them, stage by stage. The graph of the walks
//! and the hashed frontier are systems.
//!
//! | Pass | Sums | Keeps | Gives |
//! |---|---|---|---|
//! | [`forward`] | any [`Semiring`]: counts, residues or a user's [`Weighted`] sums | the states still needed | a value for each end |
//! | backward, on a [`Diagram`] | counts and residues | every link | the uses of arcs and states, and an [`Unranker`] |
//!
//! Two wrappers turn a system into another, on which both passes work unchanged: a [`Grading`]
//! tells its paths apart by length, and [`only_cheapest`] keeps those of the least cost. Apply a grading
//! first, and `only_cheapest` only to a system whose starts no link enters.

mod best;
mod diagram;
mod graded;
mod narrowing;
mod rewind;
mod semiring;
mod system;
mod unrank;

pub(crate) use best::only_cheapest;
pub(crate) use diagram::Diagram;
pub(crate) use graded::Grading;
pub(crate) use narrowing::{Count, Narrowing};
pub(crate) use rewind::rewind;
pub(crate) use semiring::{Semiring, Weighted};
pub(crate) use system::{End, Label, Link, Part, Stage, StageBuffer, System};
pub(crate) use unrank::{Route, Unranker, falls_in};

use crate::error::Result;
use crate::limits::tick;
use crate::numbers::Counts;

/// Runs `system` over `values`, and shows `note` each stage while its states have their values.
pub(crate) fn forward<S: Semiring>(
    system: &mut dyn System,
    values: &mut S,
    mut note: impl FnMut(&Stage<'_>, &S) -> Result<()>,
) -> Result<()> {
    while system.advance()? {
        let stage = system.stage();
        values.extend(&stage)?;
        note(&stage, values)?;
        values.retire(stage.retired);
    }
    Ok(())
}

/// Counts the paths of `system` by a key, which `key` gives from a path's end and its steps.
pub(crate) fn tally(
    system: &mut dyn System,
    modulus: Option<u64>,
    key: impl Fn(&End, u64) -> usize,
) -> Result<Counts> {
    let mut table = Counts::new(1, modulus)?;
    forward(system, &mut Counts::new(0, modulus)?, |stage, counts| {
        if stage.supersedes {
            table.reset_from(0, 1)?;
        }
        for end in stage.ends {
            table
                .add_at_any(key(end, stage.steps + end.steps), counts.words(end.state as usize))?;
            tick(1 + counts.width())?;
        }
        Ok(())
    })?;
    Ok(table)
}
