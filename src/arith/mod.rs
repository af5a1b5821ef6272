//! Number theory and wide counters. Nothing here knows of grids.

mod binomial;
mod blocks;
mod convolution;
mod cost;
mod counts;
mod delannoy;
#[cfg(test)]
mod fixtures;
mod modulus;
mod multisection;
mod polynomial;
mod primes;
mod product;
mod recurrence;
mod residues;

pub(crate) use binomial::{Binomials, Demand, LocalBinomials, binomial, binomial_bits};
pub(crate) use blocks::{Block, Format};
pub(crate) use cost::Cost;
pub(crate) use counts::{Counts, Numbers, from_words};
pub(crate) use delannoy::{delannoy, delannoy_cost};
pub(crate) use modulus::{Modulus, add_mod, gcd};
pub(crate) use multisection::{Multisection, difference};
pub(crate) use primes::{PrimePower, prime_powers};
pub(crate) use product::{multiply, multiply_nanoseconds, product};
pub(crate) use recurrence::{nth_term, nth_term_cost};
pub use residues::combine_residues;
pub(crate) use residues::{by_prime_powers, coprime_moduli};
