//! Proving that disjoint paths can join the starts to the ends in only one order.
//!
//! Take two of the moves as the axes, and call them down and right. If a third is their sum, steps
//! cross only at cells, and no path comes back. Say that the starts climb like a staircase, each one
//! above the one before, to its right, or both, and that the ends do so too:
//!
//! ```text
//! . . C . . .
//! . B . . . .
//! A . . . . c
//! . . . b . .
//! . . . a . .
//! ```
//!
//! Any other order takes a lower start to a higher end, and a higher start to a lower end. In the
//! rectangle that both paths cross, one runs from left to right and the other from top to bottom.
//! So they meet.
//!
//! Nested paths along an edge of the board or of its band form no staircase. But a start there can
//! be given a *lead*: a straight run of steps that comes from far outside. An end can be led out
//! likewise. If no two leads meet, disjoint paths stay so, and the far tips may form staircases.

use crate::error::{Decline, Result};
use crate::formulas::axes::{Axes, Point};
use crate::geometry::Pos;
use crate::limits::tick;
use crate::problem::Problem;

/// Declines unless the steps are acyclic, and no disjoint family pairs the cells in another way.
pub(super) fn prove_unique(problem: &Problem<'_>) -> Result<()> {
    let pairs = problem.pairs();
    let axes = problem.plain_offsets().and_then(Axes::of);
    let axes =
        axes.ok_or(Decline::Moves("two moves that are not parallel, and at most their sum"))?;
    let places =
        Vec::from_iter(pairs.iter().map(|&(start, end)| [start, end].map(|pos| axes.place(pos))));
    // Paths whose cells are not whole steps apart may cross between cells.
    let phase = |point: &Point| point.map(|along| along.rem_euclid(axes.area()));
    if places.as_flattened().iter().any(|point| phase(point) != phase(&places[0][0])) {
        return Err(Decline::Ends("pairs whose cells are whole steps apart").into());
    }
    if are_staircases(places) {
        return Ok(());
    }

    let (mut leads, mut tips) = (Vec::new(), Vec::new());
    let mut are_apart = true;
    for (pos, sign) in pairs.iter().flat_map(|&(start, end)| [(start, -1), (end, 1)]) {
        let lead = lead_of(&axes, problem, pos, sign);
        tips.push(lead.map_or(axes.place(pos), |[_, tip]| tip));
        tick(2 * leads.len())?;
        are_apart &= lead.is_none_or(|lead| !leads.iter().any(|&other| meet(lead, other)));
        leads.extend(lead);
    }
    if are_apart && are_staircases(tips.as_chunks().0.to_vec()) {
        return Ok(());
    }
    Err(Decline::Ends("pairs that disjoint paths cannot join in another order").into())
}

/// Whether some order of the pairs has both the starts and the ends climb up and to the right.
fn are_staircases(mut pairs: Vec<[Point; 2]>) -> bool {
    pairs.sort_unstable_by_key(|&[[down, right], _]| (-down, right));
    let climbs = |from: Point, to: Point| from[0] >= to[0] && from[1] <= to[1];
    pairs.is_sorted_by(|from, to| climbs(from[0], to[0]) && climbs(from[1], to[1]))
}

/// Whether two segments, each along an axis, share a point.
fn meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    (0..2).all(|i| a[i].min(b[i]) <= c[i].max(d[i]) && c[i].min(d[i]) <= a[i].max(b[i]))
}

/// The near and the far tip of the lead of `pos`, if just one of the two moves leaves the board
/// or the band when it is taken `sign` times. Both are convex, so the lead stays outside.
fn lead_of(axes: &Axes, problem: &Problem<'_>, pos: Pos, sign: isize) -> Option<[Point; 2]> {
    let leaves = axes.moves.map(|step| {
        let step = if sign < 0 { step.reversed() } else { Some(step) };
        let beyond = step.and_then(|step| problem.terrain().land(pos, step));
        beyond.is_none_or(|beyond| !problem.band().contains(&beyond.diagonal()))
    });
    let (axis, mut tips) = (usize::from(leaves[1]), [axes.place(pos); 2]);
    tips[0][axis] += sign as i128 * axes.area();
    tips[1][axis] = sign as i128 * i128::MAX;
    (leaves[0] != leaves[1]).then_some(tips)
}
