//! The graph of the cells that paths can use, found by spreading from the starts.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::cells::{RUN, single};
use super::graph::Builder;
use super::{Graph, MoveSet, Problem};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::limits::{Budget, Buffer, Interner, Pace};

/// The least that a node and its steps take, with the work of trimming them.
const BYTES_PER_NODE: f64 = 64.0;

impl<'a> Problem<'a> {
    /// One node for each cell that lies on a walk from a start to an end, within the longest length.
    ///
    /// For self-avoiding paths it leaves out dead ends too.
    /// It is empty if that leaves out a cell which every path must visit.
    pub(crate) fn cell_graph(&self, budget: &Budget) -> Result<&Arc<Graph>> {
        let build = || {
            let mut graph =
                self.reachable_cells(budget)?.trimmed(self.lengths().limit(), true, budget)?;
            if self.has(Feature::SelfAvoiding) {
                graph = graph.without_dead_ends(self.has(Feature::Cycles), budget)?;
            }
            self.unless_missing_cells(graph, budget).map(Arc::new)
        };
        self.cell_graph.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// About how long it takes to build a graph of the cells, in nanoseconds, if most are reached.
    pub(crate) fn graph_cost(&self) -> f64 {
        2000.0 + self.band_area() * (40.0 + 15.0 * self.offsets().map_or(8, <[_]>::len) as f64)
    }

    /// About the number of cells that are in both the window and the band.
    fn band_area(&self) -> f64 {
        let (band, window) = (self.band(), self.window());
        window.area().min(
            (band.end() - band.start() + 1) as f64 * window.height().min(window.width()) as f64,
        )
    }

    /// The graph of the cells that can be reached from a start, whether or not they lead to an end.
    pub(super) fn reachable_cells(&self, budget: &Budget) -> Result<Graph> {
        let (window, ends) = (self.window(), &self.spec.ends);
        let mut builder = Builder::new(0, self.lengths().limit(), budget);
        let mut index = CellIndex::new(self, budget);
        self.terrain().scan(window, &self.spec.starts, budget, |pos| {
            if let Some(mark) = index.mark(pos)? {
                *mark = builder.add_node(pos, ends.contains(pos))?;
                builder.add_start(*mark)?;
                self.check_fit(builder.len(), budget)?;
            }
            Ok(true)
        })?;

        let mut stepper = self.stepper(budget);
        while let Some(node) = builder.next_node()? {
            let from = builder.pos(node);
            for &to in stepper.landings(from)? {
                let Some(mark) = index.mark(to)? else {
                    continue;
                };
                // The furthest cells get their steps back, so that two-way steps stay so.
                if (*mark == UNSEEN && !builder.may_step()) || !self.allows_step(from, to) {
                    continue;
                }
                if *mark == UNSEEN {
                    *mark = builder.add_node(to, ends.contains(to))?;
                    self.check_fit(builder.len(), budget)?;
                }
                builder.add_step(*mark, [])?;
            }
        }
        builder.finish()
    }

    /// Once a search has spread far over an open board, it will fill much of the window. Refusing
    /// that now saves running into the limit.
    #[inline]
    fn check_fit(&self, nodes: usize, budget: &Budget) -> Result<()> {
        use Feature::{StepRule, Walls, Wrap};
        const FAR_SPREAD: usize = 1 << 16;
        if nodes != FAR_SPREAD
            || self.has_any(&[Walls, StepRule])
            || self.has(Wrap) && self.has(Feature::Length)
        {
            return Ok(());
        }
        let offsets = self.offsets().unwrap_or_default();
        let has = |a: (isize, isize), b: (isize, isize)| {
            offsets.contains(&a.into()) || offsets.contains(&b.into())
        };
        let floods = self.only_start().is_some() && has((0, 1), (0, -1)) && has((1, 0), (-1, 0));
        if !floods && !self.spec.starts.is_all() {
            return Ok(());
        }
        budget.afford((self.band_area() / 4.0 * BYTES_PER_NODE) as u128)
    }

    /// `graph`, or an empty one if it lacks a cell that every path must visit.
    pub(super) fn unless_missing_cells(&self, graph: Graph, budget: &Budget) -> Result<Graph> {
        let must_visit = |node: &u32| self.visiting().binary_search(&graph.pos(*node)).is_ok();
        let mut whole = graph.nodes().filter(must_visit).count() == self.visiting().len();
        if whole && self.has(Feature::Hamiltonian) {
            let mut passable = 0;
            self.terrain().scan_all(budget, |_| {
                passable += 1;
                Ok(passable <= graph.len())
            })?;
            whole = passable == graph.len();
        }
        if whole { Ok(graph) } else { Builder::new(0, 0, budget).finish() }
    }

    /// Whether the rules on steps allow one between two passable cells.
    #[inline]
    pub(crate) fn allows_step(&self, from: Pos, to: Pos) -> bool {
        self.spec.step_tests.iter().all(|test| single(|flag| test(from, to, flag)))
    }

    /// Sets each flag to whether its cell may be entered by `offset` from within the window, or with
    /// `backward` left by it. The cells run to the right from `first`.
    pub(crate) fn steps_into(
        &self,
        first: Pos,
        offset: Offset,
        backward: bool,
        flags: &mut [bool],
    ) {
        let (window, sign) = (self.window(), if backward { 1 } else { -1 });
        let (row, col) = (
            first.row as i128 + sign * offset.row as i128,
            first.col as i128 + sign * offset.col as i128,
        );
        let index = |bound: usize| (bound as i128 - col).clamp(0, flags.len() as i128) as usize;
        let inside = index(window.cols.start)..index(window.cols.end);
        flags.fill(false);
        let Some(row) = usize::try_from(row).ok().filter(|row| window.rows.contains(row)) else {
            return;
        };
        let mut far_is_open = [false; RUN];
        for (start, flags) in inside.clone().step_by(RUN).zip(flags[inside].chunks_mut(RUN)) {
            let (near, far) = (
                Pos::new(first.row, first.col + start),
                Pos::new(row, (col + start as i128) as usize),
            );
            self.terrain().passable(near, flags);
            self.terrain().passable(far, &mut far_is_open[..flags.len()]);
            flags.iter_mut().zip(&far_is_open).for_each(|(flag, open)| *flag &= open);
            let (from, to) = if backward { (near, far) } else { (far, near) };
            self.spec.step_tests.iter().for_each(|test| test(from, to, flags));
        }
    }

    pub(super) fn stepper(&self, budget: &Budget) -> Stepper<'_, 'a> {
        Stepper {
            problem: self,
            offsets: Vec::new(),
            landings: Buffer::new(budget),
            budget: budget.clone(),
            pace: budget.pace(),
        }
    }
}

/// Finds where the moves from a cell land.
pub(super) struct Stepper<'p, 'a> {
    problem: &'p Problem<'a>,
    offsets: Vec<Offset>,
    landings: Buffer<Pos>,
    budget: Budget,
    pace: Pace,
}

impl Stepper<'_, '_> {
    /// The cells on which the moves from `from` land, in order, whether or not they may be entered.
    #[inline]
    pub(super) fn landings(&mut self, from: Pos) -> Result<&[Pos]> {
        let terrain = self.problem.terrain();
        let offsets = match &self.problem.spec.moves {
            MoveSet::Uniform(offsets) => &offsets[..],
            MoveSet::Varying(moves) => {
                // A slide across a vast board is cut short when it passes a limit.
                let (looks, failure) = (Cell::new(0u64), RefCell::new(Ok(())));
                let target = |offset| {
                    looks.set(looks.get() + 1);
                    if looks.get() % 4096 == 0 {
                        let bytes = u128::from(looks.get()) * 4 * size_of::<Offset>() as u128;
                        *failure.borrow_mut() = self.budget.check().and(self.budget.afford(bytes));
                    }
                    terrain
                        .land(from, offset)
                        .filter(|&to| failure.borrow().is_ok() && terrain.is_passable(to))
                };
                self.offsets.clear();
                moves(from, &target, &mut self.offsets);
                failure.into_inner()?;
                &self.offsets
            }
        };
        self.pace.tick(1 + offsets.len())?;
        self.landings.clear();
        for to in offsets.iter().filter_map(|&offset| terrain.land(from, offset)) {
            self.landings.push(to)?;
        }
        if self.problem.plain_offsets().is_none() {
            self.landings.sort_unstable();
            self.landings.dedup();
        }
        Ok(&self.landings)
    }
}

/// The mark of a passable cell that has no node yet.
const UNSEEN: u32 = u32::MAX - 1;
const BLOCKED: u32 = u32::MAX;

/// The node of each cell. It is kept in small tiles that are made when first touched, so a short
/// walk on a vast board costs little.
struct CellIndex<'p, 'a> {
    problem: &'p Problem<'a>,
    tiles: Interner<(usize, usize)>,
    marks: Buffer<u32>,
    /// The tile that was asked for last, and where its marks begin.
    recent: Option<((usize, usize), usize)>,
}

impl<'p, 'a> CellIndex<'p, 'a> {
    const SIDE: usize = 8;

