//! What the counters named `layered` share.

use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::Context;
use crate::error::Decline;
use crate::feature::{Feature, Features, set_of};
use crate::problem::Problem;
use crate::rules::Form;

pub(super) const NAME: &str = "layered";

pub(super) const UNSUITED: Decline =
    Decline::Moves("other moves or lengths to work on flat arrays");

/// What the stencil on the window's cells takes, if the rules are all words.
pub(super) const FLAT: Features = set_of!(Length, StepRule; Features::CELLS, Features::RULES);

/// Declines a problem that has any rule but words.
pub(super) fn require_words(problem: &Problem<'_>) -> Result<(), Decline> {
    problem.read_forms(|form| matches!(form, Form::Letters(_)))
}

/// About how many states a cell has: by the graph if that is there, and else at a low guess.
pub(super) fn likely_states(problem: &Problem<'_>) -> f64 {
    let states = problem.spec().rules.forms().map(|form| match form {
        Form::InOrder(cells) => 1.0 + cells.len() as f64,
        Form::Visits(cells) => (cells.len().min(6) as f64).exp2(),
        Form::TurnCount(_) | Form::Quotas(_) => 2.0,
        _ => 1.0,
    });
    let known: f64 = states.product();
    match problem.walk_graph.value() {
        Some(walks) => known.max(walks.graph().len() as f64 / problem.window().area()),
        None if problem.has(Feature::Automaton) => 4.0 * known,
        None => known,
    }
}

/// The threshold of a form that needs the graph of the walks. `has_flat_rival` says whether flat
/// arrays could give the answer, if they take the problem.
pub(super) fn graph_threshold(problem: &Problem<'_>, has_flat_rival: bool) -> f64 {
    /// Flat arrays pay for the whole window, and a graph only for what walks can use. That is looked
    /// into only if building the graph is this many times cheaper than the arrays.
    const WORTH_A_LOOK: f64 = 20.0;
    let is_flat = has_flat_rival && problem.has_only(FLAT) && require_words(problem).is_ok();
    graph_cost(problem) * if is_flat { WORTH_A_LOOK } else { likely_states(problem) }
}

/// About the nanoseconds that it takes to carry a value over one step, on walks of so many steps.
pub(super) fn value_cost(
    problem: &Problem<'_>,
    context: &Context<'_>,
    steps: f64,
    moves: f64,
) -> f64 {
    let counting = match modulus_for(problem, context) {
        Some(_) => 0.4,
        None => 2.5 + steps * moves.max(1.0).log2() / 128.0,
    };
    match context.answer() {
        Answer::Optimum | Answer::Distances | Answer::AnyPath => 0.7,
        _ if context.cap() == Some(1) => 0.7,
        Answer::Weights | Answer::WeightsByEnd => 4.0,
        _ if problem.has_any(Features::OBJECTIVES) => 4.0,
        _ => counting,
    }
}

/// The modulus that was asked for, or one that the counts cannot reach, as residues are quicker to add.
pub(super) fn modulus_for(problem: &Problem<'_>, context: &Context<'_>) -> Option<u64> {
    const BITS: u32 = 62;
    context.modulus().or_else(|| {
        let steps = problem.lengths().max()? as f64;
        let bits = (problem.window().area() * (steps + 1.0)).log2()
            + steps * (problem.offsets()?.len().max(1) as f64).log2();
        (bits < f64::from(BITS - 1)).then_some(1 << BITS)
    })
}

/// Whether a best-first search can head for the ends, and so may pass by nearly all that a breadth-first one meets.
pub(super) fn heads_for_ends(problem: &Problem<'_>) -> bool {
    let has_goal = problem.listed_ends().and(problem.plain_offsets()).is_some();
    problem.is_shortest_first() && has_goal && !problem.spec().per_end
}
