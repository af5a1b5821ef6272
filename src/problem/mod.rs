//! The question, as counters see it: a checked query with no `T` left in it.

mod automata;
mod cache;
mod cells;
mod context;
mod corners;
mod estimate;
mod family;
mod mistakes;
mod moves;
mod narrow;
mod rules;
mod solution;
mod spec;
mod stepper;
mod window;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[cfg(feature = "regex")]
pub(crate) use automata::pattern_machine;
pub(crate) use automata::{Automata, DEAD, Run, StateTable};
pub(crate) use cells::{CellSet, RUN, RowTest, Terrain, sort_shared};
pub use context::Context;
pub(crate) use context::Solver;
pub use estimate::Estimate;
pub use rules::Rules;
pub(crate) use solution::{Listing, Numbering, Solution, Transfer};
pub(crate) use spec::{Alphabet, Measure, MoveSet, NewAlphabet, Objective, Quota, Spec, Word};
pub(crate) use stepper::{Stepper, steps_into};
pub(crate) use window::Window;

use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::graph::{CellOrder, Graph, Walks};
use crate::lengths::Lengths;
use cache::Cache;

/// A checked query, as a [`Counter`](crate::Counter) sees it.
///
/// It lists its constraints as [`features`](Self::features). Simple ones can be read directly,
/// [`rules`](Self::rules) judges steps and paths by the rest, and [`walks`](Self::walks) folds nearly
/// all of them into one graph.
///
/// The planner may first reword the query as an easier one with the same paths, so the moves,
/// lengths, avoided cells and waypoints may differ from those given. A counter of your own that
/// declines is then offered the query as it was stated.
pub struct Problem<'a> {
    spec: Arc<Spec<'a>>,
    window: Window,
    /// The analyses that several counters share.
    pub(crate) cell_graph: Cache<Graph>,
    pub(crate) walk_graph: Cache<Walks>,
    pub(crate) cell_order: Cache<CellOrder>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(mut spec: Spec<'a>) -> Result<Self> {
        spec.check()?;
        // Each path has one cell more than steps, unless it is closed.
        let paths = spec.family.as_ref().map_or(1, |family| family.pairs().len() as u64);
        let more_cells = if spec.features.has(Feature::Cycles) { 0 } else { paths };
        spec.lengths = spec.lengths.and(spec.cells.minus(more_cells));
        spec.starts.sort();
        spec.ends.sort();
        sort_shared(&mut spec.visiting);
        sort_shared(&mut spec.terrain.avoided);
        sort_shared(&mut spec.at_steps);
        sort_shared(&mut spec.directions);
        Ok(Self::of_checked(spec))
    }

    /// The problem of a checked and sorted spec. It lacks the constraints that are idle on the face
    /// of it, and its features are those that the spec really has.
    pub(crate) fn of_checked(spec: Spec<'a>) -> Self {
        let window = Window::of(&spec, spec.lengths.limit());
        let (cell_graph, walk_graph, cell_order) = Default::default();
        let mut problem = Self { spec: Arc::new(spec), window, cell_graph, walk_graph, cell_order };

        let (mut lengths, forced) = (problem.lengths(), problem.forced_length());
        let has_one_length =
            problem.has(Feature::Hamiltonian) || lengths.exact().is_some() || forced.is_some();
        // A word keeps its length, by which a counter knows how many letters to read.
        // What is idle on the whole board need not be on a narrower one.
        if !problem.has(Feature::Word) && !problem.spec.per_width {
            if let Some(steps) = forced {
                lengths = if lengths.holds(steps) { Lengths::ANY } else { Lengths::NONE };
            }
            let is_idle = |max: u64| u128::from(max) >= problem.most_steps();
            if lengths.min() == 0 && lengths.max().is_some_and(is_idle) {
                lengths = Lengths::ANY;
            }
        }
        let avoids_itself = problem.has(Feature::SelfAvoiding)
            && (problem.has_any(set_of!(Hamiltonian, Cycles, Family)) || !problem.is_acyclic());

        let spec = Arc::make_mut(&mut problem.spec);
        spec.lengths = lengths;
        if has_one_length && !spec.per_end {
            spec.objectives.retain(|objective| !objective.counts_steps());
        }
        let wraps = spec.terrain.wraps;
        let aims_for =
            |feature| spec.objectives.iter().any(|objective| objective.feature() == feature);
        spec.features = (spec.features)
            .with(Feature::Starts, !spec.starts.is_all())
            .with(Feature::Ends, !spec.ends.is_all())
            .with(Feature::Avoid, !spec.terrain.avoided.is_empty())
            .with(Feature::Band, spec.terrain.band != spec.terrain.whole_band())
            .with(Feature::Wrap, wraps[0] && wraps[1])
            .with(Feature::Cylinder, wraps[0] != wraps[1])
            .with(Feature::Length, lengths != Lengths::ANY)
            .with(Feature::Waypoints, !spec.waypoints.is_empty())
            .with(Feature::Visiting, !spec.visiting.is_empty())
            .with(Feature::Turns, spec.turns != Lengths::ANY)
            .with(Feature::Shortest, aims_for(Feature::Shortest))
            .with(Feature::Longest, aims_for(Feature::Longest))
            .with(Feature::Cheapest, aims_for(Feature::Cheapest))
            .with(Feature::Highest, aims_for(Feature::Highest))
            .with(Feature::SelfAvoiding, avoids_itself);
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

    /// The cells to visit in any order, sorted.
    #[must_use]
    pub fn visiting(&self) -> &[Pos] {
        &self.spec.visiting
    }

    /// The avoided cells, sorted.
    #[must_use]
    pub fn avoided(&self) -> &[Pos] {
        &self.spec.terrain.avoided
    }

    /// The passable values of `col - row`.
    #[must_use]
    pub fn band(&self) -> RangeInclusive<i128> {
        self.spec.terrain.band.clone()
    }

    /// The start and the end of each path of a family.
    #[must_use]
    pub fn pairs(&self) -> &[(Pos, Pos)] {
        self.spec.family.as_ref().map_or(&[], |family| family.pairs())
    }

    /// Whether the tests on the path so far pass `path`. They must pass each of its prefixes too.
    #[must_use]
    pub fn allows(&self, path: &[Pos]) -> bool {
        self.spec.allows_path(path)
    }

    /// The same problem without its waypoints, and with `from` as the only start and `to` as the
    /// only end. `None` keeps the starts, or the ends, as they are.
    ///
    /// # Errors
    /// If a position is off the grid, or the problem is about cycles or families.
    pub fn leg(&self, from: Option<Pos>, to: Option<Pos>) -> Result<Self> {
        self.terrain().check("start", from.as_slice())?;
        self.terrain().check("end", to.as_slice())?;
        self.spec.forbid("legs", set_of!(Cycles, Family))?;
        Ok(Self::of_checked(Spec { waypoints: Arc::default(), ..self.spec.between(from, to) }))
    }

    pub(crate) fn spec(&self) -> &Spec<'a> {
        &self.spec
    }

    pub(crate) fn shared_spec(&self) -> &Arc<Spec<'a>> {
        &self.spec
    }

    /// The same problem with other lengths.
    pub(crate) fn with_lengths(&self, lengths: Lengths) -> Self {
        Self::of_checked(Spec { lengths, ..self.spec().clone() })
    }

    pub(crate) fn has_any(&self, features: Features) -> bool {
        self.spec.features.first_among(features).is_some()
    }

    pub(crate) fn has_only(&self, features: Features) -> bool {
        self.require_only(features).is_ok()
    }

    /// Declines a problem that has a feature outside `known`.
    pub(crate) fn require_only(&self, known: Features) -> Result<(), Decline> {
        self.spec.features.first_outside(known).map(Decline::Feature).map_or(Ok(()), Err)
    }

    /// Declines a problem that lacks `feature`.
    pub(crate) fn require(&self, feature: Feature) -> Result<(), Decline> {
        if self.has(feature) { Ok(()) } else { Err(Decline::Missing(feature)) }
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

    /// Whether the first objective is the fewest steps.
    pub(crate) fn is_shortest_first(&self) -> bool {
        self.spec.objectives.first().is_some_and(|first| first.feature() == Feature::Shortest)
    }

    /// The jumps in a family: one fewer than its paths.
    pub(crate) fn jumps(&self) -> u64 {
        self.pairs().len().saturating_sub(1) as u64
    }

    /// The lengths that are allowed, given that there are `cells` passable cells.
    pub(crate) fn lengths_over(&self, cells: u64) -> Lengths {
        let more_cells = if self.has(Feature::Cycles) { 0 } else { 1 + self.jumps() };
        match (self.has(Feature::SelfAvoiding), self.has(Feature::Hamiltonian)) {
            (false, _) => self.lengths(),
            (true, false) => self.lengths().and(Lengths::from(..=cells).minus(more_cells)),
            (true, true) => self.lengths().and(Lengths::from(cells).minus(more_cells)),
        }
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.describe(f.debug_struct("Problem"))
    }
}