    fn new(problem: &'p Problem<'a>, budget: &Budget) -> Self {
        Self { problem, tiles: Interner::new(budget), marks: Buffer::new(budget), recent: None }
    }

    /// The node of a passable cell in the window, or [`UNSEEN`].
    #[inline]
    fn mark(&mut self, pos: Pos) -> Result<Option<&mut u32>> {
        if !self.problem.window().contains(pos) {
            return Ok(None);
        }
        let tile = (pos.row / Self::SIDE, pos.col / Self::SIDE);
        let first = match self.recent {
            Some((recent, first)) if recent == tile => first,
            _ => self.open(tile)?,
        };
        let mark =
            &mut self.marks[first + pos.row % Self::SIDE * Self::SIDE + pos.col % Self::SIDE];
        Ok(Some(mark).filter(|mark| **mark != BLOCKED))
    }

    fn open(&mut self, tile: (usize, usize)) -> Result<usize> {
        let (number, is_new) = self.tiles.intern(tile)?;
        if is_new {
            let (top, left) = (tile.0 * Self::SIDE, tile.1 * Self::SIDE);
            let width = Self::SIDE.min(self.problem.cols() - left);
            for row in top..=top + (Self::SIDE - 1) {
                let mut flags = [false; CellIndex::SIDE];
                if row < self.problem.rows() {
                    self.problem.terrain().passable(Pos::new(row, left), &mut flags[..width]);
                }
                self.marks.extend_from_slice(
                    &flags.map(|passable| if passable { UNSEEN } else { BLOCKED }),
                )?;
            }
        }
        let first = number as usize * Self::SIDE * Self::SIDE;
        self.recent = Some((tile, first));
        Ok(first)
    }
}
