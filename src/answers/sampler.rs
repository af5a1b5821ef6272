//! Drawing paths uniformly at random: draw a number, and look its path up.

use std::fmt;

use num_bigint::BigUint;
use rand::Rng;

use super::Numbered;
use crate::error::Result;
use crate::geometry::Pos;
use crate::problem::{Context, Problem};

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
    source: Source<'a>,
    total: BigUint,
}

enum Source<'a> {
    Numbered(Numbered<'a>),
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(problem: &Problem<'a>, context: &Context<'_>) -> Result<Self> {
        let numbered = Numbered::new(problem, context)?;
        if let Some(total) = numbered.known_total() {
            return Ok(Self {
                source: Source::Numbered(numbered),
                total,
            });
        }
        // FRONTIER: sample through the frontier here, unless it declines or enumerating is cheaper.
        Ok(Self {
            source: Source::Numbered(numbered),
            total: context.count(problem)?,
        })
    }

    /// A path, each as likely as any other, or `None` if there are none.
    ///
    /// # Errors
    /// If a limit is reached. Each call has the whole time limit.
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Option<Vec<Pos>>> {
        let Some(number) = below(&self.total, rng) else {
            return Ok(None);
        };
        match &self.source {
            Source::Numbered(numbered) => numbered.get(number),
        }
    }
}

/// A uniform number below `bound`, unless that is 0. Each try succeeds more often than not.
fn below<R: Rng + ?Sized>(bound: &BigUint, rng: &mut R) -> Option<BigUint> {
    let (bits, words) = (bound.bits(), bound.bits().div_ceil(32));
    let draw = || BigUint::new((0..words).map(|_| rng.next_u32()).collect()) >> (32 * words - bits);
    std::iter::repeat_with(draw)
        .take_while(|_| bits > 0)
        .find(|number| number < bound)
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("paths", &self.total)
            .finish_non_exhaustive()
    }
}
