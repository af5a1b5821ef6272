//! Moves the frontier along a box: by columns, each by bands of rows, each by vertices.

use std::array::from_fn;
use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;
use num_bigint::BigUint;

use super::PathKind;
use super::frontier::{BOTTOM, Exits, Frontier, Site, TOP};
use super::pruning::{LANES, steps_needed};
use super::shards::{Record, Shard, Shards};
use super::table::{State, StateCounts};
use crate::error::Result;
use crate::limits::{self, Buffer, tick};
use crate::numbers::from_words;

/// Taller bands pack and unpack the states less often, but split them into fewer groups.
const BAND_ROWS: u32 = 7;

/// The states whose successors are gathered before any of those is judged.
const BATCH: usize = 64;

/// The most successors of a state: four for each tail, and one for each arc.
const MOST_SUCCESSORS: usize = 2 * 4 + u32::BITS as usize / 2;

/// The work of taking a state past a vertex, in the ticks of a budget.
const TICKS: usize = 64;

/// Counts the paths, up to translation and with no direction, that fill out boxes.
pub(super) struct BoxSweep {
    kind: PathKind,
    most_steps: u8,
    /// The words in a count.
    precision: usize,
    /// The finished paths by length.
    totals: Mutex<Vec<BigUint>>,
    level: Level,
}

impl BoxSweep {
    pub(super) fn new(kind: PathKind, most_steps: u8) -> Self {
        let totals = Mutex::new(vec![BigUint::ZERO; usize::from(most_steps) + 1]);
        let precision = precision(most_steps.into());
        Self { kind, most_steps, precision, totals, level: Level::new() }
    }

