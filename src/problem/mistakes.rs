//! Finding what makes a query meaningless, or could only be a mistake.

use std::sync::Arc;

use super::{MoveSet, Spec, Stepper, Terrain, Window};
use crate::error::{Error, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::mark::Edge;
use crate::moves::{Hexagonal, Shape};
use crate::rules::Board;

/// Moves of an unknown shape are asked for cell by cell, but only on a board of at most so many.
/// On a larger one, a direction that no move has leaves the count right, at 0.
const MOST_CELLS_ASKED: usize = 1 << 22;

impl<'a> Spec<'a> {
    /// Fails on the first mistake.
    pub(crate) fn check(&self) -> Result<()> {
        let Terrain { rows, cols, wraps: [wraps_rows, _], .. } = self.terrain;
        if rows == 0 || cols == 0 {
            return Err(Error::EmptyGrid);
        }
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        if matches!(self.shape, Shape::Hexagonal { .. }) && wraps_rows && rows % 2 == 1 {
            return Err(Error::OddHexagonRows { rows });
        }
        self.terrain.check("start", self.starts.named())?;
        self.terrain.check("end", self.ends.named())?;
        self.terrain.check("avoided cell", &self.terrain.avoided)?;

        let ordered = self.rules.iter().filter(|rule| rule.needs_first_cell());
        let of_one_path = Features::from_iter(ordered.map(|rule| rule.feature()))
            .with(Feature::Starts, true)
            .with(Feature::Ends, true)
            .with(Feature::DistinctWords, true);
        if self.family().is_some() {
            self.forbid("families of paths", of_one_path.union(set_of!(PathTest, Cycles)))?;
        }
        if self.is_closed {
            self.forbid("cycles", of_one_path)?;
        }
        if self.loops.is_some() {
            self.forbid("sets of loops", set_of!(PathTest))?;
        }
        self.rules.iter().try_for_each(|rule| rule.check(self))
    }

    /// Fails if the query states one of `features`, as `asked` has no meaning beside it.
    pub(crate) fn forbid(&self, asked: &'static str, features: Features) -> Result<()> {
        let stated = (self.features())
            .with(Feature::Starts, self.starts.is_stated())
            .with(Feature::Ends, self.ends.is_stated());
        let found = stated.first_among(features);
        found.map_or(Ok(()), |feature| Err(Error::Conflict { asked, feature }))
    }

    /// Finds where the moves land on `terrain`, with no rule at all.
    pub(crate) fn stepper_on(&self, terrain: Terrain<'a>) -> Stepper<'a> {
        let spec =
            Spec { terrain, ..Spec::new(self.terrain.rows, self.terrain.cols, self.moves.clone()) };
        Stepper::new(&Arc::new(spec))
    }

    /// The board with no walls.
    fn open(&self) -> Terrain<'a> {
        Terrain { wraps: self.terrain.wraps, ..Terrain::open(self.terrain.rows, self.terrain.cols) }
    }

    /// The board with no wall between two cells, but with walls beyond, where a slide may stop.
    fn open_between(&self, one: Pos, other: Pos) -> Terrain<'a> {
        let [wraps_rows, wraps_cols] = self.terrain.wraps;
        let mut window = Window { rows: one.row..one.row + 1, cols: one.col..one.col + 1 };
        window.include(other);
        let is_between = move |first: Pos, flags: &mut [bool]| {
            for (col, flag) in (first.col..).zip(flags) {
                *flag &= (wraps_rows || window.rows.contains(&first.row))
                    && (wraps_cols || window.cols.contains(&col));
            }
        };
        Terrain { tests: vec![Arc::new(is_between)], ..self.open() }
    }
}

impl Board for Spec<'_> {
    fn check_cells(&self, role: &'static str, cells: &[Pos]) -> Result<()> {
        self.terrain.check(role, cells)
    }

    fn check_edges(&self, edges: &mut dyn Iterator<Item = Edge>) -> Result<()> {
        let mut among_walls = self.stepper_on(self.terrain.clone());
        for [from, to] in edges {
            self.terrain.check("cell of an edge", &[from, to])?;
            // Moves that vary by cell may be asked for only on a passable one.
            let can_ask = matches!(self.moves, MoveSet::Uniform(_))
                || self.terrain.is_passable(from) && self.terrain.is_passable(to);
            if can_ask
                && !joins(&mut among_walls, from, to)?
                && !joins(&mut self.stepper_on(self.open_between(from, to)), from, to)?
            {
                return Err(Error::NoSuchEdge { from, to });
            }
        }
        Ok(())
    }

    fn check_directions(&self, mut missing: Vec<Offset>) -> Result<()> {
        missing.sort_unstable();
        missing.dedup();
        match (&self.moves, &self.shape) {
            (MoveSet::Uniform(known), _) | (_, Shape::Offsets(known) | Shape::Slides(known)) => {
                missing.retain(|direction| known.binary_search(direction).is_err())
            }
            (_, Shape::Hexagonal { .. }) => {
                missing.retain(|&direction| !Hexagonal::DIRECTIONS.contains(&direction.into()))
            }
            _ if missing.is_empty()
                || self.terrain.rows.saturating_mul(self.terrain.cols) > MOST_CELLS_ASKED =>
            {
                return Ok(());
            }
            _ => {
                let mut open = self.stepper_on(self.open());
                self.terrain.scan_all(|from| {
                    for found in open.directions_from(from)? {
                        missing.retain(|&direction| direction != found);
                    }
                    Ok(!missing.is_empty())
                })?
            }
        }
        missing.first().map_or(Ok(()), |&direction| Err(Error::NoSuchDirection { direction }))
    }
}

/// Whether a move leads either way between two cells.
fn joins(stepper: &mut Stepper<'_>, one: Pos, other: Pos) -> Result<bool> {
    Ok(stepper.allowed_step(one, other)?.is_some() || stepper.allowed_step(other, one)?.is_some())
}
