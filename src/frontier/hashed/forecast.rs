//! What a sweep will cost, from the shape of its frontiers alone.
//!
//! A frontier has a state for each choice of open ends and each way to pair them. In the plane
//! fragments cannot cross, which leaves the Catalan numbers; that forecast is close. Otherwise
//! every pairing is taken to occur, which runs high.

use std::collections::{BTreeMap, BTreeSet};

use super::key::with_key;
use super::level::Levels;
use super::network::{Network, Terminals};
use crate::arith::Cost;
use crate::error::{Decline, Result};
use crate::frontier::combinatorics::{catalan, choose, pascal_row};
use crate::limits::tick;
use crate::transfer::Link;

/// The size of a sweep.
#[derive(Clone, Copy, Default)]
pub(crate) struct Forecast {
    /// The slots that it needs, and the size of a key that holds them.
    pub(crate) width: usize,
    pub(super) key_bytes: usize,
    /// The states and links of its largest layer.
    pub(crate) most_states: f64,
    pub(crate) most_links: f64,
    /// The links of all layers.
    pub(super) links: f64,
    /// By what factor the figures may be too high. Memory is watched, so a sweep that needs this
    /// much less deserves its chance.
    pub(crate) doubt: f64,
}

impl Forecast {
    /// `most_used` bounds the cells of a frontier that a path is long enough to use. A sweep of more
    /// than `limit` links is declined as too wide.
    pub(crate) fn new(
        network: &Network,
        order: &[u32],
        is_planar: bool,
        most_used: Option<usize>,
        limit: f64,
    ) -> Result<Self> {
        let inner = network.cells().filter(|&cell| network.steps_from(cell).count() == 4);
        let inner_ends = usize::from(inner.clone().any(|cell| network[cell].is_start))
            + usize::from(inner.clone().any(|cell| network[cell].is_end));
        // The ways to pair `open` ends of fragments, when `ends` ends of the path are behind them.
        // An end inside the board can be enclosed by fragments.
        let pairings = |open: usize, ends: usize| match open.div_ceil(2) {
            pairs if !is_planar => (0..pairs).map(|pair| (2 * pair + 1) as f64).product(),
            pairs => catalan(pairs) * ((open + 3) as f64 / 4.0).powi(ends.min(inner_ends) as i32),
        };
        let (mut levels, mut known) = (Levels::new(network, order)?, BTreeMap::new());
        let (mut forecast, mut states) = (Self::default(), 1.0);
        let (mut begun, mut met) = (BTreeSet::new(), 0);
        while levels.advance()? {
            // The cell has no edge, one or two, about equally often.
            let targets = levels.level.targets.len() as f64;
            let choices = f64::from(!levels.level.is_required) + targets * (targets + 1.0) / 2.0;
            let links = states * (1.0 + choices / 4.0);

            if let Some(leg) = network[order[order.len() - levels.order.len() - 1]].leg() {
                met += usize::from(!begun.insert(leg) && begun.remove(&leg));
            }
            // Past a few, more legs that may be whole make little difference.
            let shape = Shape::of(network, &levels, [begun.len(), met.min(3)]);
            let possible = known.entry(shape).or_insert_with(|| shape.states(most_used, pairings));
            states = f64::min(*possible, states * choices.max(1.5)).max(1.0);
            forecast.links += links;
            if forecast.links > limit {
                return Err(Decline::TOO_WIDE.into());
            }
            forecast.most_links = forecast.most_links.max(links);
            forecast.most_states = forecast.most_states.max(states);
            tick(64 + 4 * levels.occupants.len())?;
        }
        let width = levels.occupants.len();
        let doubt = if is_planar && most_used.is_none() { 2.0 } else { 16.0 };
        Ok(Self { width, key_bytes: with_key!(width, 0, false, size_of())?, doubt, ..forecast })
    }