    pub(super) fn into_totals(self) -> Vec<BigUint> {
        self.totals.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the paths whose boxes have a shorter side of `bottom` steps.
    pub(super) fn add_boxes(&self, bottom: u32) -> Result<()> {
        let bands = (bottom + 1).div_ceil(BAND_ROWS);
        let rows = |band: u32| band * (bottom + 1) / bands..(band + 1) * (bottom + 1) / bands;
        let mut one = vec![0; self.precision];
        one[0] = 1;
        let first = Shards::new(rows(0), 0);
        let (frontier, most) = (Frontier::default(), self.most_steps);
        first.push(Record { frontier, fewest: 0, most, counts: &one })?;

        let (mut shards, mut crossed) = (first.into_filled(), 0);
        while !shards.is_empty() {
            let (column, band) = (crossed / bands, crossed % bands);
            let words = shards.iter().map(Shard::words).sum();
            let next = Shards::new(rows((band + 1) % bands), words);
            let site = Site { row: rows(band).start, column, bottom };
            limits::map(shards, |shard| self.cross(shard, site, rows(band).end, &next))?;
            (shards, crossed) = (next.into_filled(), crossed + 1);
        }
        Ok(())
    }

    /// Takes the states of one shard from `site` down to the row `end`.
    fn cross(&self, shard: Shard, site: Site, end: u32, next: &Shards) -> Result<()> {
        let mut table = StateCounts::new(shard.words() / 4, self.precision)?;
        for record in shard.records() {
            tick(TICKS / 4)?;
            table.load(record)?;
        }
        drop(shard);

        let mut layer = Buffer::new();
        let room = BATCH * MOST_SUCCESSORS + LANES;
        let mut successors = Buffer::filled(room, State::default())?;
        for row in site.row..end {
            table.take(&mut layer)?;
            for batch in layer.chunks(BATCH) {
                tick(TICKS * batch.len())?;
                self.advance(batch, Site { row, ..site }, &mut successors, &mut table)?;
            }
        }

        table.take(&mut layer)?;
        for state in layer.iter() {
            tick(TICKS / 4)?;
            let mut frontier = state.frontier;
            if end > site.bottom {
                // A path that has not begun in the first column belongs to another box.
                if frontier.occupied() == 0 {
                    continue;
                }
                frontier = frontier.next_column(site.bottom);
            }
            let (fewest, counts) = (state.fewest, table.counts(state));
            next.push(Record { frontier, fewest, most: state.most, counts })?;
        }
        Ok(())
    }

    /// Adds to `table` what becomes of `states` at `site`. `successors` is room to work in.
    fn advance(
        &self,
        states: &[State],
        site: Site,
        successors: &mut [State],
        table: &mut StateCounts,
    ) -> Result<()> {
        // Here and below, a choice that a CPU could not predict takes no branch: the item is always
        // written to the end of its list, and then counted or not.
        let (mut entered, mut idle) = ([State::default(); BATCH], [State::default(); BATCH]);
        let mut count = 0;
        for (seen, &state) in states.iter().enumerate() {
            (entered[count], idle[seen - count]) = (state, state);
            count += usize::from(state.frontier.enters(site.row));
        }
        let (entered, idle) = (&entered[..count], &idle[..states.len() - count]);

        let gathered = self.gather(entered, idle, site, successors);
        let kept = self.prune(successors, gathered, site, table);
        // Passing a vertex by changes neither a frontier nor the steps that it needs.
        table.add_all(idle)?;
        table.add_all(&successors[..kept])
    }

    /// Lists the states that follow if the path visits `site`, and returns their number.
    fn gather(
        &self,
        entered: &[State],
        idle: &[State],
        site: Site,
        successors: &mut [State],
    ) -> usize {
        let mut len = 0;
        let mut emit = |from: &State, frontier, steps, is_possible: bool| {
            successors[len] = State { frontier, fewest: from.fewest + steps, ..*from };
            len += usize::from(is_possible);
        };
        for state in entered {
            let emit = |frontier, steps, is_possible| emit(state, frontier, steps, is_possible);
            state.frontier.pass_through(&mut Exits { site, emit });
        }
        for state in idle {
            let emit = |frontier, steps, is_possible| emit(state, frontier, steps, is_possible);
            state.frontier.divert(self.kind, state.slack(), &mut Exits { site, emit });
        }
        len
    }

    /// Moves to the front those of the first `len` successors that can still be completed, and
    /// returns their number. Finished paths go to the totals instead.
    fn prune(
        &self,
        successors: &mut [State],
        len: usize,
        site: Site,
        table: &StateCounts,
    ) -> usize {
        let (mut kept, next_site) = (0, Site { row: site.row + 1, ..site });
        for first in (0..len).step_by(LANES) {
            let lanes = &successors[first..][..LANES];
            let needed = steps_needed(self.level, &from_fn(|lane| lanes[lane].frontier), next_site);
            for (at, needed) in (first..len).zip(needed) {
                let state = successors[at];
                if state.frontier.occupied() == 0 {
                    self.finish(&successors[at], site, table);
                    continue;
                }
                let most = i32::from(self.most_steps) - needed;
                successors[kept] = state;
                successors[kept].most = most as u8;
                kept += usize::from(most >= state.fewest.into());
            }
        }
        kept
    }

    /// Adds paths that end at `site` to the totals, if they fill out a box. One that is no square
    /// also stands for its mirror image in a diagonal.
    #[cold]
    fn finish(&self, state: &State, site: Site, table: &StateCounts) {
        if !state.frontier.touches(TOP | BOTTOM) || site.column < site.bottom {
            return;
        }
        let images = if site.column > site.bottom { 2u32 } else { 1 };
        let mut totals = self.totals.lock().unwrap_or_else(PoisonError::into_inner);
        let counts = table.counts(state).chunks(self.precision);
        for (total, count) in totals[state.fewest.into()..].iter_mut().zip(counts) {
            *total += from_words(count) * images;
        }
    }
}

/// The words that hold the number of paths of so many steps, which is below `3^steps`. A count of
/// partial paths matters only if they can be completed, and then it is no greater.
pub(super) fn precision(steps: u64) -> usize {
    (steps as f64 * 3f64.log2()) as usize / 64 + 1
}
