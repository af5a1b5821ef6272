//! Orders in which to sweep the cells. The forecast picks among them.

use std::cmp::Reverse;

use super::forecast::Forecast;
use super::key::MOST_SLOTS;
use super::network::Network;
use crate::error::{Decline, Error, Result};
use crate::limits::{Buffer, tick};

/// A way to order the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Rows,
    Columns,
    RowsBackwards,
    ColumnsBackwards,
    Diagonals,
    Antidiagonals,
    /// Always a cell that adds the fewest to the frontier; of those, the one that has waited longest.
    BreadthFirst,
    /// The same, but the newest: it follows a maze's corridors to their ends.
    DepthFirst,
}

impl Order {
    /// All of them, the likeliest first: that is the one along the board's longer side.
    pub(super) fn all(is_wide: bool) -> [Self; 8] {
        use Order::*;
        let (along, across) = if is_wide { (Columns, Rows) } else { (Rows, Columns) };
        [
            along,
            across,
            DepthFirst,
            BreadthFirst,
            RowsBackwards,
            ColumnsBackwards,
            Diagonals,
            Antidiagonals,
        ]
    }

    pub(super) fn is_straight(self) -> bool {
        matches!(self, Self::Rows | Self::Columns | Self::RowsBackwards | Self::ColumnsBackwards)
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Rows | Self::RowsBackwards => "by rows",
            Self::Columns | Self::ColumnsBackwards => "by columns",
            Self::Diagonals | Self::Antidiagonals => "by diagonals",
            Self::BreadthFirst | Self::DepthFirst => "in a greedy order",
        }
    }

    /// The cells in this order. May fail with [`Decline::TOO_WIDE`].
    pub(super) fn cells(self, network: &Network) -> Result<Buffer<u32>> {
        let line: fn(i128, i128) -> (i128, i128) = match self {
            Self::Rows => |row, col| (row, col),
            Self::Columns => |row, col| (col, row),
            Self::RowsBackwards => |row, col| (-row, -col),
            Self::ColumnsBackwards => |row, col| (-col, -row),
            Self::Diagonals => |row, col| (col - row, row),
            Self::Antidiagonals => |row, col| (row + col, row),
            Self::BreadthFirst | Self::DepthFirst => {
                return greedy(network, self == Self::DepthFirst);
            }
        };
        let mut cells = Buffer::collect(0..network.cells() as u32)?;
        cells.sort_unstable_by_key(|&cell| {
            let pos = network.cell(cell).pos;
            (line(pos.row as i128, pos.col as i128), cell)
        });
        Ok(cells)
    }
}

fn greedy(network: &Network, prefers_new: bool) -> Result<Buffer<u32>> {
    let cells = network.cells();
    let mut order = Buffer::with_capacity(cells)?;
    let mut is_met = Buffer::filled(cells, false)?;
    // Each cell's neighbours that are neither on the frontier nor behind it.
    let degrees = (0..cells as u32).map(|cell| network.steps_from(cell).count() as u32);
    let mut unseen_neighbours = Buffer::collect(degrees)?;
    let mut frontier: Vec<u32> = Vec::new();

    for seed in 0..cells as u32 {
        let mut arrivals = vec![seed];
        loop {
            for cell in arrivals.drain(..) {
                if !std::mem::replace(&mut is_met[cell as usize], true) {
                    network.steps_from(cell).for_each(|next| unseen_neighbours[next as usize] -= 1);
                    frontier.push(cell);
                }
            }
            if frontier.len() > MOST_SLOTS {
                return Err(Decline::TOO_WIDE.into());
            }
            tick(8 + frontier.len())?;
            let growth = |&place: &usize| {
                (unseen_neighbours[frontier[place] as usize], Reverse(prefers_new.then_some(place)))
            };
            let Some(place) = (0..frontier.len()).min_by_key(growth) else {
                break;
            };
            let cell = frontier.remove(place);
            order.push(cell)?;
            arrivals.extend(
                network
                    .steps_from(cell)
                    .filter(|&next| !is_met[next as usize])
                    .take(MOST_SLOTS + 1),
            );
        }
    }
    Ok(order)
}

/// The time to order one cell and forecast its level.
pub(super) const NANOSECONDS_TO_PLAN_A_CELL: f64 = 150.0;

/// Tries orders until a better one could not repay the search.
pub(super) fn best_order(
    network: &Network,
    orders: &[Order],
    most_used: Option<u32>,
) -> Result<(Order, Buffer<u32>, Forecast)> {
    let time = |forecast: &Forecast| forecast.cost(1.0).nanoseconds;
    let enough = 20.0 * network.cells() as f64 * NANOSECONDS_TO_PLAN_A_CELL;
    let mut best: Option<(Order, Buffer<u32>, Forecast)> = None;
    for &order in orders {
        let link_limit = best.as_ref().map_or(f64::INFINITY, |(.., best)| best.links);
        let attempt = order.cells(network).and_then(|cells| {
            Ok((Forecast::within(network, &cells, most_used, link_limit)?, cells))
        });
        let (forecast, cells) = match attempt {
            Err(Error::Declined(Decline::TOO_WIDE)) => continue,
            attempt => attempt?,
        };
        // Forecasts are rough, so a less likely order must win clearly.
        // Landmarks prune far better along a straight frontier.
        let margin = if most_used.is_some() && !order.is_straight() { 20.0 } else { 1.1 };
        if best.as_ref().is_none_or(|(.., best)| margin * time(&forecast) < time(best)) {
            best = Some((order, cells, forecast));
        }
        if time(&forecast) <= enough {
            break;
        }
    }
    best.ok_or(Decline::TOO_WIDE.into())
}
