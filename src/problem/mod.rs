//! The question, as counters see it: a checked query with no `T` left in it.

mod cache;
mod cell_index;
mod cells;
mod corners;
mod distance;
mod expander;
mod mistakes;
mod moves;
mod narrow;
mod parity;
mod reach;
mod repeats;
mod reversal;
mod spec;
mod stepper;
mod window;

use std::any::Any;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

pub(crate) use cell_index::CellIndex;
pub(crate) use cells::{CellSet, RUN, RowTest, Terrain};
pub(crate) use expander::Expander;
pub(crate) use moves::steps_into;
pub(crate) use parity::{only_length, parity_allows};
pub(crate) use spec::{Alphabet, MoveSet, Revisits, Spec};
pub(crate) use stepper::Stepper;
pub(crate) use window::Window;

use crate::batch::is_any_set;
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::graph::{Graph, Walks};
use crate::lengths::Lengths;
use crate::limits::tick;
use crate::rules::Form;
use crate::rules::legs::{Family, Waypoints};
use crate::rules::quota::Visiting;
use crate::rules::schedule::Schedule;
use cache::Cache;

/// What a rewrite gives: an easier problem with the same answer, if it finds one.
pub(crate) type Simpler<'a> = Result<Option<Problem<'a>>>;

/// A checked query, as a [`Counter`](crate::Counter) sees it.
///
/// It lists its constraints as [`features`](Self::features). Simple ones can be read directly,
/// [`rules`](Self::rules) judges steps and paths by the rest, and [`walks`](Self::walks) folds nearly
/// all of them into one graph.
///
/// The planner may first rewrite the query as an easier one with the same answer, so the moves, ends,
/// lengths, avoided cells and rules may differ from those given. A counter of your own that
/// declines is then offered the query as it was stated.
pub struct Problem<'a> {
    spec: Arc<Spec<'a>>,
    features: Features,
    /// Those of the features for which it is enough to run the automata.
    rules: Features,
    window: Window,
    /// The analyses that several counters share.
    pub(crate) cell_graph: Cache<Graph>,
    pub(crate) walk_graph: Cache<Walks>,
    pub(crate) needs_unrolling: Cache<bool>,
    /// Where a counter may leave what it has worked out for its estimate, to take it back when it starts.
    pub(crate) kept_plan: Mutex<Option<Box<dyn Any + Send>>>,
}

impl<'a> Problem<'a> {
    /// The problem of a spec that has been [checked](Spec::check).
    pub(crate) fn new(mut spec: Spec<'a>) -> Self {
        // Each path has one cell more than steps, unless it is closed.
        let paths = spec.family().map_or(1, |family| family.pairs().len() as u64);
        let cells = std::mem::replace(&mut spec.cells, Lengths::ANY);
        if cells != Lengths::ANY {
            spec.lengths = spec.lengths.and(cells.minus(if spec.is_closed { 0 } else { paths }));
        }
        spec.rules.retain(|rule| !rule.is_idle());
        let (features, window) = (spec.features(), reach::window_of(&spec, spec.lengths.limit()));
        // A family's jumps are steps too, which a counter must know of.
        let rules = spec.rules.features().with(Feature::Family, false);
        let (cell_graph, walk_graph, needs_unrolling, kept_plan) = Default::default();
        Self {
            spec: Arc::new(spec),
            features,
            rules,
            window,
            cell_graph,
            walk_graph,
            needs_unrolling,
            kept_plan,
        }
        .without_idle_constraints()
    }

    /// The same problem with a change to its spec.
    pub(crate) fn with(&self, change: impl FnOnce(&mut Spec<'a>)) -> Self {
        let mut spec = self.spec().clone();
        change(&mut spec);
        Self::new(spec)
    }

    /// Drops the lengths, the self-avoidance and the objectives that plainly change nothing.
    fn without_idle_constraints(mut self) -> Self {
        let (mut lengths, forced) = (self.lengths(), self.forced_length());
        let has_one_length =
            self.has(Feature::Hamiltonian) || lengths.exact().is_some() || forced.is_some();
        // A word keeps its length, by which a counter knows how many letters to read.
        if !self.spec.rules.has_word() {
            if let Some(steps) = forced.filter(|_| !self.spec.per_width) {
                lengths = if lengths.holds(steps) { Lengths::ANY } else { Lengths::NONE };
            }
            let is_idle = |max: u64| u128::from(max) >= self.most_steps();
            if lengths.min() == 0 && lengths.max().is_some_and(is_idle) {
                lengths = Lengths::ANY;
            }
        }
        // Right/down paths never come next to an earlier cell, let alone back to it.
        let is_induced = self.has(Feature::Induced)
            && (self.has_any(set_of!(Family, Cycles)) || !self.is_right_down());
        let avoids_itself = self.spec.revisits != Revisits::Allowed
            && (is_induced
                || self.has_any(set_of!(Hamiltonian, Cycles, Family))
                || !self.is_acyclic());

        let spec = Arc::make_mut(&mut self.spec);
        (spec.lengths, spec.is_induced) = (lengths, is_induced);
        if has_one_length && !spec.per_end {
            spec.objectives.retain(|objective| !objective.counts_steps());
        }
        if !avoids_itself {
            spec.revisits = Revisits::Allowed;
        }
        self.features = spec.features();
        self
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
        self.features.iter()
    }

    /// Whether `feature` is among the [`features`](Self::features).
    #[must_use]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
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
        self.spec.rules.get().map_or(&[], |Waypoints(cells)| cells)
    }

