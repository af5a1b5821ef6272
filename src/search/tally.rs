//! The table in which one thread counts paths.

use super::walker::Walker;
use crate::error::Result;
use crate::limits::Buffer;

/// What the table's entries stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    /// The numbers of steps, as paths are listed.
    Steps,
    LastNode,
    EachNode,
    /// The steps of the graph.
    EachStep,
    /// The keys of the automata's last states.
    Key,
}

pub(super) struct Tally {
    pub(super) by: By,
    pub(super) table: Buffer<u128>,
    /// The number of paths that each one found stands for.
    pub(super) weight: u8,
    /// What has been added since a reader last cleared this.
    pub(super) added: u64,
}

impl Tally {
    pub(super) fn new(by: By) -> Self {
        Self { by, table: Buffer::new(), weight: 1, added: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, index: usize, paths: u64) -> Result<()> {
        if index >= self.table.len() {
            self.table.resize(index + 1, 0)?;
        }
        let paths = u128::from(paths) * u128::from(self.weight);
        self.table[index] += paths;
        self.added = self.added.saturating_add(paths as u64);
        Ok(())
    }

    /// Counts the path on which `walker` stands.
    #[inline]
    pub(super) fn note(&mut self, walker: &mut Walker<'_>) -> Result<()> {
        let (path, graph) = (&walker.path, &walker.path.space.graph);
        match self.by {
            By::Steps => self.add(path.len() - 1, 1),
            By::LastNode => self.add(path.head() as usize, 1),
            By::EachNode => path.nodes.iter().try_for_each(|&node| self.add(node as usize, 1)),
            By::EachStep => {
                let next = path.nodes[1..].iter().chain(&path.nodes[..path.space.closed.into()]);
                let steps = path.nodes.iter().zip(next);
                let mut steps = steps.filter_map(|(&from, &to)| graph.step_between(from, to));
                steps.try_for_each(|step| self.add(step, 1))
            }
            By::Key => {
                let in_graph = Ok(graph.key(path.head()));
                let key = walker.checker.as_mut().map_or(in_graph, |checker| checker.key())?;
                self.add(key.unwrap_or(0) as usize, 1)
            }
        }
    }
}
