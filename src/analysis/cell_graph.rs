//! The graph of the cells that paths can use, found by spreading from the starts.

use std::sync::Arc;

use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::geometry::{Offset, Pos, Step};
use crate::graph::{Builder, FAR, Graph};
use crate::limits::{self, Buffer};
use crate::problem::{CellIndex, CellSet, Problem, Stepper};
use crate::rules::Form;

/// The least that a node and its steps take, with the work of trimming them.
const BYTES_PER_NODE: f64 = 64.0;

/// One node for each cell that lies on a walk from a start to an end, within the longest length.
///
/// For self-avoiding paths it leaves out dead ends too, and what is too far from the waypoints. It
/// is empty if that leaves out a cell which every path must visit. For a family, the end of each
/// pair has one step, the jump to the start of the next, and no other step enters that.
pub(crate) fn cell_graph<'p>(problem: &'p Problem<'_>) -> Result<&'p Arc<Graph>> {
    problem.cell_graph.get_or_make(|| {
        let mut graph = reachable_cells(problem)?.trimmed(limit(problem), true)?;
        if problem.has(Feature::SelfAvoiding) {
            for form in problem.spec().rules.forms() {
                if let Form::InOrder(stops) = form {
                    graph = graph.through(stops, limit(problem))?;
                }
            }
            graph = graph.without_dead_ends(problem.has(Feature::Cycles))?;
        }
        unless_missing_cells(problem, graph)
    })
}

/// About how long it takes to build a graph of the cells, in nanoseconds, if most are reached.
pub(crate) fn graph_cost(problem: &Problem<'_>) -> f64 {
    2000.0 + band_area(problem) * (40.0 + 15.0 * likely_moves(problem))
}

/// About how many moves leave a cell.
pub(crate) fn likely_moves(problem: &Problem<'_>) -> f64 {
    match (problem.offsets(), problem.spec().slides(), problem.walk_graph.value()) {
        (Some(offsets), ..) => offsets.len() as f64,
        (.., Some(walks)) => walks.graph().degree() as f64,
        (_, Some(slides), _) => {
            let length = 1.0 + problem.window().area().sqrt() / 2.0;
            slides.len() as f64 * if problem.has(Feature::Walls) { length.min(8.0) } else { length }
        }
        _ => 6.0,
    }
}

/// About the number of cells that are in both the window and the band.
fn band_area(problem: &Problem<'_>) -> f64 {
    let (band, window) = (problem.band(), problem.window());
    let diagonals = (band.end() - band.start() + 1) as f64;
    window.area().min(diagonals * window.height().min(window.width()) as f64)
}

/// The most steps that a path takes in the graph, jumps included.
fn limit(problem: &Problem<'_>) -> u64 {
    problem.lengths().plus(problem.jumps()).limit()
}

/// The graph of the cells that can be reached from a start, whether or not they lead to an end.
pub(crate) fn reachable_cells(problem: &Problem<'_>) -> Result<Graph> {
    let (spec, pairs) = (problem.spec(), problem.pairs());
    let outermost = pairs.first().zip(pairs.last());
    let outermost = outermost.map(|(first, last)| [first.0, last.1].map(CellSet::of));
    let [starts, ends] = outermost.as_ref().map_or([&spec.starts, &spec.ends], <[_; 2]>::each_ref);

    let mut builder = Builder::new(limit(problem))?;
    let mut cells = CellNodes { index: CellIndex::new(problem, false)?, nodes: Buffer::new() };
    let step_to = |pos: Pos, node: &mut u32, builder: &mut Builder| {
        if *node == FAR {
            *node = builder.add_node(pos, ends.contains(pos), None)?;
            check_fit(problem, builder.graph.len())?;
        }
        builder.add_step(*node)
    };
    spec.terrain.scan(problem.window(), starts, |pos| {
        cells.node(pos)?.map_or(Ok(()), |node| step_to(pos, node, &mut builder)).map(|()| true)
    })?;

    let (mut stepper, family) = (Stepper::new(problem.shared_spec()), spec.family());
    let has_step_rules = problem.has(Feature::StepRule);
    while let Some(node) = builder.next_node()? {
        let from = builder.graph.pos(node);
        if let Some(pair) = family.and_then(|family| family.ending_on(from)) {
            if let Some(&(to, _)) = pairs.get(pair + 1)
                && let Some(next) = cells.node(to)?
            {
                step_to(to, next, &mut builder)?;
            }
            continue;
        }
        let mut take = |step: Step| -> Result<()> {
            // The furthest cells get their steps back, so that two-way steps stay so.
            if let Some(next) = cells.node(step.to)?
                && (*next != FAR || builder.may_step())
                && (!has_step_rules || spec.allows_step(step))
                && family.is_none_or(|family| family.starting_on(step.to).is_none())
            {
                step_to(step.to, next, &mut builder)?;
            }
            Ok(())
        };
        match problem.plain_offsets() {
            Some(offsets) => offsets.iter().try_for_each(|&offset| {
                (from + offset).map_or(Ok(()), |to| take(Step::new(from, to, Some(offset))))
            })?,
            None => stepper.steps_from(from)?.try_for_each(take)?,
        }
    }
    let mut graph = builder.finish()?;
    graph.is_two_way = family.is_none() && problem.has_two_way_steps();
    Ok(graph)
}

