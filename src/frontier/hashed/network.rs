//! The undirected graph that the frontier sweeps.
//!
//! Its solutions are either *tours* or sets of *legs*. Virtual terminals turn a path into a tour, so
//! that one transition serves paths and cycles. A family, or a path cut at its waypoints, is a set
//! of legs, each of which joins the two nodes that bear its number.

use std::ops::{Index, Range};

use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::Csr;
use crate::lengths::Lengths;
use crate::limits::Buffer;

/// The virtual nodes that stand next to the starts and the ends. The discriminant is their number.
#[derive(Clone, Copy, PartialEq, Eq)]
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
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Inner,
    Ends(u32),
    Begins(u32),
}

/// A cell or a terminal. A waypoint is two nodes in a row: one ends a leg, and the next begins one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub(crate) pos: Pos,
    pub(crate) is_start: bool,
    pub(crate) is_end: bool,
    pub(crate) is_required: bool,
    pub(crate) role: Role,
}

impl Node {
    /// The leg that begins or ends on it.
    pub(super) fn leg(&self) -> Option<u32> {
        if let Role::Begins(leg) | Role::Ends(leg) = self.role { Some(leg) } else { None }
    }
}

/// Whether an edge may be taken in one direction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Way {
    /// No solution could go this way anyway, as it leaves an end or enters a start.
    Unusable,
    Closed,
    Open,
}

/// One step, or a corridor of several. Edge `e` has the arcs `2e`, which leads from its first node to
/// its second, and `2e + 1`, which leads back.
pub(crate) struct Edge {
    pub(crate) nodes: [u32; 2],
    pub(crate) ways: [Way; 2],
    /// The cells between its nodes, as a part of [`Network::corridors`].
    pub(crate) inner: Range<u32>,
}

pub(crate) struct Network {
    /// The cells, and after them the terminals.
    nodes: Buffer<Node>,
    edges: Buffer<Edge>,
    pub(super) arcs_from: Csr,
    pub(super) terminals: Terminals,
    /// The number of legs, if the solutions are not tours.
    pub(super) legs: Option<u32>,
    pub(super) corridors: Buffer<Pos>,
    /// Whether a sweep decides which way each edge is taken, which makes more states.
    pub(super) is_directed: bool,
    /// Whether the two ways round a cycle are two tours.
    pub(super) counts_both_ways: bool,
    /// If a solution is a set of tours, how many it may have before the one that closes last.
    pub(super) earlier_loops: Option<Lengths>,
}

impl Network {
    /// Adds the terminals to these cells. A hub becomes a pair unless each path's reverse is a path.
    pub(crate) fn new(
        mut nodes: Buffer<Node>,
        mut edges: Buffer<Edge>,
        mut terminals: Terminals,
        legs: Option<u32>,
    ) -> Result<Self> {
        let cells = Buffer::<Node>::number(nodes.len())?;
        let is_reversible = nodes.iter().all(|cell| cell.is_start == cell.is_end)
            && edges.iter().all(|edge| edge.ways == [Way::Open; 2]);
        if terminals == Terminals::Hub && !is_reversible {
            terminals = Terminals::Pair;
        }
        let back = if terminals == Terminals::Hub { Way::Open } else { Way::Unusable };
        for index in 0..terminals as usize {
            let ways = [[back, Way::Open], [Way::Open, back]][index];
            let is_next = |cell: &&Node| [cell.is_start, cell.is_end][index];
            for (node, _) in (0..).zip(&*nodes).filter(|(_, cell)| is_next(cell)) {
                edges.push(Edge { nodes: [node, cells + index as u32], ways, inner: 0..0 })?;
            }
            let role = legs.map(|legs| [Role::Begins(0), Role::Ends(legs - 1)][index]);
            nodes.push(Node {
                is_required: true,
                role: role.unwrap_or_default(),
                ..Node::default()
            })?;
        }
        let arcs = || edges.iter().flat_map(|edge| edge.nodes).zip(0..);
        let (arcs_from, corridors) = (Csr::grouped(nodes.len(), arcs)?, Buffer::new());
        let (is_directed, counts_both_ways, earlier_loops) = Default::default();
        Ok(Self {
            nodes,
            edges,
            arcs_from,
            terminals,
            legs,
            corridors,
            is_directed,
            counts_both_ways,
            earlier_loops,
        })
    }

