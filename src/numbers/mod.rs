//! How counts are held and added: as residues, or exactly in as many words as they need.
//!
//! All reduction is in `modulus`, and all carrying between words in `words`. A [`Format`] picks
//! between the two. [`Counts`] widen by themselves, and a [`Block`] is widened by its owner.

mod block;
mod counts;
#[cfg(test)]
pub(crate) mod fixtures;
mod format;
mod list;
mod modulus;
mod random;
mod ranks;
mod rounded;
mod weights;
mod words;

pub(crate) use block::Block;
pub(crate) use counts::Counts;
pub(crate) use format::Format;
pub(crate) use list::Numbers;
pub(crate) use modulus::{Modulus, add_mod, difference, one, reduced};
pub(crate) use random::{Random, below, word_below};
pub(crate) use ranks::{MOST_RANK, NO_RANK, ZERO_RANK, is_rank};
pub(crate) use rounded::Rounded;
pub(crate) use weights::times;
pub(crate) use words::{add_words, from_words, join_digits, significant, wide_product};
