//! Numbering the paths of a search, by keeping some of them to go on from.

use std::sync::Arc;

use num_bigint::BigUint;

use super::model::Model;
use super::walker::Walker;
use crate::counter::Numbering;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;
use crate::numbers::{Random, below};

/// Once so many are kept, every other one is dropped.
const MOST_KEPT: usize = 1 << 11;

pub(super) struct Checkpoints<'a> {
    model: Arc<Model<'a>>,
    total: u64,
    /// The nodes of the paths whose numbers are multiples of `gap`.
    kept: Vec<Buffer<u32>>,
    gap: u64,
}

impl<'a> Checkpoints<'a> {
    pub(super) fn new(model: &Arc<Model<'a>>) -> Result<Self> {
        let (mut walker, mut total, mut kept, mut gap) = (Walker::new(model)?, 0, Vec::new(), 1);
        while walker.advance()? {
            if total & (gap - 1) == 0 {
                if kept.len() == MOST_KEPT {
                    (kept, gap) = (kept.into_iter().step_by(2).collect(), 2 * gap);
                }
                kept.push(Buffer::collect(walker.path.nodes.iter().copied())?);
            }
            total += 1;
        }
        Ok(Self { model: Arc::clone(model), total, kept, gap })
    }
}

impl Numbering for Checkpoints<'_> {
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        let Some(number) = u64::try_from(number).ok().filter(|&number| number < self.total) else {
            return Ok(None);
        };
        let mut walker = Walker::new(&self.model)?;
        // The path is missing only if a test of the user's has changed its mind.
        let mut is_found = walker.skip_to(&self.kept[(number / self.gap) as usize])?;
        for _ in 0..number % self.gap {
            is_found &= walker.advance()?;
        }
        Ok(is_found.then(|| walker.path.cells.to_vec()))
    }

    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>> {
        below(&self.total.into(), random).map_or(Ok(None), |number| self.path(&number))
    }
}
