//! The builder's calls that keep only the best paths, and the answers about how good those are.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{AsPrimitive, PrimInt};

use super::Query;
use super::automata::rule_of;
use super::closures::OnRows;
use crate::answer::Answer;
use crate::answers::grid_of;
use crate::automaton::{Automaton, Cell};
use crate::error::{Error, Result};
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
    /// [`Error::Infinite`].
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
    /// every answer fails with [`Error::Infinite`].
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

    /// Keeps the paths with the least sum of `value` over their cells: the first too, and each visit. A
    /// cycle has each cell once.
    ///
    /// A value is an integer of up to 64 bits, and may be negative. `value` may be called on any cell. If the sum
    /// falls without end, every answer fails with [`Error::Infinite`].
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let heights = Grid::from_rows([[1, -3, 1], [1, 5, -9], [4, 2, 1]])?;
    /// let routes = heights.paths(RightDown).corner_to_corner().least_sum(|&height| height);
    /// assert_eq!(routes.optimum_as::<i32>()?, Some(1 - 3 + 1 - 9 + 1));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn least_sum<N: PrimInt + AsPrimitive<u64>>(
        self,
        value: impl Fn(&T) -> N + Send + Sync + 'a,
    ) -> Self {
        self.summing_cells(value, false)
    }

    /// Keeps the paths with the greatest sum of `value` over their cells, as [`least_sum`](Self::least_sum)
    /// keeps those with the least.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // The most gold on one walk through the mine.
    /// let mine = Grid::parse_digits("060\n587\n090")?;
    /// let walks = mine.paths(Orthogonal).passable(|&gold| gold > 0).self_avoiding();
    /// assert_eq!(walks.greatest_sum(|&gold| gold).optimum()?, Some(9 + 8 + 7));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn greatest_sum<N: PrimInt + AsPrimitive<u64>>(
        self,
        value: impl Fn(&T) -> N + Send + Sync + 'a,
    ) -> Self {
        self.summing_cells(value, true)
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

    /// Keeps the paths with the highest score that `automaton` accepts, where a step's score may depend on
    /// the state before it.
    ///
    /// ```
    /// use gridpaths::{LastDirection, Grid, RightDown};
    ///
    /// let board = Grid::open(4, 4);
    /// let zigzags = board.paths(RightDown).corner_to_corner().highest_with(LastDirection, |last, _, to| {
    ///     u64::from(last.is_some() && *last != to.direction())
    /// });
    /// assert_eq!((zigzags.optimum()?, zigzags.count_as::<u32>()?), (Some(5), 2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn highest_with<A: Automaton<T> + 'a>(
        mut self,
        automaton: A,
        score: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        let measure =
            self.spec.rules.add_priced(rule_of(self.grid, automaton, score, |_| Ok(None)));
        self.aiming_for(measure, true)
    }

    /// The steps, cost, score or sum of the best paths, by the first of those that the query names. It is
    /// `None` if no path fits, and known even if infinitely many paths reach it.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the query does not say which paths are best. A sum of cells that is
    /// negative needs [`optimum_as`](Self::optimum_as).
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert_eq!(Grid::open(8, 8).paths(Knight).corner_to_corner().shortest().optimum()?, Some(6));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn optimum(&self) -> Result<Option<u128>> {
        self.optimum_as()
    }

    /// The [`optimum`](Self::optimum), as any type of integer. [`least_sum`](Self::least_sum) has an example.
    ///
    /// # Errors
    /// As [`optimum`](Self::optimum), or if it does not fit `N`.
    pub fn optimum_as<N: TryFrom<i128>>(&self) -> Result<Option<N>> {
        self.ask(Answer::Optimum, None, |job| job.optimum())?.map(narrowed).transpose()
    }

    /// For each cell on which a path ends, the fewest steps to it. If the query says which paths are best,
    /// it is their [`optimum`](Self::optimum) instead. So the cells that can be reached are those with
    /// `Some`.
    ///
    /// # Errors
    /// As [`by_end`](Self::by_end), but that infinitely many paths are no error, or if an entry does not
    /// fit `N`.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let maze: Grid<char> = "..#.\n#.#.\n..##".parse()?;
    /// let steps = maze.paths(Orthogonal).passable(|&cell| cell != '#').start((0, 0)).distances::<u32>()?;
    /// assert_eq!((steps[(2, 0)], steps[(0, 3)]), (Some(4), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distances<N: TryFrom<i128> + Clone>(&self) -> Result<Grid<Option<N>>> {
        self.prepared(Answer::Distances, None, |problem, context| {
            grid_of(
                problem.terrain(),
                None,
                || Ok(()),
                |(), cells| {
                    let mut note = |pos, sum| {
                        if let cell @ None = cells.at(pos)? {
                            *cell = Some(narrowed(sum)?);
                        }
                        Ok(())
                    };
                    self.planner.answer(&problem, &context, |job| job.distances(&mut note))
                },
            )
        })
    }

    /// For each cell on which a path ends, the [`optimum`](Self::optimum) and the
    /// [`count`](Self::count) that the query would have with that cell as its only end.
    ///
    /// # Errors
    /// As [`optimum`](Self::optimum) and [`by_end`](Self::by_end). Negative sums need
    /// [`distances`](Self::distances).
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
                    cells.at(pos)?.get_or_insert((narrowed(best)?, BigUint::ZERO)).1 += count;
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
        let costs = Arc::new(OnRows(self.grid.view(), cost));
        self.aiming_for(Measure::Cost(costs), maximises)
    }

    fn summing_cells<N: PrimInt + AsPrimitive<u64>>(
        self,
        value: impl Fn(&T) -> N + Send + Sync + 'a,
        maximises: bool,
    ) -> Self {
        const { assert!(size_of::<N>() <= 8, "the value of a cell has at most 64 bits") };
        // A board of one value may be too large for the planner to look through for negative ones.
        let least = self.grid.only_value().map_or(N::min_value(), &value);
        let word = move |_: Cell<'_, T>, to: Cell<'_, T>| value(to.value()).as_();
        let (values, is_signed) = (Arc::new(OnRows(self.grid.view(), word)), least < N::zero());
        self.aiming_for(Measure::Cells { values, is_signed }, maximises)
    }

    fn aiming_for(mut self, measure: Measure<'a>, maximises: bool) -> Self {
        self.spec.add_objective(Objective { measure, maximises });
        self
    }
}

#[inline]
fn narrowed<N: TryFrom<i128>>(optimum: i128) -> Result<N> {
    N::try_from(optimum)
        .map_err(|_| Error::OptimumOverflow { optimum, target: std::any::type_name::<N>() })
}
