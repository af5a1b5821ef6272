//! The cells and steps of a case, straight from the definitions.

use std::collections::{BTreeMap, BTreeSet};

use super::{At, Case, Move};

/// In rows and half cells.
const HEXAGONAL: &[Move] = &[(-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1)];

/// A place on the endless plane, before edges wrap.
type Point = (isize, isize);

impl Case {
    pub fn all_cells(&self) -> Vec<At> {
        let cols = self.cells[0].len();
        (0..self.cells.len()).flat_map(|row| (0..cols).map(move |col| (row, col))).collect()
    }

    pub fn passable_cells(&self) -> Vec<At> {
        self.all_cells().into_iter().filter(|&at| self.is_passable(at)).collect()
    }

    fn is_passable(&self, at: At) -> bool {
        let diagonal = at.1 as i64 - at.0 as i64;
        self.at(at) != '#'
            && !self.avoid.contains(&at)
            && self.band.is_none_or(|(low, high)| low <= diagonal && diagonal <= high)
    }

    /// The cells that are one step away, in order.
    pub fn neighbours(&self, from: At) -> Vec<At> {
        self.steps_from(from).into_keys().collect()
    }

    /// Where each step leads, and its direction. Two moves to one cell are one step.
    pub fn steps_from(&self, from: At) -> BTreeMap<At, Move> {
        self.moves_from(from).into_iter().collect()
    }

    /// Where each move that the rules allow leads, and its direction.
    pub fn moves_from(&self, from: At) -> BTreeSet<(At, Move)> {
        let mut moves = BTreeSet::new();
        for step in self.moves_in_row(from.0) {
            let (mut point, direction) =
                ((from.0 as isize, from.1 as isize), self.direction_of(step));
            for times in 1.. {
                let next = self.moved(point, step);
                let Some(to) = self.landing(next).filter(|&to| to != from || times == 1) else {
                    break;
                };
                if self.no_corner_cutting && self.cuts_corner(point, step) {
                    break;
                }
                moves.insert((to, direction));
                if !self.sliding || to == from {
                    break;
                }
                point = next;
            }
        }
        moves.retain(|&(to, direction)| {
            self.rule.is_none_or(|rule| rule(self.at(from), self.at(to)))
                && !(self.at(to) == 'b' && self.barred_direction == Some(direction))
        });
        moves
    }

    pub fn direction_of(&self, step: Move) -> Move {
        if self.hexagonal { (step.0, step.1.signum()) } else { step }
    }

    fn cuts_corner(&self, (row, col): Point, (down, right): Move) -> bool {
        let is_diagonal = !self.hexagonal && (down.abs(), right.abs()) == (1, 1);
        is_diagonal
            && self.landing((row + down, col)).and(self.landing((row, col + right))).is_none()
    }

    pub fn moves_in_row(&self, row: usize) -> Vec<Move> {
        let moves = if self.hexagonal { HEXAGONAL } else { &self.moves };
        let side = if self.mirrored_rows && row % 2 == 1 { -1 } else { 1 };
        moves.iter().map(|&(down, right)| (down, side * right)).collect()
    }

    fn moved(&self, (row, col): Point, (down, right): Move) -> Point {
        if self.hexagonal {
            // Odd rows sit half a cell to the right.
            (row + down, (2 * col + row.rem_euclid(2) + right).div_euclid(2))
        } else {
            (row + down, col + right)
        }
    }

    /// The passable cell at a point, if there is one.
    fn landing(&self, (row, col): Point) -> Option<At> {
        let (rows, cols) = (self.cells.len() as isize, self.cells[0].len() as isize);
        let on_board = (self.wrap || self.wrap_rows || (0..rows).contains(&row))
            && (self.wrap || self.wrap_cols || (0..cols).contains(&col));
        let at = (row.rem_euclid(rows) as usize, col.rem_euclid(cols) as usize);
        (on_board && self.is_passable(at)).then_some(at)
    }
}
