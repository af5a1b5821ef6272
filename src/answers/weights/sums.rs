//! Summing the weights of a problem's paths in one number type, by its own arithmetic.

use num_traits::{One, Zero};

use super::downcast::{is, to_known};
use super::values::{Products, add};
use crate::analysis::{Comparison, check_cycle_totals};
use crate::answer::Answer;
use crate::batch::StepFn;
use crate::counter::{Context, Listing, Weighable};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, tick};
use crate::numbers::times;
use crate::planner::{Planner, simplify};
use crate::problem::{Problem, Stepper};
use crate::transfer::{Weighted, forward};
use crate::walks::weigh_on_vectors;

/// A problem whose paths are to be weighed, perhaps in more than one type.
pub(crate) struct Weighing<'w, 'a> {
    pub(crate) problem: &'w Problem<'a>,
    pub(crate) planner: &'w Planner<'a>,
    pub(crate) context: Context<'w>,
    /// Fails if the weight of an ambiguous step depends on its direction.
    pub(crate) check_ambiguous: &'w dyn Fn(Step) -> Result<()>,
}

impl Weighing<'_, '_> {
    /// The one sum, or if the answer is by end, a sum for each cell of the problem's window.
    pub(super) fn sums<W: Zero + One + Clone>(&self, weight: &dyn StepFn<W>) -> Result<Buffer<W>> {
        let (window, is_by_end) =
            (self.problem.window(), self.context.answer() == Answer::WeightsByEnd);
        let len = if is_by_end { window.height().saturating_mul(window.width()) } else { 1 };
        let mut context = self.context.clone();
        context.weights.are_on_heap = std::mem::needs_drop::<W>();
        self.planner.answer(self.problem, &context, |job| {
            let mut sums = Buffer::filled(len, W::zero())?;
            let mut note =
                |end, term| add(&mut sums[if is_by_end { window.index(end) } else { 0 }], term);
            let mut products = Products::new(weight, self.check_ambiguous);
            match job.sum_up(&mut products)? {
                None => self.weigh(job.weighable()?, weight, note)?,
                Some(keyed) => {
                    let totals =
                        products.totals.iter_mut().enumerate().filter(|it| !it.1.is_zero());
                    totals.for_each(|(key, sum)| {
                        note(keyed.cell(key), std::mem::replace(sum, W::zero()))
                    });
                }
            }
            Ok(sums)
        })
    }

    /// If the problem is about undirected cycles, fails unless the factors of each come to the same both ways round.
    pub(super) fn check_cycles<W: Zero + Clone>(
        &self,
        weight: &dyn StepFn<W>,
        comparison: Comparison<'_, W>,
    ) -> Result<()> {
        if !self.problem.has_undirected_cycles() {
            return Ok(());
        }
        let simple = simplify(self.problem, &self.context)?;
        let factor = |step| Ok(Some(weight.of(self.checked(step)?)).filter(|it| !it.is_zero()));
        let problem = simple.as_ref().unwrap_or(self.problem);
        check_cycle_totals(problem, "the weight", &factor, comparison)
    }

    #[inline]
    fn checked(&self, step: Step) -> Result<Step> {
        if step.is_ambiguous {
            (self.check_ambiguous)(step)?;
        }
        Ok(step)
    }

    /// Shows `note` sums of the paths' weights, each with the cell on which its paths end, until all
    /// paths are accounted for. The cell has a meaning only if the answer is by end.
    fn weigh<W: Zero + One + Clone>(
        &self,
        paths: Weighable<'_>,
        weight: &dyn StepFn<W>,
        mut note: impl FnMut(Pos, W),
    ) -> Result<()> {
        let problem = self.problem;
        let mut stepper = Stepper::new(problem.shared_spec());
        // The jump between two paths of a family weighs 1.
        let mut between = |from, to| {
            tick(Weighted::<W>::WORK)?;
            let step = self.checked(stepper.step(from, to)?)?;
            Ok(if step.direction.is_some() { weight.of(step) } else { W::one() })
        };
        match paths {
            Weighable::Paths(mut sets) if problem.has(Feature::Loops) => {
                while sets.advance()? {
                    let mut steps = problem.spec().steps_of(sets.path());
                    let product = steps.try_fold(W::one(), |product, (from, to)| {
                        between(from, to).map(|weight| times(product, weight))
                    });
                    note(Pos::default(), product?);
                }
                Ok(())
            }
            Weighable::Paths(paths) => {
                weigh_each(paths, problem.has(Feature::Cycles), between, note)
            }
            Weighable::Transfer(transfer) => {
                let mut weights = Buffer::new();
                transfer.each_arc(&mut |cells| {
                    let mut product = None;
                    for step in cells.windows(2) {
                        let weight = between(step[0], step[1])?;
                        product = Some(match product {
                            Some(product) => times(product, weight),
                            None => weight,
                        });
                    }
                    weights.push(product)
                })?;
                let mut sums = Weighted::new(weights);
                forward(&mut *transfer.system()?, &mut sums, |stage, sums| {
                    for end in stage.ends {
                        if let Some(sum) = sums.get(end.state) {
                            note(transfer.last_cell(end.place).unwrap_or_default(), sum.clone());
                        }
                    }
                    Ok(())
                })
            }
            Weighable::Walks(walks) => {
                // Primitive weights are all summed as this type first.
                let bits = |weight: &W| to_known::<W, f64>(weight.clone()).to_bits();
                let are_equal = |one: &W, other: &W| is::<W, f64>() && bits(one) == bits(other);
                weigh_on_vectors(problem, &walks, between, are_equal, note)
            }
        }
    }
}

/// Shows `note` the end and the weight of each path. A path mostly begins as the one before it did,
/// so the products along that one are kept.
fn weigh_each<W: Zero + One + Clone>(
    mut paths: Box<dyn Listing + '_>,
    is_closed: bool,
    mut between: impl FnMut(Pos, Pos) -> Result<W>,
    mut note: impl FnMut(Pos, W),
) -> Result<()> {
    let mut products: Buffer<(Pos, W)> = Buffer::new();
    while paths.advance()? {
        let path = paths.path();
        let shared = products.iter().zip(path).take_while(|((kept, _), pos)| kept == *pos).count();
        products.truncate(shared);
        for &to in path[shared..].iter().chain(path.first().filter(|_| is_closed)) {
            let product = match products.last() {
                Some((from, product)) => times(product.clone(), between(*from, to)?),
                None => W::one(),
            };
            products.push((to, product))?;
        }
        let (end, product) = products[products.len() - 1].clone();
        note(end, product);
    }
    Ok(())
}
