//! The ways to count that the planner picks from.
//!
//! A query needs none of these types: [`Query::using`](crate::Query::using) forces a counter by its
//! name. They are here to be read about, and for your own [`Counter`] to call. Only the planner
//! checks that a counter names a problem's features, so one that you call directly must.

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

pub use closed_form::ClosedForm;
pub use counter::Counter;
pub use enumerate::Enumerate;
#[cfg(feature = "rand")]
pub(crate) use hashed_frontier::FrontierSampler;
pub use hashed_frontier::HashedFrontier;
pub use layered::Layered;
pub use ranked_frontier::RankedFrontier;
pub use recurrence::Recurrence;
pub use sparse_walls::SparseWalls;
pub use strip::Strip;
pub use waypoint_product::WaypointProduct;
