//! The states of a layer, and the step from them to the states of the next.

use super::distance::Gauge;
use super::key::{Key, Mates};
use super::stage::Stage;
use super::table::Table;
use super::transition::{Batch, CLOSED, Link};
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// The states of the current layer, numbered from 1, whatever the size of their keys.
pub(crate) trait States {
    /// One more than the last state's number.
    fn len(&self) -> usize;

    fn mates(&self, state: usize) -> Mates;

    /// No tour from this state takes fewer steps more.
    fn steps_needed(&self, state: usize, gauge: &Gauge) -> u64;

    /// Replaces the states by these, which must differ.
    fn load(&mut self, states: &[Mates]) -> Result<()>;

    /// Moves on to the next layer, and replaces `links` by the ways into it. The states marked in
    /// `doomed`, which may be empty, lead nowhere.
    fn advance(&mut self, stage: &Stage, doomed: &[bool], links: &mut Buffer<Link>) -> Result<()>;
}

/// A layer with the smallest keys that have `width` slots. It holds no states yet.
pub(crate) fn states(width: usize, budget: &Budget) -> Box<dyn States> {
    match key_bytes(width) {
        8 => Box::new(Keyed::<u64>::new(budget)),
        16 => Box::new(Keyed::<u128>::new(budget)),
        _ => Box::new(Keyed::<Mates>::new(budget)),
    }
}

pub(super) fn key_bytes(width: usize) -> usize {
    match width {
        ..=<u64 as Key>::SLOTS => size_of::<u64>(),
        _ if width <= <u128 as Key>::SLOTS => size_of::<u128>(),
        _ => size_of::<Mates>(),
    }
}

/// About how many links are made at a time: few enough to stay in the nearest cache.
const BATCH: usize = 1024;

struct Keyed<K> {
    keys: Buffer<K>,
    next: Table<K>,
    batch: Batch<K>,
    budget: Budget,
}

impl<K: Key> Keyed<K> {
    fn new(budget: &Budget) -> Self {
        Self {
            keys: Buffer::new(budget),
            next: Table::new(budget),
            batch: Batch::new(),
            budget: budget.clone(),
        }
    }
}

impl<K: Key> States for Keyed<K> {
    fn len(&self) -> usize {
        self.keys.len()
    }

    fn mates(&self, state: usize) -> Mates {
        self.keys[state].unpack()
    }

    fn steps_needed(&self, state: usize, gauge: &Gauge) -> u64 {
        gauge.steps_needed(&self.keys[state])
    }

    fn load(&mut self, states: &[Mates]) -> Result<()> {
        let keys = std::iter::once(K::ZERO).chain(states.iter().map(K::pack));
        self.keys = Buffer::collect(keys, &self.budget)?;
        Ok(())
    }

    fn advance(&mut self, stage: &Stage, doomed: &[bool], links: &mut Buffer<Link>) -> Result<()> {
        let Self { keys, next, batch, budget } = self;
        let mut pace = budget.pace();
        links.clear();
        links.push(Link::new(CLOSED, CLOSED))?;
        next.reset(keys.len())?;

        let targets = stage.targets.len();
        let most_links = 1 + targets * (targets + 1) / 2;
        let sources = (2 * BATCH / most_links).clamp(1, BATCH).min(keys.len());
        batch.make_room(sources, most_links);
        for first in (1..keys.len()).step_by(sources) {
            let states = first..keys.len().min(first + sources);
            batch.sort(stage, keys, states, doomed);
            let made = batch.choose_edges(stage);
            next.number(&made.keys[..made.len], |place, to| made.links[place].to = to)?;
            links.extend_from_slice(&made.links[..made.len])?;
            links.extend_from_slice(&made.closing)?;
            pace.tick(sources * most_links)?;
        }
        std::mem::swap(keys, &mut next.keys);
        Ok(())
    }
}
