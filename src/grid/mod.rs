//! A rectangle of values.

mod passages;
mod rows;
#[cfg(feature = "serde")]
mod stored;
mod text;
mod view;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

pub use passages::Passages;
pub(crate) use view::View;

use crate::error::{Error, Result};
use crate::geometry::Pos;

/// A rectangle of values, indexed by `(row, col)` from the top left.
///
/// [`paths`](Self::paths) starts a query on it.
///
/// ```
/// use gridpaths::{Grid, Pos};
///
/// let mut maze: Grid<char> = "S.#\n..E".parse()?;
/// assert_eq!((maze.rows(), maze.cols()), (2, 3));
/// assert_eq!(maze.find(&'E'), Some(Pos::new(1, 2)));
/// maze[(0, 2)] = '.';
/// assert_eq!(maze.to_string(), "S..\n..E");
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    /// Row by row, or a single value that stands for every cell.
    cells: Vec<T>,
}

impl Grid<()> {
    /// A board with nothing on it. It takes no memory, whatever its size.
    ///
    /// ```
    /// let board = gridpaths::Grid::open(1_000_000_000, 1_000_000_000);
    /// assert_eq!(board.get((5, 999_999_999)), Some(&()));
    /// ```
    #[must_use]
    pub fn open(rows: usize, cols: usize) -> Self {
        Self::filled(rows, cols, ())
    }
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell. It stores the value once, until a cell is changed.
    ///
    /// A size of 0 is reported by the query that uses the grid.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::filled(2, 3, '.').to_string(), "...\n...");
    /// ```
    #[must_use]
    pub fn filled(rows: usize, cols: usize, value: T) -> Self {
        Self { rows, cols, cells: vec![value] }
    }

    /// A grid from its cells, row by row.
    ///
    /// # Errors
    /// If there are no cells, or not `rows × cols` of them.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_vec(2, 2, vec![1, 2, 3, 4])?[(1, 0)], 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_vec(rows: usize, cols: usize, cells: Vec<T>) -> Result<Self> {
        match cells.len() {
            found if rows.checked_mul(cols) != Some(found) => {
                Err(Error::CellCount { rows, cols, found })
            }
            0 => Err(Error::EmptyGrid),
            _ => Ok(Self { rows, cols, cells }),
        }
    }

    /// A grid from its rows.
    ///
    /// # Errors
    /// If there are no cells, or the rows differ in length.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_rows(["ab", "cd"].map(str::chars))?;
    /// assert_eq!(grid[(1, 0)], 'c');
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_rows(rows: impl IntoIterator<Item: IntoIterator<Item = T>>) -> Result<Self> {
        Self::from_lines((1..).zip(rows).map(|(line, row)| (line, row.into_iter().map(Ok))))
    }

    /// A grid whose cells are computed from their positions, row by row.
    ///
    /// # Errors
    /// If there are no cells, or the system cannot hold them.
    ///
    /// ```
    /// let table = gridpaths::Grid::from_fn(4, 4, |pos| pos.row * pos.col)?;
    /// assert_eq!(table[(2, 3)], 6);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_fn(rows: usize, cols: usize, value: impl FnMut(Pos) -> T) -> Result<Self> {
        let mut cells = Vec::new();
        let len = rows.checked_mul(cols);
        if len.is_none_or(|len| cells.try_reserve_exact(len).is_err()) {
            let needed =
                (rows as u128 * cols as u128).saturating_mul(size_of::<T>().max(1) as u128);
            return Err(Error::OutOfMemory { needed });
        }
        cells.extend(positions(rows, cols).map(value));
        Self::from_vec(rows, cols, cells)
    }

    /// The number of rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[must_use]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The value at `pos`, or `None` off the grid.
    pub fn get(&self, pos: impl Into<Pos>) -> Option<&T> {
        let pos = self.inside(pos.into())?;
        self.only_value().or_else(|| self.cells.get(pos.row * self.cols + pos.col))
    }

    /// The value at `pos`, to change. `None` off the grid, and for a [`filled`](Self::filled) grid
    /// that is too large to store cell by cell.
    pub fn get_mut(&mut self, pos: impl Into<Pos>) -> Option<&mut T>
    where
        T: Clone,
    {
        let pos = self.inside(pos.into())?;
        if let Some(value) = self.only_value() {
            *self = Self::from_fn(self.rows, self.cols, |_| value.clone()).ok()?;
        }
        self.cells.get_mut(pos.row * self.cols + pos.col)
    }

    /// Every position with its value, row by row.
    ///
    /// ```
    /// let grid: gridpaths::Grid<char> = "#.\n.#".parse()?;
    /// let walls = grid.iter().filter(|(_, cell)| **cell == '#').map(|(pos, _)| pos);
    /// assert_eq!(walls.collect::<Vec<_>>(), [(0, 0), (1, 1)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> + Clone {
        positions(self.rows, self.cols).zip(self.cells.iter().cycle())
    }

    /// A grid of the same size with `convert` applied to each value.
    ///
    /// ```
    /// let maze: gridpaths::Grid<char> = "#.".parse()?;
    /// assert!(maze.map(|cell| *cell != '#')[(0, 1)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Grid<U> {
        Grid { rows: self.rows, cols: self.cols, cells: self.cells.iter().map(convert).collect() }
    }

    /// The first position, row by row, whose value passes `test`.
    ///
    /// ```
    /// let heights = gridpaths::Grid::parse_digits("12\n79")?;
    /// assert_eq!(heights.position(|&height| height > 5), Some((1, 0).into()));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn position(&self, test: impl FnMut(&T) -> bool) -> Option<Pos> {
        self.pos_of(self.cells.iter().position(test)?)
    }

    /// The first position, row by row, that holds `value`.
    pub fn find(&self, value: &T) -> Option<Pos>
    where
        T: PartialEq,
    {
        self.position(|cell| cell == value)
    }

    /// The position of a cell's number. Cells are numbered row by row, from 0.
    ///
    /// ```
    /// let board = gridpaths::Grid::open(3, 5);
    /// assert_eq!(board.pos_of(9), Some((1, 4).into()));
    /// assert_eq!(board.number_of((1, 4)), Some(9));
    /// assert_eq!(board.pos_of(15), None);
    /// ```
    #[must_use]
    pub fn pos_of(&self, number: usize) -> Option<Pos> {
        self.inside(Pos::new(number.checked_div(self.cols)?, number % self.cols))
    }

    /// The number of the cell at `pos`: the inverse of [`pos_of`](Self::pos_of).
    /// `None` off the grid, or if the number does not fit a `usize`.
    pub fn number_of(&self, pos: impl Into<Pos>) -> Option<usize> {
        let pos = self.inside(pos.into())?;
        pos.row.checked_mul(self.cols)?.checked_add(pos.col)
    }

    /// The value of every cell, if the grid is stored as a single one.
    pub(crate) fn only_value(&self) -> Option<&T> {
        self.cells.first().filter(|_| self.cells.len() == 1)
    }

    pub(crate) fn view(&self) -> View<'_, T> {
        View::new(&self.cells, self.cols)
    }

    fn inside(&self, pos: Pos) -> Option<Pos> {
        (pos.row < self.rows && pos.col < self.cols).then_some(pos)
    }
}

