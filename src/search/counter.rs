//! Counting by walking every path.
//!
//! **When.** For any query. It is the only counter for a test on the path so far.
//!
//! **Why it is right.** It checks each constraint on each path, and leaves a branch only when no path
//! can complete it:
//!
//! - no end, or no cell given for a later step, can be reached in time;
//! - a waypoint or a pair's cell is met out of turn;
//! - a cell that must be visited has no way in and out again, or is cut off;
//! - a quota has too many edges used, or too few left.
//!
//! Where a rotation or reflection maps the query onto itself, it walks one of each set of images.
//! Where a few paths are enough, greedy runs that try the cell with the fewest exits first take turns
//! with the full search. Only the full search can say that there are no more.
//!
//! **Cost.** A few nanoseconds for each partial path, or some tens with rules, shared among threads.
//! It needs little memory.

use super::answers;
use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::problem::Problem;

pub(super) struct Enumerate;

impl Engine for Enumerate {
    fn name(&self) -> &str {
        "enumerate"
    }

    fn features(&self) -> Features {
        set_of!(PathTest; Features::WALKS, Features::DISJOINT)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[
            Total,
            ByLength,
            ByEnd,
            Visits,
            Paths,
            Numbered,
            Samples,
            Weights,
            WeightsByEnd,
            AnyPath,
            Optimum,
            ByState,
            StepUses,
        ]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        // Going through every walk hardly ever beats a DP over the same graph.
        let has_dp = !problem.has_any(set_of!(SelfAvoiding, PathTest)) && context.cap().is_none();
        graph_cost(problem) * if has_dp { 1000.0 } else { 6.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        answers::estimate(problem, context)
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        answers::solve(problem, context)
    }
}
