//! The product of a graph and an automaton: a node for each node and state that a walk can reach
//! together.

use super::{Builder, FAR, Graph, NodeTable};
use crate::error::{Decline, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

impl Graph {
    /// The product for walks of at most `limit` steps, and the state of each of its nodes. It
    /// declines past `most_nodes`.
    ///
    /// `next` gives the state in which a walk enters a node, if it may. It is shown the node and
    /// state that the walk leaves, unless that starts there. Every state accepts, until
    /// [`retain_ends`](Self::retain_ends) says otherwise.
    pub(crate) fn product(
        &self,
        limit: u64,
        most_nodes: usize,
        mut next: impl FnMut(Option<(u32, u32)>, u32) -> Result<Option<u32>>,
    ) -> Result<(Self, Buffer<u32>)> {
        let mut pairs = NodeTable::new(self.len() as f64);
        let (mut builder, mut numbers) = (Builder::new(limit)?, Buffer::new());
        let (mut nodes, mut states, mut from) = (Buffer::new(), Buffer::new(), None);
        loop {
            for &to in from.map_or(self.starts(), |(node, _)| self.successors(node)) {
                tick(16)?;
                let Some(state) = next(from, to)? else { continue };
                let pair = pairs.number(to, state)?;
                numbers.extend_to(pairs.len(), FAR)?;
                let number = &mut numbers[pair as usize];
                if *number == FAR {
                    if nodes.len() >= most_nodes {
                        return Err(Decline::TOO_MANY_NODES.into());
                    }
                    *number = builder.add_node(self.pos(to), self.is_end(to), self.state(to))?;
                    nodes.push(to)?;
                    states.push(state)?;
                }
                builder.add_step(*number)?;
            }
            match builder.next_node()?.filter(|_| builder.may_step()) {
                Some(pair) => from = Some((nodes[pair as usize], states[pair as usize])),
                None => return Ok((builder.finish()?, states)),
            }
        }
    }

    /// Keeps only the ends whose numbers pass a test.
    pub(crate) fn retain_ends(
        &mut self,
        mut keeps: impl FnMut(usize) -> Result<bool>,
    ) -> Result<()> {
        for (node, is_end) in self.ends.iter_mut().enumerate().filter(|(_, is_end)| **is_end) {
            tick(4)?;
            *is_end = keeps(node)?;
        }
        Ok(())
    }

    /// The graph whose walks, of any length, are this one's walks of the given lengths.
    pub(crate) fn unrolled(&self, lengths: Lengths, most_nodes: usize) -> Result<Self> {
        let (mut graph, steps) = self.product(lengths.limit(), most_nodes, |from, _| {
            // Each count has a node, so the nodes' numbers run out before it could overflow.
            let steps = from.map_or(0, |(_, steps)| u64::from(steps) + 1);
            Ok(lengths.tally(steps).map(|steps| steps as u32))
        })?;
        graph.retain_ends(|node| Ok(lengths.contains(steps[node].into())))?;
        drop(steps);
        graph.trimmed(u64::MAX, false)
    }
}
