//! The number theory that several methods share: long products, prime powers, Chinese remainders
//! and linear recurrences. Nothing here knows of grids.

mod convolution;
mod cost;
mod primes;
mod product;
mod recurrence;
mod remainders;

pub(crate) use convolution::Convolver;
pub(crate) use cost::Cost;
pub(crate) use primes::{PrimePower, prime_powers};
pub(crate) use product::{multiply, multiply_nanoseconds, multiply_signed, product, product_bytes};
pub(crate) use recurrence::{fraction, nth_term, nth_term_cost, power_of_linear};
pub(crate) use remainders::{
    Congruences, by_prime_powers, combine_residues, coprime_moduli, residues,
};
