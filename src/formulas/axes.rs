//! Two moves as the axes of the board, so that any two that are not parallel are "down" and "right".

use crate::geometry::{Axis, Offset, Pos};

/// How far down and how far right, where a step counts [`Axes::area`].
pub(super) type Point = [i128; 2];

pub(super) struct Axes {
    /// The moves that are called down and right.
    pub(super) moves: [Offset; 2],
    /// Each is at a right angle to the other move, so it counts only its own (Cramer's rule).
    measures: [Axis; 2],
}

impl Axes {
    /// `None` unless the moves are two that are not parallel, and at most their sum.
    pub(super) fn of(offsets: &[Offset]) -> Option<Self> {
        let with = |down, right| {
            let [of_right, of_up] =
                [Axis::along(down)?, Axis::along(right)?].map(Axis::turned_left);
            Some(Self { moves: [down, right], measures: [of_up.reversed(), of_right] })
        };
        let downs = offsets.iter().filter(|_| offsets.len() <= 3);
        let choices = downs.flat_map(|&down| offsets.iter().filter_map(move |&it| with(down, it)));
        choices.filter(|axes| axes.area() > 0).find(|axes| {
            let is_unit = |along: &i128| [0, axes.area()].contains(along);
            let mut steps = offsets.iter().map(|&step| axes.measures.map(|axis| axis.gain(step)));
            steps.all(|step| step != [0, 0] && step.iter().all(is_unit))
        })
    }

    /// The signed area of the parallelogram that the two moves span.
    pub(super) fn area(&self) -> i128 {
        self.measures[0].gain(self.moves[0])
    }

    pub(super) fn place(&self, pos: Pos) -> Point {
        self.measures.map(|axis| axis.place(pos))
    }
}
