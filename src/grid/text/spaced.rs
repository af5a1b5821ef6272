//! Characters that are spaced out in a shape, as the diamonds and triangles of word puzzles are.

use super::lines::Line;
use crate::error::{Error, Result, TextFault};
use crate::geometry::Pos;
use crate::grid::Grid;

pub(super) fn read(lines: &[Line]) -> Result<(Grid<char>, Vec<Pos>)> {
    let rows = Vec::from_iter(lines.iter().filter(|line| !line.is_blank()).copied());
    let columns = || rows.iter().flat_map(|&row| words(row).map(|(column, _)| column));
    let (left, right) = columns().min().zip(columns().max()).ok_or(Error::EmptyGrid)?;
    let spacing = rows.iter().flat_map(|&row| distances(row)).min().unwrap_or(2);
    let indent = |row: Line| words(row).next().map_or(0, |(column, _)| column - left);
    // In a staggered shape every row is half a cell off the one above.
    let is_staggered = rows.len() > 1
        && spacing % 2 == 0
        && rows.windows(2).all(|pair| (indent(pair[0]) + indent(pair[1])) % spacing == spacing / 2);
    let unit = if is_staggered { spacing / 2 } else { spacing };

    let cols = (right - left) / unit + 1;
    // A few lines could describe a vast and empty grid, so the text's length bounds its size.
    let length: usize = rows.iter().map(|row| row.text.len()).sum();
    if rows.len().saturating_mul(cols) / 4 > length.max(1 << 16) {
        return Err(rows[0].fault(TextFault::Sparse));
    }
    let mut cells = vec![' '; rows.len() * cols];
    let leading = rows.get(1).map_or(1, |second| second.number - rows[0].number);
    for (index, (&row, cells)) in rows.iter().zip(cells.chunks_mut(cols)).enumerate() {
        let is_in_place = row.number == rows[0].number + index * leading
            && indent(row) % unit == 0
            && distances(row).all(|distance| distance % spacing == 0);
        for (column, word) in words(row) {
            let cell = word.parse().ok().filter(|_| is_in_place);
            cells[(column - left) / unit] = cell.ok_or_else(|| row.fault(TextFault::Spacing))?;
        }
    }
    let grid = Grid::from_vec(rows.len(), cols, cells)?;
    let gaps = grid.iter().filter(|(_, cell)| **cell == ' ').map(|(pos, _)| pos).collect();
    Ok((grid, gaps))
}

/// Whether characters and single spaces alternate, as in `. . #`.
pub(super) fn is_single_spaced(text: &str) -> bool {
    text.trim().split(' ').all(|cell| cell.chars().take(2).count() == 1)
}

/// Each run of characters with the column where it starts. A tab stops at every eighth column.
fn words<'t>(line: Line<'t>) -> impl Iterator<Item = (usize, &'t str)> {
    let pieces = line.text.split_inclusive(char::is_whitespace).scan(0, |column, piece| {
        let start = *column;
        *column += piece.chars().count();
        if piece.ends_with('\t') {
            *column = column.next_multiple_of(8);
        }
        Some((start, piece.trim_end()))
    });
    pieces.filter(|(_, word)| !word.is_empty())
}

/// The columns from the start of each word to the start of the next.
fn distances(line: Line) -> impl Iterator<Item = usize> {
    words(line).zip(words(line).skip(1)).map(|((left, _), (right, _))| right - left)
}
