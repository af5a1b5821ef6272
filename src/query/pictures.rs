//! Drawing a query's paths and edges, with what only the query knows of them.

use std::fmt::Display;

use super::Query;
use crate::answer::Answer;
use crate::answers::Edges;
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::picture::Stroke;
use crate::problem::{Problem, Stepper};

/// # Pictures
///
/// These draw a path as the query lists it. A cycle is closed, the paths of a family or the loops
/// of a set are apart, and a step over a seam leaves by one edge and comes in by the other.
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

    /// The grid as text, with [`edges`](Self::edges) between its cells: solid if every path uses them, and dotted
    /// if some do. Diagonals that cross are `╳` if both are certain, and otherwise `×`. Edges between cells that
    /// do not touch are listed below.
    ///
    /// # Errors
    /// As [`path_text`](Self::path_text).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::filled(3, 4, 'o');
    /// let tours = board.paths(Orthogonal).cycles().hamiltonian();
    /// let picture = ["o─o┄o─o", "│ ┆ ┆ │", "o o─o o", "│ ┆ ┆ │", "o─o┄o─o"];
    /// assert_eq!(tours.edges_text(&tours.edges()?)?, picture.join("\n"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges_text(&self, edges: &Edges) -> Result<String> {
        let (cells, are_certain) = edges.unzip();
        self.grid.edge_strokes_text(
            &Vec::from_iter(cells.iter().map(|it| Stroke::open(it))),
            &are_certain,
        )
    }

    /// An SVG image of the same.
    ///
    /// # Errors
    /// As [`path_text`](Self::path_text).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::filled(3, 4, ' ');
    /// let tours = board.paths(Orthogonal).cycles().hamiltonian();
    /// assert!(tours.edges_svg(&tours.edges()?)?.starts_with("<svg"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges_svg(&self, edges: &Edges) -> Result<String> {
        let (cells, are_certain) = edges.unzip();
        let strokes = self.with_seams(cells.iter().map(|it| Stroke::open(it)))?;
        self.grid.edge_strokes_svg(&strokes, &are_certain)
    }

    fn strokes<'p>(&self, path: &'p [Pos]) -> Result<Vec<Stroke<'p>>> {
        let is_closed = self.spec.is_closed;
        self.with_seams(
            self.spec.parts_of(path).map(|cells| Stroke { is_closed, ..Stroke::open(cells) }),
        )
    }

    fn with_seams<'p>(&self, strokes: impl Iterator<Item = Stroke<'p>>) -> Result<Vec<Stroke<'p>>> {
        let mut strokes = Vec::from_iter(strokes);
        self.prepared(Answer::Paths, None, |problem, _| find_seams(&problem, &mut strokes))?;
        Ok(strokes)
    }
}

fn find_seams(problem: &Problem<'_>, strokes: &mut [Stroke<'_>]) -> Result<()> {
    let [wraps_rows, wraps_cols] = problem.terrain().wraps;
    let mut stepper = Stepper::new(problem.shared_spec());
    for stroke in strokes.iter_mut().filter(|_| wraps_rows || wraps_cols) {
        for (index, (from, to)) in stroke.steps().enumerate() {
            if !problem.is_passable(from) || !problem.is_passable(to) {
                continue;
            }
            // An edge may be drawn against its one way.
            let back = stepper.step(to, from)?.direction.and_then(Offset::reversed);
            let Some(direction) = stepper.step(from, to)?.direction.or(back) else { continue };
            // A step that crosses a seam lands against its direction.
            let is_against = |moved: isize, part: isize| moved.signum() * part.signum() < 0;
            if wraps_rows && is_against((to - from).row, direction.row)
                || wraps_cols && is_against((to - from).col, direction.col)
            {
                stroke.seams.insert(index, direction);
            }
        }
    }
    Ok(())
}
