//! Splitting a search into independent parts by the first few nodes of its paths.
//!
//! The parts are shared among threads, measure the progress, and are where symmetry is used: of
//! the prefixes that a rotation or reflection maps onto each other, one stands for all.

use std::sync::Arc;

use super::model::Model;
use super::symmetry::Symmetries;
use super::tally::{By, Tally};
use super::walker::Walker;
use crate::error::Result;
use crate::limits::Buffer;

/// Prefixes of one length, end to end.
pub(super) struct Prefixes {
    length: usize,
    nodes: Buffer<u32>,
    /// The number of prefixes that each stands for.
    weights: Buffer<u8>,
}

impl Prefixes {
    /// The shortest of which there are so many `parts`, if those are short and leave so many `last_steps`. The
    /// paths that are no longer are counted in `short`.
    pub(super) fn new(
        model: &Arc<Model<'_>>,
        parts: usize,
        last_steps: usize,
        short: &mut Tally,
    ) -> Result<Self> {
        let longest =
            model.space.lengths.limit().saturating_sub(last_steps as u64).min(24) as usize;
        let mut this = Self { length: 0, nodes: Buffer::new(), weights: Buffer::filled(1, 1)? };
        if parts == 1 {
            return Ok(this);
        }
        // Images have the same length, but differ in all else.
        let symmetries =
            if short.by == By::Steps { Symmetries::of(model)? } else { Symmetries::default() };
        let mut walker = Walker::new(model)?;
        // Two nodes settle the ends of a cycle, which lets a bitboard take its quicker loop.
        let shortest = if model.space.closed { 2 } else { 1 };
        while this.length < shortest || (1..parts).contains(&this.len()) && this.length < longest {
            this.length += 1;
            this.nodes.clear();
            this.weights.clear();
            walker.start_from(&[])?;
            while let Some(is_whole) = walker.step()? {
                short.weight = symmetries.weight(&walker.path.nodes);
                if short.weight == 0 {
                    walker.leave();
                } else if walker.path.len() == this.length {
                    if is_whole {
                        short.note(&mut walker)?;
                    }
                    this.nodes.extend_from_slice(&walker.path.nodes)?;
                    this.weights.push(short.weight)?;
                    walker.leave();
                }
            }
        }
        Ok(this)
    }

    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    /// The nodes and the weight of a prefix.
    pub(super) fn get(&self, index: usize) -> Option<(&[u32], u8)> {
        let weight = *self.weights.get(index)?;
        Some((&self.nodes[index * self.length..][..self.length], weight))
    }
}
