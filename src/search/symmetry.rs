//! The rotations and reflections that map a query onto itself.

use std::cmp::Ordering;

use super::model::Model;
use crate::error::Result;
use crate::geometry::{Pos, bounding_box};
use crate::graph::Graph;
use crate::limits::{self, Buffer};

/// Each symmetry but the identity, as the image of every node. With the identity they form a group.
#[derive(Default)]
pub(super) struct Symmetries(Vec<Buffer<u32>>);

impl Symmetries {
    /// Tries the symmetries of the box around the cells, and keeps those that preserve the graph.
    pub(super) fn of(model: &Model<'_>) -> Result<Self> {
        /// A larger graph can be walked only if it has hardly a fork.
        const MOST_NODES: usize = 1 << 16;
        let (graph, mut found) = (&*model.space.graph, Self::default());
        // Rules may tell images apart, and a cycle is listed from a cell that an image need not keep.
        if !model.is_symmetric() || model.space.closed || graph.len() > MOST_NODES {
            return Ok(found);
        }
        let cells = graph.cells()?;
        let (first, last) = bounding_box(cells.keys().iter().copied()).unwrap_or_default();
        for kind in 1..8 {
            let image = |pos: &Pos| {
                let row = if kind & 1 == 0 { pos.row - first.row } else { last.row - pos.row };
                let col = if kind & 2 == 0 { pos.col - first.col } else { last.col - pos.col };
                let (row, col) = if kind & 4 == 0 { (row, col) } else { (col, row) };
                cells.find(&Pos::new(first.row.checked_add(row)?, first.col.checked_add(col)?))
            };
            // There are too few images if one is no cell, or if a cell has several nodes.
            let images = Buffer::collect(cells.keys().iter().map_while(image))?;
            if images.len() == graph.len() && preserves(graph, &images)? {
                found.0.push(images);
            }
        }
        Ok(found)
    }

    /// How many there are, with the identity.
    pub(super) fn order(&self) -> u8 {
        self.0.len() as u8 + 1
    }

    /// The number of distinct images of `path` if it is the least of them, and otherwise 0.
    pub(super) fn weight(&self, path: &[u32]) -> u8 {
        let mut stabiliser = 1;
        for images in &self.0 {
            match path.iter().map(|&node| &images[node as usize]).cmp(path) {
                Ordering::Less => return 0,
                Ordering::Equal => stabiliser += 1,
                Ordering::Greater => {}
            }
        }
        self.order() / stabiliser
    }
}

fn preserves(graph: &Graph, images: &[u32]) -> Result<bool> {
    let image = |node: u32| images[node as usize];
    limits::check()?;
    Ok(graph.starts().iter().all(|&start| graph.is_start(image(start)))
        && graph.nodes().all(|node| graph.is_end(node) == graph.is_end(image(node)))
        && graph.steps().pairs().all(|(from, to)| graph.has_step(image(from), image(to))))
}
