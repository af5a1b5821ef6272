//! The states between two vertices, each with the counts of the partial paths that lead to it.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;

use foldhash::fast::FixedState;

use super::frontier::Frontier;
use super::shards::Record;
use crate::error::Result;
use crate::limits::Buffer;

/// A frontier with its counts by length, which lie in a [`StateCounts`] and never change. Most states
/// have one predecessor, so they share its counts and only raise `fewest`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    pub(super) frontier: Frontier,
    /// The place of the first count.
    pub(super) start: u32,
    /// The words that the counts take. Those of any further lengths are 0.
    pub(super) words: u16,
    /// The length that the first count is for.
    pub(super) fewest: u8,
    /// The greatest length that can still be completed.
    pub(super) most: u8,
}

impl State {
    /// The steps that the shortest partial path has to spare.
    #[inline(always)]
    pub(super) fn slack(&self) -> u32 {
        (self.most - self.fewest).into()
    }
}

/// Gathers states, and adds up the counts of those with the same frontier.
pub(super) struct StateCounts {
    states: Buffer<State>,
    /// The numbers of the states, by open addressing.
    slots: Buffer<u32>,
    /// Every count since the table was made, as `precision` words from the least significant.
    words: Buffer<u64>,
    precision: usize,
}

const VACANT: u32 = u32::MAX;

impl StateCounts {
    pub(super) fn new(expected: usize, precision: usize) -> Result<Self> {
        let (states, slots, words) = (Buffer::new(), Buffer::new(), Buffer::new());
        let mut table = Self { states, slots, words, precision };
        table.index(expected)?;
        Ok(table)
    }

    /// Moves the states to `layer`, and starts to gather their successors.
    pub(super) fn take(&mut self, layer: &mut Buffer<State>) -> Result<()> {
        std::mem::swap(&mut self.states, layer);
        self.states.clear();
        self.index(layer.len())
    }

    /// The words of a state's counts, as far as they can still be completed.
    #[inline]
    pub(super) fn counts(&self, state: &State) -> &[u64] {
        let len = usize::from(state.words).min((state.slack() as usize + 1) * self.precision);
        &self.words[state.start as usize..][..len]
    }

    /// Adds a state whose counts are not in the table yet.
    pub(super) fn load(&mut self, record: Record<'_>) -> Result<()> {
        let Record { frontier, fewest, most, counts } = record;
        let start = Buffer::<u64>::number(self.words.len())?;
        self.words.extend_from_slice(counts)?;
        self.add_all(&[State { frontier, start, words: counts.len() as u16, fewest, most }])
    }

    /// Adds states whose counts are in the table.
    pub(super) fn add_all(&mut self, states: &[State]) -> Result<()> {
        if 2 * (self.states.len() + states.len()) > self.slots.len() {
            self.index(self.states.len() + states.len())?;
        }
        for state in states {
            let slot = self.slot(state.frontier);
            if let Some(&known) = self.states.get(self.slots[slot] as usize) {
                self.states[self.slots[slot] as usize] = self.sum(known, *state)?;
            } else {
                self.slots[slot] = Buffer::<State>::number(self.states.len())?;
                self.states.push(*state)?;
            }
        }
        Ok(())
    }

    /// The state with the counts of two that have the same frontier.
    #[inline(always)]
    fn sum(&mut self, a: State, b: State) -> Result<State> {
        let (start, fewest) = (Buffer::<u64>::number(self.words.len())?, a.fewest.min(b.fewest));
        let len = usize::from(a.most + 1 - fewest) * self.precision;
        let skipped = |state: State| usize::from(state.fewest - fewest) * self.precision;
        let terms = [(a, skipped(a)), (b, skipped(b))];
        // No count that matters overflows, so one chain of carries serves them all.
        let mut total = 0u128;
        for place in 0..len {
            for (state, skipped) in terms {
                // Without a branch, a place outside the counts reads the first and ignores it.
                let at = place.wrapping_sub(skipped);
                let is_inside = at < state.words.into();
                let word =
                    self.words[state.start as usize + select_unpredictable(is_inside, at, 0)];
                total += u128::from(select_unpredictable(is_inside, word, 0));
            }
            self.words.push(total as u64)?;
            total >>= u64::BITS;
        }
        Ok(State { start, words: len as u16, fewest, ..a })
    }

    /// Makes ample slots for `expected` states.
    #[cold]
    fn index(&mut self, expected: usize) -> Result<()> {
        self.slots.clear();
        self.slots.resize((4 * expected + 4).next_power_of_two(), VACANT)?;
        for (number, state) in self.states.iter().enumerate() {
            let slot = self.slot(state.frontier);
            self.slots[slot] = number as u32;
        }
        Ok(())
    }

    /// The slot that holds `frontier`, or else the vacant one where it belongs.
    #[inline(always)]
    fn slot(&self, frontier: Frontier) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FixedState::default().hash_one(frontier) as usize & mask;
        while self.states.get(self.slots[slot] as usize).is_some_and(|it| it.frontier != frontier) {
            slot = (slot + 1) & mask;
        }
        slot
    }
}
