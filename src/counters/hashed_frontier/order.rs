//! Orders in which to sweep the cells. The forecast picks among them.

use std::cmp::Reverse;

use super::key::MOST_SLOTS;
use super::network::Network;
use super::stage::TOO_WIDE;
use crate::error::Result;
use crate::limits::{Budget, Buffer};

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
    Flood,
    /// The same, but the newest: it follows a maze's corridors to their ends.
    Burrow,
}

impl Order {
    /// All of them, the likeliest first.
    pub(super) const ALL: [Self; 8] = [
        Self::Rows,
        Self::Columns,
        Self::Burrow,
        Self::Flood,
        Self::RowsBackwards,
        Self::ColumnsBackwards,
        Self::Diagonals,
        Self::Antidiagonals,
    ];

    pub(super) fn is_straight(self) -> bool {
        matches!(self, Self::Rows | Self::Columns | Self::RowsBackwards | Self::ColumnsBackwards)
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Rows | Self::RowsBackwards => "by rows",
            Self::Columns | Self::ColumnsBackwards => "by columns",
            Self::Diagonals | Self::Antidiagonals => "by diagonals",
            Self::Flood | Self::Burrow => "in a greedy order",
        }
    }

    /// The cells in this order. May fail with [`TOO_WIDE`].
    pub(super) fn cells(self, network: &Network, budget: &Budget) -> Result<Buffer<u32>> {
        let line: fn(i128, i128) -> (i128, i128) = match self {
            Self::Rows => |row, col| (row, col),
            Self::Columns => |row, col| (col, row),
            Self::RowsBackwards => |row, col| (-row, -col),
            Self::ColumnsBackwards => |row, col| (-col, -row),
            Self::Diagonals => |row, col| (col - row, row),
            Self::Antidiagonals => |row, col| (row + col, row),
            Self::Flood | Self::Burrow => return greedy(network, self == Self::Burrow, budget),
        };
        let mut cells = Buffer::collect(0..network.cells() as u32, budget)?;
        cells.sort_unstable_by_key(|&cell| {
            let pos = network.cell(cell).pos;
            line(pos.row as i128, pos.col as i128)
        });
        Ok(cells)
    }
}

fn greedy(network: &Network, prefers_new: bool, budget: &Budget) -> Result<Buffer<u32>> {
    let cells = network.cells();
    let mut order = Buffer::with_capacity(cells, budget)?;
    let mut is_met = Buffer::filled(cells, false, budget)?;
    // Each cell's neighbours that are neither on the frontier nor behind it.
    let degrees = (0..cells as u32).map(|cell| network.steps_from(cell).count() as u32);
    let mut strangers = Buffer::collect(degrees, budget)?;
    let mut frontier: Vec<u32> = Vec::new();
    let mut pace = budget.pace();

    for seed in 0..cells as u32 {
        let mut arrivals = vec![seed];
        loop {
            for cell in arrivals.drain(..) {
                if !std::mem::replace(&mut is_met[cell as usize], true) {
                    network.steps_from(cell).for_each(|next| strangers[next as usize] -= 1);
                    frontier.push(cell);
                }
            }
            if frontier.len() > MOST_SLOTS {
                return Err(TOO_WIDE.into());
            }
            pace.tick(8 + frontier.len())?;
            let growth = |&place: &usize| {
                (strangers[frontier[place] as usize], Reverse(prefers_new.then_some(place)))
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
