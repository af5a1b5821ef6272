//! The builder's calls that choose cells: starts, ends, walls and waypoints.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::Query;
use crate::geometry::Pos;
use crate::grid::{Grid, View};
use crate::kernels;
use crate::problem::{CellSet, RowTest};
use crate::rules::legs::Waypoints;
use crate::rules::quota::Visiting;
use crate::rules::schedule::Schedule;

/// # Starts and ends
///
/// By default every passable cell is both. Once some are given, those from all calls add up.
/// A path may pass through an end and go on.
impl<'a, T: Sync> Query<'a, T> {
    /// Adds a start.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).start((0, 0)).end((1, 2)).count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn start(self, pos: impl Into<Pos>) -> Self {
        self.starts([pos])
    }

    /// Adds starts. If none are given at all, there are no paths.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).starts([(1, 2), (2, 1)]).end((2, 2)).count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn starts(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.spec.starts.add_named(cells.into_iter().map(Into::into));
        self
    }

    /// Adds as starts the cells whose value passes `test`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let map: Grid<char> = "S.\nS.".parse()?;
    /// let paths = map.paths(RightDown).starts_where(|cell| *cell == 'S').end((1, 1));
    /// assert_eq!(paths.count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn starts_where(mut self, test: impl Fn(&T) -> bool + Send + Sync + 'a) -> Self {
        add_by_value(&mut self.spec.starts, self.grid, test);
        self
    }

    /// Adds as starts the cells whose position passes `test`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// let from_the_top = board.paths(RightDown).starts_at(|pos| pos.row == 0).end((2, 2));
    /// assert_eq!(from_the_top.count_as::<u32>()?, 6 + 3 + 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn starts_at(mut self, test: impl Fn(Pos) -> bool + Send + Sync + 'a) -> Self {
        self.spec.starts.add_test(by_position(test));
        self
    }

    /// Adds an end.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// assert_eq!(Grid::open(8, 8).paths(King).end((0, 0)).steps(1).count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn end(self, pos: impl Into<Pos>) -> Self {
        self.ends([pos])
    }

    /// Adds ends. If none are given at all, there are no paths.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).start((0, 0)).ends([(1, 1), (2, 2)]).count_as::<u32>()?, 2 + 6);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn ends(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.spec.ends.add_named(cells.into_iter().map(Into::into));
        self
    }

    /// Adds as ends the cells whose value passes `test`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let map: Grid<char> = ".E\n.E".parse()?;
    /// let paths = map.paths(RightDown).start((0, 0)).ends_where(|cell| *cell == 'E');
    /// assert_eq!(paths.count_as::<u32>()?, 1 + 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn ends_where(mut self, test: impl Fn(&T) -> bool + Send + Sync + 'a) -> Self {
        add_by_value(&mut self.spec.ends, self.grid, test);
        self
    }

    /// Adds as ends the cells whose position passes `test`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// let to_the_bottom = board.paths(RightDown).start((0, 0)).ends_at(|pos| pos.row == 2);
    /// assert_eq!(to_the_bottom.count_as::<u32>()?, 1 + 3 + 6);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn ends_at(mut self, test: impl Fn(Pos) -> bool + Send + Sync + 'a) -> Self {
        self.spec.ends.add_test(by_position(test));
        self
    }

    /// Adds the top left cell as a start, and the bottom right one as an end.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// assert_eq!(Grid::open(3, 4).paths(RightDown).corner_to_corner().count_as::<u32>()?, 10);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn corner_to_corner(self) -> Self {
        let last = Pos::new(self.grid.rows().saturating_sub(1), self.grid.cols().saturating_sub(1));
        self.start((0, 0)).end(last)
    }
}

