//! Sums of walks that take one word each.

use std::hint::select_unpredictable;

use crate::limits::Scratch;
use crate::numbers::is_rank;
use crate::transfer::Link;

/// What the words are, and so how those of two walks are merged.
pub(crate) enum Merge<'m> {
    /// Residues of counts, by this modulus, which is below 2^63.
    Add(u64),
    /// [Ranks](crate::numbers::NO_RANK), of which the least is kept. Each step adds its entry of the list.
    Least(&'m [u64]),
    /// Ranks to which the automaton adds the cost of this rule, or subtracts it. The bits of all those
    /// costs are gathered, to show their size.
    Charge { rule: usize, subtracts: bool, bits: &'m mut u64 },
    /// 1 where a walk stands, and else 0. The links are listed, each labelled by its step's index.
    Mark(&'m mut Scratch<Link>),
}

impl Merge<'_> {
    /// Whether a word has any walks.
    #[inline(always)]
    pub(crate) fn is_used(&self, word: u64) -> bool {
        if matches!(self, Self::Add(_) | Self::Mark(_)) { word != 0 } else { is_rank(word) }
    }

    /// Adds to each residue whose cell is `open` all those before it since the last cell that is not. It
    /// does nothing, and says `false`, unless the words are residues below 2^62.
    pub(crate) fn slide(self, words: &mut [u64], open: &[bool], is_reversed: bool) -> bool {
        let Self::Add(modulus @ ..0x4000_0000_0000_0000) = self else { return false };
        let pass = |passed: u64, (count, &is_open): (&mut u64, &bool)| {
            let passed = passed & u64::from(is_open).wrapping_neg();
            // The next cell waits for this sum, so it is not made from the new count.
            let sum = 2 * passed + std::mem::replace(count, add_small(passed, *count, modulus));
            let once = select_unpredictable(sum < modulus, sum, sum.wrapping_sub(modulus));
            select_unpredictable(sum < 2 * modulus, once, sum.wrapping_sub(2 * modulus))
        };
        let cells = words[..open.len()].iter_mut().zip(open);
        let _ = if is_reversed { cells.rev().fold(0, pass) } else { cells.fold(0, pass) };
        true
    }
}

/// The sum of two residues by a modulus below 2^63, in fewer instructions than any modulus takes.
#[inline(always)]
pub(crate) fn add_small(a: u64, b: u64, modulus: u64) -> u64 {
    let (less, is_short) = (a + b).overflowing_sub(modulus);
    select_unpredictable(is_short, a + b, less)
}
