//! Looking up paths by their numbers.

use std::fmt;
use std::sync::OnceLock;

use num_bigint::BigUint;

use crate::answer::Answer;
use crate::counter::{Context, Numbering};
use crate::error::{Error, Result};
use crate::feature::Features;
use crate::geometry::Pos;
use crate::limits::Budget;
use crate::planner::Planner;
use crate::problem::Problem;

/// The paths of a query, to be looked up by their numbers in dictionary order.
///
/// For walks it holds two words for each state of the DP, and a look-up takes one pass along the path. A number
/// from 2^60 up needs the states' exact counts too. Self-avoiding paths are enumerated up to a small number. For a
/// large one it holds every layer of a frontier, and a look-up takes a few passes over them. So the counter depends
/// on the number, and [`Query::explain_for`](crate::Query::explain_for) shows that for a large one.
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
    problem: Problem<'a>,
    planner: Planner<'a>,
    /// Kept from the first look-up for which the planner chose a counter that has one.
    numbering: OnceLock<Box<dyn Numbering + 'a>>,
    budget: Budget,
}

impl<'a> Numbered<'a> {
    pub(crate) fn new(
        problem: Problem<'a>,
        planner: &Planner<'a>,
        context: &Context<'_>,
    ) -> Result<Self> {
        // Where a search competes, the best way depends on the number.
        let numbering = if problem.has_any(Features::HISTORY) {
            planner.explain(&problem, context)?.check_supported().map(|()| None)?
        } else {
            planner.answer(&problem, context, |job| job.numbering())?
        };
        let numbering = numbering.map_or_else(OnceLock::new, OnceLock::from);
        Ok(Self { numbering, ..Self::unprepared(problem, planner) })
    }

    pub(crate) fn unprepared(problem: Problem<'a>, planner: &Planner<'a>) -> Self {
        Self {
            problem,
            planner: planner.clone(),
            numbering: OnceLock::new(),
            budget: Budget::current(),
        }
    }

    /// The path with this number, from 0, if there is one. It may be any integer, or a [`BigUint`].
    ///
    /// # Errors
    /// If the number is negative, or a limit is reached. Each call has the whole time limit.
    pub fn get(&self, number: impl TryInto<BigUint>) -> Result<Option<Vec<Pos>>> {
        let number = number.try_into().map_err(|_| Error::NegativeNumber)?;
        self.budget.clone().restarted().run(|| self.look_up(&number))
    }

    pub(crate) fn look_up(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        let mut listed = None;
        if self.numbering.get().is_none() {
            let cap = u64::try_from(number).unwrap_or(u64::MAX).saturating_add(1);
            let context = Context::new(None, Answer::Numbered, &self.planner).with_cap(Some(cap));
            self.planner.answer(&self.problem, &context, |job| {
                match job.numbering()? {
                    Some(numbering) => _ = self.numbering.set(numbering),
                    None => listed = job.list()?.nth(number)?,
                }
                Ok(())
            })?;
        }
        let Some(numbering) = self.numbering.get() else { return Ok(listed) };
        numbering.path(number)
    }
}

impl fmt::Debug for Numbered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Numbered").finish_non_exhaustive()
    }
}
