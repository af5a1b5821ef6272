//! Sets of states, each with the counts by length of the partial paths that lead to it.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::signature::{Signature, State};
use crate::error::Result;
use crate::frontier::table::{StateTable, hash_below};
use crate::limits::Buffer;

/// Some states, and the words of their counts. Each count has `precision` words, the lowest first.
#[derive(Default)]
pub(super) struct Shard {
    pub(super) states: Buffer<State>,
    pub(super) words: Buffer<u64>,
}

impl Shard {
    /// The words of a state's counts, as far as they can still be completed.
    #[inline]
    pub(super) fn counts(&self, state: &State, precision: usize) -> &[u64] {
        &self.words[state.start as usize..][..usize::from(state.live_lengths()) * precision]
    }

    /// Adds states whose counts are here already. `table` numbers the signatures so far.
    pub(super) fn merge(
        &mut self,
        states: &[State],
        table: &mut StateTable<Signature>,
        precision: usize,
    ) -> Result<()> {
        table.number(states.iter().map(State::key), |place, number| {
            match self.states.get_mut(number as usize - 1) {
                Some(known) => add(known, states[place], &mut self.words, precision),
                None => self.states.push(states[place]),
            }
        })
    }
}

/// Adds the counts of `term` to those of `sum`, which move to the end of `words`.
#[inline(always)]
fn add(sum: &mut State, term: State, words: &mut Buffer<u64>, precision: usize) -> Result<()> {
    let (start, fewest) = (Buffer::<u64>::number(words.len())?, sum.fewest.min(term.fewest));
    let lengths = sum.most + 1 - fewest;
    let terms = [*sum, term].map(|state| (state, usize::from(state.fewest - fewest) * precision));
    // No count that matters overflows, so one chain of carries serves them all.
    let mut total = 0u128;
    for place in 0..usize::from(lengths) * precision {
        for (state, skipped) in terms {
            // Without a branch, a place outside the counts reads the first and ignores it.
            let at = place.wrapping_sub(skipped);
            let is_inside = at < usize::from(state.lengths) * precision;
            let word = words[state.start as usize + select_unpredictable(is_inside, at, 0)];
            total += u128::from(select_unpredictable(is_inside, word, 0));
        }
        words.push(total as u64)?;
        total >>= u64::BITS;
    }
    *sum = State { start, lengths, fewest, ..*sum };
    Ok(())
}

/// The states before a band of rows, in shards that the band cannot mix. A signature may recur.
///
/// A vertex decides whether the edges next to it are occupied, and no others. So states that differ
/// in the edges occupied outside a band have no common successor within it. Each shard can cross
/// the band alone, with a small table that stays in the cache, and on a thread of its own.
pub(super) struct Shards {
    shards: Vec<Mutex<Shard>>,
    /// A bit for each edge that the band can neither fill nor empty.
    outside: u32,
}

impl Shards {
    /// Shards for about as many states as are in `former`, which are to cross `rows`.
    pub(super) fn new(rows: Range<u32>, former: &[Shard]) -> Self {
        const WORDS_IN_A_SHARD: usize = 1 << 13;
        let words: usize = former.iter().map(|it| 2 * it.states.len() + it.words.len()).sum();
        let shards = (0..=words / WORDS_IN_A_SHARD).map(|_| Mutex::default()).collect();
        Self { shards, outside: !((4u64 << rows.end) - (1 << rows.start)) as u32 }
    }

    /// Adds a state with these counts.
    pub(super) fn push(&self, state: State, counts: &[u64]) -> Result<()> {
        let index = hash_below(state.signature.occupied() & self.outside, self.shards.len());
        let mut shard = self.shards[index].lock().unwrap_or_else(PoisonError::into_inner);
        let (start, lengths) = (Buffer::<u64>::number(shard.words.len())?, state.live_lengths());
        shard.states.push(State { start, lengths, ..state })?;
        counts.iter().try_for_each(|&word| shard.words.push(word))
    }

    /// The shards that hold any states, from the largest.
    pub(super) fn into_filled(self) -> Vec<Shard> {
        let shards = self.shards.into_iter().map(Mutex::into_inner);
        let shards = shards.map(|shard| shard.unwrap_or_else(PoisonError::into_inner));
        let mut filled = Vec::from_iter(shards.filter(|shard| !shard.states.is_empty()));
        filled.sort_unstable_by_key(|shard| std::cmp::Reverse(shard.states.len()));
        filled
    }
}
