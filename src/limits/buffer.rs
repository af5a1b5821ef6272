//! A vector that counts against the memory limit.

use std::ops::{Deref, DerefMut};

use super::budget::{check, tick};
use super::memory::{Reservation, available, refused};
use crate::error::{Error, Result};

/// A `Vec` whose capacity is reserved before it is allocated, and which never aborts.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T> Buffer<T> {
    pub(crate) fn new() -> Self {
        Self { items: Vec::new(), reservation: Reservation::new() }
    }

    /// An empty buffer with room for exactly `capacity` items.
    pub(crate) fn with_capacity(capacity: usize) -> Result<Self> {
        let mut buffer = Self::new();
        buffer.set_capacity(capacity as u128)?;
        Ok(buffer)
    }

    /// `len` copies of `value`. Compute `len` with saturating arithmetic: too many is an error.
    pub(crate) fn filled(len: usize, value: T) -> Result<Self>
    where
        T: Clone,
    {
        let mut buffer = Self::with_capacity(len)?;
        buffer.refill(len, value)?;
        Ok(buffer)
    }

    /// Replaces the items by `len` copies of `value`.
    pub(crate) fn refill(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        self.clear();
        self.fill_up(len, value)
    }

    /// Appends copies of `value` until there are `len` items, which may be very many.
    pub(crate) fn fill_up(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        /// Touching fresh pages is slow enough that a limit could pass meanwhile.
        const ITEMS_BETWEEN_CHECKS: usize = 1 << 18;
        self.make_room(len - self.len())?;
        while len - self.len() > ITEMS_BETWEEN_CHECKS {
            self.items.resize(self.len() + ITEMS_BETWEEN_CHECKS, value.clone());
            check()?;
        }
        self.items.resize(len, value);
        Ok(())
    }

    /// As [`fill_up`](Self::fill_up), unless there are that many items already.
    #[inline(always)]
    pub(crate) fn extend_to(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        if len > self.len() { self.fill_up(len, value) } else { Ok(()) }
    }

    /// Follows each `old` items by copies of `value`, to make `new`.
    pub(crate) fn spread(&mut self, old: usize, new: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        let groups = if new > old { self.len() / old } else { return Ok(()) };
        self.fill_up(groups.saturating_mul(new), value)?;
        let items = &mut *self.items;
        for group in (1..groups).rev() {
            (0..old).rev().for_each(|item| items.swap(group * old + item, group * new + item));
            tick(old)?;
        }
        Ok(())
    }

    pub(crate) fn collect(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        let mut buffer = Self::with_capacity(items.size_hint().0)?;
        for item in items {
            tick(1)?;
            buffer.push(item)?;
        }
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<()> {
        self.make_room(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub(crate) fn extend_from_slice(&mut self, items: &[T]) -> Result<()>
    where
        T: Clone,
    {
        self.make_room(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    pub(crate) fn extend_exactly(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<()> {
        self.make_room(items.len()).map(|()| self.items.extend(items))
    }

    #[inline]
    pub(crate) fn resize(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        self.make_room(len.saturating_sub(self.len()))?;
        self.items.resize(len, value);
        Ok(())
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Removes the first `count` items.
    pub(crate) fn remove_first(&mut self, count: usize) {
        self.items.drain(..count);
    }

    pub(crate) fn retain(&mut self, keeps: impl FnMut(&T) -> bool) {
        self.items.retain(keeps);
    }

    pub(crate) fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.items.dedup();
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    /// `index` as the 32-bit number by which items refer to each other. The top values stay free
    /// for use as marks.
    #[inline]
    pub(crate) fn number(index: usize) -> Result<u32> {
        const MOST: usize = u32::MAX as usize - 8;
        if index > MOST {
            return Err(Error::OutOfMemory { needed: index as u128 * size_of::<T>() as u128 });
        }
        Ok(index as u32)
    }

    /// Hands the items over; they no longer count against the limit.
    pub(crate) fn into_vec(self) -> Vec<T> {
        self.items
    }

    #[inline]
    fn make_room(&mut self, more: usize) -> Result<()> {
        if more <= self.items.capacity() - self.len() {
            return Ok(());
        }
        self.grow(self.len() as u128 + more as u128)
    }

    /// Grows by half, or by less as the limit nears.
    #[cold]
    fn grow(&mut self, needed: u128) -> Result<()> {
        let now = self.items.capacity();
        let spare = available() / size_of::<T>().max(1);
        let step = (now / 2 + 8).min(spare / 4).max(now / 64);
        self.set_capacity(needed.max(now as u128 + step as u128))
    }

    fn set_capacity(&mut self, capacity: u128) -> Result<()> {
        self.reservation.resize(capacity.saturating_mul(size_of::<T>() as u128))?;
        self.items.try_reserve_exact(capacity as usize - self.items.len()).map_err(|_| refused())
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
