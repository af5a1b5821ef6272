//! The DP step by step, on vectors.

use std::sync::Arc;

use super::{NAME, UNSUITED, graph_threshold};
use crate::analysis::walks;
use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Feature, Features};
use crate::problem::Problem;
use crate::walks::Stenciled;

/// What the stencil's entries stand for: the window's cells, or the nodes of a graph.
pub(crate) enum StencilForm {
    Plain,
    OnGraph,
}

impl StencilForm {
    fn plan<'p, 'a>(
        &self,
        problem: &'p Problem<'a>,
        context: &Context<'_>,
    ) -> Result<Stenciled<'p, 'a>> {
        match self {
            Self::Plain => Ok(Stenciled::plain(problem).ok_or(UNSUITED)?),
            Self::OnGraph => Stenciled::on_graph(problem, context),
        }
    }
}

impl Engine for StencilForm {
    fn name(&self) -> &str {
        NAME
    }

    fn features(&self) -> Features {
        match self {
            Self::Plain => Stenciled::FEATURES,
            Self::OnGraph => Stenciled::GRAPH_FEATURES,
        }
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        match self {
            Self::Plain => &[Total, ByLength, ByEnd, Visits],
            Self::OnGraph => {
                &[Total, ByLength, ByEnd, Visits, ByState, StepUses, Weights, WeightsByEnd]
            }
        }
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        let has_rival = problem.has_only(Stenciled::FEATURES)
            && problem.lengths().max().is_some()
            && Self::Plain.answers().contains(&context.answer());
        match self {
            Self::Plain => 0.0,
            Self::OnGraph if problem.walk_graph.is_made() && !problem.has(Feature::Word) => 0.0,
            Self::OnGraph => graph_threshold(problem, has_rival),
        }
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if context.weights.are_on_heap {
            return Err(crate::error::Decline::Answer(context.answer()).into());
        }
        self.plan(problem, context)?.estimate(context)
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        match context.answer() {
            Answer::Weights | Answer::WeightsByEnd => {
                Ok(Solution::Walks(Arc::clone(walks(problem)?)))
            }
            _ => self.plan(problem, context)?.solve(context),
        }
    }
}
