//! Positions on a grid, and the offsets between them.

use std::fmt;
use std::ops::{Add, Sub};

/// A cell's place: `(row, col)` from 0, with the origin at the top left.
///
/// Positions are ordered row by row. A pair converts into one.
///
/// ```
/// use gridpaths::{Offset, Pos};
///
/// assert!(Pos::new(0, 9) < Pos::from((1, 0)));
/// assert_eq!(Pos::new(2, 0) - Pos::new(1, 2), Offset::new(1, -2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Pos {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub col: usize,
}

impl Pos {
    /// The position `(row, col)`.
    #[must_use]
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// Where an offset leads. On a board whose sides fit an `isize`, a wrapped sum is off the board.
    #[inline(always)]
    pub(crate) fn wrapping_add(self, offset: Offset) -> Self {
        Self::new(
            self.row.wrapping_add_signed(offset.row),
            self.col.wrapping_add_signed(offset.col),
        )
    }

    /// The number of the diagonal that holds this cell: `col - row`.
    pub(crate) fn diagonal(self) -> i128 {
        self.col as i128 - self.row as i128
    }

    /// Its colour on a chessboard: 0 or 1.
    pub(crate) fn colour(self) -> usize {
        (self.row ^ self.col) & 1
    }
}

/// A move of so many rows down and columns to the right. A pair converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Offset {
    /// Rows down; negative is up.
    pub row: isize,
    /// Columns to the right; negative is left.
    pub col: isize,
}

impl Offset {
    /// Up, left, right and down, which is their sorted order.
    pub(crate) const ORTHOGONAL: [Self; 4] =
        [Self::new(-1, 0), Self::new(0, -1), Self::new(0, 1), Self::new(1, 0)];

    /// Those and the four diagonal ones, sorted.
    pub(crate) const KING: [Self; 8] = {
        let [up, left, right, down] = Self::ORTHOGONAL;
        [
            Self::new(-1, -1),
            up,
            Self::new(-1, 1),
            left,
            right,
            Self::new(1, -1),
            down,
            Self::new(1, 1),
        ]
    };

    /// The offset `(row, col)`.
    #[must_use]
    pub const fn new(row: isize, col: isize) -> Self {
        Self { row, col }
    }

    /// Whether it leads to a cell that shares just a corner.
    pub(crate) fn is_diagonal(self) -> bool {
        self.row.unsigned_abs() == 1 && self.col.unsigned_abs() == 1
    }

    /// The move that undoes this one, if an `isize` can hold it.
    pub(crate) fn reversed(self) -> Option<Self> {
        Some(Self::new(self.row.checked_neg()?, self.col.checked_neg()?))
    }
}

/// The offset that leads from the right-hand position to the left-hand one.
/// Each part saturates at the ends of `isize`.
impl Sub for Pos {
    type Output = Offset;

    #[inline]
    fn sub(self, from: Self) -> Offset {
        let gap = |to: usize, from: usize| {
            if (to | from) as isize >= 0 {
                return to as isize - from as isize;
            }
            (to as i128 - from as i128).clamp(isize::MIN as i128, isize::MAX as i128) as isize
        };
        Offset::new(gap(self.row, from.row), gap(self.col, from.col))
    }
}

/// Where an offset leads, unless that is above the first row or left of the first column, or beyond any
/// `usize`. Only a grid knows its other edges: [`Grid::get`](crate::Grid::get) tests those.
///
/// ```
/// use gridpaths::{Offset, Pos};
///
/// assert_eq!(Pos::new(1, 2) + Offset::new(-1, 3), Some(Pos::new(0, 5)));
/// assert_eq!(Pos::new(1, 2) + Offset::new(-2, 0), None);
/// ```
impl Add<Offset> for Pos {
    type Output = Option<Self>;

    #[inline]
    fn add(self, offset: Offset) -> Option<Self> {
        Some(Self::new(
            self.row.checked_add_signed(offset.row)?,
            self.col.checked_add_signed(offset.col)?,
        ))
    }
}

/// A step of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) from: Pos,
    pub(crate) to: Pos,
    /// `None` for the *jump* from the end of one path of a family to the start of the next. A jump
    /// has no length, cost or weight.
    pub(crate) direction: Option<Offset>,
    /// Whether a move in another direction makes this step too, as on a ring of two cells.
    pub(crate) is_ambiguous: bool,
}

