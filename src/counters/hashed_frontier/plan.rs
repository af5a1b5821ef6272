//! All that is settled before a sweep: the network, the order of its cells, and the lengths.

use num_bigint::BigUint;

use super::distance::Rulers;
use super::forecast::Forecast;
use super::network::{Network, Terminals};
use super::order::Order;
use super::stage::TOO_WIDE;
use super::states::key_bytes;
use super::table::BUCKETS_PER_KEY;
use super::tally::{Resolution, Tally, Window};
use super::transition::Link;
use crate::arith::Cost;
use crate::error::{Error, Result};
use crate::feature::{Answer, Feature};
use crate::limits::{Budget, Buffer};
use crate::problem::{Context, Problem};

/// The time to order one cell and forecast its stage.
const NANOSECONDS_TO_PLAN_A_CELL: f64 = 150.0;

/// How a problem will be swept.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) network: Network,
    pub(super) order: Order,
    pub(super) cells: Buffer<u32>,
    pub(super) forecast: Forecast,
    pub(super) lengths: LengthRule,
    /// Present if a bound on the length can rule states out.
    pub(super) rulers: Option<Rulers>,
    /// How many steps a path may take beyond the fewest.
    slack: Option<u32>,
}

impl Plan {
    pub(super) fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        let budget = context.budget();
        let network = Network::of(problem, budget)?;
        let lengths = LengthRule::new(problem, &network, context.answer());
        let rulers = lengths.most.map(|_| Rulers::new(&network, budget)).transpose()?;
        let bound = lengths.most.zip(rulers.as_ref());
        let slack = bound.map(|(most, rulers)| most.saturating_sub(rulers.shortest(&network)));
        // A detour of two steps crosses the frontier twice. The steps that an open end stands for
        // are fitted to measured sweeps.
        let most_used = slack.zip(lengths.most).map(|(slack, most)| {
            let steps_an_end = if network.has_leaps() { 3 } else { 6 };
            slack.min(most / steps_an_end) + 1
        });
        let (order, cells, forecast) = best_order(&network, most_used, budget)?;
        Ok(Self { network, order, cells, forecast, lengths, rulers, slack })
    }

    /// The cost of a sweep, which may keep all its layers.
    pub(super) fn cost(&self, modulus: Option<u64>, keeps_layers: bool) -> Cost {
        let cells = self.network.cells() as f64;
        let steps = self.lengths.most.map_or(cells, f64::from);
        // The edges outside a spanning tree decide a tour.
        let bits = (self.network.edges() as f64 - cells).clamp(0.0, 1.5 * steps);
        let words = if modulus.is_some() { 1.0 } else { 1.0 + bits / 128.0 };
        let window = if self.lengths.resolution == Resolution::None {
            0.0
        } else if self.lengths.keeps_least {
            1.0
        } else {
            1.0 + self.slack.map_or(steps, f64::from).min(self.lengths.resolution.ceiling().into())
                / 4.0
        };
        let mut cost = self.forecast.cost(words * window.max(1.0));
        if window > 0.0 {
            let gauging =
                if self.rulers.is_some() { 3.0 * self.forecast.width as f64 } else { 0.0 };
            cost.nanoseconds += self.forecast.links * (5.0 + 2.0 * window + gauging);
        }
        let state_bytes =
            8.0 * words * window.max(1.0) + window.min(1.0) * size_of::<Window>() as f64;
        if keeps_layers {
            cost.nanoseconds *= 4.0;
            cost.bytes += self.forecast.links * (size_of::<Link>() as f64 + state_bytes / 3.0);
        }
        cost.nanoseconds += 2000.0 + cells * 3.0 * NANOSECONDS_TO_PLAN_A_CELL;
        cost
    }

    pub(super) fn least_memory(&self, modulus: Option<u64>, keeps_layers: bool) -> f64 {
        self.forecast.least_memory(self.cost(modulus, keeps_layers).bytes)
    }
}

