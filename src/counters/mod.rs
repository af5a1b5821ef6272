//! The ways to count. Each has a file or a folder, and a line in the planner's list.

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
