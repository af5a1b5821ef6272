//! Which of the moves from a cell pass the corner of a wall.

use super::Terrain;
use crate::geometry::{Offset, Pos};

/// Tests the moves from one cell. It remembers how far each diagonal is clear, so that all the
/// slides along it together look at each corner once.
pub(super) struct Corners<'t, 'a> {
    terrain: &'t Terrain<'a>,
    /// For each of the four diagonals, how many units are known to cut no corner, and where they lead.
    clear: [(usize, Pos); 4],
}

impl<'t, 'a> Corners<'t, 'a> {
    pub(super) fn new(terrain: &'t Terrain<'a>, from: Pos) -> Self {
        Self { terrain, clear: [(0, from); 4] }
    }

    /// Whether a move cuts no corner. Only a diagonal move of one cell, or a slide of such, has any.
    pub(super) fn allow(&mut self, offset: Offset, direction: Offset) -> bool {
        let unit = Offset::new(offset.row.signum(), offset.col.signum());
        let units = offset.row.unsigned_abs();
        let is_leap = units > 1 && direction != unit;
        if units != offset.col.unsigned_abs() || is_leap {
            return true;
        }
        let (known, at) =
            &mut self.clear[2 * usize::from(unit.row > 0) + usize::from(unit.col > 0)];
        while *known < units {
            match self.terrain.land(*at, unit) {
                Some(next) if !self.terrain.cuts_corner(*at, next) => {
                    (*known, *at) = (*known + 1, next)
                }
                _ => return false,
            }
        }
        true
    }
}