impl Forecast {
    /// The cost of a sweep whose states have `words` of counts each.
    pub(crate) fn cost(&self, words: f64) -> Cost {
        let key = key_bytes(self.width) as f64;
        let state = 2.0 * (key + 8.0 * words) + 4.0 * BUCKETS_PER_KEY as f64;
        // Links cost about twice as much once their layer has left the cache.
        let misses = 1.0 + (self.most_states / 1e6).min(1.0);
        Cost {
            nanoseconds: self.links * (misses * (6.0 + key / 2.0) + words),
            bytes: self.most_states * state + self.most_links * size_of::<Link>() as f64,
        }
    }
}

/// Tries orders until a better one could not repay the search.
fn best_order(
    network: &Network,
    most_used: Option<u32>,
    budget: &Budget,
) -> Result<(Order, Buffer<u32>, Forecast)> {
    let time = |forecast: &Forecast| forecast.cost(1.0).nanoseconds;
    let enough = 10.0 * network.cells() as f64 * NANOSECONDS_TO_PLAN_A_CELL;
    let mut best: Option<(Order, Buffer<u32>, Forecast)> = None;
    for order in Order::ALL {
        let attempt = order
            .cells(network, budget)
            .and_then(|cells| Ok((Forecast::of(network, &cells, most_used, budget)?, cells)));
        let (forecast, cells) = match attempt {
            Err(Error::Declined(_)) => continue,
            attempt => attempt?,
        };
        // Forecasts are rough, so a less likely order must win clearly.
        // Rulers prune far better along a straight frontier.
        let margin = if most_used.is_some() && !order.is_straight() { 20.0 } else { 1.1 };
        if best.as_ref().is_none_or(|(.., best)| margin * time(&forecast) < time(best)) {
            best = Some((order, cells, forecast));
        }
        if time(&forecast) <= enough {
            break;
        }
    }
    best.ok_or(TOO_WIDE.into())
}

/// Which lengths count, and how far a sweep must tell them apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct LengthRule {
    pub(super) least: u32,
    /// The most steps, if a path could take more.
    pub(super) most: Option<u32>,
    pub(super) resolution: Resolution,
    /// Whether only the shortest paths count.
    pub(super) shortest: bool,
    /// Whether only the shortest way into a state can be part of a path that counts.
    pub(super) keeps_least: bool,
    /// The length of every path, if they are Hamiltonian.
    only: Option<u32>,
}

impl LengthRule {
    fn new(problem: &Problem<'_>, network: &Network, answer: Answer) -> Self {
        let cells = network.cells() as u32;
        let (fewest, longest) = match network.terminals() {
            Terminals::Absent => (3, cells),
            _ => (0, cells.saturating_sub(1)),
        };
        let lengths = problem.lengths();
        if problem.has(Feature::Hamiltonian) && lengths.contains(longest.into()) {
            let only = Some(longest);
            return Self {
                least: 0,
                most: None,
                resolution: Resolution::None,
                shortest: false,
                keeps_least: false,
                only,
            };
        }
        let least = lengths.min().min(u64::from(longest) + 1) as u32;
        let most = u32::try_from(lengths.limit()).ok().filter(|&most| most < longest);
        let shortest = problem.has(Feature::Shortest);
        let needs_all = most.is_some() || shortest || answer == Answer::ByLength;
        let resolution = match needs_all {
            true if network.alternates_colours() => Resolution::Alternate,
            true => Resolution::All,
            false if least > fewest => Resolution::UpTo(least),
            false => Resolution::None,
        };
        Self {
            least,
            most,
            resolution,
            shortest,
            keeps_least: shortest && least <= fewest,
            only: None,
        }
    }

    /// The modulus that a sweep may use. A residue of 0 would hide which length is the least.
    pub(super) fn modulus(&self, context: &Context<'_>) -> Option<u64> {
        context.modulus().filter(|_| !self.shortest)
    }

    /// The closed tours that count: each length, its place in the last tally, and the count there.
    pub(super) fn accepted(&self, last: &Tally) -> impl Iterator<Item = (u32, usize, BigUint)> {
        last.closed()
            .filter(|(.., count)| *count != BigUint::ZERO)
            .take(if self.shortest { 1 } else { usize::MAX })
            .map(|(length, place, count)| (self.only.unwrap_or(length), place, count))
    }
}
