//! Folding a problem's constraints into one graph whose walks are its paths.

use std::sync::Arc;

use super::cell_graph::{reachable_cells, unless_missing_cells};
use super::cheapest::cheapest_walks;
use crate::counter::Context;
use crate::error::{Decline, Error, ErrorKind, Result};
use crate::feature::{Feature, Features, set_of};
use crate::graph::{Goal, Graph, GraphAutomaton, Optimal, Walks};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, Interner, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::{Automata, Objective};

impl Problem<'_> {
    /// The query as walks in a graph, with the rules along a path, the objectives and distinct
    /// words folded in. It is built on the first call.
    ///
    /// # Errors
    /// If a limit is reached. It declines families, cycles with turns or tests on passing, and a
    /// self-avoiding query whose graph grows very large. It also declines the best paths, and distinct
    /// words, if some walks may not be paths, since those depend on which are.
    pub fn walks(&self, context: &Context<'_>) -> Result<&Walks> {
        let walks = match context.within_limits(|| walks(self)) {
            Err(Error::Declined(Decline::TOO_MANY_NODES)) => return Err(Decline::Revisits.into()),
            walks => walks?,
        };
        let may_fail = self.has(Feature::PathTest)
            || self.has(Feature::SelfAvoiding) && !walks.never_revisit();
        match self.spec().features().first_among(set_of!(DistinctWords; Features::OBJECTIVES)) {
            Some(feature) if may_fail => Err(Decline::Feature(feature).into()),
            _ => Ok(walks),
        }
    }
}

/// See [`Problem::walks`].
pub(crate) fn walks<'p>(problem: &'p Problem<'_>) -> Result<&'p Arc<Walks>> {
    let is_closed = problem.has(Feature::Cycles);
    let unfit = if is_closed { set_of!(Turns, PassTest) } else { set_of!(Family) };
    match problem.spec().features().first_among(unfit) {
        Some(feature) => Err(Decline::Feature(feature).into()),
        None => problem.walk_graph.get_or_make(|| build(problem, true)),
    }
}

