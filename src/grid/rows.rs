//! Stacking rows into a grid, and finding the odd one if they differ in length.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::Grid;
use crate::error::{Error, Result};

impl<T> Grid<T> {
    /// A grid from rows that know their line numbers, and whose cells may have failed to parse.
    pub(super) fn from_lines(
        lines: impl Iterator<Item = (usize, impl Iterator<Item = Result<T>>)>,
    ) -> Result<Self> {
        let (mut lengths, mut cells) = (Vec::new(), Vec::new());
        for (line, mut row) in lines {
            let before = cells.len();
            row.try_for_each(|cell| cell.map(|cell| cells.push(cell)))?;
            lengths.push((line, cells.len() - before));
        }
        let cols = lengths.first().map_or(0, |&(_, len)| len);
        if lengths.iter().any(|&(_, len)| len != cols) {
            let written = lengths.iter().map(|&(_, len)| len).filter(|&len| len > 0);
            let expected = most_common(written).unwrap_or(cols);
            if let Some(&(line, found)) = lengths.iter().find(|&&(_, len)| len != expected) {
                let hint = (found == 0).then(|| "remove it, unless it parts two grids".into());
                return Err(Error::Ragged { line, expected, found, hint });
            }
        }
        Self::from_vec(lengths.len(), cols, cells)
    }
}

/// Adds a likely cause to the error of a ragged grid.
pub(super) fn with_hint<T>(mut grid: Result<Grid<T>>, cause: &str) -> Result<Grid<T>> {
    if let Err(Error::Ragged { hint, .. }) = &mut grid {
        *hint = Some(hint.take().map_or(cause.to_owned(), |hint| format!("{hint}; {cause}")));
    }
    grid
}

/// The item that occurs most often. Of several such, the one that occurs first.
pub(super) fn most_common<I: Hash + Eq>(items: impl Iterator<Item = I>) -> Option<I> {
    let mut tally = HashMap::new();
    for (index, item) in items.enumerate() {
        tally.entry(item).or_insert((0usize, Reverse(index))).0 += 1;
    }
    tally.into_iter().max_by_key(|&(_, rank)| rank).map(|(item, _)| item)
}
