//! The answers that are numbers, or tables of them.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Query;
use crate::arith;
use crate::counters::Counter;
use crate::error::{Error, Result};
use crate::feature::{Answer, Feature};
use crate::grid::Grid;
use crate::limits::Buffer;
use crate::numbers;
use crate::problem::{Context, Problem};

/// # Counts
impl<T: Sync> Query<'_, T> {
    /// The exact number of paths.
    ///
    /// # Errors
    /// If the query is wrong, infinitely many paths fit, a forced counter declines, or a limit is
    /// reached. Every answer can fail in these ways.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let count = Grid::open(35, 35).paths(RightDown).corner_to_corner().count()?;
    /// assert_eq!(count.to_string(), "28453041475240576740");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count(&self) -> Result<BigUint> {
        self.total(None)
    }

    /// The exact number of paths, as a primitive integer.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the answer does not fit `N`. The count is made first, so
    /// one that is far too large may end at a limit instead.
    ///
    /// ```
    /// use gridpaths::{Error, Grid, RightDown};
    ///
    /// let board = Grid::open(35, 35);
    /// let paths = board.paths(RightDown).corner_to_corner();
    /// assert_eq!(paths.count_as::<u128>()?, 28_453_041_475_240_576_740);
    /// assert!(matches!(paths.count_as::<u64>(), Err(Error::Overflow { .. })));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_as<N: TryFrom<BigUint>>(&self) -> Result<N> {
        let count = self.count()?;
        let bits = count.bits();
        N::try_from(count).map_err(|_| Error::Overflow { bits, target: std::any::type_name::<N>() })
    }

    /// The number of paths modulo any number from 1 up, prime or not.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the modulus is 0.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// assert_eq!(Grid::open(35, 35).paths(RightDown).corner_to_corner().count_mod(1000)?, 740);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_mod(&self, modulus: u64) -> Result<u64> {
        self.total(Some(modulus)).map(residue)
    }

    /// Moduli whose residues settle the exact count, so that it can be split into independent jobs.
    ///
    /// They are primes, as few as a proven bound on the count allows.
    /// [`combine_residues`](crate::combine_residues) joins the results.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if only [`path_if`](Self::path_if) keeps the paths finite.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal, combine_residues};
    ///
    /// let board = Grid::open(10, 10);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// let mut residues = Vec::new();
    /// for modulus in paths.moduli()? {
    ///     residues.push((paths.count_mod(modulus)?, modulus));
    /// }
    /// assert_eq!(combine_residues(residues)?.to_string(), "41044208702632496804");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn moduli(&self) -> Result<Vec<u64>> {
        let (problem, context) = self.prepare(None, Answer::Total)?;
        let bits =
            if problem.verdict(&context)?.is_some() { 1.0 } else { problem.most_bits(&context)? };
        arith::coprime_moduli(bits.ceil() as u64, context.budget())
    }

    fn total(&self, modulus: Option<u64>) -> Result<BigUint> {
        let (problem, context) = self.prepare(modulus, Answer::Total)?;
        self.solve(&problem, &context, |counter| counter.count(&problem, &context))
            .map(|count| context.reduce(count))
    }

    fn solve<R: Default>(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
        work: impl Fn(&dyn Counter) -> Result<R>,
    ) -> Result<R> {
        let answer = self.planner.run(self.forced.as_deref(), problem, context, work)?;
        context.budget().report(1.0);
        Ok(answer)
    }
}

