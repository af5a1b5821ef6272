//! A state's *signature*, which says how the path crosses the frontier, and how a vertex changes it.
//!
//! The frontier parts the vertices that are decided (`o`) from the rest (`·`). It has a kink at
//! the next vertex (`*`), and the edges that cross it are numbered from the top.
//!
//! ```text
//! row 0    o   o─0─·
//! row 1    o   o─1─·      Edge `row` enters the next vertex from above,
//!              2          and edge `row + 1` enters it from the left.
//! row 2    o─3─*   ·      Afterwards edge `row` leaves it to the right,
//! row 3    o─4─·   ·      and edge `row + 1` leaves it downwards.
//! ```
//!
//! Beyond the frontier, a path consists of *arcs*, which join two of these edges, and of at most
//! two *tails*, which lead from an edge to an end of the walk. Arcs cannot cross, so they pair off
//! like brackets. A state promises these pieces, and each vertex is decided so as to keep the
//! promise. The state with no edge is that of a path which has not begun.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathKind {
    Walk,
    Polygon,
}

/// The last row that a box may have. Half of a [`Signature`] has a bit for each row, one for the
/// kink, and one for a side.
pub(super) const LAST_ROW: u32 = u32::BITS - 3;

/// The next vertex to decide, in a box whose rows are `0..=bottom`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) bottom: u32,
}

/// What becomes of an edge beyond the frontier, as the bits that edge 0 would have.
type Edge = u64;

const EMPTY: Edge = 0;
/// The upper end of an arc.
const OPEN: Edge = 1;
/// The lower end of an arc.
const CLOSE: Edge = 1 << 32;
const TAIL: Edge = OPEN | CLOSE;

/// The bits that say that the path has touched a side of the box.
pub(super) const TOP: u64 = OPEN << 31;
pub(super) const BOTTOM: u64 = CLOSE << 31;

/// Each [`Edge`] moved left by its number, and the sides that are touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Signature(pub(super) u64);

impl Signature {
    /// A bit for each edge that is a tail or opens an arc.
    #[inline(always)]
    pub(super) fn opens(self) -> u32 {
        (self.0 & !TOP) as u32
    }

    /// A bit for each edge that is a tail or closes an arc.
    #[inline(always)]
    pub(super) fn closes(self) -> u32 {
        ((self.0 & !BOTTOM) >> 32) as u32
    }

    /// A bit for each edge that the path takes.
    #[inline(always)]
    pub(super) fn occupied(self) -> u32 {
        self.opens() | self.closes()
    }

    /// The ends of the walk that are beyond the frontier.
    pub(super) fn tails(self) -> u32 {
        (self.opens() & self.closes()).count_ones()
    }

    #[inline(always)]
    pub(super) fn touches(self, sides: u64) -> bool {
        self.0 & sides == sides
    }

    /// Whether a step enters the vertex in `row`. If only one does, it counts as from the left.
    #[inline(always)]
    pub(super) fn enters(self, row: u32) -> bool {
        self.edge(row + 1) != EMPTY
    }

    /// Takes a step that enters the vertex on its way, or lets it end there.
    #[inline(always)]
    pub(super) fn pass_through(self, exits: &mut Exits<'_>) {
        let row = exits.site.row;
        let (edge, from) = (self.edge(row + 1), self.with(row, EMPTY).with(row + 1, EMPTY));
        // Two steps that enter together are the ends of one arc, which is thus finished.
        let is_alone = self.edge(row) == EMPTY;
        exits.take_if(is_alone, from, edge, EMPTY);
        exits.take_if(is_alone, from, EMPTY, edge);
        exits.take_if(!is_alone | (edge == TAIL), from, EMPTY, EMPTY);
    }

    /// Leads the path through a vertex that no step enters. Any arc or tail may go there that no
    /// arc shuts off from it. Detours that the state has no steps for are left out.
    #[inline(always)]
    pub(super) fn divert(self, kind: PathKind, exits: &mut Exits<'_>) {
        if self.occupied() == 0 {
            exits.take_if(kind == PathKind::Polygon, self, OPEN, CLOSE);
            for (right, down) in [(TAIL, TAIL), (TAIL, EMPTY), (EMPTY, TAIL)] {
                exits.take_if(kind == PathKind::Walk, self, right, down);
            }
            return;
        }
        let above = (1 << exits.site.row) - 1;
        // An arc around the vertex becomes one above it and one below it.
        let is_within = (self.opens() & above).count_ones() > (self.closes() & above).count_ones();
        exits.take_if(is_within, self, CLOSE, OPEN);
        self.divert_towards(BOTTOM, self.occupied() & above, exits);
        self.divert_towards(TOP, self.occupied() & !above, exits);
    }

