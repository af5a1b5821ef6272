//! What a walker must follow: a graph, and the rules that the graph does not hold.

use std::sync::Arc;

use super::bound::{LengthBound, Stride};
use super::optimum::next_optimum;
use super::quotas::Quotas;
use super::required::Required;
use super::schedule::Schedule;
use crate::analysis::{cell_graph, exact_walks};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::{FAR, Graph};
use crate::lengths::Lengths;
use crate::limits::Buffer;
use crate::problem::{Problem, Spec};
use crate::rules::Objective;

/// A problem, made ready for search.
pub(super) struct Space<'a> {
    pub(super) graph: Arc<Graph>,
    /// The nodes on which a path may begin, in order.
    pub(super) starts: Buffer<u32>,
    /// The steps of a path as it is listed: a family's jumps are among them, and a cycle's closing
    /// step is not.
    pub(super) lengths: Lengths,
    jumps: u64,
    pub(super) bound: LengthBound,
    pub(super) self_avoiding: bool,
    pub(super) closed: bool,
    /// For cycles.
    stride: Option<Stride>,
    /// The rules that prune a self-avoiding path well before it breaks them.
    pub(super) required: Option<Required>,
    pub(super) schedule: Option<Schedule>,
    pub(super) quotas: Option<Quotas>,
    /// The other automata, tests and objectives to apply on the way, unless the graph holds them.
    pub(super) rules: Option<Arc<Spec<'a>>>,
    pub(super) held: Features,
    /// The best value of each objective, negated if it is maximised.
    pub(super) optima: Vec<i128>,
}

impl<'a> Space<'a> {
    pub(super) fn new(problem: &Problem<'a>) -> Result<Arc<Self>> {
        let mut space = Arc::new(Self::unbounded(problem)?);
        let objectives = space.objectives().len();
        for _ in 0..objectives {
            let optimum = next_optimum(&space)?;
            let space = Arc::get_mut(&mut space).expect("the search has dropped its walker");
            space.optima.push(optimum.unwrap_or(0));
            if optimum.is_none() {
                space.starts.clear();
            }
        }
        Ok(space)
    }

    /// The space before it is narrowed to the shortest or cheapest paths.
    pub(super) fn unbounded(problem: &Problem<'a>) -> Result<Self> {
        if let Some(walks) = exact_walks(problem)? {
            let least = if walks.all_fit() { 0 } else { walks.lengths().min() };
            return Self::of_walks(walks.shared_graph(), walks.lengths(), least);
        }
        let (graph, closed) = (cell_graph(problem)?, problem.has(Feature::Cycles));
        let (lengths, jumps) = (problem.lengths_over(graph.len() as u64), problem.jumps());
        let lengths = if closed { lengths.and(3..).minus(1) } else { lengths.plus(jumps) };
        let mut space = Self {
            jumps,
            self_avoiding: problem.has(Feature::SelfAvoiding),
            closed,
            stride: closed.then(|| Stride::of(graph)),
            ..Self::of_walks(graph, lengths, 0)?
        };
        let mut held = set_of!(Length, SelfAvoiding, Hamiltonian, Cycles; Features::STEPS);
        if space.self_avoiding && !space.starts.is_empty() {
            held = held.union(space.look_ahead(problem)?);
        }
        if !problem.has_only(held) {
            space.rules = Some(Arc::clone(problem.shared_spec()));
            space.held = held;
        }
        Ok(space)
    }

    /// The space of all the walks in a graph. See [`LengthBound`] for `least`.
    fn of_walks(graph: &Arc<Graph>, lengths: Lengths, least: u64) -> Result<Self> {
        let starts = if lengths.is_empty() { &[] } else { graph.starts() };
        Ok(Self {
            graph: Arc::clone(graph),
            starts: Buffer::collect(starts.iter().copied())?,
            lengths,
            jumps: 0,
            bound: LengthBound::new(graph, least, lengths.limit())?,
            self_avoiding: false,
            closed: false,
            stride: None,
            required: None,
            schedule: None,
            quotas: None,
            rules: None,
            held: Features::default(),
            optima: Vec::new(),
        })
    }

