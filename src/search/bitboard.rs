//! Counting self-avoiding paths on at most 64 cells, with each set of cells in one word.

use super::count::ThreadCount;
use super::required::Required;
use super::space::{Space, members};
use crate::error::Result;
use crate::limits::tick;

/// With fewer cells than this left, a flood fill costs more than the dead ends that it finds.
const WORTH_A_FLOOD: usize = 10;

/// The ticks that one widening of a flood takes.
const FLOOD_TICKS: usize = 2;

pub(super) fn suits(space: &Space<'_>) -> bool {
    space.self_avoiding
        && space.graph.len() <= 64
        && space.rules.is_none()
        && space.quotas.is_none()
}

/// A space's graph as sets of bits, with a bit for each node.
pub(super) struct Bitboard<'s, 'a> {
    space: &'s Space<'a>,
    successors: [u64; 64],
    predecessors: [u64; 64],
    /// For each byte of a set and each value of it, the nodes with a step into those eight.
    into_bytes: Box<[[u64; 256]; 8]>,
    /// For each step whose direction is given, the successors in that direction.
    directed: Vec<Option<Box<[u64; 64]>>>,
    /// The nodes that stand on later cells than each.
    later: [u64; 64],
    /// For each number of steps taken, the nodes from which the path can finish in time.
    in_time: [u64; 65],
    /// For each number of waypoints met, those that are left.
    ahead: [u64; 66],
    required: u64,
    ends: u64,
}

/// A path so far, and the cells that are still to be tried after it.
#[derive(Clone, Copy, Default)]
struct Fork {
    untried: u64,
    free: u64,
    /// The required cells that have no way in and out again, unless they are entered next.
    stranded: u64,
    cells: u32,
    met: u32,
}

