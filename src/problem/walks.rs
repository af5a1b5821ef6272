//! One graph whose walks are the query's paths.

use std::sync::Arc;

use super::{Automata, Context, Graph, Lengths, Objective, Problem};
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::limits::{Budget, Buffer, Interner};

/// A graph and a range of lengths. The walks of those lengths, from a start of the graph to an end,
/// match the query's paths one to one.
///
/// Every constraint is folded in but for self-avoidance, cycles and tests on the path so far. A
/// self-avoiding query is answered by these walks only if [`never_revisit`](Self::never_revisit).
///
/// A counter may check those three itself as it searches the walks, unless the query is also for
/// the shortest or cheapest paths. Only the best walks are here, and they may all fail the check.
#[derive(Debug)]
pub struct Walks {
    graph: Arc<Graph>,
    lengths: Lengths,
    /// A topological order, if there is one and every walk has an allowed length.
    order: Option<Buffer<u32>>,
    never_revisit: bool,
}

impl Walks {
    /// The graph. For distinct words, only the values of its nodes' cells have a meaning.
    #[must_use]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The numbers of steps. They have no maximum just when there are infinitely many walks.
    #[must_use]
    pub fn lengths(&self) -> Lengths {
        self.lengths
    }

    /// Whether the query is self-avoiding, and it is proven that none of the walks repeats a cell.
    #[must_use]
    pub fn never_revisit(&self) -> bool {
        self.never_revisit
    }

    pub(crate) fn shared_graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The nodes in an order in which every step leads forward, if lengths need not be tracked.
    pub(crate) fn order(&self) -> Option<&[u32]> {
        self.order.as_deref()
    }

    /// Narrows `lengths` to those that walks in `graph` can have.
    fn new(graph: Graph, lengths: Lengths, never_revisit: bool, budget: &Budget) -> Result<Self> {
        let graph = Arc::new(graph);
        let Some(order) = graph.steps().topological_order(budget)? else {
            return Ok(Self { graph, lengths, order: None, never_revisit });
        };
        // The fewest and the most steps from each node to an end.
        let mut spans = Buffer::filled(graph.len(), (u32::MAX, 0u32), budget)?;
        let widen = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        let mut pace = budget.pace();
        for &node in order.iter().rev() {
            pace.tick(1 + graph.successors(node).len())?;
            let onward = graph
                .successors(node)
                .iter()
                .map(|&to| spans[to as usize])
                .map(|(few, many)| (few + 1, many + 1));
            spans[node as usize] =
                onward.chain(graph.is_end(node).then_some((0, 0))).fold((u32::MAX, 0), widen);
        }
        let (fewest, most) = graph
            .starts()
            .iter()
            .map(|&start| spans[start as usize])
            .reduce(widen)
            .unwrap_or((0, 0));
        let all_fit = lengths.contains(fewest.into()) && lengths.contains(most.into());
        let lengths = lengths.and(u64::from(fewest)..=u64::from(most));
        Ok(Self { graph, lengths, order: all_fit.then_some(order), never_revisit })
    }
}

impl Problem<'_> {
    /// The query as walks in a graph, with waypoints, words, patterns, automata, shortest, cheapest
    /// and distinct words folded in. It is built on the first call.
    ///
    /// # Errors
    /// If a limit is reached. For a self-avoiding query it declines if the graph grows very large.
    pub fn walks(&self, context: &Context<'_>) -> Result<&Walks> {
        self.shared_walks(context.budget()).map(|walks| &**walks)
    }

    /// The walks, if they are the query's paths.
    pub(crate) fn exact_walks(&self, budget: &Budget) -> Result<Option<&Arc<Walks>>> {
        if self.has_any(&[Feature::PathTest, Feature::Cycles]) {
            return Ok(None);
        }
        if !self.has(Feature::SelfAvoiding) {
            return self.shared_walks(budget).map(Some);
        }
        if !self.may_prove_no_revisit() {
            return Ok(None);
        }
        match self.shared_walks(budget) {
            Ok(walks) => Ok(walks.never_revisit.then_some(walks)),
            Err(Error::Declined(_) | Error::Memory { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Whether anything could keep a walk from stepping straight back.
    fn may_prove_no_revisit(&self) -> bool {
        use Feature::{Automaton, Cheapest, Length, Pattern, Shortest, StepRule, Word};
        !self.has_symmetric_offsets()
            || self.has_any(&[Word, Pattern, Automaton, Shortest, Cheapest, StepRule])
            || self.has(Length) && !self.has(Feature::Visiting)
    }

    fn shared_walks(&self, budget: &Budget) -> Result<&Arc<Walks>> {
        self.walks
            .get_or_init(|| self.build_walks(budget).map(Arc::new))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn build_walks(&self, budget: &Budget) -> Result<Walks> {
        let self_avoiding = self.has(Feature::SelfAvoiding);
        let cells = self.reachable_cells(budget)?.trimmed(self.lengths().limit(), false, budget)?;
        let mut graph = self.unless_missing_cells(cells, budget)?;
        let mut lengths = self.lengths_over(graph.len());
        // For self-avoiding paths the graph is only an attempt at a proof, and not worth much work.
        let mut most_nodes = usize::MAX;
        if self_avoiding {
            lengths = lengths.and(..graph.len() as u64);
            most_nodes = graph.len().saturating_mul(64).max(1 << 18);
        }

        let automata = Automata::of(&self.spec, budget)?;
        let has_changed = self_avoiding || automata.is_some() || !self.spec.objectives.is_empty();
        if let Some(automata) = automata {
            graph = graph.product(automata, lengths.limit(), most_nodes, budget)?;
        }
        let mut costs = 0;
        for objective in &self.spec.objectives {
            if let Objective::Steps = objective {
                lengths = graph.least_length(lengths, budget)?.map_or(Lengths::NONE, Lengths::from);
            } else {
                (graph, lengths) = graph.cheapest(costs, lengths, most_nodes, budget)?;
                costs += 1;
            }
        }
        if has_changed {
            graph = graph.trimmed(lengths.limit(), false, budget)?;
        }

        let never_revisit = self_avoiding && never_revisit(&graph, lengths, budget)?;
        let walks = Walks::new(graph, lengths, never_revisit, budget)?;
        match (&self.spec.alphabet, walks.lengths.max()) {
            (Some(alphabet), Some(limit)) if never_revisit || !self_avoiding => {
                let words = walks.graph.of_words(alphabet(budget), limit, budget)?;
                Walks::new(
                    words.trimmed(limit, false, budget)?,
                    walks.lengths,
                    never_revisit,
                    budget,
                )
            }
            _ => Ok(walks),
        }
    }
}

/// Whether no walk can be on a cell twice: it is too short, or the steps between cells have no cycle.
fn never_revisit(graph: &Graph, lengths: Lengths, budget: &Budget) -> Result<bool> {
    let mut cells = Interner::new(budget);
    let (mut cell_of, mut pace) = (Buffer::with_capacity(graph.len(), budget)?, budget.pace());
    for node in graph.nodes() {
        pace.tick(4)?;
        cell_of.push(cells.intern(graph.pos(node))?.0)?;
    }
    let cell = |node: u32| cell_of[node as usize];
    if lengths.limit() <= 1 {
        return Ok(graph.steps().pairs().all(|(from, to)| cell(from) != cell(to)));
    }
    let between_cells = graph.steps().reversed_onto(cells.keys().len(), cell, budget)?;
    Ok(between_cells.topological_order(budget)?.is_some())
}