/// # Tables of counts
///
/// For walks, each costs a few counts, not one for every length or cell. For self-avoiding paths,
/// tables by length and of visits reach a few cells less across than totals do, and those by end are
/// enumerated. They fail as [`count`](Self::count) and [`count_mod`](Self::count_mod) do.
impl<T: Sync> Query<'_, T> {
    /// The number of paths for each number of steps. Lengths with a count of 0 are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.by_length()?[&6], 4u32.into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_length(&self) -> Result<BTreeMap<u64, BigUint>> {
        self.lengths_table(None, |count| count)
    }

    /// [`by_length`](Self::by_length), modulo any number. Residues of 0 are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let walks = Grid::open(2, 2).paths(Orthogonal).steps(1..=3).by_length_mod(10)?;
    /// assert_eq!(walks, [(1, 8), (2, 6), (3, 2)].into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_length_mod(&self, modulus: u64) -> Result<BTreeMap<u64, u64>> {
        self.lengths_table(Some(modulus), residue)
    }

    /// For each cell, the number of paths that end there. For cycles that is an error.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let pascal = Grid::open(3, 3).paths(RightDown).start((0, 0)).by_end()?;
    /// assert_eq!(pascal.to_string(), "1 1 1\n1 2 3\n1 3 6");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_end(&self) -> Result<Grid<BigUint>> {
        self.cells_table(Answer::ByEnd, None, |sum: &mut BigUint, count| *sum += count)
    }

    /// [`by_end`](Self::by_end), modulo any number.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let parities = Grid::open(3, 4).paths(RightDown).start((0, 0)).by_end_mod(2)?;
    /// assert_eq!(parities.to_string(), "1 1 1 1\n1 0 1 0\n1 1 0 0");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_end_mod(&self, modulus: u64) -> Result<Grid<u64>> {
        self.residues_table(Answer::ByEnd, modulus)
    }

    /// For each cell, how often the paths visit it. A path that passes twice adds 2.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let visits = Grid::open(3, 3).paths(RightDown).corner_to_corner().visits()?;
    /// assert_eq!(visits.to_string(), "6 3 1\n3 4 3\n1 3 6");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn visits(&self) -> Result<Grid<BigUint>> {
        self.cells_table(Answer::Visits, None, |sum: &mut BigUint, count| *sum += count)
    }

    /// [`visits`](Self::visits), modulo any number.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let visits = Grid::open(3, 3).paths(RightDown).corner_to_corner().visits_mod(5)?;
    /// assert_eq!((visits[(0, 0)], visits[(1, 1)]), (1, 4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn visits_mod(&self, modulus: u64) -> Result<Grid<u64>> {
        self.residues_table(Answer::Visits, modulus)
    }

    fn lengths_table<N>(
        &self,
        modulus: Option<u64>,
        convert: fn(BigUint) -> N,
    ) -> Result<BTreeMap<u64, N>> {
        let (problem, context) = self.prepare(modulus, Answer::ByLength)?;
        // With only one length, the table is a total, which more counters give.
        let only = problem.lengths().exact().or_else(|| problem.forced_length()?.try_into().ok());
        let counts = match only.filter(|_| self.forced.is_none()) {
            Some(steps) => BTreeMap::from([(steps, context.count(&problem)?)]),
            None => {
                self.solve(&problem, &context, |counter| counter.by_length(&problem, &context))?
            }
        };
        context.budget().report(1.0);
        let reduced = counts.into_iter().map(|(steps, count)| (steps, context.reduce(count)));
        Ok(reduced
            .filter(|(_, count)| !count.is_zero())
            .map(|(steps, count)| (steps, convert(count)))
            .collect())
    }

    fn residues_table(&self, answer: Answer, modulus: u64) -> Result<Grid<u64>> {
        self.cells_table(answer, Some(modulus), |sum, count| {
            *sum = numbers::add_mod(*sum, residue(count), modulus)
        })
    }

    fn cells_table<N: Clone + Default>(
        &self,
        answer: Answer,
        modulus: Option<u64>,
        add: impl Fn(&mut N, BigUint),
    ) -> Result<Grid<N>> {
        let (problem, context) = self.prepare(modulus, answer)?;
        let features = problem.spec().features;
        features.forbid("counts for each cell", &[Feature::DistinctWords])?;
        if answer == Answer::ByEnd {
            features.forbid("counts by end", &[Feature::Cycles])?;
        }
        let (rows, cols, budget) = (problem.rows(), problem.cols(), context.budget());
        budget.afford((rows as u128 * cols as u128).saturating_mul(size_of::<N>() as u128))?;
        let counts = self.solve(&problem, &context, |counter| match answer {
            Answer::ByEnd => counter.by_end(&problem, &context),
            _ => counter.visits(&problem, &context),
        })?;
        let _counts_memory = context.reserve(size_of_val(&counts[..]))?;
        let (mut table, mut pace) =
            (Buffer::filled(rows * cols, N::default(), budget)?, budget.pace());
        for (pos, count) in counts {
            pace.tick(4)?;
            problem.terrain().check("a counter's cell", &[pos])?;
            add(&mut table[pos.row * cols + pos.col], context.reduce(count));
        }
        Grid::from_vec(rows, cols, table.into_vec())
    }
}

/// A count that has been reduced, and so has at most one word.
fn residue(count: BigUint) -> u64 {
    count.iter_u64_digits().next().unwrap_or(0)
}