fn positions(rows: usize, cols: usize) -> impl Iterator<Item = Pos> + Clone {
    let rows = if cols == 0 { 0 } else { rows };
    (0..rows).flat_map(move |row| (0..cols).map(move |col| Pos::new(row, col)))
}

/// # Panics
/// Off the grid, as a slice does. [`Grid::get`] does not.
impl<T, P: Into<Pos>> Index<P> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, pos: P) -> &T {
        let (pos, rows, cols) = (pos.into(), self.rows, self.cols);
        match self.get(pos) {
            Some(value) => value,
            None => panic!("{}", Error::OffGrid { role: "index", pos, rows, cols }),
        }
    }
}

/// # Panics
/// Where [`Grid::get_mut`] gives `None`.
impl<T: Clone, P: Into<Pos>> IndexMut<P> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, pos: P) -> &mut T {
        let pos = pos.into();
        let _on_the_grid = &self[pos];
        self.get_mut(pos).expect("the grid is too large to store cell by cell")
    }
}

impl<T: PartialEq> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        let stored = self.cells.len().max(other.cells.len());
        (self.rows, self.cols) == (other.rows, other.cols)
            && self.iter().take(stored).eq(other.iter().take(stored))
    }
}

impl<T: Eq> Eq for Grid<T> {}

impl<T: Hash + PartialEq> Hash for Grid<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.rows, self.cols).hash(state);
        // Equal grids must hash alike, whether or not they are stored as a single value.
        let varies = self.cells.iter().any(|cell| *cell != self.cells[0]);
        let stored = if varies { self.cells.len() } else { 1 };
        self.iter().take(stored).for_each(|(_, cell)| cell.hash(state));
    }
}

/// A line for each row. Single characters stand side by side; anything else is set in columns.
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.cells.iter().map(|cell| cell.to_string().chars().count());
        let width = widths.max().unwrap_or(0);
        // Only a number takes a sign, and numbers need a gap even when each is one digit.
        let spaced = width > 1 || format!("{:+}", self.cells[0]).chars().count() > 1;
        for (pos, cell) in self.iter() {
            let text = cell.to_string();
            let gap =
                usize::from(spaced && pos.col > 0) + width.saturating_sub(text.chars().count());
            let line_break = if pos.col == 0 && pos.row > 0 { "\n" } else { "" };
            write!(f, "{line_break}{}{text}", " ".repeat(gap))?;
        }
        Ok(())
    }
}
