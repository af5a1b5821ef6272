//! What a walker must follow: a graph, and the rules that the graph does not hold.

use std::sync::Arc;

use super::horizon::Horizon;
use super::walker::Walker;
use crate::error::Result;
use crate::feature::Feature;
use crate::limits::Budget;
use crate::problem::{Graph, Lengths, Objective, Problem, Spec};

/// A problem, made ready for walking.
pub(crate) struct Course<'a> {
    pub(super) graph: Arc<Graph>,
    /// The steps of a path as it is listed: a cycle's closing step is not among them.
    pub(super) lengths: Lengths,
    pub(super) horizon: Horizon,
    pub(super) self_avoiding: bool,
    pub(super) closed: bool,
    /// The automata, tests and objectives to apply on the way, unless the graph holds them.
    pub(super) rules: Option<Spec<'a>>,
    /// The least value of each objective.
    pub(super) optima: Vec<u128>,
}

impl<'a> Course<'a> {
    pub(crate) fn new(problem: &Problem<'a>, budget: &Budget) -> Result<Arc<Self>> {
        let mut course = Arc::new(Self::unbounded(problem, budget)?);
        let objectives = course.objectives().len();
        for _ in 0..objectives {
            let optimum = next_optimum(&course, budget)?;
            let course = Arc::get_mut(&mut course).expect("the search has dropped its walker");
            course.optima.push(optimum.unwrap_or(0));
            if optimum.is_none() {
                course.lengths = Lengths::NONE;
            }
        }
        Ok(course)
    }

    /// The course before it is narrowed to the shortest or cheapest paths.
    pub(super) fn unbounded(problem: &Problem<'a>, budget: &Budget) -> Result<Self> {
        use Feature::{
            Automaton, Cheapest, DistinctWords, PathTest, Pattern, Shortest, Visiting, Waypoints,
            Word,
        };
        if let Some(walks) = problem.exact_walks(budget)? {
            let (graph, lengths) = (Arc::clone(walks.shared_graph()), walks.lengths());
            let least = if walks.order().is_some() { 0 } else { lengths.min() };
            let horizon = Horizon::new(&graph, least, lengths.limit(), budget)?;
            return Ok(Self {
                graph,
                lengths,
                horizon,
                self_avoiding: false,
                closed: false,
                rules: None,
                optima: Vec::new(),
            });
        }
        let graph = Arc::clone(problem.cell_graph(budget)?);
        let (self_avoiding, closed) =
            (problem.has(Feature::SelfAvoiding), problem.has(Feature::Cycles));
        let mut lengths = problem.lengths_over(graph.len());
        if closed {
            lengths = lengths.and(3..).cells_to_steps();
        }
        if self_avoiding {
            lengths = lengths.and(..graph.len() as u64);
        }
        let has_rules = problem.has_any(&[
            Waypoints,
            Visiting,
            Word,
            Pattern,
            Automaton,
            PathTest,
            Shortest,
            Cheapest,
            DistinctWords,
        ]);
        let horizon = Horizon::new(&graph, 0, lengths.limit(), budget)?;
        let rules = has_rules.then(|| problem.spec().clone());
        Ok(Self { graph, lengths, horizon, self_avoiding, closed, rules, optima: Vec::new() })
    }

    /// The nodes on which a path may begin, in order.
    pub(super) fn starts(&self) -> &[u32] {
        let starts = self.graph.starts();
        let is_tour = self.closed && self.lengths.min() + 1 >= self.graph.len() as u64;
        if self.lengths.is_empty() {
            return &[];
        }
        // A tour holds every cell, so it is listed from the very first.
        if is_tour { &starts[..1] } else { starts }
    }

    /// Whether the graph, the lengths and self-avoidance say everything.
    pub(super) fn is_plain(&self) -> bool {
        self.rules.is_none()
    }

    /// Whether words are wanted, and two paths may spell the same one.
    pub(super) fn repeats_words(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.alphabet.is_some())
    }

    pub(super) fn objectives(&self) -> &[Objective] {
        self.rules.as_ref().map_or(&[], |rules| &rules.objectives)
    }
}

/// The least value of the first objective that has none yet, or `None` if there is no path.
///
/// It searches under a bound that widens until a path is found (Korf's iterative deepening), and
/// tightens with each path that is.
fn next_optimum(course: &Arc<Course<'_>>, budget: &Budget) -> Result<Option<u128>> {
    let objective = course.objectives()[course.optima.len()];
    // A bound on steps rises to the least value that was refused, so the first path found is optimal.
    // Costs may rise in tiny amounts, so their bound grows by a quarter at the least.
    let is_tight = objective == Objective::Steps;
    let mut bound = 0;
    loop {
        let (mut walker, mut best) = (Walker::new(course, budget)?, None);
        walker.referee().add_bound(objective, bound);
        while best.is_none_or(|best| best > 0 && !is_tight) && walker.advance()? {
            best = Some(walker.referee().demand_better());
        }
        match walker.referee().least_excess() {
            Some(excess) if best.is_none() => {
                bound = if is_tight { excess } else { excess.max(bound + bound / 4) }
            }
            _ => return Ok(best),
        }
    }
}
