//! Counting self-avoiding paths on at most 64 nodes, with each set of nodes in one word.
//!
//! It makes the propagators' deductions from their [`Masks`], and a flood fill is so cheap here that
//! it runs at nearly every fork. It is a loop of its own because the walker takes 4 to 18 times as
//! long on Zip puzzles, on CSES 1625 and on all the paths of a 6×6 board.

use std::sync::Arc;

use super::propagators::{Masks, bits_of};
use super::space::Space;
use super::tally::Tally;
use crate::batch::members;
use crate::error::Result;
use crate::limits::tick;

/// With no more nodes than this left, a flood fill costs more than the dead ends that it finds.
const TOO_FEW_TO_FLOOD: usize = 10;

/// The length of a turn.
const TICKS: usize = 1 << 12;

pub(super) struct Bitboard {
    space: Arc<Space>,
    masks: Masks,
    predecessors: [u64; 64],
    /// For each byte of a set and each value of it, the nodes with a step into those eight.
    into_bytes: Box<[[u64; 256]; 8]>,
    /// For cycles, the nodes that stand on later cells than each.
    later: [u64; 64],
    /// The ends. Those of a cycle depend on its first two nodes.
    ends: u64,
    first: usize,
    /// The forks of the path so far that have nodes left to try.
    forks: [Fork; 64],
    depth: usize,
    /// Whether there is more to check than self-avoidance, the ends and the length.
    has_rules: bool,
}

/// A path so far, and the nodes that are still to be tried after it.
#[derive(Clone, Copy, Default)]
struct Fork {
    untried: u64,
    free: u64,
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
        let mut into_bytes = Box::new([[0; 256]; 8]);
        for (table, into) in into_bytes.iter_mut().zip(predecessors.chunks(8)) {
            for (bit, into) in into.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | into);
            }
        }
        Box::new(Self {
            space: Arc::clone(space),
            masks,
            predecessors,
            into_bytes,
            later,
            ends: bits_of(graph.end_nodes()),
            first: 0,
            forks: [Fork::default(); 64],
            depth: 0,
            has_rules: true,
        })
    }

    /// Begins again, to count the paths that begin with `prefix` and are longer.
    pub(super) fn start_from(&mut self, prefix: &[u32]) {
        let Self { space, masks, .. } = self;
        self.has_rules = masks.required != 0
            || masks.directed.iter().any(Option::is_some)
            || space.closed && prefix.len() < 2;
        let untried = bits_of(space.starts.iter().copied()) & masks.in_time[0] & !masks.ahead[1];
        let mut at = Fork { untried, free: bits_of(space.graph.nodes()), ..Fork::default() };
        for &node in prefix {
            at.untried &= 1 << node;
            if at.untried != 0 {
                self.enter::<true>(&mut at, node as usize);
            }
        }
        (self.forks[0], self.depth) = (at, usize::from(at.untried != 0));
    }

    /// Counts for a short while, or until `wanted` paths are found. Says whether any may be left.
    pub(super) fn turn(&mut self, tally: &mut Tally, wanted: u64) -> Result<bool> {
        let (mut counts, least) = ([0; 64], self.space.lengths.min() as usize);
        let work = match self.has_rules || wanted < TICKS as u64 {
            true => self.search::<true>(&mut counts, wanted),
            false => self.search::<false>(&mut counts, wanted),
        };
        for (steps, &paths) in counts.iter().enumerate().skip(least).filter(|it| *it.1 > 0) {
            tally.add(steps, paths)?;
        }
        tick(work).map(|()| self.depth > 0)
    }

    /// Adds to the `counts` by steps, and gives the ticks that it took. Without `RULES` it also
    /// counts paths that are too short, and ignores `wanted`, which makes it 1.5 to 2 times as fast.
    #[inline(never)]
    fn search<const RULES: bool>(&mut self, counts: &mut [u64; 64], wanted: u64) -> usize {
        let (nodes, least) = (self.space.graph.len(), self.space.lengths.min());
        let (mut depth, mut work, mut found) = (self.depth, 0, 0);
        while depth > 0 && work < TICKS && (!RULES || found < wanted) {
            depth -= 1;
            // The nodes that have lost a way out since the last flood.
            let (mut at, mut touched) = (self.forks[depth % 64], 0);
            while at.untried != 0 {
                let (node, steps) = (at.untried.trailing_zeros() as usize % 64, at.len as usize);
                at.untried &= at.untried - 1;
                self.forks[depth % 64] = at;
                depth += usize::from(at.untried != 0);

                self.enter::<RULES>(&mut at, node);
                let fits = (at.free & self.masks.required == 0) & (steps as u64 >= least);
                let paths = self.ends >> node & u64::from(!RULES || fits);
                counts[steps % 64] += paths;
                (found, work) = (found + paths, work + if RULES { 5 } else { 2 });
                touched |= self.predecessors[node];
                if has_several(at.untried) && nodes - steps > TOO_FEW_TO_FLOOD {
                    self.drop_cut_off::<RULES>(&mut at, std::mem::take(&mut touched), &mut work);
                }
            }
        }
        self.depth = depth;
        work
    }

    /// Extends the path by `head`, and finds the nodes that may follow.
    #[inline(always)]
    fn enter<const RULES: bool>(&mut self, at: &mut Fork, head: usize) {
        let masks = &self.masks;
        (at.free, at.len) = (at.free & !(1 << head), at.len + 1);
        // A cycle is listed from its least cell, and ends beside it. One way round, that is on a later cell
        // than its second.
        if RULES && at.len <= 2 && self.space.closed {
            if at.len == 1 {
                (at.free, self.first) = (self.later[head], head);
            }
            let ends = if self.space.both_ways { at.free } else { self.later[head] };
            self.ends = self.predecessors[self.first] & ends;
        }
        let onward = masks.successors[head] & at.free & masks.in_time[at.len as usize];
        at.untried = if at.free & self.ends == 0 { 0 } else { onward };
        if RULES && at.untried != 0 {
            at.met += (masks.ahead[0] >> head & 1) as u32;
            at.untried &= self.allowed_after(at, head);
        }
    }

    /// The nodes that the rules allow after `head`. Notes the dead ends beside it.
    #[inline(always)]
    fn allowed_after(&self, at: &mut Fork, head: usize) -> u64 {
        let (masks, free, met) = (&self.masks, at.free, at.met as usize);
        let steps_left = masks.distances.get(met).map_or(0, |table| table[head]);
        if u64::from(at.len - 1) + u64::from(steps_left) > self.space.lengths.limit() {
            return 0;
        }
        let (beside, mut cut_off) = (masks.successors[head] | self.predecessors[head], 0);
        for node in members(beside & free & masks.required) {
            let (ins, outs) = (self.predecessors[node] & free, masks.successors[node] & free);
            at.dead_ends |= u64::from((ins == 0) | (outs == 0) | !has_several(ins | outs)) << node;
            cut_off |= u64::from(ins == 0) << node;
        }
        at.dead_ends &= free;
        // One dead end may be entered now, and one more may wait to be the last node.
        let forced = cut_off | at.dead_ends & !self.ends;
        let are_too_many = has_several(at.dead_ends & at.dead_ends.wrapping_sub(1));
        let choice = match (forced, has_several(at.dead_ends)) {
            _ if are_too_many || has_several(forced) => 0,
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
            let live = self.flood(self.ends & at.free, at.free, at.free, work);
            let least = self.space.lengths.min();
            let is_short = least > at.len.into() && u64::from(at.len + live.count_ones()) <= least;
            let is_cut = RULES && at.free & !live & self.masks.required != 0;
            at.free = if is_short || is_cut { 0 } else { live };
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
