//! Dijkstra's search over cells and the states of the automata, both made as they are reached.
//!
//! The search counts nothing. It records how each node was reached, and hands over the part of the
//! graph that leads to the ends. Every answer is then read off that part like any other graph, so
//! steps that cost nothing, and cycles of them, need no care here.

use std::ops::Range;

use super::cell_index::{CellIndex, UNSEEN};
use crate::error::{Decline, Result};
use crate::geometry::{Offset, Pos, Reach, Step, bounding_box};
use crate::graph::{Builder, Dijkstra, FAR, Graph, PairTable};
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::{Automata, DEAD, Objective};

/// How the search ends if a sum of costs does not fit its words.
pub(super) const TOO_COSTLY: Decline = Decline::Board("sums of costs below 2^64");

/// What a step costs the search.
#[derive(Clone, Copy)]
pub(super) enum Price<'p, 'a> {
    /// Nothing, so the search goes deep first.
    Free,
    /// One, and a node also pays for the steps that it is sure to need yet. That is the A* search of
    /// Hart, Nilsson and Raphael.
    Steps,
    Of(&'p Objective<'a>),
}

/// A cell together with a state.
#[derive(Clone, Copy)]
pub(super) struct Node {
    cell: u32,
    state: u32,
    /// The steps of a walk that reaches it at the least cost so far.
    steps: u32,
    /// The latest of the arrivals on it.
    arrival: u32,
}

/// A settled node's number, cost and data.
type Settled = (u32, u64, Node);

struct ReachedCell {
    pos: Pos,
    /// Where its steps are listed, once they have been asked for.
    exits: Option<Range<u32>>,
    is_end: bool,
}

pub(super) struct BestFirst<'p, 'a> {
    problem: &'p Problem<'a>,
    automata: &'p mut Automata<'a>,
    stepper: Stepper<'a>,
    price: Price<'p, 'a>,
    /// Whether all steps are recorded, or only those that reach a node at its least cost.
    records_all: bool,
    /// For A*: two corners of the rectangle around the ends, and how far a step goes.
    goal: Option<((Pos, Pos), Reach)>,

    index: CellIndex<'p, 'a>,
    cells: Buffer<ReachedCell>,
    /// The cell that each step enters, and unless the moves are plain offsets, its direction and
    /// whether that is ambiguous.
    targets: Buffer<u32>,
    directions: Buffer<(Offset, bool)>,

    search: Dijkstra<u64, Node>,
    numbers: PairTable,
    /// The steps that have been recorded: the node that each left, and the arrival on the same node
    /// before it.
    arrivals: Buffer<(u32, u32)>,
    /// The nodes of the starts are the first so many.
    starts: u32,

    /// The steps from the node at hand, and the state and cost that each gives.
    steps: Buffer<Step>,
    outcomes: Buffer<(u32, u64)>,
}

impl<'p, 'a> BestFirst<'p, 'a> {
    /// A search from the first `most_starts` cells on which walks may start.
    pub(super) fn new(
        problem: &'p Problem<'a>,
        automata: &'p mut Automata<'a>,
        price: Price<'p, 'a>,
        records_all: bool,
        most_starts: u32,
    ) -> Result<Self> {
        let spec = problem.shared_spec();
        let ends = problem.listed_ends().filter(|_| matches!(price, Price::Steps) && !spec.per_end);
        let corners = ends.and_then(|ends| bounding_box(ends.iter().copied()));
        let mut this = Self {
            problem,
            automata,
            stepper: Stepper::new(spec),
            price,
            records_all,
            goal: corners.zip(problem.plain_offsets().map(Reach::of)),
            index: CellIndex::new(problem),
            cells: Buffer::new(),
            targets: Buffer::new(),
            directions: Buffer::new(),
            search: Dijkstra::new(Buffer::new()),
            numbers: PairTable::default(),
            arrivals: Buffer::new(),
            starts: 0,
            steps: Buffer::new(),
            outcomes: Buffer::new(),
        };
        spec.terrain.scan(problem.window(), &spec.starts, |pos| {
            if let Some(state) = this.automata.start(pos)?
                && let Some(cell) = this.cell_on(pos)?
            {
                let node = Node { cell, state, steps: 0, arrival: FAR };
                this.offer(node, this.steps_needed(pos), None)?;
                this.starts += 1;
            }
            Ok(this.starts < most_starts)
        })?;
        Ok(this)
    }

