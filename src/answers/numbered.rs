//! Looking up paths by their numbers.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::counters::enumerate::{Course, Walker};
use crate::counters::layered::Completions;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Budget;
use crate::problem::{Context, Problem};

/// The paths of a query, to be looked up by their numbers in dictionary order.
///
/// For walks it holds every layer of the DP, and a look-up takes one pass along the path.
/// Self-avoiding paths are enumerated up to the number, each time.
///
/// ```
/// use gridpaths::{Grid, King};
///
/// let board = Grid::open(8, 8);
/// let walks = board.paths(King).steps(100).numbered()?;
/// assert_eq!(walks.get(0)?.unwrap()[..3], [(0, 0), (0, 1), (0, 0)]);
/// assert_eq!(walks.get(u128::MAX)?.unwrap().len(), 101);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct Numbered<'a> {
    source: Source<'a>,
    budget: Budget,
}

enum Source<'a> {
    Nothing,
    Walks(Completions),
    Search(Arc<Course<'a>>),
}

impl<'a> Numbered<'a> {
    pub(crate) fn new(problem: &Problem<'a>, context: &Context<'_>) -> Result<Self> {
        let budget = context.budget();
        let source = if problem.verdict(context)?.is_some() {
            Source::Nothing
        } else if let Some(walks) = problem.exact_walks(budget)? {
            if walks.graph().is_empty() {
                Source::Nothing
            } else {
                Source::Walks(Completions::new(walks, budget)?)
            }
        } else {
            Source::Search(Course::new(problem, budget)?)
        };
        Ok(Self { source, budget: budget.clone() })
    }

    /// The path with this number, from 0, if there is one. It may be any integer, or a [`BigUint`].
    ///
    /// # Errors
    /// If a limit is reached. Each call has the whole time limit.
    pub fn get(&self, number: impl TryInto<BigUint>) -> Result<Option<Vec<Pos>>> {
        let Ok(number) = number.try_into() else { return Ok(None) };
        match &self.source {
            Source::Nothing => Ok(None),
            Source::Walks(completions) => completions.path(&number),
            Source::Search(course) => {
                let mut walker = Walker::new(course, &self.budget.clone().restarted())?;
                // No search gets as far as the greatest `u128`.
                for _ in 0..=u128::try_from(number).unwrap_or(u128::MAX) {
                    if !walker.advance()? {
                        return Ok(None);
                    }
                }
                Ok(Some(walker.path().to_vec()))
            }
        }
    }

    /// The number of paths, unless they would have to be enumerated to know it.
    #[cfg(feature = "rand")]
    pub(super) fn known_total(&self) -> Option<BigUint> {
        match &self.source {
            Source::Nothing => Some(BigUint::ZERO),
            Source::Walks(completions) => Some(completions.total()),
            Source::Search(_) => None,
        }
    }
}

impl fmt::Debug for Numbered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Numbered").finish_non_exhaustive()
    }
}
