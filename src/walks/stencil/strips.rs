//! Any graph of walks as a stencil.
//!
//! The nodes that share a line of the board and a state of the automata make a strip, in which each
//! has the place of its cell. The strips lie end to end, line by line:
//!
//! ```text
//! line 0, state 0 │ line 0, state 1 │ line 1, state 0 │ line 1, state 1 │ …
//! ```
//!
//! However the rules were stated, most steps into a strip then come from a few distances, and each
//! distance is a diagonal. The other steps, across a seam or onto a waypoint, are single terms. An
//! entry with no node always holds zero, so a diagonal needs no gate for walls and edges.

use std::ops::Range;

use super::arrangement::{Arrangement, Kind, Load, MOST_TERMS};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::kernels::{ALIGNMENT, BLOCK, Diagonal, Single, Stencil, Strip};
use crate::limits::{Buffer, Interner, tick};
use crate::problem::Problem;

/// The empty entries after a strip's last node. They catch short moves that leave the board.
const GAP: usize = 2;

/// With more entries than this for each node, vectors gain nothing.
const SPARSEST: usize = 64;

const UNALIGNED: Decline = Decline::Board("states that neighbouring cells share");

pub(super) struct Strips<'p> {
    graph: &'p Graph,
    /// The entries of each strip.
    strips: Buffer<Range<usize>>,
    /// The strip that each [`ALIGNMENT`] entries belong to.
    owners: Buffer<u32>,
    /// The entry of each node.
    entries: Buffer<u32>,
    /// Flags the entries that have a node.
    open: Buffer<i8>,
}

/// The steps into one strip that come from one distance.
#[derive(Clone, Copy)]
struct Bundle {
    strip: usize,
    shift: isize,
    steps: usize,
}

impl<'p> Strips<'p> {
    /// A single term costs as much as so many lanes of a diagonal, with counts and with weights.
    const COUNTED_LANES: usize = 16;
    pub(super) const WEIGHTED_LANES: usize = 4;

    pub(super) fn of(problem: &Problem<'_>, graph: &'p Graph) -> Result<Self> {
        // Each line and state, with the places of its first and last node.
        let (mut names, mut extents) = (Interner::new(), Buffer::new());
        let mut entries = Buffer::with_capacity(graph.len())?;
        for node in graph.nodes() {
            tick(4)?;
            let (line, place) = locate(problem, graph.pos(node));
            let (name, is_new) = names.intern((line, graph.state(node).unwrap_or(0)))?;
            if is_new {
                extents.push((place, place))?;
            }
            let (first, last) = &mut extents[name as usize];
            (*first, *last) = (place.min(*first), place.max(*last));
            entries.push(name)?;
        }

        let mut order = Buffer::collect(0..extents.len())?;
        order.sort_unstable_by_key(|&name| names.keys()[name]);
        let most = graph.len().saturating_mul(SPARSEST).min(i32::MAX as usize / 2);
        let (mut strips, mut len) = (Buffer::with_capacity(order.len())?, 0);
        // For each name, the entry that place 0 would have. It may have wrapped around.
        let mut origins = Buffer::filled(order.len(), 0usize)?;
        for &name in order.iter() {
            let (first, last) = extents[name];
            let first = first - first % ALIGNMENT;
            if last - first >= most.saturating_sub(len) {
                return Err(UNALIGNED.into());
            }
            let end = (len + (last - first) + 1 + GAP).next_multiple_of(ALIGNMENT);
            strips.push(len..end)?;
            (origins[name], len) = (len.wrapping_sub(first), end);
        }
        let padded = len.next_multiple_of(BLOCK);
        strips.push(len..padded)?;

        let mut open = Buffer::filled(padded, 0)?;
        for (node, entry) in graph.nodes().zip(entries.iter_mut()) {
            tick(2)?;
            let at = origins[*entry as usize].wrapping_add(locate(problem, graph.pos(node)).1);
            if std::mem::replace(&mut open[at], -1) != 0 {
                return Err(UNALIGNED.into());
            }
            *entry = at as u32;
        }
        let owned = |(strip, index): (&Range<usize>, u32)| {
            std::iter::repeat_n(index, strip.len() / ALIGNMENT)
        };
        let owners = Buffer::collect(strips.iter().zip(0..).flat_map(owned))?;
        Ok(Self { graph, strips, owners, entries, open })
    }

