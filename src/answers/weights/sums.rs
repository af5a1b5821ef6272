//! Summing the weights of a problem's paths in one number type, by its own arithmetic.

use num_traits::{One, Zero};

use crate::analysis::check_cycle_totals;
use crate::error::Result;
use crate::feature::{Answer, Feature};
use crate::geometry::{Pos, Step};
use crate::limits::{Budget, Buffer};
use crate::numbers::times;
use crate::planner::{Planner, simplify};
use crate::problem::{Context, Problem, Solution, Stepper};
use crate::transfer::{Weighted, forward};
use crate::walks::{OnGraph, weigh_on_vectors};

/// The weight of each step.
pub(crate) type Weight<'w, W> = &'w dyn Fn(Step) -> Result<W>;

/// A problem whose paths are to be weighed, perhaps in more than one type.
pub(crate) struct Weighing<'w, 'a> {
    pub(crate) problem: Problem<'a>,
    pub(crate) planner: &'w Planner<'a>,
    pub(crate) context: Context<'w>,
}

impl Weighing<'_, '_> {
    /// The one sum, or if the answer is by end, a sum for each cell of the problem's window.
    pub(super) fn sums<W: Zero + One + Clone>(&self, weight: Weight<'_, W>) -> Result<Buffer<W>> {
        let (window, is_by_end) =
            (self.problem.window(), self.context.answer() == Answer::WeightsByEnd);
        let len = if is_by_end { window.height().saturating_mul(window.width()) } else { 1 };
        self.planner.answer(&self.problem, &self.context, |solution, context| {
            let mut sums = Buffer::filled(len, W::zero(), context.budget())?;
            weigh(solution, &self.problem, weight, context.budget(), |end, term| {
                let sum = &mut sums[if is_by_end { window.index(end) } else { 0 }];
                *sum = std::mem::replace(sum, W::zero()) + term;
            })?;
            Ok(sums)
        })
    }

    /// If the problem is about cycles, fails unless the factors of each `agree` both ways round.
    pub(super) fn check_cycles<W: Zero + Clone>(
        &self,
        weight: Weight<'_, W>,
        agree: &dyn Fn(Vec<W>, Vec<W>) -> bool,
    ) -> Result<()> {
        if !self.problem.has(Feature::Cycles) {
            return Ok(());
        }
        let simple = simplify(&self.problem, &self.context)?;
        let factor = |step| Ok(Some(weight(step)?).filter(|factor| !factor.is_zero()));
        let problem = simple.as_ref().unwrap_or(&self.problem);
        check_cycle_totals(problem, "the weight", &factor, agree, self.context.budget())
    }
}

/// Shows `note` sums of the paths' weights, each with the cell on which its paths end, until all
/// paths are accounted for. The cell has a meaning only if the answer is by end.
fn weigh<W: Zero + One + Clone>(
    solution: Solution<'_>,
    problem: &Problem<'_>,
    weight: Weight<'_, W>,
    budget: &Budget,
    mut note: impl FnMut(Pos, W),
) -> Result<()> {
    let (mut stepper, mut pace) = (Stepper::new(problem.shared_spec(), budget), budget.pace());
    // The product along some cells, unless they make no step.
    let mut along = |cells: &[Pos], is_closed: bool| -> Result<Option<W>> {
        let mut product = None;
        stepper.follow(cells, is_closed, |step| {
            product = Some(match product.take() {
                Some(product) => times(product, weight(step)?),
                None => weight(step)?,
            });
            pace.tick(Weighted::<W>::WORK)
        })?;
        Ok(product)
    };
    match solution {
        Solution::Nothing => Ok(()),
        Solution::Paths(mut paths) => {
            while paths.advance()? {
                let path = paths.path();
                note(
                    path[path.len() - 1],
                    along(path, problem.has(Feature::Cycles))?.unwrap_or_else(W::one),
                );
            }
            Ok(())
        }
        Solution::Transfer(transfer) => {
            let mut weights = Buffer::new(budget);
            transfer.each_arc(&mut |cells| weights.push(along(cells, false)?))?;
            forward(
                &mut *transfer.system(budget)?,
                &mut Weighted::new(weights, budget),
                |stage, sums| {
                    for end in stage.ends {
                        sums.get(end.state)
                            .into_iter()
                            .for_each(|sum| note(transfer.end_cell(end.place), sum.clone()));
                    }
                    Ok(())
                },
            )
        }
        // Vectors do nothing for numbers on the heap.
        Solution::Walks(walks) if std::mem::needs_drop::<W>() => {
            weigh(Solution::Transfer(Box::new(OnGraph(walks))), problem, weight, budget, note)
        }
        Solution::Walks(walks) => {
            let weight = |from, to| Ok(along(&[from, to], false)?.unwrap_or_else(W::one));
            weigh_on_vectors(problem, &walks, weight, budget, note)
        }
        _ => Solution::mismatch(),
    }
}
