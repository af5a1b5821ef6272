//! Count paths on grids.

mod arith;
mod error;
mod feature;
mod geometry;
mod kernels;
mod limits;

pub use arith::combine_residues;
pub use error::{Decline, Error, ErrorKind, Result};
pub use feature::{Answer, Feature};
pub use geometry::{Offset, Pos};
pub use limits::{Limits, Reservation};
pub use num_bigint::BigUint;
