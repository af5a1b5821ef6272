//! Drawing paths uniformly at random: draw a number, and look its path up.

use std::fmt;

use num_bigint::BigUint;
use rand::Rng;

use crate::answer::Answer;
use crate::counter::{Job, Numbering};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::limits::Budget;

/// Draws the paths of a query uniformly at random. Needs the feature `rand`.
///
/// It holds every layer of the DP, or of the frontier for self-avoiding paths, so that a draw takes
/// one pass over them. What neither can take is enumerated for each draw. Which path a given seed
/// draws may change between releases.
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
    total: BigUint,
    budget: Budget,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(job: &mut dyn Job<'a>) -> Result<Self> {
        let paths = job.numbering()?.ok_or(Decline::Answer(Answer::Samples))?;
        Ok(Self { total: paths.total(), paths, budget: Budget::current().detached() })
    }

    /// A path, each as likely as any other, or `None` if there are none.
    ///
    /// # Errors
    /// If a limit is reached. Each call has the whole time limit.
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Option<Vec<Pos>>> {
        let mut budget = self.budget.clone().restarted();
        below(&self.total, rng).map(|number| budget.run(|| self.paths.path(&number))).transpose()
    }
}

/// A uniform number below `bound`, unless that is 0. Each try succeeds more often than not.
fn below<R: Rng + ?Sized>(bound: &BigUint, rng: &mut R) -> Option<BigUint> {
    let (bits, words) = (bound.bits(), bound.bits().div_ceil(32));
    let draw = || BigUint::new((0..words).map(|_| rng.next_u32()).collect()) >> (32 * words - bits);
    std::iter::repeat_with(draw).take_while(|_| bits > 0).find(|number| number < bound)
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler").field("paths", &self.total).finish_non_exhaustive()
    }
}
