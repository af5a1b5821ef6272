//! Settling questions about a large board by looking at a part of it.

use super::best_first::{BestFirst, Price, Record};
use super::{exact_walks, graph_cost, walks};
use crate::error::{ErrorKind, Result};
use crate::feature::Feature;
use crate::graph::Graph;
use crate::limits::{self, Buffer, briefly};
use crate::problem::{Problem, Spec};
use crate::rules::Automata;

/// A window of more cells than this is too large to search whole without a try at something less.
pub(crate) const LARGE: f64 = (1 << 24) as f64;

/// A window of no more cells than this is not worth such a try.
const SMALL: f64 = 4096.0;

/// The most bytes that [`bounded_with_paths`] may take.
const TRIAL_MEMORY: usize = 512 << 20;

/// Shows `judge` larger and larger parts of the graph of the walks, until it gives an answer or the
/// search is at its end. The parts grow towards the ends, and the walks of each are some of the
/// problem's, if lengths and objectives are left aside.
///
/// If the problem is about shortest paths, then the first part holds one. If one walk is enough, a part has
/// just one to each node.
pub(crate) fn search_in_parts<T>(
    problem: &Problem<'_>,
    is_one_enough: bool,
    mut judge: impl FnMut(Graph) -> Result<Option<T>>,
) -> Result<Option<T>> {
    const SOME_STARTS: usize = 256;
    let (price, starts) = match problem.has(Feature::Shortest) {
        true => (Price::Steps, usize::MAX),
        false if problem.has(Feature::Ends) || problem.has_rules() => (Price::Steps, SOME_STARTS),
        false => (Price::Free, SOME_STARTS),
    };
    let record = if is_one_enough { Record::One } else { Record::All };
    let mut automata = Automata::new(&problem.spec().rules)?;
    let mut search = BestFirst::new(problem, &mut automata, price, record, starts)?;
    let (mut ends, mut settled, mut next_look) = (Buffer::new(), 0, 0);
    loop {
        let cost = search.take()?;
        settled += search.taken.len();
        for node in search.taken.iter() {
            if search.expander.ending(node)?.is_some() {
                ends.push(node.number)?;
            }
        }
        search.expand()?;
        if !ends.is_empty() && (cost.is_none() || settled >= next_look) {
            next_look = 2 * settled + 16;
            if let Some(answer) = judge(search.graph_to(ends.iter().copied())?)? {
                return Ok(Some(answer));
            }
        }
        if cost.is_none() {
            return Ok(None);
        }
    }
}

/// Whether a brief search of a large board finds a cycle on the way from a start to an end.
pub(crate) fn has_nearby_cycle(problem: &Problem<'_>) -> Result<bool> {
    if problem.window().area() <= SMALL || !problem.spec().objectives.is_empty() {
        return Ok(false);
    }
    briefly(graph_cost(problem) / 32.0, || {
        let has_cycle =
            |graph: Graph| Ok(graph.steps().topological_order()?.is_none().then_some(()));
        Ok(search_in_parts(problem, false, has_cycle)?.is_some())
    })
}

/// Whether walks use so little of the window that their graph is made in a small part of the `nanoseconds`
/// that a pass would take. If so, the problem then has that graph.
pub(crate) fn reaches_little(problem: &Problem<'_>, nanoseconds: f64) -> Result<bool> {
    if nanoseconds < 1e5 || problem.listed_starts().is_none() {
        return Ok(false);
    }
    let allowance = (nanoseconds / 16.0).min(5e4 + problem.window().area() / 32.0);
    briefly(allowance, || walks(problem).map(|_| true))
}

/// The problem of `spec` under the first of some rising bounds on the length that a path fits,
/// unless the search for one grows too large.
pub(crate) fn bounded_with_paths<'a>(spec: &Spec<'a>) -> Result<Option<Problem<'a>>> {
    let _withheld = limits::reserve(limits::available().saturating_sub(TRIAL_MEMORY) as u128)?;
    let bounds = (4..20).map(|power| spec.lengths.min().saturating_add(1 << power));
    for bound in bounds.take_while(|&bound| bound < spec.lengths.limit()) {
        let trial = Problem::new(Spec { lengths: spec.lengths.and(..=bound), ..spec.clone() });
        match exact_walks(&trial) {
            Ok(Some(walks)) if walks.graph().least_length(walks.lengths())?.is_some() => {
                return Ok(Some(trial));
            }
            Ok(Some(_)) => {}
            Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
            _ => break,
        }
    }
    Ok(None)
}
