//! Keeping only the walks of a graph that have the least cost, or the greatest score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Graph;
use super::components::Components;
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::lengths::Lengths;
use crate::limits::{Buffer, Reservation, tick};

/// What makes a walk the best, by the first of a graph's costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub(crate) maximises: bool,
    /// Whether a walk competes only with those that end on the same cell.
    pub(crate) per_end: bool,
}

/// The best walks of a graph.
pub(crate) struct Optimal {
    /// It no longer has the cost that was used.
    pub(crate) graph: Graph,
    pub(crate) lengths: Lengths,
    /// The cells on which they end, sorted, each with the sum of the costs.
    pub(crate) optima: Buffer<(Pos, u128)>,
}

impl Graph {
    /// The best walks of the given lengths. To maximise, every node must lie on a walk.
    pub(crate) fn optimal(
        &self,
        goal: Goal,
        lengths: Lengths,
        most_nodes: usize,
    ) -> Result<Optimal> {
        // Mostly one of the best walks of any length has an allowed length, and that settles it.
        if !goal.per_end || lengths == Lengths::ANY {
            match self.optimal_of_any_length(goal) {
                Ok(best)
                    if best.graph.is_empty() || best.graph.least_length(lengths)?.is_some() =>
                {
                    return Ok(Optimal { lengths, ..best });
                }
                Err(error) if error != Error::Infinite || lengths.max().is_none() => {
                    return Err(error);
                }
                _ => {}
            }
        }
        let unrolled = self.unrolled(lengths, most_nodes)?.trimmed(u64::MAX, false)?;
        unrolled.optimal_of_any_length(goal)
    }

    /// A walk is best just when it reaches each of its nodes with the best sum, and ends where that
    /// sum is best of all.
    fn optimal_of_any_length(&self, goal: Goal) -> Result<Optimal> {
        let costs = &self.costs[0];
        let sums =
            if goal.maximises { self.greatest_scores(costs)? } else { self.least_costs(costs)? };
        let ends = self.end_nodes();
        let mut optima = Buffer::collect(ends.map(|end| (self.pos(end), sums[end as usize])))?;
        let rival = |pos: Pos| goal.per_end.then_some(pos);
        optima.sort_unstable_by_key(|&(pos, sum)| {
            (rival(pos), if goal.maximises { !sum } else { sum }, pos)
        });
        let mut best: Option<(Pos, u128)> = None;
        optima.retain(|&(pos, sum)| {
            best = best.filter(|best| rival(best.0) == rival(pos)).or(Some((pos, sum)));
            best.is_some_and(|best| best.1 == sum)
        });
        optima.dedup();

        let is_tight = |from: u32, step: usize, to: u32| {
            sums[from as usize].checked_add(costs[step].into()) == Some(sums[to as usize])
        };
        let mut tight = self.filtered(|_| true, is_tight)?;
        tight.costs.remove(0);
        tight.starts.retain(|&start| sums[start as usize] == 0);
        for (node, is_end) in tight.ends.iter_mut().enumerate() {
            *is_end = *is_end && optima.binary_search(&(self.positions[node], sums[node])).is_ok();
        }
        Ok(Optimal { graph: tight.trimmed(u64::MAX, false)?, lengths: Lengths::ANY, optima })
    }

    /// The greatest score from a start to each node. Within a component every step must score 0, or
    /// a walk could go round for ever; so all its nodes have one score.
    fn greatest_scores(&self, scores: &[u64]) -> Result<Buffer<u128>> {
        let components = Components::of(self)?;
        let root = |node: u32| components.roots[node as usize] as usize;
        let mut greatest = Buffer::filled(self.len(), 0u128)?;
        for &from in components.order.iter().rev() {
            tick(2 + 2 * self.successors(from).len())?;
            let so_far = greatest[root(from)];
            greatest[from as usize] = so_far;
            for (step, &to) in self.steps.numbers(from).zip(self.successors(from)) {
                if root(to) == root(from) && scores[step] > 0 {
                    return Err(Error::Infinite);
                }
                greatest[root(to)] = greatest[root(to)].max(so_far + u128::from(scores[step]));
            }
        }
        Ok(greatest)
    }

    /// The least cost from a start to each node, by Dijkstra's method.
    fn least_costs(&self, costs: &[u64]) -> Result<Buffer<u128>> {
        let mut least = Buffer::filled(self.len(), u128::MAX)?;
        let (mut queue, mut queue_memory) = (BinaryHeap::new(), Reservation::new());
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
        for &start in self.starts() {
            offer(start, 0, &mut least, &mut queue)?;
        }
        while let Some(Reverse((cost, from))) = queue.pop() {
            tick(16 + self.successors(from).len())?;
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
