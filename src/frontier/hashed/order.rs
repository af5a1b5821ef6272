//! Orders in which to sweep the cells. The forecast picks among them.

use std::cmp::Reverse;

use super::forecast::Forecast;
use super::key::MOST_SLOTS;
use super::network::{Network, Way};
use crate::error::{Decline, Error, Result};
use crate::geometry::Axis;
use crate::limits::{Buffer, tick};

/// The time to order one cell and forecast its level.
pub(super) const NANOSECONDS_TO_PLAN_A_CELL: f64 = 150.0;

#[derive(Clone, Copy)]
enum Candidate {
    /// Line by line, by a cell's place on the first [`Axis`], and then on the second.
    Lines(&'static str, [[i32; 2]; 2]),
    /// See [`greedy`].
    Greedy { prefers_new: bool },
}

/// The likeliest first, on a board that is not wider than high.
const CANDIDATES: [Candidate; 10] = [
    Candidate::Lines("by rows", [[1, 0], [0, 1]]),
    Candidate::Lines("by columns", [[0, 1], [1, 0]]),
    Candidate::Greedy { prefers_new: true },
    Candidate::Greedy { prefers_new: false },
    Candidate::Lines("by rows", [[-1, 0], [0, -1]]),
    Candidate::Lines("by columns", [[0, -1], [-1, 0]]),
    Candidate::Lines("by diagonals", [[-1, 1], [1, 0]]),
    Candidate::Lines("by diagonals", [[1, 1], [1, 0]]),
    Candidate::Lines("by diagonals", [[1, -1], [-1, 0]]),
    Candidate::Lines("by diagonals", [[-1, -1], [-1, 0]]),
];

impl Candidate {
    fn cells(self, network: &Network) -> Result<Buffer<u32>> {
        let axes = match self {
            Self::Lines(_, axes) => axes,
            Self::Greedy { prefers_new } => return greedy(network, prefers_new),
        };
        let mut cells = Buffer::collect(network.cells())?;
        cells.sort_unstable_by_key(|&cell| {
            (axes.map(|axis| Axis(axis).place(network[cell].pos)), cell)
        });
        Ok(cells)
    }

    /// Whether the steps that are open all cross its lines the same way, so that each leg crosses a line once.
    fn is_crossed_once(self, network: &Network) -> bool {
        let Self::Lines(_, [axis, _]) = self else { return false };
        let steps = network
            .arcs()
            .filter(|&arc| network.way(arc) == Way::Open)
            .flat_map(|arc| network.steps_of(arc));
        let mut ways =
            steps.map(|(from, to)| Axis(axis).gain(to - from).signum()).filter(|&way| way != 0);
        ways.next().is_some_and(|first| ways.all(|way| way == first))
    }
}

/// Always takes a cell that adds the fewest to the frontier. Of those it takes the oldest, or the
/// newest, which follows a maze's corridors to their ends.
fn greedy(network: &Network, prefers_new: bool) -> Result<Buffer<u32>> {
    let mut order = Buffer::with_capacity(network.cells().len())?;
    let mut is_met = Buffer::filled(network.cells().len(), false)?;
    // Each cell's neighbours that are neither on the frontier nor behind it.
    let mut unmet =
        Buffer::collect(network.cells().map(|it| network.steps_from(it).count() as u32))?;
    let (mut frontier, mut arrivals) = (Vec::new(), Vec::new());
    for seed in network.cells() {
        arrivals.push(seed);
        loop {
            for cell in arrivals.drain(..) {
                if !std::mem::replace(&mut is_met[cell as usize], true) {
                    network.steps_from(cell).for_each(|next| unmet[next as usize] -= 1);
                    frontier.push(cell);
                }
            }
            if frontier.len() > MOST_SLOTS {
                return Err(Decline::TOO_WIDE.into());
            }
            tick(8 + frontier.len())?;
            let growth =
                |&at: &usize| (unmet[frontier[at] as usize], Reverse(prefers_new.then_some(at)));
            let Some(place) = (0..frontier.len()).min_by_key(growth) else { break };
            let cell = frontier.remove(place);
            order.push(cell)?;
            let new = network.steps_from(cell).filter(|&next| !is_met[next as usize]);
            arrivals.extend(new.take(MOST_SLOTS + 1));
        }
    }
    Ok(order)
}

/// An order of the cells, with its description and the size of its sweep.
pub(super) struct Order {
    pub(super) name: &'static str,
    pub(super) cells: Buffer<u32>,
    pub(super) forecast: Forecast,
}

impl Order {
    /// Tries orders until a better one could not repay the search. Fails with [`Decline::TOO_WIDE`].
    pub(super) fn best(
        network: &Network,
        is_wide: bool,
        is_planar: bool,
        most_used: Option<usize>,
    ) -> Result<Self> {
        let mut candidates = CANDIDATES.to_vec();
        if network.picks_a_way_round() {
            // Only a sweep by rows meets a cycle's least cell first, and so knows which way it runs.
            candidates.truncate(1);
        } else if is_wide {
            candidates.swap(0, 1);
        }
        let (mut best, time) = (None::<Self>, |it: &Forecast| it.cost(1.0).nanoseconds);
        for candidate in candidates {
            let limit = best.as_ref().map_or(f64::INFINITY, |best| best.forecast.links);
            let crossings =
                candidate.is_crossed_once(network).then(|| network.legs.unwrap_or(1) as usize + 1);
            let forecast = |cells: &[u32]| {
                Forecast::new(network, cells, is_planar, crossings.or(most_used), limit)
            };
            let (forecast, cells) =
                match candidate.cells(network).and_then(|it| Ok((forecast(&it)?, it))) {
                    Err(Error::Declined(Decline::TOO_WIDE)) => continue,
                    attempt => attempt?,
                };
            let name = match candidate {
                Candidate::Lines(name, _) => name,
                Candidate::Greedy { .. } => "in a greedy order",
            };
            // Forecasts are rough, so a less likely order must win clearly.
            if best.as_ref().is_none_or(|best| 1.1 * time(&forecast) < time(&best.forecast)) {
                best = Some(Self { name, cells, forecast });
            }
            if time(&forecast) <= 20.0 * network.cells().len() as f64 * NANOSECONDS_TO_PLAN_A_CELL {
                break;
            }
        }
        best.ok_or(Decline::TOO_WIDE.into())
    }
}
