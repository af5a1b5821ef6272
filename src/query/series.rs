//! The answers that are whole sequences.

use num_bigint::BigUint;
use num_traits::Zero;

use super::Query;
use crate::answer::Answer;
use crate::answers::{Exact, Modulo, Output};
use crate::error::Result;
use crate::generating_function::GeneratingFunction;
use crate::limits::Buffer;

/// # Sequences
impl<T: Sync> Query<'_, T> {
    /// The sum of `count(n steps) · xⁿ`, as a fraction in lowest terms. Infinitely many paths may
    /// fit; if finitely many do, it is a polynomial.
    ///
    /// It is proved, not guessed: the counts obey a recurrence whose order is at most the number of
    /// states, which are the cells times what the rules remember, and twice that many are used.
    ///
    /// # Errors
    /// If the query is wrong, a score or a longest path grows without end, a forced counter
    /// declines, or a limit is reached. An automaton with infinitely many states reaches one.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(2, 2);
    /// let walks = board.paths(Orthogonal).corner_to_corner();
    /// assert_eq!(walks.generating_function()?.to_string(), "2x² / (1 - 4x²)");
    /// assert_eq!(walks.steps(..=4).generating_function()?.to_string(), "2x² + 8x⁴");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn generating_function(&self) -> Result<GeneratingFunction> {
        self.ask(Answer::GeneratingFunction, None, |job| job.generating_function())
    }

    /// The counts on the board's first column, on its first two, and so on up to all of them.
    ///
    /// The columns beyond are cut off, and the new last column is the edge that may wrap. A start,
    /// an end or a cell of a pair in the board's last column moves along with that edge. Everything
    /// else stays where it is, so a width that cuts off a waypoint counts 0.
    ///
    /// One sweep gives every width for orthogonal cycles, and for orthogonal self-avoiding paths
    /// with their start and end in the first or last column. Any other query is counted once for
    /// each width.
    ///
    /// # Errors
    /// As [`count`](Self::count), at any width. Also if a test finds starts, or ends, both in the last
    /// column and elsewhere, so that it is unclear whether they move. Whole rows are clear, and so is a list.
    ///
    /// ```
    /// use gridpaths::{BigUint, Grid, Orthogonal};
    ///
    /// let board = Grid::open(4, 6);
    /// let tours = board.paths(Orthogonal).cycles().hamiltonian().by_width()?;
    /// assert_eq!(tours, [0u32, 1, 2, 6, 14, 37].map(BigUint::from));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_width(&self) -> Result<Vec<BigUint>> {
        self.widths_table(Exact)
    }

    /// [`by_width`](Self::by_width), modulo any number.
    ///
    /// # Errors
    /// As [`count_mod`](Self::count_mod), at any width.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 5);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.by_width_mod(100)?, [1, 4, 12, 38, 25]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_width_mod(&self, modulus: u64) -> Result<Vec<u64>> {
        self.widths_table(Modulo(modulus))
    }

    fn widths_table<O: Output>(&self, output: O) -> Result<Vec<O::Number>> {
        self.prepared(Answer::ByWidth, output.modulus(), |problem, context| {
            let mut table = Buffer::filled(problem.cols(), O::Number::zero())?;
            let mut counts = self.planner.answer(&problem, &context, |job| job.by_width())?;
            counts
                .drain()
                .for_each(|(width, count)| output.add(&mut table[width as usize - 1], count));
            Ok(table.into_vec())
        })
    }
}
