//! The edges that walks use, and those that no walk can avoid.
//!
//! Only the edges of any one walk can be unavoidable. For 64 of them at a time, a search gives each node a bit
//! for each, which says that some walk gets there without it.

use super::Graph;
use crate::error::Result;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::mark::{Edge, edge};

impl Graph {
    /// The edges between cells that its steps use, in order, each with whether every walk uses it.
    pub(crate) fn edges(&self) -> Result<Buffer<(Edge, bool)>> {
        let edge_of = |(from, to)| edge(self.pos(from), self.pos(to));
        let mut steps = Buffer::collect(self.steps.pairs().map(edge_of).zip(0u32..))?;
        steps.sort_unstable_by_key(|&(edge, _)| edge);
        // For each step, the place of its edge.
        let (mut edges, mut places) = (Buffer::new(), Buffer::filled(steps.len(), 0)?);
        for same in steps.chunk_by(|one, other| one.0 == other.0) {
            same.iter().for_each(|&(_, step)| places[step as usize] = edges.len() as u32);
            edges.push((same[0].0, false))?;
        }
        drop(steps);
        let place = |edge: Edge| edges.partition_point(|it| it.0 < edge) as u32;
        let walk = self.any_walk(Lengths::ANY)?.unwrap_or_default();
        let candidates = Buffer::collect(walk.windows(2).map(|it| place(edge(it[0], it[1]))))?;

        let (mut bits, mut avoided) = (Buffer::filled(edges.len(), 0u64)?, Buffer::new());
        for candidates in candidates.chunks(64) {
            (0..).zip(candidates).for_each(|(bit, &edge)| bits[edge as usize] |= 1 << bit);
            self.spread(&mut avoided, |step| !bits[places[step] as usize])?;
            let at_ends = self.end_nodes().fold(0, |all, end| all | avoided[end as usize]);
            for (bit, &edge) in candidates.iter().enumerate() {
                (edges[edge as usize].1, bits[edge as usize]) = (at_ends >> bit & 1 == 0, 0);
            }
        }
        Ok(edges)
    }

    /// Gives each node the bits that get there from a start, where each step lets those of its `mask` pass.
    fn spread(&self, reached: &mut Buffer<u64>, mask: impl Fn(usize) -> u64) -> Result<()> {
        reached.refill(self.len(), 0)?;
        self.starts.iter().for_each(|&start| reached[start as usize] = u64::MAX);
        let mut is_listed = Buffer::filled(self.len(), false)?;
        let (mut layer, mut next) = (Buffer::collect(self.starts.iter().copied())?, Buffer::new());
        while !layer.is_empty() {
            for &from in layer.iter() {
                tick(2 + 2 * self.successors(from).len())?;
                is_listed[from as usize] = false;
                for (step, to) in self.steps.leaving(from) {
                    let new = reached[from as usize] & mask(step) & !reached[to as usize];
                    reached[to as usize] |= new;
                    if new != 0 && !std::mem::replace(&mut is_listed[to as usize], true) {
                        next.push(to)?;
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(())
    }
}
