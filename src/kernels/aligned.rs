//! Zeroed arrays that begin on a cache line, so that no vector store straddles two.

use std::ops::{Deref, DerefMut};

use crate::error::Result;
use crate::limits::Buffer;

const CACHE_LINE: usize = 64;

/// This many entries of any lane fill whole cache lines.
pub(crate) const ALIGNMENT: usize = 16;

pub(super) struct Aligned<T> {
    buffer: Buffer<T>,
    skipped: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub(super) fn zeros(len: usize) -> Result<Self> {
        let mut buffer = Buffer::filled(len.saturating_add(ALIGNMENT), T::default())?;
        let skipped = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        buffer.truncate(skipped + len);
        Ok(Self { buffer, skipped })
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.buffer[self.skipped..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer[self.skipped..]
    }
}
