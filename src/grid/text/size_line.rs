//! The numbers that contests put above a grid, and the `0 0` that they put below it.

use super::cells::{Reading, Value};
use super::delimited::DELIMITERS;
use super::lines::{Line, trimmed, written};
use super::look::{has_digit, is_digits};
use super::{drawing, labels};
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;

/// Reads the grid with `read`, below the first line if that is its size and not a row.
pub(super) fn read<T: Value>(lines: &[Line], read: fn(&[Line]) -> Reading<T>) -> Result<Grid<T>> {
    let top = lines.iter().position(|line| !line.is_blank()).ok_or(Error::EmptyGrid)?;
    let (first, mut below) = (lines[top], &lines[top + 1..]);
    let shape = |line: &Line| (line.width(), line.text.split_whitespace().count());
    if let [.., above, last] = written(below)
        && numbers(last.text).is_some_and(|numbers| numbers.iter().all(|&number| number == 0))
        && (shape(last) != shape(above) || !has_digit(above.text))
    {
        below = &below[..last.number - first.number - 1];
    }
    let rows = written(below);
    // Any row of a table of numbers could be a size, so a long one must at least count the rows.
    let counts_rows = |size: &[usize]| size.iter().take(2).any(|&count| count == rows.len());
    let is_size = |size: &Vec<usize>| size[0] > 0 && (size.len() < 3 || counts_rows(size));
    let Some(size) = numbers(first.text).filter(is_size) else {
        return read(lines).certain();
    };
    let has_digits = || rows.iter().any(|row| has_digit(row.text));
    let Reading { grid: rest, doubt } = read(below);
    let fits = |grid: &Grid<T>| match size[..] {
        // A lone digit that stands further in than the rows is a mark on a floor of spaces.
        [_] if rows.iter().any(|row| row.indent() < first.indent()) && has_digits() => false,
        [rows] => rows == grid.rows() && (doubt.is_none() || rows == grid.cols()),
        // One row is too few to show that `1 2 3` over `4 5` is not ragged.
        [_, _, _, ..] if grid.rows() == 1 && grid.cols() < size.len() => false,
        _ => [[grid.rows(), grid.cols()], [grid.cols(), grid.rows()]].contains(&[size[0], size[1]]),
    };
    let size_fault = |grid: &Grid<T>| TextFault::Size { rows: grid.rows(), cols: grid.cols() };
    let found = doubt.as_ref().map_or(rest.as_ref(), Err).map(size_fault).map_err(Error::clone);
    // The size can show that spaces and blank margins are cells.
    let uncropped = trimmed(below, |line| line.text.is_empty());
    let exactly = || doubt.as_ref().and_then(|_| drawing::read_exactly(uncropped).ok());
    let Some(grid) = rest.ok().filter(fits).or_else(|| exactly().filter(fits)) else {
        // The line is blamed as a size only if it is no row.
        return match (read(lines).certain(), found) {
            (Err(_), Err(error)) if counts_rows(&size) && size.len() < 3 => Err(error),
            (Err(Error::Ragged { line, .. } | Error::Text { line, .. }), Ok(fault))
                if line == first.number =>
            {
                Err(first.fault(fault))
            }
            (whole, _) => whole,
        };
    };
    let is_delimited = first.text.contains(DELIMITERS);
    let may_be_row = (size.len() == grid.cols() || first.width() >= grid.cols() && !is_delimited)
        && !first.text.contains(['x', '×'])
        && (rows.len() == 1 || has_digits());
    // Contests write two numbers or more, with spaces between them, above several rows.
    let is_like_contest = (size.len() == 2 || size.starts_with(&[grid.rows(), grid.cols()]))
        && (rows.len() > 1 || !has_digits());
    let is_like_row = is_delimited || !is_like_contest && !labels::is_stray_numbers(&first, rows);
    match may_be_row.then(|| read(lines)).filter(|whole| whole.grid.is_ok()) {
        Some(whole) if is_like_row => whole.certain(),
        Some(whole) if whole.doubt.is_none() => Err(first.fault(TextFault::SizeOrRow)),
        _ => Ok(grid),
    }
}

/// The numbers of a line such as `3 4` or `3x4`, if it holds nothing else, not even an empty cell.
fn numbers(text: &str) -> Option<Vec<usize>> {
    let is_separator = |c: char| c.is_whitespace() || DELIMITERS.contains(&c);
    let text = text.trim_matches(is_separator);
    let is_plain = |cell: &str| is_digits(cell) && (cell == "0" || !cell.starts_with('0'));
    let number = |cell: &str| cell.parse().ok().filter(|_| is_plain(cell));
    match text.split_once(['x', '×']) {
        Some((rows, cols)) => Some(vec![number(rows.trim())?, number(cols.trim())?]),
        None if text.is_empty() || text.contains(",,") || text.contains(";;") => None,
        None => text.split(is_separator).filter(|cell| !cell.is_empty()).map(number).collect(),
    }
}
