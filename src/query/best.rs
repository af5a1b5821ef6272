//! The builder's calls that keep only the best paths, and the answers about how good those are.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Query;
use super::automata::{cells_of, rule_of};
use crate::answer::Answer;
use crate::answers::grid_of;
use crate::automaton::{Automaton, Cell};
use crate::error::Result;
use crate::grid::Grid;
use crate::rules::{Measure, Objective};

/// # The best paths only
///
/// Each of these picks among the paths that fit everything else. If there are several, a later one
/// breaks the ties of an earlier one.
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps the paths with the fewest steps.
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert_eq!(Grid::open(8, 8).paths(Knight).corner_to_corner().shortest().count_as::<u32>()?, 108);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn shortest(self) -> Self {
        self.aiming_for(Measure::Steps, false)
    }

    /// Keeps the paths with the most steps. If there are ever longer ones, every answer fails with
    /// [`Error::Infinite`](crate::Error::Infinite).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(4, 4);
    /// let hikes = board.paths(Orthogonal).corner_to_corner().self_avoiding().longest();
    /// assert_eq!((hikes.optimum()?, hikes.count_as::<u32>()?), (Some(14), 32));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn longest(self) -> Self {
        self.aiming_for(Measure::Steps, true)
    }

    /// Keeps the paths with the least sum of `cost` over their steps. A cycle of cost 0 on such a
    /// path makes the count infinite.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let tolls = Grid::parse_digits("111\n191\n111")?;
    /// let routes = tolls.paths(Orthogonal).corner_to_corner().cheapest(|_, to| u64::from(*to.value()));
    /// assert_eq!(routes.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cheapest(
        self,
        cost: impl Fn(Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        self.summing(cost, false)
    }

    /// Keeps the paths with the greatest sum of `score` over their steps. If that grows without end,
    /// every answer fails with [`Error::Infinite`](crate::Error::Infinite).
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let coins = Grid::parse_digits("013\n152\n421")?;
    /// let routes = coins.paths(RightDown).corner_to_corner().highest(|_, to| u64::from(*to.value()));
    /// assert_eq!((routes.optimum()?, routes.count_as::<u32>()?), (Some(9), 4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn highest(
        self,
        score: impl Fn(Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        self.summing(score, true)
    }

    /// Keeps the cheapest paths that `automaton` accepts, where a step's cost may depend on the
    /// state before it.
    ///
    /// ```
    /// use gridpaths::{LastDirection, Grid, RightDown};
    ///
    /// let board = Grid::open(9, 9);
    /// let fewest_turns = board.paths(RightDown).corner_to_corner().cheapest_with(LastDirection, |last, _, to| {
    ///     u64::from(*last != to.direction())
    /// });
    /// assert_eq!(fewest_turns.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cheapest_with<A: Automaton<T> + 'a>(
        mut self,
        automaton: A,
        cost: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        let measure = self.spec.rules.add_priced(rule_of(self.grid, automaton, cost, |_| Ok(None)));
        self.aiming_for(measure, false)
    }

    /// The steps, cost or score of the best paths, by the first of those that the query names. It is
    /// `None` if no path fits, and known even if infinitely many paths reach it.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the query does not say which paths are best.
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert_eq!(Grid::open(8, 8).paths(Knight).corner_to_corner().shortest().optimum()?, Some(6));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn optimum(&self) -> Result<Option<u128>> {
        self.ask(Answer::Optimum, None, |job| job.optimum())
    }

    /// For each cell on which a path ends, the [`optimum`](Self::optimum) and the
    /// [`count`](Self::count) that the query would have with that cell as its only end.
    ///
    /// # Errors
    /// As [`optimum`](Self::optimum) and [`by_end`](Self::by_end).
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // How far each cell is, and by how many shortest paths.
    /// let table = Grid::open(3, 3).paths(Orthogonal).start((0, 0)).shortest().optima_by_end()?;
    /// assert_eq!(table[(1, 2)], Some((3, 3u32.into())));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn optima_by_end(&self) -> Result<Grid<Option<(u128, BigUint)>>> {
        self.prepared(Answer::OptimaByEnd, None, |problem, context| {
            let optima = || self.planner.answer(&problem, &context, |job| job.optima_by_end());
            grid_of(problem.terrain(), None, optima, |mut optima, cells| {
                for ((pos, best), count) in optima.drain() {
                    cells.at(pos)?.get_or_insert((best, BigUint::ZERO)).1 += count;
                }
                Ok(())
            })
        })
    }

    fn summing(
        self,
        cost: impl Fn(Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
        maximises: bool,
    ) -> Self {
        let grid = self.grid;
        let cost = move |step| {
            let [from, to] = cells_of(grid, step);
            cost(from, to)
        };
        self.aiming_for(Measure::Cost(Arc::new(cost)), maximises)
    }

    fn aiming_for(mut self, measure: Measure<'a>, maximises: bool) -> Self {
        self.spec.add_objective(Objective { measure, maximises });
        self
    }
}
