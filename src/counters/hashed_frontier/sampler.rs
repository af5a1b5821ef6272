//! Numbering the paths through the frontier, so that a uniform number gives a uniform path.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::HashedFrontier;
use super::history::History;
use super::network::{Network, Terminals};
use super::plan::Plan;
use super::transition::CLOSED;
use crate::counters::Counter;
use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::problem::{Context, Problem};

/// A bijection from the numbers below a total onto a problem's paths, in no useful order.
#[derive(Debug)]
pub(crate) struct FrontierSampler {
    history: History,
    total: BigUint,
}

impl FrontierSampler {
    /// Sweeps once and keeps every layer. It declines what [`HashedFrontier`] does, and a sweep
    /// that would take longer than the context's cost to beat.
    pub(crate) fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        problem.require_only(HashedFrontier.features())?;
        problem.require(Feature::SelfAvoiding)?;
        let plan = Plan::new(problem, context)?;
        if plan.cost(None, true).nanoseconds > context.cost_to_beat() {
            return Err(Decline::Board("a board on which a sweep is the quicker way").into());
        }
        context.budget().afford(plan.least_memory(None, true) as u128)?;
        let history = History::new(plan, context.budget())?;
        let accepted = history.plan.lengths.accepted(&history.last);
        let total = accepted.map(|(.., count)| count).sum();
        Ok(Self { history, total })
    }

    pub(crate) fn total(&self) -> &BigUint {
        &self.total
    }

    /// The path with this number, which is less than the total.
    ///
    /// Each count is a sum of counts of the layer before, so the number picks one term, and what is
    /// left of it picks among that term's terms.
    pub(crate) fn path(&self, number: BigUint) -> Vec<Pos> {
        const TOO_GREAT: &str = "the number is less than the sum of the counts";
        let History { plan, last, .. } = &self.history;
        let mut rest = number;
        let mut falls_in = |count: BigUint| {
            let inside = rest < count;
            if !inside {
                rest -= count;
            }
            inside
        };
        let mut accepted = plan.lengths.accepted(last);
        let mut place = accepted
            .find_map(|(_, place, count)| falls_in(count).then_some(place))
            .expect(TOO_GREAT);

        let (mut state, mut tour) = (CLOSED, Tour::default());
        for (layer, after) in self.history.backwards() {
            let first = layer.links.partition_point(|link| link.to < state);
            let (link, from) = layer.links[first..]
                .iter()
                .flat_map(|link| after.flows(&layer.tally, link).map(move |flow| (link, flow)))
                .find(|&(_, (from, to))| to == place && falls_in(layer.tally.counts.get(from)))
                .map(|(link, (from, _))| (link, from))
                .expect(TOO_GREAT);
            for target in link.choice.targets() {
                tour.add_edge(layer.cell, layer.targets[target]);
            }
            tour.reversed |= link.choice.reversed;
            (state, place) = (link.from, from);
        }
        tour.cells(&plan.network)
    }
}

/// The edges of a tour, as they are found.
#[derive(Debug, Default)]
struct Tour {
    /// Each node's two neighbours. A node with one edge has the same twice.
    neighbours: BTreeMap<u32, [u32; 2]>,
    reversed: bool,
}

impl Tour {
    fn add_edge(&mut self, one: u32, other: u32) {
        for (node, neighbour) in [(one, other), (other, one)] {
            self.neighbours.entry(node).or_insert([neighbour; 2])[1] = neighbour;
        }
    }

    /// A path from its start; a cycle from its least cell towards the lesser neighbour.
    fn cells(&self, network: &Network) -> Vec<Pos> {
        let pos = |cell: u32| network.cell(cell).pos;
        let mut cells = Vec::new();
        let (first, second) = if network.terminals() == Terminals::Absent {
            let least = self.neighbours.iter().min_by_key(|&(&cell, _)| pos(cell));
            let (&least, &[one, other]) = least.expect("a cycle has cells");
            cells.push(pos(least));
            (least, std::cmp::min_by_key(one, other, |&cell| pos(cell)))
        } else {
            let terminal = network.cells() as u32;
            (terminal, self.neighbours[&terminal][usize::from(self.reversed)])
        };
        let (mut previous, mut node) = (first, second);
        while node != first && !network.is_terminal(node) {
            cells.push(pos(node));
            let [one, other] = self.neighbours[&node];
            (previous, node) = (node, if one == previous { other } else { one });
        }
        cells
    }
}
