//! Walks on a half or a quarter of the plane.
//!
//! Such a walk is one of the open plane whose start is near enough to one or two sides of its box. Turning and
//! mirroring the boxes shows that any sides serve as well as those. So each end of each path is weighted by how many
//! ways there are for it to be such a start. The sweep knows the last column only when it gets there, so the
//! left side stands for the right too.

use super::signature::Site;
use crate::geometry::{Offset, Pos};
use crate::problem::Problem;

/// How far a walk may get from its start in one direction along each axis. The other way it is free.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Walls([u32; 2]);

impl Walls {
    pub(super) const NONE: Self = Self([u32::MAX; 2]);
    /// The weights of a path's ends add up to this many times the walks that it stands for.
    pub(super) const WAYS: usize = 4;

    /// The walls around `centre`, unless anything else is in the way of a path. That gets at most `straight` steps
    /// along one axis, and `reach` along both together.
    pub(super) fn around(
        problem: &Problem<'_>,
        centre: Pos,
        straight: isize,
        reach: isize,
    ) -> Option<Self> {
        let is_open = |row, col| {
            problem
                .terrain()
                .land(centre, Offset::new(row, col))
                .is_some_and(|cell| problem.is_passable(cell))
        };
        let [up, left, right, down] = Offset::ORTHOGONAL
            .map(|it| (0..straight).find(|far| !is_open((far + 1) * it.row, (far + 1) * it.col)));
        let is_within = |at: isize, back: Option<isize>, forth: Option<isize>| {
            back.is_none_or(|back| -back <= at) && forth.is_none_or(|forth| at <= forth)
        };
        let is_plain = (-straight..=straight).all(|row| {
            let cols = straight.min(reach - row.abs());
            (-cols..=cols).all(|col| {
                is_open(row, col) == (is_within(row, up, down) && is_within(col, left, right))
            })
        });
        let room =
            |back: Option<isize>, forth| back.xor(forth).map_or(u32::MAX, |room| room as u32);
        (is_plain && up.and(down).or(left.and(right)).is_none())
            .then(|| Self([room(up, down), room(left, right)]))
    }

    /// The weight of an end on this vertex.
    pub(super) fn weight(self, Site { row, column, bottom }: Site) -> usize {
        let Self([one, other]) = self;
        let ways = [row, bottom - row].into_iter().flat_map(|row| [(row, column), (column, row)]);
        ways.filter(|&(along, across)| along <= one && across <= other).count()
    }
}
