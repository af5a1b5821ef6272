//! The count of every state of the frontier.

use std::ops::Range;

use super::layout::Layout;
use crate::error::Result;
use crate::frontier::combinatorics::catalan;
use crate::limits::{self, Buffer, Reservation, tick};
use crate::numbers::Block;

/// One block of counts for each set of columns that strands cross, indexed by their pairing's rank.
///
/// With the tail, strands are even in number. So the first column follows from the others, and a
/// set's block is found by dropping that bit.
pub(super) struct BlockTable {
    /// The states in which no cell of the frontier has both of its edges.
    pub(super) plain: Buffer<Block>,
    /// The states in which the current cell has both. Their sets leave its column out.
    full: Buffer<Block>,
    tail: usize,
    _overhead: Reservation,
}

/// The blocks whose sets agree outside a window of columns. Steps inside it touch no others.
pub(super) struct Tile<'a> {
    /// Indexed as in the table, by the set within the window.
    pub(super) plain: Vec<&'a mut Block>,
    pub(super) full: Vec<&'a mut Block>,
    /// The strands to the left of the window, the tail included.
    pub(super) before: usize,
    /// The strands on both sides of it.
    pub(super) outside: usize,
}

impl Tile<'_> {
    /// The blocks of two plain sets and a full one.
    #[inline]
    pub(super) fn pick(&mut self, plain: [usize; 2], full: usize) -> [&mut Block; 3] {
        let blocks = self.plain.get_disjoint_mut(plain.map(|set| set >> 1));
        let [first, second] = blocks.expect("the sets differ beyond their first column");
        [first, second, self.full[full >> 1]]
    }
}

impl BlockTable {
    /// A tile's reference to a block, and the allocator's header.
    const OVERHEAD: usize = 24;

    /// What a block takes beside its counts.
    pub(super) const BYTES_PER_BLOCK: usize = size_of::<Block>() + Self::OVERHEAD;

    /// Zeros, with room for counters of so many `words`.
    pub(super) fn new(layout: &Layout, words: usize) -> Result<Self> {
        let (tail, sets) = (usize::from(layout.has_tail()), 1 << (layout.width - 1));
        let _overhead = limits::reserve((sets + sets / 2) as u128 * Self::OVERHEAD as u128)?;
        let pairings = Vec::from_iter((0..=layout.most_arcs()).map(catalan));
        let blocks = |sets: usize| -> Result<_> {
            let mut blocks = Buffer::with_capacity(sets)?;
            for arcs in (0..sets).map(|index| (index.count_ones() as usize + tail).div_ceil(2)) {
                blocks.push(Block::with_room((pairings[arcs] as usize).saturating_mul(words))?)?;
                tick(32)?;
            }
            Ok(blocks)
        };
        Ok(Self { plain: blocks(sets)?, full: blocks(sets / 2)?, tail, _overhead })
    }

    /// Splits the table for a window of two or more columns that holds the current cell.
    /// The largest tiles come first.
    pub(super) fn tiles(&mut self, window: &Range<usize>) -> Vec<Tile<'_>> {
        let (start, len, tail) = (window.start, window.len(), self.tail);
        let left = (1 << start) - 1;
        let mut tiles: Vec<_> = (0..self.plain.len() >> (len - 1))
            .map(|outside| Tile {
                plain: Vec::with_capacity(1 << (len - 1)),
                full: Vec::with_capacity(1 << (len - 2)),
                before: tail + (outside & left).count_ones() as usize,
                outside: tail + outside.count_ones() as usize,
            })
            .collect();
        let tile_of = |index: usize, len: usize| {
            let set = index << 1 | (index.count_ones() as usize + tail) & 1;
            set & left | set >> (start + len) << start
        };
        for (index, block) in self.plain.iter_mut().enumerate() {
            tiles[tile_of(index, len)].plain.push(block);
        }
        for (index, block) in self.full.iter_mut().enumerate() {
            tiles[tile_of(index, len - 1)].full.push(block);
        }
        tiles.sort_by_key(|tile| std::cmp::Reverse(tile.outside));
        tiles
    }
}
