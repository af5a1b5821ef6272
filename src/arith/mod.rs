//! Number theory: binomials, determinants, recurrences, long products and Chinese remainders.
//! Nothing here knows of grids.

mod binomial;
mod convolution;
mod cost;
mod delannoy;
mod determinant;
mod multisection;
mod polynomial;
mod primes;
mod product;
mod recurrence;
mod residues;
mod vectors;

pub(crate) use binomial::{Binomials, Demand, LocalBinomials, binomial, binomial_bits};
pub(crate) use cost::{Cost, catalan, pascal_row};
pub(crate) use delannoy::{delannoy, delannoy_cost};
pub(crate) use determinant::{determinant, determinant_cost, determinant_mod};
pub(crate) use multisection::Multisection;
pub(crate) use primes::{PrimePower, prime_powers};
pub(crate) use product::{multiply, multiply_nanoseconds, product};
pub(crate) use recurrence::{fraction, nth_term, nth_term_cost};
pub(crate) use residues::{by_prime_powers, combine_residues, coprime_moduli};
