//! What follows from the directions of the moves, without a look at any cell.

use super::{Problem, RUN, Terrain};
use crate::feature::set_of;
use crate::geometry::{Axis, Offset, Pos, Step};
use crate::moves::Shape;

impl Problem<'_> {
    /// The offsets, if each of them means the same on every cell.
    pub(crate) fn plain_offsets(&self) -> Option<&[Offset]> {
        self.offsets().filter(|_| self.terrain().wraps == [false; 2])
    }

    /// The plain offsets, or the units of slides that are plain in the same way.
    pub(crate) fn units(&self) -> Option<&[Offset]> {
        self.offsets().or(self.spec.slides()).filter(|_| self.terrain().wraps == [false; 2])
    }

    /// The plain offsets that can join two cells of the window.
    pub(crate) fn offsets_in_window(&self) -> Option<Vec<Offset>> {
        let offsets = self.plain_offsets()?.iter().copied();
        Some(offsets.filter(|&offset| self.window().spans(offset)).collect())
    }

    /// Whether two of the moves from one cell might land on the same cell.
    pub(crate) fn may_land_twice(&self) -> bool {
        let Terrain { rows, cols, wraps, .. } = *self.terrain();
        let overlap = |a: &Offset, b: &Offset| {
            let same_signs = (a.row.signum(), a.col.signum()) == (b.row.signum(), b.col.signum());
            same_signs && a.row as i128 * b.col as i128 == a.col as i128 * b.row as i128
        };
        let goes_half_round = |it: &Offset| {
            wraps[0] && it.row.unsigned_abs() >= rows.div_ceil(2)
                || wraps[1] && it.col.unsigned_abs() >= cols.div_ceil(2)
        };
        match (self.offsets(), self.units()) {
            (Some(offsets), _) => offsets.iter().any(goes_half_round),
            (None, Some(units)) => {
                (1..units.len()).any(|at| units[..at].iter().any(|it| overlap(it, &units[at])))
            }
            (None, None) => {
                wraps != [false; 2] || !matches!(self.spec.shape, Shape::Hexagonal { .. })
            }
        }
    }

    /// Whether the moves are up, down, left and right, and no others.
    pub(crate) fn is_orthogonal(&self) -> bool {
        self.offsets() == Some(&Offset::ORTHOGONAL)
    }

    /// Whether up, down, left and right are among the moves.
    pub(crate) fn has_orthogonal_moves(&self) -> bool {
        self.offsets().is_some_and(|all| Offset::ORTHOGONAL.iter().all(|step| all.contains(step)))
    }

    /// Whether the moves all lead into one half-plane, so that no walk can come back to a cell.
    pub(crate) fn is_acyclic(&self) -> bool {
        self.rightmost_move().is_some()
    }

    /// If it [is acyclic](Self::is_acyclic), a key for cells that rises with every step.
    pub(crate) fn progress(&self) -> Option<impl Fn(Pos) -> (i128, i128) + use<>> {
        let axis = Axis::along(self.rightmost_move()?)?;
        Some(move |pos| (axis.turned_left().place(pos), axis.place(pos)))
    }

    /// A move from which every other points the same way, or less than half a turn to the left.
    fn rightmost_move(&self) -> Option<Offset> {
        let follows = |edge: Offset, next: Offset| {
            let cross =
                (edge.row as i128 * next.col as i128).cmp(&(edge.col as i128 * next.row as i128));
            let same_signs =
                (edge.row.signum(), edge.col.signum()) == (next.row.signum(), next.col.signum());
            next != (0, 0) && (cross.is_gt() || cross.is_eq() && same_signs)
        };
        let offsets = self.units()?.iter().copied();
        let edge =
            offsets.clone().reduce(|edge, next| if follows(edge, next) { edge } else { next });
        let edge = edge.unwrap_or(Offset::new(0, 1));
        offsets.clone().all(|next| follows(edge, next)).then_some(edge)
    }

    /// Whether every offset comes with its reverse.
    pub(crate) fn has_symmetric_offsets(&self) -> bool {
        self.offsets().is_some_and(|offsets| {
            let is_listed = |back: Offset| offsets.binary_search(&back).is_ok();
            offsets.iter().all(|offset| offset.reversed().is_some_and(is_listed))
        })
    }

    /// Whether it is plain, with no look at a cell, that every step can be taken backwards.
    pub(crate) fn has_two_way_steps(&self) -> bool {
        self.has_symmetric_offsets() && self.spec.step_tests.is_empty()
    }

    /// Whether the moves are just right and down, or a mirror image.
    pub(crate) fn is_right_down(&self) -> bool {
        matches!(self.plain_offsets(), Some(&[one, other])
            if (one.row == 0) != (other.row == 0) && [one, other].iter().all(|it| Offset::ORTHOGONAL.contains(it)))
    }

    /// Whether walls matter even where no path could go: to a path that must cover the board, to the check that
    /// cycles have no one-way step, and to moves that look at the board, as slides do.
    pub(crate) fn minds_far_walls(&self) -> bool {
        self.has_undirected_cycles() && !self.has_two_way_steps()
            || self.has_any(set_of!(Hamiltonian, VariableMoves))
    }
}

/// Sets each flag to whether its cell may be entered by a plain `offset` from within the window, or
/// with `backward` left by it. The cells run to the right from `first`.
pub(crate) fn steps_into(
    problem: &Problem<'_>,
    first: Pos,
    offset: Offset,
    backward: bool,
    flags: &mut [bool],
) {
    let (window, sign) = (problem.window(), if backward { 1 } else { -1 });
    let (row, col) = (
        first.row as i128 + sign * offset.row as i128,
        first.col as i128 + sign * offset.col as i128,
    );
    let index = |bound: usize| (bound as i128 - col).clamp(0, flags.len() as i128) as usize;
    let inside = index(window.cols.start)..index(window.cols.end);
    flags.fill(false);
    let Some(row) = usize::try_from(row).ok().filter(|row| window.rows.contains(row)) else {
        return;
    };
    let mut far_is_open = [false; RUN];
    for (start, flags) in inside.clone().step_by(RUN).zip(flags[inside].chunks_mut(RUN)) {
        let (near, far) =
            (Pos::new(first.row, first.col + start), Pos::new(row, (col + start as i128) as usize));
        problem.terrain().passable(near, flags);
        problem.terrain().passable(far, &mut far_is_open[..flags.len()]);
        flags.iter_mut().zip(&far_is_open).for_each(|(flag, open)| *flag &= open);
        let (from, to) = if backward { (near, far) } else { (far, near) };
        problem.spec().test_steps(Step::new(from, to, Some(offset)), flags);
    }
}
