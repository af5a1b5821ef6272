//! The answers that are one number.

use num_bigint::BigUint;

use super::Query;
use crate::analysis::most_bits;
use crate::answer::Answer;
use crate::answers::{Modulo, Output};
use crate::arith;
use crate::error::{Error, Result};
use crate::planner::{Verdict, has_endless_walks, simplify, verdict};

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
        self.ask(Answer::Total, None, |job| job.count())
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
        Ok(Modulo(modulus).convert(self.ask(Answer::Total, Some(modulus), |job| job.count())?))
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
        let count = self.prepared(Answer::UpTo, None, |problem, context| {
            self.planner.answer(&problem, &context.up_to(bound), |job| job.count())
        })?;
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
        self.with_bits_of_count(arith::coprime_moduli)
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
        self.with_bits_of_count(|bits| arith::combine_residues(residues, bits))
    }

    /// Gives `work` a number of bits that is sure to hold the count.
    fn with_bits_of_count<R>(&self, work: impl FnOnce(u64) -> Result<R>) -> Result<R> {
        self.prepared(Answer::Total, None, |problem, context| {
            let problem = simplify(&problem, &context)?.unwrap_or(problem);
            match verdict(&problem)? {
                Verdict::NoPaths(_) => work(1),
                Verdict::Infinite => Err(Error::Infinite),
                Verdict::Unchecked if has_endless_walks(&problem)? => Err(Error::Infinite),
                Verdict::Open | Verdict::Unchecked => work(most_bits(&problem)?.ceil() as u64),
            }
        })
    }
}
