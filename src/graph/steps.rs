//! The bare steps of a graph, and searches over them.

use std::ops::Range;

use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The distance to what cannot be reached, and the mark of a node that is not there.
pub(crate) const FAR: u32 = u32::MAX;

/// Each node's targets, end to end. A step's number is its place in that list.
#[derive(Debug)]
pub(crate) struct Steps {
    /// Where each node's targets begin, and last where they all end.
    pub(super) firsts: Buffer<u32>,
    pub(super) targets: Buffer<u32>,
}

impl Steps {
    /// The steps turned round, between `nodes` nodes of which `merged` says what each one becomes.
    pub(crate) fn reversed_onto(&self, nodes: usize, merged: impl Fn(u32) -> u32) -> Result<Self> {
        // Counted two places on, so that filling in moves each total to where it belongs.
        let mut firsts = Buffer::filled(nodes + 2, 0u32)?;
        for targets in self.targets.chunks(1024) {
            tick(targets.len())?;
            targets.iter().for_each(|&to| firsts[merged(to) as usize + 2] += 1);
        }
        for index in 2..firsts.len() {
            firsts[index] += firsts[index - 1];
        }
        let mut targets = Buffer::filled(self.count(), 0)?;
        for from in 0..self.nodes() as u32 {
            tick(1 + self.from(from).len())?;
            for &to in self.from(from) {
                let next = &mut firsts[merged(to) as usize + 1];
                targets[*next as usize] = merged(from);
                *next += 1;
            }
        }
        firsts.pop();
        Ok(Self { firsts, targets })
    }

    pub(crate) fn count(&self) -> usize {
        self.targets.len()
    }

    /// The numbers of the steps that leave `node`.
    #[inline]
    pub(crate) fn numbers(&self, node: u32) -> Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn target(&self, step: usize) -> u32 {
        self.targets[step]
    }

    #[inline]
    pub(crate) fn from(&self, node: u32) -> &[u32] {
        &self.targets[self.numbers(node)]
    }

    /// Every step, as source and target.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.nodes() as u32).flat_map(|from| self.from(from).iter().map(move |&to| (from, to)))
    }

    pub(crate) fn reversed(&self) -> Result<Self> {
        self.reversed_onto(self.nodes(), |node| node)
    }

    /// The fewest steps from any of `sources`, which are distinct, to each node.
    pub(crate) fn distances(&self, sources: impl Iterator<Item = u32>) -> Result<Buffer<u32>> {
        let mut distances = Buffer::filled(self.nodes(), FAR)?;
        let mut queue = Buffer::collect(sources)?;
        queue.iter().for_each(|&source| distances[source as usize] = 0);
        self.spread(&mut queue, |from, to| {
            let is_new = distances[to] == FAR;
            if is_new {
                distances[to] = distances[from] + 1;
            }
            is_new
        })?;
        Ok(distances)
    }

    /// The nodes in an order in which every step leads forward, unless there is a cycle.
    pub(crate) fn topological_order(&self) -> Result<Option<Buffer<u32>>> {
        let mut waiting = Buffer::filled(self.nodes(), 0u32)?;
        for &to in self.targets.iter() {
            waiting[to as usize] += 1;
            tick(1)?;
        }
        let ready = (0..self.nodes() as u32).filter(|&node| waiting[node as usize] == 0);
        let mut order = Buffer::collect(ready)?;
        self.spread(&mut order, |_, to| {
            waiting[to] -= 1;
            waiting[to] == 0
        })?;
        Ok((order.len() == self.nodes()).then_some(order))
    }

    /// Goes through `queue`, and appends the target of each step that `admits` passes.
    pub(crate) fn spread(
        &self,
        queue: &mut Buffer<u32>,
        mut admits: impl FnMut(usize, usize) -> bool,
    ) -> Result<()> {
        let mut done = 0;
        while let Some(&from) = queue.get(done) {
            done += 1;
            tick(1 + self.from(from).len())?;
            for &to in self.from(from) {
                if admits(from as usize, to as usize) {
                    queue.push(to)?;
                }
            }
        }
        Ok(())
    }

    fn nodes(&self) -> usize {
        self.firsts.len() - 1
    }
}
