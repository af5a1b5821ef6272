//! Folding a problem's constraints into one graph whose walks are its paths.

use std::sync::Arc;

use super::cell_graph::{reachable_cells, unless_missing_cells};
use super::cheapest::{HINDERED, cheapest_walks, may_settle};
use super::revisits::{may_prove_no_revisit, meets_a_revisit, never_revisit};
use crate::counter::Context;
use crate::error::{Decline, Error, ErrorKind, Result};
use crate::feature::{Feature, Features, set_of};
use crate::graph::{Graph, Optima, Walks};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::{Automata, Form, Objective};

impl Problem<'_> {
    /// The query as walks in a graph, with the rules along a path, the objectives and distinct
    /// words folded in. It is built on the first call.
    ///
    /// # Errors
    /// If a limit is reached. It declines families, sets of loops, cycles with turns or tests on passing, and a
    /// self-avoiding query whose graph grows very large. It also declines the best paths, and distinct
    /// words, if some walks may not be paths, since those depend on which are.
    pub fn walks(&self, context: &Context<'_>) -> Result<&Walks> {
        let walks = match context.within_limits(|| walks(self)) {
            Err(Error::Declined(Decline::TOO_MANY_NODES)) => return Err(Decline::Revisits.into()),
            walks => walks?,
        };
        let may_fail = self.has_any(set_of!(PathTest, Trail, Induced))
            || self.has(Feature::SelfAvoiding) && !walks.never_revisit();
        match self.spec().features().first_among(set_of!(DistinctWords; Features::OBJECTIVES)) {
            Some(feature) if may_fail => Err(Decline::Feature(feature).into()),
            _ => Ok(walks),
        }
    }
}

/// See [`Problem::walks`].
pub(crate) fn walks<'p>(problem: &'p Problem<'_>) -> Result<&'p Arc<Walks>> {
    if let Some(feature) = [Feature::Family, Feature::Loops].into_iter().find(|&it| problem.has(it))
    {
        return Err(Decline::Feature(feature).into());
    } else if problem.has(Feature::Cycles) {
        // Other rules may look at how the last step meets the first, which a walk does not remember.
        problem.read_forms(|form| !form.counts_turns() && !matches!(form, Form::Passing(_)))?;
    }
    problem.walk_graph.get_or_make(|| build(problem, true))
}

/// The walks, if they are the query's paths.
pub(crate) fn exact_walks<'p>(problem: &'p Problem<'_>) -> Result<Option<&'p Arc<Walks>>> {
    if problem.has_any(set_of!(PathTest, Cycles, Family, Trail, Induced)) {
        return Ok(None);
    }
    if !problem.has(Feature::SelfAvoiding) {
        return walks(problem).map(Some);
    }
    if !may_prove_no_revisit(problem) || !problem.walk_graph.is_made() && meets_a_revisit(problem)?
    {
        return Ok(None);
    }
    match walks(problem) {
        Ok(walks) => Ok(walks.never_revisit().then_some(walks)),
        Err(Error::Declined(Decline::TOO_MANY_NODES)) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
        Err(error) => Err(error),
    }
}

/// Whether the best walks can only be had with a node for each number of steps. If not, they are
/// made. The problem is not self-avoiding.
pub(crate) fn needs_unrolling(problem: &Problem<'_>) -> Result<bool> {
    if problem.walk_graph.is_made() {
        return Ok(false);
    }
    let find = || match build(problem, false) {
        Err(Error::Declined(Decline::TOO_MANY_NODES)) => Ok(true),
        walks => problem.walk_graph.get_or_make(|| walks).map(|_| false),
    };
    problem.needs_unrolling.get_or_make(find).map(|needs| **needs)
}

