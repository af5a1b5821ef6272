//! Number theory and wide counters. Nothing here knows of grids.

mod convolution;
mod cost;
mod counts;
mod modulus;
mod polynomial;
mod primes;
mod product;
mod recurrence;
mod residues;
#[cfg(test)]
mod samples;

pub(crate) use cost::Cost;
pub(crate) use counts::Counts;
pub(crate) use modulus::add_mod;
pub(crate) use product::product;
pub(crate) use recurrence::{nth_term, nth_term_cost};
pub use residues::combine_residues;
pub(crate) use residues::coprime_moduli;