impl Step {
    /// A step that just one move makes, or a jump.
    pub(crate) fn new(from: Pos, to: Pos, direction: Option<Offset>) -> Self {
        Self { from, to, direction, is_ambiguous: false }
    }
}

macro_rules! behaves_as_pair {
    ($name:ident, $int:ty) => {
        impl From<($int, $int)> for $name {
            fn from((row, col): ($int, $int)) -> Self {
                Self { row, col }
            }
        }

        impl From<&($int, $int)> for $name {
            fn from(pair: &($int, $int)) -> Self {
                Self::from(*pair)
            }
        }

        impl From<&$name> for $name {
            fn from(value: &$name) -> Self {
                *value
            }
        }

        impl From<$name> for ($int, $int) {
            fn from(value: $name) -> Self {
                (value.row, value.col)
            }
        }

        impl PartialEq<($int, $int)> for $name {
            fn eq(&self, pair: &($int, $int)) -> bool {
                (self.row, self.col) == *pair
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "({}, {})", self.row, self.col)
            }
        }
    };
}

behaves_as_pair!(Pos, usize);
behaves_as_pair!(Offset, isize);

/// The first and last corner of the smallest rectangle around the cells.
pub(crate) fn bounding_box(cells: impl Iterator<Item = Pos>) -> Option<(Pos, Pos)> {
    cells.map(|cell| (cell, cell)).reduce(|(first, last), (cell, _)| {
        (
            Pos::new(first.row.min(cell.row), first.col.min(cell.col)),
            Pos::new(last.row.max(cell.row), last.col.max(cell.col)),
        )
    })
}

/// A linear measure of how far along a cell is: its row and its column, times these.
#[derive(Clone, Copy)]
pub(crate) struct Axis(pub(crate) [i32; 2]);

impl Axis {
    /// The eight points of the compass.
    pub(crate) fn compass() -> [Self; 8] {
        Offset::KING.map(|it| Self([it.row as i32, it.col as i32]))
    }

    /// The axis that points the way of a move, unless that is vast.
    pub(crate) fn along(offset: Offset) -> Option<Self> {
        let part = |part: isize| i32::try_from(part).ok().filter(|&part| part != i32::MIN);
        Some(Self([part(offset.row)?, part(offset.col)?]))
    }

    /// An axis on which two or more moves all gain the same, and that gain, which is not 0.
    pub(crate) fn of_equal_gain(moves: &[Offset]) -> Option<(Self, i128)> {
        let [first, second] = moves.first_chunk()?;
        let (rows, cols) = (first.row.checked_sub(second.row)?, first.col.checked_sub(second.col)?);
        let axis = Self::along(Offset::new(rows, cols))?.turned_left();
        let gain = axis.gain(*first);
        (gain != 0 && moves.iter().all(|&it| axis.gain(it) == gain)).then_some((axis, gain))
    }

    /// By a quarter turn, so that down becomes right.
    pub(crate) fn turned_left(self) -> Self {
        Self([-self.0[1], self.0[0]])
    }

    pub(crate) fn reversed(self) -> Self {
        Self(self.0.map(|part| -part))
    }

    #[inline]
    pub(crate) fn gain(self, Offset { row, col }: Offset) -> i128 {
        i128::from(self.0[0]) * row as i128 + i128::from(self.0[1]) * col as i128
    }

    #[inline]
    pub(crate) fn place(self, Pos { row, col }: Pos) -> i128 {
        i128::from(self.0[0]) * row as i128 + i128::from(self.0[1]) * col as i128
    }
}

/// The most that any of some moves gains in rows, in columns, and in the two together.
#[derive(Clone, Copy)]
pub(crate) struct Reach([u64; 3]);

impl Reach {
    pub(crate) fn of(moves: &[Offset]) -> Self {
        Self(moves.iter().fold([1; 3], |most, offset| {
            let [rows, cols] = [offset.row, offset.col].map(|part| part.unsigned_abs() as u64);
            [most[0].max(rows), most[1].max(cols), most[2].max(rows.saturating_add(cols))]
        }))
    }

    /// No fewer moves cross so many rows and columns.
    #[inline]
    pub(crate) fn fewest_steps(self, rows: u64, cols: u64) -> u64 {
        let steps = |gap: u64, gain: u64| if gain == 1 { gap } else { gap.div_ceil(gain) };
        let Self([down, across, both]) = self;
        steps(rows, down).max(steps(cols, across)).max(steps(rows.saturating_add(cols), both))
    }
}
