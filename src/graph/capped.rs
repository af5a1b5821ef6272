//! Counting the walks of a graph only up to a cap, which can be done for any length.

use super::{FAR, Graph};
use crate::error::Result;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

impl Graph {
    /// The lesser of `cap` and the number of walks of the given lengths.
    pub(crate) fn count_up_to(&self, lengths: Lengths, cap: u64) -> Result<u64> {
        if cap <= 1 {
            return Ok(cap.min(self.least_length(lengths)?.is_some().into()));
        }
        let to_end = self.distances_to_ends()?;
        let (mut layer, mut total) = (CappedLayer::first(self, &to_end, lengths, cap)?, 0u64);
        loop {
            let ends = layer.counts.iter().filter(|&&(node, _)| self.is_end(node));
            total = ends.fold(total, |total, &(_, count)| total.saturating_add(count));
            if total >= cap || layer.counts.is_empty() || layer.steps >= lengths.limit() {
                return Ok(total.min(cap));
            }
            layer.advance()?;
        }
    }
}

/// The walks with some number of steps that can still reach an end in time.
pub(super) struct CappedLayer<'g> {
    graph: &'g Graph,
    to_end: &'g [u32],
    steps: u64,
    limit: u64,
    cap: u64,
    /// The nodes on which they stand, with the capped count for each.
    pub(super) counts: Buffer<(u32, u64)>,
    spare: Buffer<(u32, u64)>,
    /// Each node's place in `counts`, if it is there.
    places: Buffer<u32>,
}

impl<'g> CappedLayer<'g> {
    /// The layer for the least of `lengths`, given the fewest steps from each node to an end.
    ///
    /// Capped layers come to repeat, and Brent's cycle search then skips whole periods.
    pub(super) fn first(
        graph: &'g Graph,
        to_end: &'g [u32],
        lengths: Lengths,
        cap: u64,
    ) -> Result<Self> {
        let mut layer = Self {
            graph,
            to_end,
            steps: 0,
            limit: lengths.limit(),
            cap,
            counts: Buffer::collect(graph.starts().iter().map(|&start| (start, 1)))?,
            spare: Buffer::new(),
            places: Buffer::filled(graph.len(), FAR)?,
        };
        let (mut earlier, mut earlier_steps) = (Buffer::new(), None);
        while layer.steps < lengths.min() {
            layer.advance()?;
            let is_kept = |&(node, count): &(u32, u64)| {
                layer.counts.get(layer.places[node as usize] as usize) == Some(&(node, count))
            };
            let repeats = earlier.len() == layer.counts.len() && earlier.iter().all(is_kept);
            match earlier_steps {
                Some(before) if repeats => {
                    let left = (lengths.min() - layer.steps) % (layer.steps - before);
                    layer.steps = lengths.min() - left;
                    (0..left).try_for_each(|_| layer.advance())?;
                }
                _ if layer.steps.is_power_of_two() => {
                    earlier.clear();
                    earlier.extend_from_slice(&layer.counts)?;
                    earlier_steps = Some(layer.steps);
                }
                _ => {}
            }
        }
        Ok(layer)
    }

    fn advance(&mut self) -> Result<()> {
        std::mem::swap(&mut self.counts, &mut self.spare);
        self.counts.clear();
        self.spare.iter().for_each(|&(node, _)| self.places[node as usize] = FAR);
        self.steps += 1;
        // With no greatest length, even the last step that a `u64` can number may go on.
        let left = if self.limit == u64::MAX { u64::MAX } else { self.limit - self.steps };
        for &(from, count) in self.spare.iter() {
            tick(2 + self.graph.successors(from).len())?;
            for &to in self.graph.successors(from) {
                let place = &mut self.places[to as usize];
                if let Some((_, sum)) = self.counts.get_mut(*place as usize) {
                    *sum = sum.saturating_add(count).min(self.cap);
                } else if u64::from(self.to_end[to as usize]) <= left {
                    *place = self.counts.len() as u32;
                    self.counts.push((to, count))?;
                }
            }
        }
        Ok(())
    }
}
