//! The solutions, one after another. Each is ruled out once it is found, and the solver keeps what it has learnt.

use batsat::Lit;

use super::encoding::Encoding;
use super::forms::Forms;
use super::literals::{constant, edge_lit};
use super::taut::Loosening;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::tick;
use crate::problem::Problem;

/// What a solution does at a fork. Of the solutions that agree up to there, those in which the literal holds
/// come first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Decision {
    pub(super) lit: Lit,
    pub(super) holds: bool,
}

pub(super) struct Solutions<'a> {
    pub(super) encoding: Encoding<'a>,
    loosening: Option<Loosening>,
}

impl<'a> Solutions<'a> {
    /// With `may_tighten`, the formula may be just for some of the solutions, and only [`next`](Self::next)
    /// finds them all.
    pub(super) fn new(problem: &Problem<'a>, may_tighten: bool) -> Result<Self> {
        let mut encoding = Encoding::new(problem, &Forms::of(problem)?)?;
        let loosening =
            if may_tighten { Loosening::restrict(problem, &mut encoding)? } else { None };
        encoding.finish()?;
        Ok(Self { encoding, loosening })
    }

    pub(super) fn is_tightened(&self) -> bool {
        self.loosening.is_some()
    }

    /// A solution that has not been ruled out, as it is listed. If this fails, no solution is lost.
    pub(super) fn next(&mut self) -> Result<Option<Vec<Pos>>> {
        let network = &self.encoding.network;
        if let Some(loosening) = &mut self.loosening
            && let Some(nodes) = loosening.next(network)?
        {
            return Ok(Some(nodes.iter().map(|&node| network.graph.pos(node)).collect()));
        }
        self.next_where(&[])
    }

    /// The same, among those in which the `assumptions` hold.
    pub(super) fn next_where(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Pos>>> {
        tick(8 * self.encoding.network.graph.len())?;
        if !self.encoding.formula.solve(assumptions)? {
            return Ok(None);
        }
        let (nodes, decisions) = self.follow(|lit, _| self.encoding.formula.holds(lit));
        self.loosening.iter_mut().try_for_each(|loosening| loosening.add(&nodes))?;
        self.rule_out(&decisions)?;
        Ok(Some(nodes.iter().map(|&node| self.encoding.network.graph.pos(node)).collect()))
    }

    pub(super) fn rule_out(&mut self, decisions: &[Decision]) -> Result<()> {
        // Only a set of loops can be part of another solution.
        let may_grow = self.encoding.spec.loops.is_some();
        let needed = decisions.iter().filter(|it| it.holds || may_grow);
        self.encoding.formula.rule_out(needed.map(|it| it.lit ^ !it.holds))
    }

    /// The decisions of the solution that is listed as `cells`.
    pub(super) fn decisions(&self, cells: &[Pos]) -> Vec<Decision> {
        let Encoding { network, spec, .. } = &self.encoding;
        let closing = cells.first().filter(|_| spec.is_closed && spec.loops.is_none());
        let mut rest = cells.iter().chain(closing).copied();
        let holds = |_, nodes: &[u32]| {
            let mut ahead = rest.clone();
            let holds = match nodes {
                [] => ahead.next().is_none(),
                _ => nodes.iter().all(|&node| ahead.next() == Some(network.graph.pos(node))),
            };
            if holds {
                rest = ahead;
            }
            holds
        };
        self.follow(holds).1
    }

    /// The nodes of a solution as it is listed, and its decisions. `holds` is shown each literal with the nodes
    /// that it would add to the list.
    fn follow(&self, mut holds: impl FnMut(Lit, &[u32]) -> bool) -> (Vec<u32>, Vec<Decision>) {
        let Encoding { network, spec, terminals, .. } = &self.encoding;
        let (graph, mut nodes, mut decisions) = (&network.graph, Vec::new(), Vec::new());
        let mut decide = |lit: Lit, more: &[u32], nodes: &mut Vec<u32>| {
            let holds = holds(lit, more);
            decisions.push(Decision { lit, holds });
            nodes.extend(more.iter().take_while(|_| holds));
            holds
        };
        // The steps from a node in order, each with its literal. A jump has none.
        let steps = |from: u32| {
            graph.successors(from).iter().filter_map(move |&to| {
                match spec.ends_a_pair(graph.pos(from)) {
                    true => Some((constant(true), to)),
                    false => Some((self.encoding.arc(from, network.edge_between(from, to)?), to)),
                }
            })
        };
        if !spec.is_closed {
            graph
                .starts()
                .iter()
                .any(|&start| decide(terminals[start as usize][0], &[start], &mut nodes));
            while let Some(&head) = nodes.last()
                && !(graph.is_end(head) && decide(terminals[head as usize][1], &[], &mut nodes))
            {
                let back = nodes.iter().nth_back(1).copied();
                steps(head)
                    .filter(|it| Some(it.1) != back)
                    .any(|(lit, to)| decide(lit, &[to], &mut nodes));
            }
            return (nodes, decisions);
        }
        // The nodes of cycles are numbered in reading order.
        let mut is_listed = vec![false; graph.len()];
        for first in graph.nodes() {
            let mut onward = steps(first).filter(|it| it.1 > first);
            if is_listed[first as usize]
                || !onward.any(|(lit, to)| decide(lit, &[first, to], &mut nodes))
            {
                continue;
            }
            while let [.., back, head] = nodes[..]
                && head != first
            {
                is_listed[head as usize] = true;
                steps(head)
                    .filter(|it| it.1 != back)
                    .any(|(lit, to)| decide(lit, &[to], &mut nodes));
            }
            if spec.loops.is_none() {
                nodes.pop();
                break;
            }
        }
        (nodes, decisions)
    }

    /// For each edge, whether the last solution that the solver found takes it.
    pub(super) fn taken(&self) -> impl Iterator<Item = bool> {
        (0..self.encoding.network.edges.len() as u32)
            .map(|edge| self.encoding.formula.holds(edge_lit(edge)))
    }
}
