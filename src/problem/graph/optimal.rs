//! Keeping only the shortest or the cheapest walks of a graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{FAR, Graph};
use crate::error::{Decline, Result};
use crate::limits::{Budget, Buffer};
use crate::problem::Lengths;

impl Graph {
    /// The least of `lengths` that a walk from a start to an end has.
    pub(in crate::problem) fn least_length(
        &self,
        lengths: Lengths,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        let to_end = self.distances_to_ends(budget)?;
        let nearest = |nodes: &[u32]| {
            nodes
                .iter()
                .map(|&node| to_end[node as usize])
                .min()
                .filter(|&steps| steps != FAR)
                .map(u64::from)
        };
        let least = match nearest(self.starts()) {
            Some(shortest) if shortest < lengths.min() => {
                let more = nearest(&self.reached_after(lengths.min(), budget)?);
                match more.map(|more| lengths.min().checked_add(more)) {
                    Some(None) if lengths.max().is_none() => {
                        return Err(Decline::Length("paths of fewer than 2^64 steps").into());
                    }
                    least => least.flatten(),
                }
            }
            shortest => shortest,
        };
        Ok(least.filter(|&least| lengths.contains(least)))
    }

    /// The nodes on which a walk can be after exactly `steps` steps.
    ///
    /// These sets come to repeat, and Brent's cycle search then skips whole periods.
    fn reached_after(&self, steps: u64, budget: &Budget) -> Result<Buffer<u32>> {
        let mut reached = Buffer::collect(self.starts().iter().copied(), budget)?;
        let (mut next, mut earlier) = (Buffer::new(budget), Buffer::new(budget));
        let mut is_reached = Buffer::filled(self.len(), false, budget)?;
        let (mut left, mut earlier_left, mut pace) = (steps, None, budget.pace());
        while left > 0 {
            next.clear();
            for &from in reached.iter() {
                pace.tick(1 + self.successors(from).len())?;
                for &to in self.successors(from) {
                    if !std::mem::replace(&mut is_reached[to as usize], true) {
                        next.push(to)?;
                    }
                }
            }
            std::mem::swap(&mut reached, &mut next);
            left -= 1;
            let repeats = earlier.len() == reached.len()
                && earlier.iter().all(|&node: &u32| is_reached[node as usize]);
            reached.iter().for_each(|&node| is_reached[node as usize] = false);
            match earlier_left {
                Some(earlier_left) if repeats => left %= earlier_left - left,
                _ if (steps - left).is_power_of_two() => {
                    earlier.clear();
                    earlier.extend_from_slice(&reached)?;
                    earlier_left = Some(left);
                }
                _ => {}
            }
        }
        Ok(reached)
    }

    /// A graph and lengths whose walks are this one's cheapest walks of the given lengths, by the
    /// cost with the given index.
    pub(in crate::problem) fn cheapest(
        &self,
        cost: usize,
        lengths: Lengths,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<(Self, Lengths)> {
        let regardless = self.cheapest_of_any_length(cost, budget)?;
        if regardless.is_empty() || regardless.least_length(lengths, budget)?.is_some() {
            return Ok((regardless, lengths));
        }
        drop(regardless);
        let unrolled = self.unrolled(lengths, most_nodes, budget)?;
        Ok((unrolled.cheapest_of_any_length(cost, budget)?, Lengths::ANY))
    }

    /// A walk is cheapest just when it reaches each of its nodes at the least cost, and ends where
    /// that cost is least of all.
    fn cheapest_of_any_length(&self, cost: usize, budget: &Budget) -> Result<Self> {
        let costs = &self.costs[cost];
        let least = self.least_costs(costs, budget)?;
        let best =
            self.nodes().filter(|&node| self.is_end(node)).map(|node| least[node as usize]).min();
        let is_tight = |from: u32, step: usize, to: u32| {
            least[from as usize].checked_add(costs[step].into()) == Some(least[to as usize])
        };
        let mut tight = self.filtered(|_| true, is_tight, budget)?;
        for (is_end, &least) in tight.ends.iter_mut().zip(least.iter()) {
            *is_end &= Some(least) == best;
        }
        tight.trimmed(u64::MAX, false, budget)
    }

    /// The least cost from a start to each node, by Dijkstra's method.
    fn least_costs(&self, costs: &[u64], budget: &Budget) -> Result<Buffer<u128>> {
        let mut least = Buffer::filled(self.len(), u128::MAX, budget)?;
        let (mut queue, mut queue_memory) = (BinaryHeap::new(), budget.reserve_nothing());
        let mut offer =
            |node: u32, cost: u128, least: &mut [u128], queue: &mut BinaryHeap<_>| -> Result<()> {
                if cost < least[node as usize] {
                    least[node as usize] = cost;
                    if queue.len() == queue.capacity() {
                        queue_memory.resize(
                            2 * (queue.len() as u128 + 2) * size_of::<(u128, u32)>() as u128,
                        )?;
                    }
                    queue.push(Reverse((cost, node)));
                }
                Ok(())
            };
        let mut pace = budget.pace();
        for &start in self.starts() {
            offer(start, 0, &mut least, &mut queue)?;
        }
        while let Some(Reverse((cost, from))) = queue.pop() {
            pace.tick(16 + self.successors(from).len())?;
            if cost == least[from as usize] {
                for step in self.steps.numbers(from) {
                    offer(
                        self.steps.target(step),
                        cost + u128::from(costs[step]),
                        &mut least,
                        &mut queue,
                    )?;
                }
            }
        }
        Ok(least)
    }
}
