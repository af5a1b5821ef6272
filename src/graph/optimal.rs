//! Keeping only the walks of a graph that have the least cost, or the greatest score.

use super::{Components, Dijkstra, Graph};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};

/// The cells on which the best walks end, sorted, each with the sum of such a walk's costs.
pub(crate) type Optima = Buffer<(Pos, u128)>;

/// Keeps the best of `ends`, each of which is a cell, a sum and a node. With `per_end`, an end
/// competes only with those on the same cell.
pub(crate) fn keep_best(
    ends: &mut Buffer<(Pos, u128, u32)>,
    maximises: bool,
    per_end: bool,
) -> Result<Optima> {
    let rivals = |pos: Pos| per_end.then_some(pos);
    ends.sort_unstable_by_key(|&(pos, sum, _)| {
        (rivals(pos), if maximises { !sum } else { sum }, pos)
    });
    let mut best: Option<(Pos, u128)> = None;
    ends.retain(|&(pos, sum, _)| {
        best = best.filter(|best| rivals(best.0) == rivals(pos)).or(Some((pos, sum)));
        best.is_some_and(|best| best.1 == sum)
    });
    Buffer::collect(ends.chunk_by(|a, b| a.0 == b.0).map(|on_cell| (on_cell[0].0, on_cell[0].1)))
}

impl Graph {
    /// The best walks of any length, given each step's cost. Every node must lie on a walk.
    ///
    /// A walk is best just when it reaches each of its nodes with the best sum, and ends where that
    /// sum is best of all.
    pub(crate) fn optimal(
        &self,
        costs: &[u64],
        maximises: bool,
        per_end: bool,
    ) -> Result<(Self, Optima)> {
        let sums = if maximises { self.greatest_scores(costs)? } else { self.least_costs(costs)? };
        let sum = |node: u32| sums[node as usize];
        let mut ends = Buffer::collect(self.end_nodes().map(|end| (self.pos(end), sum(end), end)))?;
        let optima = keep_best(&mut ends, maximises, per_end)?;

        let is_tight =
            |from, step: usize, to| sum(from).checked_add(costs[step].into()) == Some(sum(to));
        let mut tight = self.filtered(|_| true, is_tight)?;
        tight.starts.retain(|&start| sum(start) == 0);
        tight.ends.fill(false);
        ends.iter().for_each(|&(.., end)| tight.ends[end as usize] = true);
        Ok((tight.trimmed(u64::MAX, false)?, optima))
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
            for (step, to) in self.steps.leaving(from) {
                if root(to) == root(from) && scores[step] > 0 {
                    return Err(Error::Infinite);
                }
                greatest[root(to)] = greatest[root(to)].max(so_far + u128::from(scores[step]));
            }
        }
        Ok(greatest)
    }

    /// The least cost from a start to each node.
    fn least_costs(&self, costs: &[u64]) -> Result<Buffer<u128>> {
        let mut search = Dijkstra::new(Buffer::filled(self.len(), (u128::MAX, ()))?);
        self.starts.iter().try_for_each(|&start| search.relax(start, 0).map(drop))?;
        while let Some((from, cost, ())) = search.settle() {
            tick(16 + self.successors(from).len())?;
            for (step, to) in self.steps.leaving(from) {
                search.relax(to, cost + u128::from(costs[step]))?;
            }
        }
        Buffer::collect(search.nodes.iter().map(|&(cost, ())| cost))
    }
}
