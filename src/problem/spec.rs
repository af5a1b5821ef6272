//! A query as it was stated, with the type of the cells erased.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::cells::{CellSet, Terrain, single};
use super::window::Window;
use crate::batch::{Exits, Node, Run, StepTest};
use crate::error::{Error, Result};
use crate::feature::{Feature, Features};
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::mark::{Edge, edge};
use crate::moves::Shape;
use crate::rules::legs::Family;
use crate::rules::{Objective, RuleSet};
use crate::sorted::SortedList;

/// Where an offset from a cell lands, if that is passable.
type Target<'t> = &'t dyn Fn(Pos, Offset) -> Option<Pos>;

/// Appends an exit for each move that leaves each of some nodes. It has the wrapped sum of the position and
/// the offset, on the board or not. The list of offsets is scratch space.
pub(crate) type MovesFrom<'a> =
    Arc<dyn Fn(&[Node], Target<'_>, &mut Vec<Offset>, &mut Exits) -> Result<()> + Send + Sync + 'a>;

/// Tests the path so far.
pub(crate) type PathTest<'a> = Arc<dyn Fn(&[Pos]) -> bool + Send + Sync + 'a>;

/// Numbers the values of cells, so that equal values have equal numbers.
pub(crate) type Alphabet<'a> = Box<dyn FnMut(Pos) -> Result<u32> + Send + 'a>;

#[derive(Clone)]
pub(crate) enum MoveSet<'a> {
    /// The same from every cell; sorted, each once.
    Uniform(Arc<[Offset]>),
    Varying(MovesFrom<'a>),
}

/// How often a path may be on one cell, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Revisits {
    Allowed,
    /// Any number of times, but by no edge twice.
    Trail,
    /// At most once.
    SelfAvoiding,
    /// Once on every passable cell.
    Hamiltonian,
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
    pub(crate) step_tests: Vec<Arc<dyn StepTest + 'a>>,
    pub(crate) may_cut_corners: bool,
    /// The edges that no step may use.
    pub(crate) closed_edges: SortedList<Edge>,
    pub(crate) starts: CellSet<'a>,
    pub(crate) ends: CellSet<'a>,
    /// In steps.
    pub(crate) lengths: Lengths,
    /// Lengths in cells, which become steps once it is known whether paths are closed.
    pub(crate) cells: Lengths,
    pub(crate) revisits: Revisits,
    /// Whether a step must join any two cells of a path that are one move apart.
    pub(crate) is_induced: bool,
    /// Whether cycles are counted in place of paths.
    pub(crate) is_closed: bool,
    /// Whether each way round them counts.
    pub(crate) is_directed: bool,
    /// If sets of them are counted, how many a set may have.
    pub(crate) loops: Option<Lengths>,
    pub(crate) rules: RuleSet<'a>,
    pub(crate) path_tests: Vec<PathTest<'a>>,
    /// In order of precedence.
    pub(crate) objectives: Vec<Objective<'a>>,
    /// Whether the objectives choose among the paths to each end cell on their own.
    pub(crate) per_end: bool,
    /// Whether it stands for the narrower boards too, so that nothing follows from this board alone.
    pub(crate) per_width: bool,
    /// If words are counted in place of paths, what tells their letters apart.
    pub(crate) alphabet: Option<Arc<dyn Fn() -> Alphabet<'a> + Send + Sync + 'a>>,
    /// The first mistake that the builder saw.
    pub(crate) mistake: Option<Error>,
}

impl<'a> Spec<'a> {
    pub(crate) fn new(rows: usize, cols: usize, moves: MoveSet<'a>) -> Self {
        let terrain = Terrain::open(rows, cols);
        Self {
            enclosure: terrain.whole_window(),
            terrain,
            moves,
            shape: Shape::Unknown,
            step_tests: Vec::new(),
            may_cut_corners: true,
            closed_edges: SortedList::default(),
            starts: CellSet::default(),
            ends: CellSet::default(),
            lengths: Lengths::ANY,
            cells: Lengths::ANY,
            revisits: Revisits::Allowed,
            is_induced: false,
            is_closed: false,
            is_directed: false,
            loops: None,
            rules: RuleSet::default(),
            path_tests: Vec::new(),
            objectives: Vec::new(),
            per_end: false,
            per_width: false,
            alphabet: None,
            mistake: None,
        }
    }

    pub(crate) fn features(&self) -> Features {
        let Terrain { tests, avoided, band, wraps, .. } = &self.terrain;
        let has_step_rule =
            !self.step_tests.is_empty() || !self.may_cut_corners || !self.closed_edges.is_empty();
        Features::from_iter(self.objectives.iter().map(Objective::feature))
            .union(self.rules.features())
            .with(Feature::Starts, !self.starts.is_all())
            .with(Feature::Ends, !self.ends.is_all())
            .with(Feature::Walls, !tests.is_empty())
            .with(Feature::Avoid, !avoided.is_empty())
            .with(Feature::Band, *band != self.terrain.whole_band())
            .with(Feature::Wrap, wraps[0] && wraps[1])
            .with(Feature::Cylinder, wraps[0] != wraps[1])
            .with(Feature::VariableMoves, matches!(self.moves, MoveSet::Varying(_)))
            .with(Feature::StepRule, has_step_rule)
            .with(Feature::Length, self.lengths != Lengths::ANY)
            .with(Feature::SelfAvoiding, self.revisits >= Revisits::SelfAvoiding)
            .with(Feature::Hamiltonian, self.revisits == Revisits::Hamiltonian)
            .with(Feature::Trail, self.revisits == Revisits::Trail)
            .with(Feature::Induced, self.is_induced)
            .with(Feature::Cycles, self.is_closed)
            .with(Feature::Directed, self.is_directed)
            .with(Feature::Loops, self.loops.is_some())
            .with(Feature::PathTest, !self.path_tests.is_empty())
            .with(Feature::DistinctWords, self.alphabet.is_some())
    }

