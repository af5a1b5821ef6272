//! Dijkstra's search over cells and the states of the automata, both made as they are reached.
//!
//! The search counts nothing. It notes how each node was reached, and hands over the part of the
//! graph that leads to the ends. Every answer is then read off that part like any other graph, so
//! steps that cost nothing, and cycles of them, need no care here.

use std::ops::Range;

use super::cell_index::{CellIndex, UNSEEN};
use super::radix_heap::RadixHeap;
use crate::error::{Decline, Result};
use crate::geometry::{Offset, Pos, Reach, Step};
use crate::graph::{Builder, Graph};
use crate::limits::{Buffer, Interner, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::{Automata, DEAD, Objective};

const NONE: u32 = u32::MAX;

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
    /// The least cost so far, and the steps of a walk that has it.
    pub(super) cost: u64,
    pub(super) steps: u32,
    cell: u32,
    state: u32,
    /// The latest of the links that lead to it.
    link: u32,
}

/// A step that has been taken to a node.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    /// The link to the same node before this one.
    earlier: u32,
}

struct ReachedCell {
    pos: Pos,
    /// Where its steps are listed, once they have been asked for.
    exits: Option<Range<u32>>,
    is_end: bool,
}

pub(super) struct BestFirst<'p, 'a> {
    problem: &'p Problem<'a>,
    price: Price<'p, 'a>,
    /// Whether all steps are noted, or only those that reach a node at its least cost.
    notes_all: bool,
    heuristic: Option<Heuristic>,
    automata: Automata<'a>,
    stepper: Stepper<'a>,

    index: CellIndex<'p, 'a>,
    cells: Buffer<ReachedCell>,
    /// The cell that each step enters, and unless the moves are plain offsets, its direction and
    /// whether that is ambiguous.
    targets: Buffer<u32>,
    directions: Buffer<(Offset, bool)>,

    nodes: Buffer<Node>,
    /// Each cell has a slot for the node of each of the first few states. The rest are hashed.
    slots: Buffer<u32>,
    slots_per_cell: u32,
    hashed: Interner<(u32, u32)>,
    hashed_slots: Buffer<u32>,
    links: Buffer<Link>,
    /// The nodes of the starts are the first so many.
    starts: u32,
    queue: RadixHeap,

    /// The steps from the node at hand, and the state and cost that each gives.
    steps: Buffer<Step>,
    outcomes: Buffer<(u32, u64)>,
}

impl<'p, 'a> BestFirst<'p, 'a> {
    /// A search from the first `most_starts` cells on which walks may start.
    pub(super) fn new(
        problem: &'p Problem<'a>,
        price: Price<'p, 'a>,
        notes_all: bool,
        most_starts: u32,
    ) -> Result<Self> {
        let spec = problem.shared_spec();
        let mut search = Self {
            problem,
            price,
            notes_all,
            heuristic: Heuristic::of(problem).filter(|_| matches!(price, Price::Steps)),
            automata: Automata::new(&spec.rules)?,
            stepper: Stepper::new(spec),
            index: CellIndex::new(problem),
            cells: Buffer::new(),
            targets: Buffer::new(),
            directions: Buffer::new(),
            nodes: Buffer::new(),
            slots: Buffer::new(),
            slots_per_cell: if problem.has_rules() { 10 } else { 1 },
            hashed: Interner::new(),
            hashed_slots: Buffer::new(),
            links: Buffer::new(),
            starts: 0,
            queue: RadixHeap::new(),
            steps: Buffer::new(),
            outcomes: Buffer::new(),
        };
        spec.terrain.scan(problem.window(), &spec.starts, |pos| {
            if let Some(state) = search.automata.start(pos)?
                && let Some(cell) = search.cell_on(pos)?
            {
                let cost = search.steps_needed(pos);
                search.offer(Node { cost, steps: 0, cell, state, link: NONE }, None)?;
                search.starts += 1;
            }
            Ok(search.starts < most_starts)
        })?;
        Ok(search)
    }

