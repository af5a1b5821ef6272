//! A query as it was stated, with the type of the cells erased.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Window;
use super::automata::Run;
use super::cells::{CellSet, RowTest, Terrain, single};
use super::family::Family;
use crate::error::{Error, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::Budget;
use crate::moves::Shape;

/// Appends the moves that leave a cell to the first list, and their directions to the second. It
/// may ask where an offset would land.
pub(crate) type MovesFrom<'a> =
    Arc<dyn Fn(Pos, &dyn Fn(Offset) -> Option<Pos>, [&mut Vec<Offset>; 2]) + Send + Sync + 'a>;

/// Tests a run of parallel steps: the given one, and each next one a column further right. It tests
/// only those whose flag is set, and clears the ones that fail.
pub(crate) type StepTest<'a> = Arc<dyn Fn(Step, &mut [bool]) + Send + Sync + 'a>;

/// Tests the step into a cell together with the step out of it.
pub(crate) type PassTest<'a> = Arc<dyn Fn(Step, Step) -> Result<bool> + Send + Sync + 'a>;

/// What a step costs, or scores.
pub(crate) type StepCost<'a> = Arc<dyn Fn(Step) -> u64 + Send + Sync + 'a>;

/// Sets an automaton to work, with its states counting against a budget.
pub(crate) type Machine<'a> = Arc<dyn Fn(&Budget) -> Result<Box<dyn Run + 'a>> + Send + Sync + 'a>;

/// Tests the path so far.
pub(crate) type PathTest<'a> = Arc<dyn Fn(&[Pos]) -> bool + Send + Sync + 'a>;

/// A [`RowTest`] for the letter with a given index.
pub(crate) type LetterTest<'a> = Arc<dyn Fn(usize, Pos, &mut [bool]) + Send + Sync + 'a>;

/// Numbers the values of cells, so that equal values have equal numbers.
pub(crate) type Alphabet<'a> = Box<dyn FnMut(Pos) -> Result<u32> + Send + 'a>;

/// Makes an [`Alphabet`] that counts against a budget.
pub(crate) type NewAlphabet<'a> = Arc<dyn Fn(&Budget) -> Alphabet<'a> + Send + Sync + 'a>;

#[derive(Clone)]
pub(crate) enum MoveSet<'a> {
    /// The same from every cell; sorted, each once.
    Uniform(Arc<[Offset]>),
    Varying(MovesFrom<'a>),
}

#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub(crate) len: usize,
    pub(crate) test: LetterTest<'a>,
}

/// A sum over a path's steps, to be made as small or as great as can be.
#[derive(Clone)]
pub(crate) struct Objective<'a> {
    pub(crate) measure: Measure<'a>,
    pub(crate) maximises: bool,
}

/// What each step adds to an [`Objective`].
#[derive(Clone)]
pub(crate) enum Measure<'a> {
    Steps,
    Cost(StepCost<'a>),
    /// What the machine with this index charges, in the state before the step.
    StateCost(usize),
}

impl Objective<'_> {
    pub(crate) fn counts_steps(&self) -> bool {
        matches!(self.measure, Measure::Steps)
    }

    pub(crate) fn feature(&self) -> Feature {
        match (self.counts_steps(), self.maximises) {
            (true, false) => Feature::Shortest,
            (true, true) => Feature::Longest,
            (false, false) => Feature::Cheapest,
            (false, true) => Feature::Highest,
        }
    }
}

/// How many of a path's steps may use some edges.
#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// Sorted, each once, and each with its lesser cell first.
    pub(crate) edges: Vec<[Pos; 2]>,
    pub(crate) uses: Lengths,
}

impl Quota {
    pub(crate) fn edge(one: Pos, other: Pos) -> [Pos; 2] {
        [one.min(other), one.max(other)]
    }
}

