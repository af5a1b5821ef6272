//! The user's own state along a path.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::geometry::{Offset, Pos};

/// A cell of a path, as rules see it.
///
/// Cells are equal if their positions and values are. The [`direction`](Self::direction) belongs to a
/// step and is left out, so that `before == after` in [`pass_if`](crate::Query::pass_if) finds a path
/// that turns back.
pub struct Cell<'g, T> {
    pos: Pos,
    value: &'g T,
    direction: Option<Offset>,
    /// A flag to raise when a rule asks for the direction, or with `is_all_watched` for anything.
    was_asked: Option<&'g AtomicBool>,
    is_all_watched: bool,
}

impl<'g, T> Cell<'g, T> {
    #[inline(always)]
    pub(crate) fn new(pos: Pos, value: &'g T, direction: Option<Offset>) -> Self {
        Self { pos, value, direction, was_asked: None, is_all_watched: false }
    }

    /// Whether `rule` asks for the direction of this cell.
    pub(crate) fn is_direction_used_by(self, rule: impl FnOnce(Cell<'_, T>)) -> bool {
        let was_asked = AtomicBool::new(false);
        rule(Cell { was_asked: Some(&was_asked), ..self });
        was_asked.into_inner()
    }

    /// Whether `rule` asks anything of the cell that a step leaves, or for the step's direction. If not, it
    /// would do the same for any other step into this cell.
    #[inline(always)]
    pub(crate) fn is_source_used_by(
        self,
        from: Self,
        rule: impl FnOnce(Cell<'_, T>, Cell<'_, T>),
    ) -> bool {
        let flag = AtomicBool::new(false);
        let was_asked = Some(&flag);
        rule(Cell { was_asked, is_all_watched: true, ..from }, Cell { was_asked, ..self });
        flag.into_inner()
    }

    #[inline(always)]
    fn note_use(self, is_direction: bool) {
        if let Some(flag) = self.was_asked.filter(|_| is_direction || self.is_all_watched) {
            flag.store(true, Ordering::Relaxed);
        }
    }

    /// Where the cell is.
    #[must_use]
    pub fn pos(self) -> Pos {
        self.note_use(false);
        self.pos
    }

    /// What the cell holds.
    #[must_use]
    pub fn value(self) -> &'g T {
        self.note_use(false);
        self.value
    }

    /// The direction of the step that enters this cell, if a rule is shown that step. It is `None`
    /// for a path's first cell, and for the cell that the step leaves.
    ///
    /// A direction is the move itself: the same across a seam, one of six on
    /// [hexagons](crate::Hexagonal), and the unit move of a [slide](crate::Sliding).
    ///
    /// Several moves can make one step: left and right on a ring of two, or a slide either way round
    /// a ring. [`step_if`](crate::Query::step_if) is then shown each, and allows the step if it allows
    /// any. If more than one is left, a cost that differs between them, or any other rule that asks for
    /// the direction, ends the query with [`Error::AmbiguousDirection`](crate::Error::AmbiguousDirection).
    ///
    /// ```
    /// use gridpaths::{Grid, Offset, Orthogonal};
    ///
    /// // Never to the left, not even over the seam.
    /// let ring = Grid::open(1, 5);
    /// let paths = ring.paths(Orthogonal).wrapping_cols().start((0, 0)).steps(7);
    /// let onwards = paths.step_if(|_, to| to.direction() != Some(Offset::new(0, -1)));
    /// assert_eq!(onwards.count_as::<u32>()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn direction(self) -> Option<Offset> {
        self.note_use(true);
        self.direction
    }
}

impl<T: fmt::Debug> fmt::Debug for Cell<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cell")
            .field("pos", &self.pos)
            .field("value", self.value)
            .field("direction", &self.direction())
            .finish()
    }
}

impl<T: PartialEq> PartialEq for Cell<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        (self.pos(), self.value()) == (other.pos(), other.value())
    }
}

impl<T: Eq> Eq for Cell<'_, T> {}

impl<T: Hash> Hash for Cell<'_, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pos(), self.value()).hash(hasher);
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

/// An automaton that remembers the [direction](Cell::direction) of the last step, and allows
/// everything. Its state is `None` on the first cell.
///
/// ```
/// use gridpaths::{LastDirection, Grid, Hexagonal};
///
/// // A step costs 1, and a turn 10 more.
/// let board = Grid::open(5, 5);
/// let routes = board.paths(Hexagonal).corner_to_corner().cheapest_with(LastDirection, |last, _, to| {
///     if last.is_some() && *last != to.direction() { 11 } else { 1 }
/// });
/// assert_eq!(routes.optimum()?, Some(6 + 10));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LastDirection;

impl<T> Automaton<T> for LastDirection {
    type State = Option<Offset>;

    fn start(&self, _: Cell<'_, T>) -> Option<Self::State> {
        Some(None)
    }

    fn step(&self, _: &Self::State, _: Cell<'_, T>, to: Cell<'_, T>) -> Option<Self::State> {
        Some(to.direction())
    }
}