    /// Diverts the pieces of `edges`, which have the vertex between them and `side`.
    #[inline(always)]
    fn divert_towards(self, side: u64, mut edges: u32, exits: &mut Exits<'_>) {
        // The ends of an arc, as seen from the vertex.
        let (near, far) = if side == BOTTOM { (CLOSE, OPEN) } else { (OPEN, CLOSE) };
        // Steps towards a side that the path has yet to touch may be no detour.
        let slack = u32::from(exits.state.most - exits.state.fewest);
        let slack = if self.touches(side) { slack } else { u32::MAX };
        let (row, mut depth) = (exits.site.row, 0);
        while edges != 0 {
            let at = if side == BOTTOM { edges.ilog2() } else { edges.trailing_zeros() };
            let distance = if side == BOTTOM { row - at } else { at - 1 - row };
            let edge = self.edge(at);
            if (distance > slack) | (depth == 0) & (edge == far) {
                return;
            }
            // The piece now starts with an arc from its edge to the vertex, and goes on from there.
            let turned = self.with(at, far);
            if (depth == 0) & (edge == TAIL) {
                for rest in [TAIL, EMPTY] {
                    exits.take_if(true, turned, near, rest);
                    exits.take_if(true, turned, rest, near);
                }
            }
            let is_in_reach = (depth == 0) & (edge == near) & (2 * distance <= slack);
            exits.take_if(is_in_reach, turned, near, near);
            depth += i32::from(edge == near) - i32::from(edge == far);
            edges ^= 1 << at;
        }
    }

    /// A finished column's signature as the start of the next. It has as many completions as its
    /// mirror image, so the lesser of the two stands for both.
    pub(super) fn next_column(self, bottom: u32) -> Self {
        let (sides, edges) = (self.0 & (TOP | BOTTOM), self.0 & !(TOP | BOTTOM));
        let moved = Self(edges << 1 | sides);
        let mirrored =
            Self(edges.reverse_bits() >> (LAST_ROW + 1 - bottom) | sides.rotate_left(32));
        std::cmp::min_by_key(moved, mirrored, |&it| (it.occupied(), it))
    }

    #[inline(always)]
    fn edge(self, at: u32) -> Edge {
        self.0 >> at & TAIL
    }

    #[inline(always)]
    fn with(self, at: u32, edge: Edge) -> Self {
        Self(self.0 & !(TAIL << at) | edge << at)
    }
}

/// A signature with its counts by length, which lie in a shard and never change. Most states
/// have one predecessor, so they share its counts and only raise `fewest`.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) signature: Signature,
    /// The place of the first count.
    pub(super) start: u32,
    /// The lengths that have a count. Those of any further ones are 0.
    pub(super) lengths: u8,
    /// Beside [walls](super::walls), whether an end of the walk has been taken as its start.
    pub(super) has_start: bool,
    /// The length that the first count is for.
    pub(super) fewest: u8,
    /// The greatest length that can still be completed.
    pub(super) most: u8,
}

impl State {
    /// The lengths that have a count and can still be completed.
    #[inline(always)]
    pub(super) fn live_lengths(&self) -> u8 {
        self.lengths.min(self.most - self.fewest + 1)
    }

    /// What tells it from other states. Beside walls no box has the last row, which leaves that row's bit free.
    #[inline(always)]
    pub(super) fn key(&self) -> Signature {
        Signature(self.signature.0 | u64::from(self.has_start) << (LAST_ROW + 1))
    }
}

/// Lists the successors of states at a vertex: one for each way out of it.
pub(super) struct Exits<'a> {
    pub(super) site: Site,
    /// The state at hand.
    pub(super) state: State,
    /// The first `len` are in use. An impossible one is written too, but not counted.
    pub(super) list: &'a mut [State],
    pub(super) len: usize,
}

impl Exits<'_> {
    /// Leaves the vertex by these edges, where the path can.
    #[inline(always)]
    fn take_if(&mut self, is_possible: bool, from: Signature, right: Edge, down: Edge) {
        let Site { row, bottom, .. } = self.site;
        let sides = if row == 0 { TOP } else { 0 } | if row == bottom { BOTTOM } else { 0 };
        // A lone step into the vertex below counts as from the left, so both ways make one state.
        let below = from.edge(row + 2);
        let down_at = row + 1 + u32::from(below == EMPTY);
        let fits = (row < bottom) & ((below == EMPTY) | (down == OPEN) & (below == CLOSE));
        let signature = Signature(from.0 | sides | right << row | down << down_at);
        let steps = u8::from(right != EMPTY) + u8::from(down != EMPTY);
        self.list[self.len] = State { signature, fewest: self.state.fewest + steps, ..self.state };
        self.len += usize::from(is_possible & ((down == EMPTY) | fits));
    }
}
