//! The planner's account of its choice.

use std::fmt;

use super::question::Settled;
use crate::counter::Estimate;
use crate::error::{Decline, Error, ErrorKind, Result};

/// Which counter a query would use, at what cost, and why not the others. Display it to read it.
///
/// It comes from [`Query::explain`](crate::Query::explain). Neither the choice nor the wording is
/// promised to stay the same between releases.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    outcome: Outcome,
    estimates: Vec<(String, Result<Estimate>)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Settled(Settled),
    Chosen(String),
    Refused(Error),
}

impl Plan {
    /// It fails if the planning did, and not only the counters.
    pub(super) fn new(
        chosen: Result<String>,
        estimates: Vec<(String, Result<Estimate>)>,
    ) -> Result<Self> {
        let outcome = match chosen {
            Ok(name) => Outcome::Chosen(name),
            Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Memory) => {
                Outcome::Refused(error)
            }
            Err(error) => return Err(error),
        };
        Ok(Self { outcome, estimates })
    }

    pub(super) fn settled(settled: Settled) -> Self {
        Self { outcome: Outcome::Settled(settled), estimates: Vec::new() }
    }

    /// Fails if every counter declines.
    pub(crate) fn check_supported(self) -> Result<()> {
        match self.outcome {
            Outcome::Refused(error @ Error::Unsupported { .. }) => Err(error),
            _ => Ok(()),
        }
    }

    /// The name of the counter that would run first. `None` if the answer is plain without one, or if
    /// no counter can take the query within the memory limit.
    #[must_use]
    pub fn chosen(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Chosen(name) => Some(name),
            Outcome::Settled(..) | Outcome::Refused(_) => None,
        }
    }

    /// The estimate of the counter with this name, if it made one.
    ///
    /// It makes none if it declines, or if a rival would be done before the estimate was. To have it
    /// asked in any case, explain the query [`using`](crate::Query::using) it.
    #[must_use]
    pub fn estimate(&self, counter: &str) -> Option<Estimate> {
        self.estimate_of(counter)?
            .as_ref()
            .ok()
            .copied()
            .filter(|estimate| !estimate.is_threshold())
    }

    /// Why the counter with this name declined, if it did.
    #[must_use]
    pub fn decline(&self, counter: &str) -> Option<Decline> {
        match self.estimate_of(counter)? {
            Err(Error::Declined(reason)) => Some(*reason),
            _ => None,
        }
    }

    fn estimate_of(&self, counter: &str) -> Option<&Result<Estimate>> {
        self.estimates.iter().find(|(name, _)| name == counter).map(|(_, estimate)| estimate)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Settled(Settled::NoPaths(reason)) => {
                write!(f, "no counter is needed; the count is 0, as {reason}")?
            }
            Outcome::Settled(Settled::Enough(_)) => {
                f.write_str("no counter is needed; infinitely many paths fit")?
            }
            Outcome::Chosen(name) => write!(f, "chosen: {name}")?,
            Outcome::Refused(Error::Unsupported { .. }) => {
                f.write_str("no counter takes this query")?
            }
            Outcome::Refused(error) => write!(f, "no counter can run: the best {error}")?,
        }
        let width = self.estimates.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (name, estimate) in &self.estimates {
            write!(f, "\n  {name:width$}  ")?;
            match estimate {
                Ok(estimate) => write!(f, "{estimate}")?,
                Err(Error::Declined(reason)) => write!(f, "declines: it {reason}")?,
                Err(error) => write!(f, "declines: {error}")?,
            }
        }
        Ok(())
    }
}
