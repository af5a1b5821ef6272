//! What follows from the directions of the moves, without a look at any cell.

use super::{Problem, Window};
use crate::feature::Feature;
use crate::geometry::Offset;

impl Problem<'_> {
    /// The offsets, if each of them means the same on every cell.
    pub(crate) fn plain_offsets(&self) -> Option<&[Offset]> {
        self.offsets().filter(|_| !self.terrain().wraps)
    }

    /// Whether the moves all lead into one half-plane, so that no walk can come back to a cell.
    pub(crate) fn is_acyclic(&self) -> bool {
        let Some(offsets) = self.plain_offsets() else {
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

    /// For right/down moves or a mirror image of them, their sum.
    pub(crate) fn quadrant(&self) -> Option<Offset> {
        let &[a, b] = self.plain_offsets()? else {
            return None;
        };
        let (across, down) = if a.row == 0 { (a, b) } else { (b, a) };
        let is_unit = |step: isize| step.unsigned_abs() == 1;
        (across.row == 0 && down.col == 0 && is_unit(across.col) && is_unit(down.row))
            .then(|| Offset::new(down.row, across.col))
    }

    /// The number of steps that every path has, if the moves and ends leave no choice.
    pub(crate) fn forced_length(&self) -> Option<u128> {
        let (start, end) = (self.only_start()?, self.only_end()?);
        self.quadrant()
            .map(|_| start.row.abs_diff(end.row) as u128 + start.col.abs_diff(end.col) as u128)
    }

    /// A number of steps that no path passes, whatever the lengths allow, or `u128::MAX`.
    pub(super) fn most_steps(&self) -> u128 {
        let window = Window::of(&self.spec, u64::MAX);
        let (height, width) = (window.height() as u128, window.width() as u128);
        if !self.is_acyclic() {
            return if self.has(Feature::SelfAvoiding) {
                self.rows() as u128 * self.cols() as u128
            } else {
                u128::MAX
            };
        }
        let offsets = self.offsets().unwrap_or_default();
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

    /// Whether every step goes from one colour of a chessboard to the other.
    pub(super) fn alternates_colours(&self) -> bool {
        let keeps_colours = !self.terrain().wraps || (self.rows() | self.cols()) & 1 == 0;
        keeps_colours
            && self.offsets().is_some_and(|offsets| {
                offsets.iter().all(|offset| (offset.row ^ offset.col) & 1 == 1)
            })
    }
}
