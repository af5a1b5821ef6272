//! Holding memory against the limit, before it is allocated.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::{Account, with_current};
use crate::error::{Error, Result};

/// The bytes that can still be reserved.
pub(crate) fn available() -> usize {
    with_current(|budget| budget.account.limits.memory - budget.account.bytes_held.load(Relaxed))
}

/// Fails if `bytes` more would pass the limit. Holds nothing.
pub(crate) fn afford(bytes: u128) -> Result<()> {
    if bytes > available() as u128 { Err(shortfall(bytes)) } else { Ok(()) }
}

/// Holds `bytes` against the limit until the reservation is dropped.
pub(crate) fn reserve(bytes: u128) -> Result<Reservation> {
    let mut reservation = Reservation::new();
    reservation.resize(bytes).map(|()| reservation)
}

fn shortfall(more: u128) -> Error {
    with_current(|budget| Error::Memory {
        needed: more.saturating_add(budget.account.bytes_held.load(Relaxed) as u128),
        limit: budget.account.limits.memory as u128,
    })
}

/// The error for when the system refuses memory that the limit allowed.
pub(super) fn refused() -> Error {
    let needed = with_current(|budget| budget.account.bytes_held.load(Relaxed)) as u128;
    Error::OutOfMemory { needed }
}

/// Memory held against a query's limit, and given back when this is dropped.
///
/// A counter gets one from [`Context::reserve`](crate::Context::reserve) before it allocates.
#[derive(Debug)]
#[must_use = "the memory is given back when the reservation is dropped"]
pub struct Reservation {
    /// That of the thread which first resized it.
    account: Option<Arc<Account>>,
    bytes: usize,
}

impl Reservation {
    /// One that starts empty, to be resized as the work grows.
    pub(crate) const fn new() -> Self {
        Self { account: None, bytes: 0 }
    }

    /// Holds `bytes` in all from now on.
    pub(crate) fn resize(&mut self, bytes: u128) -> Result<()> {
        let account = self.account.get_or_insert_with(|| with_current(|it| it.account.clone()));
        let total = |held: usize| {
            let total = (held - self.bytes).checked_add(usize::try_from(bytes).ok()?)?;
            (total <= account.limits.memory).then_some(total)
        };
        if let Err(held) = account.bytes_held.fetch_update(Relaxed, Relaxed, total) {
            let needed = bytes.saturating_add((held - self.bytes) as u128);
            return Err(Error::Memory { needed, limit: account.limits.memory as u128 });
        }
        self.bytes = bytes as usize;
        Ok(())
    }

    /// Holds `bytes` more.
    ///
    /// # Errors
    /// If that would pass the limit.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes as u128 + bytes as u128)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(account) = &self.account {
            account.bytes_held.fetch_sub(self.bytes, Relaxed);
        }
    }
}
