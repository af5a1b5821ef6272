//! Lazy iterators over paths and words.

use std::fmt;
use std::iter::FusedIterator;

use crate::counter::{Job, Listing};
use crate::error::{Decline, Error, Result};
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::limits::{self, Budget};

/// The paths of a query, in order. See [`Query::iter`](crate::Query::iter).
#[must_use = "iterators are lazy"]
pub struct Paths<'a> {
    /// `None` once the paths have run out, or a limit was reached.
    listing: Option<Box<dyn Listing + 'a>>,
    /// What came of looking for the first path, if that was done ahead.
    first: Option<Result<bool>>,
    budget: Budget,
}

impl<'a> Paths<'a> {
    /// For a problem about distinct words, it gives a path for each word, of which only the values
    /// have a meaning.
    pub(crate) fn new(job: &mut dyn Job<'a>) -> Result<Self> {
        let mut listing = job.list()?;
        // A counter that is only being tried must show that it can find a path.
        match limits::has_allowance().then(|| listing.advance()) {
            Some(Err(Error::Declined(Decline::Spent))) => Err(Decline::Spent.into()),
            first => {
                Ok(Self { listing: Some(listing), first, budget: Budget::current().detached() })
            }
        }
    }

    /// The number of paths that are left.
    ///
    /// # Errors
    /// If a limit is reached.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// let mut paths = board.paths(RightDown).corner_to_corner().iter()?;
    /// paths.next();
    /// assert_eq!(paths.try_count()?, 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn try_count(mut self) -> Result<usize> {
        let overflow = || Error::Overflow { bits: u64::from(usize::BITS) + 1, target: "usize" };
        self.budget.run(|| {
            let (Some(mut listing), mut count) = (self.listing, 0usize) else { return Ok(0) };
            while self.first.take().unwrap_or_else(|| listing.advance())? {
                count = count.checked_add(1).ok_or_else(overflow)?;
            }
            Ok(count)
        })
    }

    /// As [`try_count`](Self::try_count). It stands in for [`Iterator::count`], which could not
    /// report a limit.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn count(self) -> Result<usize> {
        self.try_count()
    }

    /// What `copy` makes of the next path.
    fn next_as<R>(&mut self, copy: impl Fn(&[Pos]) -> R) -> Option<Result<R>> {
        let listing = self.listing.as_mut()?;
        let found = self.first.take().unwrap_or_else(|| self.budget.run(|| listing.advance()));
        let item = found.map(|found| found.then(|| copy(listing.path()))).transpose();
        if !matches!(item, Some(Ok(_))) {
            self.listing = None;
        }
        item
    }
}

impl Iterator for Paths<'_> {
    type Item = Result<Vec<Pos>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_as(<[Pos]>::to_vec)
    }

    /// Only generic code gets here, as [`Paths::count`] is found first.
    ///
    /// # Panics
    /// If a limit is reached, since any number would be wrong.
    fn count(self) -> usize {
        self.try_count().expect("`Iterator::count` cannot report a limit; use `try_count`")
    }
}

impl FusedIterator for Paths<'_> {}

impl fmt::Debug for Paths<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.listing.as_ref().map(|listing| listing.path());
        f.debug_struct("Paths").field("at", &at).finish_non_exhaustive()
    }
}

/// The distinct words of a query. See [`Query::words`](crate::Query::words).
#[must_use = "iterators are lazy"]
pub struct Words<'a, T> {
    grid: &'a Grid<T>,
    paths: Paths<'a>,
}

impl<'a, T> Words<'a, T> {
    pub(crate) fn new(grid: &'a Grid<T>, paths: Paths<'a>) -> Self {
        Self { grid, paths }
    }

    /// The number of words that are left, as [`Paths::try_count`] gives that of paths.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn try_count(self) -> Result<usize> {
        self.paths.try_count()
    }

    /// As [`try_count`](Self::try_count). It stands in for [`Iterator::count`], which could not
    /// report a limit.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn count(self) -> Result<usize> {
        self.try_count()
    }
}

impl<'a, T> Iterator for Words<'a, T> {
    type Item = Result<Vec<&'a T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let grid = self.grid;
        self.paths.next_as(|path| path.iter().map(|&pos| &grid[pos]).collect())
    }

    /// Only generic code gets here, as [`Words::count`] is found first.
    ///
    /// # Panics
    /// If a limit is reached, since any number would be wrong.
    fn count(self) -> usize {
        Iterator::count(self.paths)
    }
}

impl<T> FusedIterator for Words<'_, T> {}

impl<T> fmt::Debug for Words<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").finish_non_exhaustive()
    }
}
