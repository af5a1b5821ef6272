//! Self-avoiding paths, cycles, families and sets of loops, by a solver that learns clauses.

mod bounds;
mod encoding;
mod faces;
mod forms;
mod formula;
mod fragments;
mod job;
mod legs;
mod network;
mod ordered;
mod passes;
mod schedule;
mod solutions;
mod store;
mod taut;
mod theory;

use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::problem::Problem;
use forms::Forms;

pub(crate) const COUNTERS: &[&dyn Counter] = &[&Clauses];

struct Clauses;

impl Counter for Clauses {
    fn name(&self) -> &str {
        "clauses"
    }

    fn takes(&self) -> Features {
        set_of!(Length, Loops; Features::STEPS, Features::DISJOINT, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[Total, ByLength, ByEnd, Visits, StepUses, Edges, Optimum, Weights, Paths, Numbered, Samples, AnyPath]
    }

    fn estimate(&self, problem: &Problem<'_>, _context: &Context<'_>) -> Result<Estimate> {
        Forms::of(problem)?;
        let setup = 30.0 * graph_cost(problem);
        Ok(Estimate::new(1e15).with_method("a solver that learns clauses").guessed(setup))
    }

    fn start<'p, 'a>(&'p self, problem: &'p Problem<'a>, context: &'p Context<'_>) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(job::Learning::new(problem, context)?))
    }
}
