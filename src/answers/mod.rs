//! Answers that no counter gives: the paths themselves, and weighted sums.

mod numbered;
mod paths;
#[cfg(feature = "rand")]
mod sampler;
mod weights;

pub use numbered::Numbered;
pub use paths::{Paths, Words};
#[cfg(feature = "rand")]
pub use sampler::Sampler;
pub(crate) use weights::weighted_sum;
