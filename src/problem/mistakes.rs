//! Rules that no path could ever meet with these moves, and so can only be mistakes.

use std::sync::Arc;

use super::{MoveSet, Problem, Spec, Stepper, Terrain};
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
        let Terrain { rows, cols, wraps, .. } = *self.terrain();
        let open = Terrain { wraps, ..Terrain::open(rows, cols) };
        let mut steppers = [self.terrain().clone(), open].map(|terrain| {
            let spec = Spec { terrain, ..Spec::new(rows, cols, self.spec.moves.clone()) };
            Stepper::new(&Arc::new(spec), budget)
        });
        for &[from, to] in self.spec.quotas.iter().flat_map(|quota| &quota.edges) {
            if !self.may_join(from, to, &mut steppers)? {
                return Err(Error::NoSuchEdge { from, to });
            }
        }
        match self.missing_direction(&mut steppers[1], budget)? {
            Some(direction) => Err(Error::NoSuchDirection { direction }),
            None => Ok(()),
        }
    }

    /// Whether a move leads either way between two cells, among the walls or without them.
    fn may_join(&self, one: Pos, other: Pos, steppers: &mut [Stepper<'a>; 2]) -> Result<bool> {
        // Moves that vary by cell may be asked for only on a passable one.
        if self.offsets().is_none() && !(self.is_passable(one) && self.is_passable(other)) {
            return Ok(true);
        }
        for stepper in steppers {
            for (from, to) in [(one, other), (other, one)] {
                if stepper.allowed_step(from, to)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn missing_direction(&self, open: &mut Stepper<'a>, budget: &Budget) -> Result<Option<Offset>> {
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
            _ => self.terrain().scan_all(budget, |from| {
                let directions = open.directions_from(from)?;
                missing.retain(|direction| !directions.contains(direction));
                Ok(!missing.is_empty())
            })?,
        }
        Ok(missing.first().copied())
    }
}
