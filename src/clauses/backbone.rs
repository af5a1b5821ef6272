//! The *backbone*: the edges on which all solutions agree.

use super::literals::edge_lit;
use super::solutions::Solutions;
use crate::error::{Decline, Result};
use crate::limits::{self, tick};

/// A batch has at most one of this many edges. Denser wishes are seldom met together.
const SPACING: usize = 16;

/// The nanoseconds for each edge of the board after which a batch is given up.
const PATIENCE: f64 = 20_000.0;

/// Asks for solutions that differ from all so far, until each edge has been `seen` both left out and taken, or
/// cannot be. If it is interrupted, it loses nothing.
///
/// The solver changes as little as it must. So while it succeeds, it is asked about ever more edges at once.
pub(super) fn find_backbone(solutions: &mut Solutions<'_>, seen: &mut [[bool; 2]]) -> Result<()> {
    let mut batch = 1;
    loop {
        tick(seen.len())?;
        let formula = &mut solutions.encoding.formula;
        let one_sided = (0..).zip(&*seen).filter(|(_, seen)| seen.contains(&false));
        let unseen = one_sided.map(|(edge, &[_, was_taken])| edge_lit(edge) ^ was_taken);
        let open = Vec::from_iter(unseen.filter(|&lit| formula.known(lit) != Some(false)));
        let asked = Vec::from_iter(open.iter().copied().step_by(open.len().div_ceil(batch).max(1)));
        let is_found = match asked[..] {
            [] => return Ok(()),
            [only] => formula.solve(&asked)? || formula.clause([!only]).map(|()| false)?,
            _ => match limits::allowing(PATIENCE * seen.len() as f64, || formula.solve(&asked)) {
                // The allowance that ran out may be the planner's.
                Err(error) if error == Decline::Spent.into() => limits::check().map(|()| false)?,
                outcome => outcome?,
            },
        };
        if is_found {
            for (seen, is_taken) in seen.iter_mut().zip(solutions.taken()) {
                seen[usize::from(is_taken)] = true;
            }
            batch = (2 * batch).min(seen.len().div_ceil(SPACING));
        } else {
            batch = asked.len().div_ceil(4);
        }
    }
}