/// # Cells to keep off, and cells to pass
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps paths to the cells whose value passes `test`. It may be called on any cell.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let maze: Grid<char> = "...\n.#.\n...".parse()?;
    /// let paths = maze.paths(RightDown).corner_to_corner().passable(|cell| *cell != '#');
    /// assert_eq!(paths.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn passable(mut self, test: impl Fn(&T) -> bool + Send + Sync + 'a) -> Self {
        match self.grid.only_value() {
            Some(value) => self.spec.terrain.is_all_walls |= !test(value),
            None => self.spec.terrain.tests.push(by_value(self.grid, test)),
        }
        self
    }

    /// Keeps paths to the cells whose position passes `test`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// let rim = board.paths(RightDown).corner_to_corner().passable_at(|pos| pos != (1, 1));
    /// assert_eq!(rim.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn passable_at(mut self, test: impl Fn(Pos) -> bool + Send + Sync + 'a) -> Self {
        self.spec.terrain.tests.push(by_position(test));
        self
    }

    /// Makes these cells impassable. On a huge board, a list is far faster than a test.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).corner_to_corner().avoid([(0, 1)]).count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn avoid(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.spec.terrain.avoided.extend(cells.into_iter().map(Into::into));
        self
    }

    /// Keeps paths to the cells whose `col - row` lies in a range.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// // Never above the diagonal: a Catalan number.
    /// assert_eq!(Grid::open(6, 6).paths(RightDown).corner_to_corner().band(..=0).count_as::<u32>()?, 42);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn band(mut self, diagonals: impl RangeBounds<i64>) -> Self {
        let bound = |bound: Bound<&i64>, inward: i128, open: i128| match bound {
            Bound::Included(&diagonal) => i128::from(diagonal),
            Bound::Excluded(&diagonal) => i128::from(diagonal) + inward,
            Bound::Unbounded => open,
        };
        self.spec.narrow_band(
            bound(diagonals.start_bound(), 1, i128::MIN)
                ..=bound(diagonals.end_bound(), -1, i128::MAX),
        );
        self
    }

    /// Appends a waypoint. Paths must pass the waypoints in order, and may pass them at other
    /// times too.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.via((0, 2)).via((2, 0)).count_as::<u32>()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn via(self, waypoint: impl Into<Pos>) -> Self {
        self.through([waypoint])
    }

    /// Appends several waypoints, as [`via`](Self::via) does each.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let zip = board.paths(Orthogonal).hamiltonian().corner_to_corner().through([(0, 2), (2, 0)]);
    /// assert_eq!(zip.count_up_to(2)?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn through(mut self, waypoints: impl IntoIterator<Item: Into<Pos>>) -> Self {
        let mut waypoints = waypoints.into_iter().map(Into::into).peekable();
        if waypoints.peek().is_some() {
            self.spec.rules.edit(|all: &mut Waypoints| waypoints.for_each(|pos| all.push(pos)));
        }
        self
    }

    /// Keeps the paths that have at least so many `steps`, and are on `pos` after them.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).corner_to_corner().at_step(2, (1, 1)).count_as::<u32>()?, 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn at_step(mut self, steps: u64, pos: impl Into<Pos>) -> Self {
        self.spec.rules.edit(|Schedule::<Pos>(cells)| cells.extend([(steps, pos.into())]));
        self
    }

    /// Adds cells that paths, or cycles, must visit in any order.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.visiting([(0, 2), (2, 0)]).count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn visiting(mut self, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        self.spec.rules.edit(|Visiting(all)| all.extend(cells.into_iter().map(Into::into)));
        self
    }
}

/// Clears the flags of the cells whose value fails `test`. They run to the right from `first`.
#[inline(always)]
pub(super) fn test_values<T>(
    grid: View<'_, T>,
    first: Pos,
    flags: &mut [bool],
    test: impl Fn(&T) -> bool,
) {
    const LONG_RUN: usize = 256;
    let each = |flags: &mut [bool], values: &[T]| {
        flags.iter_mut().zip(values).for_each(|(flag, value)| *flag &= test(value));
    };
    match grid.run(first, flags.len()) {
        Some(values) if values.len() < LONG_RUN => each(flags, values),
        Some(values) => kernels::vectorised(
            #[inline(always)]
            || each(flags, values),
        ),
        None if test(grid.at(first)) => {}
        None => flags.fill(false),
    }
}

fn by_value<'a, T: Sync>(
    grid: &'a Grid<T>,
    test: impl Fn(&T) -> bool + Send + Sync + 'a,
) -> RowTest<'a> {
    let grid = grid.view();
    Arc::new(move |first, flags| test_values(grid, first, flags, &test))
}

fn by_position<'a>(test: impl Fn(Pos) -> bool + Send + Sync + 'a) -> RowTest<'a> {
    Arc::new(move |first, flags| {
        for (index, flag) in flags.iter_mut().enumerate() {
            *flag &= test(Pos::new(first.row, first.col + index));
        }
    })
}

fn add_by_value<'a, T: Sync>(
    set: &mut CellSet<'a>,
    grid: &'a Grid<T>,
    test: impl Fn(&T) -> bool + Send + Sync + 'a,
) {
    match grid.only_value() {
        Some(value) => set.add_verdict(test(value)),
        None => set.add_test(by_value(grid, test)),
    }
}
