//! The ways to count. Each has a file or a folder, and a line in the planner's list.

mod counter;
pub(crate) mod enumerate;
pub(crate) mod layered;
mod waypoint_product;

pub use counter::Counter;
pub use enumerate::Enumerate;
pub use layered::Layered;
pub use waypoint_product::WaypointProduct;
