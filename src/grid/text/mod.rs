//! Reading a grid from text, as people save it.
//!
//! Each format has a reader that accounts for every character. `parse()` picks one, in [`detect`],
//! and refuses a text that could as well be read another way. Every step makes a fixed number of
//! passes, so time is linear in the text.

mod cells;
mod delimited;
mod detect;
mod drawing;
mod labels;
mod lines;
mod list;
mod look;
mod maze;
mod moving_ai;
mod size_line;
mod spaced;
mod table;

use std::fmt::Display;
use std::str::FromStr;

use delimited::Delimited;
use lines::{lines, written};

use super::rows::with_hint;
use super::{Grid, Passages};
use crate::error::{Error, Result};
use crate::geometry::Pos;

/// Reads a grid as people save it: a [MovingAI map](Grid::parse_moving_ai), nested
/// [lists](Grid::parse_list), a table with [delimiters](Grid::parse_delimited) or in
/// [columns](Grid::parse_columns), or else a drawing, in which each character is a cell.
///
/// A size line, a spreadsheet's title and blank margins are dropped. Text that could be read in two
/// ways is refused, with the way out. The [manual](crate::manual::text) has the details.
///
/// ```
/// let maze: gridpaths::Grid<char> = "2 3\r\n..#\r\n#..\r\n".parse()?;
/// assert_eq!(maze, ".,.,#\n#,.,.".parse()?);
///
/// let heights: gridpaths::Grid<u32> = " 5  20\n13 100".parse()?;
/// assert_eq!(heights, "[[5,20],[13,100]]".parse()?);
/// # Ok::<(), gridpaths::Error>(())
/// ```
impl<T: FromStr<Err: Display>> FromStr for Grid<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        detect::read(text)
    }
}

impl<T: FromStr<Err: Display>> Grid<T> {
    /// Reads nested lists, as JSON, Python, numpy and LeetCode write them.
    ///
    /// The outer list may be left out. In a flat list of strings each string is a row, unless each
    /// is one character. A name such as `grid =` or `array(` is skipped, with the plain arguments
    /// after the list. `True` is also read as `true` or `1`, and `2.0` as `2`.
    ///
    /// # Errors
    /// If the list is malformed, empty or ragged, holds code (`* 3`), or a cell is not a `T`.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::<i32>::parse_list("[[1, -2], [3, 40]]")?[(1, 1)], 40);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_list(text: &str) -> Result<Self> {
        list::read(written(&lines(text)))?.grid
    }

    /// Reads a row from each line, with `delimiter` between its cells and quotes as in CSV.
    ///
    /// White space around a cell is dropped, and so are empty rows and columns around the grid.
    ///
    /// # Errors
    /// If there are no cells, the rows differ in length, a quote is not closed on its line, or a
    /// cell is not a `T`.
    ///
    /// ```
    /// let grid = gridpaths::Grid::<String>::parse_delimited("\"a,b\",c\nd,e", ',')?;
    /// assert_eq!(grid[(0, 0)], "a,b");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_delimited(text: &str, delimiter: char) -> Result<Self> {
        Delimited::new::<T>(delimiter).read(&lines(text))
    }

    /// Reads a row from each line, with any run of white space between its cells.
    ///
    /// # Errors
    /// If there are no cells, the rows differ in length, or a cell is not a `T`.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::<u32>::parse_columns("524\n305")?.cols(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_columns(text: &str) -> Result<Self> {
        table::read_columns(written(&lines(text)))
    }

    /// Reads a `.map` file of the MovingAI benchmarks. Each character below the header is a cell.
    ///
    /// # Errors
    /// If the header is malformed or gives another size than the map has, or a cell is not a `T`.
    ///
    /// ```
    /// let text = "type octile\nheight 2\nwidth 3\nmap\n..@\nT..\n";
    /// assert_eq!(gridpaths::Grid::<char>::parse_moving_ai(text)?[(1, 0)], 'T');
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_moving_ai(text: &str) -> Result<Self> {
        moving_ai::read(written(detect::unfenced(&lines(text))?))
    }
}

impl Grid<char> {
    /// Reads every character as a cell, blanks too. Line endings and a byte order mark are none.
    ///
    /// # Errors
    /// If there are no cells, or the lines differ in length.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::parse_literal("# #\n# #\n")?.cols(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_literal(text: &str) -> Result<Self> {
        let lines = lines(text);
        let rows = lines.iter().map(|line| (line.number, line.text.chars().map(Ok)));
        with_hint(Self::from_lines(rows), drawing::STRIPPED)
    }

    /// Reads characters that are spaced out in a diamond, a triangle or any other shape.
    ///
    /// It gives the least grid that holds the shape, and its gaps, which hold a space and which a
    /// query should [`avoid`](crate::Query::avoid). If each row is half a cell off the one above,
    /// the columns are half cells: the moves down are `(1, -1)` and `(1, 1)`.
    ///
    /// # Errors
    /// If there are no cells, two characters touch, or one is out of line with the others.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let (letters, gaps) = Grid::parse_spaced("    C\n  C A C\nC A T A C")?;
    /// let cats = letters.paths(Orthogonal).avoid(gaps).spelling("CAT");
    /// assert_eq!(cats.count_as::<u32>()?, 7);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_spaced(text: &str) -> Result<(Self, Vec<Pos>)> {
        spaced::read(detect::unfenced(&lines(text))?)
    }

    /// Reads a maze with walls between its rooms, drawn with posts as `+---+`, `o---o` or `+-+`.
    ///
    /// It gives a grid with a cell for each room, which holds the room's mark or a space, and the
    /// [`Passages`], which are the moves between the rooms.
    ///
    /// # Errors
    /// If a post or wall is out of place or half drawn, or a room has more than one mark.
    ///
    /// ```
    /// let text = "+---+---+\n| S     |\n+---+   +\n| G     |\n+---+---+";
    /// let (rooms, passages) = gridpaths::Grid::parse_maze(text)?;
    /// let routes = rooms.paths(passages).starts_where(|&c| c == 'S').ends_where(|&c| c == 'G');
    /// assert_eq!(routes.steps(3).count_as::<u32>()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_maze(text: &str) -> Result<(Self, Passages)> {
        maze::read(written(detect::unfenced(&lines(text))?))
    }
}

impl Grid<u32> {
    /// Reads a number from each digit. In all else it is like [`parse`](str::parse).
    ///
    /// # Errors
    /// If there are no cells, the rows differ in length, or a cell is no digit.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::parse_digits("524\n305")?[(1, 2)], 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_digits(text: &str) -> Result<Self> {
        Ok(detect::read(text)?.map(|&Digit(digit)| digit))
    }
}

struct Digit(u32);

impl FromStr for Digit {
    type Err = &'static str;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(|c: char| c.to_digit(10)).map(Self).ok_or("not a digit")
    }
}
