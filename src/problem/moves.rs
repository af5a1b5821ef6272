//! What follows from the directions of the moves, without a look at any cell.

use super::Terrain;
use super::reach::window_of;
use super::{Problem, RUN, Revisits};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos, Reach, Step};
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
            (None, None) => wraps != [false; 2] || !matches!(self.spec.shape, Shape::Hexagonal),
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
        let Some(offsets) = self.units() else {
            return false;
        };
        // Whether `next` points the same way as `edge`, or less than half a turn to its left.
        let follows = |edge: Offset, next: Offset| {
            let cross =
                (edge.row as i128 * next.col as i128).cmp(&(edge.col as i128 * next.row as i128));
            let same_signs =
                (edge.row.signum(), edge.col.signum()) == (next.row.signum(), next.col.signum());
            next != (0, 0) && (cross.is_gt() || cross.is_eq() && same_signs)
        };
        let rightmost = offsets
            .iter()
            .copied()
            .reduce(|edge, next| if follows(edge, next) { edge } else { next });
        rightmost.is_none_or(|edge| offsets.iter().all(|&next| follows(edge, next)))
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

    /// If the moves are right and down, perhaps with their sum, or a mirror image: that sum.
    pub(crate) fn right_down_diagonal(&self) -> Option<Offset> {
        let offsets = self.plain_offsets()?;
        let along = |part: fn(&Offset) -> isize| offsets.iter().map(part).find(|&step| step != 0);
        let (down, right) = (along(|step| step.row)?.signum(), along(|step| step.col)?.signum());
        let moves = [(down, 0), (0, right), (down, right)].map(Offset::from);
        let expected = moves.get(..offsets.len().max(2))?;
        expected.iter().all(|step| offsets.contains(step)).then_some(moves[2])
    }

    /// Whether the moves are just right and down, or a mirror image.
    pub(crate) fn is_right_down(&self) -> bool {
        self.right_down_diagonal().is_some()
            && self.offsets().is_some_and(|offsets| offsets.len() == 2)
    }

    /// The number of steps that every path has, if the moves and ends leave no choice.
    pub(crate) fn forced_length(&self) -> Option<u128> {
        let (start, end) = self.only_ends().ok()?;
        self.is_right_down()
            .then(|| start.row.abs_diff(end.row) as u128 + start.col.abs_diff(end.col) as u128)
    }

    /// A number of steps that every path has at least, whatever the lengths allow.
    pub(crate) fn fewest_steps(&self) -> u64 {
        /// More pairs of a start and an end than this are not looked at.
        const MOST_PAIRS: usize = 1 << 10;
        let (Some(offsets), Some(starts), Some(ends)) =
            (self.plain_offsets(), self.listed_starts(), self.listed_ends())
        else {
            return self.loops().min().saturating_mul(3);
        };
        if starts.len().saturating_mul(ends.len()) > MOST_PAIRS {
            return 0;
        }
        let reach = Reach::of(offsets);
        let between = |start: &Pos, end: &Pos| {
            reach.fewest_steps(
                start.row.abs_diff(end.row) as u64,
                start.col.abs_diff(end.col) as u64,
            )
        };
        let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| between(start, end)));
        pairs.min().unwrap_or(0)
    }

    /// A number of steps that no path passes, whatever the lengths allow, or `u128::MAX`.
    pub(crate) fn most_steps(&self) -> u128 {
        let window = window_of(&self.spec, u64::MAX);
        let (height, width) = (window.height() as u128, window.width() as u128);
        if !self.is_acyclic() || self.has(Feature::Family) {
            let cells = self.rows() as u128 * self.cols() as u128;
            return match self.spec.revisits {
                Revisits::Allowed => u128::MAX,
                Revisits::Trail => {
                    cells.saturating_mul(self.offsets().map_or(cells, |it| it.len() as u128))
                }
                Revisits::SelfAvoiding | Revisits::Hamiltonian => cells,
            };
        }
        let offsets = self.units().unwrap_or_default();
        let one_way = |part: fn(&Offset) -> isize| {
            offsets.iter().all(|offset| part(offset) >= 0)
                || offsets.iter().all(|offset| part(offset) <= 0)
        };
        if one_way(|offset| offset.row) && one_way(|offset| offset.col) {
            height + width
        } else {
            height * width
        }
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
