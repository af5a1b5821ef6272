//! The undirected graph whose tours are the paths to count.
//!
//! Virtual *terminals* turn every path into a tour, so that one transition serves paths and cycles.

use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer};
use crate::problem::Problem;

/// What the frontier declines with when a step cannot be taken backwards.
pub(crate) const ONE_WAY: Decline = Decline::Moves("steps that go both ways");

/// The virtual nodes through which a tour must pass. The discriminant is their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terminals {
    /// None: the tours are the cycles.
    Absent = 0,
    /// The starts are the ends, and one node is next to them all. A tour is a path and its reverse.
    Hub = 1,
    /// One node is next to the starts and one to the ends, and every tour has the edge between them.
    Pair = 2,
}

/// A cell, and what it is to a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub(crate) pos: Pos,
    pub(crate) is_start: bool,
    pub(crate) is_end: bool,
    pub(crate) is_required: bool,
}

/// The cells, numbered from 0, and after them the terminals.
#[derive(Debug)]
pub(crate) struct Network {
    cells: Buffer<Cell>,
    terminals: Terminals,
    terminal_degrees: [u32; 2],
    /// Each cell's neighbours, end to end, and where each cell's list begins.
    neighbours: Buffer<u32>,
    firsts: Buffer<usize>,
}

impl Network {
    /// The network of the problem's cell graph.
    pub(super) fn of(problem: &Problem<'_>, budget: &Budget) -> Result<Self> {
        let graph = problem.cell_graph(budget)?;
        if graph.one_way_step().is_some() {
            return Err(ONE_WAY.into());
        }
        let cell = |node| Cell {
            pos: graph.pos(node),
            is_start: false,
            is_end: graph.is_end(node),
            is_required: problem.must_visit(graph.pos(node)),
        };
        let mut cells = Buffer::collect(graph.nodes().map(cell), budget)?;
        for &start in graph.starts() {
            cells[start as usize].is_start = true;
        }
        let successors = |cell| graph.successors(cell).iter().copied();
        Self::new(cells, problem.has(Feature::Cycles), successors, budget)
    }

    /// `steps_from` lists each neighbour of a cell once. It may list the cell itself.
    pub(crate) fn new<I: Iterator<Item = u32>>(
        cells: Buffer<Cell>,
        is_for_cycles: bool,
        steps_from: impl Fn(u32) -> I,
        budget: &Budget,
    ) -> Result<Self> {
        let terminals = match is_for_cycles {
            true => Terminals::Absent,
            false if cells.iter().all(|cell| cell.is_start == cell.is_end) => Terminals::Hub,
            false => Terminals::Pair,
        };
        let first_terminal = Buffer::<Cell>::number(cells.len())?;
        let mut terminal_degrees = [0; 2];
        let mut neighbours = Buffer::new(budget);
        let mut firsts = Buffer::with_capacity(cells.len() + 1, budget)?;
        let mut pace = budget.pace();
        firsts.push(0)?;
        for (number, cell) in (0..).zip(cells.iter()) {
            for next in steps_from(number).filter(|&next| next != number) {
                neighbours.push(next)?;
                pace.tick(1)?;
            }
            let roles = [cell.is_start, cell.is_end];
            for terminal in (0..terminals as usize).filter(|&terminal| roles[terminal]) {
                neighbours.push(first_terminal + terminal as u32)?;
                terminal_degrees[terminal] += 1;
            }
            firsts.push(neighbours.len())?;
        }
        Ok(Self { cells, terminals, terminal_degrees, neighbours, firsts })
    }

    pub(super) fn cells(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn nodes(&self) -> usize {
        self.cells.len() + self.terminals as usize
    }

    /// The edges between cells.
    pub(super) fn edges(&self) -> usize {
        let to_terminals = self.terminal_degrees.iter().map(|&degree| degree as usize);
        (self.neighbours.len() - to_terminals.sum::<usize>()) / 2
    }

    /// Whether some step passes over a row or a column.
    pub(super) fn has_leaps(&self) -> bool {
        let is_leap = |from: u32, to: u32| {
            let step = self.cell(to).pos - self.cell(from).pos;
            step.row.unsigned_abs().max(step.col.unsigned_abs()) > 1
        };
        (0..self.cells() as u32).any(|from| self.steps_from(from).any(|to| is_leap(from, to)))
    }

    /// Whether each step changes colour on a chessboard, and the starts have one colour and the ends
    /// one. Then a state's open ends say whether it has an odd number of steps.
    pub(super) fn alternates_colours(&self) -> bool {
        let colour = |cell: &Cell| cell.pos.colour();
        let has_one_colour = |role: fn(&Cell) -> bool| {
            let mut colours = self.cells.iter().filter(|cell| role(cell)).map(colour);
            self.terminals == Terminals::Absent
                || colours.next().is_none_or(|first| colours.all(|other| other == first))
        };
        let alternates =
            |from| self.steps_from(from).all(|to| colour(self.cell(from)) != colour(self.cell(to)));
        has_one_colour(|cell| cell.is_start)
            && has_one_colour(|cell| cell.is_end)
            && (0..self.cells() as u32).all(alternates)
    }

    pub(super) fn terminals(&self) -> Terminals {
        self.terminals
    }

    pub(super) fn is_terminal(&self, node: u32) -> bool {
        node as usize >= self.cells.len()
    }

    pub(super) fn cell(&self, cell: u32) -> &Cell {
        &self.cells[cell as usize]
    }

    pub(super) fn is_required(&self, node: u32) -> bool {
        self.cells.get(node as usize).is_none_or(|cell| cell.is_required)
    }

    /// A cell's neighbours, terminals last.
    pub(super) fn neighbours(&self, cell: u32) -> &[u32] {
        &self.neighbours[self.firsts[cell as usize]..self.firsts[cell as usize + 1]]
    }

    /// The cells next to a cell.
    pub(super) fn steps_from(&self, cell: u32) -> impl Iterator<Item = u32> {
        let neighbours = self.neighbours(cell).iter().copied();
        neighbours.filter(|&node| !self.is_terminal(node))
    }

    pub(super) fn degree(&self, node: u32) -> u32 {
        match (node as usize).checked_sub(self.cells.len()) {
            Some(terminal) => self.terminal_degrees[terminal],
            None => self.neighbours(node).len() as u32,
        }
    }
}
