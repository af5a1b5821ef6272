//! A list that is filled and filtered with no branch on the items.

use std::ops::{Deref, DerefMut};

use super::Buffer;
use crate::error::Result;

/// Whether a step passes a test is as good as random, and a wrong guess costs the CPU more than the
/// step. So a loop writes every item to the end of this list, and only then decides whether it counts.
#[derive(Default)]
pub(crate) struct Scratch<T> {
    /// The list, and after it what is left of earlier ones.
    items: Buffer<T>,
    len: usize,
}

impl<T: Copy + Default> Scratch<T> {
    /// Room for so many more items, which join the list when they are [kept](Self::keep).
    #[inline(always)]
    pub(crate) fn room(&mut self, more: usize) -> Result<&mut [T]> {
        let end = self.len.saturating_add(more);
        self.items.extend_to(end, T::default())?;
        Ok(&mut self.items[self.len..end])
    }

    /// Takes in the first so many items of the room.
    #[inline(always)]
    pub(crate) fn keep(&mut self, more: usize) {
        self.len += more;
    }

    /// Becomes a list of so many items, which are yet to be set.
    #[inline(always)]
    pub(crate) fn reuse(&mut self, len: usize) -> Result<&mut [T]> {
        self.len = 0;
        self.room(len)?;
        self.len = len;
        Ok(self)
    }

    #[inline(always)]
    pub(crate) fn refill(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<()> {
        self.reuse(items.len())?.iter_mut().zip(items).for_each(|(old, new)| *old = new);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<()> {
        self.room(1)?[0] = item;
        self.keep(1);
        Ok(())
    }

    /// Appends what `write` pushes. If that is more than there is room for, it is called again.
    #[inline(always)]
    pub(crate) fn append(&mut self, write: impl Fn(&mut Room<'_, T>)) -> Result<()> {
        loop {
            let mut room = Room { items: &mut self.items, len: self.len };
            write(&mut room);
            let len = room.len;
            if len <= self.items.len() {
                self.len = len;
                return Ok(());
            }
            self.items.fill_up(len + len / 2, T::default())?;
        }
    }

    /// Appends those of `items` that come with `true`.
    #[inline(always)]
    pub(crate) fn extend_if(
        &mut self,
        items: impl ExactSizeIterator<Item = (T, bool)>,
    ) -> Result<()> {
        let (room, mut kept) = (self.room(items.len())?, 0);
        for (item, is_kept) in items {
            room[kept] = item;
            kept += usize::from(is_kept);
        }
        self.keep(kept);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(&T) -> bool) {
        let (items, mut kept) = (&mut self.items[..self.len], 0);
        for place in 0..items.len() {
            let is_kept = keeps(&items[place]);
            items[kept] = items[place];
            kept += usize::from(is_kept);
        }
        self.len = kept;
    }

    /// Replaces an item by the last.
    #[inline(always)]
    pub(crate) fn swap_remove(&mut self, place: usize) {
        self.len -= 1;
        self.items[place] = self.items[self.len];
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

/// The end of a list, which counts the items that do not fit.
pub(crate) struct Room<'r, T> {
    items: &'r mut [T],
    len: usize,
}

impl<T> Room<'_, T> {
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if let Some(place) = self.items.get_mut(self.len) {
            *place = item;
        }
        self.len += 1;
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
