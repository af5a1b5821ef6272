//! The maps of the MovingAI pathfinding benchmarks.

use super::cells::{self, Value, characters};
use super::lines::Line;
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;

/// Whether the text starts with a height and a width, perhaps below a type.
pub(super) fn has_header(lines: &[Line]) -> bool {
    let gives = |key| lines.iter().take(3).any(|line| entry(line, key).is_some());
    gives("height") && gives("width")
}

pub(super) fn read<T: Value>(lines: &[Line]) -> Result<Grid<T>> {
    let last = lines.last().ok_or(Error::EmptyGrid)?;
    let lines = &lines[usize::from(entry(&lines[0], "type").is_some())..];
    let malformed = |index| lines.get(index).unwrap_or(last).fault(TextFault::MapHeader);
    let side = |index: usize, key| {
        let side = lines.get(index).and_then(|line| entry(line, key)?.parse::<usize>().ok());
        side.ok_or_else(|| malformed(index))
    };
    let at = usize::from(side(0, "width").is_ok());
    let (height, width) = (side(at, "height")?, side(1 - at, "width")?);
    lines.get(2).filter(|line| line.text.trim() == "map").ok_or_else(|| malformed(2))?;
    let grid = cells::grid(&lines[3..], |row| characters(row.text.trim()).map(Some))?;
    let (rows, cols) = (grid.rows(), grid.cols());
    let wrong = if height == rows { 1 - at } else { at };
    let fault = lines[wrong].fault(TextFault::Size { rows, cols });
    if (height, width) == (rows, cols) { Ok(grid) } else { Err(fault) }
}

/// What follows the key in a line of the header.
fn entry<'t>(line: &Line<'t>, key: &str) -> Option<&'t str> {
    Some(line.text.trim_start().strip_prefix(key)?.trim())
}
