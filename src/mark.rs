//! What a quota counts.

use crate::geometry::Pos;

/// Something that a path can do: use an edge, be on a cell, or turn at one. A
/// [`quota`](crate::Query::quota) bounds the total of a set of marks.
///
/// A mark counts once each time that it happens, and one that is negated by [`never`](Self::never)
/// counts 1 if it does not happen at all. A pair of cells converts into the mark of their edge, and a
/// [`Pos`] into that of its cell.
///
/// ```
/// use gridpaths::{Grid, Mark, Orthogonal};
///
/// // The cycles that pass straight through the middle cell: on it, and with no turn there.
/// let board = Grid::open(3, 3);
/// let straight = [Mark::cell((1, 1)), Mark::turn((1, 1)).never()];
/// assert_eq!(board.paths(Orthogonal).cycles().quota(straight, 2).count_as::<u32>()?, 4);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use]
pub struct Mark {
    pub(crate) is_negated: bool,
    pub(crate) event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Event {
    Edge(Edge),
    Visit(Pos),
    Turn(Pos),
}

/// Two cells with the lesser first. A step either way between them uses it.
pub(crate) type Edge = [Pos; 2];

pub(crate) fn edge(one: Pos, other: Pos) -> Edge {
    [one.min(other), one.max(other)]
}

impl Mark {
    /// A step between two cells, either way. A cycle's closing step is one.
    pub fn edge(one: impl Into<Pos>, other: impl Into<Pos>) -> Self {
        Self { is_negated: false, event: Event::Edge(edge(one.into(), other.into())) }
    }

    /// A visit to a cell. A path's first cell counts, and a cycle has each of its cells once.
    pub fn cell(pos: impl Into<Pos>) -> Self {
        Self { is_negated: false, event: Event::Visit(pos.into()) }
    }

    /// A [turn](crate::Query::turns) at a cell. A cycle can turn at its first cell, but the end of a
    /// path is no turn.
    pub fn turn(pos: impl Into<Pos>) -> Self {
        Self { is_negated: false, event: Event::Turn(pos.into()) }
    }

    /// The mark that counts 1 if this edge, visit or turn never happens, and otherwise 0.
    pub fn never(self) -> Self {
        Self { is_negated: true, ..self }
    }
}

impl Event {
    /// The cells on which it happens.
    pub(crate) fn cells(&self) -> &[Pos] {
        match self {
            Self::Edge(cells) => cells,
            Self::Visit(pos) | Self::Turn(pos) => std::slice::from_ref(pos),
        }
    }
}

impl<A: Into<Pos>, B: Into<Pos>> From<(A, B)> for Mark {
    fn from((one, other): (A, B)) -> Self {
        Self::edge(one, other)
    }
}

impl From<Pos> for Mark {
    fn from(pos: Pos) -> Self {
        Self::cell(pos)
    }
}

impl From<&Self> for Mark {
    fn from(mark: &Self) -> Self {
        *mark
    }
}
