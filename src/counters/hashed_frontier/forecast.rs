//! What a sweep will cost, from the shape of its frontiers alone.
//!
//! A frontier has a state for each choice of open ends and each way to pair them. In the plane
//! fragments cannot cross, which leaves the Catalan numbers; that forecast is close. Otherwise
//! not every pairing occurs, and the share that does is a fit to king and knight moves.

use std::collections::BTreeMap;

use super::key::MOST_SLOTS;
use super::network::{Network, Terminals};
use super::stage::Stages;
use crate::error::Result;
use crate::limits::Budget;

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
    /// `most_used` bounds the cells of a frontier that a path is long enough to use.
    pub(crate) fn of(
        network: &Network,
        order: &[u32],
        most_used: Option<u32>,
        budget: &Budget,
    ) -> Result<Self> {
        let model = Model::of(network, most_used);
        let mut stages = Stages::new(network, order, budget)?;
        let mut known = BTreeMap::new();
        let (mut forecast, mut states, mut pace) = (Self::default(), 1.0, budget.pace());
        while stages.advance()? {
            // The cell has no edge, one or two, about equally often.
            let stage = stages.stage();
            let targets = stage.targets.len() as f64;
            let choices = f64::from(!stage.required) + targets * (targets + 1.0) / 2.0;
            let links = states * (1.0 + choices / 4.0);

            let shape = Shape::of(network, &stages);
            let possible = *known.entry(shape).or_insert_with(|| model.states(shape));
            states = possible.min(states * choices.max(1.5)).max(1.0);
            forecast.links += links;
            forecast.most_links = forecast.most_links.max(links);
            forecast.most_states = forecast.most_states.max(states);
            pace.tick(16 + stages.width())?;
        }
        Ok(Self {
            width: stages.width(),
            is_close: model.is_planar && most_used.is_none(),
            ..forecast
        })
    }

    /// The part of the forecast `bytes` that a sweep can hardly do without. One that might fit
    /// deserves its chance, since memory is watched.
    pub(crate) fn least_memory(&self, bytes: f64) -> f64 {
        bytes / if self.is_close { 2.0 } else { 16.0 }
    }
}

/// What decides how many states a frontier has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    /// Cells that have one way not to be an open end, and those that may be bare or full.
    simple: u8,
    double: u8,
    /// The ways in which the path can have none, one or both of its ends behind the frontier.
    ends: [u8; 3],
}

impl Shape {
    fn of(network: &Network, stages: &Stages<'_>) -> Self {
        let edges = |node| (network.degree(node) - stages.undecided(node), stages.undecided(node));
        let mut shape = Self::default();
        for (_, cell) in stages.frontier().filter(|&(_, node)| !network.is_terminal(node)) {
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
        let pos = |cell| network.cell(cell).pos;
        let is_straight = |from, to| pos(from).row == pos(to).row || pos(from).col == pos(to).col;
        let is_planar = cells().all(|from| {
            network.steps_from(from).count() <= 4
                && network.steps_from(from).all(|to| is_straight(from, to))
        });
        let inner = || {
            cells()
                .filter(|&cell| network.steps_from(cell).count() == 4)
                .map(|cell| network.cell(cell))
        };
        Self {
            is_planar,
            inner_ends: usize::from(inner().any(|cell| cell.is_start))
                + usize::from(inner().any(|cell| cell.is_end)),
            most_used: most_used.map_or(MOST_SLOTS, |most| MOST_SLOTS.min(most as usize)),
        }
    }

    fn states(&self, shape: Shape) -> f64 {
        let (simple, double) = (usize::from(shape.simple), usize::from(shape.double));
        let mut states = 0.0;
        for open in 0..=self.most_used.min(simple + double) {
            let mut patterns = 0.0;
            for open_double in open.saturating_sub(simple)..=open.min(double) {
                let rest = double - open_double;
                let fillings: f64 = binomials(rest).take(self.most_used - open + 1).sum();
                patterns +=
                    binomial(simple, open - open_double) * binomial(double, open_double) * fillings;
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
        let uncrossed = binomial(2 * pairs, pairs) / (pairs + 1) as f64;
        if self.is_planar {
            let enclosures = (open + 3) as f64 / 4.0;
            return uncrossed * enclosures.powi(ends.min(self.inner_ends) as i32);
        }
        (0..pairs).map(|pair| (2 * pair + 1) as f64).product()
    }
}

/// Row `n` of Pascal's triangle.
fn binomials(n: usize) -> impl Iterator<Item = f64> {
    (0..=n).scan(1.0, move |next: &mut f64, k| {
        Some(std::mem::replace(next, *next * (n - k) as f64 / (k + 1) as f64))
    })
}

fn binomial(n: usize, k: usize) -> f64 {
    binomials(n).nth(k).unwrap_or(0.0)
}
