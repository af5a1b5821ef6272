//! Counting self-avoiding paths on at most 64 nodes, with each set of nodes in one word.
//!
//! It makes the propagators' deductions from their [`Masks`], and a flood fill is so cheap here that
//! it runs at most forks.

use std::sync::Arc;

use super::propagators::{Masks, bits_of, members};
use super::space::Space;
use super::tally::Tally;
use crate::error::Result;
use crate::limits::tick;

/// With no more nodes than this left, a flood fill costs more than the dead ends that it finds.
const TOO_FEW_TO_FLOOD: usize = 10;

pub(super) struct Bitboard {
    board: Board,
    /// The forks of the path so far that have nodes left to try.
    forks: [Fork; 64],
    depth: usize,
}

/// What stays the same throughout a search.
struct Board {
    space: Arc<Space>,
    masks: Masks,
    predecessors: [u64; 64],
    /// For each byte of a set and each value of it, the nodes with a step into those eight.
    into_bytes: [[u64; 256]; 8],
    /// For cycles, the nodes that stand on later cells than each.
    later: [u64; 64],
}

/// A path so far, and the nodes that are still to be tried after it.
#[derive(Clone, Copy, Default)]
struct Fork {
    untried: u64,
    free: u64,
    ends: u64,
    /// The required nodes that have no way in and out again, unless they are entered next.
    dead_ends: u64,
    len: u32,
    /// The number of waypoints met.
    met: u32,
}

impl Bitboard {
    pub(super) fn new(space: &Arc<Space>, masks: Masks) -> Box<Self> {
        let (graph, mut predecessors, mut later) = (&space.graph, [0; 64], [0; 64]);
        for node in graph.nodes() {
            members(masks.successors[node as usize]).for_each(|to| predecessors[to] |= 1 << node);
            let others = graph.nodes().take_while(|_| space.closed);
            later[node as usize] = bits_of(others.filter(|&it| graph.pos(it) > graph.pos(node)));
        }
        let into_bytes = [[0; 256]; 8];
        let board = Board { space: Arc::clone(space), masks, predecessors, into_bytes, later };
        let mut this = Box::new(Self { board, forks: [Fork::default(); 64], depth: 0 });
        for (table, into) in this.board.into_bytes.iter_mut().zip(predecessors.chunks(8)) {
            for (bit, into) in into.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | into);
            }
        }
        this
    }

    /// Begins again, to count the paths that begin with `prefix` and are longer.
    pub(super) fn start_from(&mut self, prefix: &[u32]) {
        let Board { space, masks, .. } = &self.board;
        let mut at = Fork {
            untried: bits_of(space.starts.iter().copied()) & masks.in_time[0] & !masks.ahead[1],
            free: bits_of(space.graph.nodes()),
            ends: bits_of(space.graph.end_nodes()),
            ..Fork::default()
        };
        for &node in prefix {
            at.untried &= 1 << node;
            if at.untried != 0 {
                self.board.enter::<true>(&mut at, node as usize);
            }
        }
        (self.forks[0], self.depth) = (at, usize::from(at.untried != 0));
    }

    /// Counts for a short while, or until `wanted` paths are found. Says whether any may be left.
    pub(super) fn turn(&mut self, tally: &mut Tally, wanted: u64) -> Result<bool> {
        let Masks { required, directed, .. } = &self.board.masks;
        let mut counts = [0; 64];
        let work = match *required != 0 || directed.iter().any(Option::is_some) {
            true => self.search::<true>(&mut counts, wanted),
            false => self.search::<false>(&mut counts, wanted),
        };
        for (steps, &paths) in counts.iter().enumerate().filter(|(_, paths)| **paths > 0) {
            tally.add(steps, paths)?;
        }
        tick(work).map(|()| self.depth > 0)
    }

    /// Adds to the `counts` by steps, and gives the ticks that it took. Without `RULES`, no node is
    /// required and no direction given.
    fn search<const RULES: bool>(&mut self, counts: &mut [u64; 64], wanted: u64) -> usize {
        const TICKS: usize = 1 << 12;
        let (board, mut depth) = (&self.board, self.depth);
        let (nodes, least) = (board.space.graph.len(), board.space.lengths.min());
        let (mut work, mut found) = (0, 0);
        while depth > 0 && work < TICKS && found < wanted {
            depth -= 1;
            // The nodes that have lost a way out since the last flood.
            let (mut at, mut touched) = (self.forks[depth % 64], 0);
            while at.untried != 0 {
                let (node, steps) = (at.untried.trailing_zeros() as usize % 64, at.len as usize);
                at.untried &= at.untried - 1;
                self.forks[depth % 64] = at;
                depth += usize::from(at.untried != 0);

                board.enter::<RULES>(&mut at, node);
                let has_all = !RULES || at.free & board.masks.required == 0;
                let paths = at.ends >> node & u64::from(has_all & (steps as u64 >= least));
                counts[steps % 64] += paths;
                (found, work) = (found + paths, work + if RULES { 5 } else { 2 });
                touched |= board.predecessors[node];
                if has_several(at.untried) && nodes - steps > TOO_FEW_TO_FLOOD {
                    board.drop_cut_off::<RULES>(&mut at, std::mem::take(&mut touched), &mut work);
                }
            }
        }
        self.depth = depth;
        work
    }
}

