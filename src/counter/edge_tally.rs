//! Which edges are certain, from the paths one by one.

use super::EdgeList;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner, tick};
use crate::mark::{Edge, edge};

pub(crate) struct EdgeTally {
    edges: Interner<Edge>,
    /// For each edge, how many of the first paths all use it.
    runs: Buffer<u64>,
    paths: u64,
}

impl EdgeTally {
    pub(crate) fn new() -> Self {
        Self { edges: Interner::new(), runs: Buffer::new(), paths: 0 }
    }

    /// Notes the path that has these steps.
    pub(crate) fn add(&mut self, steps: impl Iterator<Item = (Pos, Pos)>) -> Result<()> {
        for (from, to) in steps {
            tick(6)?;
            let number = self.edges.intern(edge(from, to))?.0 as usize;
            self.runs.extend_to(number + 1, 0)?;
            self.runs[number] += u64::from(self.runs[number] == self.paths);
        }
        self.paths += 1;
        Ok(())
    }

    pub(crate) fn list(&self) -> Result<EdgeList> {
        let is_certain = self.runs.iter().map(|&run| run == self.paths);
        let mut list = Buffer::collect(self.edges.keys().iter().copied().zip(is_certain))?;
        list.sort_unstable();
        Ok(list)
    }
}
