//! The openings between the rooms of a maze.

use super::Grid;
use crate::automaton::Cell;
use crate::geometry::{Offset, Pos};
use crate::moves::{Moves, Origin};

/// The openings between the rooms of a maze, from [`Grid::parse_maze`].
///
/// They are its [`Moves`]: one room up, down, left or right, where no wall is in between. An
/// opening in the outer wall leads nowhere, even on a grid that wraps.
///
/// ```
/// use gridpaths::{Grid, RightDown};
///
/// let (rooms, passages) = Grid::parse_maze("+-+-+\n|   |\n+ +-+\n|   |\n+-+-+")?;
/// assert_eq!(rooms.paths(&passages).steps(1).count_as::<u32>()?, 6);
///
/// // Other moves can keep to the passages too.
/// let onward = rooms.paths(RightDown).step_if(|from, to| passages.allow(from, to));
/// assert_eq!(onward.corner_to_corner().count_as::<u32>()?, 1);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passages {
    /// Whether each room is open to the right.
    pub(super) right: Grid<bool>,
    /// Whether each room is open below.
    pub(super) below: Grid<bool>,
}

impl Passages {
    /// Whether a step runs along a row or a column, and through no wall. This is a test for
    /// [`step_if`](crate::Query::step_if), as the example above shows.
    pub fn allow<T>(&self, from: Cell<'_, T>, to: Cell<'_, T>) -> bool {
        let signs = |offset: Offset| (offset.row.signum(), offset.col.signum());
        // A step over a seam lands against its direction.
        to.direction().map(signs) == Some(signs(to.pos() - from.pos()))
            && self.join(from.pos(), to.pos())
    }

    /// Whether two different rooms are in one row or column, with no wall between them.
    fn join(&self, from: Pos, to: Pos) -> bool {
        let (first, last) = (from.min(to), from.max(to));
        if first == last || self.right.get(last).is_none() {
            false
        } else if first.row == last.row {
            (first.col..last.col).all(|col| self.right[(first.row, col)])
        } else {
            first.col == last.col && (first.row..last.row).all(|row| self.below[(row, first.col)])
        }
    }

    fn lead(&self, from: Pos, offset: Offset) -> bool {
        let row = from.row.checked_add_signed(offset.row);
        let col = from.col.checked_add_signed(offset.col);
        row.zip(col).is_some_and(|to| self.join(from, to.into()))
    }
}

impl<T> Moves<T> for Passages {
    fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
        offsets.extend(Offset::ORTHOGONAL.into_iter().filter(|&side| self.lead(from.pos(), side)));
    }

    /// A slide stops at a wall.
    fn repeated(&self, from: Pos, offset: Offset, times: isize) -> Option<Offset> {
        let slide = Offset::new(offset.row.checked_mul(times)?, offset.col.checked_mul(times)?);
        self.lead(from, slide).then_some(slide)
    }
}
