//! The *layers*: the walks of no steps, of one step, and so on, of which two layers are kept.
//!
//! | A layer is | Serves |
//! |---|---|
//! | a [`list`] of the nodes that walks stand on | any moves and rules. If it leaves out the nodes of earlier layers, it is a breadth-first search |
//! | every cell of the window, [`by_lines`] | plain offsets, where the walks soon fill the window |
//!
//! Plain counts over many steps are quicker still by the [stencil](super::stencil).

mod by_lines;
mod list;

pub(super) use by_lines::BY_LINES;
pub(super) use list::{BreadthFirst, LIST};