    /// The nodes that have been made, and the cells on which they stand or could.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.search.nodes.len(), self.cells.len())
    }

    #[inline(always)]
    pub(super) fn settle(&mut self) -> Option<Settled> {
        self.search.settle()
    }

    /// The cell of a node, if walks may end there.
    #[inline]
    pub(super) fn end_of(&mut self, (.., node): Settled) -> Result<Option<Pos>> {
        let cell = &self.cells[node.cell as usize];
        Ok((cell.is_end && self.automata.accepts(node.state)?).then_some(cell.pos))
    }

    /// Takes every step from a node, or says `false` if its walk has the greatest length already.
    pub(super) fn expand(&mut self, (number, so_far, node): Settled) -> Result<bool> {
        if u64::from(node.steps) >= self.problem.lengths().limit() {
            return Ok(false);
        }
        let ReachedCell { pos: from, ref exits, .. } = self.cells[node.cell as usize];
        let exits = exits.clone().map_or_else(|| self.find_exits(node.cell), Ok)?;
        let exits = exits.start as usize..exits.end as usize;
        tick(20 + 12 * exits.len())?;
        let steps = &mut self.steps[..exits.len()];
        for (step, exit) in steps.iter_mut().zip(exits.clone()) {
            let to = self.cells[self.targets[exit] as usize].pos;
            let gap = |to: usize, from: usize| to.wrapping_sub(from) as isize;
            let plain = Offset::new(gap(to.row, from.row), gap(to.col, from.col));
            let (direction, is_ambiguous) = *self.directions.get(exit).unwrap_or(&(plain, false));
            *step = Step { from, to, direction: Some(direction), is_ambiguous };
        }
        let objective = if let Price::Of(objective) = self.price { Some(objective) } else { None };
        self.automata.fan_out(objective, node.state, steps, &mut self.outcomes)?;

        for (index, exit) in exits.enumerate() {
            let ((state, cost), steps) = (self.outcomes[index], node.steps + 1);
            let cost = match self.price {
                _ if state == DEAD => continue,
                Price::Steps => u64::from(steps) + self.steps_needed(self.steps[index].to),
                _ => so_far.checked_add(cost).filter(|&sum| sum < u64::MAX).ok_or(TOO_COSTLY)?,
            };
            let next = Node { cell: self.targets[exit], state, steps, arrival: FAR };
            self.offer(next, cost, Some(number))?;
        }
        Ok(true)
    }

    /// The graph of the recorded steps that lead to `ends`, which are distinct nodes.
    pub(super) fn graph_to(&self, ends: impl Iterator<Item = u32>) -> Result<Graph> {
        let (mut builder, mut starts) = (Builder::new(u64::MAX)?, Buffer::new());
        let (mut numbers, mut latest) = (Buffer::filled(self.size().0, FAR)?, Buffer::new());
        let mut keep = |old: u32, is_end: bool, builder: &mut Builder, latest: &mut Buffer<u32>| {
            let (new, (_, node)) = (&mut numbers[old as usize], self.search.nodes[old as usize]);
            if *new == FAR {
                let state = self.problem.has_rules().then_some(node.state);
                *new = builder.add_node(self.cells[node.cell as usize].pos, is_end, state)?;
                latest.push(node.arrival)?;
                if old < self.starts {
                    starts.push(*new)?;
                }
            }
            builder.add_step(*new)
        };
        ends.into_iter().try_for_each(|end| keep(end, true, &mut builder, &mut latest))?;
        while let Some(node) = builder.next_node()? {
            let mut arrival = latest[node as usize];
            while let Some(&(from, earlier)) = self.arrivals.get(arrival as usize) {
                keep(from, false, &mut builder, &mut latest)?;
                arrival = earlier;
            }
        }
        builder.finish_backwards(starts)
    }

    /// Takes in a walk to `node`, whose last step left the node `from`.
    #[inline(always)]
    fn offer(&mut self, node: Node, cost: u64, from: Option<u32>) -> Result<()> {
        let number = self.numbers.slot(node.cell, node.state)?;
        if *number == FAR {
            *number = Buffer::<Node>::number(self.search.nodes.len())?;
            self.search.nodes.push((u64::MAX, node))?;
        }
        let order = self.search.relax(*number, cost)?;
        let (_, known) = &mut self.search.nodes[*number as usize];
        if order.is_lt() {
            *known = Node { arrival: if self.records_all { known.arrival } else { FAR }, ..node };
        }
        let Some(from) = from.filter(|_| order.is_le() || self.records_all) else { return Ok(()) };
        let latest = Buffer::<(u32, u32)>::number(self.arrivals.len())?;
        self.arrivals.push((from, std::mem::replace(&mut known.arrival, latest)))
    }

    /// Lists the steps from a cell, and makes room for as many in `steps` and `outcomes`.
    #[inline(never)]
    fn find_exits(&mut self, cell: u32) -> Result<Range<u32>> {
        let (first, from) = (self.targets.len() as u32, self.cells[cell as usize].pos);
        let (is_plain, room) = (self.problem.plain_offsets().is_some(), self.steps.len());
        self.steps.clear();
        self.stepper.steps_from(from)?.try_for_each(|step| self.steps.push(step))?;
        tick(8 + 4 * self.steps.len())?;
        for index in 0..self.steps.len() {
            let step = self.steps[index];
            if let Some(target) = self.cell_on(step.to)?
                && self.problem.spec().allows_step(step)
            {
                self.targets.push(target)?;
                if !is_plain {
                    self.directions
                        .push((step.direction.unwrap_or_default(), step.is_ambiguous))?;
                }
            }
        }
        self.steps.resize(room.max(self.steps.len()), Step::new(from, from, None))?;
        self.outcomes.resize(self.steps.len(), (DEAD, 0))?;
        let exits = first..Buffer::<u32>::number(self.targets.len())?;
        Ok(self.cells[cell as usize].exits.insert(exits).clone())
    }

    /// The number of a passable cell of the window.
    #[inline]
    fn cell_on(&mut self, pos: Pos) -> Result<Option<u32>> {
        let Some(number) = self.index.node(pos)? else { return Ok(None) };
        if *number == UNSEEN {
            *number = Buffer::<ReachedCell>::number(self.cells.len())?;
            let is_end = self.problem.spec().ends.contains(pos);
            self.cells.push(ReachedCell { pos, exits: None, is_end })?;
        }
        Ok(Some(*number))
    }

    /// A lower bound on the steps to an end, which no step lessens by more than one.
    #[inline]
    fn steps_needed(&self, pos: Pos) -> u64 {
        let Some(((low, high), reach)) = self.goal else { return 0 };
        // Gaps are cut off where sums could overflow. That only weakens the bound.
        let gap = |at: usize, low, high| (at.abs_diff(at.clamp(low, high)) as u64).min(1 << 61);
        reach.fewest_steps(gap(pos.row, low.row, high.row), gap(pos.col, low.col, high.col))
    }
}
