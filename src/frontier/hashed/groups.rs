//! Splitting a layer into groups of states that cannot lead to the same state.
//!
//! A level never opens or closes the end of a fragment on a node that it does not touch. So states
//! that differ in which of those nodes are open stay apart (after Iwashita and others). Each group
//! then has a hash table of its own, small enough for the cache, and threads need no lock.

use super::key::Key;
use super::level::Level;
use super::transition::CLOSED;
use crate::error::Result;
use crate::limits::{self, Buffer};

/// About how many states a group should have, and the most nodes that may tell groups apart.
const GROUP: usize = 1 << 10;
const MOST_WATCHED: u32 = 12;

/// So many states are gone through between two looks at the limits.
const STRETCH: usize = 1 << 18;

/// The group of each state of a layer.
pub(super) struct Groups {
    of_state: Buffer<u16>,
    /// The states that lead nowhere have this number.
    count: u16,
}

impl Groups {
    pub(super) fn new() -> Self {
        Self { of_state: Buffer::new(), count: 0 }
    }

    /// Groups `keys` for `level`, but for those marked in `doomed`.
    pub(super) fn assign<K: Key>(
        &mut self,
        keys: &[K],
        level: &Level,
        doomed: &[bool],
    ) -> Result<()> {
        let bits = (keys.len() / GROUP).checked_ilog2().unwrap_or(0).min(MOST_WATCHED);
        let idle = (0..64).filter(|slot| level.idle_slots >> slot & 1 == 1);
        let watched = idle.take(bits as usize).fold(K::ZERO, |key, slot| key.with(slot, K::FULL));
        // With twice as many groups as patterns, few patterns share one.
        self.count = 2 << bits;
        self.of_state.refill(keys.len(), 0)?;
        let parts = keys.chunks(STRETCH).zip(self.of_state.chunks_mut(STRETCH));
        limits::map(parts.collect(), |(keys, groups)| {
            for (key, group) in keys.iter().zip(groups) {
                *group = (key.hash_open_ends(&watched) >> (63 - bits)) as u16;
            }
            limits::check()
        })?;
        self.of_state[CLOSED as usize] = self.count;
        for (group, &is_doomed) in self.of_state.iter_mut().zip(doomed) {
            *group = if is_doomed { self.count } else { *group };
        }
        Ok(())
    }

    /// The states of each group that `is_mine` picks. They are put in `room` by a counting sort.
    pub(super) fn gather<'r>(
        &self,
        is_mine: impl Fn(usize) -> bool,
        room: &'r mut Buffer<u32>,
    ) -> Result<impl Iterator<Item = &'r [u32]>> {
        let count = usize::from(self.count);
        let mut places = vec![0u32; count + 1];
        self.of_state.iter().for_each(|&group| places[usize::from(group)] += 1);
        // To save a branch, all other states are written too: over each other, in place 0.
        let strides = Vec::from_iter((0..=count).map(|it| u32::from(it < count && is_mine(it))));
        let mut len = 1;
        for (place, stride) in places.iter_mut().zip(&strides) {
            len += stride * std::mem::replace(place, stride * len);
        }
        room.resize(len as usize, 0)?;
        for (first, groups) in (0usize..).step_by(STRETCH).zip(self.of_state.chunks(STRETCH)) {
            for (state, group) in (first..).zip(groups.iter().map(|&group| usize::from(group))) {
                room[places[group] as usize] = state as u32;
                places[group] += strides[group];
            }
            limits::check()?;
        }
        let (room, mut first) = (&**room, 1);
        let ends = places.into_iter().map(|end| end as usize).filter(|&end| end > 0);
        Ok(ends.map(move |end| &room[std::mem::replace(&mut first, end)..end]))
    }
}
