//! How counts are held and added: as residues, or exactly in as many words as they need.
//!
//! All reduction is in `modulus`, and all carrying between words in `words`. The two containers are
//! built on those: [`Counts`] widens by itself, and a [`Block`] trusts its owner to widen it in time.

mod blocks;
mod counts;
#[cfg(test)]
pub(crate) mod fixtures;
mod list;
mod modulus;
mod weights;
mod words;

pub(crate) use blocks::{Block, Format};
pub(crate) use counts::Counts;
pub(crate) use list::Numbers;
pub(crate) use modulus::{Modulus, add_mod, difference, gcd, one, reduced};
pub(crate) use weights::times;
pub(crate) use words::{from_words, join_digits};
