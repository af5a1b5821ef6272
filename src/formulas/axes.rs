//! Two moves as the axes of the board, so that any two that are not parallel are "down" and "right".

use crate::geometry::{Offset, Pos};

/// How far down and how far right, where a step counts [`Axes::area`].
pub(super) type Point = [i128; 2];

/// The moves that are called down and right.
pub(super) struct Axes(pub(super) [Offset; 2]);

impl Axes {
    /// `None` unless the moves are two that are not parallel, and at most their sum.
    pub(super) fn of(offsets: &[Offset]) -> Option<Self> {
        // Short moves keep every product below within range.
        let is_short = |step: &Offset| i32::try_from(step.row).and(i32::try_from(step.col)).is_ok();
        if offsets.len() > 3 || !offsets.iter().all(is_short) {
            return None;
        }
        let choices =
            offsets.iter().flat_map(|&down| offsets.iter().map(move |&right| Self([down, right])));
        choices.filter(|axes| axes.area() > 0).find(|axes| {
            let is_unit = |along: &i128| [0, axes.area()].contains(along);
            let measure = |step: &Offset| axes.measure(step.row as i128, step.col as i128);
            offsets.iter().map(measure).all(|step| step != [0, 0] && step.iter().all(is_unit))
        })
    }

    /// The signed area of the parallelogram that the two moves span.
    pub(super) fn area(&self) -> i128 {
        self.measure(self.0[0].row as i128, self.0[0].col as i128)[0]
    }

    /// Cramer's rule, without the division by the area.
    fn measure(&self, row: i128, col: i128) -> Point {
        let [down, right] = self.0.map(|step| (step.row as i128, step.col as i128));
        [row * right.1 - col * right.0, col * down.0 - row * down.1]
    }

    pub(super) fn place(&self, pos: Pos) -> Point {
        self.measure(pos.row as i128, pos.col as i128)
    }
}
