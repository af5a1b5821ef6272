//! A query as it was stated, with the type of the cells erased.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::automata::Machine;
use super::cells::{CellSet, RowTest, Terrain};
use super::features::Features;
use super::lengths::Lengths;
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::limits::Budget;

/// Gives the moves that leave a cell. It may ask where an offset would land.
pub(crate) type MovesFrom<'a> =
    Arc<dyn Fn(Pos, &dyn Fn(Offset) -> Option<Pos>, &mut Vec<Offset>) + Send + Sync + 'a>;

/// Tests a run of parallel steps. The first leaves one position for the other, and each next one
/// lies a column further right. It tests only those whose flag is set, and clears the ones that fail.
pub(crate) type StepTest<'a> = Arc<dyn Fn(Pos, Pos, &mut [bool]) + Send + Sync + 'a>;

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

/// Something to make as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    Steps,
    /// The sum of the costs that the machine with this index gives.
    Cost(usize),
}

/// Every constraint of a query, not yet checked.
#[derive(Clone)]
pub(crate) struct Spec<'a> {
    pub(crate) terrain: Terrain<'a>,
    pub(crate) moves: MoveSet<'a>,
    pub(crate) step_tests: Vec<StepTest<'a>>,
    pub(crate) starts: CellSet<'a>,
    pub(crate) ends: CellSet<'a>,
    /// In steps.
    pub(crate) lengths: Lengths,
    /// Lengths in cells, which become steps once it is known whether paths are closed.
    pub(crate) cells: Lengths,
    pub(crate) waypoints: Arc<Vec<Pos>>,
    pub(crate) visiting: Arc<Vec<Pos>>,
    pub(crate) words: Vec<Word<'a>>,
    pub(crate) machines: Vec<Machine<'a>>,
    pub(crate) path_tests: Vec<PathTest<'a>>,
    /// In order of precedence.
    pub(crate) objectives: Vec<Objective>,
    pub(crate) alphabet: Option<NewAlphabet<'a>>,
    /// The features that have been stated.
    pub(crate) features: Features,
    /// The first mistake that the builder saw.
    pub(crate) mistake: Option<Error>,
}

impl<'a> Spec<'a> {
    pub(crate) fn new(rows: usize, cols: usize, moves: MoveSet<'a>) -> Self {
        let varying = matches!(moves, MoveSet::Varying(_));
        Self {
            terrain: Terrain::open(rows, cols),
            moves,
            step_tests: Vec::new(),
            starts: CellSet::default(),
            ends: CellSet::default(),
            lengths: Lengths::ANY,
            cells: Lengths::ANY,
            waypoints: Arc::default(),
            visiting: Arc::default(),
            words: Vec::new(),
            machines: Vec::new(),
            path_tests: Vec::new(),
            objectives: Vec::new(),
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

    /// This spec between other ends, without its waypoints. It copies no long list.
    pub(super) fn leg(&self, from: Option<Pos>, to: Option<Pos>) -> Result<Self> {
        self.terrain.check("start", from.as_slice())?;
        self.terrain.check("end", to.as_slice())?;
        if self.features.has(Feature::Cycles) {
            return Err(Error::Conflict { asked: "legs", feature: Feature::Cycles });
        }
        Ok(Self {
            starts: from.map_or_else(|| self.starts.clone(), CellSet::of),
            ends: to.map_or_else(|| self.ends.clone(), CellSet::of),
            waypoints: Arc::default(),
            ..self.clone()
        })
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
        self.terrain.check("start", self.starts.named())?;
        self.terrain.check("end", self.ends.named())?;
        self.terrain.check("avoided cell", &self.terrain.avoided)?;
        self.terrain.check("waypoint", &self.waypoints)?;
        self.terrain.check("cell to visit", &self.visiting)?;
        if self.features.has(Feature::Cycles) {
            use Feature::{Automaton, DistinctWords, Ends, Pattern, Starts, Waypoints, Word};
            self.features.forbid(
                "cycles",
                &[Starts, Ends, Waypoints, Word, Pattern, Automaton, DistinctWords],
            )?;
        }
        Ok(())
    }
}
