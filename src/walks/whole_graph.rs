//! Any walks, on the graph of all their cells and states.

use std::sync::Arc;

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED, graph_threshold, heads_for_ends};
use super::layers::LIST;
use super::transfer::WalkTransfer;
use crate::analysis::{exact_walks, graph_cost, needs_unrolling};
use crate::answer::Answer;
use crate::counter::{Context, Counter, EdgeList, Estimate, Job, NoPaths, TransferJob};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::Walks;
use crate::problem::Problem;

pub(super) struct WholeGraph;

impl Counter for WholeGraph {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(SelfAvoiding, Hamiltonian; Features::WALKS)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[
            Total,
            ByLength,
            ByEnd,
            ByState,
            Visits,
            StepUses,
            Optimum,
            OptimaByEnd,
            Distances,
            AnyPath,
            Numbered,
            Samples,
            Weights,
            WeightsByEnd,
            Edges,
        ]
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        match problem.has(Feature::SelfAvoiding) {
            _ if problem.walk_graph.is_made() => 0.0,
            // A search with no graph may be done sooner, unless the graph is sure to be small.
            true if problem.has_any(set_of!(Automaton, Dictionary))
                || problem.has_rules() && problem.window().area() > 1024.0 =>
            {
                3.0 * graph_cost(problem)
            }
            true => 0.0,
            // The graph of the shortest walks is made by heading for the ends, past most of the states.
            false
                if problem.has_rules()
                    && heads_for_ends(problem)
                    && context.answer() != Answer::Optimum =>
            {
                4000.0 + 200.0 * problem.fewest_steps() as f64
            }
            false => graph_threshold(problem, context.cap().is_none()),
        }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        // This estimate would build a graph with a node for each number of steps, which layers do without.
        let has_layers = problem.has_any(set_of!(Cheapest, Highest, LeastSum, GreatestSum))
            && problem.has_only(LIST.takes)
            && LIST.answers().contains(&context.answer())
            && LIST.estimate(problem, context).is_ok();
        if has_layers && needs_unrolling(problem)? {
            return Err(UNSUITED.into());
        }
        let walks = exact_walks(problem)?.ok_or(Decline::Revisits)?;
        let (graph, most) = (walks.graph(), walks.lengths().limit() as f64);
        let (nodes, steps) = (graph.len() as f64, graph.steps().items().len() as f64);
        match Search::of(walks, context) {
            Some(Search { cap: ..=1, .. }) => {
                return Ok(Estimate::new(10.0 * steps).with_method("a search of a graph"));
            }
            Some(_) => {
                // Capped counts mostly repeat soon after the walks have spread over the graph.
                let time = |layers: f64| layers.min(most + 1.0) * (3.0 * steps + 20.0);
                let estimate =
                    Estimate::new(time(most + 1.0)).with_method("capped counts on a graph");
                return Ok(estimate.guessed(time(64.0 + 2.0 * nodes.sqrt())));
            }
            None => {}
        }
        let growth = (steps / nodes.max(1.0)).max(1.0).log2();
        let words = if context.modulus().is_some() { 1.0 } else { 1.0 + most * growth / 64.0 };
        let goes_back = matches!(context.answer(), Answer::Visits | Answer::StepUses);
        let (link, passes) = (3.0 + words / 2.0, if goes_back { 4.0 } else { 1.0 });
        if walks.order().is_none() {
            // Counts on a graph that is nearly a ring may grow far less than `growth` suggests.
            return Ok(Estimate::new(passes * most * (steps * link + 60.0))
                .with_memory(16.0 * nodes * words.min(1.0 + words / 64.0))
                .with_method("a graph, step by step"));
        }
        let lengths = match graph.starts() {
            _ if walks.all_fit() && context.answer() != Answer::ByLength => 1.0,
            &[start] => (walks.steps_left(start).count() as f64 / 4.0).max(2.0),
            _ => (most / 4.0).max(2.0),
        };
        Ok(Estimate::new(steps * (10.0 + passes * lengths * link))
            .with_method("a graph in topological order"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let walks = exact_walks(problem)?.ok_or(Decline::Revisits)?;
        let transfer = WalkTransfer::new(Arc::clone(walks), context.answer());
        Ok(match Search::of(walks, context) {
            _ if walks.graph().is_empty() || walks.lengths().is_empty() => Box::new(NoPaths),
            Some(search) => Box::new(search),
            None => Box::new(TransferJob::new(transfer, problem, context)),
        })
    }
}

/// The answers that need no count of all the walks.
struct Search<'w> {
    walks: &'w Walks,
    cap: u64,
}

impl<'w> Search<'w> {
    fn of(walks: &'w Walks, context: &Context<'_>) -> Option<Self> {
        let cap = match context.answer() {
            Answer::Optimum | Answer::Distances | Answer::AnyPath | Answer::Edges => Some(1),
            // With no cycle, counting all the walks takes just one pass.
            Answer::Total => context.cap().filter(|&cap| cap <= 1 || walks.order().is_none()),
            _ => None,
        };
        cap.map(|cap| Self { walks, cap })
    }
}

impl Job<'_> for Search<'_> {
    fn count(&mut self) -> Result<BigUint> {
        Ok(self.walks.graph().count_up_to(self.walks.lengths(), self.cap)?.into())
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        Ok(self.walks.optima.first().map(|&(_, optimum)| optimum))
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        self.walks.optima.iter().try_for_each(|&(end, optimum)| note(end, optimum))
    }

    fn edges(&mut self) -> Result<EdgeList> {
        let (graph, lengths) = (self.walks.graph(), self.walks.lengths());
        if self.walks.all_fit() {
            graph.edges()
        } else {
            graph.unrolled(lengths, usize::MAX)?.edges()
        }
    }

    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        self.walks.graph().any_walk(self.walks.lengths())
    }
}
