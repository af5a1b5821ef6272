//! Looking up paths by their numbers.

use std::fmt;
use std::sync::OnceLock;

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::feature::{Answer, set_of};
use crate::geometry::Pos;
use crate::limits::Budget;
use crate::planner::Planner;
use crate::problem::{Context, Numbering, Problem, Solution};

/// The paths of a query, to be looked up by their numbers in dictionary order.
///
/// For walks it holds every layer of the DP, and a look-up takes one pass along the path.
/// Self-avoiding paths are enumerated up to a small number. For a large one it holds every layer of
/// a frontier, and a look-up takes a pass over them for each fork on the path.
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
    /// Kept from the first look-up for which the planner chose one.
    numbering: OnceLock<Box<dyn Numbering>>,
    budget: Budget,
}

impl<'a> Numbered<'a> {
    /// Makes no plan until a path is asked for.
    pub(super) fn lazy(problem: Problem<'a>, planner: &Planner<'a>, budget: &Budget) -> Self {
        Self {
            problem,
            planner: planner.clone(),
            numbering: OnceLock::new(),
            budget: budget.clone(),
        }
    }

    pub(crate) fn new(
        problem: Problem<'a>,
        planner: &Planner<'a>,
        budget: &Budget,
    ) -> Result<Self> {
        let numbered = Self::lazy(problem, planner, budget);
        let context = Context::new(budget.clone(), None, Answer::Numbered, planner);
        // Where a search competes, the best way depends on the number.
        if numbered.problem.has_any(set_of!(SelfAvoiding, PathTest)) {
            planner.explain(&numbered.problem, &context)?.check_supported()?;
        } else {
            planner.answer(&numbered.problem, &context, |solution, _| {
                numbered.keep(solution);
                Ok(())
            })?;
        }
        Ok(numbered)
    }

    /// Keeps a numbering, and gives any other solution back.
    pub(super) fn keep(&self, solution: Solution<'a>) -> Option<Solution<'a>> {
        let Solution::Numbering(numbering) = solution else { return Some(solution) };
        self.numbering.get_or_init(|| numbering);
        None
    }

    #[cfg(feature = "rand")]
    pub(super) fn problem(&self) -> &Problem<'a> {
        &self.problem
    }

    /// The path with this number, from 0, if there is one. It may be any integer, or a [`BigUint`].
    ///
    /// # Errors
    /// If the number is negative, or a limit is reached. Each call has the whole time limit.
    pub fn get(&self, number: impl TryInto<BigUint>) -> Result<Option<Vec<Pos>>> {
        let number = number.try_into().map_err(|_| Error::NegativeNumber)?;
        let (budget, mut found) = (self.budget.clone().restarted(), None);
        if self.numbering.get().is_none() {
            let cap = u64::try_from(&number).unwrap_or(u64::MAX).saturating_add(1);
            let context = Context::new(budget.clone(), None, Answer::Numbered, &self.planner)
                .with_cap(Some(cap));
            found = self.planner.answer(&self.problem, &context, |solution, context| {
                self.keep(solution).map_or(Ok(None), |rest| nth_of(rest, &number, context.budget()))
            })?;
        }
        match self.numbering.get() {
            Some(numbering) => look_up(&**numbering, &number, &budget),
            None => Ok(found),
        }
    }
}

/// The path with this number in a solution that has paths.
pub(crate) fn nth_of(
    solution: Solution<'_>,
    number: &BigUint,
    budget: &Budget,
) -> Result<Option<Vec<Pos>>> {
    match solution {
        Solution::Nothing => Ok(None),
        Solution::Numbering(numbering) => look_up(&*numbering, number, budget),
        Solution::Paths(mut paths) => {
            // No search gets as far as the greatest `u128`.
            for _ in 0..=u128::try_from(number).unwrap_or(u128::MAX) {
                if !paths.advance()? {
                    return Ok(None);
                }
            }
            Ok(Some(paths.path().to_vec()))
        }
        _ => Solution::mismatch(),
    }
}

fn look_up(
    numbering: &dyn Numbering,
    number: &BigUint,
    budget: &Budget,
) -> Result<Option<Vec<Pos>>> {
    (*number < numbering.total()).then(|| numbering.path(number, budget)).transpose()
}

impl fmt::Debug for Numbered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Numbered").finish_non_exhaustive()
    }
}
