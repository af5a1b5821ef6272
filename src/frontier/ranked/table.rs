//! The count of every state of the frontier.

use std::ops::Range;

use num_bigint::BigUint;

use super::board::Columns;
use super::layout::Layout;
use crate::arith::catalan;
use crate::error::Result;
use crate::limits::{self, Buffer, Reservation};
use crate::numbers::{Block, Format};

/// Blocks are allocated in jobs of this many.
const BLOCKS_PER_JOB: usize = 1 << 10;

/// What a block takes beside its counts: itself, a tile's reference and the allocator's header.
const BYTES_PER_BLOCK: usize = size_of::<Block>() + 24;

/// One block of counts for each set of columns that strands cross, indexed by their pairing.
///
/// With the tail, strands are even in number. So the first column follows from the others, and a
/// set's block is found by dropping that bit.
#[derive(Debug)]
pub(super) struct BlockTable {
    /// The states in which no cell of the frontier has both of its edges.
    plain: Vec<Block>,
    /// The states in which the current cell has both. Their sets leave its column out.
    full: Vec<Block>,
    tail: usize,
    _handles: Reservation,
}

/// The blocks whose sets agree outside a window of columns. Steps inside it touch no others.
#[derive(Debug)]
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

    pub(super) fn blocks(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = self.plain.iter_mut().chain(&mut self.full);
        blocks.map(|block| &mut **block)
    }
}

impl BlockTable {
    /// The blocks of a table of this width.
    pub(super) fn blocks(width: usize) -> f64 {
        0.75 * 2f64.powi(width as i32)
    }

    /// The most memory that a table takes beside its counts. Its blocks are listed twice while it
    /// is built.
    pub(super) fn overhead(width: usize) -> f64 {
        Self::blocks(width) * (BYTES_PER_BLOCK + size_of::<Block>()) as f64
    }

    /// One way to have strands in `entries`, and room for counters of `room` words.
    pub(super) fn new(
        layout: &Layout,
        entries: Columns,
        format: Format,
        room: usize,
    ) -> Result<Self> {
        let tail = usize::from(layout.has_tail());
        let sets = 1 << (layout.width - 1);
        let handles = limits::reserve((sets + sets / 2) as u128 * BYTES_PER_BLOCK as u128)?;
        let lens: Vec<_> = (0..=layout.most_arcs()).map(catalan).collect();
        let blocks = |sets: usize| -> Result<Vec<Block>> {
            let jobs = (0..sets).step_by(BLOCKS_PER_JOB).collect();
            let parts = limits::map(jobs, |first| {
                limits::check()?;
                (first..sets.min(first + BLOCKS_PER_JOB))
                    .map(|index| (index.count_ones() as usize + tail).div_ceil(2))
                    .map(|arcs| (lens[arcs] as usize).saturating_mul(room))
                    .map(|words| Block::with_room(words))
                    .collect::<Result<Vec<_>>>()
            })?;
            let mut blocks = Buffer::with_capacity(sets)?.into_vec();
            blocks.extend(parts.into_iter().flatten());
            Ok(blocks)
        };
        let mut table =
            Self { plain: blocks(sets)?, full: blocks(sets / 2)?, tail, _handles: handles };
        table.plain[entries as usize >> 1].set_one(format)?;
        Ok(table)
    }

    /// The count for a set that has only one pairing.
    pub(super) fn get(&self, set: Columns, format: Format) -> BigUint {
        self.plain[set as usize >> 1].first(format)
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
