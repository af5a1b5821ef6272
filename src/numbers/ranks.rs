//! Signed sums in unsigned words, so that the least of two takes one instruction and no test.
//!
//! A word is the sum plus [`ZERO_RANK`]. Where no walk arrives it is [`NO_RANK`], and steps from there
//! may move it as they move any sum. While no sum passes [`MOST_RANK`] either way, the two stay apart.

pub(crate) const MOST_RANK: u64 = 1 << 60;
pub(crate) const ZERO_RANK: u64 = 2 * MOST_RANK;
pub(crate) const NO_RANK: u64 = 6 * MOST_RANK;

/// Whether a walk has this word.
#[inline(always)]
pub(crate) fn is_rank(word: u64) -> bool {
    word < 4 * MOST_RANK
}
