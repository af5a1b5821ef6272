//! What a sweep will cost, from the shape of its frontiers alone.
//!
//! A frontier has a state for each choice of open ends and each way to pair them. In the plane
//! fragments cannot cross, which leaves the Catalan numbers; that forecast is close. Otherwise
//! not every pairing occurs, and the share that does is a fit to king and knight moves.

use std::collections::BTreeMap;

use super::key::MOST_SLOTS;
use super::level::Levels;
use super::network::{Network, Terminals};
use super::states::KeyShape;
use crate::arith::{Cost, catalan, pascal_row};
use crate::error::{Decline, Result};
use crate::limits::tick;
use crate::transfer::Link;

/// The size of a sweep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    /// The slots that it needs.
    pub(crate) width: usize,
    /// The states and links of its largest layer.
    pub(crate) most_states: f64,
    pub(crate) most_links: f64,
    /// The links of all layers.
    pub(crate) links: f64,
    /// Whether the figures are right to within about two times. They run high where paths are
    /// short or fragments can cross.
    is_close: bool,
}

impl Forecast {
    pub(crate) fn of(network: &Network, order: &[u32]) -> Result<Self> {
        Self::within(network, order, None, f64::INFINITY)
    }

    /// `most_used` bounds the cells of a frontier that a path is long enough to use. A sweep of more
    /// than `link_limit` links is declined as too wide.
    pub(super) fn within(
        network: &Network,
        order: &[u32],
        most_used: Option<u32>,
        link_limit: f64,
    ) -> Result<Self> {
        let model = Model::of(network, most_used);
        let mut levels = Levels::new(network, order)?;
        let mut known = BTreeMap::new();
        let (mut forecast, mut states) = (Self::default(), 1.0);
        while levels.advance()? {
            // The cell has no edge, one or two, about equally often.
            let level = levels.level();
            let targets = level.targets.len() as f64;
            let choices = f64::from(!level.required) + targets * (targets + 1.0) / 2.0;
            let links = states * (1.0 + choices / 4.0);

            let shape = FrontierShape::of(network, &levels);
            let possible = *known.entry(shape).or_insert_with(|| model.states(shape));
            states = possible.min(states * choices.max(1.5)).max(1.0);
            forecast.links += links;
            if forecast.links > link_limit {
                return Err(Decline::TOO_WIDE.into());
            }
            forecast.most_links = forecast.most_links.max(links);
            forecast.most_states = forecast.most_states.max(states);
            tick(64 + 4 * levels.width())?;
        }
        Ok(Self {
            width: levels.width(),
            is_close: model.is_planar && most_used.is_none(),
            ..forecast
        })
    }

    /// The cost of a sweep for tours with no notes, whose states have `words` of counts each.
    pub(crate) fn cost(&self, words: f64) -> Cost {
        let key = KeyShape { slots: self.width, legs: None, has_notes: false };
        self.cost_with(key.bytes().unwrap_or(0), words)
    }

    pub(super) fn cost_with(&self, key_bytes: usize, words: f64) -> Cost {
        let key = key_bytes as f64;
        // Two layers of keys and counts, and each state's group and place in it.
        let state = 2.0 * (key + 8.0 * words) + 6.0;
        // Links cost a little more once their layer has left the cache.
        let misses = 1.0 + (self.most_states / 2e6).min(0.5);
        Cost {
            nanoseconds: self.links * (misses * (6.0 + key / 2.0) + words),
            bytes: self.most_states * state + self.most_links * size_of::<Link>() as f64,
        }
    }

    /// The part of the forecast `bytes` that a sweep can hardly do without. One that might fit
    /// deserves its chance, since memory is watched.
    pub(crate) fn least_memory(&self, bytes: f64) -> f64 {
        bytes / if self.is_close { 2.0 } else { 16.0 }
    }
}

/// What decides how many states a frontier has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct FrontierShape {
    /// Cells that have one way not to be an open end, and those that may be bare or full.
    simple: u8,
    double: u8,
    /// The ways in which the path can have none, one or both of its ends behind the frontier.
    ends: [u8; 3],
}

impl FrontierShape {
    fn of(network: &Network, levels: &Levels<'_>) -> Self {
        let edges = |node| (network.degree(node) - levels.undecided(node), levels.undecided(node));
        let mut shape = Self::default();
        for (_, cell) in levels.frontier().filter(|&(_, node)| !network.is_terminal(node)) {
            match edges(cell) {
                (2.., 2..) => shape.double += 1,
                _ => shape.simple += 1,
            }
        }
        let terminal = |index| {
            let (behind, ahead) = edges(network.cells() as u32 + index);
            (u8::from(behind > 0), u8::from(ahead > 0))
        };
        shape.ends = match network.terminals() {
            _ if network.legs.is_some() => [1, 1, 0],
            Terminals::Absent => [1, 0, 0],
            Terminals::Hub => {
                let (behind, ahead) = terminal(0);
                [ahead, ahead * behind, behind]
            }
            Terminals::Pair => {
                let (start, end) = (terminal(0), terminal(1));
                [start.1 * end.1, start.0 * end.1 + start.1 * end.0, start.0 * end.0]
            }
        };
        shape
    }
}

/// What the whole network says about the states of any frontier.
#[derive(Debug)]
struct Model {
    is_planar: bool,
    /// How many of the path's ends can lie inside the board, where fragments can enclose them.
    inner_ends: usize,
    /// The most cells of a frontier that a path is long enough to use.
    most_used: usize,
}

impl Model {
    fn of(network: &Network, most_used: Option<u32>) -> Self {
        let cells = || 0..network.cells() as u32;
        let inner = || {
            cells()
                .filter(|&cell| network.steps_from(cell).count() == 4)
                .map(|cell| network.cell(cell))
        };
        Self {
            is_planar: network.geometry.is_planar,
            inner_ends: usize::from(inner().any(|cell| cell.is_start))
                + usize::from(inner().any(|cell| cell.is_end)),
            most_used: most_used.map_or(MOST_SLOTS, |most| MOST_SLOTS.min(most as usize)),
        }
    }

    fn states(&self, shape: FrontierShape) -> f64 {
        let (simple, double) = (usize::from(shape.simple), usize::from(shape.double));
        let [simple_row, double_row] = [simple, double].map(|n| Vec::from_iter(pascal_row(n)));
        let mut states = 0.0;
        for open in 0..=self.most_used.min(simple + double) {
            let mut patterns = 0.0;
            for open_double in open.saturating_sub(simple)..=open.min(double) {
                // Of the other cells that may be full, no more are than the path can use.
                let (rest, most_full) = (double - open_double, self.most_used - open);
                let fillings = match rest <= most_full {
                    true => (1u64 << rest) as f64,
                    false => pascal_row(rest).take(most_full + 1).sum(),
                };
                patterns += simple_row[open - open_double] * double_row[open_double] * fillings;
            }
            let with_ends = (open % 2..3).step_by(2);
            let pairings =
                with_ends.map(|ends| f64::from(shape.ends[ends]) * self.pairings(open, ends));
            states += patterns * pairings.sum::<f64>();
        }
        states
    }

    /// The ways to pair `open` ends of fragments, when `ends` ends of the path are behind them.
    fn pairings(&self, open: usize, ends: usize) -> f64 {
        let pairs = open.div_ceil(2);
        let uncrossed = catalan(pairs);
        if self.is_planar {
            let enclosures = (open + 3) as f64 / 4.0;
            return uncrossed * enclosures.powi(ends.min(self.inner_ends) as i32);
        }
        (0..pairs).map(|pair| (2 * pair + 1) as f64).product()
    }
}
