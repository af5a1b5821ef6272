//! Rules that no path could ever meet with these moves, and so can only be mistakes.

use std::sync::Arc;

use super::{MoveSet, Problem, Spec, Stepper, Terrain, Window};
use crate::error::{Error, Result};
use crate::geometry::{Offset, Pos};
use crate::limits::Budget;
use crate::moves::{Hexagonal, Shape};

/// Moves of an unknown shape are asked for cell by cell, but only on a board of at most so many.
/// On a larger one, a direction that no move has leaves the count right, at 0.
const MOST_CELLS_ASKED: usize = 1 << 22;

impl<'a> Problem<'a> {
    /// Fails if a quota has an edge, or a step is given a direction, that no move has.
    pub(crate) fn check_against_moves(&self, budget: &Budget) -> Result<()> {
        if self.spec.quotas.is_empty() && self.spec.directions.is_empty() {
            return Ok(());
        }
        let mut among_walls = self.stepper_on(self.terrain().clone(), budget);
        for &[from, to] in self.spec.quotas.iter().flat_map(|quota| &quota.edges) {
            // Moves that vary by cell may be asked for only on a passable one.
            let can_ask =
                self.offsets().is_some() || self.is_passable(from) && self.is_passable(to);
            if can_ask
                && !joins(&mut among_walls, from, to)?
                && !joins(&mut self.stepper_on(self.open_between(from, to), budget), from, to)?
            {
                return Err(Error::NoSuchEdge { from, to });
            }
        }
        match self.missing_direction(budget)? {
            Some(direction) => Err(Error::NoSuchDirection { direction }),
            None => Ok(()),
        }
    }

    /// Finds where the moves land on `terrain`, with no rule at all.
    fn stepper_on(&self, terrain: Terrain<'a>, budget: &Budget) -> Stepper<'a> {
        let spec = Spec { terrain, ..Spec::new(self.rows(), self.cols(), self.spec.moves.clone()) };
        Stepper::new(&Arc::new(spec), budget)
    }

    /// The board with no walls.
    fn open(&self) -> Terrain<'a> {
        Terrain { wraps: self.terrain().wraps, ..Terrain::open(self.rows(), self.cols()) }
    }

    /// The board with no wall between two cells, but with walls beyond, where a slide may stop.
    fn open_between(&self, one: Pos, other: Pos) -> Terrain<'a> {
        let [wraps_rows, wraps_cols] = self.terrain().wraps;
        let mut window = Window { rows: one.row..one.row + 1, cols: one.col..one.col + 1 };
        window.include(other);
        let is_between = move |first: Pos, flags: &mut [bool]| {
            for (col, flag) in (first.col..).zip(flags) {
                *flag &= (wraps_rows || window.rows.contains(&first.row))
                    && (wraps_cols || window.cols.contains(&col));
            }
        };
        Terrain { tests: vec![Arc::new(is_between)], ..self.open() }
    }

    fn missing_direction(&self, budget: &Budget) -> Result<Option<Offset>> {
        let mut missing = Vec::from_iter(self.spec.directions.iter().map(|given| given.1));
        missing.sort_unstable();
        missing.dedup();
        match (&self.spec.moves, &self.spec.shape) {
            (MoveSet::Uniform(known), _) | (_, Shape::Offsets(known) | Shape::Slides(known)) => {
                missing.retain(|direction| known.binary_search(direction).is_err())
            }
            (_, Shape::Hexagonal) => {
                missing.retain(|&direction| !Hexagonal::DIRECTIONS.contains(&direction.into()))
            }
            _ if missing.is_empty()
                || self.rows().saturating_mul(self.cols()) > MOST_CELLS_ASKED =>
            {
                return Ok(None);
            }
            _ => {
                let mut open = self.stepper_on(self.open(), budget);
                self.terrain().scan_all(budget, |from| {
                    let directions = open.directions_from(from)?;
                    missing.retain(|direction| !directions.contains(direction));
                    Ok(!missing.is_empty())
                })?
            }
        }
        Ok(missing.first().copied())
    }
}

/// Whether a move leads either way between two cells.
fn joins(stepper: &mut Stepper<'_>, one: Pos, other: Pos) -> Result<bool> {
    Ok(stepper.allowed_step(one, other)?.is_some() || stepper.allowed_step(other, one)?.is_some())
}
