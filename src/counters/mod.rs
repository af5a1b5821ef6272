//! The ways to count that the planner picks from.
//!
//! None is public, because only the planner checks that a counter names a problem's features.

mod closed_form;
mod counter;
pub(crate) mod enumerate;
mod hashed_frontier;
pub(crate) mod layered;
mod ranked_frontier;
mod recurrence;
mod sparse_walls;
mod strip;
mod waypoint_product;

pub(crate) use closed_form::ClosedForm;
pub use counter::Counter;
pub(crate) use enumerate::Enumerate;
#[cfg(feature = "rand")]
pub(crate) use hashed_frontier::FrontierSampler;
pub(crate) use hashed_frontier::HashedFrontier;
pub(crate) use layered::Layered;
pub(crate) use ranked_frontier::RankedFrontier;
pub(crate) use recurrence::Recurrence;
pub(crate) use sparse_walls::SparseWalls;
pub(crate) use strip::Strip;
pub(crate) use waypoint_product::WaypointProduct;
