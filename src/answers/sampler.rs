//! Drawing paths uniformly at random: draw a number, and look its path up.

use std::fmt;

use num_bigint::BigUint;
use rand::Rng;

use super::Numbered;
use crate::counters::{Counter, Enumerate, FrontierSampler};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Pos;
use crate::problem::{Context, Estimate, Problem};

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
    Frontier(Box<FrontierSampler>),
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(problem: &Problem<'a>, context: &Context<'_>) -> Result<Self> {
        let numbered = Numbered::new(problem, context)?;
        if let Some(total) = numbered.known_total() {
            return Ok(Self { source: Source::Numbered(numbered), total });
        }
        if let Some(frontier) = frontier(problem, context)? {
            return Ok(Self {
                total: frontier.total().clone(),
                source: Source::Frontier(Box::new(frontier)),
            });
        }
        Ok(Self { source: Source::Numbered(numbered), total: context.count(problem)? })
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
            Source::Frontier(frontier) => Ok(Some(frontier.path(number))),
        }
    }
}

/// The layers of a frontier, unless it declines or a search for each draw is the better way.
fn frontier(problem: &Problem<'_>, context: &Context<'_>) -> Result<Option<FrontierSampler>> {
    /// One sweep serves every draw, so it may take a moment, or as long as this many searches.
    const SEARCHES: f64 = 100.0;
    const MOMENT: f64 = 1e7;
    let search = Enumerate.estimate(problem, context)?.nanoseconds();
    let mut context = context.clone();
    context.lower_cost_to_beat(MOMENT + SEARCHES * search);
    match FrontierSampler::new(problem, &context) {
        Err(Error::Declined(_)) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Memory && search < Estimate::TOLERABLE_TIME => {
            Ok(None)
        }
        frontier => frontier.map(Some),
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
        let source = match self.source {
            Source::Numbered(_) => "numbered paths",
            Source::Frontier(_) => "a frontier",
        };
        f.debug_struct("Sampler")
            .field("from", &source)
            .field("paths", &self.total)
            .finish_non_exhaustive()
    }
}
