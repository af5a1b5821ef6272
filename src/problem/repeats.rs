//! Noticing that two moves from one node land on the same cell, which makes them one step.

use crate::batch::{Exit, Exits};

const BITS: u32 = 12;

/// Repeats are rare, so it first looks for them by a hash, and sorts the exits only if that finds one.
pub(super) struct Repeats {
    /// For each hash of a cell, the last source from which a move landed there. Sources are counted on from
    /// batch to batch, with wrapping.
    sources: Box<[u16; 1 << BITS]>,
    first_source: u16,
}

impl Repeats {
    pub(super) fn new() -> Self {
        Self { sources: Box::new([0; _]), first_source: 1 }
    }

    /// Leaves one of each set of equal moves. It says `false` if moves in two directions make one step.
    pub(super) fn drop_from(&mut self, exits: &mut Exits) -> bool {
        let (mut may_repeat, first) = (false, self.first_source);
        for exit in exits.iter() {
            let hash = exit.cell.wrapping_mul(0x9e37_79b9) >> (u32::BITS - BITS);
            let source = first.wrapping_add(exit.origin as u16);
            may_repeat |= std::mem::replace(&mut self.sources[hash as usize], source) == source;
        }
        self.first_source =
            first.wrapping_add(exits.last().map_or(0, |last| last.origin as u16 + 1));
        let (mut last, mut is_clear, key) = (None, true, |exit: &Exit| (exit.origin, exit.cell));
        if may_repeat {
            let of_each = exits.chunk_by_mut(|one, other| one.origin == other.origin);
            of_each.for_each(|exits| exits.sort_unstable_by_key(key));
            exits.retain(|exit| {
                let same = last.replace(*exit).filter(|last| key(last) == key(exit));
                is_clear &= same.is_none_or(|same| same.direction == exit.direction);
                same.is_none()
            });
        }
        is_clear
    }
}