    /// The stencil in which each diagonal has a gate, and for each of the graph's steps its place
    /// among the gates. A diagonal must have a step for every so many `lanes`.
    pub(super) fn gated(&self, backward: bool, lanes: usize) -> Result<(Stencil, Buffer<u32>)> {
        let (bundles, mut places) = self.bundles(self.graph.nodes(), backward)?;
        let is_full = |bundle: Bundle| bundle.steps * lanes >= self.strips[bundle.strip].len();
        let full = (0..bundles.len()).filter(|&index| is_full(bundles[index]));
        let mut full = Buffer::collect(full)?;
        full.sort_unstable_by_key(|&index| (bundles[index].strip, bundles[index].shift));

        let (mut strips, mut diagonals) = (Buffer::new(), Buffer::new());
        let mut gate_of = Buffer::filled(bundles.len(), None)?;
        let (mut full, mut gates) = (full.iter().peekable(), 0);
        for (strip, entries) in self.strips.iter().cloned().enumerate() {
            let first = diagonals.len();
            while let Some(&index) = full.next_if(|&&index| bundles[index].strip == strip) {
                diagonals.push(Diagonal { shift: bundles[index].shift, gate: gates })?;
                gate_of[index] = Some(gates);
                gates += entries.len();
            }
            strips.push(Strip { entries, diagonals: first..diagonals.len(), whole: 0 })?;
        }

        let (mut gates, mut singles) = (Buffer::filled(gates, 0)?, Buffer::new());
        let mut degrees = Buffer::filled(self.open.len(), 0)?;
        for (step, place) in self.graph.steps().pairs().zip(places.iter_mut()) {
            tick(2)?;
            let ((from, to), index) = (self.ends(step, backward), *place as usize);
            degrees[to as usize] += 1u32;
            if let Some(gate) = gate_of[index] {
                let gate = gate + to as usize - self.strips[bundles[index].strip].start;
                *place = Buffer::<i8>::number(gate)?;
                gates[gate] = -1;
            } else {
                *place = Buffer::<i8>::number(gates.len())?;
                gates.push(-1)?;
                singles.push(Single { to, from, gate: *place })?;
            }
        }
        singles.sort_unstable_by_key(|single| single.to);
        let reach = bundles.iter().map(|bundle| bundle.shift.unsigned_abs()).max().unwrap_or(0);
        let degree = degrees.iter().max().map_or(0, |&degree| degree as usize);
        Ok((Stencil { strips, diagonals, singles, gates, reach, degree }, places))
    }

    /// The bundles of the steps from some nodes, and the number of each step's bundle.
    fn bundles(
        &self,
        nodes: impl Iterator<Item = u32>,
        backward: bool,
    ) -> Result<(Buffer<Bundle>, Buffer<u32>)> {
        let (mut names, mut bundles) = (Interner::new(), Buffer::<Bundle>::new());
        let mut numbers = Buffer::new();
        for node in nodes {
            for &next in self.graph.successors(node) {
                tick(2)?;
                let (from, to) = self.ends((node, next), backward);
                let (strip, shift) = (self.owner(to), from as i32 - to as i32);
                let (number, is_new) = names.intern((strip, shift))?;
                if is_new {
                    let (strip, shift) = (strip as usize, shift as isize);
                    bundles.push(Bundle { strip, shift, steps: 0 })?;
                }
                bundles[number as usize].steps += 1;
                numbers.push(number)?;
            }
        }
        Ok((bundles, numbers))
    }

    /// The entry that a step takes a term from, and the one that it adds to.
    #[inline]
    fn ends(&self, (from, to): (u32, u32), backward: bool) -> (u32, u32) {
        let (from, to) = (self.entries[from as usize], self.entries[to as usize]);
        if backward { (to, from) } else { (from, to) }
    }

    #[inline]
    fn owner(&self, entry: u32) -> u32 {
        self.owners[entry as usize / ALIGNMENT]
    }

    /// Whether a gate passes every term that joins two nodes, and so may be left out.
    pub(super) fn is_idle(&self, gate: &[i8], strip: &Range<usize>, shift: isize) -> bool {
        let skipped = (-shift - strip.start as isize).clamp(0, strip.len() as isize) as usize;
        let sources = self.open.get((strip.start + skipped).wrapping_add_signed(shift)..);
        let lanes = gate[skipped..].iter().zip(&self.open[strip.clone()][skipped..]);
        let blocked = lanes.zip(sources.unwrap_or_default());
        blocked.fold(0, |any, ((gate, to), from)| any | !gate & to & from) == 0
    }

