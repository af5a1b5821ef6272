//! Self-avoiding walks and polygons on the open square lattice, by the finite lattice method.
//!
//! **When.** The moves are orthogonal, the length is bounded, and there is one start, or for cycles
//! one cell to visit. Every cell within reach of it is on the board and passable, though walks may have
//! straight [walls] on one side, or on two that meet.
//!
//! **Why it is right.** Such paths are those of the open plane. Each fills out exactly one box, in
//! that it touches all four sides. Mirroring in a diagonal swaps a box's height and width, so only
//! boxes at least as wide as they are high are needed. For each height, a frontier sweeps from left
//! to right one vertex at a time, and keeps the number of partial paths for each [signature] and
//! length. A state is [dropped](pruning) once it cannot be completed in the steps that are left.
//!
//! **Cost.** Such a box is low, or else the path has few steps to spare for crossing the frontier
//! often. So `n` steps take time about `n² · 1.335ⁿ` for walks and `n² · 1.205ⁿ` for polygons,
//! where listing takes `2.64ⁿ`. Memory grows by the same powers. All shorter lengths come with it.
//!
//! **Credit.** The method is Enting's, and for walks Conway, Enting and Guttmann's. The pruning is
//! Jensen's. States that tell how edges will be joined, rather than how they were, are Clisby and
//! Jensen's.

mod pruning;
mod signature;
mod states;
mod sweep;
#[cfg(test)]
mod tests;
mod walls;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use self::walls::Walls;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::limits;
use crate::problem::Problem;
use signature::{LAST_ROW, PathKind};
use sweep::BoxSweep;

pub(super) struct FiniteLattice;

impl Counter for FiniteLattice {
    fn name(&self) -> &str {
        "finite-lattice"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Walls, Avoid, Band, Length, Visiting, SelfAvoiding, Cycles)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        let (kind, most) = (kind_of(problem), problem.lengths().limit());
        let is_open = walls_of(problem)? == Walls::NONE;
        let estimate = estimate(kind, most)?;
        // A path that may yet have its start ahead is a state of its own.
        let times = if is_open { 1.0 } else { 2.0 };
        Ok(Estimate::new(times * estimate.nanoseconds())
            .with_memory(times * estimate.memory())
            .with_method("boxes on the plane"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        Ok(self.by_length(problem, context)?.into_values().sum())
    }

    fn by_length(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<BTreeMap<u64, BigUint>> {
        let (kind, lengths) = (kind_of(problem), problem.lengths());
        let counts = (0u64..).zip(count(kind, lengths.limit(), walls_of(problem)?)?);
        // A polygon of `n` steps can be laid through a given cell in `n` ways.
        let ways = |steps| if kind == PathKind::Polygon { steps } else { 1 };
        let counts = counts.filter(|&(steps, _)| lengths.contains(steps));
        Ok(counts.map(|(steps, count)| (steps, count * ways(steps))).collect())
    }
}

fn kind_of(problem: &Problem<'_>) -> PathKind {
    if problem.has(Feature::Cycles) { PathKind::Polygon } else { PathKind::Walk }
}

/// It declines unless the paths are those of the plane, or walks beside walls.
fn walls_of(problem: &Problem<'_>) -> Result<Walls, Decline> {
    problem.require(Feature::SelfAvoiding)?;
    if !problem.is_orthogonal() {
        return Err(Decline::Moves("orthogonal moves"));
    }
    let (kind, steps) = (kind_of(problem), problem.lengths().limit());
    let centre = match (problem.only_start(), problem.visiting(), kind) {
        (Some(cell), [], _) | (None, &[cell], PathKind::Polygon) => cell,
        _ => return Err(Decline::Ends("one start, or for cycles one cell to visit")),
    };
    let steps = highest_box(kind, steps).map(|_| steps as isize)?;
    let walls = match kind {
        PathKind::Walk => Walls::around(problem, centre, steps, steps)
            .filter(|&it| it == Walls::NONE || steps < 2 * LAST_ROW as isize),
        // A cycle must come back, and spends two steps on its thickness.
        PathKind::Polygon => {
            Walls::around(problem, centre, steps / 2 - 1, steps / 2).filter(|&it| it == Walls::NONE)
        }
    };
    walls.ok_or(Decline::Board(
        "no edge or wall within reach, but for a walk one or two straight ones",
    ))
}

/// For each length from 0, the walks from one vertex, or the polygons up to translation.
fn count(kind: PathKind, most_steps: u64, walls: Walls) -> Result<Vec<BigUint>> {
    let (highest, mut sweep) =
        (highest_box(kind, most_steps)?, BoxSweep::new(kind, most_steps as u8));
    sweep.walls = walls;
    let mut totals = vec![BigUint::ZERO; most_steps as usize + 1];
    for bottom in 0..=highest {
        sweep.add_boxes(bottom, &mut totals)?;
        // The work lies mostly in boxes of about three quarters of the greatest height.
        let share = f64::from(bottom + 1) / f64::from(highest + 1);
        limits::progress(share.powi(5) * (6.0 - 5.0 * share))?;
    }
    // A walk may start at either end of a path, unless it has no step.
    if kind == PathKind::Walk {
        let walks =
            |paths: &BigUint| if walls == Walls::NONE { paths * 2u32 } else { paths / Walls::WAYS };
        totals = totals.iter().map(walks).collect();
        totals[0] = 1u32.into();
    }
    Ok(totals)
}

/// The side, in steps, of the largest square that a path can fill out.
fn highest_box(kind: PathKind, most_steps: u64) -> Result<u32, Decline> {
    let (side, limit) = match kind {
        PathKind::Walk => (most_steps / 2, "walks of at most 59 steps"),
        PathKind::Polygon => (most_steps / 4, "cycles of at most 119 steps"),
    };
    if side > LAST_ROW.into() { Err(Decline::Length(limit)) } else { Ok(side as u32) }
}

/// Fitted to the CPU time and the memory of walks up to 36 steps, and of polygons up to 60.
fn estimate(kind: PathKind, most_steps: u64) -> Result<Estimate> {
    highest_box(kind, most_steps)?;
    let (growth, nanoseconds) = match kind {
        PathKind::Walk => (1.335f64, 200.0),
        PathKind::Polygon => (1.205, 24.0),
    };
    let (steps, words) = (most_steps as f64, BoxSweep::new(kind, most_steps as u8).precision);
    let states = growth.powf(steps);
    let shards = 125.0 * (1.0 + words as f64) * states;
    // A table takes several times the room of its shard, but many states make many shards.
    let bytes = shards + 45e3 + (3.0 * shards).min(4e6);
    Ok(Estimate::new(steps * steps * (1000.0 + nanoseconds * states)).with_memory(bytes))
}