impl<'s, 'a> Bitboard<'s, 'a> {
    /// `None` unless it [`suits`] the space.
    pub(super) fn of(space: &'s Space<'a>) -> Option<Self> {
        if !suits(space) {
            return None;
        }
        let (graph, required) = (&space.graph, space.required.as_ref());
        let set = |test: &dyn Fn(u32) -> bool| bits_of(graph.nodes().filter(|&node| test(node)));
        let (mut successors, mut predecessors, mut later) = ([0; 64], [0; 64], [0; 64]);
        let rank = |node: u32| required.and_then(|required| required.rank(node));
        let ends = set(&|node| graph.is_end(node));
        for (from, to) in graph.steps().pairs().filter(|&(from, _)| ends != 1 << from) {
            // A step between two waypoints is of use only if they follow each other.
            if rank(from).zip(rank(to)).is_none_or(|(from, to)| from + 1 == to) {
                successors[from as usize] |= 1 << to;
                predecessors[to as usize] |= 1 << from;
            }
        }
        for node in graph.nodes().filter(|_| space.closed) {
            later[node as usize] = set(&|other| graph.pos(other) > graph.pos(node));
        }
        let mut into_bytes = Box::new([[0; 256]; 8]);
        for (table, into) in into_bytes.iter_mut().zip(predecessors.chunks(8)) {
            for (bit, into) in into.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | into);
            }
        }

        let (mut in_time, mut ahead, mut directed) = ([0; 65], [0; 66], Vec::new());
        for node in graph.nodes() {
            if let Some(latest) = space.lengths.limit().checked_sub(space.bound.to_end(node)) {
                in_time[latest.min(64) as usize] |= 1 << node;
            }
            if let Some(rank) = rank(node) {
                ahead[rank.min(65) as usize] |= 1 << node;
            }
        }
        for sets in [&mut in_time[..], &mut ahead] {
            (1..sets.len()).rev().for_each(|index| sets[index - 1] |= sets[index]);
        }
        if let Some(schedule) = &space.schedule {
            for (taken, in_time) in (0..=schedule.last()).zip(&mut in_time) {
                *in_time &= schedule.layer(taken)[0];
                let onward = |from: usize| {
                    let fits = |to: &u32| schedule.allows_step(graph, from as u32, *to, taken);
                    bits_of(members(successors[from]).filter(fits))
                };
                directed
                    .push(schedule.direction(taken).map(|_| Box::new(std::array::from_fn(onward))));
            }
        }
        Some(Self {
            space,
            successors,
            predecessors,
            into_bytes,
            directed,
            later,
            in_time,
            ahead,
            required: set(&|node| required.is_some_and(|required| required.contains(node))),
            ends,
        })
    }

    /// Counts the paths that begin with `prefix` and are longer.
    pub(super) fn count_longer(
        &self,
        prefix: &[u32],
        tally: &mut ThreadCount<'_, '_>,
    ) -> Result<()> {
        let needs_no_pruning =
            self.required == 0 && self.space.schedule.is_none() && !tally.wants_few();
        let unused = !bits_of(prefix.iter().copied());
        match *prefix {
            [.., last] if needs_no_pruning && !self.space.closed => {
                self.count_plain(last, prefix.len(), unused, self.ends, tally)
            }
            [first] if needs_no_pruning => {
                members(self.successors[first as usize] & self.later[first as usize])
                    .try_for_each(|second| self.count_longer(&[first, second], tally))
            }
            [first, second, ..] if needs_no_pruning => {
                let (last, free) = (prefix[prefix.len() - 1], unused & self.later[first as usize]);
                let ends = self.closing(first as usize, second as usize);
                self.count_plain(last, prefix.len(), free, ends, tally)
            }
            _ => self.count_pruned(prefix, tally),
        }
    }

    /// A cycle is listed from its least cell, and ends on a later neighbour than it begins with.
    fn closing(&self, first: usize, second: usize) -> u64 {
        self.successors[first] & self.later[second]
    }

    /// Counts the ways on from `head`, the last of `used` cells, through `free` to one of `ends`.
    /// Nothing else is required of them, and many are wanted.
    fn count_plain(
        &self,
        head: u32,
        used: usize,
        mut free: u64,
        ends: u64,
        tally: &mut ThreadCount<'_, '_>,
    ) -> Result<()> {
        const TICKS_BETWEEN_REPORTS: usize = 1 << 14;
        let (cells, least) = (self.space.graph.len(), self.space.lengths.min() as usize);
        // The forks on the way here: their untried cells, what was free, and the steps to those cells.
        let mut forks = [(0u64, 0u64, 0usize); 64];
        let (mut depth, mut by_steps, mut work) = (0, [0; 64], 0);
        let mut untried = self.successors[head as usize] & free & self.in_time[used];
        let mut steps = used;
        loop {
            if untried == 0 {
                if depth == 0 || work > TICKS_BETWEEN_REPORTS {
                    for (steps, paths) in by_steps.iter_mut().enumerate().skip(least) {
                        tally.add(steps, std::mem::take(paths))?;
                    }
                    tick(work)?;
                    if !tally.goes_on(std::mem::take(&mut work))? || depth == 0 {
                        return Ok(());
                    }
                }
                depth -= 1;
                (untried, free, steps) = forks[depth % 64];
            }
            let cell = untried.trailing_zeros() as usize % 64;
            untried &= untried - 1;
            forks[depth % 64] = (untried, free, steps);
            depth += usize::from(untried != 0);

            free &= !(1 << cell);
            by_steps[steps % 64] += ends >> cell & 1;
            (steps, work) = (steps + 1, work + 2);
            untried = if free & ends == 0 {
                0
            } else {
                self.successors[cell] & free & self.in_time[steps]
            };
            if cells - steps >= WORTH_A_FLOOD && has_several(untried) {
                free = self.flood(ends & free, free, free, &mut work);
                untried &= free;
                if least > steps && steps + (free.count_ones() as usize) <= least {
                    untried = 0;
                }
            }
        }
    }

    /// As [`count_longer`](Self::count_longer), with all the pruning that required cells allow.
    fn count_pruned(&self, prefix: &[u32], tally: &mut ThreadCount<'_, '_>) -> Result<()> {
        let space = self.space;
        let least = prefix.len().max(space.lengths.min() as usize);
        let given = |index: usize| prefix.get(index).map_or(u64::MAX, |node| 1 << node);
        let starts = bits_of(space.starts.iter().copied()) & self.in_time[0] & !self.ahead[1];
        let free = bits_of(space.graph.nodes());
        let mut at = Fork { untried: starts & given(0), free, ..Fork::default() };
        let (mut forks, mut depth) = ([Fork::default(); 64], 0);
        // The cells that have lost a way out since the last fork.
        let (mut touched, mut first, mut ends, mut work) = (0, 0, self.ends, 0);
        loop {
            if at.untried == 0 {
                tick(work)?;
                if !tally.goes_on(std::mem::take(&mut work))? || depth == 0 {
                    return Ok(());
                }
                depth -= 1;
                (at, touched) = (forks[depth % 64], 0);
            }
            let (cell, steps) = (at.untried.trailing_zeros() as usize % 64, at.cells as usize);
            at.untried &= at.untried - 1;
            forks[depth % 64] = at;
            depth += usize::from(at.untried != 0);

            at.free &= !(1 << cell);
            at.cells += 1;
            at.met += (self.ahead[0] >> cell & 1) as u32;
            (touched, work) = (touched | self.predecessors[cell], work + 5);
            match steps {
                0 if space.closed => {
                    (first, ends) = (cell, self.successors[cell]);
                    at.free &= self.later[cell];
                }
                1 if space.closed => ends = self.closing(first, cell),
                _ => {}
            }
            if at.free & self.required == 0 && ends >> cell & 1 == 1 && steps >= least {
                tally.add(steps, 1)?;
            }
            at.untried = self.exits(&mut at, cell, ends) & given(steps + 1);
            if has_several(at.untried) && space.graph.len() - steps > WORTH_A_FLOOD {
                at.untried &=
                    self.open_ways(&mut at, std::mem::take(&mut touched), ends, &mut work);
            }
        }
    }

    /// The cells that may follow `head`, judged by its neighbours. Notes those that it strands.
    #[inline]
    fn exits(&self, at: &mut Fork, head: usize, ends: u64) -> u64 {
        let (free, taken) = (at.free, at.cells as usize);
        let steps_left = |required: &Required| required.steps_left(head as u32, at.met);
        let fewest = taken as u64 - 1 + self.space.required.as_ref().map_or(0, steps_left);
        if free & ends == 0 || fewest > self.space.lengths.limit() {
            return 0;
        }
        let mut cut_off = 0;
        for node in
            members((self.successors[head] | self.predecessors[head]) & free & self.required)
        {
            let ins = self.predecessors[node as usize % 64] & free;
            let outs = self.successors[node as usize % 64] & free;
            at.stranded |= u64::from((ins == 0) | (outs == 0) | !has_several(ins | outs)) << node;
            cut_off |= u64::from(ins == 0) << node;
        }
        at.stranded &= free;
        // One stranded cell may be entered now, and one more may wait to be the last.
        let forced = cut_off | at.stranded & !ends;
        let choice = match (forced, has_several(at.stranded)) {
            _ if has_several(forced) || has_several(at.stranded & at.stranded.wrapping_sub(1)) => 0,
            (0, false) => free,
            (0, true) => at.stranded,
            _ => forced,
        };
        let onward = match self.directed.get(taken) {
            Some(Some(successors)) => successors[head],
            _ => self.successors[head],
        };
        onward & choice & self.in_time[taken] & !self.ahead[at.met as usize + 1]
    }

    /// Those of the untried cells that lead to the next waypoint and to an end, or none if a
    /// required cell is cut off. Drops the free cells that are.
    #[inline]
    fn open_ways(&self, at: &mut Fork, touched: u64, ends: u64, work: &mut usize) -> u64 {
        // A small flood mostly shows that the cells along the path's last steps still hang together.
        let (touched, one) = (touched & at.free, at.untried & at.untried.wrapping_neg());
        if touched & !self.flood(one, at.free, touched, work) != 0 {
            let live = self.flood(ends & at.free, at.free, at.free, work);
            let most_cells = u64::from(at.cells + live.count_ones());
            if at.free & !live & self.required != 0 || most_cells <= self.space.lengths.min() {
                return 0;
            }
            at.free = live;
        }
        let (ahead, later) = (self.ahead[at.met as usize], self.ahead[at.met as usize + 1]);
        if ahead == 0 {
            at.free
        } else {
            self.flood(ahead & !later, at.free & !later, at.untried, work)
        }
    }

    /// The cells of `free` from which one of `goals` can be reached within `free`. It may stop once
    /// it has all that are `wanted`.
    #[inline]
    fn flood(&self, goals: u64, free: u64, wanted: u64, work: &mut usize) -> u64 {
        let mut reached = goals;
        loop {
            let tables = self.into_bytes.iter().zip(reached.to_le_bytes());
            let wider =
                tables.fold(reached, |wider, (table, byte)| wider | table[byte as usize]) & free;
            *work += FLOOD_TICKS;
            if (wider == reached) | (wanted & !wider == 0) {
                return wider;
            }
            reached = wider;
        }
    }
}

fn bits_of(nodes: impl Iterator<Item = u32>) -> u64 {
    nodes.fold(0, |set, node| set | 1 << node)
}

#[inline]
fn has_several(set: u64) -> bool {
    set & set.wrapping_sub(1) != 0
}
