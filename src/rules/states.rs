//! Numbering states of any type, within the memory limit.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use crate::batch::{DEAD, UNKNOWN};
use crate::error::Result;
use crate::limits::{Buffer, Interner, Reservation};

/// The states of an automaton that have been reached.
pub(crate) struct StateTable<S> {
    states: Interner<S>,
    /// The number that was last given for each [`QuickHash`], shifted right. This finds most states in a
    /// fraction of the time of a full table.
    hints: Buffer<u32>,
    shift: u32,
    /// What the states hold on the heap.
    heap: Reservation,
}

impl<S: Hash + Eq> StateTable<S> {
    /// States that own memory may be long, and are not worth making or hashing twice.
    const HAS_HINTS: bool = !std::mem::needs_drop::<S>();

    pub(crate) fn new() -> Self {
        Self { states: Interner::new(), hints: Buffer::new(), shift: 0, heap: Reservation::new() }
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, state: Option<S>) -> Result<Option<u32>> {
        state.map(|state| self.number_of(state)).transpose()
    }

    #[inline(always)]
    pub(crate) fn number_of(&mut self, state: S) -> Result<u32> {
        self.hinted(&state).map_or_else(|| self.look_up(state), Ok)
    }

    /// A state, if it is of a type that is cheap to step from.
    #[inline(always)]
    pub(crate) fn at_a_glance(&self, number: u32) -> Option<&S> {
        self.states.keys().get(number as usize).filter(|_| Self::HAS_HINTS)
    }

    /// The number of what `next` makes of a state, as [`Dfa::peek`](super::Dfa::peek) gives it.
    #[inline(always)]
    pub(crate) fn peek(&self, number: u32, next: impl FnOnce(&S) -> Option<S>) -> u32 {
        match self.at_a_glance(number).map(next) {
            Some(Some(state)) => self.hinted(&state).unwrap_or(UNKNOWN),
            Some(None) => DEAD,
            None => UNKNOWN,
        }
    }

    #[inline(always)]
    fn hinted(&self, state: &S) -> Option<u32> {
        let hint = *self.hints.get(self.hint_place(state))?;
        (self.states.keys().get(hint as usize) == Some(state)).then_some(hint)
    }

    #[inline(always)]
    fn hint_place(&self, state: &S) -> usize {
        let mut hash = QuickHash(0);
        if Self::HAS_HINTS {
            state.hash(&mut hash);
        }
        (hash.finish() >> self.shift) as usize
    }

    #[inline(never)]
    fn look_up(&mut self, state: S) -> Result<u32> {
        /// What an allocator adds to a small block.
        const OVERHEAD: usize = 24;
        /// There are so many hints for each state, until they would leave the cache.
        const ROOM: usize = 8;
        let (number, is_new) = self.states.intern(state)?;
        if Self::HAS_HINTS {
            let len = (ROOM * self.states.keys().len()).clamp(1 << 8, 1 << 18).next_power_of_two();
            if len > self.hints.len() {
                self.hints = Buffer::filled(len, DEAD)?;
                self.shift = u64::BITS - len.ilog2();
            }
            let place = self.hint_place(&self[number]);
            self.hints[place] = number;
        } else if is_new {
            // A state that owns memory shows its contents to a hasher, so that measures it.
            let mut size = ByteCount(OVERHEAD);
            self[number].hash(&mut size);
            self.heap.grow(size.0)?;
        }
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