    /// The cells to visit in any order, sorted.
    #[must_use]
    pub fn visiting(&self) -> &[Pos] {
        self.spec.rules.get().map_or(&[], |Visiting(cells)| cells)
    }

    /// The cells that are given for a step, each with its number, sorted.
    pub(crate) fn cells_at_steps(&self) -> &[(u64, Pos)] {
        self.spec.rules.get().map_or(&[], |Schedule(cells)| cells)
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
        self.spec.family().map_or(&[], Family::pairs)
    }

    /// How many cycles a set of loops may have. It is 1 for a single cycle, and 0 for paths.
    #[must_use]
    pub fn loops(&self) -> Lengths {
        self.spec.loops.unwrap_or(u64::from(self.spec.is_closed).into())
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
        let mut spec = self.spec.between(from, to);
        spec.rules.retain(|rule| rule.feature() != Feature::Waypoints);
        Ok(Self::new(spec))
    }

    pub(crate) fn spec(&self) -> &Spec<'a> {
        &self.spec
    }

    pub(crate) fn shared_spec(&self) -> &Arc<Spec<'a>> {
        &self.spec
    }

    /// The same problem with other lengths.
    pub(crate) fn with_lengths(&self, lengths: Lengths) -> Self {
        self.with(|spec| spec.lengths = lengths)
    }

    pub(crate) fn has_any(&self, features: Features) -> bool {
        self.features.first_among(features).is_some()
    }

    pub(crate) fn has_only(&self, features: Features) -> bool {
        self.require_only(features).is_ok()
    }

    /// Declines a problem that has a feature outside `known`.
    pub(crate) fn require_only(&self, known: Features) -> Result<(), Decline> {
        let known = if known.has_all(Features::RULES) { known.union(self.rules) } else { known };
        self.features.first_outside(known).map(Decline::Feature).map_or(Ok(()), Err)
    }

    pub(crate) fn has_rules(&self) -> bool {
        !self.spec.rules.is_empty()
    }

    /// Shows `take` the form of each rule. It declines if a rule has none, or `take` says `false`.
    pub(crate) fn read_forms<'p>(
        &'p self,
        mut take: impl FnMut(Form<'p>) -> bool,
    ) -> Result<(), Decline> {
        let refused = self.spec.rules.iter().find(|rule| !rule.form().is_some_and(&mut take));
        refused.map_or(Ok(()), |rule| Err(Decline::Feature(rule.feature())))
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

    /// The cells of the window whose flags `test` leaves set, a run at a time, unless they are more than `most`.
    pub(crate) fn few_cells(
        &self,
        most: usize,
        test: impl Fn(Pos, &mut [bool]),
    ) -> Result<Option<Vec<Pos>>> {
        let (mut cells, mut flags) = (Vec::new(), [false; RUN]);
        for (first, len) in self.terrain().runs(self.window()) {
            tick(8 + len / 4)?;
            flags[..len].fill(true);
            test(first, &mut flags[..len]);
            if is_any_set(&flags[..len]) {
                let found = (first.col..).zip(&flags[..len]).filter(|it| *it.1).take(most + 1);
                cells.extend(found.map(|(col, _)| Pos::new(first.row, col)));
                if cells.len() > most {
                    return Ok(None);
                }
            }
        }
        Ok(Some(cells))
    }

    /// Whether the first objective is the fewest steps.
    pub(crate) fn is_shortest_first(&self) -> bool {
        self.spec.objectives.first().is_some_and(|first| first.feature() == Feature::Shortest)
    }

    /// Whether it is about cycles whose two ways round count as one.
    pub(crate) fn has_undirected_cycles(&self) -> bool {
        self.spec.is_closed && !self.spec.is_directed
    }

    /// Whether the problem is about sets of loops, and the empty set fits all but the objectives.
    pub(crate) fn allows_no_loop(&self) -> Result<bool> {
        let mut fits = self.spec.loops.is_some_and(|loops| loops.contains(0))
            && self.lengths().contains(0)
            && self.spec.rules.allow_nothing();
        if fits && self.has(Feature::Hamiltonian) {
            self.terrain().scan_all(|_| {
                fits = false;
                Ok(false)
            })?;
        }
        Ok(fits)
    }

    /// The jumps in a family: one fewer than its paths.
    pub(crate) fn jumps(&self) -> u64 {
        self.pairs().len().saturating_sub(1) as u64
    }

    /// The lengths that are allowed, given that there are `cells` passable cells.
    pub(crate) fn lengths_over(&self, cells: u64) -> Lengths {
        let more_cells = self.more_cells();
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
