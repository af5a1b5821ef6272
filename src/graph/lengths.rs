//! Which lengths the walks of a graph have.

use super::capped::CappedLayer;
use super::{FAR, Graph};
use crate::error::{Decline, Error, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

impl Graph {
    /// The least of `lengths` that a walk from a start to an end has.
    pub(crate) fn least_length(&self, lengths: Lengths) -> Result<Option<u64>> {
        let to_end = self.distances_to_ends()?;
        let nearest = |nodes: &mut dyn Iterator<Item = u32>| {
            let steps = nodes.map(|node| to_end[node as usize]).min();
            steps.filter(|&steps| steps != FAR).map(u64::from)
        };
        let least = match nearest(&mut self.starts().iter().copied()) {
            Some(shortest) if shortest < lengths.min() && !lengths.is_empty() => {
                let layer = CappedLayer::first(self, &to_end, lengths, 1)?;
                let more = nearest(&mut layer.counts.iter().map(|&(node, _)| node));
                match more.map(|more| lengths.min().checked_add(more)) {
                    Some(None) if lengths.max().is_none() => {
                        return Err(Decline::Length("paths of fewer than 2^64 steps").into());
                    }
                    least => least.flatten(),
                }
            }
            shortest => shortest,
        };
        Ok(least.filter(|&least| lengths.contains(least)))
    }

    /// The greatest of `lengths` that a walk has, where every node lies on a walk.
    pub(crate) fn greatest_length(&self, lengths: Lengths) -> Result<Option<u64>> {
        let mut most = match self.steps.topological_order()? {
            Some(order) => {
                let spans = self.steps_to_ends(&order)?;
                let longest = self.starts().iter().map(|&start| spans[start as usize].1).max();
                lengths.limit().min(longest.unwrap_or(0).into())
            }
            None => lengths.max().ok_or(Error::Infinite)?,
        };
        // The answer is nearly always close to the bound, so ranges are tried from the top: wider
        // and wider ones until a length is found, and then halves of what is left above it.
        let (mut found, mut width) = (None, 0u64);
        loop {
            let from = match found {
                Some(found) if found == most => return Ok(Some(found)),
                Some(found) => most - (most - found - 1) / 2,
                None => most.saturating_sub(width),
            };
            match self.least_length(lengths.and(from..=most))? {
                Some(length) => found = Some(length),
                None if from <= lengths.min() => return Ok(found),
                None => (most, width) = (from - 1, width.saturating_mul(2).saturating_add(1)),
            }
        }
    }

    /// The fewest and the most steps from each node to an end, given a topological `order`.
    pub(super) fn steps_to_ends(&self, order: &[u32]) -> Result<Buffer<(u32, u32)>> {
        let mut spans = Buffer::filled(self.len(), (FAR, 0u32))?;
        for &node in order.iter().rev() {
            tick(1 + self.successors(node).len())?;
            let onward = self.successors(node).iter().map(|&to| spans[to as usize]);
            spans[node as usize] = onward
                .map(|(few, many)| (few + 1, many + 1))
                .chain(self.is_end(node).then_some((0, 0)))
                .fold((FAR, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        }
        Ok(spans)
    }
}
