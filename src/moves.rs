//! The ways to get from one cell to the next.

use std::fmt;
use std::sync::Arc;

use crate::geometry::{Offset, Pos};

/// A set of moves, for grids of `T`.
///
/// The crate has [`Orthogonal`], [`King`], [`RightDown`], [`Knight`], [`Hexagonal`] and
/// [`Sliding`]. An array, slice or `Vec` of offsets is one too, and
/// [`Grid::paths_by`](crate::Grid::paths_by) takes a closure.
///
/// An offset looks only at where it lands. One that lands on a wall or off the grid is no step,
/// and two that land on the same cell are one.
///
/// ```
/// use gridpaths::{Grid, Moves, Offset, Origin};
///
/// /// A pawn goes one row down, or two from the top row if nothing is in between.
/// struct Pawn;
///
/// impl<T> Moves<T> for Pawn {
///     fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
///         offsets.push(Offset::new(1, 0));
///         if from.pos().row == 0 && from.target((1, 0)).is_some() {
///             offsets.push(Offset::new(2, 0));
///         }
///     }
/// }
///
/// assert_eq!(Grid::open(7, 1).paths(Pawn).corner_to_corner().count_as::<u32>()?, 2);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Moves<T>: Send + Sync {
    /// Appends the moves that leave `from`, which is a passable cell.
    fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>);

    /// Whether every cell has the same offsets. If so they are asked for once, from any cell, and
    /// the vector kernels and closed forms can use them.
    fn is_uniform(&self) -> bool {
        false
    }

    /// Replaces `offsets`, which are the moves from `from` as [`offsets`](Self::offsets) gave them,
    /// by their directions. A turn is a change of direction. By default a move is its own direction.
    fn replace_by_directions(&self, from: &Origin<'_, T>, offsets: &mut [Offset]) {
        let _ = (from, offsets);
    }

    /// Where `offset`, one of the moves from `from`, leads if it is made so many `times` in a
    /// straight line. [`Sliding`] asks this. By default it is a multiple of the offset.
    fn repeated(&self, from: Pos, offset: Offset, times: isize) -> Option<Offset> {
        let _ = from;
        Some(Offset::new(offset.row.checked_mul(times)?, offset.col.checked_mul(times)?))
    }

    /// What the crate knows of its own moves. No other type can implement this.
    #[doc(hidden)]
    fn shape(&self) -> Shape {
        Shape::Unknown
    }
}

/// What is known of some moves without asking for them cell by cell.
#[derive(Clone, Debug)]
pub enum Shape {
    Unknown,
    /// These offsets, from every cell. They are sorted, each once.
    Offsets(Arc<[Offset]>),
    /// Any multiple of such offsets.
    Slides(Arc<[Offset]>),
    /// Steps or slides between hexagons.
    Hexagonal {
        slides: bool,
    },
}

/// The cell that a move leaves, and a view of where it could land.
pub struct Origin<'o, T> {
    pub(crate) pos: Pos,
    pub(crate) value: &'o T,
    pub(crate) target: &'o dyn Fn(Pos, Offset) -> Option<Pos>,
}

impl<'o, T> Origin<'o, T> {
    /// Where the cell is.
    #[must_use]
    pub fn pos(&self) -> Pos {
        self.pos
    }

    /// What the cell holds.
    #[must_use]
    pub fn value(&self) -> &'o T {
        self.value
    }

    /// The cell on which `offset` lands, after any wrapping, if there is one and it is passable.
    pub fn target(&self, offset: impl Into<Offset>) -> Option<Pos> {
        (self.target)(self.pos, offset.into())
    }
}

impl<T: fmt::Debug> fmt::Debug for Origin<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Origin")
            .field("pos", &self.pos)
            .field("value", self.value)
            .finish_non_exhaustive()
    }
}

/// Implements [`Moves`] for a type that always gives the same list of offsets.
macro_rules! uniform_moves {
    ([$($generics:tt)*] $type:ty, |$this:pat_param| $list:expr) => {
        impl<T, $($generics)*> Moves<T> for $type {
            fn offsets(&self, _: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
                let $this = self;
                offsets.extend($list.iter().map(|&offset| -> Offset { offset.into() }));
            }

            fn is_uniform(&self) -> bool {
                true
            }

            fn shape(&self) -> Shape {
                let $this = self;
                let mut all = Vec::from_iter($list.iter().map(|&offset| -> Offset { offset.into() }));
                all.sort_unstable();
                all.dedup();
                Shape::Offsets(all.into())
            }
        }
    };
}

/// One cell up, down, left or right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orthogonal;

/// One cell in any of the eight directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct King;

/// One cell right or down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RightDown;

/// Two cells one way and one cell the other, over anything in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Knight;

uniform_moves!([] Orthogonal, |_| Offset::ORTHOGONAL);
uniform_moves!([] King, |_| Offset::KING);
uniform_moves!([] RightDown, |_| [(0, 1), (1, 0)]);
uniform_moves!([] Knight, |_| [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]);
uniform_moves!([O: Into<Offset> + Copy + Send + Sync] [O], |list| list);
uniform_moves!([O: Into<Offset> + Copy + Send + Sync] Vec<O>, |list| list);
uniform_moves!([O: Into<Offset> + Copy + Send + Sync, const N: usize] [O; N], |list| list);

