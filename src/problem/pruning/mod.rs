//! Leaving out the cells that no path can use, before any counter sees them.
//!
//! From the cheapest to the sharpest: the `window` follows from the offsets alone, a `trial` looks
//! near the starts of a vast board, `trim` measures distances in a graph, and `dead_ends` finds
//! where a self-avoiding path would be stuck.

mod dead_ends;
mod trial;
mod trim;
mod window;

pub(crate) use window::Window;
