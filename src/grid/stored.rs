//! The stored form of a grid, for `serde`.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Grid;
use crate::error::Error;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", expecting = "struct Grid", deny_unknown_fields)]
struct Stored<C> {
    rows: usize,
    cols: usize,
    cells: C,
}

/// Every cell of a grid, even if it holds one value for them all.
struct Cells<'g, T> {
    grid: &'g Grid<T>,
    len: usize,
}

impl<T: Serialize> Serialize for Cells<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats write the length first, and a range knows its own.
        let cells = &self.grid.cells;
        serializer.collect_seq((0..self.len).map(|number| &cells[number % cells.len()]))
    }
}

/// A struct of `rows`, `cols` and `cells`, the last a sequence of every cell, row by row.
/// This form will stay readable in later releases. It needs the feature `serde`.
///
/// A [`filled`](Grid::filled) grid is written out in full. It is an error if that has no cells, or
/// more than a `usize` can count.
///
/// ```
/// let grid = gridpaths::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
/// let json = serde_json::to_string(&grid)?;
/// assert_eq!(json, r#"{"rows":2,"cols":3,"cells":[1,2,3,4,5,6]}"#);
/// assert_eq!(grid, serde_json::from_str(&json)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<T: Serialize> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols) = (self.rows, self.cols);
        match rows.checked_mul(cols) {
            Some(0) => Err(ser::Error::custom(Error::EmptyGrid)),
            Some(len) => {
                Stored { rows, cols, cells: Cells { grid: self, len } }.serialize(serializer)
            }
            None => Err(ser::Error::custom(format_args!(
                "a {rows}×{cols} grid has too many cells to store"
            ))),
        }
    }
}

/// Refuses what [`Grid::from_vec`] refuses: no cells, or not `rows × cols` of them.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { rows, cols, cells } = Stored::deserialize(deserializer)?;
        Self::from_vec(rows, cols, cells).map_err(de::Error::custom)
    }
}
