//! Any moves that lead on in reading order. It declines when it sees one that does not.

use super::super::layered::{UNSUITED, value_cost};
use super::super::pass::{Ends, Pass};
use crate::analysis::likely_moves;
use crate::answer::Answer;
use crate::batch::Node;
use crate::counter::{Context, Estimate};
use crate::error::{Error, Result};
use crate::feature::{Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Scratch};
use crate::problem::{Expander, Problem, RUN};
use crate::rules::Automata;
use crate::transfer::Link;
use crate::values::{Steps, Values};

pub(crate) const IN_READING_ORDER: Pass = Pass {
    takes: set_of!(; Features::STEPS, Features::OBJECTIVES),
    estimate,
    threshold: |problem| 5.0 * problem.window().area(),
    finds_shortest: false,
    notes_passing: false,
    run,
};

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    let leads_back =
        problem.offsets().is_some_and(|all| all.iter().any(|&it| it <= Offset::new(0, 0)));
    if leads_back
        || problem.window().area() >= f64::from(i32::MAX)
        || problem.has_rules()
        || context.answer() == Answer::ByLength
    {
        return Err(UNSUITED.into());
    }
    let (window, moves) = (problem.window(), likely_moves(problem));
    let each = 2.0 + value_cost(problem, context, window.area().sqrt(), moves);
    Ok(Estimate::new(1500.0 + window.area() * (3.0 + moves * each))
        .with_memory(window.area() + 16.0 * window.width() as f64)
        .with_method("a sweep in reading order"))
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let (spec, window) = (problem.spec(), problem.window());
    let mut automata = Automata::new(&spec.rules)?;
    let mut expander = Expander::new(problem, &mut automata, true)?;
    let (mut nodes, mut starts) = (Scratch::<Node>::default(), Scratch::<u32>::default());
    let (mut links, mut flags) = (Scratch::<Link>::default(), [false; RUN]);
    // The slots are those of the cells with these numbers.
    let mut held = 0..0;
    for (first, len) in spec.terrain.runs(window) {
        let (cell, flags) = (window.index(first) as u32, &mut flags[..len]);
        if cell - held.start >= held.len() as u32 / 2 {
            values.remove_first(held.len().min((cell - held.start) as usize));
            held = cell..held.end.max(cell);
        }
        let (base, pos) = (held.start, |at: u32| Pos::new(first.row, first.col + at as usize));
        held.end = held.end.max(cell + len as u32);
        values.resize(held.len())?;
        spec.terrain.passable(first, flags);
        let node = |at| Node { pos: pos(at), cell: cell + at, state: 0, number: cell + at };
        nodes.clear();
        nodes.extend_if((0..len as u32).zip(&*flags).map(|(at, &is_open)| (node(at), is_open)))?;
        if spec.starts.may_be_in_row(first.row) {
            spec.starts.retain(first, flags);
            starts.clear();
            starts.extend_if((cell - base..cell - base + len as u32).zip(flags.iter().copied()))?;
            values.start(&starts, &|place| pos(starts[place] + base - cell))?;
        }
        let mut rest = &*nodes;
        while let Some(sources) = expander.next_batch(&mut rest) {
            // Only the walks can tell whether an ambiguous step is ever taken.
            expander.expand(sources).map_err(|error| match error {
                Error::AmbiguousDirection { .. } => UNSUITED.into(),
                error => error,
            })?;
            let (mut last, mut leads_on) = (0, true);
            links.refill(expander.exits.iter().enumerate().map(|(label, exit)| {
                let from = sources[exit.source()].number;
                (last, leads_on) = (exit.number.max(last), leads_on & (exit.number > from));
                Link { from: from - base, to: exit.number.wrapping_sub(base), label: label as u32 }
            }))?;
            if !leads_on {
                return Err(UNSUITED.into());
            } else if last >= held.end {
                held.end = last + RUN as u32;
                values.resize(held.len())?;
            }
            values.load(Steps::Batch(expander.batch(sources), expander.automata))?;
            values.carry(&links)?;
        }
        for node in nodes.iter().filter(|node| expander.cells.is_end(node.cell)) {
            ends.push(problem, (node.cell - base) as usize, (node.pos, 0, 0))?;
        }
        ends.flush(values)?;
        limits::report(f64::from(cell) / window.area());
    }
    Ok(())
}
