//! The answers that are one number.

use num_bigint::BigUint;

use super::Query;
use crate::analysis::{Verdict, most_bits, verdict};
use crate::arith;
use crate::error::{Error, Result};
use crate::feature::Answer;
use crate::planner::simplify;
use crate::problem::Context;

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

    /// The lesser of the number of paths and `bound`. It stops as soon as that is known, and
    /// infinitely many paths give `bound`.
    ///
    /// # Errors
    /// If the query is wrong, a longest path or a score grows without end, a forced counter
    /// declines, or a limit is reached.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // Is the solution unique? No, and there is no need to find all the others.
    /// let board = Grid::open(30, 30);
    /// assert_eq!(board.paths(Orthogonal).corner_to_corner().self_avoiding().count_up_to(2)?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_up_to(&self, bound: u64) -> Result<u64> {
        let (problem, context) = self.prepare(None, Answer::UpTo)?;
        let count = self
            .planner
            .answer(&problem, &context.up_to(bound), |solution, _| Ok(solution.into_count()))?;
        Ok(u64::try_from(count).map_or(bound, |count| count.min(bound)))
    }

    /// Whether any path fits.
    ///
    /// # Errors
    /// As [`count_up_to`](Self::count_up_to).
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert!(!Grid::open(4, 4).paths(Knight).hamiltonian().exists()?);
    /// assert!(Grid::open(5, 5).paths(Knight).hamiltonian().exists()?);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn exists(&self) -> Result<bool> {
        Ok(self.count_up_to(1)? == 1)
    }

    /// Moduli whose residues settle the exact count, so that it can be split into independent jobs.
    ///
    /// They are primes, as few as a proven bound on the count allows.
    /// [`combine_residues`](Self::combine_residues) joins the results.
    ///
    /// # Errors
    /// As [`count`](Self::count), or if only [`path_if`](Self::path_if) keeps the paths finite.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(10, 10);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// let mut residues = Vec::new();
    /// for modulus in paths.moduli()? {
    ///     residues.push((paths.count_mod(modulus)?, modulus));
    /// }
    /// assert_eq!(paths.combine_residues(residues)?.to_string(), "41044208702632496804");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn moduli(&self) -> Result<Vec<u64>> {
        let (bits, context) = self.bound_on_count()?;
        arith::coprime_moduli(bits, context.budget())
    }

    /// The exact count, from pairs of a result of [`count_mod`](Self::count_mod) and its modulus.
    ///
    /// The query's [`moduli`](Self::moduli) are enough, and so are any others whose least common
    /// multiple passes the same bound. They may come in any order. It does no counting, and its time
    /// is quadratic in their number.
    ///
    /// # Errors
    /// As [`moduli`](Self::moduli), if the residues are too few to settle the count, or if no count
    /// within the bound has them all.
    ///
    /// ```
    /// use gridpaths::{Error, Grid, RightDown};
    ///
    /// let board = Grid::open(6, 6);
    /// let paths = board.paths(RightDown).corner_to_corner();
    /// assert_eq!(paths.combine_residues([(52, 100), (50, 101), (46, 103)])?, 252u32.into());
    /// assert!(matches!(paths.combine_residues([(52, 100)]), Err(Error::TooFewResidues { .. })));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn combine_residues(
        &self,
        residues: impl IntoIterator<Item = (u64, u64)>,
    ) -> Result<BigUint> {
        let (bits, context) = self.bound_on_count()?;
        arith::combine_residues(residues, bits, context.budget())
    }

    /// A number of bits that is sure to hold the count, and the context in which it was found.
    fn bound_on_count(&self) -> Result<(u64, Context<'_>)> {
        let (problem, context) = self.prepare(None, Answer::Total)?;
        let problem = simplify(&problem, &context)?.unwrap_or(problem);
        let bits = match verdict(&problem, context.budget())? {
            Verdict::NoPaths(_) => 1.0,
            Verdict::Infinite => return Err(Error::Infinite),
            Verdict::Open => most_bits(&problem, context.budget())?,
        };
        Ok((bits.ceil() as u64, context))
    }

    fn total(&self, modulus: Option<u64>) -> Result<BigUint> {
        let (problem, context) = self.prepare(modulus, Answer::Total)?;
        self.planner.answer(&problem, &context, |solution, context| {
            Ok(context.reduce(solution.into_count()))
        })
    }
}

/// A count that has been reduced, and so has at most one word.
pub(super) fn residue(count: BigUint) -> u64 {
    count.iter_u64_digits().next().unwrap_or(0)
}