/// Every constraint of a query, not yet checked.
#[derive(Clone)]
pub(crate) struct Spec<'a> {
    pub(crate) terrain: Terrain<'a>,
    /// A rectangle that is known to hold every path, of any length. It is no constraint.
    pub(crate) enclosure: Window,
    pub(crate) moves: MoveSet<'a>,
    /// What is known of moves that vary by cell.
    pub(crate) shape: Shape,
    pub(crate) step_tests: Vec<StepTest<'a>>,
    pub(crate) may_cut_corners: bool,
    /// The edges that no step may use, as in a [`Quota`].
    pub(crate) closed_edges: Arc<Vec<[Pos; 2]>>,
    pub(crate) starts: CellSet<'a>,
    pub(crate) ends: CellSet<'a>,
    /// In steps.
    pub(crate) lengths: Lengths,
    /// Lengths in cells, which become steps once it is known whether paths are closed.
    pub(crate) cells: Lengths,
    pub(crate) waypoints: Arc<Vec<Pos>>,
    pub(crate) visiting: Arc<Vec<Pos>>,
    pub(crate) family: Option<Arc<Family>>,
    pub(crate) turns: Lengths,
    /// Cells, each with the number of steps after which the path is on it. Sorted in a problem.
    pub(crate) at_steps: Arc<Vec<(u64, Pos)>>,
    /// Directions, each with the number of its step, from 1. Sorted in a problem.
    pub(crate) directions: Arc<Vec<(u64, Offset)>>,
    pub(crate) quotas: Arc<Vec<Quota>>,
    pub(crate) pass_tests: Vec<PassTest<'a>>,
    pub(crate) words: Vec<Word<'a>>,
    pub(crate) machines: Vec<Machine<'a>>,
    pub(crate) path_tests: Vec<PathTest<'a>>,
    /// In order of precedence.
    pub(crate) objectives: Vec<Objective<'a>>,
    /// Whether the objectives choose among the paths to each end cell on their own.
    pub(crate) per_end: bool,
    /// Whether it stands for the narrower boards too, so that nothing follows from this board alone.
    pub(crate) per_width: bool,
    pub(crate) alphabet: Option<NewAlphabet<'a>>,
    /// The features that have been stated.
    pub(crate) features: Features,
    /// The first mistake that the builder saw.
    pub(crate) mistake: Option<Error>,
}

impl<'a> Spec<'a> {
    pub(crate) fn new(rows: usize, cols: usize, moves: MoveSet<'a>) -> Self {
        let varying = matches!(moves, MoveSet::Varying(_));
        let terrain = Terrain::open(rows, cols);
        Self {
            enclosure: terrain.whole_window(),
            terrain,
            moves,
            shape: Shape::Unknown,
            step_tests: Vec::new(),
            may_cut_corners: true,
            closed_edges: Arc::default(),
            starts: CellSet::default(),
            ends: CellSet::default(),
            lengths: Lengths::ANY,
            cells: Lengths::ANY,
            waypoints: Arc::default(),
            visiting: Arc::default(),
            family: None,
            turns: Lengths::ANY,
            at_steps: Arc::default(),
            directions: Arc::default(),
            quotas: Arc::default(),
            pass_tests: Vec::new(),
            words: Vec::new(),
            machines: Vec::new(),
            path_tests: Vec::new(),
            objectives: Vec::new(),
            per_end: false,
            per_width: false,
            alphabet: None,
            features: Features::default().with(Feature::VariableMoves, varying),
            mistake: None,
        }
    }

    pub(crate) fn note(&mut self, feature: Feature) {
        self.features = self.features.with(feature, true);
    }

    pub(crate) fn add_wall_test(&mut self, test: RowTest<'a>) {
        self.note(Feature::Walls);
        self.terrain.tests.push(test);
    }

    pub(crate) fn narrow_band(&mut self, band: RangeInclusive<i128>) {
        let old = &self.terrain.band;
        self.terrain.band = *old.start().max(band.start())..=*old.end().min(band.end());
    }

    /// This spec with `from` as its only start and `to` as its only end. `None` changes nothing.
    /// It copies no long list.
    pub(crate) fn between(&self, from: Option<Pos>, to: Option<Pos>) -> Self {
        Self {
            starts: from.map_or_else(|| self.starts.clone(), CellSet::of),
            ends: to.map_or_else(|| self.ends.clone(), CellSet::of),
            enclosure: self.terrain.whole_window(),
            ..self.clone()
        }
    }

    /// Whether a path of a family ends on `pos`, so that what follows it is a jump and no step.
    #[inline]
    pub(crate) fn ends_a_pair(&self, pos: Pos) -> bool {
        self.family.as_ref().is_some_and(|family| family.ending_on(pos).is_some())
    }

    /// If the moves are slides along the same straight lines from every cell, their units.
    pub(crate) fn slides(&self) -> Option<&[Offset]> {
        match &self.shape {
            Shape::Slides(units) => Some(units),
            _ => None,
        }
    }

