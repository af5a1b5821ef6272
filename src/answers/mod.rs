//! Turning a counter's solution into what the user holds: paths one by one or by number, and sums
//! over the user's own number type.

mod generating_function;
mod numbered;
mod paths;
#[cfg(feature = "rand")]
mod sampler;
mod weights;

pub use generating_function::GeneratingFunction;
pub use numbered::Numbered;
pub(crate) use numbered::nth_of;
pub use paths::{Paths, Words};
#[cfg(feature = "rand")]
pub use sampler::Sampler;
pub(crate) use weights::{Equality, Weighing};
