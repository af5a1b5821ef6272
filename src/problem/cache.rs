//! Keeping the result of an analysis.

use std::sync::{Arc, OnceLock};

use crate::error::{Decline, Error, Result};

/// A value that is made when it is first asked for.
pub(crate) struct Cache<T>(OnceLock<Result<Arc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Cache<T> {
    /// The value, or why it cannot be made. Work that was only cut short is tried again next time.
    pub(crate) fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<&Arc<T>> {
        let kept = match self.0.get() {
            Some(kept) => kept,
            None => match make() {
                Err(
                    error @ (Error::Declined(Decline::Spent)
                    | Error::Time { .. }
                    | Error::Cancelled),
                ) => {
                    return Err(error);
                }
                made => self.0.get_or_init(|| made.map(Arc::new)),
            },
        };
        kept.as_ref().map_err(Clone::clone)
    }

    /// Whether asking is free, as the value is here or so is the reason why it cannot be made.
    pub(crate) fn is_made(&self) -> bool {
        self.0.get().is_some()
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.0.get()?.as_deref().ok()
    }
}
