//! To *settle*: the least sums alone, by a [best-first search](crate::analysis::settle_ends) that keeps no
//! steps. It is for sums that no step lessens.

use super::layered::{NAME, UNSUITED, heads_for_ends};
use crate::analysis::{likely_moves, may_settle, settle_ends};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::geometry::Pos;
use crate::problem::Problem;

pub(super) struct Settle;

impl Counter for Settle {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Shortest, Cheapest, LeastSum; Features::STEPS, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Optimum, Answer::Distances]
    }

    fn needs_finite(&self) -> bool {
        false
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        if !may_settle(problem) {
            return Err(UNSUITED.into());
        }
        let estimate =
            Estimate::new(1900.0 + problem.window().area() * (16.0 + 4.0 * likely_moves(problem)))
                .with_method("a best-first search");
        let best_case = 1000.0 + 200.0 * problem.fewest_steps() as f64;
        Ok(if heads_for_ends(problem) { estimate.guessed(best_case) } else { estimate })
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        _: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Settling(problem)))
    }
}

struct Settling<'p, 'a>(&'p Problem<'a>);

impl Job<'_> for Settling<'_, '_> {
    fn optimum(&mut self) -> Result<Option<i128>> {
        let mut optimum = None;
        self.distances(&mut |_, sum| {
            optimum = Some(sum);
            Ok(())
        })?;
        Ok(optimum)
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        settle_ends(self.0, note)
    }
}
