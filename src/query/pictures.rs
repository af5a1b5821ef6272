//! Drawing a query's paths, with what only the query knows of them.

use std::fmt::Display;

use super::Query;
use crate::answer::Answer;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::picture::Stroke;
use crate::problem::{Problem, Stepper};

/// # Pictures
///
/// These draw a path as the query lists it. A cycle is closed, the paths of a family or the loops of a set are apart, and a
/// step over a seam leaves by one edge and comes in by the other.
impl<T: Sync + Display> Query<'_, T> {
    /// The grid as text, with a path on it in the style of [`Grid::path_text`](crate::Grid::path_text).
    ///
    /// # Errors
    /// If the query is wrong, the path leaves the grid, or the grid is too large to draw.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::filled(2, 3, '.');
    /// let tours = board.paths(Orthogonal).cycles().hamiltonian();
    /// assert_eq!(tours.path_text(&tours.nth(0)?.unwrap())?, "→→↓\n↑←←");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_text(&self, path: &[Pos]) -> Result<String> {
        self.grid.strokes_text(&self.strokes(path)?)
    }

    /// An SVG image of the grid with a path on it. Each path of a family has its own colour.
    ///
    /// # Errors
    /// As [`path_text`](Self::path_text).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board: Grid<char> = "a..\n.b.\n.ba".parse()?;
    /// let flow = board.paths(Orthogonal).joining([((0, 0), (2, 2)), ((1, 1), (2, 1))]);
    /// assert_eq!(flow.path_svg(&flow.any_path()?.unwrap())?.matches("<polyline").count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_svg(&self, path: &[Pos]) -> Result<String> {
        self.grid.strokes_svg(&self.strokes(path)?)
    }

    fn strokes<'p>(&self, path: &'p [Pos]) -> Result<Vec<Stroke<'p>>> {
        self.prepared(Answer::Paths, None, |problem, _| strokes(&problem, path))
    }
}

fn strokes<'p>(problem: &Problem<'_>, path: &'p [Pos]) -> Result<Vec<Stroke<'p>>> {
    let [wraps_rows, wraps_cols] = problem.terrain().wraps;
    let mut stepper = Stepper::new(problem.shared_spec());
    let mut strokes = Vec::new();
    for cells in problem.spec().parts_of(path) {
        let mut stroke = Stroke { is_closed: problem.has(Feature::Cycles), ..Stroke::open(cells) };
        for (index, (from, to)) in stroke.steps().enumerate() {
            if (wraps_rows || wraps_cols)
                && problem.is_passable(from)
                && let Some(direction) = stepper.step(from, to)?.direction
            {
                // A step that crosses a seam lands against its direction.
                let is_against = |moved: isize, part: isize| moved.signum() * part.signum() < 0;
                if wraps_rows && is_against((to - from).row, direction.row)
                    || wraps_cols && is_against((to - from).col, direction.col)
                {
                    stroke.seams.insert(index, direction);
                }
            }
        }
        strokes.push(stroke);
    }
    Ok(strokes)
}
