//! Reading a grid from text, as people save it.

use std::fmt::Display;
use std::str::FromStr;

use super::Grid;
use crate::error::{Error, Result};

/// In the order in which they are tried: a comma may be padded with spaces, but not the reverse.
const SEPARATORS: [char; 4] = ['\t', ';', ',', ' '];

/// A line's number, from 1, and its text.
type Line<'t> = (usize, &'t str);

/// Reads a grid as people save it. In order, it:
///
/// 1. drops a byte order mark, and splits at any line ending;
/// 2. drops margins that are blank throughout;
/// 3. drops a first line of one or two numbers, if they give the size of the rest and the line
///    could not be a row like the others;
/// 4. splits at a tab, semicolon, comma or space, if that stands between all cells of all rows.
///    Otherwise each character is a cell.
///
/// [`Grid::parse_literal`] guesses nothing, and [`Grid::parse_digits`] reads a number from each digit.
///
/// ```
/// use gridpaths::Grid;
///
/// let maze: Grid<char> = "2 3\r\n..#\r\n#..\r\n".parse()?;
/// assert_eq!(maze, ".,.,#\n#,.,.".parse()?);
///
/// let heights: Grid<u32> = " 5  20\n13 100".parse()?;
/// assert_eq!(heights[(1, 1)], 100);
/// # Ok::<(), gridpaths::Error>(())
/// ```
impl<T: FromStr<Err: Display>> FromStr for Grid<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, Cells::of::<T>(), str::parse)
    }
}

impl Grid<char> {
    /// Reads every character as a cell, blanks too. Only line endings and a byte order mark are not.
    ///
    /// # Errors
    /// If there are no cells, or the lines differ in length.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::parse_literal("# #\n# #\n")?.cols(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn parse_literal(text: &str) -> Result<Self> {
        Self::from_lines(lines(text).into_iter().map(|(line, row)| (line, row.chars().map(Ok))))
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
        let digit = |cell: &str| cell.parse().ok().and_then(|cell: char| cell.to_digit(10));
        read(text, Cells::of::<char>(), |cell| digit(cell).ok_or("not a digit"))
    }
}

/// What the cells of a type look like, found by trying its parser.
#[derive(Clone, Copy)]
struct Cells {
    parses: fn(&str) -> bool,
    /// Whether cells vary in width, so that runs of spaces are padding.
    padded: bool,
    numeric: bool,
}

impl Cells {
    fn of<T: FromStr>() -> Self {
        let parses = |text: &str| text.parse::<T>().is_ok();
        Self { parses, padded: parses("10"), numeric: parses("10") && !parses("?") }
    }

    fn separator(self, rows: &[Line]) -> Option<char> {
        SEPARATORS.into_iter().find(|&separator| {
            let splits_into_cells =
                |&(_, row): &Line| self.split(row, Some(separator)).into_iter().all(self.parses);
            // A space that only pads a column of numbers separates nothing.
            let has_separator = |&(_, row): &Line| row.trim_matches(' ').contains(separator);
            rows.iter().any(has_separator) && (self.padded || rows.iter().all(splits_into_cells))
        })
    }

    fn split(self, row: &str, separator: Option<char>) -> Vec<&str> {
        match separator {
            None if self.numeric => vec![row.trim()],
            None => row.split_inclusive(|_| true).collect(),
            Some(' ') if self.padded => row.split_whitespace().collect(),
            Some(separator) => {
                let mut row = row.trim_end();
                if self.padded {
                    row = row.strip_suffix(separator).unwrap_or(row);
                }
                row.split(separator).map(|cell| unquoted(cell.trim())).collect()
            }
        }
    }
}

fn read<T, E: Display>(
    text: &str,
    cells: Cells,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Grid<T>> {
    let lines = lines(text);
    let rows = below_size_line(&lines, cells).unwrap_or_else(|| without_margins(&lines));
    let separator = cells.separator(&rows);
    if cells.numeric
        && separator.is_none()
        && rows.iter().all(|(_, row)| is_number(row.trim()))
        && let Some(&(line, row)) = rows.iter().find(|(_, row)| row.trim().len() > 1)
    {
        return Err(Error::AmbiguousDigits { line, text: row.trim().to_owned() });
    }
    let parse = &parse;
    Grid::from_lines(rows.into_iter().map(|(line, row)| {
        let values = (1..).zip(cells.split(row, separator)).map(move |(cell, text)| {
            parse(text).map_err(|reason| Error::BadCell {
                line,
                cell,
                text: text.to_owned(),
                reason: reason.to_string(),
            })
        });
        (line, values)
    }))
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // The dummy piece keeps an empty line, which `split_terminator` alone would lose.
    let lines = text.lines().flat_map(|line| {
        let empty = line.is_empty().then_some("");
        line.split_terminator(['\r', '\u{85}', '\u{2028}', '\u{2029}']).chain(empty)
    });
    (1..).zip(lines).collect()
}

fn is_blank(&(_, line): &Line) -> bool {
    line.trim().is_empty()
}

fn without_margins<'t>(lines: &[Line<'t>]) -> Vec<Line<'t>> {
    let top = lines.iter().position(|line| !is_blank(line)).unwrap_or(0);
    let bottom = lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    let lines = &lines[top..bottom];
    let written = || lines.iter().filter(|line| !is_blank(line)).map(|&(_, line)| line);
    let left = written().map(|line| line.chars().take_while(|c| c.is_whitespace()).count()).min();
    let right = written().map(|line| line.trim_end().chars().count()).max();
    let crop = |&(number, line): &Line<'t>| {
        let byte = |column: Option<usize>| {
            line.char_indices().nth(column.unwrap_or(0)).map_or(line.len(), |(byte, _)| byte)
        };
        (number, &line[byte(left)..byte(right)])
    };
    lines.iter().map(crop).collect()
}

/// The rows below the first line, if that line is their size.
fn below_size_line<'t>(lines: &[Line<'t>], cells: Cells) -> Option<Vec<Line<'t>>> {
    let top = lines.iter().position(|line| !is_blank(line))?;
    let first = lines[top].1.trim();
    let numbers = first.split(SEPARATORS).filter(|number| !number.is_empty());
    let size: Vec<usize> = numbers
        .map(|number| number.parse().ok().filter(|_| is_number(number)))
        .collect::<Option<_>>()?;

    let rows = without_margins(&lines[top + 1..]);
    let separator = cells.separator(&rows);
    let (height, width) = (rows.len(), cells.split(rows.first()?.1, separator).len());
    let gives_size = size == [height] || size == [height, width] || size == [width, height];
    let like_a_row = (separator.is_some() || size.len() == 1)
        && cells.split(first, separator).len() == width
        && cells.separator(&without_margins(lines)) == separator;
    (gives_size && !like_a_row).then_some(rows)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A cell without the quotes that a spreadsheet may put around it.
fn unquoted(cell: &str) -> &str {
    let inside = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    inside.filter(|inside| !inside.is_empty()).unwrap_or(cell)
}
