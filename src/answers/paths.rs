//! Lazy iterators over paths and words.

use std::fmt;
use std::iter::FusedIterator;

use crate::counters::enumerate::{Course, SeenWords, Walker};
use crate::error::Result;
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::problem::{Context, Problem};

/// The paths of a query, in order. See [`Query::iter`](crate::Query::iter).
#[must_use = "iterators are lazy"]
pub struct Paths<'a> {
    /// `None` once the paths have run out, or a limit was reached.
    walker: Option<Walker<'a>>,
    seen: Option<SeenWords<'a>>,
}

impl<'a> Paths<'a> {
    /// For a problem about distinct words, it gives a path for each word, of which only the values
    /// have a meaning.
    pub(crate) fn new(problem: &Problem<'a>, context: &Context<'_>) -> Result<Self> {
        if problem.verdict(context)?.is_some() {
            return Ok(Self { walker: None, seen: None });
        }
        let budget = context.budget();
        let course = Course::new(problem, budget)?;
        Ok(Self {
            walker: Some(Walker::new(&course, budget)?),
            seen: SeenWords::of(&course, budget),
        })
    }

    /// What `copy` makes of the next path.
    fn next_as<R>(&mut self, copy: impl Fn(&[Pos]) -> R) -> Option<Result<R>> {
        let (walker, seen) = (self.walker.as_mut()?, &mut self.seen);
        let mut search = || {
            while walker.advance()? {
                if seen.as_mut().map_or(Ok(true), |seen| seen.insert(walker.path()))? {
                    return Ok(Some(copy(walker.path())));
                }
            }
            Ok(None)
        };
        let item = search().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.walker = None;
        }
        item
    }
}

impl Iterator for Paths<'_> {
    type Item = Result<Vec<Pos>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_as(<[Pos]>::to_vec)
    }
}

impl FusedIterator for Paths<'_> {}

impl fmt::Debug for Paths<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Paths")
            .field("at", &self.walker.as_ref().map(Walker::path))
            .finish_non_exhaustive()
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
}

impl<'a, T> Iterator for Words<'a, T> {
    type Item = Result<Vec<&'a T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let grid = self.grid;
        self.paths.next_as(|path| path.iter().map(|&pos| &grid[pos]).collect())
    }
}

impl<T> FusedIterator for Words<'_, T> {}

impl<T> fmt::Debug for Words<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").finish_non_exhaustive()
    }
}
