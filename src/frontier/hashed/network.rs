//! The undirected graph that the frontier sweeps.
//!
//! Its solutions are either *tours* or sets of *legs*. Virtual terminals turn a path into a tour, so
//! that one transition serves paths and cycles. A family, or a path cut at its waypoints, is a set
//! of legs, each of which joins the two nodes that bear its number.

use std::ops::Range;

use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};

/// The virtual nodes that stand next to the starts and the ends. The discriminant is their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terminals {
    /// None: the tours are cycles, or each leg joins two cells.
    Absent = 0,
    /// The starts are the ends, and one node is next to them all. A tour is a path and its reverse.
    Hub = 1,
    /// One node is next to the starts and one to the ends. Every tour has the edge between them.
    /// With legs, the first leg begins on the one and the last ends on the other.
    Pair = 2,
}

/// What a node is to the legs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Inner,
    Begins(u8),
    Ends(u8),
}

/// A cell, and what it is to a path. A waypoint is two: one ends a leg, and the next begins one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) pos: Pos,
    pub(crate) is_start: bool,
    pub(crate) is_end: bool,
    pub(crate) is_required: bool,
    pub(crate) role: Role,
}

/// Whether an edge may be taken in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    /// No solution could go this way anyway, as it leaves an end or enters a start.
    Unusable,
    Closed,
    Open,
}

/// One step, or a corridor of several. Edge `e` has the arcs `2e`, which leads from its first node to
/// its second, and `2e + 1`, which leads back.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) nodes: [u32; 2],
    pub(super) ways: [Way; 2],
    /// The cells between its nodes, as a part of [`Network::corridors`].
    pub(super) inner: Range<u32>,
}

/// What holds for the single steps of a network, also after corridors have been contracted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Geometry {
    /// Whether the steps are straight and few enough that they seldom cross.
    pub(super) is_planar: bool,
    /// Whether each step changes colour on a chessboard, and the starts have one colour and the ends
    /// one. Then a state's open ends say whether it has an odd number of steps.
    pub(super) alternates_colours: bool,
}

/// The cells, numbered from 0, and after them the terminals.
#[derive(Debug)]
pub(crate) struct Network {
    cells: Buffer<Cell>,
    terminals: Terminals,
    /// The number of legs, if the solutions are not tours.
    pub(super) legs: Option<u8>,
    edges: Buffer<Edge>,
    pub(super) corridors: Buffer<Pos>,
    /// The arcs that leave each node, end to end, and where each node's list begins.
    arcs: Buffer<u32>,
    firsts: Buffer<u32>,
    pub(super) geometry: Geometry,
}

impl Network {
    /// A network for tours, in which every step goes both ways. `steps_from` lists each neighbour of
    /// a cell once.
    pub(crate) fn new<I: Iterator<Item = u32>>(
        cells: Buffer<Cell>,
        is_for_cycles: bool,
        steps_from: impl Fn(u32) -> I,
    ) -> Result<Self> {
        let terminals = match is_for_cycles {
            true => Terminals::Absent,
            false if cells.iter().all(|cell| cell.is_start == cell.is_end) => Terminals::Hub,
            false => Terminals::Pair,
        };
        let edges = (0..Buffer::<Cell>::number(cells.len())?).flat_map(|from| {
            let later = steps_from(from).filter(move |&to| from < to);
            later.map(move |to| Edge { nodes: [from, to], ways: [Way::Open; 2], inner: 0..0 })
        });
        Self::assemble(cells, terminals, None, Buffer::collect(edges)?)
    }

    /// Adds the edges to the terminals to those between cells.
    pub(super) fn assemble(
        cells: Buffer<Cell>,
        terminals: Terminals,
        legs: Option<u8>,
        mut edges: Buffer<Edge>,
    ) -> Result<Self> {
        let first_terminal = Buffer::<Cell>::number(cells.len())?;
        for (node, cell) in (0..).zip(cells.iter()) {
            for terminal in
                (0..terminals as usize).filter(|&terminal| [cell.is_start, cell.is_end][terminal])
            {
                let ways = match (terminals, terminal) {
                    (Terminals::Hub, _) => [Way::Open; 2],
                    (_, 0) => [Way::Unusable, Way::Open],
                    _ => [Way::Open, Way::Unusable],
                };
                edges.push(Edge {
                    nodes: [node, first_terminal + terminal as u32],
                    ways,
                    inner: 0..0,
                })?;
            }
        }
        // A counting sort. Totals begin two places on, so that filling in moves each where it belongs.
        let mut firsts = Buffer::filled(cells.len() + terminals as usize + 2, 0u32)?;
        let mut arcs = Buffer::filled(Buffer::<u32>::number(2 * edges.len())? as usize, 0)?;
        let tails = || edges.iter().flat_map(|edge| edge.nodes).map(|node| node as usize);
        tails().for_each(|tail| firsts[tail + 2] += 1);
        (2..firsts.len()).for_each(|index| firsts[index] += firsts[index - 1]);
        for (arc, tail) in (0..).zip(tails()) {
            arcs[firsts[tail + 1] as usize] = arc;
            firsts[tail + 1] += 1;
            tick(8)?;
        }
        let (corridors, geometry) = (Buffer::new(), Geometry::default());
        let mut network = Self { cells, terminals, legs, edges, corridors, arcs, firsts, geometry };
        network.geometry = network.survey();
        Ok(network)
    }

