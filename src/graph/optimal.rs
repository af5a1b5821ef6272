//! Keeping only the walks of a graph that have the least sum of costs, which may be negative.

use super::radix_heap::RadixHeap;
use super::{Components, FAR, Graph};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner, tick};

/// The cells on which the best walks end, sorted, each with the sum of such a walk's costs.
pub(crate) type Optima = Buffer<(Pos, i128)>;

/// Keeps the least of `ends`, each of which is a cell, a sum and a node. With `per_end`, an end
/// competes only with those on the same cell.
pub(crate) fn keep_best(ends: &mut Buffer<(Pos, i128, u32)>, per_end: bool) -> Result<Optima> {
    let rivals = |pos: Pos| per_end.then_some(pos);
    ends.sort_unstable_by_key(|&(pos, sum, _)| (rivals(pos), sum, pos));
    let mut best: Option<(Pos, i128)> = None;
    ends.retain(|&(pos, sum, _)| {
        best = best.filter(|best| rivals(best.0) == rivals(pos)).or(Some((pos, sum)));
        best.is_some_and(|best| best.1 == sum)
    });
    Buffer::collect(ends.chunk_by(|a, b| a.0 == b.0).map(|on_cell| (on_cell[0].0, on_cell[0].1)))
}

impl Graph {
    /// The best walks of any length, given the cost of each step and of starting on a cell. Every node
    /// must lie on a walk.
    ///
    /// A walk is best just when it reaches each of its nodes with the least sum, and ends where that
    /// sum is least of all.
    pub(crate) fn optimal(
        &self,
        costs: &[i128],
        first: impl Fn(Pos) -> i128,
        per_end: bool,
    ) -> Result<(Self, Optima)> {
        let mut sums = Buffer::filled(self.len(), i128::MAX)?;
        self.starts.iter().for_each(|&start| sums[start as usize] = first(self.pos(start)));
        self.lower(&mut sums, costs)?;
        let sum = |node: u32| sums[node as usize];
        let mut ends = Buffer::collect(self.end_nodes().map(|end| (self.pos(end), sum(end), end)))?;
        let optima = keep_best(&mut ends, per_end)?;
        let mut tight =
            self.filtered(|_| true, |from, step, to| sum(from) + costs[step] == sum(to))?;
        tight.starts.retain(|&start| sum(start) == first(self.pos(start)));
        tight.ends.fill(false);
        ends.iter().for_each(|&(.., end)| tight.ends[end as usize] = true);
        Ok((tight.trimmed(u64::MAX, false)?, optima))
    }

    /// Lowers `sums` until no step lowers any. It fails if a cycle does so without end.
    ///
    /// The components are taken in topological order, each in rounds of Dijkstra's search (Dinitz and
    /// Itzhak). A node that a negative step lowers after its turn waits for the next round. Each round does
    /// at least what one of Bellman and Ford's does, so more rounds than nodes show a negative cycle.
    fn lower(&self, sums: &mut [i128], costs: &[i128]) -> Result<()> {
        let Components { roots, order, .. } = Components::of(self)?;
        let (mut turns, mut parents) =
            (Buffer::filled(self.len(), 0)?, Buffer::filled(self.len(), FAR)?);
        let (mut queue, mut waiting) = (RadixHeap::new(), Buffer::new());
        let key = |sum: i128| sum.abs_diff(i128::MIN);
        for members in order.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]).rev() {
            waiting.extend_from_slice(members)?;
            waiting.retain(|&node| sums[node as usize] != i128::MAX);
            let mut round = 0usize;
            while !waiting.is_empty() {
                round += 1;
                if round > members.len() + 1
                    || round > 1 && round.is_power_of_two() && has_cycle(&parents, members)?
                {
                    return Err(Error::Infinite);
                }
                queue.restart(waiting.iter().map(|&it| key(sums[it as usize])).min().unwrap_or(0));
                while let Some(node) = waiting.pop() {
                    queue.push(key(sums[node as usize]), node)?;
                }
                while let Some(least) = queue.least()
                    && let Some(from) = queue.pop_if(least)
                {
                    if std::mem::replace(&mut turns[from as usize], round) == round {
                        continue;
                    }
                    tick(8 + 2 * self.successors(from).len())?;
                    for (step, to) in self.steps.leaving(from) {
                        let sum = sums[from as usize] + costs[step];
                        let is_lower = sum < sums[to as usize];
                        sums[to as usize] = sum.min(sums[to as usize]);
                        if is_lower && roots[to as usize] == roots[from as usize] {
                            parents[to as usize] = from;
                            match turns[to as usize] == round {
                                true => waiting.push(to)?,
                                false => queue.push(key(sum).max(least), to)?,
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether the steps that last lowered the `members` of a component form a cycle, which is then negative.
fn has_cycle(parents: &[u32], members: &[u32]) -> Result<bool> {
    let mut seen = Interner::new();
    for &member in members {
        let (first, mut node) = (seen.keys().len() as u32, member);
        while node != FAR {
            tick(4)?;
            match seen.intern(node)? {
                (_, true) => node = parents[node as usize],
                (number, false) if number >= first => return Ok(true),
                _ => break,
            }
        }
    }
    Ok(false)
}
