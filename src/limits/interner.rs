//! Numbering values in the order in which they are first seen, within the memory limit.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::budget::tick;
use super::buffer::Buffer;
use super::memory::{Reservation, refused};
use crate::error::Result;

/// Gives each distinct key the next number from 0.
#[derive(Debug)]
pub(crate) struct Interner<K> {
    keys: Buffer<K>,
    index: Index,
}

impl<K: Hash + Eq> Interner<K> {
    pub(crate) fn new() -> Self {
        Self { keys: Buffer::new(), index: Index::new() }
    }

    pub(crate) fn with_capacity(capacity: usize) -> Result<Self> {
        let mut index = Index::new();
        index.reset(capacity)?;
        Ok(Self { keys: Buffer::with_capacity(capacity)?, index })
    }

    /// The key's number, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, key: K) -> Result<(u32, bool)> {
        if let Some(number) = self.find(&key) {
            return Ok((number, false));
        }
        self.keys.push(key)?;
        Ok((self.index.add(|number| &self.keys[number])?, true))
    }

    #[inline]
    pub(crate) fn find(&self, key: &K) -> Option<u32> {
        self.index.find(key, |number| &self.keys[number])
    }

    /// The keys, by number.
    pub(crate) fn keys(&self) -> &[K] {
        &self.keys
    }
}

/// An [`Interner`] for lists of numbers, which it stores end to end.
#[derive(Debug)]
pub(crate) struct ListInterner {
    items: Buffer<u32>,
    ends: Buffer<usize>,
    index: Index,
}

impl ListInterner {
    pub(crate) fn new() -> Self {
        Self { items: Buffer::new(), ends: Buffer::new(), index: Index::new() }
    }

    /// The list's number, and whether it is new.
    pub(crate) fn intern(&mut self, list: &[u32]) -> Result<(u32, bool)> {
        if let Some(number) = self.index.find(list, |number| self.get(number as u32)) {
            return Ok((number, false));
        }
        self.items.extend_from_slice(list)?;
        self.ends.push(self.items.len())?;
        Ok((self.index.add(|number| nth_list(&self.items, &self.ends, number))?, true))
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn get(&self, number: u32) -> &[u32] {
        nth_list(&self.items, &self.ends, number as usize)
    }
}

fn nth_list<'a>(items: &'a [u32], ends: &[usize], number: usize) -> &'a [u32] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before]);
    &items[start..ends[number]]
}

/// A hash table of the numbers of keys that are stored elsewhere.
#[derive(Debug)]
struct Index {
    table: HashTable<u32>,
    reservation: Reservation,
}

impl Index {
    fn new() -> Self {
        Self { table: HashTable::new(), reservation: Reservation::new() }
    }

    #[inline]
    fn find<'k, K: Hash + Eq + ?Sized + 'k>(
        &self,
        key: &K,
        key_of: impl Fn(usize) -> &'k K,
    ) -> Option<u32> {
        self.table.find(hash(key), |&number| key_of(number as usize) == key).copied()
    }

    /// Empties it, with room for so many numbers.
    fn reset(&mut self, capacity: usize) -> Result<()> {
        self.reservation.resize(6 * capacity as u128)?;
        self.table = HashTable::new();
        self.table.try_reserve(capacity, |_| 0).map_err(|_| refused())
    }

    /// Enters the next number.
    fn add<'k, K: Hash + ?Sized + 'k>(&mut self, key_of: impl Fn(usize) -> &'k K) -> Result<u32> {
        let hash_of = |&number: &u32| hash(key_of(number as usize));
        let next = Buffer::<u32>::number(self.table.len())?;
        if self.table.len() == self.table.capacity() {
            // Rebuilt by hand, so that the old table goes first and the limits are checked meanwhile.
            self.reset((2 * next as usize).max(14))?;
            for number in 0..next {
                tick(1)?;
                self.table.insert_unique(hash_of(&number), number, hash_of);
            }
        }
        self.table.insert_unique(hash_of(&next), next, hash_of);
        Ok(next)
    }
}

#[inline]
fn hash<K: Hash + ?Sized>(key: &K) -> u64 {
    FixedState::default().hash_one(key)
}