/// The walks, if they are the query's paths.
pub(crate) fn exact_walks<'p>(problem: &'p Problem<'_>) -> Result<Option<&'p Arc<Walks>>> {
    if problem.has_any(set_of!(PathTest, Cycles, Family)) {
        return Ok(None);
    }
    if !problem.has(Feature::SelfAvoiding) {
        return walks(problem).map(Some);
    }
    if !may_prove_no_revisit(problem) {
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
    match build(problem, false) {
        Err(Error::Declined(Decline::TOO_MANY_NODES)) => Ok(true),
        walks => problem.walk_graph.get_or_make(|| walks).map(|_| false),
    }
}

/// The graph of the walks that keep the rules, best or not, with a cost for every objective.
pub(crate) fn priced_graph(problem: &Problem<'_>) -> Result<Graph> {
    let (limit, priced) = (problem.lengths().limit(), problem.spec().objectives.iter().collect());
    with_rules(problem, &useful_cells(problem)?, priced, limit, usize::MAX)?.trimmed(limit, false)
}

/// Whether anything could keep a walk from stepping straight back.
fn may_prove_no_revisit(problem: &Problem<'_>) -> bool {
    let has_two_way_moves = problem.has_symmetric_offsets() && !problem.has(Feature::StepRule);
    !has_two_way_moves
        || !problem.has(Feature::Hamiltonian)
            && (problem.has_any(set_of!(Word, Pattern, Automaton, Shortest, Cheapest))
                || problem.has(Feature::Length)
                    && problem.visiting().len() <= 1
                    && !problem.has_any(set_of!(Quota, Longest, Highest)))
}

fn build(problem: &Problem<'_>, may_unroll: bool) -> Result<Walks> {
    let (spec, self_avoiding) = (problem.spec(), problem.has(Feature::SelfAvoiding));
    // A search folds in the rules along a path and the first objective, if it can.
    let (mut graph, mut first_optima) = match cheapest_walks(problem)? {
        Some(Optimal { graph, optima, .. }) => (graph, Some(optima)),
        None => (useful_cells(problem)?, None),
    };
    let is_searched = first_optima.is_some();
    let objectives = &spec.objectives[usize::from(is_searched)..];
    let mut lengths = problem.lengths_over(graph.len() as u64);
    if problem.has(Feature::Cycles) {
        lengths = lengths.and(3..);
    }
    // For self-avoiding paths the graph is only an attempt at a proof, and not worth much work.
    let most_nodes =
        if self_avoiding { graph.len().saturating_mul(64).max(1 << 16) } else { usize::MAX };

    // A number of steps narrows the lengths, unless it differs from end to end.
    let is_priced = |objective: &&Objective<'_>| spec.per_end || !objective.counts_steps();
    let priced: Vec<_> = objectives.iter().filter(is_priced).collect();
    let has_rules = problem.has_rules() && !is_searched;
    if has_rules || !priced.is_empty() {
        graph = with_rules(problem, &graph, priced, lengths.limit(), most_nodes)?;
    }
    if self_avoiding || has_rules || is_searched && lengths.max().is_some() {
        graph = graph.trimmed(lengths.limit(), false)?;
    }

    for objective in objectives {
        limits::check()?;
        let optima;
        if is_priced(&objective) {
            let goal = Goal { maximises: objective.maximises, per_end: spec.per_end };
            // With no nodes allowed, unrolling declines at once.
            Optimal { graph, lengths, optima } =
                graph.optimal(goal, lengths, if may_unroll { most_nodes } else { 0 })?;
        } else {
            let length = match objective.maximises {
                true => graph.greatest_length(lengths)?,
                false => graph.least_length(lengths)?,
            };
            lengths = length.map_or(Lengths::NONE, Lengths::from);
            graph = graph.trimmed(lengths.limit(), false)?;
            optima = Buffer::collect(length.map(|length| (Default::default(), length.into())))?;
        }
        first_optima.get_or_insert(optima);
    }

    let never_revisit =
        self_avoiding && !problem.has(Feature::Cycles) && never_revisit(&graph, lengths)?;
    let mut walks = Walks::new(graph, lengths)?;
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

/// The walks of `graph` that keep the rules along a path, with a cost for each `priced` objective.
fn with_rules<'a>(
    problem: &Problem<'a>,
    graph: &Graph,
    priced: Vec<&Objective<'a>>,
    limit: u64,
    most_nodes: usize,
) -> Result<Graph> {
    let automata = Automata::new(&problem.spec().rules)?;
    let stepper = Stepper::new(problem.shared_spec());
    graph.product(&mut RulesOnGraph { graph, automata, stepper, priced }, limit, most_nodes)
}

/// Shows the steps of a walk to the automata.
struct RulesOnGraph<'g, 'a> {
    graph: &'g Graph,
    automata: Automata<'a>,
    stepper: Stepper<'a>,
    priced: Vec<&'g Objective<'a>>,
}

impl GraphAutomaton for RulesOnGraph<'_, '_> {
    fn costs(&self) -> usize {
        self.priced.len()
    }

    fn start(&mut self, node: u32) -> Result<Option<u32>> {
        self.automata.start(self.graph.pos(node))
    }

    fn step(
        &mut self,
        state: u32,
        from: u32,
        step: usize,
        costs: &mut Vec<u64>,
    ) -> Result<Option<u32>> {
        let to = self.graph.steps().target(step);
        let step = self.stepper.step(self.graph.pos(from), self.graph.pos(to))?;
        let next = self.automata.step(state, step)?;
        let priced = self.priced.iter().take_while(|_| next.is_some());
        costs.extend(priced.map(|objective| self.automata.cost(objective, state, step)));
        Ok(next)
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        self.automata.accepts(state)
    }

    fn key(&mut self, state: u32, _: u32) -> Result<Option<u32>> {
        self.automata.key(state)
    }
}

/// Whether no walk can be on a cell twice: it is too short, or the steps between cells have no cycle.
fn never_revisit(graph: &Graph, lengths: Lengths) -> Result<bool> {
    let mut cells = Interner::new();
    let mut cell_of = Buffer::with_capacity(graph.len())?;
    for node in graph.nodes() {
        tick(4)?;
        cell_of.push(cells.intern(graph.pos(node))?.0)?;
    }
    let cell = |node: u32| cell_of[node as usize];
    if lengths.limit() <= 1 {
        return Ok(graph.steps().pairs().all(|(from, to)| cell(from) != cell(to)));
    }
    let between_cells = crate::graph::Csr::grouped(cells.keys().len(), || {
        graph.steps().pairs().map(|(from, to)| (cell(from), cell(to)))
    })?;
    Ok(between_cells.topological_order()?.is_some())
}
