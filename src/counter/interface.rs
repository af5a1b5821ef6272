//! The trait that every counter implements, built in or not.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Context, Estimate, Job};
use crate::answer::Answer;
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features};
use crate::geometry::Pos;
use crate::numbers::Numbers;
use crate::problem::Problem;

/// A way to count paths. Add your own with [`Query::with_counter`](crate::Query::with_counter).
///
/// The planner asks for an [`estimate`](Self::estimate) only if the counter names every feature
/// of the problem, and has it count only if that succeeds. The count is then known to be finite,
/// unless the problem has a [`Feature::PathTest`]. Results may be reduced by
/// [`Context::modulus`] or not: the planner reduces them.
///
/// ```
/// use gridpaths::{BigUint, Context, Counter, Decline, Estimate, Feature, Grid, Problem, Result};
///
/// /// A path of no steps is a cell.
/// struct Cells;
///
/// impl Counter for Cells {
///     fn name(&self) -> &str {
///         "cells"
///     }
///
///     fn features(&self) -> &[Feature] {
///         &[Feature::Length]
///     }
///
///     fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
///         match problem.lengths().max() {
///             Some(0) => Ok(Estimate::new(10.0)),
///             _ => Err(Decline::Length("paths of no steps").into()),
///         }
///     }
///
///     fn count(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<BigUint> {
///         Ok(BigUint::from(problem.rows()) * problem.cols())
///     }
/// }
///
/// let board = Grid::open(1000, 1000);
/// let cells = board.paths(gridpaths::King).steps(0).with_counter(Cells);
/// assert_eq!(cells.explain()?.chosen(), Some("cells"));
/// // It never named `Feature::Avoid`, so this goes to another counter.
/// assert_eq!(cells.avoid([(0, 0)]).count_as::<u32>()?, 999_999);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[expect(private_interfaces, reason = "only the built-in counters use the hidden methods")]
pub trait Counter: Send + Sync {
    /// The name by which it is explained and forced.
    fn name(&self) -> &str;

    /// The constraints that it honours, or knows to decline. By default none.
    fn features(&self) -> &[Feature] {
        &[]
    }

    /// The kinds of answer that it gives. By default only the total.
    fn answers(&self) -> &[Answer] {
        &[Answer::Total]
    }

    /// What [`Context::answer`] would cost. This runs for every query, so keep it quick.
    ///
    /// # Errors
    /// A [`Decline`], if the problem does not suit the counter, or a limit that was reached.
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate>;

    /// The number of paths.
    ///
    /// # Errors
    /// If a limit is reached. After a [`Decline`] or a lack of memory, the planner may try another counter.
    /// By default it declines.
    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let _ = (problem, context);
        Err(Decline::Answer(Answer::Total).into())
    }

    /// The number of paths for each number of steps. Zeros may be left out.
    ///
    /// # Errors
    /// As [`count`](Self::count). By default it declines.
    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        let _ = (problem, context);
        Err(Decline::Answer(Answer::ByLength).into())
    }

    /// The number of paths that end on each cell. Zeros may be left out, and repeats add up.
    ///
    /// # Errors
    /// As [`count`](Self::count). By default it declines.
    fn by_end(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        let _ = (problem, context);
        Err(Decline::Answer(Answer::ByEnd).into())
    }

    /// The number of visits to each cell. Zeros may be left out, and repeats add up.
    ///
    /// # Errors
    /// As [`count`](Self::count). By default it declines.
    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        let _ = (problem, context);
        Err(Decline::Answer(Answer::Visits).into())
    }

    /// The [`features`](Self::features) as a set, which can also claim every rule.
    #[doc(hidden)]
    fn takes(&self) -> Features {
        Features::of(self.features())
    }

    /// It is asked for an estimate only if no rival takes less than so many nanoseconds. That keeps
    /// a costly estimate away from a cheap query. This itself must cost next to nothing.
    #[doc(hidden)]
    fn threshold(&self, _: &Problem<'_>, _: &Context<'_>) -> f64 {
        0.0
    }

    /// Whether it must be known first that the count is finite, which may take the whole graph to show. If
    /// not, it declines or lacks memory where that is untrue.
    #[doc(hidden)]
    fn needs_finite(&self) -> bool {
        true
    }

    /// Begins the work, once the counter is chosen. By default, the job calls the methods above.
    #[doc(hidden)]
    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new((self, problem, context.with_current_budget())))
    }
}

impl<'a, C: Counter + ?Sized> Job<'a> for (&C, &Problem<'a>, Context<'_>) {
    fn count(&mut self) -> Result<BigUint> {
        self.0.count(self.1, &self.2)
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        Numbers::collect(self.0.by_length(self.1, &self.2)?)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        Numbers::collect(self.0.by_end(self.1, &self.2)?)
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        Numbers::collect(self.0.visits(self.1, &self.2)?)
    }
}