/// The six neighbours on a board of hexagons, whose odd rows sit half a cell to the right.
///
/// Their directions are `(0, ±1)` and `(±1, ±1)`, on every row. To join the last row to the first,
/// the board needs an even number of rows.
///
/// ```
/// use gridpaths::{Grid, Hexagonal};
///
/// assert_eq!(Grid::open(3, 3).paths(Hexagonal).start((1, 1)).steps(1).count_as::<u32>()?, 6);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hexagonal;

impl Hexagonal {
    pub(crate) const DIRECTIONS: [(isize, isize); 6] =
        [(-1, -1), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 1)];
}

impl<T> Moves<T> for Hexagonal {
    fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
        let aside = if from.pos.row % 2 == 1 { 1 } else { -1 };
        offsets
            .extend([(-1, aside), (-1, 0), (0, -1), (0, 1), (1, 0), (1, aside)].map(Offset::from));
    }

    fn replace_by_directions(&self, from: &Origin<'_, T>, offsets: &mut [Offset]) {
        let straight_down = if from.pos.row % 2 == 1 { -1 } else { 1 };
        for offset in offsets.iter_mut().filter(|offset| offset.col == 0) {
            offset.col = straight_down;
        }
    }

    fn repeated(&self, from: Pos, offset: Offset, times: isize) -> Option<Offset> {
        // Measured in half cells, every step in one direction is the same.
        let indent = |rows: isize| (from.row as isize ^ rows) & 1;
        let halves = offset.col.checked_mul(2)?.checked_add(indent(offset.row) - indent(0))?;
        let rows = offset.row.checked_mul(times)?;
        let cols = halves.checked_mul(times)?.checked_add(indent(0) - indent(rows))? / 2;
        Some(Offset::new(rows, cols))
    }

    fn shape(&self) -> Shape {
        Shape::Hexagonal { slides: false }
    }
}

/// Any of the inner moves, repeated as often as wished until a wall or the edge, as one step.
///
/// `Sliding(Orthogonal)` is a rook, `Sliding(King)` a queen, and `Sliding(Hexagonal)` a rook on
/// hexagons. The inner moves are asked for only at the cell where the slide begins. A move onto the
/// cell itself is one step on the spot, and any other slide stops before it is back there.
///
/// ```
/// use gridpaths::{Grid, RightDown, Sliding};
///
/// let rook = Grid::open(8, 8).paths(Sliding(RightDown)).corner_to_corner().count()?;
/// assert_eq!(rook, 470_010u32.into());
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sliding<M>(pub M);

impl<M> Sliding<M> {
    /// The repeats of `unit`, whatever is in their way.
    fn ray<T>(&self, from: Pos, unit: Offset) -> impl Iterator<Item = Offset>
    where
        M: Moves<T>,
    {
        (1..).map_while(move |times| self.0.repeated(from, unit, times))
    }
}

impl<T, M: Moves<T>> Moves<T> for Sliding<M> {
    fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
        let first = offsets.len();
        self.0.offsets(from, offsets);
        let units = first..offsets.len();
        for index in units.clone() {
            let unit = offsets[index];
            if offsets[first..index].contains(&unit) {
                continue;
            } else if from.target(unit) == Some(from.pos) {
                offsets.push(Offset::default());
            } else {
                let leads_away =
                    |&offset: &Offset| from.target(offset).is_some_and(|to| to != from.pos);
                offsets.extend(self.ray(from.pos, unit).take_while(leads_away));
            }
        }
        offsets.drain(units);
    }

    fn replace_by_directions(&self, from: &Origin<'_, T>, offsets: &mut [Offset]) {
        let mut units = Vec::new();
        self.0.offsets(from, &mut units);
        let mut directions = units.clone();
        self.0.replace_by_directions(from, &mut directions);
        // The slides come unit by unit, in the order in which `offsets` made them.
        let mut slides = offsets.iter_mut().peekable();
        for (index, (&unit, direction)) in units.iter().zip(directions).enumerate() {
            if units[..index].contains(&unit) {
                continue;
            } else if from.target(unit) == Some(from.pos) {
                slides.next().into_iter().for_each(|slide| *slide = direction);
            } else {
                let ray = self.ray(from.pos, unit);
                for slide in ray.map_while(|offset| slides.next_if(|slide| **slide == offset)) {
                    *slide = direction;
                }
            }
        }
    }

    fn shape(&self) -> Shape {
        match self.0.shape() {
            Shape::Offsets(units) => Shape::Slides(units),
            Shape::Hexagonal { .. } => Shape::Hexagonal { slides: true },
            Shape::Unknown | Shape::Slides(_) => Shape::Unknown,
        }
    }
}

/// Implements [`Moves`] for a pointer to moves.
macro_rules! forward_moves {
    ($pointer:ty) => {
        impl<T, M: Moves<T> + ?Sized> Moves<T> for $pointer {
            fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
                (**self).offsets(from, offsets);
            }

            fn is_uniform(&self) -> bool {
                (**self).is_uniform()
            }

            fn replace_by_directions(&self, from: &Origin<'_, T>, offsets: &mut [Offset]) {
                (**self).replace_by_directions(from, offsets);
            }

            fn repeated(&self, from: Pos, offset: Offset, times: isize) -> Option<Offset> {
                (**self).repeated(from, offset, times)
            }

            fn shape(&self) -> Shape {
                (**self).shape()
            }
        }
    };
}

forward_moves!(&M);
forward_moves!(Box<M>);
