//! Finding one walk of a graph without counting any.

use super::Graph;
use crate::error::Result;
use crate::geometry::Pos;
use crate::lengths::Lengths;
use crate::limits::{Buffer, ListInterner, tick};

impl Graph {
    /// The cells of a walk with the least of `lengths` that any has.
    pub(crate) fn any_walk(&self, lengths: Lengths) -> Result<Option<Vec<Pos>>> {
        let Some(steps) = self.least_length(lengths)? else { return Ok(None) };
        let to_end = self.distances_to_ends()?;
        let is_direct = |node: u32, left: u64| u64::from(to_end[node as usize]) == left;
        if self.starts().iter().any(|&start| is_direct(start, steps)) {
            return self.follow(steps, is_direct);
        }

        // The nodes that are exactly 0, 1, 2 and more steps from an end. These sets come to repeat.
        let (backwards, mut sets) = (self.steps.reversed()?, ListInterner::new());
        let mut set = Buffer::collect(self.end_nodes())?;
        let mut made = 0;
        let repeated = loop {
            let (number, is_new) = sets.intern(&set)?;
            if !is_new || made > steps {
                break u64::from(number);
            }
            made += 1;
            set.clear();
            for &node in sets.get(number) {
                tick(8 * backwards[node].len())?;
                set.extend_from_slice(&backwards[node])?;
            }
            set.sort_unstable();
            set.dedup();
        };
        let can_finish = |node: u32, left: u64| {
            let number =
                if left < made { left } else { repeated + (left - made) % (made - repeated) };
            sets.get(number as u32).binary_search(&node).is_ok()
        };
        self.follow(steps, can_finish)
    }

    /// The walk of so many `steps` that keeps to nodes from which it can finish in the steps left.
    fn follow(
        &self,
        steps: u64,
        can_finish: impl Fn(u32, u64) -> bool,
    ) -> Result<Option<Vec<Pos>>> {
        let cells = usize::try_from(steps).unwrap_or(usize::MAX).saturating_add(1);
        let mut path = Buffer::with_capacity(cells)?;
        let mut choices = self.starts();
        for left in (0..=steps).rev() {
            tick(4 * choices.len())?;
            let Some(&node) = choices.iter().find(|&&node| can_finish(node, left)) else {
                return Ok(None);
            };
            path.push(self.pos(node))?;
            choices = self.successors(node);
        }
        Ok(Some(path.into_vec()))
    }
}
