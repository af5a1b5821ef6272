//! Sharing a few [marks](super::key) among any number of legs.
//!
//! A leg holds its mark from when the sweep meets one of its ends until it has met the other. After that the mark
//! says only that two fragments must join. So a new leg may take it, once each state has given those two
//! fragments another.

use std::collections::BTreeMap;

use super::key::{Key, MOST_SLOTS};
use crate::error::Decline;

/// Marks are numbered from 0 here. Each set of them is a set of bits.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) len: u8,
    /// The slots of the frontier.
    width: u8,
    /// The legs of which one end has been met.
    holders: BTreeMap<u32, u8>,
    /// Those that are held at the level at hand, and those that have ever been.
    held: u64,
    used: u64,
    /// Those that have passed to a new leg at this level.
    retaken: u64,
}

impl Marks {
    /// Enough for so many legs across so many slots.
    pub(super) fn new(legs: u32, width: usize) -> Self {
        let len = (legs as usize).min(2 * width + 2).min(MOST_SLOTS - width);
        Self { len: len as u8, width: width as u8, ..Self::default() }
    }

    /// The mate that stands for a mark.
    #[inline(always)]
    pub(super) fn mate<K: Key>(mark: u8) -> u8 {
        K::FULL - 1 - mark
    }

    pub(super) fn next_level(&mut self) {
        (self.held, self.retaken) = (self.holders.values().map(|mark| 1 << mark).sum(), 0);
    }

    /// The mark of a leg, one of whose ends has just been met.
    pub(super) fn meet(&mut self, leg: u32) -> Result<u8, Decline> {
        if let Some(mark) = self.holders.remove(&leg) {
            return Ok(mark);
        }
        let mut mark = self.used.trailing_ones() as u8;
        if mark == self.len {
            // A state may need one that is not held for every two slots.
            if self.held.count_ones() as u8 + self.width / 2 >= self.len {
                return Err(Decline::TOO_MANY_LEGS);
            }
            mark = self.held.trailing_ones() as u8;
            self.retaken |= 1 << mark;
        }
        (self.held, self.used) = (self.held | 1 << mark, self.used | 1 << mark);
        self.holders.insert(leg, mark);
        Ok(mark)
    }

    /// The state with other marks for those that new legs have taken.
    #[inline(always)]
    pub(super) fn vacate<K: Key>(&self, key: K) -> K {
        if self.retaken == 0 { key } else { self.rename(key) }
    }

    #[cold]
    fn rename<K: Key>(&self, mut key: K) -> K {
        for old in (0..self.len).filter(|mark| self.retaken >> mark & 1 == 1) {
            let slots_of = move |mark| {
                (0..self.width).filter(move |&slot| key.mate(slot) == Self::mate::<K>(mark))
            };
            let is_free =
                |&mark: &u8| self.held >> mark & 1 == 0 && slots_of(mark).next().is_none();
            if let Some(new) = (0..self.len).find(is_free) {
                key = slots_of(old).fold(key, |key, slot| key.with(slot, Self::mate::<K>(new)));
            }
        }
        key
    }
}