struct CellNodes<'p, 'a> {
    index: CellIndex<'p, 'a>,
    nodes: Buffer<u32>,
}

impl CellNodes<'_, '_> {
    /// The node of a passable cell of the window, which is [`FAR`] until it has one.
    #[inline(always)]
    fn node(&mut self, pos: Pos) -> Result<Option<&mut u32>> {
        let cell = self.index.number(pos)?;
        self.nodes.extend_to(self.index.len(), FAR)?;
        Ok(self.nodes.get_mut(cell as usize).filter(|_| self.index.is_open(cell)))
    }
}

/// Once a search has spread far over an open board, it will fill much of the window. Refusing that
/// now saves running into the limit. It is not done if anything could shut the search in.
#[inline]
fn check_fit(problem: &Problem<'_>, nodes: usize) -> Result<()> {
    const FAR_SPREAD: usize = 1 << 16;
    if nodes != FAR_SPREAD
        || problem.has(Feature::Walls)
        || problem.has_any(set_of!(Avoid, StepRule)) && problem.has(Feature::Starts)
        || problem.has_any(set_of!(Wrap, Cylinder, Family)) && problem.has(Feature::Length)
    {
        return Ok(());
    }
    let offsets = problem.offsets().unwrap_or_default();
    let has = |a: (isize, isize), b: (isize, isize)| {
        offsets.contains(&a.into()) || offsets.contains(&b.into())
    };
    // A length makes the window as wide as the longest move reaches, which short moves cannot fill.
    let is_short = |offset: &Offset| offset.row.unsigned_abs().max(offset.col.unsigned_abs()) <= 1;
    let fills_window = problem.only_start().is_some()
        && has((0, 1), (0, -1))
        && has((1, 0), (-1, 0))
        && (!problem.has(Feature::Length) || offsets.iter().all(is_short));
    if !fills_window && !problem.spec().starts.is_all() {
        return Ok(());
    }
    limits::afford((band_area(problem) / 4.0 * BYTES_PER_NODE) as u128)
}

/// `graph`, or an empty one if it lacks a cell that every path must visit.
pub(super) fn unless_missing_cells(problem: &Problem<'_>, graph: Graph) -> Result<Graph> {
    if graph.len() as u128 == problem.rows() as u128 * problem.cols() as u128 {
        return Ok(graph);
    }
    let mut named = Vec::from_iter(problem.spec().rules.required_cells());
    named.sort_unstable();
    named.dedup();
    let is_named = |node: &u32| named.binary_search(&graph.pos(*node)).is_ok();
    let mut whole = graph.nodes().filter(is_named).count() == named.len();
    if whole && problem.has(Feature::Hamiltonian) {
        let mut passable = 0;
        problem.terrain().scan_all(|_| {
            passable += 1;
            Ok(passable <= graph.len())
        })?;
        whole = passable == graph.len();
    }
    if whole { Ok(graph) } else { Builder::new(0)?.finish() }
}
