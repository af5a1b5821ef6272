//! Numbering states of any type, within the memory limit.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use super::dfa::DEAD;
use crate::error::Result;
use crate::limits::{Interner, Reservation};

const HINT_BITS: u32 = 10;

/// The states of an automaton that have been reached.
pub(crate) struct StateTable<S> {
    states: Interner<S>,
    /// The number that was last given for each [`QuickHash`]. Most automata have few states, and
    /// this finds them in a fraction of the time of a full table.
    hints: [u32; 1 << HINT_BITS],
    /// What the states hold on the heap.
    heap: Reservation,
}

impl<S: Hash + Eq> StateTable<S> {
    pub(crate) fn new() -> Self {
        Self { states: Interner::new(), hints: [DEAD; _], heap: Reservation::new() }
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, state: Option<S>) -> Result<Option<u32>> {
        let Some(state) = state else { return Ok(None) };
        match self.hinted(&state) {
            None => self.look_up(state).map(Some),
            found => Ok(found),
        }
    }

    /// Sets each of `next` to the number of what `map` makes of the state in its place in `states`.
    #[inline(always)]
    pub(crate) fn map_all(
        &mut self,
        states: &[u32],
        next: &mut [u32],
        map: impl Fn(&S) -> Option<S>,
    ) -> Result<()> {
        let mut pairs = states.iter().zip(next);
        // The inner loop changes nothing in the table, so all that it needs stays in registers.
        while let Some((state, next)) = pairs.find_map(|(&number, next)| {
            let state = map(&self[number]);
            let Some(found) = state.as_ref().map_or(Some(DEAD), |state| self.hinted(state)) else {
                return state.map(|state| (state, next));
            };
            *next = found;
            None
        }) {
            *next = self.look_up(state)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn hinted(&self, state: &S) -> Option<u32> {
        let hint = self.hints[Self::hint_place(state)];
        (self.states.keys().get(hint as usize) == Some(state)).then_some(hint)
    }

    /// States that own memory may be long, and are not worth hashing twice.
    #[inline(always)]
    fn hint_place(state: &S) -> usize {
        let mut hash = QuickHash(0);
        if !std::mem::needs_drop::<S>() {
            state.hash(&mut hash);
        }
        (hash.finish() >> (u64::BITS - HINT_BITS)) as usize
    }

    #[inline(never)]
    fn look_up(&mut self, state: S) -> Result<u32> {
        /// What an allocator adds to a small block.
        const OVERHEAD: usize = 24;
        let place = Self::hint_place(&state);
        let (number, is_new) = self.states.intern(state)?;
        if is_new && std::mem::needs_drop::<S>() {
            // A state that owns memory shows its contents to a hasher, so that measures it.
            let mut size = ByteCount(OVERHEAD);
            self[number].hash(&mut size);
            self.heap.grow(size.0)?;
        }
        self.hints[place] = number;
        Ok(number)
    }
}

impl<S: Hash + Eq> Index<u32> for StateTable<S> {
    type Output = S;

    #[inline(always)]
    fn index(&self, number: u32) -> &S {
        &self.states.keys()[number as usize]
    }
}

/// Fibonacci hashing, whose top bits keep neighbouring numbers apart.
struct QuickHash(u64);

impl Hasher for QuickHash {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let mixed = self.0.rotate_left(26) ^ u64::from_le_bytes(word);
            self.0 = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

struct ByteCount(usize);

impl Hasher for ByteCount {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
