//! The answers that are paths.

use std::hash::Hash;

use num_bigint::BigUint;

use super::Query;
use crate::answer::Answer;
#[cfg(feature = "rand")]
use crate::answers::Sampler;
use crate::answers::{Numbered, Paths, Words};
use crate::error::{Error, Result};
use crate::feature::set_of;
use crate::geometry::Pos;

/// # The paths themselves
///
/// Paths are listed and numbered in dictionary order of their positions, a prefix first. Among sets of
/// loops, a prefix comes last.
impl<'a, T: Sync> Query<'a, T> {
    /// One of the paths, whichever is quickest to find, or `None` if there is none. There may be
    /// infinitely many.
    ///
    /// # Errors
    /// As [`count_up_to`](Self::count_up_to).
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// let tour = Grid::open(5, 5).paths(Knight).hamiltonian().any_path()?;
    /// assert_eq!(tour.unwrap().len(), 25);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn any_path(&self) -> Result<Option<Vec<Pos>>> {
        self.ask(Answer::AnyPath, None, |job| job.any_path())
    }

    /// The paths in order, each found when it is asked for. Unless they are self-avoiding or
    /// tested by [`path_if`](Self::path_if), the search never enters a dead end.
    ///
    /// # Errors
    /// As [`count`](Self::count). An item is an error, and the last, if a limit is reached.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(2, 2);
    /// let mut paths = board.paths(RightDown).corner_to_corner().iter()?;
    /// assert_eq!(paths.next().unwrap()?, [(0, 0), (0, 1), (1, 1)]);
    /// assert_eq!(paths.try_count()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn iter(&self) -> Result<Paths<'a>> {
        self.prepared(Answer::Paths, None, |problem, context| {
            self.spec.forbid(Answer::Paths.name(), set_of!(DistinctWords))?;
            self.planner.answer(&problem, &context, Paths::new)
        })
    }

    /// The distinct words that the paths spell, each once and in no promised order.
    ///
    /// # Errors
    /// As [`iter`](Self::iter).
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let letters: Grid<char> = "ca\nat".parse()?;
    /// for word in letters.paths(RightDown).cells(3).words()? {
    ///     assert_eq!(String::from_iter(word?), "cat");
    /// }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn words(&self) -> Result<Words<'a, T>>
    where
        T: Eq + Hash,
    {
        let paths = self.clone().distinct_words().ask(Answer::Paths, None, Paths::new)?;
        Ok(Words::new(self.grid, paths))
    }

    /// The path with this number, from 0, if there are that many. For more than one, use
    /// [`numbered`](Self::numbered).
    ///
    /// # Errors
    /// As [`count`](Self::count), or if the number is negative.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(2, 2);
    /// let paths = board.paths(RightDown).corner_to_corner();
    /// assert_eq!(paths.nth(1)?.unwrap(), [(0, 0), (1, 0), (1, 1)]);
    /// assert_eq!(paths.nth(2)?, None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn nth(&self, number: impl TryInto<BigUint>) -> Result<Option<Vec<Pos>>> {
        let number: BigUint = number.try_into().map_err(|_| Error::NegativeNumber)?;
        self.prepared(Answer::Numbered, None, |problem, _| {
            Numbered::unprepared(problem, &self.planner).look_up(&number)
        })
    }

    /// Prepares to look up many paths by their numbers. [`Numbered`] has an example.
    ///
    /// # Errors
    /// As [`count`](Self::count).
    pub fn numbered(&self) -> Result<Numbered<'a>> {
        self.prepared(Answer::Numbered, None, |problem, context| {
            Numbered::new(problem, &self.planner, &context)
        })
    }

    /// Prepares to draw paths uniformly at random. [`Sampler`] has an example.
    /// Needs the feature `rand`.
    ///
    /// # Errors
    /// As [`count`](Self::count).
    #[cfg(feature = "rand")]
    pub fn sampler(&self) -> Result<Sampler<'a>> {
        self.ask(Answer::Samples, None, Sampler::new)
    }
}
