//! The steps out of many nodes at once, with no graph.
//!
//! Each test is a tight loop over all the steps that have passed the tests before it, so a call through a
//! pointer is shared by some hundred steps, and no loop branches on whether one passes.

use super::repeats::Repeats;
use super::stepper::{Stepper, list_moves, offset_of};
use super::{CellIndex, MoveSet, Problem, RUN, Window, steps_into};
use crate::batch::{Batch, Exit, Exits, Node};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::graph::NodeTable;
use crate::limits::{Buffer, Scratch, tick};
use crate::rules::Automata;

/// A batch has about so many steps, which fit the quickest cache.
const EXITS_IN_A_BATCH: usize = 256;
/// A position that no board has.
const NOWHERE: Pos = Pos::new(usize::MAX, usize::MAX);

/// Numbers the nodes of a problem's walks as they are reached, and finds the steps between them.
pub(crate) struct Expander<'p, 'a> {
    problem: &'p Problem<'a>,
    pub(crate) automata: &'p mut Automata<'a>,
    pub(crate) cells: CellIndex<'p, 'a>,
    /// With no rules, a node has the number of its cell.
    nodes: Option<NodeTable>,
    /// The steps that were last found.
    pub(crate) exits: Exits,
    /// How many nodes to [expand](Self::expand) next.
    pub(crate) batch_len: usize,
    /// Whether the search is breadth first, and any one step into a node will do.
    pub(crate) seeks_first_arrivals: bool,
    /// If the moves are the same everywhere: each, with what it adds to the number of an inner cell.
    moves: Buffer<(Offset, u32)>,
    /// For each cell, a bit for each of those that it may make, if the rules on steps were applied to all at once.
    allowed: Option<Buffer<u8>>,
    /// Whether an offset can be added to a position with no thought of wrapping or overflow.
    is_plain: bool,
    /// If two moves may land on one cell, what notices that.
    repeats: Option<Repeats>,
    stepper: Stepper<'a>,
    offsets: Vec<Offset>,
}

impl<'p, 'a> Expander<'p, 'a> {
    /// With `needs_all`, the cells of the window are numbered at once, row by row.
    pub(crate) fn new(
        problem: &'p Problem<'a>,
        automata: &'p mut Automata<'a>,
        needs_all: bool,
    ) -> Result<Self> {
        // Closed edges are far quicker to look up a row at a time.
        let needs_all =
            needs_all || 64.0 * problem.spec().closed_edges.len() as f64 > problem.window().area();
        let (cells, terrain) = (CellIndex::new(problem, needs_all)?, problem.terrain());
        let offsets = problem.offsets().unwrap_or_default();
        let has_masks = needs_all && cells.is_whole() && problem.has(Feature::StepRule);
        let allowed = problem.plain_offsets().filter(|all| has_masks && all.len() <= 8);
        Ok(Self {
            problem,
            automata,
            nodes: problem.has_rules().then(|| NodeTable::new(problem.window().area())),
            moves: Buffer::collect(offsets.iter().map(|&offset| (offset, cells.shift(offset))))?,
            allowed: allowed.map(|offsets| allowed_moves(problem, offsets)).transpose()?,
            cells,
            exits: Exits::default(),
            batch_len: EXITS_IN_A_BATCH.checked_div(offsets.len()).unwrap_or(0).max(1),
            seeks_first_arrivals: false,
            is_plain: terrain.wraps == [false; 2] && (terrain.rows | terrain.cols) as isize >= 0,
            repeats: problem.may_land_twice().then(Repeats::new),
            stepper: Stepper::new(problem.shared_spec()),
            offsets: Vec::new(),
        })
    }

