//! The maps of the MovingAI pathfinding benchmarks.

use super::cells::Value;
use super::drawing;
use super::lines::Line;
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;

/// Whether the text starts with a height and a width, perhaps below a type.
pub(super) fn has_header(lines: &[Line]) -> bool {
    ["height", "width"]
        .iter()
        .all(|key| lines.iter().take(3).any(|line| entry(line, key).is_some()))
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
    let rows = lines[3..].iter().map(|row| Line { text: row.text.trim(), ..*row });
    let grid = drawing::read_exactly(&Vec::from_iter(rows))?;
    let (rows, cols) = (grid.rows(), grid.cols());
    match [(at, height == rows), (1 - at, width == cols)].iter().find(|(_, is_right)| !is_right) {
        Some(&(index, _)) => Err(lines[index].fault(TextFault::Size { rows, cols })),
        None => Ok(grid),
    }
}

/// What follows the key in a line of the header.
fn entry<'t>(line: &Line<'t>, key: &str) -> Option<&'t str> {
    Some(line.text.trim_start().strip_prefix(key)?.trim())
}
