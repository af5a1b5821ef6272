//! Walks of bounded length, where every step is one vector stencil over a layer of entries.
//!
//! An [`arrangement`] says what each entry stands for. With plain offsets the entries are the
//! [window's cells](plain), and no graph is built. Under any other rule they are the nodes of a
//! graph, [in strips](strips). Either way, a [`pass`] steps them and reads the answers.
//!
//! For a range of lengths, the starts are fed in again at each of the first `max - min` steps. The
//! last layer then holds the walks of all those lengths together.

mod arrangement;
mod on_graph;
mod pass;
mod plain;
mod strips;

pub(super) use on_graph::StencilOnGraph;
pub(crate) use on_graph::weigh_on_vectors;
pub(super) use plain::StencilOnCells;
