//! The answers that are paths, or sums over them.

use std::hash::Hash;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::Query;
use super::rules::cell;
#[cfg(feature = "rand")]
use crate::answers::Sampler;
use crate::answers::{self, Numbered, Paths, Words};
use crate::automaton::Cell;
use crate::error::Result;
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::problem::{Context, Problem};

/// # The paths themselves
///
/// Paths are listed and numbered in dictionary order of their positions, a prefix first.
impl<'a, T: Sync> Query<'a, T> {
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
    /// assert_eq!(paths.count(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn iter(&self) -> Result<Paths<'a>> {
        let (problem, context) = self.prepare_paths("lists of paths")?;
        Paths::new(&problem, &context)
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
        let query = self.clone().distinct_words();
        let (problem, context) = query.prepare(None, Answer::Total)?;
        Ok(Words::new(self.grid, Paths::new(&problem, &context)?))
    }

    /// The path with this number, from 0, if there are that many. For more than one, use
    /// [`numbered`](Self::numbered).
    ///
    /// # Errors
    /// As [`count`](Self::count).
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
        self.numbered()?.get(number)
    }

    /// Prepares to look up many paths by their numbers. [`Numbered`] has an example.
    ///
    /// # Errors
    /// As [`count`](Self::count).
    pub fn numbered(&self) -> Result<Numbered<'a>> {
        let (problem, context) = self.prepare_paths("numbered paths")?;
        Numbered::new(&problem, &context)
    }

    /// Prepares to draw paths uniformly at random. [`Sampler`] has an example.
    /// Needs the feature `rand`.
    ///
    /// # Errors
    /// As [`count`](Self::count).
    #[cfg(feature = "rand")]
    pub fn sampler(&self) -> Result<Sampler<'a>> {
        let (problem, context) = self.prepare_paths("random paths")?;
        Sampler::new(&problem, &context)
    }

    /// The sum over all paths of the product of their steps' weights.
    ///
    /// `W` may be any number type, such as `f64` or an exact rational; its own arithmetic is used,
    /// and what it holds on the heap does not count against the memory limit. Walks take one run of
    /// the DP, and self-avoiding paths are enumerated.
    ///
    /// # Errors
    /// As [`count`](Self::count).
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
        let (problem, context) = self.prepare_paths("weights")?;
        answers::weighted_sum(&problem, &context, |from, to| {
            weight(cell(self.grid, from), cell(self.grid, to))
        })
    }

    /// Prepares for an answer, called `asked`, that is about paths and not words.
    fn prepare_paths(&self, asked: &'static str) -> Result<(Problem<'a>, Context<'_>)> {
        let (problem, context) = self.prepare(None, Answer::Total)?;
        problem.spec().features.forbid(asked, &[Feature::DistinctWords])?;
        Ok((problem, context))
    }
}