    #[inline]
    pub(crate) fn family(&self) -> Option<&Family> {
        self.rules.get()
    }

    /// Adds an objective, which breaks the ties of the others.
    pub(crate) fn add_objective(&mut self, objective: Objective<'a>) {
        // Once the number of steps has been settled, it breaks no more ties.
        if !(objective.counts_steps() && self.objectives.iter().any(Objective::counts_steps)) {
            self.objectives.push(objective);
        }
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
        self.family().is_some_and(|family| family.ending_on(pos).is_some())
    }

    /// The paths of a family or the loops of a set, given as they are listed, or else the one path. A loop
    /// comes without its last cell, which repeats its first.
    pub(crate) fn parts_of<'c>(&self, mut cells: &'c [Pos]) -> impl Iterator<Item = &'c [Pos]> {
        std::iter::from_fn(move || {
            let (first, later) = cells.split_first()?;
            let (len, repeats) = match self.loops {
                Some(_) => (later.iter().position(|pos| pos == first), 1),
                None => (cells.iter().position(|&pos| self.ends_a_pair(pos)), 0),
            };
            let (part, rest) = cells.split_at(len.map_or(cells.len(), |len| len + 1));
            cells = rest.get(repeats..).unwrap_or_default();
            Some(part)
        })
    }

    /// The cell left and the cell entered by each step of what is listed as `cells`.
    pub(crate) fn steps_of(&self, cells: &[Pos]) -> impl Iterator<Item = (Pos, Pos)> {
        self.parts_of(cells).flat_map(|part| {
            let closing = part.first().filter(|_| self.is_closed && part.len() > 1);
            part.iter().copied().zip(part[1..].iter().chain(closing).copied())
        })
    }

    /// If the moves are slides along the same straight lines from every cell, their units.
    pub(crate) fn slides(&self) -> Option<&[Offset]> {
        match &self.shape {
            Shape::Slides(units) => Some(units),
            _ => None,
        }
    }

    /// Offsets among which is that of every step, if no edge wraps and they are known.
    pub(crate) fn bounding_offsets(&self) -> Option<&[Offset]> {
        self.offsets_before_wrapping().filter(|_| self.terrain.wraps == [false; 2])
    }

    pub(super) fn offsets_before_wrapping(&self) -> Option<&[Offset]> {
        match (&self.moves, &self.shape) {
            (MoveSet::Uniform(offsets), _) => Some(offsets),
            (_, Shape::Hexagonal { slides: false }) => Some(&Offset::KING),
            _ => None,
        }
    }

    /// Whether the rules on steps allow one between two passable cells.
    #[inline]
    pub(crate) fn allows_step(&self, step: Step) -> bool {
        self.may_cut_corners && self.step_tests.is_empty() && self.closed_edges.is_empty()
            || single(|flag| self.test_steps(step, flag))
    }

    /// Keeps the steps that the rules on steps allow.
    #[inline]
    pub(super) fn retain_allowed(&self, sources: &[Node], exits: &mut Exits) {
        if self.may_cut_corners && self.closed_edges.is_empty() {
            self.step_tests.iter().for_each(|test| test.retain(sources, exits));
        } else {
            exits.retain(|exit| self.allows_step(exit.step(sources)));
        }
    }

    /// Applies all the rules on steps as [`StepTest::test_row`] does one.
    #[inline]
    pub(super) fn test_steps(&self, first: Step, flags: &mut [bool]) {
        self.step_tests.iter().for_each(|test| test.test_row(first, flags));
        // Only a uniform move can be told from its step. A `Stepper` tests the corners of the others.
        let tests_corners = !self.may_cut_corners && matches!(self.moves, MoveSet::Uniform(_));
        let is_diagonal = tests_corners && first.direction.is_some_and(Offset::is_diagonal);
        let run = Run { first, goes_down: false };
        for (index, flag) in flags.iter_mut().enumerate().take_while(|_| is_diagonal) {
            *flag = *flag && !self.terrain.cuts_corner(run.step(index).from, run.step(index).to);
        }
        // The closed edges of the run are among those whose lesser cells are in it.
        let [lesser, _] = edge(first.from, first.to);
        let later = &self.closed_edges[self.closed_edges.partition_point(|it| it[0] < lesser)..];
        let len = flags.len();
        for closed in
            later.iter().take_while(|it| it[0].row == lesser.row && it[0].col - lesser.col < len)
        {
            let Step { from, to, .. } = run.step(closed[0].col - lesser.col);
            flags[closed[0].col - lesser.col] &= *closed != edge(from, to);
        }
    }

    /// Whether the tests on the path so far pass `path`.
    pub(crate) fn allows_path(&self, path: &[Pos]) -> bool {
        self.path_tests.iter().all(|test| test(path))
    }

    pub(crate) fn describe(&self, mut out: fmt::DebugStruct<'_, '_>) -> fmt::Result {
        out.field("rows", &self.terrain.rows)
            .field("cols", &self.terrain.cols)
            .field("lengths", &self.lengths)
            .field("features", &self.features().iter().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
