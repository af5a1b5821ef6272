//! The value of the best paths, by search under a bound that widens.

use std::sync::Arc;

use super::space::Space;
use super::walker::Walker;
use crate::analysis::exact_walks;
use crate::error::Result;
use crate::feature::Feature;
use crate::problem::Problem;

/// The value of the problem's first objective on its best paths, if there is a path.
pub(crate) fn first_optimum(problem: &Problem<'_>) -> Result<Option<u128>> {
    if let Some(walks) = exact_walks(problem)? {
        return Ok(walks.optima.first().map(|best| best.1));
    }
    let space = Arc::new(Space::unbounded(problem)?);
    Ok(next_optimum(&space)?.map(i128::unsigned_abs))
}

/// The best value of the first objective that has none yet, or `None` if there is no path.
///
/// It searches under a bound that widens until a path is found (Korf's iterative deepening), and
/// tightens with each path that is. Scores are negated, so every path is within the first bound, 0.
pub(super) fn next_optimum(space: &Arc<Space<'_>>) -> Result<Option<i128>> {
    let objective = &space.objectives()[space.optima.len()];
    // A bound on steps rises to the least value that was refused, so the first path found is optimal.
    // Costs may rise in tiny amounts, so their bound grows by a quarter at the least.
    let is_tight = objective.feature() == Feature::Shortest;
    let may_improve = |best: i128| objective.maximises || best > 0 && !is_tight;
    let mut bound = 0;
    loop {
        let (mut walker, mut best) = (Walker::new(space)?, None);
        walker.checker().add_bound(bound);
        while best.is_none_or(may_improve) && walker.advance()? {
            best = Some(walker.checker().demand_better());
        }
        match walker.checker().least_excess() {
            Some(excess) if best.is_none() => {
                bound = if is_tight { excess } else { excess.max(bound + bound / 4) }
            }
            _ => return Ok(best),
        }
    }
}