impl Board {
    /// Extends the path by `head`, and finds the nodes that may follow.
    #[inline(always)]
    fn enter<const RULES: bool>(&self, at: &mut Fork, head: usize) {
        let masks = &self.masks;
        (at.free, at.len) = (at.free & !(1 << head), at.len + 1);
        // A cycle is listed from its least cell, and ends beside it on a later cell than its second.
        if at.len <= 2 && self.space.closed {
            if at.len == 1 {
                (at.free, at.ends) = (self.later[head], masks.successors[head]);
            }
            at.ends &= self.later[head];
        }
        let onward = masks.successors[head] & at.free & masks.in_time[at.len as usize];
        at.untried = if at.free & at.ends == 0 { 0 } else { onward };
        if RULES && at.untried != 0 {
            at.met += (masks.ahead[0] >> head & 1) as u32;
            at.untried &= self.allowed_after(at, head);
        }
    }

    /// The nodes that the rules allow after `head`. Notes the dead ends beside it.
    #[inline(always)]
    fn allowed_after(&self, at: &mut Fork, head: usize) -> u64 {
        let (masks, free, met) = (&self.masks, at.free, at.met as usize);
        let steps_left = masks.distances.get(met * self.space.graph.len() + head);
        if steps_left
            .is_some_and(|&it| u64::from(at.len - 1) + u64::from(it) > self.space.lengths.limit())
        {
            return 0;
        }
        let mut cut_off = 0;
        for node in
            members((masks.successors[head] | self.predecessors[head]) & free & masks.required)
        {
            let (ins, outs) = (self.predecessors[node] & free, masks.successors[node] & free);
            at.dead_ends |= u64::from((ins == 0) | (outs == 0) | !has_several(ins | outs)) << node;
            cut_off |= u64::from(ins == 0) << node;
        }
        at.dead_ends &= free;
        // One dead end may be entered now, and one more may wait to be the last node.
        let forced = cut_off | at.dead_ends & !at.ends;
        let choice = match (forced, has_several(at.dead_ends)) {
            _ if has_several(forced)
                || has_several(at.dead_ends & at.dead_ends.wrapping_sub(1)) =>
            {
                0
            }
            (0, false) => free,
            (0, true) => at.dead_ends,
            _ => forced,
        };
        let directed = masks.directed[at.len as usize].as_ref().map_or(free, |it| it[head]);
        choice & directed & !masks.ahead[met + 1]
    }

    /// Drops the free nodes that lead to no end, and the untried ones that do not lead to the next
    /// waypoint. If too few are left, or a required one is cut off, it drops all.
    #[inline(always)]
    fn drop_cut_off<const RULES: bool>(&self, at: &mut Fork, touched: u64, work: &mut usize) {
        // A small flood mostly shows that the nodes along the path's last steps still hang together.
        let (touched, one) = (touched & at.free, at.untried & at.untried.wrapping_neg());
        if !RULES || touched & !self.flood(one, at.free, touched, work) != 0 {
            let live = self.flood(at.ends & at.free, at.free, at.free, work);
            let least = self.space.lengths.min();
            let is_short = least > at.len.into() && u64::from(at.len + live.count_ones()) <= least;
            at.free = if is_short || at.free & !live & self.masks.required != 0 { 0 } else { live };
            at.untried &= at.free;
        }
        let [ahead, later] = [0, 1].map(|more| self.masks.ahead[at.met as usize + more]);
        if RULES && ahead != 0 && at.untried != 0 {
            at.untried &= self.flood(ahead & !later, at.free & !later, at.untried, work);
        }
    }

    /// The nodes of `free` from which one of `goals` can be reached within `free`. It may stop once
    /// it has all that are `wanted`.
    #[inline(always)]
    fn flood(&self, goals: u64, free: u64, wanted: u64, work: &mut usize) -> u64 {
        let mut reached = goals;
        loop {
            let tables = self.into_bytes.iter().zip(reached.to_le_bytes());
            let wider =
                tables.fold(reached, |all, (table, byte)| all | table[byte as usize]) & free;
            *work += 2;
            if (wider == reached) | (wanted & !wider == 0) {
                return wider;
            }
            reached = wider;
        }
    }
}

#[inline]
fn has_several(set: u64) -> bool {
    set & set.wrapping_sub(1) != 0
}
