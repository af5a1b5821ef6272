//! Quotas on the edges and cells of a self-avoiding path.
//!
//! A cell's mark is decided when the path enters it. When the path leaves a node, each edge there is either
//! used or lost for good. It refuses a path for which a quota's total must be too great or too small. It
//! judges each quota alone, and does not see that a mark has come out of reach.

use super::interface::Propagator;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{Csr, FAR};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Interner};
use crate::mark::Event;
use crate::problem::Problem;
use crate::rules::Quota;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

pub(super) struct Quotas {
    /// For each node, the marks of its edges, each with the node at the other end, in the order of their quotas.
    edges: Csr<(u32, Member)>,
    /// For each node, the marks of its cell.
    cells: Csr<Member>,
    totals: Buffer<Total>,
}

/// A mark's place in a quota.
#[derive(Clone, Copy, Default)]
struct Member {
    quota: u32,
    is_negated: bool,
}

/// What is known of one quota.
struct Total {
    allowed: Lengths,
    /// The least and the most that it can still come to.
    least: Variable,
    most: Variable,
    /// The negated marks that are undecided. They count if the path ends here.
    waiting: Variable,
}

impl Quotas {
    /// No mark of `quotas` is a turn.
    pub(super) fn new(
        quotas: &[Quota],
        nodes: &Interner<Pos>,
        problem: &Problem<'_>,
        space: &mut Space,
    ) -> Result<Self> {
        let (mut edges, mut cells, mut totals) = (Buffer::new(), Buffer::new(), Buffer::new());
        let graph = space.graph.clone();
        let is_edge = |one: u32, other: u32| {
            let steps = [(one, other), (other, one)].into_iter();
            let mut steps = steps.filter(|&(from, to)| graph.has_step(from, to)).peekable();
            let is_jump = |(from, _)| problem.spec().ends_a_pair(graph.pos(from));
            one != other && steps.peek().is_some() && !steps.any(is_jump)
        };
        for (index, quota) in (0..).zip(quotas) {
            let (mut least, mut most, mut waiting) = (0, 0, 0);
            for mark in &quota.marks {
                let member = Member { quota: index, is_negated: mark.is_negated };
                let [one, other] = [mark.event.cells().first(), mark.event.cells().last()];
                let ends =
                    one.and_then(|it| nodes.find(it)).zip(other.and_then(|it| nodes.find(it)));
                match (mark.event, ends) {
                    (Event::Visit(_), Some((node, _))) => cells.push((node, member))?,
                    (Event::Edge(_), Some((one, other))) if is_edge(one, other) => edges
                        .extend_from_slice(&[(one, (other, member)), (other, (one, member))])?,
                    // It never happens.
                    _ => {
                        (least, most) =
                            (least + u32::from(mark.is_negated), most + u32::from(mark.is_negated));
                        continue;
                    }
                }
                (most, waiting) = (most + 1, waiting + u32::from(mark.is_negated));
            }
            if quota.total.and(u64::from(least)..=u64::from(most)).is_empty() {
                space.starts.clear();
            } else if space.closed && quota.least_events() > 0 {
                // A cycle is listed from its least cell, after which enough marks must come.
                let mut firsts =
                    Vec::from_iter(quota.by_sign().0.iter().map(|it| it.event.cells()[0]));
                firsts.sort_unstable();
                let latest = firsts[firsts.len() - quota.least_events() as usize];
                space.starts.retain(|&start| graph.pos(start) <= latest);
            }
            let [least, most, waiting] = [least, most, waiting].map(|it| space.add_variable(it));
            totals.push(Total {
                allowed: quota.total,
                least: least?,
                most: most?,
                waiting: waiting?,
            })?;
        }
        Ok(Self {
            edges: Csr::grouped(graph.len(), || edges.iter().copied())?,
            cells: Csr::grouped(graph.len(), || cells.iter().copied())?,
            totals,
        })
    }

    /// Notes whether a mark has happened, and says whether its quota can still be kept.
    fn decide(&self, member: Member, has_happened: bool, path: &mut Path) -> Result<bool> {
        let Total { allowed, least, most, waiting } = self.totals[member.quota as usize];
        path.set(waiting, path.get(waiting) - u32::from(member.is_negated))?;
        if has_happened != member.is_negated {
            path.set(least, path.get(least) + 1)?;
        } else {
            path.set(most, path.get(most) - 1)?;
        }
        Ok(u64::from(path.get(least)) <= allowed.limit()
            && u64::from(path.get(most)) >= allowed.min())
    }
}

impl Propagator for Quotas {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        for &member in &self.cells[path.head()] {
            if !self.decide(member, true, path)? {
                return Ok(false);
            }
        }
        let [.., from, to] = path.nodes[..] else { return Ok(true) };
        let (closed, steps) = (path.space.closed, path.len() - 1);
        for &(other, member) in &self.edges[from] {
            // An edge at a cycle's first node may be its closing step, until the other end is left.
            let is_lost = match path.places[other as usize] {
                FAR => !closed || steps > 1,
                place => closed && place == 0 && steps > 2,
            };
            if (other == to || is_lost) && !self.decide(member, other == to, path)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn accepts(&self, path: &Path) -> bool {
        let closes = |edge: &&(u32, Member)| path.space.closed && edge.0 == path.nodes[0];
        let mut closing = self.edges[path.head()].iter().filter(closes).peekable();
        (0..).zip(self.totals.iter()).all(|(index, total)| {
            let mut sum = u64::from(path.get(total.least) + path.get(total.waiting));
            while let Some((_, member)) = closing.next_if(|edge| edge.1.quota == index) {
                sum = if member.is_negated { sum - 1 } else { sum + 1 };
            }
            total.allowed.contains(sum)
        })
    }
}