fn build(problem: &Problem<'_>, may_unroll: bool) -> Result<Walks> {
    let (spec, self_avoiding) = (problem.spec(), problem.has(Feature::SelfAvoiding));
    let mut rules = Folding::new(problem)?;
    // A search folds in the rules along a path and the first objective, if it can.
    let searched = may_settle(problem).then(|| cheapest_walks(problem, &mut rules.automata));
    let (mut graph, mut first_optima) = match searched {
        Some(Ok((graph, optima))) => (graph, Some(optima)),
        None | Some(Err(Error::Declined(HINDERED | Decline::TOO_COSTLY))) => {
            (useful_cells(problem)?, None)
        }
        Some(Err(error)) => return Err(error),
    };
    let is_searched = first_optima.is_some();
    let mut lengths = problem.lengths_over(graph.len() as u64);
    if problem.has(Feature::Cycles) {
        lengths = lengths.and(3..);
    }
    // For self-avoiding paths the graph is only an attempt at a proof, and not worth much work.
    let most_nodes =
        if self_avoiding { graph.len().saturating_mul(64).max(1 << 16) } else { usize::MAX };
    if problem.has_rules() && !is_searched {
        graph = rules.fold_into(graph, lengths, most_nodes)?;
    } else if self_avoiding || is_searched && lengths.max().is_some() {
        graph = graph.trimmed(lengths.limit(), false)?;
    }

    for objective in &spec.objectives[usize::from(is_searched)..] {
        limits::check()?;
        let optima;
        // A number of steps narrows the lengths, unless it differs from end to end.
        if objective.counts_steps() && !spec.per_end {
            let length = match objective.maximises {
                true => graph.greatest_length(lengths)?,
                false => graph.least_length(lengths)?,
            };
            lengths = length.map_or(Lengths::NONE, Lengths::from);
            graph = graph.trimmed(lengths.limit(), false)?;
            optima = Buffer::collect(length.map(|length| (Default::default(), length.into())))?;
        } else if let Some(best) = rules.optimal_within(&graph, objective, lengths)? {
            (graph, optima) = best;
        } else {
            // With no nodes allowed, unrolling declines at once.
            graph = graph.unrolled(lengths, if may_unroll { most_nodes } else { 0 })?;
            (graph, optima) = rules.optimal(&graph, objective)?;
            lengths = Lengths::ANY;
        }
        first_optima.get_or_insert(optima);
    }

    let never_revisit =
        self_avoiding && !problem.has(Feature::Cycles) && never_revisit(&graph, lengths)?;
    let mut walks = rules.walks(graph, lengths)?;
    if let Some((alphabet, limit)) = spec.alphabet.as_ref().zip(walks.lengths().max())
        && (never_revisit || !self_avoiding)
    {
        let words = walks.graph().of_words(alphabet(), limit)?;
        walks = Walks::new(words.trimmed(limit, false)?, walks.lengths())?;
    }
    walks.never_revisit = never_revisit;
    walks.optima = first_optima.unwrap_or(walks.optima);
    Ok(walks)
}

/// The cells that lie on a walk from a start to an end.
fn useful_cells(problem: &Problem<'_>) -> Result<Graph> {
    let cells = reachable_cells(problem)?.trimmed(problem.lengths().limit(), false)?;
    unless_missing_cells(problem, cells)
}

/// Applies a problem's rules and objectives to graphs. The states of their nodes are its automata's.
struct Folding<'a> {
    automata: Automata<'a>,
    stepper: Stepper<'a>,
    per_end: bool,
    is_closed: bool,
}

impl<'a> Folding<'a> {
    fn new(problem: &Problem<'a>) -> Result<Self> {
        let spec = problem.shared_spec();
        let (automata, stepper) = (Automata::new(&spec.rules)?, Stepper::new(spec));
        Ok(Self { automata, stepper, per_end: spec.per_end, is_closed: spec.is_closed })
    }

    /// The walks over `cells` that keep the rules.
    fn fold_into(&mut self, cells: Graph, lengths: Lengths, most_nodes: usize) -> Result<Graph> {
        let (mut graph, states) = cells.product(lengths.limit(), most_nodes, |from, to| {
            let Some((from, state)) = from else { return self.automata.start(cells.pos(to)) };
            self.automata.step(state, self.stepper.step(cells.pos(from), cells.pos(to))?)
        })?;
        drop(cells);
        graph.retain_ends(|node| self.automata.accepts(states[node]))?;
        graph.states = states;
        graph.trimmed(lengths.limit(), false)
    }

    /// The best walks of any length.
    fn optimal(&mut self, graph: &Graph, objective: &Objective<'_>) -> Result<(Graph, Optima)> {
        let mut costs = Buffer::with_capacity(graph.steps().items().len())?;
        for (from, to) in graph.steps().pairs() {
            tick(8)?;
            let step = self.stepper.step(graph.pos(from), graph.pos(to))?;
            costs.push(self.automata.rank(objective, graph.state(from).unwrap_or(0), step))?;
        }
        let first = |pos| if self.is_closed { 0 } else { objective.first_rank(pos) };
        let (best, mut optima) = graph.optimal(&costs, first, self.per_end)?;
        optima.iter_mut().for_each(|(_, rank)| *rank = objective.ranked(*rank));
        Ok((best, optima))
    }

    /// The same, if those of them that have one of `lengths` are the best of these lengths. Mostly
    /// some have, and that settles it.
    fn optimal_within(
        &mut self,
        graph: &Graph,
        objective: &Objective<'_>,
        lengths: Lengths,
    ) -> Result<Option<(Graph, Optima)>> {
        if self.per_end && lengths != Lengths::ANY {
            return Ok(None);
        }
        let best = match self.optimal(graph, objective) {
            Err(Error::Infinite) if lengths.max().is_some() => return Ok(None),
            best => best?,
        };
        Ok((best.0.is_empty() || best.0.least_length(lengths)?.is_some()).then_some(best))
    }

    /// The walks of `graph`, with the keys of their states.
    fn walks(mut self, mut graph: Graph, lengths: Lengths) -> Result<Walks> {
        for &state in graph.states.iter() {
            let Some(key) = self.automata.key(state)? else { break };
            tick(8)?;
            graph.keys.push(key)?;
        }
        Walks::new(graph, lengths)
    }
}
