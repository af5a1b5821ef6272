//! The user's own state along a path.

use std::hash::Hash;

use crate::geometry::{Offset, Pos};

/// A cell of a path, as rules see it: a position and its value.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Cell<'g, T> {
    pub(crate) pos: Pos,
    pub(crate) value: &'g T,
}

impl<'g, T> Cell<'g, T> {
    /// Where the cell is.
    #[must_use]
    pub fn pos(self) -> Pos {
        self.pos
    }

    /// What the cell holds.
    #[must_use]
    pub fn value(self) -> &'g T {
        self.value
    }
}

impl<T> Clone for Cell<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cell<'_, T> {}

/// A rule that carries a state along the path, for [`Query::automaton`](crate::Query::automaton).
///
/// Paths that reach a cell in equal states are counted together, so the work grows with the
/// number of states and not of paths. States are found as they are reached, and count against the
/// memory limit. Each method must give the same result for the same arguments.
/// [`Query::tracking`](crate::Query::tracking) makes an automaton from three closures.
///
/// ```
/// use gridpaths::{Automaton, Cell, Grid, RightDown};
///
/// /// Breaks through at most so many walls.
/// struct Hammer(u32);
///
/// impl Automaton<char> for Hammer {
///     type State = u32;
///
///     fn start(&self, _: Cell<'_, char>) -> Option<u32> {
///         Some(self.0)
///     }
///
///     fn step(&self, left: &u32, _: Cell<'_, char>, to: Cell<'_, char>) -> Option<u32> {
///         left.checked_sub(u32::from(*to.value() == '#'))
///     }
/// }
///
/// let maze: Grid<char> = ".##\n#..".parse()?;
/// let paths = maze.paths(RightDown).corner_to_corner().automaton(Hammer(1));
/// assert_eq!(paths.count_as::<u32>()?, 2);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Automaton<T>: Send + Sync {
    /// What is remembered of the path so far.
    type State: Eq + Hash + Send;

    /// The state on a path's first cell, or `None` if no path may start there.
    fn start(&self, cell: Cell<'_, T>) -> Option<Self::State>;

    /// The state after a step, or `None` if the step is not allowed.
    fn step(&self, state: &Self::State, from: Cell<'_, T>, to: Cell<'_, T>) -> Option<Self::State>;

    /// Whether a path may end in this state. By default it may.
    fn accepts(&self, state: &Self::State) -> bool {
        let _ = state;
        true
    }
}

/// An automaton that remembers the last step, and allows everything.
///
/// Its state is `to - from`, or `None` on the first cell. It lets
/// [`Query::cheapest_with`](crate::Query::cheapest_with) put a price on turns. With
/// [`wrapping`](crate::Query::wrapping), a step over an edge shows as a jump back across the board,
/// so compare steps modulo its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heading;

impl<T> Automaton<T> for Heading {
    type State = Option<Offset>;

    fn start(&self, _: Cell<'_, T>) -> Option<Self::State> {
        Some(None)
    }

    fn step(&self, _: &Self::State, from: Cell<'_, T>, to: Cell<'_, T>) -> Option<Self::State> {
        Some(Some(to.pos - from.pos))
    }
}
