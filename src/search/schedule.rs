//! Cells and directions that are given for certain steps of a self-avoiding path.
//!
//! Working back from the last of those steps gives, for each earlier one, the cells from which all
//! the later ones can be kept. That prunes by distance and by parity, for any moves.

use super::bound::LengthBound;
use super::space::{members, nodes_on};
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::graph::Graph;
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, Stepper};

pub(super) struct Schedule {
    /// For each number of steps up to the last that is given, the possible nodes as a set of bits.
    layers: Buffer<u64>,
    words: usize,
    /// The direction that is given for the step with each number.
    given: Buffer<Option<Offset>>,
    /// The direction of each step of the graph, if any direction is given.
    directions: Buffer<Option<Offset>>,
}

impl Schedule {
    /// `None` if nothing is given, or so late that the sets would be too large.
    pub(super) fn of(
        problem: &Problem<'_>,
        graph: &Graph,
        bound: &LengthBound,
    ) -> Result<Option<Self>> {
        const MOST_WORDS: u64 = 1 << 22;
        let words = graph.len().div_ceil(64);
        let (mut at_steps, mut directions): (&[_], &[_]) = (&[], &[]);
        for form in problem.spec().rules.forms() {
            match form {
                crate::rules::Form::CellsAtSteps(cells) => at_steps = cells,
                crate::rules::Form::DirectionsAtSteps(given) => directions = given,
                _ => {}
            }
        }
        let last = at_steps.last().map(|it| it.0).max(directions.last().map(|it| it.0));
        let Some(last) = last.filter(|&last| last < MOST_WORDS / words as u64) else {
            return Ok(None);
        };
        let mut schedule = Self {
            layers: Buffer::filled((last as usize + 1) * words, 0)?,
            words,
            given: Buffer::filled(last as usize + 1, None)?,
            directions: Buffer::new(),
        };
        if !directions.is_empty() {
            let mut stepper = Stepper::new(problem.shared_spec());
            for (from, to) in graph.steps().pairs() {
                schedule
                    .directions
                    .push(stepper.step(graph.pos(from), graph.pos(to))?.direction)?;
            }
        }
        for &(number, direction) in directions.iter() {
            schedule.given[number as usize] = Some(direction);
        }
        if !clashes(directions) && !clashes(at_steps) {
            schedule.work_back(at_steps, graph, bound)?;
        }
        Ok(Some(schedule))
    }

    fn work_back(
        &mut self,
        at_steps: &[(u64, Pos)],
        graph: &Graph,
        bound: &LengthBound,
    ) -> Result<()> {
        let cells = Buffer::collect(at_steps.iter().map(|it| it.1))?;
        let nodes = nodes_on(graph, &cells)?;
        // A node that is the only one possible after some step is possible after no other.
        let mut is_reserved = Buffer::filled(graph.len(), false)?;
        let backward = graph.steps().reversed()?;
        let mut layer = Buffer::filled(self.words, 0u64)?;
        for taken in (0..=self.last()).rev() {
            let due = at_steps.binary_search_by_key(&taken, |it| it.0).ok().map(|it| nodes[it]);
            let mut admit = |node: u32| {
                let fits = !is_reserved[node as usize] && due.is_none_or(|due| due == node);
                layer[node as usize / 64] |= u64::from(fits) << (node % 64);
            };
            tick(self.words)?;
            if taken == self.last() {
                graph.nodes().filter(|&node| bound.allows(node, taken)).for_each(admit);
            } else {
                for to in nodes_in(self.layer(taken + 1)) {
                    tick(1 + backward.from(to).len())?;
                    let is_allowed = |from: &u32| self.allows_step(graph, *from, to, taken + 1);
                    backward.from(to).iter().copied().filter(is_allowed).for_each(&mut admit);
                }
            }
            if let (Some(only), None) = (nodes_in(&layer).next(), nodes_in(&layer).nth(1)) {
                is_reserved[only as usize] = true;
            }
            self.layers[taken as usize * self.words..][..self.words].swap_with_slice(&mut layer);
        }
        Ok(())
    }

    /// The number of the last step for which something is given.
    pub(super) fn last(&self) -> u64 {
        self.given.len() as u64 - 1
    }

    /// The nodes on which a path may be after `taken` steps, up to the [`last`](Self::last).
    pub(super) fn layer(&self, taken: u64) -> &[u64] {
        &self.layers[taken as usize * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn allows(&self, node: u32, taken: u64) -> bool {
        taken > self.last() || self.layer(taken)[node as usize / 64] >> (node % 64) & 1 == 1
    }

    /// The direction that is given for the step with this number, from 1.
    #[inline]
    pub(super) fn direction(&self, number: u64) -> Option<Offset> {
        self.given.get(number as usize).copied().flatten()
    }

    /// Whether a step of the graph has a direction that the step with this number may have.
    #[inline]
    pub(super) fn allows_step(&self, graph: &Graph, from: u32, to: u32, number: u64) -> bool {
        self.direction(number).is_none_or(|given| {
            graph.step_between(from, to).is_some_and(|step| self.directions[step] == Some(given))
        })
    }
}

/// Whether two different things are given for one step.
fn clashes<T: PartialEq>(sorted: &[(u64, T)]) -> bool {
    sorted.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
}

fn nodes_in(set: &[u64]) -> impl Iterator<Item = u32> {
    (0..).zip(set).flat_map(|(index, &word)| members(word).map(move |bit| 64 * index + bit))
}