    /// The nodes that have been made, and the cells on which they stand or could.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.nodes.len(), self.cells.len())
    }

    /// The cheapest node that has not had its turn, and its number. Its cost is final.
    #[inline(always)]
    pub(super) fn settle(&mut self) -> Option<(u32, Node)> {
        loop {
            let (cost, number) = self.queue.pop()?;
            let node = self.nodes[number as usize];
            if node.cost == cost {
                return Some((number, node));
            }
        }
    }

    #[inline]
    pub(super) fn is_end(&mut self, node: Node) -> Result<bool> {
        Ok(self.cells[node.cell as usize].is_end && self.automata.accepts(node.state)?)
    }

    pub(super) fn pos(&self, node: Node) -> Pos {
        self.cells[node.cell as usize].pos
    }

    /// Takes every step from a settled node.
    pub(super) fn expand(&mut self, number: u32, node: Node) -> Result<()> {
        let exits = match self.cells[node.cell as usize].exits.clone() {
            Some(exits) => exits,
            None => self.find_exits(node.cell)?,
        };
        let (from, exits) = (self.pos(node), exits.start as usize..exits.end as usize);
        tick(20 + 12 * exits.len())?;
        if self.steps.len() < exits.len() {
            self.steps.resize(exits.len(), Step::new(from, from, None))?;
            self.outcomes.resize(exits.len(), (DEAD, 0))?;
        }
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
            let (state, cost) = self.outcomes[index];
            if state == DEAD {
                continue;
            }
            let steps = node.steps + 1;
            let cost = match self.price {
                Price::Steps => u64::from(steps) + self.steps_needed(self.steps[index].to),
                _ => node.cost.checked_add(cost).ok_or(TOO_COSTLY)?,
            };
            let cell = self.targets[exit];
            self.offer(Node { cost, steps, cell, state, link: NONE }, Some(number))?;
        }
        Ok(())
    }

    /// The graph of the noted steps that lead to `ends`, which are distinct nodes.
    pub(super) fn graph_to(&mut self, ends: impl Iterator<Item = u32>) -> Result<Graph> {
        let mut builder = Builder::new(0, u64::MAX)?;
        let mut renumbered = Buffer::filled(self.nodes.len(), NONE)?;
        let mut kept = Buffer::new();
        let mut keep = |old: u32, is_end: bool, builder: &mut Builder, kept: &mut Buffer<u32>| {
            let (new, node) = (&mut renumbered[old as usize], self.nodes[old as usize]);
            if *new == NONE {
                *new = builder.add_node(self.cells[node.cell as usize].pos, is_end)?;
                builder.add_key(self.automata.key(node.state)?)?;
                kept.push(node.link)?;
                if old < self.starts {
                    builder.add_start(*new)?;
                }
            }
            Result::<u32>::Ok(*new)
        };
        for end in ends {
            keep(end, true, &mut builder, &mut kept)?;
        }
        while let Some(node) = builder.next_node()? {
            let mut link = kept[node as usize];
            while let Some(&Link { from, earlier }) = self.links.get(link as usize) {
                let source = keep(from, false, &mut builder, &mut kept)?;
                builder.add_step(source, [])?;
                link = earlier;
            }
        }
        builder.finish_backwards()
    }

    /// Hears of a walk, whose last step left the node `from`.
    #[inline(always)]
    fn offer(&mut self, walk: Node, from: Option<u32>) -> Result<()> {
        let slot = if walk.state < self.slots_per_cell {
            &mut self.slots[walk.cell as usize * self.slots_per_cell as usize + walk.state as usize]
        } else {
            let (place, is_new) = self.hashed.intern((walk.cell, walk.state))?;
            if is_new {
                self.hashed_slots.push(NONE)?;
            }
            &mut self.hashed_slots[place as usize]
        };
        let node = match self.nodes.get_mut(*slot as usize) {
            Some(node) if walk.cost > node.cost && !self.notes_all => return Ok(()),
            Some(node) if walk.cost >= node.cost => node,
            Some(node) => {
                *node = Node { link: if self.notes_all { node.link } else { NONE }, ..walk };
                self.queue.push(walk.cost, *slot)?;
                node
            }
            None => {
                *slot = Buffer::<Node>::number(self.nodes.len())?;
                self.nodes.push(walk)?;
                self.queue.push(walk.cost, *slot)?;
                &mut self.nodes[*slot as usize]
            }
        };
        let Some(from) = from else { return Ok(()) };
        let earlier = std::mem::replace(&mut node.link, Buffer::<Link>::number(self.links.len())?);
        self.links.push(Link { from, earlier })
    }

    #[inline(never)]
    fn find_exits(&mut self, cell: u32) -> Result<Range<u32>> {
        let (first, from) = (self.targets.len() as u32, self.cells[cell as usize].pos);
        let is_plain = self.problem.plain_offsets().is_some();
        self.steps.clear();
        self.stepper.steps_from(from)?.try_for_each(|step| self.steps.push(step))?;
        self.outcomes.resize(self.steps.len(), (DEAD, 0))?;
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
        let exits = first..Buffer::<u32>::number(self.targets.len())?;
        self.cells[cell as usize].exits = Some(exits.clone());
        Ok(exits)
    }

    /// The number of a passable cell of the window.
    #[inline]
    fn cell_on(&mut self, pos: Pos) -> Result<Option<u32>> {
        let Some(mark) = self.index.mark(pos)? else { return Ok(None) };
        if *mark == UNSEEN {
            *mark = Buffer::<ReachedCell>::number(self.cells.len())?;
            let is_end = self.problem.spec().ends.contains(pos);
            self.cells.push(ReachedCell { pos, exits: None, is_end })?;
            self.slots.resize(self.cells.len() * self.slots_per_cell as usize, NONE)?;
        }
        Ok(Some(*mark))
    }

    #[inline]
    fn steps_needed(&self, pos: Pos) -> u64 {
        self.heuristic.as_ref().map_or(0, |heuristic| heuristic.steps_from(pos))
    }
}

/// A lower bound on the steps to an end, which no step lessens by more than one.
struct Heuristic {
    /// Two corners of the rectangle around the ends.
    corners: [Pos; 2],
    reach: Reach,
}

impl Heuristic {
    fn of(problem: &Problem<'_>) -> Option<Self> {
        let ends = problem.listed_ends().filter(|_| !problem.spec().per_end)?;
        let cols = ends.iter().map(|end| end.col);
        let corners = [
            Pos::new(ends.first()?.row, cols.clone().min()?),
            Pos::new(ends.last()?.row, cols.max()?),
        ];
        Some(Self { corners, reach: Reach::of(problem.plain_offsets()?) })
    }

    fn steps_from(&self, pos: Pos) -> u64 {
        let [low, high] = self.corners;
        // Gaps are cut off where sums could overflow. That only weakens the bound.
        let gap = |at: usize, low, high| (at.abs_diff(at.clamp(low, high)) as u64).min(1 << 61);
        self.reach.fewest_steps(gap(pos.row, low.row, high.row), gap(pos.col, low.col, high.col))
    }
}
