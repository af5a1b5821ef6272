//! Sums of products of weights, over any number type.

use num_traits::{One, Zero};

use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::{Budget, Buffer};
use crate::problem::{Problem, Solution, Stepper};
use crate::transfer::{Weighted, forward};
use crate::walks::{OnGraph, weigh_on_vectors};

/// Shows `note` sums of the paths' weights, each with the cell on which its paths end, until all
/// paths are accounted for. The cell has a meaning only if the answer is by end.
pub(crate) fn weigh<W: Zero + One + Clone>(
    solution: Solution<'_>,
    problem: &Problem<'_>,
    weight: impl Fn(Step) -> W,
    budget: &Budget,
    mut note: impl FnMut(Pos, W),
) -> Result<()> {
    let (mut stepper, mut pace) = (Stepper::new(problem.shared_spec(), budget), budget.pace());
    // The product along some cells, unless they make no step.
    let mut along = |cells: &[Pos], is_closed: bool| -> Result<Option<W>> {
        let mut product = None;
        stepper.follow(cells, is_closed, |step| {
            product = Some(match product.take() {
                Some(product) => product * weight(step),
                None => weight(step),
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
