//! Number theory and wide counters. Nothing here knows of grids.

mod counts;
mod modulus;

pub(crate) use counts::Counts;
pub(crate) use modulus::add_mod;
