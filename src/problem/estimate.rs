//! What a counter says back to the planner.

use std::fmt;

use crate::error::Bytes;

/// What a counter expects a problem to cost. Being right to within a few times is enough.
///
/// ```
/// let estimate = gridpaths::Estimate::new(2.5e6).with_memory(4096.0).with_method("a table");
/// assert_eq!(estimate.to_string(), "a table, about 2.5 ms and 4.0 KiB");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Estimate {
    nanoseconds: f64,
    memory: f64,
    method: &'static str,
    is_lower_bound: bool,
}

impl Estimate {
    /// A slower method is a way out of a lack of memory if it takes at most this many nanoseconds.
    pub(crate) const TOLERABLE_TIME: f64 = 60e9;

    /// So much time on one thread, and no memory to speak of.
    pub fn new(nanoseconds: f64) -> Self {
        Self { nanoseconds: sane(nanoseconds), memory: 0.0, method: "", is_lower_bound: false }
    }

    /// For a counter that has skipped its analysis: a lower bound, which is above the cost to beat.
    pub(crate) fn at_least(nanoseconds: f64) -> Self {
        Self { is_lower_bound: true, ..Self::new(nanoseconds).with_method("not looked into") }
    }

    pub(crate) fn is_lower_bound(&self) -> bool {
        self.is_lower_bound
    }

    /// Sets the peak memory, in bytes. A counter is not run if this passes the limit.
    pub fn with_memory(self, bytes: f64) -> Self {
        Self { memory: sane(bytes), ..self }
    }

    /// Says in a few words how the counter would go about it.
    pub fn with_method(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    /// The time on one thread.
    #[must_use]
    pub fn nanoseconds(&self) -> f64 {
        self.nanoseconds
    }

    /// The peak memory, in bytes.
    #[must_use]
    pub fn memory(&self) -> f64 {
        self.memory
    }

    /// How the counter would go about it. The wording may change between releases.
    #[must_use]
    pub fn method(&self) -> &'static str {
        self.method
    }
}

/// An amount that overflowed on the way, or lost its meaning, is taken as very large.
fn sane(amount: f64) -> f64 {
    if amount.is_nan() { 1e300 } else { amount.clamp(0.0, 1e300) }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [(f64, &str); 6] =
            [(3.156e16, "years"), (3.6e12, "h"), (1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns")];
        if !self.method.is_empty() {
            write!(f, "{}, ", self.method)?;
        }
        let (size, unit) =
            UNITS.into_iter().find(|&(size, _)| self.nanoseconds >= size).unwrap_or(UNITS[5]);
        let about = if self.is_lower_bound { "at least" } else { "about" };
        match self.nanoseconds / size {
            time @ ..1e4 => write!(f, "{about} {time:.1} {unit}")?,
            time => write!(f, "{about} {time:.0e} {unit}")?,
        }
        if self.memory >= 1.0 {
            write!(f, " and {}", Bytes(self.memory as u128))?;
        }
        Ok(())
    }
}
