//! The DP in one pass over flat arrays, and on the graph of any walks.

use super::{NAME, UNSUITED, graph_threshold};
use crate::analysis::{cell_order, exact_walks, graph_cost, reaches_little};
use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::problem::Problem;
use crate::walks::{
    BreadthFirst, PartialSearch, StateSweep, Stenciled, StepwiseBest, Sweep, Wavefront,
    estimate_in_order, estimate_on_graph, solve_in_order, solve_on_graph,
};

/// The forms that the DP takes. `PartialSearch` builds a part of the graph, and `Graph` all of it. The
/// others use flat arrays, but give way to the graph if walks reach little of the window.
pub(crate) enum Layered {
    Wavefront,
    Sweep,
    StateSweep,
    Ordered,
    BreadthFirst,
    PartialSearch,
    Graph,
}

impl Engine for Layered {
    fn name(&self) -> &str {
        NAME
    }

    fn features(&self) -> Features {
        match self {
            Self::Wavefront => Wavefront::FEATURES,
            Self::Sweep => Sweep::FEATURES,
            Self::StateSweep => StateSweep::FEATURES,
            Self::Ordered => set_of!(StepRule; Features::CELLS),
            Self::BreadthFirst => BreadthFirst::FEATURES,
            Self::PartialSearch => PartialSearch::FEATURES,
            Self::Graph => set_of!(SelfAvoiding, Hamiltonian; Features::WALKS),
        }
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        match self {
            Self::Wavefront | Self::BreadthFirst => &[Total],
            Self::Sweep => &[Total, ByLength, ByEnd, Visits],
            Self::StateSweep => &[Total, ByLength, ByEnd, ByState, Optimum, OptimaByEnd],
            Self::Ordered => &[Total, ByEnd],
            Self::PartialSearch => &[Total, AnyPath, Optimum],
            Self::Graph => &[
                Total,
                ByLength,
                ByEnd,
                Visits,
                Numbered,
                Samples,
                Weights,
                WeightsByEnd,
                AnyPath,
                Optimum,
                OptimaByEnd,
                ByState,
                StepUses,
            ],
        }
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        match self {
            Self::Sweep if Wavefront::of(problem).is_some() => problem.window().area(),
            Self::Ordered if problem.cell_order.is_made() => 0.0,
            Self::Ordered => graph_cost(problem) / 4.0,
            Self::Graph if problem.walk_graph.is_made() => 0.0,
            Self::Graph if problem.has_only(Stenciled::FEATURES) && context.cap().is_none() => {
                graph_threshold(problem, true)
            }
            Self::Graph if !problem.has(Feature::SelfAvoiding) => graph_threshold(problem, false),
            _ => 0.0,
        }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let answer = context.answer();
        Ok(match self {
            Self::Wavefront => Wavefront::of(problem).ok_or(UNSUITED)?.estimate(context.modulus()),
            Self::Sweep => Sweep::of(problem, answer).ok_or(UNSUITED)?.estimate(context),
            Self::StateSweep => StateSweep::of(problem, answer).ok_or(UNSUITED)?.estimate(),
            Self::Ordered => estimate_in_order(cell_order(problem)?.ok_or(UNSUITED)?),
            Self::BreadthFirst => BreadthFirst::of(problem).ok_or(UNSUITED)?.estimate(),
            Self::PartialSearch => PartialSearch::of(problem, context).ok_or(UNSUITED)?.estimate(),
            Self::Graph => match StepwiseBest::of(problem, context)? {
                Some(best) => best.estimate(context)?,
                None => estimate_on_graph(exact_walks(problem)?.ok_or(Decline::Revisits)?, context),
            },
        })
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        let answer = context.answer();
        let on_graph = || solve_on_graph(exact_walks(problem)?.ok_or(Decline::Revisits)?, context);
        match self {
            // These pay for the whole window, however little of it the walks reach.
            Self::Sweep | Self::StateSweep | Self::BreadthFirst if reaches_little(problem)? => {
                on_graph()
            }
            Self::Wavefront => {
                Wavefront::of(problem).ok_or(UNSUITED)?.total(context).map(Solution::Count)
            }
            Self::Sweep => Sweep::of(problem, answer).ok_or(UNSUITED)?.solve(context),
            Self::StateSweep => StateSweep::of(problem, answer).ok_or(UNSUITED)?.solve(context),
            Self::Ordered => {
                solve_in_order(problem, cell_order(problem)?.ok_or(UNSUITED)?, context)
            }
            Self::BreadthFirst => {
                BreadthFirst::of(problem).ok_or(UNSUITED)?.total(context).map(Solution::Count)
            }
            Self::PartialSearch => {
                PartialSearch::of(problem, context).ok_or(UNSUITED)?.solve(context)
            }
            Self::Graph => StepwiseBest::of(problem, context)?
                .map_or_else(on_graph, |best| best.solve(context)),
        }
    }
}
