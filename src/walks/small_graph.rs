//! The graph in place of flat arrays, which pay for the whole window however little the walks reach.

use super::breadth_first::BreadthFirst;
use super::layered::{NAME, UNSUITED};
use super::state_sweep::StateSweep;
use super::sweep::Sweep;
use super::whole_graph::WholeGraph;
use crate::analysis::{WIDE, reaches_little};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::Features;
use crate::problem::Problem;

/// It is asked just before a pass over the window would run, and declines unless the graph is built in
/// a small part of that time.
pub(super) struct SmallGraph;

impl Counter for SmallGraph {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        Features::WALKS
    }

    fn answers(&self) -> &[Answer] {
        WholeGraph.answers()
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        let passes: [&dyn Counter; 3] = [&Sweep, &StateSweep, &BreadthFirst];
        let rivals = passes.into_iter().filter(|pass| {
            problem.window().area() > WIDE
                && problem.has_only(pass.takes())
                && pass.answers().contains(&context.answer())
        });
        let times =
            rivals.filter_map(|pass| Some(pass.estimate(problem, context).ok()?.nanoseconds()));
        0.99 * times.reduce(f64::min).unwrap_or(0.0)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let is_small = self.threshold(problem, context) > 0.0 && reaches_little(problem)?;
        if is_small { WholeGraph.estimate(problem, context) } else { Err(UNSUITED.into()) }
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        WholeGraph.start(problem, context)
    }
}
