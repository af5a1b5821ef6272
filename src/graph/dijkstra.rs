//! Dijkstra's search for least costs. The caller takes the steps, so the graph may grow as it goes.

use std::cmp::Ordering;

use super::radix_heap::{Key, RadixHeap};
use crate::error::Result;
use crate::limits::Buffer;

pub(crate) struct Dijkstra<C, D> {
    /// For each node, the least cost so far and the caller's data.
    pub(crate) nodes: Buffer<(C, D)>,
    queue: RadixHeap<C>,
}

impl<C: Key, D: Copy> Dijkstra<C, D> {
    pub(crate) fn new(nodes: Buffer<(C, D)>) -> Self {
        Self { nodes, queue: RadixHeap::new() }
    }

    /// Offers a node a cost, and says how that compares with its least so far. No cost may be less
    /// than that of the last node to be settled.
    #[inline(always)]
    pub(crate) fn relax(&mut self, node: u32, cost: C) -> Result<Ordering> {
        let least = &mut self.nodes[node as usize].0;
        let order = cost.cmp(least);
        if order.is_lt() {
            *least = cost;
            self.queue.push(cost, node)?;
        }
        Ok(order)
    }

    /// The cheapest node that has not had its turn, with its cost, which is final, and its data.
    #[inline(always)]
    pub(crate) fn settle(&mut self) -> Option<(u32, C, D)> {
        loop {
            let (cost, node) = self.queue.pop()?;
            let (least, data) = self.nodes[node as usize];
            if cost == least {
                return Some((node, cost, data));
            }
        }
    }
}