    /// Takes on the rules by which a self-avoiding path can be pruned, and says which they are.
    fn look_ahead(&mut self, problem: &Problem<'_>) -> Result<Features> {
        let graph = &*self.graph;
        let mut held = set_of!(Waypoints, Visiting, Family, Quota);
        self.schedule = Schedule::of(problem, graph, &self.bound)?;
        self.lengths = self.lengths.and(self.schedule.as_ref().map_or(0, Schedule::last)..);
        if self.schedule.is_some() {
            held = held.union(set_of!(AtStep, Directions));
        }
        let covers_all = self.covers_every_cell();
        self.required = Required::of(problem, graph, covers_all, &self.bound)?;
        self.quotas = Quotas::of(problem, graph)?;

        if self.lengths.is_empty()
            || self.required.as_ref().is_some_and(Required::repeats_a_waypoint)
            || self.quotas.as_ref().is_some_and(|quotas| !quotas.are_possible())
        {
            self.starts.clear();
        } else if self.closed {
            // A cycle is listed from its least cell, which comes no later than one that it needs.
            let needed = |node: &u32| self.required.as_ref().is_some_and(|it| it.contains(*node));
            let by_quotas = self.quotas.as_ref().and_then(|quotas| quotas.last_cycle_start);
            let latest =
                graph.nodes().filter(needed).map(|it| graph.pos(it)).chain(by_quotas).min();
            self.starts.retain(|&start| latest.is_none_or(|latest| graph.pos(start) <= latest));
        } else if covers_all && self.starts.len() > 1 {
            // If every step changes colour, a tour cannot begin on the rarer one.
            let colour = |node: u32| graph.pos(node).colour();
            if graph.steps().pairs().all(|(from, to)| colour(from) != colour(to)) {
                let odd: usize = graph.nodes().map(colour).sum();
                let cells = [graph.len() - odd, odd];
                self.starts.retain(|&start| 2 * cells[colour(start)] >= graph.len());
            }
        }
        Ok(held)
    }

    /// No path from `node` finishes in fewer steps, if it began on `first` and has `met` so many
    /// waypoints.
    #[inline]
    pub(super) fn steps_left(&self, node: u32, met: Option<u32>, first: Pos) -> u64 {
        let (mut last, mut steps) = (node, self.bound.to_end(node));
        if let Some((required, met)) = self.required.as_ref().zip(met)
            && let Some(&waypoint) = required.waypoints[met as usize..].last()
        {
            (last, steps) = (waypoint, steps.max(required.steps_left(node, met)));
        }
        steps + self.steps_home(self.graph.pos(last), first).saturating_sub(1)
    }

    /// No cycle gets from `pos` back to its `first` cell in fewer steps. It is 0 for a path.
    #[inline]
    pub(super) fn steps_home(&self, pos: Pos, first: Pos) -> u64 {
        self.stride.as_ref().map_or(0, |stride| stride.fewest_steps(pos, first))
    }

    /// The length of a path that is listed with so many steps.
    pub(super) fn counted_steps(&self, listed: u64) -> u64 {
        listed + u64::from(self.closed) - self.jumps
    }

    fn covers_every_cell(&self) -> bool {
        self.lengths.min().saturating_add(1) >= self.graph.len() as u64
    }

    /// Whether the graph, the lengths and self-avoidance say everything.
    pub(super) fn is_plain(&self) -> bool {
        let covers_all = self.covers_every_cell();
        let names_cells = |required: &Required| !covers_all || !required.waypoints.is_empty();
        self.rules.is_none()
            && self.schedule.is_none()
            && self.quotas.is_none()
            && !self.required.as_ref().is_some_and(names_cells)
    }

    /// Whether a test sees the path so far.
    pub(super) fn tests_paths(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| !rules.path_tests.is_empty())
    }

    /// Whether words are wanted, and two paths may spell the same one.
    pub(super) fn repeats_words(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.alphabet.is_some())
    }

    pub(super) fn objectives(&self) -> &[Objective<'a>] {
        self.rules.as_ref().map_or(&[], |rules| &rules.objectives)
    }
}

/// The node on each of `cells` in a graph that has at most one on a cell, or [`FAR`].
pub(super) fn nodes_on(graph: &Graph, cells: &[Pos]) -> Result<Buffer<u32>> {
    let mut sorted = Buffer::collect(cells.iter().copied().zip(0usize..))?;
    sorted.sort_unstable();
    let mut nodes = Buffer::filled(cells.len(), FAR)?;
    for node in graph.nodes().take_while(|_| !cells.is_empty()) {
        let pos = graph.pos(node);
        let onward = &sorted[sorted.partition_point(|cell| cell.0 < pos)..];
        onward.iter().take_while(|cell| cell.0 == pos).for_each(|cell| nodes[cell.1] = node);
    }
    Ok(nodes)
}

/// The places of the bits that are set.
#[inline]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        lowest
    })
}