    /// The entry of a node, and its strip.
    pub(super) fn place(&self, node: u32) -> (usize, usize) {
        let entry = self.entries[node as usize];
        (entry as usize, self.owner(entry) as usize)
    }

    /// Its size, if so many `words` are looked at in each step.
    pub(super) fn load(&self, words: usize) -> Result<Load> {
        /// The steps from about so many strips stand for all.
        const SAMPLE: usize = 32;
        let every = (self.strips.len() / SAMPLE) as u32 | 1;
        let is_sampled =
            |&node: &u32| self.owner(self.entries[node as usize]).is_multiple_of(every);
        let (bundles, sampled) = self.bundles(self.graph.nodes().filter(is_sampled), false)?;
        let (mut terms, mut singles) = (0.0, 0.0);
        for bundle in bundles.iter() {
            // A diagonal that is nearly full seldom needs its gate. Each has a cost of its own too.
            match self.strips[bundle.strip].len() {
                len if bundle.steps * 2 >= len => terms += (len + 2 * ALIGNMENT) as f64,
                len if bundle.steps * Self::COUNTED_LANES >= len => {
                    terms += (2 * len + 2 * ALIGNMENT) as f64;
                }
                _ => singles += bundle.steps as f64,
            }
        }
        let (nodes, steps) = (self.graph.len() as f64, self.graph.steps().items().len() as f64);
        let (entries, scale) = (self.open.len() as f64, steps / sampled.len().max(1) as f64);
        let (terms, singles) = (terms * scale, singles * scale);
        Ok(Load {
            entries,
            open: nodes,
            terms,
            singles,
            degree: steps / nodes,
            setup: (
                25.0 * nodes + 12.0 * steps + 40.0 * singles,
                7.0 * entries + 4.0 * steps + terms / 2.0 + 12.0 * singles,
            ),
            letters: 8.0 * nodes * words as f64,
        })
    }
}

/// A cell's line, and its place in that.
///
/// Lines are rows, unless those are too short for vectors. Where they make a ring, they are taken
/// from its two ends in turn, so that neighbours stay near each other.
#[inline]
fn locate(problem: &Problem<'_>, pos: Pos) -> (usize, usize) {
    let (window, terrain) = (problem.window(), problem.terrain());
    let (row, col) = (pos.row - window.rows.start, pos.col - window.cols.start);
    let (line, place, lines, wraps) = match window.width() < BLOCK.min(window.height() / 2) {
        false => (row, col, window.height(), terrain.wraps[0]),
        true => (col, row, window.width(), terrain.wraps[1]),
    };
    let from_end = lines - 1 - line;
    (if wraps { 2 * line.min(from_end) + usize::from(from_end < line) } else { line }, place)
}

impl Arrangement for Strips<'_> {
    fn stencil(&self, backward: bool) -> Result<Stencil> {
        let (mut stencil, _) = self.gated(backward, Self::COUNTED_LANES)?;
        if stencil.degree > MOST_TERMS {
            return Err(Decline::Moves("fewer moves").into());
        }
        for strip in stencil.strips.iter_mut() {
            let diagonals = &mut stencil.diagonals[strip.diagonals.clone()];
            for index in 0..diagonals.len() {
                tick(1 + strip.entries.len() / BLOCK)?;
                let Diagonal { shift, gate } = diagonals[index];
                if self.is_idle(&stencil.gates[gate..], &strip.entries, shift) {
                    diagonals.swap(strip.whole, index);
                    strip.whole += 1;
                }
            }
        }
        Ok(stencil)
    }

    fn flags(&self, kind: Kind, retain: &dyn Fn(Pos, &mut [bool])) -> Result<Buffer<i8>> {
        let mut flags = Buffer::filled(self.open.len(), 0)?;
        self.each(kind, &mut |pos, entry| {
            let mut flag = [true];
            retain(pos, &mut flag);
            flags[entry] = -i8::from(flag[0]);
            Ok(())
        })?;
        Ok(flags)
    }

    fn each(&self, kind: Kind, visit: &mut dyn FnMut(Pos, usize) -> Result<()>) -> Result<()> {
        let visit = |node| {
            tick(2)?;
            visit(self.graph.pos(node), self.entries[node as usize] as usize)
        };
        match kind {
            Kind::Open => self.graph.nodes().try_for_each(visit),
            Kind::Starts => self.graph.starts().iter().copied().try_for_each(visit),
            Kind::Ends => self.graph.end_nodes().try_for_each(visit),
        }
    }

    fn nodes(&self) -> Option<(&Graph, &[u32])> {
        Some((self.graph, &self.entries))
    }
}
