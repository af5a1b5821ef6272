//! A sweep with every layer kept, so that it can be read backwards.

use num_bigint::BigUint;

use super::plan::Plan;
use super::sweep::Sweep;
use super::tally::Tally;
use super::transition::Link;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer};
use crate::numbers::Counts;

/// One stage, and the exact counts before it.
#[derive(Debug)]
pub(super) struct Layer {
    pub(super) cell: u32,
    /// The nodes to which it decides the edges.
    pub(super) targets: Buffer<u32>,
    pub(super) tally: Tally,
    /// In the order of the states that they lead to.
    pub(super) links: Buffer<Link>,
}

#[derive(Debug)]
pub(super) struct History {
    pub(super) plan: Plan,
    layers: Buffer<Layer>,
    pub(super) last: Tally,
}

impl History {
    pub(super) fn new(plan: Plan, budget: &Budget) -> Result<Self> {
        let mut layers = Buffer::with_capacity(plan.cells.len(), budget)?;
        let mut sweep = Sweep::new(&plan, None, budget)?;
        while sweep.advance()? {
            let fresh = Tally::new(plan.lengths.resolution, None, budget)?;
            let stage = sweep.stage();
            layers.push(Layer {
                cell: stage.cell,
                targets: Buffer::collect(stage.targets.iter().map(|target| target.node), budget)?,
                links: by_destination(&sweep.links, budget)?,
                tally: std::mem::replace(&mut sweep.before, fresh),
            })?;
        }
        let last = sweep.finish()?;
        Ok(Self { plan, layers, last })
    }

    /// Each layer from the last, with the tally after it.
    pub(super) fn backwards(&self) -> impl Iterator<Item = (&Layer, &Tally)> {
        let layers = self.layers.iter().rev();
        layers
            .scan(&self.last, |after, layer| Some((layer, std::mem::replace(after, &layer.tally))))
    }

    /// How many paths visit each cell that any does, in the order of their positions.
    ///
    /// The tours through a link are the ways to reach it times the ways to go on from it, and a
    /// tour has two edges at each cell that it visits.
    pub(super) fn visits(&self, budget: &Budget) -> Result<Vec<(Pos, BigUint)>> {
        let network = &self.plan.network;
        let mut edges_at = Counts::new(network.nodes(), None, budget)?;
        let mut onward = Counts::new(self.last.counts.len(), None, budget)?;
        for (_, place, _) in self.plan.lengths.accepted(&self.last) {
            onward.add_one(place)?;
        }
        let mut pace = budget.pace();
        for (done, (layer, after)) in self.backwards().enumerate() {
            let mut earlier = Counts::new(layer.tally.counts.len(), None, budget)?;
            let mut tours_by_edge = vec![BigUint::ZERO; layer.targets.len()];
            for link in layer.links.iter() {
                for (from, to) in
                    after.flows(&layer.tally, link).filter(|&(_, to)| !onward.is_zero(to))
                {
                    earlier.add(from, onward.words(to))?;
                    if link.choice.targets().next().is_some() {
                        let tours = layer.tally.counts.get(from) * onward.get(to);
                        link.choice.targets().for_each(|edge| tours_by_edge[edge] += &tours);
                    }
                    pace.tick(8 * onward.width())?;
                }
                pace.tick(1)?;
            }
            for (&target, tours) in layer.targets.iter().zip(tours_by_edge) {
                let tours = tours.to_u64_digits();
                edges_at.add(layer.cell as usize, &tours)?;
                edges_at.add(target as usize, &tours)?;
            }
            onward = earlier;
            budget.progress(done as f64 / self.layers.len() as f64)?;
        }
        let mut visits: Vec<_> = (0..network.cells())
            .filter(|&cell| !edges_at.is_zero(cell))
            .map(|cell| (network.cell(cell as u32).pos, edges_at.get(cell) >> 1))
            .collect();
        visits.sort_unstable_by_key(|&(pos, _)| pos);
        Ok(visits)
    }
}

/// A counting sort of the links by the state that they lead to.
fn by_destination(links: &[Link], budget: &Budget) -> Result<Buffer<Link>> {
    let states = links.iter().map(|link| link.to as usize + 1).max().unwrap_or(0);
    let mut firsts = Buffer::filled(states + 1, 0usize, budget)?;
    let mut pace = budget.pace();
    for link in links {
        firsts[link.to as usize + 1] += 1;
        pace.tick(1)?;
    }
    for state in 0..states {
        firsts[state + 1] += firsts[state];
    }
    let mut sorted = Buffer::filled(links.len(), Link::default(), budget)?;
    for link in links {
        let place = &mut firsts[link.to as usize];
        sorted[*place] = *link;
        *place += 1;
        pace.tick(1)?;
    }
    Ok(sorted)
}
