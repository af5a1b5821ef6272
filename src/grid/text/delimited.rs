//! Tables with a delimiter between their cells, as spreadsheets save them.
//!
//! The `csv` crate will not do: it never reports a stray quote, and takes only one-byte delimiters.

use std::borrow::Cow;
use std::{iter, slice};

use super::cells::{self, Kind, Value};
use super::lines::{Line, trimmed};
use crate::error::Result;
use crate::grid::Grid;

/// In the order in which they are tried, before white space: a comma may be padded with spaces, or
/// stand in a cell between semicolons, but not the reverse.
pub(super) const DELIMITERS: [char; 3] = ['\t', ';', ','];

#[derive(Clone, Copy)]
pub(super) struct Delimited {
    delimiter: char,
    kind: Kind,
}

impl Delimited {
    pub fn new<T: Value>(delimiter: char) -> Self {
        Self { delimiter, kind: Kind::of::<T>() }
    }

    /// The grid within the empty rows and columns.
    pub fn read<T: Value>(self, lines: &[Line]) -> Result<Grid<T>> {
        let rows = trimmed(lines, |&line| self.filled(line).next().is_none());
        let start = rows.iter().filter_map(|&row| Some(self.filled(row).next()?.0)).min();
        // A row that ends in a filled cell has the full width. Any longer one is ragged.
        let full = rows.iter().find(|&&row| self.cells(row).last().is_some_and(|c| is_filled(&c)));
        let widest = full.map_or(rows, slice::from_ref);
        let last = widest.iter().filter_map(|&row| Some(self.filled(row).last()?.0)).max();
        cells::grid(rows, |row| {
            let cells = self.cells(row).enumerate().skip(start.unwrap_or(0));
            cells.filter(move |(at, cell)| Some(*at) <= last || is_filled(cell)).map(|cell| cell.1)
        })
    }

    /// The cells that are not empty, each with its column.
    pub fn filled<'t>(self, line: Line<'t>) -> impl Iterator<Item = (usize, Cow<'t, str>)> {
        let cells = self.cells(line).enumerate().filter(|(_, cell)| is_filled(cell));
        cells.map(|(column, cell)| (column, cell.unwrap_or(Cow::Borrowed("\""))))
    }

    /// Every cell. `None` is one whose quote is never closed.
    pub fn cells<'t>(self, line: Line<'t>) -> impl Iterator<Item = Option<Cow<'t, str>>> {
        let has_cells = !line.is_blank() || line.text.contains(self.delimiter);
        let mut rest = has_cells.then_some(line.text);
        let is_padding = move |c: char| c.is_whitespace() && c != self.delimiter;
        iter::from_fn(move || {
            let text = rest?.trim_start_matches(is_padding);
            if let Some((cell, after)) = self.quoted(text)
                && let after = after.trim_start_matches(is_padding)
                && (after.is_empty() || after.starts_with(self.delimiter))
            {
                rest = after.strip_prefix(self.delimiter);
                return Some(Some(cell));
            }
            let end = text.find([self.delimiter]).unwrap_or(text.len());
            rest = text[end..].strip_prefix(self.delimiter);
            Some(self.kind.unquoted(text[..end].trim_end()).map(Cow::Borrowed))
        })
    }

    /// The quoted cell with which `text` starts, in which `""` is a quote, and the text after it.
    #[inline]
    fn quoted(self, text: &str) -> Option<(Cow<'_, str>, &str)> {
        let inside = text.strip_prefix('"')?;
        // In a grid of symbols, `",a,"` is three cells, and `","` is one.
        let next = inside.strip_prefix(self.delimiter);
        if self.kind == Kind::Symbol && next.is_some_and(|next| !next.starts_with('"')) {
            return None;
        }
        let (first, mut after) = inside.split_once(['"'])?;
        let mut cell = Cow::Borrowed(first);
        while let Some(more) = after.strip_prefix('"') {
            let piece;
            (piece, after) = more.split_once('"')?;
            cell.to_mut().extend(["\"", piece]);
        }
        Some((cell, after))
    }
}

fn is_filled(cell: &Option<Cow<str>>) -> bool {
    cell.as_deref() != Some("")
}
