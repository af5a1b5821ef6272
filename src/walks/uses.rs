//! Counts for each node or step of a graph, by a pass forward and one back.

use super::completions::step_back;
use super::systems::{Stepwise, system};
use crate::counter::Context;
use crate::error::Result;
use crate::graph::Walks;
use crate::limits::{self, tick};
use crate::numbers::Counts;
use crate::transfer::{Diagram, Semiring, System, rewind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Used {
    Nodes,
    Steps,
}

/// How often the walks pass each node, or take each step: the ways to arrive times the ways on.
pub(super) fn uses(walks: &Walks, used: Used, context: &Context<'_>) -> Result<Counts> {
    let (graph, lengths) = (walks.graph(), walks.lengths());
    let modulus = context.modulus();
    let blank = || Counts::new(graph.len(), modulus);
    if walks.order().is_some() {
        let diagram =
            Diagram::of(&mut *limits::stage(0.0, 0.5, || system(walks, lengths, false))?)?;
        if used == Used::Steps {
            return Ok(diagram.arc_uses(graph.steps().count(), modulus)?.0);
        }
        let tails = crate::limits::Buffer::collect(graph.steps().pairs().map(|it| it.0))?;
        let node = |state| {
            diagram.end(state).unwrap_or_else(|| tails[diagram.links()[state][0].label as usize])
        };
        let visits = diagram.state_uses(
            &crate::limits::Buffer::collect((0..diagram.states() as u32).map(node))?,
            modulus,
        )?;
        return Ok(visits);
    }

    // The layers are too many to keep, so those of the ways on are made again as they are needed.
    let (most, mut last) = (lengths.limit(), blank()?);
    limits::afford(16 * u128::from(most.isqrt()) * graph.len() as u128)?;
    step_back(walks, most, None, &mut last)?;
    let len = if used == Used::Nodes { graph.len() } else { graph.steps().count() };
    let (mut uses, mut arrivals) = (Counts::new(len, modulus)?, Counts::new(0, modulus)?);
    let mut forward = Stepwise::new(graph, lengths)?;
    let step = |left: u64, later: &Counts, ways: &mut Counts| {
        step_back(walks, most - left, Some(later), ways)
    };
    rewind(last, most, blank, step, |_, onward| {
        if !forward.advance()? {
            return Ok(());
        }
        let stage = forward.stage();
        arrivals.extend(&stage)?;
        let mut note = |index: usize, state: usize, node: u32| {
            tick(4 + arrivals.width() * onward.width())?;
            uses.add_product(index, arrivals.words(state), onward.words(node as usize))
        };
        match used {
            Used::Nodes => (stage.held..)
                .zip(forward.nodes.iter())
                .try_for_each(|(state, &node)| note(node as usize, state, node))?,
            Used::Steps => stage.links.iter().try_for_each(|link| {
                note(
                    link.label as usize,
                    link.from as usize,
                    graph.steps().target(link.label as usize),
                )
            })?,
        }
        arrivals.retire(stage.retired);
        Ok(())
    })?;
    Ok(uses)
}
