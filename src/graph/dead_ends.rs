//! Dropping the cells that a self-avoiding path could enter but not leave.
//!
//! Join a virtual node to the starts, another to the ends, and the two to each other. A path is
//! then a cycle through that last edge, and such cycles cover exactly the edge's biconnected block.
//! Cycles of cells cover exactly the edges that are not bridges. One depth-first search finds either
//! (Hopcroft and Tarjan). It ignores the steps' directions, which can only keep more.

use super::Graph;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The ranks of the virtual nodes: the search passes from one to the other, and on to the ends.
const BEFORE_STARTS: u32 = 0;
const AFTER_ENDS: u32 = 1;
const UNRANKED: u32 = u32::MAX;

/// A node's place in the search.
#[derive(Clone, Copy, Debug)]
struct Visit {
    /// Counts up as nodes are found.
    rank: u32,
    /// The least rank that its subtree reaches by an edge that is not in the tree.
    low: u32,
    parent: Option<u32>,
}

impl Graph {
    /// The part that self-avoiding paths can use, or with `for_cycles` the part that cycles can.
    pub(crate) fn without_dead_ends(self, for_cycles: bool) -> Result<Self> {
        let (found, visits) = self.search(for_cycles)?;
        let mut is_kept = Buffer::filled(self.len(), false)?;
        for &node in found.iter() {
            let Visit { low, parent, .. } = visits[node as usize];
            match parent.map(|parent| parent as usize) {
                // A root is an end, and some start leads to it.
                None => is_kept[node as usize] = !for_cycles,
                Some(parent) if !for_cycles => {
                    is_kept[node as usize] = is_kept[parent] && low < visits[parent].rank
                }
                Some(parent) if low <= visits[parent].rank => {
                    (is_kept[node as usize], is_kept[parent]) = (true, true)
                }
                Some(_) => {}
            }
        }
        if is_kept.iter().all(|&is_kept| is_kept) {
            return Ok(self);
        }
        self.filtered(|node| is_kept[node as usize], |_, _, _| true)
    }

    /// The nodes in the order in which a depth-first search finds them, and each one's visit.
    fn search(&self, for_cycles: bool) -> Result<(Buffer<u32>, Buffer<Visit>)> {
        let backwards = (!self.is_two_way).then(|| self.steps().reversed()).transpose()?;
        // A node's neighbours, but for the first so many.
        let untried = |node: u32, tried: usize| {
            let forwards = self.successors(node);
            let backwards = backwards.as_ref().map_or(&[][..], |backwards| &backwards[node]);
            forwards
                .get(tried..)
                .unwrap_or_default()
                .iter()
                .chain(&backwards[tried.saturating_sub(forwards.len())..])
        };
        let unfound = |node| {
            let low = if self.is_end(node) && !for_cycles { AFTER_ENDS } else { UNRANKED };
            Visit { rank: UNRANKED, low, parent: None }
        };
        let mut visits = Buffer::collect(self.nodes().map(unfound))?;
        for &start in self.starts().iter().filter(|_| !for_cycles) {
            visits[start as usize].low = BEFORE_STARTS;
        }

        let mut found = Buffer::with_capacity(self.len())?;
        // The tree's path to the current node, with the number of neighbours that each has tried.
        let mut stack = Buffer::new();
        for root in self.end_nodes() {
            if visits[root as usize].rank == UNRANKED {
                stack.push((root, 0))?;
            }
            while let Some((node, tried)) = stack.pop() {
                tick(4)?;
                if tried == 0 {
                    found.push(node)?;
                    visits[node as usize].rank = AFTER_ENDS + found.len() as u32;
                }
                let (Visit { mut low, parent, .. }, mut child) = (visits[node as usize], node);
                let place = untried(node, tried).position(|&next| {
                    let rank = visits[next as usize].rank;
                    (low, child) =
                        (low.min(if Some(next) == parent { UNRANKED } else { rank }), next);
                    rank == UNRANKED
                });
                visits[node as usize].low = low;
                if let Some(place) = place {
                    visits[child as usize].parent = Some(node);
                    stack.extend_from_slice(&[(node, tried + place + 1), (child, 0)])?;
                } else if let Some(parent) = parent {
                    visits[parent as usize].low = low.min(visits[parent as usize].low);
                }
            }
        }
        Ok((found, visits))
    }
}
