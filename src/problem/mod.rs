//! What counters see: a checked query with no `T` left in it, and the analyses that they share.

mod automata;
mod cell_graph;
mod cell_index;
mod cells;
mod context;
mod directions;
mod estimate;
mod features;
mod graph;
mod lengths;
mod parity;
mod pruning;
mod size;
mod spec;
mod stepper;
#[cfg(test)]
mod tests;
mod verdict;
mod walks;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

#[cfg(feature = "regex")]
pub(crate) use automata::pattern_machine;
pub(crate) use automata::{Automata, Run, StateTable};
pub(crate) use cells::{CellSet, RUN, RowTest, Terrain};
pub use context::Context;
pub(crate) use context::Solver;
pub use estimate::Estimate;
pub(crate) use graph::FAR;
pub use graph::Graph;
pub use lengths::Lengths;
pub(crate) use pruning::Window;
pub(crate) use spec::{Alphabet, MoveSet, NewAlphabet, Objective, PathTest, Spec, Word};
pub use walks::Walks;

use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};

/// A checked query, as a [`Counter`](crate::Counter) sees it.
///
/// It lists its constraints as [`features`](Self::features). Simple ones can be read directly, and
/// [`walks`](Self::walks) folds nearly all of them into one graph. Analyses are made when they are
/// first asked for, and kept.
pub struct Problem<'a> {
    spec: Spec<'a>,
    window: Window,
    cell_graph: OnceLock<Result<Arc<Graph>>>,
    walks: OnceLock<Result<Arc<Walks>>>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(mut spec: Spec<'a>) -> Result<Self> {
        spec.check()?;
        let closed = spec.features.has(Feature::Cycles);
        spec.lengths =
            spec.lengths.and(if closed { spec.cells } else { spec.cells.cells_to_steps() });
        spec.starts.sort();
        spec.ends.sort();
        cells::sort_shared(&mut spec.visiting);
        cells::sort_shared(&mut spec.terrain.avoided);
        Ok(Self::simplified(spec))
    }

    /// The problem of a checked and sorted spec, without the constraints that change nothing.
    fn simplified(spec: Spec<'a>) -> Self {
        let window = Window::of(&spec, spec.lengths.limit());
        let mut problem =
            Self { spec, window, cell_graph: OnceLock::new(), walks: OnceLock::new() };
        if problem.has(Feature::Hamiltonian) || problem.lengths().exact().is_some() {
            problem.spec.objectives.retain(|&objective| objective != Objective::Steps);
        }
        if let Some(steps) = problem.forced_length().filter(|_| !problem.has(Feature::Word)) {
            let fits = problem.lengths().holds(steps);
            problem.spec.lengths = if fits { Lengths::ANY } else { Lengths::NONE };
            problem.spec.objectives.retain(|&objective| objective != Objective::Steps);
        }
        let is_idle = |max: u64| u128::from(max) >= problem.most_steps();
        if problem.lengths().min() == 0
            && problem.lengths().max().is_some_and(is_idle)
            && !problem.has(Feature::Word)
        {
            problem.spec.lengths = Lengths::ANY;
        }
        let may_revisit = !problem.is_acyclic()
            || problem.has(Feature::Hamiltonian)
            || problem.has(Feature::Cycles);
        let spec = &mut problem.spec;
        // A lone waypoint has no order to keep, and the frontiers take cells to visit.
        if spec.features.has(Feature::SelfAvoiding) && may_revisit && spec.waypoints.len() == 1 {
            Arc::make_mut(&mut spec.visiting).extend(std::mem::take(&mut spec.waypoints).iter());
            cells::sort_shared(&mut spec.visiting);
        }
        let Terrain { rows, cols, .. } = spec.terrain;
        spec.features = (spec.features)
            .with(Feature::Starts, !spec.starts.is_all())
            .with(Feature::Ends, !spec.ends.is_all())
            .with(Feature::Avoid, !spec.terrain.avoided.is_empty())
            .with(Feature::Band, spec.terrain.band != (1 - rows as i128..=cols as i128 - 1))
            .with(Feature::Length, spec.lengths != Lengths::ANY)
            .with(Feature::Waypoints, !spec.waypoints.is_empty())
            .with(Feature::Visiting, !spec.visiting.is_empty())
            .with(Feature::Shortest, spec.objectives.contains(&Objective::Steps))
            .with(Feature::SelfAvoiding, spec.features.has(Feature::SelfAvoiding) && may_revisit);
        problem
    }

    /// The grid's rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.spec.terrain.rows
    }

    /// The grid's columns.
    #[must_use]
    pub fn cols(&self) -> usize {
        self.spec.terrain.cols
    }

    /// The constraints that a counter must understand.
    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        self.spec.features.iter()
    }

    /// Whether `feature` is among the [`features`](Self::features).
    #[must_use]
    pub fn has(&self, feature: Feature) -> bool {
        self.spec.features.has(feature)
    }

    /// The moves, sorted and each once, unless they differ from cell to cell.
    #[must_use]
    pub fn offsets(&self) -> Option<&[Offset]> {
        match &self.spec.moves {
            MoveSet::Uniform(offsets) => Some(offsets),
            MoveSet::Varying(_) => None,
        }
    }

    /// The numbers of steps that are allowed.
    #[must_use]
    pub fn lengths(&self) -> Lengths {
        self.spec.lengths
    }

    /// Whether `pos` is on the grid, passes the tests, lies in the band and is not avoided.
    #[must_use]
    pub fn is_passable(&self, pos: Pos) -> bool {
        self.spec.terrain.is_passable(pos)
    }

    /// Whether `pos` is passable and a start.
    #[must_use]
    pub fn is_start(&self, pos: Pos) -> bool {
        self.is_passable(pos) && self.spec.starts.contains(pos)
    }

    /// Whether `pos` is passable and an end.
    #[must_use]
    pub fn is_end(&self, pos: Pos) -> bool {
        self.is_passable(pos) && self.spec.ends.contains(pos)
    }

    /// The start, if just one was named and no test was given.
    #[must_use]
    pub fn only_start(&self) -> Option<Pos> {
        self.listed_starts().filter(|cells| cells.len() == 1).map(|cells| cells[0])
    }

    /// The end, if just one was named and no test was given.
    #[must_use]
    pub fn only_end(&self) -> Option<Pos> {
        self.listed_ends().filter(|cells| cells.len() == 1).map(|cells| cells[0])
    }

    /// The waypoints, in order.
    #[must_use]
    pub fn waypoints(&self) -> &[Pos] {
        &self.spec.waypoints
    }

    /// Whether the tests on the path so far pass `path`. They must pass each of its prefixes too.
    #[must_use]
    pub fn allows(&self, path: &[Pos]) -> bool {
        self.spec.path_tests.iter().all(|test| test(path))
    }

    /// The same problem without its waypoints, and with `from` as the only start and `to` as the
    /// only end. `None` keeps the starts, or the ends, as they are.
    ///
    /// # Errors
    /// If a position is off the grid, or the problem is about cycles.
    pub fn leg(&self, from: Option<Pos>, to: Option<Pos>) -> Result<Self> {
        self.spec.leg(from, to).map(Self::simplified)
    }

    pub(crate) fn spec(&self) -> &Spec<'a> {
        &self.spec
    }

    pub(crate) fn terrain(&self) -> &Terrain<'a> {
        &self.spec.terrain
    }

    /// A rectangle that holds every path.
    pub(crate) fn window(&self) -> &Window {
        &self.window
    }

    /// The starts, sorted, if they are a list. Some may be blocked.
    pub(crate) fn listed_starts(&self) -> Option<&[Pos]> {
        self.spec.starts.listed()
    }

    /// The ends, sorted, if they are a list. Some may be blocked.
    pub(crate) fn listed_ends(&self) -> Option<&[Pos]> {
        self.spec.ends.listed()
    }

    /// The start and the end, for a counter that needs one of each.
    pub(crate) fn only_ends(&self) -> Result<(Pos, Pos), Decline> {
        self.only_start().zip(self.only_end()).ok_or(Decline::Ends("one start and one end"))
    }

    /// Whether every path must visit the passable cell `pos`, in no given order.
    pub(crate) fn must_visit(&self, pos: Pos) -> bool {
        self.has(Feature::Hamiltonian) || self.visiting().binary_search(&pos).is_ok()
    }

    /// The avoided cells, sorted.
    pub(crate) fn avoided(&self) -> &[Pos] {
        &self.spec.terrain.avoided
    }

    /// The passable values of `col - row`.
    pub(crate) fn band(&self) -> RangeInclusive<i128> {
        self.spec.terrain.band.clone()
    }

    /// The cells to visit in any order, sorted.
    pub(crate) fn visiting(&self) -> &[Pos] {
        &self.spec.visiting
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.describe(f.debug_struct("Problem"))
    }
}
