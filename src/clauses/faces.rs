//! On the plane, loops part the squares between the cells into inner and outer ones.
//!
//! An edge is taken just if it has an inner square on one side and an outer one on the other. That follows
//! from the other clauses, but it lets the solver learn that any closed curve crosses the loops an even number
//! of times. A path between given ends is closed by any fixed route back.

use super::encoding::Encoding;
use super::formula::constant;
use super::network::edge_lit;
use crate::error::Result;
use crate::geometry::{Pos, bounding_box};
use crate::limits::Buffer;

impl Encoding<'_> {
    pub(super) fn add_faces(&mut self) -> Result<()> {
        if std::env::var("NOFACES").is_ok() { return Ok(()); }
        let (network, graph) = (&self.network, &self.network.graph);
        let Some((first, last)) = bounding_box(graph.nodes().map(|node| graph.pos(node))) else { return Ok(()) };
        let (rows, cols) = (last.row - first.row + 1, last.col - first.col + 1);
        let is_unit = |&[one, other]: &[u32; 2]| {
            let [one, other] = [one, other].map(|node| graph.pos(node));
            [(0, 1), (1, 0)].contains(&(one.row.abs_diff(other.row), one.col.abs_diff(other.col)))
        };
        let has_fixed_ends = self.terminals.iter().flatten().all(|&lit| self.formula.known(lit).is_some());
        if !has_fixed_ends || rows.saturating_mul(cols) > 4 * graph.len() || !network.edges.iter().all(is_unit) {
            return Ok(());
        }
        // For each cell, whether the edge to its right and the one below it part two kinds of square.
        let index = |pos: Pos| (pos.row - first.row) * cols + pos.col - first.col;
        let mut parts = Buffer::filled(rows * cols, [constant(false); 2])?;
        for (edge, nodes) in (0..).zip(network.edges.iter()) {
            let [one, other] = nodes.map(|node| graph.pos(node));
            parts[index(one.min(other))][usize::from(one.col == other.col)] = edge_lit(edge);
        }
        // Each end is led up to the top row, and along that to its first cell.
        for (node, terminals) in (0..).zip(self.terminals.iter()) {
            for _ in terminals.iter().filter(|&&lit| self.formula.known(lit) == Some(true)) {
                let (row, col) = (index(graph.pos(node)) / cols, index(graph.pos(node)) % cols);
                (0..row).for_each(|row| parts[row * cols + col][1] ^= true);
                (0..col).for_each(|col| parts[col][0] ^= true);
            }
        }
        // Each square is known by the cell at its top left, and those beyond the cells are outer.
        let mut is_inner = Buffer::filled(rows * cols, constant(false))?;
        for (cell, &[right, down]) in parts.iter().enumerate() {
            let above = cell.checked_sub(cols).map_or(constant(false), |above| is_inner[above]);
            let left = if cell % cols == 0 { constant(false) } else { is_inner[cell - 1] };
            if cell % cols + 1 < cols && cell / cols + 1 < rows {
                is_inner[cell] = self.formula.variable()?;
            }
            for (parts, beyond) in [(right, above), (down, left)] {
                for (one, other) in [(false, false), (false, true), (true, false), (true, true)] {
                    self.formula.clause([is_inner[cell] ^ one, beyond ^ other, parts ^ (one == other)])?;
                }
            }
        }
        Ok(())
    }
}
