//! Work that is worth a try, but not much time.

use super::budget::{allowing, check};
use crate::error::{Decline, Error, ErrorKind, Result};

/// What `test` says, or `false` or `None` if it needs more than so many nanoseconds, more than half a second, or
/// too much memory.
pub(crate) fn briefly<T: Default>(nanoseconds: f64, test: impl FnOnce() -> Result<T>) -> Result<T> {
    match allowing(nanoseconds.min(5e8), test) {
        Err(error)
            if error == Error::Declined(Decline::Spent) || error.kind() == ErrorKind::Memory =>
        {
            check().map(|()| T::default())
        }
        outcome => outcome,
    }
}
