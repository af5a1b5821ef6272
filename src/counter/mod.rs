//! What passes between the planner and a method.
//!
//! A [`Counter`] says what it takes and what that would cost. The one that is chosen starts a
//! [`Job`], from which the answer is read.

mod context;
mod edge_tally;
mod estimate;
mod interface;
#[cfg(test)]
pub(crate) mod interrupting;
mod job;
mod judge;
mod transfer;

pub use context::Context;
pub(crate) use context::{Reader, Solver};
pub(crate) use edge_tally::EdgeTally;
pub use estimate::Estimate;
pub use interface::Counter;
pub(crate) use job::{
    EdgeList, Job, Listing, NoPaths, Numbering, Transfer, Weighable, dictionary_order,
};
pub use judge::Rules;
pub(crate) use judge::judge;
pub(crate) use transfer::TransferJob;
