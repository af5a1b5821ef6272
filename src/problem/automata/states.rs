//! Numbering states of any type, within the memory limit.

use std::hash::{Hash, Hasher};
use std::ops::Index;

use crate::error::Result;
use crate::limits::{Budget, Interner, Reservation};

/// The states of an automaton that have been reached.
pub(crate) struct StateTable<S> {
    states: Interner<S>,
    /// What the states hold on the heap.
    heap: Reservation,
}

impl<S: Hash + Eq> StateTable<S> {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { states: Interner::new(budget), heap: budget.reserve_nothing() }
    }

    pub(crate) fn number(&mut self, state: Option<S>) -> Result<Option<u32>> {
        /// What an allocator adds to a small block.
        const OVERHEAD: usize = 24;
        let Some(state) = state else { return Ok(None) };
        let (number, is_new) = self.states.intern(state)?;
        if is_new && std::mem::needs_drop::<S>() {
            // A state that owns memory shows its contents to a hasher, so that measures it.
            let mut size = ByteCount(OVERHEAD);
            self[number].hash(&mut size);
            self.heap.grow(size.0)?;
        }
        Ok(Some(number))
    }
}

impl<S: Hash + Eq> Index<u32> for StateTable<S> {
    type Output = S;

    fn index(&self, number: u32) -> &S {
        &self.states.keys()[number as usize]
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
