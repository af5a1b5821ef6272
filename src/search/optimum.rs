//! The value of the best paths, by branch and bound.

use std::sync::Arc;

use super::model::Model;
use super::walker::Walker;
use crate::analysis::exact_walks;
use crate::error::Result;
use crate::problem::Problem;

/// The value of the problem's first objective on its best paths, if there is a path.
pub(super) fn first_optimum(problem: &Problem<'_>) -> Result<Option<i128>> {
    match exact_walks(problem)? {
        Some(walks) => Ok(walks.optima.first().map(|best| best.1)),
        None => {
            Ok(next_optimum(&Model::new(problem)?)?
                .map(|it| problem.spec().objectives[0].ranked(it)))
        }
    }
}

/// The model of just the best paths. `None` if it turns out that there is no path.
pub(super) fn best_paths<'a>(problem: &Problem<'a>) -> Result<Option<Arc<Model<'a>>>> {
    let mut model = Model::new(problem)?;
    for _ in 0..model.objectives().len() {
        let Some(optimum) = next_optimum(&model)? else { return Ok(None) };
        Arc::get_mut(&mut model).expect("the search has dropped its walker").optima.push(optimum);
    }
    Ok(Some(model))
}

/// The best value of the first objective that has none yet, or `None` if there is no path.
///
/// It searches under a bound that widens until a path is found (Korf's iterative deepening), and
/// tightens with each path that is. Where a step can make a path better, the first bound is none.
fn next_optimum(model: &Arc<Model<'_>>) -> Result<Option<i128>> {
    const CHECKED: &str = "a model with objectives has a checker";
    let (index, objective) = (model.optima.len(), &model.objectives()[model.optima.len()]);
    let mut bound = if objective.only_worsens() { 0 } else { i128::MAX };
    // A bound on steps rises to the least value that was refused, so the first path found is optimal.
    // Costs may rise in tiny amounts, so their bound grows by a quarter at the least.
    let may_improve =
        |best: i128| !objective.only_worsens() || best > 0 && !objective.counts_steps();
    loop {
        let (mut walker, mut best) = (Walker::new(model)?, None);
        walker.checker.as_mut().expect(CHECKED).bounds.push(bound);
        while best.is_none_or(may_improve) && walker.advance()? {
            let checker = walker.checker.as_mut().expect(CHECKED);
            best = Some(checker.accepted_value);
            checker.bounds[index] = checker.accepted_value - 1;
        }
        bound = match walker.checker.expect(CHECKED).least_excess.filter(|_| best.is_none()) {
            None => return Ok(best),
            Some(excess) if objective.counts_steps() => excess,
            Some(excess) => excess.max(bound + bound / 4),
        };
    }
}
