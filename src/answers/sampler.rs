//! Drawing paths uniformly at random: draw a number, and look its path up.

use std::fmt;

use num_bigint::BigUint;
use rand::Rng;

use super::Numbered;
use crate::error::Result;
use crate::feature::Answer;
use crate::geometry::Pos;
use crate::planner::Planner;
use crate::problem::{Context, Problem, Solution};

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
    /// Their order is of no matter, so it need not be the dictionary's.
    paths: Numbered<'a>,
    total: BigUint,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(
        problem: Problem<'a>,
        planner: &Planner<'a>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let paths = Numbered::lazy(problem, planner, context.budget());
        let total = planner.answer(paths.problem(), context, |solution, context| {
            let total = match &solution {
                Solution::Nothing => BigUint::ZERO,
                Solution::Numbering(numbering) => numbering.total(),
                _ => {
                    let counting = context.asking(Answer::Total);
                    planner.answer(paths.problem(), &counting, |total, _| Ok(total.into_count()))?
                }
            };
            paths.keep(solution);
            Ok(total)
        })?;
        Ok(Self { paths, total })
    }

    /// A path, each as likely as any other, or `None` if there are none.
    ///
    /// # Errors
    /// If a limit is reached. Each call has the whole time limit.
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Option<Vec<Pos>>> {
        below(&self.total, rng).map_or(Ok(None), |number| self.paths.get(number))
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
