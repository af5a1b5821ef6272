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
    basis: Basis,
    priority: f64,
}

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Basis {
    Measured,
    /// The counter has not been asked, as a rival takes less than this time.
    Threshold,
    /// It may be far off. With luck, the work is done in so many nanoseconds.
    Guess(f64),
}

impl Estimate {
    /// The nanoseconds that it takes to plan one part of a problem.
    pub(crate) const PLANNING: f64 = 2000.0;

    /// So much time on one thread, and no memory to speak of.
    pub fn new(nanoseconds: f64) -> Self {
        Self {
            nanoseconds: sane(nanoseconds),
            memory: 0.0,
            method: "",
            basis: Basis::Measured,
            priority: 1.0,
        }
    }

    /// Stands in for the estimate of a counter that has not been asked.
    pub(crate) fn threshold(nanoseconds: f64) -> Self {
        Self { basis: Basis::Threshold, ..Self::new(nanoseconds).with_method("not looked into") }
    }

    pub(crate) fn is_threshold(&self) -> bool {
        self.basis == Basis::Threshold
    }

    /// Marks a guess, whose work may take only `best_case` nanoseconds. The planner tries
    /// it as if it took that time, but moves on to a rival if it takes much longer.
    pub(crate) fn guessed(self, best_case: f64) -> Self {
        Self { basis: Basis::Guess(sane(best_case).min(self.nanoseconds)), ..self }
    }

    /// Says that a guess deserves so many times the time of a rival's guess, which may be less than once.
    pub(crate) fn with_priority(self, priority: f64) -> Self {
        Self { priority, ..self }
    }

    pub(crate) fn priority(&self) -> f64 {
        self.priority
    }

    pub(crate) fn best_case(&self) -> Option<f64> {
        match self.basis {
            Basis::Guess(best_case) => Some(best_case),
            _ => None,
        }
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
        let about = match self.basis {
            Basis::Measured => "about",
            Basis::Threshold => "as a rival takes less than",
            Basis::Guess(best_case) if best_case < self.nanoseconds => "with luck far less than",
            Basis::Guess(_) => "at a guess",
        };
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
