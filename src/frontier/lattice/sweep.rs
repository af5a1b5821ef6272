//! Moves the frontier along a box: by columns, each by bands of rows, each by vertices.

use std::array::from_fn;
use std::mem::{swap, take};

use fearless_simd::Level;
use num_bigint::BigUint;

use super::pruning::{LANES, steps_needed};
use super::signature::{BOTTOM, Exits, PathKind, Site, State, TOP};
use super::states::{Shard, Shards};
use super::walls::Walls;
use crate::error::Result;
use crate::frontier::table::StateTable;
use crate::limits::{self, Buffer, tick};
use crate::numbers::from_words;

/// Taller bands deal the states out less often, but split them into fewer shards.
const BAND_ROWS: u32 = 7;

/// The states whose successors are gathered before any of those is judged.
const BATCH: usize = 64;

/// The most successors of a state: four for each tail, and one for each arc.
const MOST_SUCCESSORS: usize = 2 * 4 + u32::BITS as usize / 2;
/// Of those, so many end the walk at the vertex.
const MOST_ENDINGS: usize = 2 * 2;

/// The work of taking a state past a vertex, in the ticks of a budget.
const TICKS: usize = 64;

/// Finished paths: pairs of a length and a count, which add up.
type Finished = Vec<(usize, BigUint)>;

/// Counts the paths, up to translation and with no direction, that fill out boxes.
#[derive(Clone, Copy)]
pub(super) struct BoxSweep {
    pub(super) kind: PathKind,
    pub(super) most_steps: u8,
    pub(super) walls: Walls,
    /// The words in a count.
    pub(super) precision: usize,
    simd: Level,
}

impl BoxSweep {
    pub(super) fn new(kind: PathKind, most_steps: u8) -> Self {
        // There are fewer than `3^steps` paths. A count of partial paths matters only if they can be
        // completed, and then it is no greater.
        let precision = (f64::from(most_steps) * 3f64.log2()) as usize / 64 + 1;
        Self { kind, most_steps, walls: Walls::NONE, precision, simd: Level::new() }
    }

    /// Adds to `totals`, by length, the paths whose boxes have a shorter side of `bottom` steps.
    pub(super) fn add_boxes(&self, bottom: u32, totals: &mut [BigUint]) -> Result<()> {
        let bands = (bottom + 1).div_ceil(BAND_ROWS);
        let rows = |band: u32| band * (bottom + 1) / bands..(band + 1) * (bottom + 1) / bands;
        let (first, empty) = (Shards::new(rows(0), &[]), State::default());
        first.push(
            State { most: self.most_steps, lengths: 1, ..empty },
            &[1, 0, 0][..self.precision],
        )?;

        let (mut shards, mut crossed) = (first.into_filled(), 0);
        while !shards.is_empty() {
            let (column, band) = (crossed / bands, crossed % bands);
            let next = Shards::new(rows((band + 1) % bands), &shards);
            let site = Site { row: rows(band).start, column, bottom };
            let found = limits::map(shards, |it| self.cross(it, site, rows(band).end, &next))?;
            found.into_iter().flatten().for_each(|(steps, count)| totals[steps] += count);
            (shards, crossed) = (next.into_filled(), crossed + 1);
        }
        Ok(())
    }

