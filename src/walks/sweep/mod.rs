//! The *sweep*: where no node can be met twice, one pass in an order that the steps respect.
//!
//! | The order | Serves | Keeps |
//! |---|---|---|
//! | [`by_lines`] | offsets or slides that lead on through the rows, or through the columns | the lines that a move spans |
//! | [`in_reading_order`] | any moves, for as long as each is seen to lead to a later cell | the same, and a byte for each cell |
//! | [`topological`] | any moves and rules whose steps have no cycle | a value for each node |

mod by_lines;
mod in_reading_order;
mod topological;

pub(super) use by_lines::{BY_LINES, steps_from};
pub(super) use in_reading_order::IN_READING_ORDER;
pub(super) use topological::TOPOLOGICAL;