    /// The cost of a sweep whose states have `words` of counts each.
    pub(crate) fn cost(&self, words: f64) -> Cost {
        let key = self.key_bytes as f64;
        // Two layers of keys and counts, and each state's place in its group.
        let state = 2.0 * (key + 8.0 * words) + 6.0;
        // Links cost a little more once their layer has left the cache.
        let misses = 1.0 + (self.most_states / 2e6).min(0.5);
        Cost {
            nanoseconds: self.links * (misses * (6.0 + key / 2.0) + words),
            bytes: self.most_states * state + self.most_links * size_of::<Link>() as f64,
        }
    }
}

/// What decides how many states a frontier has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    /// Cells that have one way not to be an open end, and those that may be bare or full.
    simple: usize,
    double: usize,
    /// The ways in which the path can have none, one or both of its ends behind the frontier.
    ends: [u8; 3],
    /// The legs that have one end behind the frontier, and those that have both.
    legs: [usize; 2],
}

impl Shape {
    fn of(network: &Network, levels: &Levels<'_>, legs: [usize; 2]) -> Self {
        let ahead = |node| levels.undecided[node as usize];
        let edges = |node| [network.degree(node) - ahead(node), ahead(node)];
        let cells = || levels.frontier().filter(|&(_, node)| !network.is_terminal(node));
        let double = cells().filter(|&(_, cell)| edges(cell).iter().all(|&it| it > 1)).count();
        // Whether a terminal has edges behind the frontier, and ahead of it.
        let terminal = |index| edges(network.cells().end + index).map(|edges| u8::from(edges > 0));
        let ends = match network.terminals {
            _ if network.legs.is_some() => [1, 0, 0],
            Terminals::Absent => [1, 0, 0],
            Terminals::Hub => {
                let [behind, ahead] = terminal(0);
                [ahead, ahead * behind, behind]
            }
            Terminals::Pair => {
                let (start, end) = (terminal(0), terminal(1));
                [start[1] * end[1], start[0] * end[1] + start[1] * end[0], start[0] * end[0]]
            }
        };
        Self { simple: cells().count() - double, double, ends, legs }
    }

    fn states(self, most_used: Option<usize>, pairings: impl Fn(usize, usize) -> f64) -> f64 {
        let (Self { simple, double, ends, legs: [begun, met] }, mut states) = (self, 0.0);
        let most_used = most_used.unwrap_or(usize::MAX).min(simple + double);
        let [simple_row, double_row] = [simple, double].map(|n| Vec::from_iter(pascal_row(n)));
        for open in 0..=most_used {
            let mut patterns = 0.0;
            for open_double in open.saturating_sub(simple)..=open.min(double) {
                // Of the other cells that may be full, no more are than the path can use.
                let fillings = match (double - open_double, most_used - open) {
                    (rest, most) if rest <= most => (1u64 << rest) as f64,
                    (rest, most) => pascal_row(rest).take(most + 1).sum(),
                };
                patterns += simple_row[open - open_double] * double_row[open_double] * fillings;
            }
            let ways = |behind: usize| f64::from(ends[behind]) * pairings(open, behind);
            // A leg that has begun has an open end, and one that has been met has two unless it is whole. Those
            // stand anywhere among the others, in some of their orders.
            let of_legs = |unjoined: usize| {
                let marked = begun + 2 * unjoined;
                let orders =
                    (1..=marked).map(|it| it as f64).product::<f64>() / (unjoined as f64).exp2();
                let plain = open.checked_sub(marked).filter(|plain| plain % 2 == 0);
                plain.map_or(0.0, |plain| {
                    choose(met, unjoined)
                        * choose(open, marked)
                        * orders.sqrt()
                        * pairings(plain, 0)
                })
            };
            states += patterns
                * match begun + met {
                    0 => (open % 2..3).step_by(2).map(ways).sum::<f64>(),
                    _ => (0..=met).map(of_legs).sum(),
                };
        }
        states
    }
}
