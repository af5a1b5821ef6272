//! Pictures of paths and counts. How they look may change between releases.

mod edges;
mod heat_map;
mod stroke;
mod svg;

use std::collections::BTreeMap;
use std::fmt::Display;

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::geometry::{Offset, Pos};
use crate::grid::Grid;
use crate::limits::{self, Budget, Limits};
pub(crate) use stroke::Stroke;
use svg::Canvas;

/// About the most that a cell adds to a picture.
const BYTES_PER_CELL: u128 = 256;

/// # Pictures
///
/// Cells are labelled with their values. For an open board, use [`Grid::filled`] with `'.'`.
/// The look may change between releases.
///
/// A grid draws cells as one path with two ends. A query knows its cycles, families and seams too:
/// see [`Query::path_text`](crate::Query::path_text) and [`Query::path_svg`](crate::Query::path_svg).
impl<T: Display> Grid<T> {
    /// The grid as text, with a path on it: as arrows if it only steps to cells that touch and never
    /// comes back, and otherwise as the numbers of its visits.
    ///
    /// # Errors
    /// If the path leaves the grid, or the grid is empty or too large to draw.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let maze: Grid<char> = "..#\n#..".parse()?;
    /// let paths = maze.paths(Orthogonal).passable(|cell| *cell != '#').corner_to_corner();
    /// let path = paths.shortest().nth(0)?.unwrap();
    /// assert_eq!(maze.path_text(&path)?, "→↓#\n#→●");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_text(&self, path: &[Pos]) -> Result<String> {
        self.strokes_text(&[Stroke::open(path)])
    }

    /// An SVG image of the grid with a path on it, from a ring to a dot.
    ///
    /// # Errors
    /// As [`path_text`](Self::path_text).
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// let board = Grid::filled(5, 5, ' ');
    /// let tour = board.paths(Knight).hamiltonian().nth(0)?.unwrap();
    /// assert!(board.path_svg(&tour)?.starts_with("<svg"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_svg(&self, path: &[Pos]) -> Result<String> {
        self.paths_svg([path])
    }

    /// An SVG image of the grid with several paths on it, each in its own colour.
    ///
    /// # Errors
    /// As [`path_text`](Self::path_text).
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::filled(2, 3, '.');
    /// let paths: Vec<_> = board.paths(RightDown).corner_to_corner().iter()?.collect::<Result<_, _>>()?;
    /// assert_eq!(board.paths_svg(paths)?.matches("<polyline").count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn paths_svg(&self, paths: impl IntoIterator<Item: AsRef<[Pos]>>) -> Result<String> {
        let paths = Vec::from_iter(paths);
        self.strokes_svg(&Vec::from_iter(paths.iter().map(|path| Stroke::open(path.as_ref()))))
    }

    /// An SVG image of the grid, coloured by a count for each cell on a log scale, with a legend.
    ///
    /// # Errors
    /// If the two grids differ in size, or are empty or too large to draw.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::filled(20, 30, ' ');
    /// let visits = board.paths(RightDown).corner_to_corner().visits()?;
    /// assert!(board.heat_map_svg(&visits)?.starts_with("<svg"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn heat_map_svg(&self, counts: &Grid<BigUint>) -> Result<String> {
        self.check_picture(&[])?;
        let (expected, found) = ((self.rows(), self.cols()), (counts.rows(), counts.cols()));
        if expected != found {
            return Err(Error::SizeMismatch { expected, found });
        }
        Ok(heat_map::draw(self, counts))
    }

    pub(crate) fn strokes_text(&self, strokes: &[Stroke<'_>]) -> Result<String> {
        const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '●', '→'], ['↙', '↓', '↘']];
        self.check_picture(strokes)?;
        // For each cell of the strokes in turn, the arrow of the step that leaves it, if there is such an arrow.
        let mut arrows = Vec::new();
        for stroke in strokes {
            let offsets = stroke
                .steps()
                .enumerate()
                .map(|(index, (from, to))| stroke.seams.get(&index).copied().unwrap_or(to - from));
            let offsets = offsets.chain([Offset::default()]).take(stroke.cells.len());
            let place = |part: isize| 1usize.checked_add_signed(part);
            arrows.extend(offsets.map(|step| ARROWS.get(place(step.row)?)?.get(place(step.col)?)));
        }
        let mut visits: BTreeMap<Pos, Vec<usize>> = BTreeMap::new();
        for (index, &pos) in strokes.iter().flat_map(|stroke| stroke.cells).enumerate() {
            visits.entry(pos).or_default().push(index);
        }
        let has_arrows = visits.len() == arrows.len() && arrows.iter().all(Option::is_some);
        let label = |pos: Pos| match visits.get(&pos) {
            None => self[pos].to_string(),
            Some(indices) if has_arrows => arrows[indices[0]].into_iter().collect(),
            Some(indices) => format!("{indices:?}").replace(' ', ""),
        };
        Ok(Grid::from_fn(self.rows(), self.cols(), label)?.to_string())
    }

    pub(crate) fn strokes_svg(&self, strokes: &[Stroke<'_>]) -> Result<String> {
        self.check_picture(strokes)?;
        Ok(self.svg_with(|canvas| {
            strokes
                .iter()
                .enumerate()
                .for_each(|(index, stroke)| canvas.path(stroke, svg::trail(index)))
        }))
    }

    /// Each stroke is one edge, with whether it is certain.
    pub(crate) fn edge_strokes_text(
        &self,
        strokes: &[Stroke<'_>],
        are_certain: &[bool],
    ) -> Result<String> {
        self.check_picture(strokes)?;
        edges::text(self, strokes.iter().flat_map(Stroke::steps).zip(are_certain.iter().copied()))
    }

    pub(crate) fn edge_strokes_svg(
        &self,
        strokes: &[Stroke<'_>],
        are_certain: &[bool],
    ) -> Result<String> {
        self.check_picture(strokes)?;
        Ok(self.svg_with(|canvas| {
            for (stroke, &is_certain) in strokes.iter().zip(are_certain) {
                canvas.line(stroke, svg::trail(if is_certain { 0 } else { 4 }), !is_certain);
            }
        }))
    }

    /// The cells, with what `draw` puts on them, and their labels over that.
    fn svg_with(&self, draw: impl FnOnce(&mut Canvas)) -> String {
        let mut canvas = Canvas::new(self.rows(), self.cols());
        self.iter().for_each(|(pos, _)| canvas.cell(pos, svg::PAPER, None));
        draw(&mut canvas);
        self.iter().for_each(|(pos, value)| canvas.label(pos, &value.to_string(), svg::PAPER));
        canvas.finish()
    }

    fn check_picture(&self, strokes: &[Stroke<'_>]) -> Result<()> {
        let (rows, cols) = (self.rows(), self.cols());
        if rows == 0 || cols == 0 {
            return Err(Error::EmptyGrid);
        }
        let mut cells = strokes.iter().flat_map(|stroke| stroke.cells);
        if let Some(&pos) = cells.find(|&&pos| self.get(pos).is_none()) {
            return Err(Error::OffGrid { role: "the path's cell", pos, rows, cols });
        }
        let bytes = (rows as u128 * cols as u128).saturating_mul(BYTES_PER_CELL);
        Budget::new(&Limits::new())?.run(|| limits::afford(bytes))
    }
}
