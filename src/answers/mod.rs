//! Turning what a job gives into what the user holds: tables, paths one by one or by number, and sums
//! over the user's own number type.

mod edges;
mod numbered;
mod paths;
#[cfg(feature = "rand")]
mod sampler;
mod tables;
mod weights;

pub use edges::{Edges, Usage};
pub use numbered::Numbered;
pub use paths::{Paths, Words};
#[cfg(feature = "rand")]
pub use sampler::Sampler;
pub(crate) use tables::{CellCounts, Exact, Modulo, Output, grid_of, map_of};
pub(crate) use weights::{Equality, Weighing};
