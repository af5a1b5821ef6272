//! What the counters named `layered` share.

use crate::analysis::graph_cost;
use crate::error::Decline;
use crate::feature::{Features, set_of};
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

/// About how many states a cell has at least.
pub(super) fn likely_states(problem: &Problem<'_>) -> f64 {
    let more = problem.spec().rules.forms().map(|form| match form {
        Form::InOrder(cells) => cells.len(),
        other => usize::from(matches!(other, Form::TurnCount(_))),
    });
    1.0 + more.sum::<usize>() as f64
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
