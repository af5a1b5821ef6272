//! Self-avoiding walks and polygons on the open square lattice, by the finite lattice method.
//!
//! **Why it is right.** Every path fills out exactly one box, in that it touches all four sides.
//! Mirroring in a diagonal swaps a box's height and width, so only boxes at least as wide as they
//! are high are needed. For each height, a [frontier] sweeps from left to right one vertex at a
//! time, and keeps the number of partial paths for each state and length. A state is
//! [dropped](pruning) once it cannot be completed in the steps that are left.
//!
//! **Cost.** Such a box is low, or else the path has few steps to spare for crossing the frontier
//! often. So `n` steps take time about `n² · 1.335ⁿ` for walks and `n² · 1.205ⁿ` for polygons,
//! where listing takes `2.64ⁿ`. Memory grows by the same powers.
//!
//! **Credit.** The method is Enting's, and for walks Conway, Enting and Guttmann's. The pruning is
//! Jensen's. States that tell how edges will be joined, rather than how they were, are Clisby and
//! Jensen's.

pub(super) mod counter;
mod frontier;
mod pruning;
mod shards;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use crate::arith::Cost;
use crate::error::{Decline, Result};
use crate::limits;
use frontier::LAST_ROW;
use sweep::{BoxSweep, precision};

/// The self-avoiding walks from one vertex, for each length from 0 to `most_steps`.
///
/// More than 59 steps are declined.
pub(crate) fn walks(most_steps: u64) -> Result<Vec<BigUint>> {
    // A walk may start at either end of a path, unless it has no step.
    let mut counts: Vec<_> =
        PathKind::Walk.count(most_steps)?.iter().map(|paths| paths * 2u32).collect();
    counts[0] = 1u32.into();
    Ok(counts)
}

/// The polygons up to translation, with no start or direction, for each length from 0 to
/// `most_steps`. Of those with `n` steps, `n` times as many pass through a given vertex.
///
/// More than 119 steps are declined.
pub(crate) fn polygons(most_steps: u64) -> Result<Vec<BigUint>> {
    PathKind::Polygon.count(most_steps)
}

/// What [`walks`] takes. It declines alike.
pub(crate) fn walks_cost(most_steps: u64) -> Result<Cost> {
    PathKind::Walk.cost(most_steps)
}

/// What [`polygons`] takes. It declines alike.
pub(crate) fn polygons_cost(most_steps: u64) -> Result<Cost> {
    PathKind::Polygon.cost(most_steps)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PathKind {
    Walk,
    Polygon,
}

impl PathKind {
    /// The paths by length, up to translation and with no direction.
    fn count(self, most_steps: u64) -> Result<Vec<BigUint>> {
        let highest = self.highest_box(most_steps)?;
        let sweep = BoxSweep::new(self, most_steps as u8);
        for bottom in 0..=highest {
            sweep.add_boxes(bottom)?;
            // The work lies mostly in boxes of about three quarters of the greatest height.
            let share = f64::from(bottom + 1) / f64::from(highest + 1);
            limits::progress(share.powi(5) * (6.0 - 5.0 * share))?;
        }
        Ok(sweep.into_totals())
    }

    /// The side, in steps, of the largest square that a path can fill out.
    fn highest_box(self, most_steps: u64) -> Result<u32> {
        let (side, limit) = match self {
            Self::Walk => (most_steps / 2, "walks of at most 59 steps"),
            Self::Polygon => (most_steps / 4, "cycles of at most 119 steps"),
        };
        if side > LAST_ROW.into() {
            return Err(Decline::Length(limit).into());
        }
        Ok(side as u32)
    }

    /// Fitted to the CPU time and the memory of walks up to 36 steps, and of polygons up to 60.
    fn cost(self, most_steps: u64) -> Result<Cost> {
        self.highest_box(most_steps)?;
        let (growth, nanoseconds) = match self {
            Self::Walk => (1.335f64, 200.0),
            Self::Polygon => (1.205, 24.0),
        };
        let (steps, words) = (most_steps as f64, precision(most_steps) as f64);
        let states = growth.powf(steps);
        let shards = 125.0 * (1.0 + words) * states;
        // A table takes several times the room of its shard, but many states make many shards.
        let tables = 45e3 + (3.0 * shards).min(4e6);
        Ok(Cost {
            nanoseconds: steps * steps * (1000.0 + nanoseconds * states),
            bytes: shards + tables,
        })
    }
}
