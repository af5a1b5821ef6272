//! The answers that are sums over the user's own number type.

use num_traits::{One, Zero};

use super::Query;
use super::closures::{OnRows, cells_of, check_direction};
use crate::answer::Answer;
use crate::answers::{Equality, Weighing, grid_of};
use crate::automaton::Cell;
use crate::counter::Context;
use crate::error::Result;
use crate::grid::Grid;
use crate::limits::Buffer;
use crate::problem::Problem;

/// # Weighted sums
impl<'a, T: Sync> Query<'a, T> {
    /// The sum over all paths of the product of their steps' weights, taken in order.
    ///
    /// `W` may be any number type, such as `f64`, an exact rational or a matrix. What it holds on the
    /// heap does not count against the memory limit.
    ///
    /// - A primitive integer gives the exact sum if that fits, however large its parts are. For sums
    ///   that wrap, use [`Wrapping`](std::num::Wrapping).
    /// - A path with a weight of zero adds nothing, even if another of its weights is infinite or NaN.
    /// - Primitive numbers, wrapping integers, [`BigUint`](crate::BigUint) and [`BigInt`](crate::BigInt)
    ///   are known to commute. With any other type, self-avoiding paths are weighed one by one, unless
    ///   you use [`weighted_sum_commutative`](Self::weighted_sum_commutative).
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the sum does not fit a primitive integer. For
    /// [`cycles`](Self::cycles), if the type is not known to commute, or a weight differs by the way round.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // The chance that two random steps from the middle stay on the board.
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(Orthogonal).start((1, 1)).steps(2).weighted_sum(|_, _| 0.25)?, 0.75);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn weighted_sum<W: Zero + One + Clone + Send + Sync>(
        &self,
        weight: impl Fn(Cell<'_, T>, Cell<'_, T>) -> W + Send + Sync,
    ) -> Result<W> {
        self.weigh_all(weight, None)
    }

    /// [`weighted_sum`](Self::weighted_sum) for a type of which you know that `a * b == b * a`.
    ///
    /// Self-avoiding paths can then be summed on a frontier, and cycles can be weighed.
    ///
    /// # Errors
    /// As [`weighted_sum`](Self::weighted_sum).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    /// use num_rational::BigRational;
    ///
    /// let board = Grid::open(3, 3);
    /// let half = BigRational::new(1.into(), 2.into());
    /// let sum = board.paths(Orthogonal).cycles().weighted_sum_commutative(|_, _| half.clone())?;
    /// assert_eq!(sum.to_string(), "85/256");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn weighted_sum_commutative<W: Zero + One + Clone + PartialEq + Send + Sync>(
        &self,
        weight: impl Fn(Cell<'_, T>, Cell<'_, T>) -> W + Send + Sync,
    ) -> Result<W> {
        self.weigh_all(weight, Some(|a, b| a == b))
    }

    /// For each cell, the [`weighted_sum`](Self::weighted_sum) of the paths that end there.
    ///
    /// # Errors
    /// As [`by_end`](Self::by_end), or if the sum for a cell does not fit a primitive integer.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // Where two random steps from the middle lead.
    /// let chances = Grid::open(3, 3).paths(Orthogonal).start((1, 1)).steps(2).weighted_by_end(|_, _| 0.25)?;
    /// assert_eq!((chances[(1, 1)], chances[(0, 0)], chances[(0, 1)]), (0.25, 0.125, 0.0));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn weighted_by_end<W: Zero + One + Clone + Send + Sync>(
        &self,
        weight: impl Fn(Cell<'_, T>, Cell<'_, T>) -> W + Send + Sync,
    ) -> Result<Grid<W>> {
        self.prepared(Answer::WeightsByEnd, None, |problem, context| {
            let sums = || self.weigh(&problem, context, weight, None);
            grid_of(problem.terrain(), W::zero(), sums, |mut sums, cells| {
                for (index, sum) in sums.iter_mut().enumerate() {
                    std::mem::swap(cells.at(problem.window().cell(index))?, sum);
                }
                Ok(())
            })
        })
    }

    fn weigh_all<W: Zero + One + Clone>(
        &self,
        weight: impl Fn(Cell<'_, T>, Cell<'_, T>) -> W,
        commutative: Option<Equality<W>>,
    ) -> Result<W> {
        self.prepared(Answer::Weights, None, |problem, context| {
            Ok(self.weigh(&problem, context, weight, commutative)?[0].clone())
        })
    }

    /// The sums that [`Weighing::run`] gives.
    fn weigh<W: Zero + One + Clone>(
        &self,
        problem: &Problem<'a>,
        context: Context<'_>,
        weight: impl Fn(Cell<'_, T>, Cell<'_, T>) -> W,
        commutative: Option<Equality<W>>,
    ) -> Result<Buffer<W>> {
        let check_ambiguous = &|step| {
            let [from, to] = cells_of(self.grid.view(), step);
            check_direction(step, to, |to| _ = weight(from, to))
        };
        Weighing { problem, planner: &self.planner, context, check_ambiguous }
            .run(OnRows(self.grid.view(), &weight), commutative)
    }
}