    fn survey(&self) -> Geometry {
        let between_cells = self.edges.iter().filter(|edge| !self.is_terminal(edge.nodes[1]));
        let mut steps =
            between_cells.map(|edge| self.cell(edge.nodes[1]).pos - self.cell(edge.nodes[0]).pos);
        let has_one_colour = |terminal: usize| {
            let mut colours = self
                .neighbours((self.cells() + terminal) as u32)
                .map(|cell| self.cell(cell).pos.colour());
            colours.next().is_none_or(|first| colours.all(|other| other == first))
        };
        let is_counted = |&cell: &u32| !matches!(self.cell(cell).role, Role::Begins(_));
        Geometry {
            is_planar: steps.clone().all(|step| step.row == 0 || step.col == 0)
                && (0..self.cells() as u32)
                    .all(|cell| self.steps_from(cell).filter(is_counted).count() <= 4),
            alternates_colours: steps.all(|step| (step.row ^ step.col) & 1 == 1)
                && (0..self.terminals as usize).all(has_one_colour),
        }
    }

    pub(super) fn cells(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn nodes(&self) -> usize {
        self.cells.len() + self.terminals as usize
    }

    pub(super) fn arcs(&self) -> Range<u32> {
        0..self.arcs.len() as u32
    }

    pub(super) fn is_for_cycles(&self) -> bool {
        self.legs.is_none() && self.terminals() == Terminals::Absent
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

    pub(super) fn role(&self, node: u32) -> Role {
        match (self.cells.get(node as usize), self.legs) {
            (Some(cell), _) => cell.role,
            (None, None) => Role::Inner,
            (None, Some(_)) if node as usize == self.cells() => Role::Begins(0),
            (None, Some(legs)) => Role::Ends(legs - 1),
        }
    }

    /// The number of the leg that begins or ends on a node.
    pub(super) fn leg(&self, node: u32) -> Option<u8> {
        match self.role(node) {
            Role::Inner => None,
            Role::Begins(leg) | Role::Ends(leg) => Some(leg),
        }
    }

    /// The arcs that leave a node, those to terminals last.
    pub(super) fn arcs_from(&self, node: u32) -> &[u32] {
        &self.arcs[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }

    pub(super) fn tail(&self, arc: u32) -> u32 {
        self.edges[arc as usize / 2].nodes[arc as usize % 2]
    }

    pub(super) fn head(&self, arc: u32) -> u32 {
        self.tail(arc ^ 1)
    }

    pub(super) fn way(&self, arc: u32) -> Way {
        self.edges[arc as usize / 2].ways[arc as usize % 2]
    }

    /// The cells that an arc passes, from its tail to its head. A terminal is none.
    pub(super) fn cells_of(&self, arc: u32) -> impl Iterator<Item = Pos> + Clone {
        let inner = self.inner_cells(arc);
        let along = (0..inner.len()).map(move |place| {
            inner[if arc.is_multiple_of(2) { place } else { inner.len() - 1 - place }]
        });
        let pos = |node: u32| self.cells.get(node as usize).map(|cell| cell.pos);
        pos(self.tail(arc)).into_iter().chain(along).chain(pos(self.head(arc)))
    }

    /// The cells between an arc's nodes, in no promised order.
    pub(super) fn inner_cells(&self, arc: u32) -> &[Pos] {
        let inner = &self.edges[arc as usize / 2].inner;
        &self.corridors[inner.start as usize..inner.end as usize]
    }

    /// The steps of an arc, as the cell left and the cell entered.
    pub(super) fn steps_of(&self, arc: u32) -> impl Iterator<Item = (Pos, Pos)> {
        self.cells_of(arc).zip(self.cells_of(arc).skip(1))
    }

    pub(super) fn length(&self, arc: u32) -> u32 {
        let edge = &self.edges[arc as usize / 2];
        edge.inner.len() as u32 + u32::from(!self.is_terminal(edge.nodes[1]))
    }

    pub(super) fn neighbours(&self, node: u32) -> impl Iterator<Item = u32> {
        self.arcs_from(node).iter().map(|&arc| self.head(arc))
    }

    /// The cells next to a cell.
    pub(super) fn steps_from(&self, cell: u32) -> impl Iterator<Item = u32> {
        self.neighbours(cell).filter(|&node| !self.is_terminal(node))
    }

    pub(super) fn degree(&self, node: u32) -> u32 {
        self.arcs_from(node).len() as u32
    }
}
