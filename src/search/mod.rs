//! Depth-first search, which goes through the paths one by one.
//!
//! A [`Space`](space::Space) is a problem made ready for search. A [`Walker`](walker::Walker) goes
//! through any space in dictionary order. Where the order is free, [`count`] shares the work among
//! threads and uses a [`bitboard`] if the cells are few, and [`greedy`] runs look for quick finds.

mod answers;
mod bitboard;
mod bound;
mod checker;
mod count;
mod counter;
mod greedy;
mod optimum;
mod prefixes;
mod probe;
mod quotas;
mod random;
mod required;
mod schedule;
mod space;
mod symmetry;
mod tail;
mod traps;
mod walker;
mod words;

pub(crate) use optimum::first_optimum;

pub(crate) const COUNTERS: &[&dyn crate::counter::Counter] = &[&counter::Enumerate];