    /// The waypoints, the cells to visit, and the cells that are given for a step.
    pub(crate) fn required_cells(&self) -> impl Iterator<Item = &Pos> {
        let at_steps = self.at_steps.iter().map(|(_, pos)| pos);
        self.waypoints.iter().chain(&*self.visiting).chain(at_steps)
    }

    /// Sets of cells, other than the starts and the ends, such that every path has a cell of each.
    pub(crate) fn landmarks(&self) -> impl Iterator<Item = &[Pos]> {
        let cells = self.required_cells().map(std::slice::from_ref);
        let used = self.quotas.iter().filter(|quota| quota.uses.min() > 0);
        cells.chain(used.map(|quota| quota.edges.as_flattened()))
    }

    /// Whether the rules on steps allow one between two passable cells.
    #[inline]
    pub(crate) fn allows_step(&self, step: Step) -> bool {
        single(|flag| self.test_steps(step, flag))
    }

    /// Applies the rules on steps as one [`StepTest`].
    #[inline]
    pub(super) fn test_steps(&self, first: Step, flags: &mut [bool]) {
        self.step_tests.iter().for_each(|test| test(first, flags));
        // Only a uniform move can be told from its step. A `Stepper` tests the corners of the others.
        let tests_corners = !self.may_cut_corners && matches!(self.moves, MoveSet::Uniform(_));
        let is_diagonal = tests_corners && first.direction.is_some_and(Offset::is_diagonal);
        if !is_diagonal && self.closed_edges.is_empty() {
            return;
        }
        for (index, flag) in flags.iter_mut().enumerate().filter(|(_, flag)| **flag) {
            let [from, to] = [first.from, first.to].map(|pos| Pos::new(pos.row, pos.col + index));
            *flag = !(is_diagonal && self.terrain.cuts_corner(from, to))
                && self.closed_edges.binary_search(&Quota::edge(from, to)).is_err();
        }
    }

    /// Whether the tests on passing let a path enter a cell by one step and leave it by the next.
    pub(crate) fn allows_passing(&self, into: Step, out: Step) -> Result<bool> {
        for test in &self.pass_tests {
            if !test(into, out)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the tests on the path so far pass `path`.
    pub(crate) fn allows_path(&self, path: &[Pos]) -> bool {
        self.path_tests.iter().all(|test| test(path))
    }

    /// Fails if the query has one of `features`, as `asked` has no meaning beside it.
    pub(crate) fn forbid(&self, asked: &'static str, features: Features) -> Result<()> {
        let found = self.features.first_among(features);
        found.map_or(Ok(()), |feature| Err(Error::Conflict { asked, feature }))
    }

    pub(crate) fn describe(&self, mut out: fmt::DebugStruct<'_, '_>) -> fmt::Result {
        out.field("rows", &self.terrain.rows)
            .field("cols", &self.terrain.cols)
            .field("lengths", &self.lengths)
            .field("features", &self.features.iter().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }

    /// Fails on the first thing that makes the query meaningless.
    pub(super) fn check(&self) -> Result<()> {
        if self.terrain.rows == 0 || self.terrain.cols == 0 {
            return Err(Error::EmptyGrid);
        }
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let Terrain { rows, wraps: [wraps_rows, _], .. } = self.terrain;
        if matches!(self.shape, Shape::Hexagonal) && wraps_rows && rows % 2 == 1 {
            return Err(Error::OddHexagonRows { rows });
        }
        self.terrain.check("start", self.starts.named())?;
        self.terrain.check("end", self.ends.named())?;
        self.terrain.check("avoided cell", &self.terrain.avoided)?;
        self.terrain.check("waypoint", &self.waypoints)?;
        self.terrain.check("cell to visit", &self.visiting)?;
        for &(_, pos) in self.at_steps.iter() {
            self.terrain.check("cell at a step", &[pos])?;
        }
        for edge in self.quotas.iter().flat_map(|quota| &quota.edges) {
            self.terrain.check("cell of an edge", edge)?;
        }
        if let Some(family) = &self.family {
            self.terrain.check("cell of a pair", &family.cells())?;
            let lone = set_of!(Starts, Ends, DistinctWords, PathTest, Cycles; Features::ORDERED);
            self.forbid("families of paths", lone)?;
        }
        if self.features.has(Feature::Cycles) {
            self.forbid("cycles", set_of!(Starts, Ends, DistinctWords; Features::ORDERED))?;
        }
        Ok(())
    }
}
