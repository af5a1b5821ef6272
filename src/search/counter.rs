//! Counting by walking every path.
//!
//! **When.** For any query but sets of loops. It is the only counter for trails, and for a test on the path
//! so far.
//!
//! **Why it is right.** It checks each constraint on each path, by a propagator or an automaton, and
//! leaves a branch only when no path can complete it. Where a rotation or reflection maps the query
//! onto itself, it walks one of each set of images. Where a few paths are enough, greedy runs take
//! turns with the full search. Only the full search can say that there are no more.
//!
//! **Cost.** A few nanoseconds for each partial path, or some tens with rules, shared among threads.
//! It needs little memory.

use super::census::FEW;
use super::job::Search;
use super::model::Model;
use super::probe;
use super::symmetry::Symmetries;
use super::tail::Tail;
use super::tracing::Tracing;
use crate::analysis::{cell_graph, graph_cost};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::problem::Problem;

pub(super) struct Enumerate;

impl Counter for Enumerate {
    fn name(&self) -> &str {
        "enumerate"
    }

    fn takes(&self) -> Features {
        set_of!(; Features::WALKS, Features::DISJOINT, Features::HISTORY)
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
            Edges,
        ]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        let is_traced = Tracing::suits(problem, context.answer()) && context.cap().is_none();
        // Going through every walk hardly ever beats a DP over the same graph.
        let has_dp = !problem.has_any(Features::HISTORY)
            && !matches!(context.answer(), Answer::Paths | Answer::Numbered);
        // The graph of the best walks may need a node for each number of steps.
        let layers =
            problem.lengths().max().filter(|_| has_dp && problem.has_any(Features::OBJECTIVES));
        let graphs = if has_dp || is_traced { 1000.0 } else { 6.0 };
        graph_cost(problem) * graphs * layers.unwrap_or(1).max(1) as f64
    }

    /// It is always a guess.
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// In nanoseconds.
        const GREEDY_STEP: f64 = 100.0;
        let (setup, answer, cap) = (graph_cost(problem), context.answer(), context.cap());
        let wants_few = answer == Answer::AnyPath || cap.is_some_and(|cap| cap <= FEW);
        if wants_few && problem.has(Feature::SelfAvoiding) && problem.spec().objectives.is_empty() {
            // Probes say nothing of how soon a path turns up, and would take longer than it often does.
            let cells = cell_graph(problem)?.len() as f64;
            let best_case = setup + GREEDY_STEP * (cells + cap.unwrap_or(1) as f64);
            let estimate = Estimate::new(best_case + (cells / 2.0).exp2());
            return Ok(estimate.with_method("a pruned search for a few paths").guessed(best_case));
        }
        let model = Model::new(problem)?;
        let objectives = model.objectives();
        let partial_paths = probe::partial_paths(&model)?.max(model.space.lengths.min() as f64);
        let is_count = matches!(answer, Answer::Total | Answer::ByLength);
        let (method, each) = method(&model, is_count);
        let is_weighed = matches!(answer, Answer::Weights | Answer::WeightsByEnd | Answer::Edges);
        let each = each + if is_weighed { 60.0 } else { 0.0 };
        let is_long = partial_paths * each > 20.0 * setup;
        let images = if is_count && is_long { Symmetries::of(&model)?.order() } else { 1 };
        let searches = 1 + objectives.len();
        let time = partial_paths * each * searches as f64 / f64::from(images);
        let best_case = match cap {
            _ if objectives.iter().any(|objective| !objective.only_worsens()) => time,
            Some(cap) => each * cap as f64,
            None if !objectives.is_empty() || answer == Answer::Paths => 0.0,
            None => time,
        };
        Ok(Estimate::new(setup + time).with_method(method).guessed(setup + best_case))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Search::start(problem, context)
    }
}

/// How the model is searched, and the nanoseconds for each partial path.
fn method(model: &Model<'_>, is_count: bool) -> (&'static str, f64) {
    let is_pruned = !model.is_plain() || model.space.requires_nodes;
    match (is_pruned, is_count && model.masks().is_some()) {
        _ if model.rest.is_some() => ("a depth-first search with rules", 100.0),
        (true, true) => ("a pruned search on bitboards", 20.0),
        (true, false) => ("a pruned depth-first search", 80.0),
        (false, true) => ("a search on bitboards", 6.0),
        (false, false) if is_count && Tail::suits(model) => {
            ("a depth-first search", (4.0 * Tail::plan(&model.space).1).clamp(0.2, 30.0))
        }
        (false, false) => ("a depth-first search", 30.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counter::interrupting::Interrupting;
    use crate::{Grid, King, Limits, Orthogonal};

    #[test]
    fn an_interrupted_job_loses_and_repeats_no_path() {
        let (six, wide) = (Grid::open(6, 6), Grid::open(30, 30));
        let across = six.paths(Orthogonal).corner_to_corner().self_avoiding();
        let edges = (0..5).map(|row| ((row, 2), (row, 3)));
        let short = wide.paths(King).start((14, 13)).self_avoiding();
        let tours = six.paths(Orthogonal).start((0, 0)).hamiltonian();
        for (query, answer, cap) in [
            (across.clone(), Answer::Total, None),
            (short.clone().steps(9), Answer::Total, None),
            (short.steps(7).turns(3..).visiting([(12, 12)]), Answer::Total, None),
            (across.steps(..=20).quota(edges, 3), Answer::Total, Some(1 << 40)),
            (tours.clone().turns(..=11), Answer::Total, Some(1000)),
            (tours.turns(..=9), Answer::AnyPath, Some(1)),
        ] {
            for threads in [1, 2] {
                let query = query.clone().limits(Limits::new().threads(threads));
                let query =
                    query.with_counter(Interrupting(&Enumerate, answer, cap)).using("interrupting");
                assert!(query.count_as::<u32>().unwrap() > 10, "{query:?}");
            }
        }
    }
}
