//! Cells and directions that are given for certain steps of a self-avoiding path.
//!
//! It [works back](Space::add_layers) from the last such step, and deduces for each earlier one the
//! nodes from which some walk keeps all the later ones. That prunes by distance and by parity, for
//! any moves. It does not know which nodes the path has used up.

use super::interface::Propagator;
use super::masks::Masks;
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::graph::{Csr, Graph};
use crate::limits::Buffer;
use crate::problem::{Problem, Stepper};
use crate::search::path::Path;
use crate::search::space::Space;

/// The cell that a step must enter, or the direction that it must have.
pub(super) type Given = (Option<Pos>, Option<Offset>);

pub(super) struct Schedule {
    /// By the number of the step.
    given: Csr<Given>,
    /// Each step of the graph with its direction, if any direction is given.
    steps: Buffer<(u32, u32, Option<Offset>)>,
}

impl Schedule {
    /// Whether the layers up to the last step of `given` are few and small enough.
    pub(super) fn can_hold<T>(given: &[(u64, T)], space: &Space) -> bool {
        const MOST_BITS: u64 = 1 << 28;
        let last = given.last().map_or(0, |&(number, _)| number);
        !space.closed && last < MOST_BITS / space.graph.len() as u64
    }

    /// `None` if nothing is given, or no path is long enough.
    pub(super) fn new(
        given: &[(u32, Given)],
        problem: &Problem<'_>,
        space: &mut Space,
    ) -> Result<Option<Self>> {
        let Some(last) = given.iter().map(|&(number, _)| number).max() else { return Ok(None) };
        space.lengths = space.lengths.and(u64::from(last)..);
        if space.lengths.is_empty() {
            space.starts.clear();
            return Ok(None);
        }
        let (graph, mut stepper) = (&space.graph, Stepper::new(problem.shared_spec()));
        let has_directions = given.iter().any(|(_, given)| given.1.is_some());
        let mut steps = Buffer::new();
        for (from, to) in graph.steps().pairs().take_while(|_| has_directions) {
            steps.push((from, to, stepper.step(graph.pos(from), graph.pos(to))?.direction))?;
        }
        let this =
            Self { given: Csr::grouped(last as usize + 1, || given.iter().copied())?, steps };
        space.add_layers(last.into(), |graph, number, from, to| {
            this.allows(graph, number as usize, from, to)
        })?;
        Ok(Some(this))
    }

    /// Whether the step with this number may enter `to`, from the node `from` or else from any.
    #[inline]
    fn allows(&self, graph: &Graph, number: usize, from: Option<u32>, to: u32) -> bool {
        let given = if number < self.given.rows() { &self.given[number as u32] } else { &[] };
        given.iter().all(|&(cell, direction)| match from {
            Some(from) if direction.is_some() => {
                graph.step_between(from, to).is_some_and(|step| self.steps[step].2 == direction)
            }
            _ => cell.is_none_or(|cell| cell == graph.pos(to)),
        })
    }
}

impl Propagator for Schedule {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let from = path.nodes.iter().nth_back(1).copied();
        // The layers see to the cells.
        Ok(self.steps.is_empty()
            || self.allows(&path.space.graph, path.len() - 1, from, path.head()))
    }

    /// The masks have the layers already.
    fn add_to(&self, masks: &mut Masks) -> bool {
        for number in 1..self.given.rows() {
            for (_, direction) in self.given[number as u32].iter().filter(|it| it.1.is_some()) {
                let directed =
                    masks.directed[number].get_or_insert_with(|| Box::new([u64::MAX; 64]));
                for &(from, to, _) in self.steps.iter().filter(|step| step.2 != *direction) {
                    directed[from as usize] &= !(1 << to);
                }
            }
        }
        true
    }
}
