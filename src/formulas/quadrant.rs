//! The paths between two cells, seen along [axes](Axes) on which the moves go down and right.

use super::axes::Axes;
use super::staircase::Staircase;
use crate::error::Decline;
use crate::geometry::{Axis, Pos};
use crate::problem::Problem;

pub(super) struct Quadrant {
    pub(super) axes: Axes,
    pub(super) start: Pos,
    /// The [place](Self::place) of the end.
    pub(super) end: Pos,
    /// The greatest lead that the board and the band allow the steps down over those right, and the other way.
    leads: [u128; 2],
}

impl Quadrant {
    /// `None` if no path leads to the end.
    pub(super) fn of(problem: &Problem<'_>) -> Result<Option<Self>, Decline> {
        const MOVES: Decline =
            Decline::Moves("two moves that are not parallel, and at most their sum");
        let ((start, end), axes) =
            (problem.only_ends()?, problem.plain_offsets().and_then(Axes::of).ok_or(MOVES)?);
        let mut quadrant = Self { axes, start, end, leads: [u128::MAX; 2] };
        let Some(end) = quadrant
            .steps_to(end)
            .filter(|_| problem.is_passable(start) && problem.is_passable(end))
        else {
            return Ok(None);
        };
        quadrant.end =
            Pos::new(end[0].try_into().or(Err(MOVES))?, end[1].try_into().or(Err(MOVES))?);
        let last = |size: usize| size as i128 - 1;
        for (axis, range) in [
            (Axis([1, 0]), 0..=last(problem.rows())),
            (Axis([0, 1]), 0..=last(problem.cols())),
            (Axis([-1, 1]), problem.band()),
        ] {
            let gains = quadrant.axes.moves.map(|step| axis.gain(step));
            // If neither move undoes what the other gains, a path stays between its ends.
            if gains[0] * gains[1] < 0 {
                let edge = |gain: i128| if gain > 0 { *range.end() } else { *range.start() };
                let room = |gain: i128| axis.place(start).abs_diff(edge(gain));
                let leads = gains.map(|gain| room(gain) / gain.unsigned_abs());
                if gains[0] == -gains[1] {
                    quadrant.leads = [0, 1].map(|axis| quadrant.leads[axis].min(leads[axis]));
                } else if leads[0] < end[0] || leads[1] < end[1] {
                    return Err(Decline::Board("moves that could not leave the board"));
                }
            }
        }
        Ok(Some(quadrant))
    }

    fn steps_to(&self, pos: Pos) -> Option<[u128; 2]> {
        let (from, to, area) =
            (self.axes.place(self.start), self.axes.place(pos), self.axes.area());
        let steps = |gap: i128| (gap >= 0 && gap % area == 0).then(|| (gap / area) as u128);
        Some([steps(to[0] - from[0])?, steps(to[1] - from[1])?])
    }

    /// The steps down and right that lead to `pos`, if a path can pass it.
    pub(super) fn place(&self, pos: Pos) -> Option<Pos> {
        let [downs, rights] = self.steps_to(pos)?;
        let is_within = downs.saturating_sub(rights) <= self.leads[0]
            && rights.saturating_sub(downs) <= self.leads[1];
        (is_within && downs <= self.end.row as u128 && rights <= self.end.col as u128)
            .then(|| Pos::new(downs as usize, rights as usize))
    }

    /// The paths between two places, of which `to` lies ahead of `from`.
    pub(super) fn staircase(&self, from: Pos, to: Pos) -> Staircase {
        let (downs, rights) = ((to.row - from.row) as u128, (to.col - from.col) as u128);
        let below = self.leads[0].saturating_add_signed(from.diagonal());
        let above = self.leads[1].saturating_add_signed(-from.diagonal());
        Staircase { downs, rights, below: below.min(downs), above: above.min(rights) }
    }

    pub(super) fn whole(&self) -> Staircase {
        self.staircase(Pos::default(), self.end)
    }
}
