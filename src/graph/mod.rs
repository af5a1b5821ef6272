//! Directed graphs and their algorithms. Nothing here knows of queries.
//!
//! A [`Csr`] holds bare steps. A [`Graph`] adds starts, ends and a cell for each node, and is made by
//! a [`Builder`]. Each of the other files has one algorithm.

mod any_walk;
mod bfs;
mod builder;
mod capped;
mod components;
mod csr;
mod dead_ends;
mod digraph;
mod lengths;
mod node_table;
mod optimal;
mod product;
mod radix_heap;
mod trim;
mod unavoidable;
mod walks;
mod words;

pub(crate) use bfs::{FAR, breadth_first, distances};
pub(crate) use builder::Builder;
pub(crate) use components::Components;
pub(crate) use csr::{Csr, places_in};
pub use digraph::Graph;
pub(crate) use node_table::NodeTable;
pub(crate) use optimal::{Optima, keep_best};
pub(crate) use radix_heap::RadixHeap;
pub use walks::Walks;
