//! Drawing paths uniformly at random.

use std::fmt;

use rand::Rng;

use crate::answer::Answer;
use crate::counter::{Job, Numbering};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::limits::Budget;

/// Draws the paths of a query uniformly at random. Needs the feature `rand`.
///
/// It holds two words for each state of the DP, or of the frontier for self-avoiding paths, so that a draw
/// takes one pass along the path. What neither can take is enumerated once, and a small part
/// of it again for each draw. Which path a given seed draws may change between releases.
///
/// ```
/// use gridpaths::{Grid, Orthogonal};
/// use rand::{SeedableRng, rngs::StdRng};
///
/// let board = Grid::open(4, 4);
/// let sampler = board.paths(Orthogonal).hamiltonian().sampler()?;
/// let path = sampler.sample(&mut StdRng::seed_from_u64(7))?;
/// assert_eq!(path.unwrap().len(), 16);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct Sampler<'a> {
    paths: Box<dyn Numbering + 'a>,
    budget: Budget,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(job: &mut dyn Job<'a>) -> Result<Self> {
        let paths = job.numbering()?.ok_or(Decline::Answer(Answer::Samples))?;
        Ok(Self { paths, budget: Budget::current().detached() })
    }

    /// A path, each as likely as any other, or `None` if there are none.
    ///
    /// # Errors
    /// If a limit is reached. Each call has the whole time limit.
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Option<Vec<Pos>>> {
        self.budget.clone().restarted().run(|| self.paths.sample(&mut || rng.next_u64()))
    }
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler").finish_non_exhaustive()
    }
}
