//! Quotas on the edges of a self-avoiding path.
//!
//! When the path leaves a cell, each edge there is either used or lost for good. A branch ends as
//! soon as a quota has too many used, or too few left.

use std::sync::Arc;

use super::space::nodes_on;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{FAR, Graph};
use crate::lengths::Lengths;
use crate::limits::Buffer;
use crate::problem::Problem;

/// An edge of a quota, as one of its two nodes sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    node: u32,
    other: u32,
    quota: usize,
}

/// A quota's edges that are used, and those that are used or still may be.
#[derive(Clone, Copy)]
struct Standing {
    allowed: Lengths,
    used: u64,
    possible: u64,
}

/// The quotas of one path.
pub(super) struct Quotas {
    /// Sorted.
    members: Arc<Buffer<Member>>,
    standings: Buffer<Standing>,
    /// A cycle whose least cell comes after this one misses some quota.
    pub(super) last_cycle_start: Option<Pos>,
}

impl Quotas {
    pub(super) fn of(problem: &Problem<'_>, graph: &Graph) -> Result<Option<Self>> {
        let quotas = problem
            .spec()
            .rules
            .forms()
            .find_map(|form| match form {
                crate::rules::Form::EdgeCounts(quotas) => Some(quotas),
                _ => None,
            })
            .unwrap_or_default();
        if quotas.is_empty() {
            return Ok(None);
        }
        let cells = quotas.iter().flat_map(|quota| quota.edges.as_flattened()).copied();
        let nodes = nodes_on(graph, &Buffer::collect(cells)?)?;
        let jumps =
            problem.pairs().windows(2).map(|pairs| crate::rules::edge(pairs[0].1, pairs[1].0));
        let mut jumps = Buffer::collect(jumps)?;
        jumps.sort_unstable();

        let (mut members, mut standings) = (Buffer::new(), Buffer::new());
        let mut edge_nodes = nodes.chunks(2);
        for (index, quota) in quotas.iter().enumerate() {
            let mut possible = 0;
            for (edge, nodes) in quota.edges.iter().zip(&mut edge_nodes) {
                let (one, other) = (nodes[0], nodes[1]);
                if !nodes.contains(&FAR)
                    && one != other
                    && (graph.has_step(one, other) || graph.has_step(other, one))
                    && jumps.binary_search(edge).is_err()
                {
                    possible += 1;
                    members.push(Member { node: one, other, quota: index })?;
                    members.push(Member { node: other, other: one, quota: index })?;
                }
            }
            standings.push(Standing { allowed: quota.uses, used: 0, possible })?;
        }
        members.sort_unstable();
        let last_cycle_start = quotas.iter().filter_map(|quota| {
            let spare = quota.uses.min().checked_sub(1)?;
            quota.edges.iter().nth_back(spare as usize).map(|edge| edge[0])
        });
        Ok(Some(Self {
            members: Arc::new(members),
            standings,
            last_cycle_start: last_cycle_start.min(),
        }))
    }

    /// The same quotas, for another path.
    pub(super) fn copy(&self) -> Result<Self> {
        let standings = Buffer::collect(self.standings.iter().copied())?;
        Ok(Self { members: Arc::clone(&self.members), standings, ..*self })
    }

    /// Whether every quota has edges enough.
    pub(super) fn are_possible(&self) -> bool {
        self.standings.iter().all(|it| it.possible >= it.allowed.min())
    }

    pub(super) fn are_met(&self) -> bool {
        self.standings.iter().all(|it| it.allowed.contains(it.used))
    }

    /// Books a step `times` times: 1 to take it, or -1 to take it back. The edges from its source
    /// to the nodes that `is_lost` names are lost. Says whether the quotas there can still be met.
    pub(super) fn book(
        &mut self,
        [from, to]: [u32; 2],
        times: i64,
        is_lost: impl Fn(u32) -> bool,
    ) -> bool {
        let first = self.members.partition_point(|member| member.node < from);
        let mut is_open = true;
        for member in self.members[first..].iter().take_while(|member| member.node == from) {
            let standing = &mut self.standings[member.quota];
            if member.other == to {
                standing.used = standing.used.wrapping_add_signed(times);
            } else if is_lost(member.other) {
                standing.possible = standing.possible.wrapping_add_signed(-times);
            }
            is_open &= standing.used <= standing.allowed.limit()
                && standing.possible >= standing.allowed.min();
        }
        is_open
    }
}