    /// Whether the steps are straight and few enough that they seldom cross. This and the next are
    /// to be asked before corridors are contracted.
    pub(crate) fn is_planar(&self) -> bool {
        self.cells().all(|cell| {
            let (pos, mut next) = (self[cell].pos, self.steps_from(cell).map(|it| &self[it]));
            // A waypoint's two nodes are one neighbour.
            next.clone().filter(|it| !matches!(it.role, Role::Begins(_))).count() <= 4
                && next.all(|it| it.pos.row == pos.row || it.pos.col == pos.col)
        })
    }

    /// Whether each node's neighbours have one colour on a chessboard, and for a cell the other one.
    /// Then a state's open ends say whether it has an odd number of steps.
    pub(super) fn alternates_colours(&self) -> bool {
        self.nodes().all(|node| {
            let mut colours = self.steps_from(node).map(|cell| self[cell].pos.colour());
            let Some(first) = colours.next() else { return true };
            colours.all(|it| it == first)
                && (self.is_terminal(node) || first != self[node].pos.colour())
        })
    }

    pub(crate) fn cells(&self) -> Range<u32> {
        0..self.nodes.len() as u32 - self.terminals as u32
    }

    pub(super) fn nodes(&self) -> Range<u32> {
        0..self.nodes.len() as u32
    }

    pub(super) fn arcs(&self) -> Range<u32> {
        0..2 * self.edges.len() as u32
    }

    pub(super) fn is_for_cycles(&self) -> bool {
        self.legs.is_none() && self.terminals == Terminals::Absent
    }

    /// Whether it is directed, but must take each cycle only one way round.
    pub(super) fn picks_a_way_round(&self) -> bool {
        self.is_directed && self.is_for_cycles() && !self.counts_both_ways
    }

    pub(super) fn is_terminal(&self, node: u32) -> bool {
        node >= self.cells().end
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

    /// The steps of an arc. One to or from a terminal has none.
    pub(super) fn length(&self, arc: u32) -> u32 {
        let edge = &self.edges[arc as usize / 2];
        edge.inner.len() as u32 + u32::from(!self.is_terminal(edge.nodes[1]))
    }

    /// The cells that an arc passes, from its tail to its head. A terminal is none.
    pub(super) fn cells_of(&self, arc: u32) -> impl Iterator<Item = Pos> {
        let Range { start, end } = self.edges[arc as usize / 2].inner;
        let inner =
            (start..end).map(move |at| if arc & 1 == 0 { at } else { start + (end - 1 - at) });
        let pos = |node: u32| (!self.is_terminal(node)).then(|| self[node].pos);
        let inner = inner.map(|at| self.corridors[at as usize]);
        pos(self.tail(arc)).into_iter().chain(inner).chain(pos(self.head(arc)))
    }

    /// The steps of an arc, as the cell left and the cell entered.
    pub(super) fn steps_of(&self, arc: u32) -> impl Iterator<Item = (Pos, Pos)> {
        self.cells_of(arc).zip(self.cells_of(arc).skip(1))
    }

    /// The cells next to a node.
    pub(super) fn steps_from(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let heads = self.arcs_from[node].iter().map(|&arc| self.head(arc));
        heads.filter(|&head| !self.is_terminal(head))
    }

    pub(super) fn degree(&self, node: u32) -> u32 {
        self.arcs_from[node].len() as u32
    }
}

impl Index<u32> for Network {
    type Output = Node;

    fn index(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }
}