    /// A bound on the numbers of the nodes so far.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.nodes.as_ref().map_or(self.cells.len(), NodeTable::len)
    }

    pub(crate) fn node(&self, number: u32) -> Node {
        let (cell, state) = self.nodes.as_ref().map_or((number, 0), |nodes| nodes.pair(number));
        Node { pos: self.cells.pos(cell), cell, state, number }
    }

    /// Has the nodes numbered anew if the numbers are many more than so many `nodes` need, as when the
    /// states move on with each step.
    pub(crate) fn forget_numbers(&mut self, nodes: usize) {
        self.nodes.iter_mut().filter(|it| it.len() / 64 > nodes + 2048).for_each(NodeTable::clear);
    }

    /// Says that no more steps into these nodes are wanted. It drops them early if it can.
    #[inline]
    pub(crate) fn close(&mut self, nodes: &[Node]) {
        if self.nodes.is_none() {
            nodes.iter().for_each(|node| self.cells.close(node.cell));
        }
    }

    /// If walks may end on a node, the [key](crate::rules::Dfa::key) of its state, or else 0.
    #[inline(always)]
    pub(crate) fn ending(&mut self, node: &Node) -> Result<Option<u32>> {
        if self.cells.is_end(node.cell) { self.automata.ending(node.state) } else { Ok(None) }
    }

    #[inline(always)]
    pub(crate) fn batch<'b>(&'b self, sources: &'b [Node]) -> Batch<'b> {
        Batch { sources, exits: &self.exits }
    }

    /// Shows `visit` the nodes within a part of the window on which walks start, some at a time, until
    /// it returns `false`.
    pub(crate) fn each_start(
        &mut self,
        part: &Window,
        mut visit: impl FnMut(&mut Self, &[Node]) -> Result<bool>,
    ) -> Result<()> {
        let (spec, mut nodes) = (self.problem.spec(), Scratch::default());
        spec.terrain.scan_nodes(part, &spec.starts, &mut nodes, |nodes| {
            tick(2 * nodes.len())?;
            if self.nodes.is_some() {
                self.automata.start_all(nodes)?;
            }
            for node in nodes.iter_mut() {
                node.cell = self.cells.number(node.pos)?;
                node.number = match &mut self.nodes {
                    Some(table) => table.number(node.cell, node.state)?,
                    None => node.cell,
                };
            }
            visit(self, nodes)
        })
    }

    /// If every node is a start and the steps are known for all at once: for each node, one more than the
    /// steps into it.
    pub(crate) fn entries(&self) -> Result<Option<Buffer<u32>>> {
        let is_known = self.nodes.is_none() && self.problem.spec().starts.is_all();
        let Some(allowed) = self.allowed.as_ref().filter(|_| is_known) else { return Ok(None) };
        let mut entries =
            Buffer::collect((0..allowed.len() as u32).map(|cell| self.cells.is_open(cell).into()))?;
        for (bit, &(_, shift)) in self.moves.iter().enumerate() {
            tick(allowed.len() / 8)?;
            let [to, from] = [shift as i32, (shift as i32).wrapping_neg()]
                .map(|it| allowed.len().min(it.max(0) as usize));
            let steps = entries[to..].iter_mut().zip(&allowed[from..]);
            steps.for_each(|(count, moves)| *count += u32::from(moves >> bit & 1));
        }
        Ok(Some(entries))
    }

    /// Splits off the nodes to expand next, if any are left.
    #[inline(always)]
    pub(crate) fn next_batch<'n>(&self, rest: &mut &'n [Node]) -> Option<&'n [Node]> {
        rest.split_off(..self.batch_len.min(rest.len())).filter(|batch| !batch.is_empty())
    }

    /// Sets [`exits`](Self::exits) to the steps that walks may take from `sources`, of which there are
    /// about [`batch_len`](Self::batch_len).
    pub(crate) fn expand(&mut self, sources: &[Node]) -> Result<()> {
        let spec = self.problem.spec();
        self.exits.clear();
        match &spec.moves {
            MoveSet::Uniform(_) => self.shift(sources)?,
            MoveSet::Varying(_) if !spec.may_cut_corners => self.one_by_one(sources)?,
            MoveSet::Varying(_) => {
                match self.problem.units() {
                    Some(units) => self.slide(sources, units)?,
                    None => self.ask_for_moves(sources)?,
                }
                let fitting = EXITS_IN_A_BATCH * sources.len() / self.exits.len().max(1);
                self.batch_len = fitting.clamp(1, EXITS_IN_A_BATCH);
            }
        }
        if self.repeats.as_mut().is_some_and(|repeats| !repeats.drop_from(&mut self.exits)) {
            self.one_by_one(sources)?;
        }
        tick(8 + sources.len() + 2 * self.exits.len())?;
        if self.allowed.is_none() {
            spec.retain_allowed(sources, &mut self.exits);
        }
        if let Some(nodes) = &mut self.nodes {
            self.automata.step_all(sources, &mut self.exits)?;
            nodes.number_all(&mut self.exits)?;
        }
        Ok(())
    }

    /// Makes the same moves from each source.
    fn shift(&mut self, sources: &[Node]) -> Result<()> {
        let Self { problem, cells, moves, allowed, exits, .. } = self;
        let (room, mut done, mut kept) = (exits.room(sources.len() * moves.len())?, 0, 0);
        loop {
            (done, kept) = match allowed {
                Some(allowed) => shift(sources, done, moves, room, kept, cells, |cell| {
                    Some(allowed[cell as usize].into())
                }),
                None => shift(sources, done, moves, room, kept, cells, |cell| {
                    cells.is_inner(cell).then_some(-1)
                }),
            };
            let Some(source) = sources.get(done) else { break };
            for &(direction, _) in moves.iter() {
                let to = problem.terrain().land(source.pos, direction).unwrap_or(NOWHERE);
                let cell = cells.number(to)?;
                room[kept] =
                    Exit { to, cell, state: 0, number: cell, origin: done as u32, direction };
                kept += usize::from(cells.is_open(cell));
            }
            done += 1;
        }
        exits.keep(kept);
        Ok(())
    }

    /// Goes from each source along each unit, as far as the cells are passable.
    fn slide(&mut self, sources: &[Node], units: &[Offset]) -> Result<()> {
        // A closed cell has been reached no later, and its own slide goes on from there.
        let stops_at_closed = self.seeks_first_arrivals && !self.problem.has(Feature::StepRule);
        let Self { cells, exits, .. } = self;
        for (origin, source) in (0..).zip(sources) {
            for &direction in units {
                let mut from = source.pos;
                while let Some(to) = from + direction {
                    let cell = cells.number(to)?;
                    if cells.is_open(cell) {
                        exits.push(Exit { to, cell, state: 0, number: cell, origin, direction })?;
                    } else if stops_at_closed || !cells.may_be_passed(cell) {
                        break;
                    }
                    if std::mem::replace(&mut from, to) == to {
                        break;
                    }
                    tick(1)?;
                }
            }
        }
        Ok(())
    }

    fn ask_for_moves(&mut self, sources: &[Node]) -> Result<()> {
        let Self { problem, cells, exits, offsets, .. } = self;
        list_moves(problem.spec(), sources, |pos| cells.is_passable(pos), offsets, exits)?;
        if !self.is_plain {
            let land = |exit: &Exit| {
                let from = sources[exit.source()].pos;
                problem.terrain().land(from, offset_of(exit, from))
            };
            exits.iter_mut().for_each(|exit| exit.to = land(exit).unwrap_or(NOWHERE));
        }
        cells.keep_open(exits)
    }

    /// Leaves the moves to the stepper, which knows of corners and of ambiguous directions.
    #[cold]
    fn one_by_one(&mut self, sources: &[Node]) -> Result<()> {
        self.exits.clear();
        for (source, node) in sources.iter().enumerate() {
            for exit in self.stepper.exits_from(node.pos)? {
                let cell = self.cells.number(exit.to)?;
                if self.cells.is_open(cell) {
                    self.exits.push(Exit {
                        cell,
                        number: cell,
                        origin: exit.origin | source as u32,
                        ..*exit
                    })?;
                }
            }
        }
        Ok(())
    }
}