    /// Takes the states of one shard from `site` down to the row `end`.
    fn cross(&self, mut shard: Shard, site: Site, end: u32, next: &Shards) -> Result<Finished> {
        let (mut layer, mut table) = (take(&mut shard.states), StateTable::default());
        table.reset(layer.len())?;
        shard.merge(&layer, &mut table, self.precision)?;
        tick(TICKS / 4 * layer.len())?;

        let mut successors = Buffer::filled(
            BATCH * (MOST_SUCCESSORS + Walls::WAYS * MOST_ENDINGS) + LANES,
            State::default(),
        )?;
        let mut finished = Vec::new();
        for site in (site.row..end).map(|row| Site { row, ..site }) {
            swap(&mut layer, &mut shard.states);
            shard.states.clear();
            table.reset(layer.len())?;
            for batch in layer.chunks(BATCH) {
                tick(TICKS * batch.len())?;
                // Here and below, a choice that a CPU could not predict takes no branch: the item is
                // always written to the end of its list, and then counted or not.
                let ([mut entered, mut idle], mut count) = ([[State::default(); BATCH]; 2], 0);
                for (seen, &state) in batch.iter().enumerate() {
                    (entered[count], idle[seen - count]) = (state, state);
                    count += usize::from(state.signature.enters(site.row));
                }
                let (entered, idle) = (&entered[..count], &idle[..batch.len() - count]);
                let len = self.gather(entered, idle, site, &mut successors);
                let finish = |state: &State| self.finish(state, site, &shard, &mut finished);
                let kept = self.prune(&mut successors, len, site, finish);
                // Passing a vertex by changes neither a signature nor the steps that it needs.
                shard.merge(idle, &mut table, self.precision)?;
                shard.merge(&successors[..kept], &mut table, self.precision)?;
            }
        }

        for mut state in shard.states.iter().copied() {
            tick(TICKS / 4)?;
            if end > site.bottom {
                // A path that has not begun in the first column belongs to another box.
                if state.signature.occupied() == 0 {
                    continue;
                }
                state.signature = state.signature.next_column(site.bottom);
            }
            next.push(state, shard.counts(&state, self.precision))?;
        }
        Ok(finished)
    }

    /// Lists the states that follow if the path visits `site`, and returns their number.
    fn gather(&self, entered: &[State], idle: &[State], site: Site, list: &mut [State]) -> usize {
        let mut exits = Exits { site, state: State::default(), list, len: 0 };
        for &state in entered {
            let first = exits.len;
            exits.state = state;
            state.signature.pass_through(&mut exits);
            self.weigh_ends(first, &mut exits);
        }
        for &state in idle {
            let first = exits.len;
            exits.state = state;
            state.signature.divert(self.kind, &mut exits);
            self.weigh_ends(first, &mut exits);
        }
        exits.len
    }

    /// Beside walls, each successor from `first` on that ends the walk at the vertex may take that end as the
    /// start. It is listed once for each unit of its weight. If it is the last end, it must.
    #[inline(always)]
    fn weigh_ends(&self, first: usize, exits: &mut Exits<'_>) {
        let before = exits.state.signature;
        if self.walls == Walls::NONE || exits.state.has_start {
            return;
        }
        let tails = if before.occupied() == 0 { 2 } else { before.tails() };
        for place in (first..exits.len).rev() {
            let state = exits.list[place];
            if state.signature.tails() < tails {
                let started = State { has_start: true, ..state };
                let weight = self.walls.weight(exits.site);
                exits.list[exits.len..][..weight].fill(started);
                exits.len += weight;
                if tails == 1 {
                    exits.len -= 1;
                    exits.list[place] = exits.list[exits.len];
                }
            }
        }
    }

    /// Moves to the front those of the first `len` states that can still be completed, and returns
    /// their number. Those that are complete go to `finish` instead.
    fn prune(
        &self,
        states: &mut [State],
        len: usize,
        site: Site,
        mut finish: impl FnMut(&State),
    ) -> usize {
        let (mut kept, next_site) = (0, Site { row: site.row + 1, ..site });
        for first in (0..len).step_by(LANES) {
            let lanes = &states[first..][..LANES];
            let needed = steps_needed(self.simd, &from_fn(|lane| lanes[lane].signature), next_site);
            for (at, needed) in (first..len).zip(needed) {
                let state = states[at];
                if state.signature.occupied() == 0 {
                    finish(&states[at]);
                    continue;
                }
                let most = i32::from(self.most_steps) - needed;
                states[kept] = state;
                states[kept].most = most as u8;
                kept += usize::from(most >= state.fewest.into());
            }
        }
        kept
    }

    /// Records the paths that end at `site`, if they fill out a box. One that is no square also
    /// stands for its mirror image in a diagonal.
    #[cold]
    fn finish(&self, state: &State, site: Site, shard: &Shard, finished: &mut Finished) {
        if state.signature.touches(TOP | BOTTOM) && site.column >= site.bottom {
            let images = if site.column > site.bottom { 2u32 } else { 1 };
            let counts = shard.counts(state, self.precision).chunks(self.precision);
            finished.extend((state.fewest.into()..).zip(counts.map(|it| from_words(it) * images)));
        }
    }
}
