//! What is summed over the paths of a system.

use num_traits::{One, Zero};

use super::{Link, Part, Stage};
use crate::error::Result;
use crate::limits::{Buffer, tick};
use crate::numbers::{Counts, times};

/// A value for each state: the sum, over the paths to it, of the product along each.
///
/// It works on a whole stage at a time, so that it can choose its own layout and its own loop.
pub(crate) trait Semiring {
    /// Appends the values of the stage's states. The table may still have states that were retired.
    fn extend(&mut self, stage: &Stage<'_>) -> Result<()>;

    /// Forgets the oldest `states`.
    fn retire(&mut self, states: usize);
}

/// The links that are followed between two looks at the limits.
pub(super) const BATCH: usize = 512;

impl Semiring for Counts {
    fn extend(&mut self, stage: &Stage<'_>) -> Result<()> {
        let first = self.len();
        let base = first - stage.held;
        let pair = |link: &Link| (base + link.from as usize, base + link.to as usize);
        // Exact counters seldom overflow, so it is cheaper to begin again than to test each sum.
        'attempt: loop {
            self.reset_from(first, first + stage.added)?;
            stage.starts.iter().try_for_each(|&start| self.add_one(base + start as usize))?;
            let parts = stage.parts.iter().map(|Part { links, states }| {
                (
                    base + states.start..base + states.end,
                    stage.links[links.clone()].iter().map(pair),
                )
            });
            if !self.try_add_in_parts(parts)? {
                continue;
            }
            let shared = stage.parts.last().map_or(0, |part| part.links.end);
            for (batch, links) in stage.links[shared..].chunks(BATCH).enumerate() {
                let runs = stage.runs.get(batch * BATCH..).unwrap_or_default();
                let fits = if runs.is_empty() {
                    self.try_add_all(links.iter().map(pair))?
                } else {
                    tick(runs.iter().take(BATCH).map(|&run| run as usize / 2).sum())?;
                    self.try_add_all(links.iter().map(pair).zip(runs).flat_map(
                        |((from, to), &run)| (0..run as usize).map(move |at| (from + at, to + at)),
                    ))?
                };
                tick(links.len() * self.width().div_ceil(2))?;
                if !fits {
                    continue 'attempt;
                }
            }
            return tick(16);
        }
    }

    fn retire(&mut self, states: usize) {
        self.remove_first(states);
    }
}

/// Sums of products of weights, over any number type.
pub(crate) struct Weighted<W> {
    /// `None` where no path arrives, which saves work.
    sums: Buffer<Option<W>>,
    /// For each arc, unless it is no step of a path.
    weights: Buffer<Option<W>>,
}

impl<W> Weighted<W> {
    /// An operation on the user's numbers is taken to be this much work.
    pub(crate) const WORK: usize = if std::mem::needs_drop::<W>() { 48 } else { 2 };

    pub(crate) fn new(weights: Buffer<Option<W>>) -> Self {
        Self { sums: Buffer::new(), weights }
    }

    pub(crate) fn get(&self, state: u32) -> Option<&W> {
        self.sums[state as usize].as_ref()
    }
}

impl<W: Zero + One + Clone> Semiring for Weighted<W> {
    fn extend(&mut self, stage: &Stage<'_>) -> Result<()> {
        let first = self.sums.len();
        self.sums.fill_up(first + stage.added, None)?;
        let sums = &mut self.sums[first - stage.held..];
        stage.starts.iter().for_each(|&start| sums[start as usize] = Some(W::one()));
        stage.each_link().try_for_each(|link| {
            let Some(sum) = sums[link.from as usize].clone() else { return tick(1) };
            let weights = stage.label(&link).arcs().filter_map(|arc| self.weights[arc].clone());
            let term = weights.fold(sum, times);
            let slot = &mut sums[link.to as usize];
            *slot = Some(match slot.take() {
                Some(earlier) => earlier + term,
                None => term,
            });
            tick(Self::WORK)
        })?;
        tick(16)
    }

    fn retire(&mut self, states: usize) {
        self.sums.remove_first(states);
    }
}
