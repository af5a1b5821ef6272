//! Whether the walks of a self-avoiding query could visit a cell twice. If not, they are its paths.

use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::graph::{Csr, Graph};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Interner, tick};
use crate::problem::{Problem, Stepper};
use crate::rules::Automata;

/// Whether anything could keep a walk from stepping straight back.
pub(super) fn may_prove_no_revisit(problem: &Problem<'_>) -> bool {
    let has_two_way_moves = problem.has_symmetric_offsets() && !problem.has(Feature::StepRule);
    !has_two_way_moves
        || !problem.has(Feature::Hamiltonian)
            && (problem.has_any(set_of!(
                Word, Dictionary, Pattern, Automaton, Shortest, Cheapest, LeastSum
            )) || problem.has(Feature::Length)
                && problem.visiting().len() <= 1
                && !problem.has_any(set_of!(Quota, Longest, Highest, GreatestSum)))
}

/// Whether some random walks meet one that fits and visits a cell twice. An automaton may have very many
/// states, and that saves building their graph for a proof that must fail.
pub(super) fn meets_a_revisit(problem: &Problem<'_>) -> Result<bool> {
    const STEPS: usize = 500;
    let (spec, mut starts) = (problem.spec(), Buffer::new());
    if !problem.has_any(set_of!(Automaton, Dictionary)) || !spec.objectives.is_empty() {
        return Ok(false);
    }
    spec.terrain.scan(problem.window(), &spec.starts, |pos| {
        starts.push(pos).map(|()| starts.len() < 256)
    })?;
    let (mut automata, mut stepper) =
        (Automata::new(&spec.rules)?, Stepper::new(problem.shared_spec()));
    let (mut path, mut choices, mut has_revisited) = (Buffer::new(), Buffer::new(), false);
    for turn in (1..=STEPS).take_while(|_| !starts.is_empty()) {
        let pick = |len: usize| (turn.wrapping_mul(0x9e37_79b9) >> 16) % len;
        if choices.is_empty() || path.len() as u64 > problem.lengths().limit().min(64) {
            let pos = starts[pick(starts.len())];
            (path, choices, has_revisited) =
                (Buffer::new(), Buffer::collect(automata.start(pos)?.map(|it| (pos, it)))?, false);
            continue;
        }
        let (pos, state) = choices[pick(choices.len())];
        has_revisited |= path.contains(&pos);
        if has_revisited
            && problem.lengths().contains(path.len() as u64)
            && spec.ends.contains(pos)
            && automata.accepts(state)?
        {
            return Ok(true);
        }
        path.push(pos)?;
        choices.clear();
        for step in stepper
            .steps_from(pos)?
            .filter(|&it| problem.is_passable(it.to) && spec.allows_step(it))
        {
            tick(16)?;
            automata.step(state, step)?.map_or(Ok(()), |state| choices.push((step.to, state)))?;
        }
    }
    Ok(false)
}

/// Whether no walk can be on a cell twice: it is too short, or the steps between cells have no cycle.
pub(super) fn never_revisit(graph: &Graph, lengths: Lengths) -> Result<bool> {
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
    let between_cells = Csr::grouped(cells.keys().len(), || {
        graph.steps().pairs().map(|(from, to)| (cell(from), cell(to)))
    })?;
    Ok(between_cells.topological_order()?.is_some())
}
