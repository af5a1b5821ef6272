//! The rotations and reflections that map a query onto itself.

use super::space::Space;
use crate::error::Result;
use crate::geometry::Pos;
use crate::geometry::bounding_box;
use crate::graph::Graph;
use crate::limits::{self, Buffer, Interner};

/// Each symmetry but the identity, as the image of every node. With the identity they form a group.
pub(super) struct Symmetries(Vec<Buffer<u32>>);

impl Symmetries {
    pub(super) fn none() -> Self {
        Self(Vec::new())
    }

    /// Tries the symmetries of the box around the cells, and keeps those that preserve the graph.
    pub(super) fn of(space: &Space<'_>) -> Result<Self> {
        /// A larger graph can be walked only if it has hardly a fork.
        const MOST_NODES: usize = 1 << 16;
        let graph = &*space.graph;
        // Rules may tell images apart, and a cycle is listed from a cell that an image need not keep.
        if !space.is_plain() || space.closed || graph.is_empty() || graph.len() > MOST_NODES {
            return Ok(Self::none());
        }
        let mut nodes = Interner::new();
        for node in graph.nodes() {
            if !nodes.intern(graph.pos(node))?.1 {
                return Ok(Self::none());
            }
        }
        let Some((first, last)) = bounding_box(nodes.keys().iter().copied()) else {
            return Ok(Self::none());
        };
        let ((top, bottom), (left, right)) = ((first.row, last.row), (first.col, last.col));

        let mut found = Vec::new();
        for kind in 1..8 {
            let image = |pos: &Pos| {
                let row = if kind & 1 == 0 { pos.row - top } else { bottom - pos.row };
                let col = if kind & 2 == 0 { pos.col - left } else { right - pos.col };
                let (row, col) = if kind & 4 == 0 { (row, col) } else { (col, row) };
                nodes.find(&Pos::new(top.checked_add(row)?, left.checked_add(col)?))
            };
            let images = Buffer::collect(nodes.keys().iter().map_while(image))?;
            if images.len() == graph.len() && preserves(graph, &images)? {
                found.push(images);
            }
        }
        Ok(Self(found))
    }

    /// How many there are, with the identity.
    pub(super) fn order(&self) -> u8 {
        self.0.len() as u8 + 1
    }

    /// All of them, as bits.
    pub(super) fn all(&self) -> u8 {
        (1 << self.0.len()) - 1
    }

    /// If `node` is the least of its images under the symmetries `among`: how many images it has,
    /// and which of those symmetries keep it in place.
    pub(super) fn orbit_led_by(&self, node: u32, among: u8) -> Option<(u8, u8)> {
        let mut stabiliser = 0u8;
        for (index, images) in
            self.0.iter().enumerate().filter(|(index, _)| among >> index & 1 == 1)
        {
            let image = images[node as usize];
            if image < node {
                return None;
            }
            stabiliser |= u8::from(image == node) << index;
        }
        let size = |bits: u8| bits.count_ones() as u8 + 1;
        Some((size(among) / size(stabiliser), stabiliser))
    }
}

fn preserves(graph: &Graph, images: &[u32]) -> Result<bool> {
    let image = |node: u32| images[node as usize];
    limits::check()?;
    Ok(graph.starts().iter().all(|&start| graph.is_start(image(start)))
        && graph.nodes().all(|node| graph.is_end(node) == graph.is_end(image(node)))
        && graph.steps().pairs().all(|(from, to)| graph.has_step(image(from), image(to))))
}