/// Writes the exits of the sources from `done` on, after those that are `kept`, for as long as each move adds
/// a constant to the number of the cell. `allowed` says that by giving a bit for each move that may be made.
/// It gives both numbers anew.
#[inline(never)]
fn shift(
    sources: &[Node],
    done: usize,
    moves: &[(Offset, u32)],
    room: &mut [Exit],
    mut kept: usize,
    cells: &CellIndex<'_, '_>,
    allowed: impl Fn(u32) -> Option<i32>,
) -> (usize, usize) {
    for (origin, &source) in sources.iter().enumerate().skip(done) {
        let Some(mut allowed) = allowed(source.cell) else { return (origin, kept) };
        for &(direction, shift) in moves {
            let (exit, cell) = (&mut room[kept], source.cell.wrapping_add(shift));
            (exit.to, exit.direction) = (source.pos.wrapping_add(direction), direction);
            (exit.cell, exit.number, exit.origin) = (cell, cell, origin as u32);
            kept += usize::from(cells.is_open(cell)) & allowed as usize;
            allowed >>= 1;
        }
    }
    (sources.len(), kept)
}

/// For each cell of the window, a bit for each of at most eight plain offsets that makes a step from it.
fn allowed_moves(problem: &Problem<'_>, offsets: &[Offset]) -> Result<Buffer<u8>> {
    let (window, mut flags) = (problem.window(), [false; RUN]);
    let mut masks = Buffer::filled(window.height() * window.width(), 0)?;
    for (first, len) in problem.terrain().runs(window) {
        for (bit, &offset) in offsets.iter().enumerate() {
            tick(16 + len / 2)?;
            steps_into(problem, first, offset, true, &mut flags[..len]);
            let masks = masks[window.index(first)..].iter_mut().zip(&flags[..len]);
            masks.for_each(|(mask, &flag)| *mask |= u8::from(flag) << bit);
        }
    }
    Ok(masks)
}
