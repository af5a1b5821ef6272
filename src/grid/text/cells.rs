//! From the texts of cells to a grid of values.

use std::fmt::Display;
use std::str::FromStr;

use unicode_segmentation::UnicodeSegmentation;

use super::lines::Line;
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;

/// A type that cells can be read as.
pub(super) trait Value: FromStr<Err: Display> {}

impl<T: FromStr<Err: Display>> Value for T {}

/// What a reader makes of a text.
pub(super) struct Reading<T> {
    pub grid: Result<Grid<T>>,
    /// The error that names another way to read the text. A reader that is called by name ignores
    /// it, and a size line that fits the grid settles it.
    pub doubt: Option<Error>,
}

impl<T> Reading<T> {
    pub fn certain(self) -> Result<Grid<T>> {
        self.doubt.map_or(self.grid, Err)
    }
}

impl<T> From<Result<Grid<T>>> for Reading<T> {
    fn from(grid: Result<Grid<T>>) -> Self {
        Self { grid, doubt: None }
    }
}

/// What the cells of a type look like, found by trying its parser.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It refuses `10`, as `char` does. Only such cells can be spaces or commas in a drawing.
    Symbol,
    /// It takes `10` but not `?`.
    Number,
    /// It takes both, as `String` does, so a cell that parses proves nothing.
    Text,
}

impl Kind {
    pub fn of<T: Value>() -> Self {
        match ("10".parse::<T>(), "?".parse::<T>()) {
            (Err(_), _) => Self::Symbol,
            (Ok(_), Err(_)) => Self::Number,
            (Ok(_), Ok(_)) => Self::Text,
        }
    }

    /// A table's cell without the quotes around it, or `None` if a quote opens and never closes.
    /// In text a single quote is an apostrophe, and among symbols any lone quote is a cell.
    #[inline]
    pub fn unquoted(self, cell: &str) -> Option<&str> {
        match cell.as_bytes() {
            [b'"', _, .., b'"'] => Some(&cell[1..cell.len() - 1]),
            [b'\'', _, .., b'\''] if self != Self::Text => Some(&cell[1..cell.len() - 1]),
            [b'"', _, ..] if self != Self::Symbol && !cell[1..].contains('"') => None,
            _ => Some(cell),
        }
    }
}

/// The value of the cell that is `place`-th on its line.
#[inline]
pub(super) fn value<T: Value>(text: &str, line: usize, place: usize) -> Result<T> {
    text.parse().map_err(|reason| bad_cell::<T>(text, line, place, &reason))
}

#[cold]
fn bad_cell<T: Value>(text: &str, line: usize, cell: usize, reason: &T::Err) -> Error {
    let way_out = match text.chars().count() {
        0 => "; fill the cell, read a `Grid<String>`, or use `Grid::parse_spaced` for a diamond",
        2.. if Kind::of::<T>() == Kind::Symbol && "1".parse::<T>().is_ok() => {
            "; read a `Grid<String>` or a grid of numbers, \
             or use `Grid::parse_literal` to make each character a cell"
        }
        _ => "",
    };
    Error::BadCell { line, cell, text: text.to_owned(), reason: format!("{reason}{way_out}") }
}

/// The grid with a row for each line, which `split` takes apart. `None` is an unclosed quote.
pub(super) fn grid<'t, T: Value, I: Iterator<Item = Option<impl AsRef<str>>>>(
    lines: &[Line<'t>],
    split: impl Fn(Line<'t>) -> I,
) -> Result<Grid<T>> {
    Grid::from_lines(lines.iter().map(|&line| {
        let cells = (1..).zip(split(line)).map(move |(place, text)| match text {
            Some(text) => value(text.as_ref(), line.number, place),
            None => Err(line.fault(TextFault::OpenQuote)),
        });
        (line.number, cells)
    }))
}

/// The characters of a row as a person counts them: an emoji of several code points is one.
pub(super) fn characters(row: &str) -> impl Iterator<Item = &str> {
    let (ascii, other) = if row.is_ascii() { (row, "") } else { ("", row) };
    (0..ascii.len()).map(|at| &ascii[at..at + 1]).chain(other.graphemes(true))
}
