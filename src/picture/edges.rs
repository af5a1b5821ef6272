//! Edges as text, in gaps between the cells.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::error::Result;
use crate::geometry::Pos;
use crate::grid::Grid;

/// Each edge has its lesser cell first, and comes with whether it is certain.
pub(super) fn text<T: Display>(
    grid: &Grid<T>,
    edges: impl Iterator<Item = ((Pos, Pos), bool)>,
) -> Result<String> {
    let (mut gaps, mut others) = (BTreeMap::new(), Vec::new());
    for ((one, other), is_certain) in edges {
        let [uncertain, certain] = match (other - one).into() {
            (0, 1) => ['┄', '─'],
            (1, 0) => ['┆', '│'],
            (1, 1) => ['⋱', '╲'],
            (1, -1) => ['⋰', '╱'],
            _ => {
                others.push(format!(
                    "{one} {other} {}",
                    if is_certain { "always" } else { "sometimes" }
                ));
                continue;
            }
        };
        gaps.entry(Pos::new(one.row + other.row, one.col + other.col))
            .and_modify(|crossed| {
                *crossed = if is_certain && "╲╱".contains(*crossed) { '╳' } else { '×' }
            })
            .or_insert(if is_certain { certain } else { uncertain });
    }
    let label = |pos: Pos| match (pos.row % 2, pos.col % 2) {
        (0, 0) => grid[(pos.row / 2, pos.col / 2)].to_string(),
        _ => gaps.get(&pos).unwrap_or(&' ').to_string(),
    };
    let picture = Grid::from_fn(2 * grid.rows() - 1, 2 * grid.cols() - 1, label)?;
    Ok([vec![picture.to_string()], others].concat().join("\n"))
}
