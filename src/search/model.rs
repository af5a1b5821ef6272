//! A problem as a space to search, a list of propagators, and the rules that those leave over.

use std::sync::Arc;

use super::propagators::{self, Masks, Propagator, Trail};
use super::space::Space;
use crate::analysis::{cell_graph, exact_walks};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::problem::{Problem, Spec};
use crate::rules::{Objective, RuleSet};

/// All threads share one model.
pub(super) struct Model<'a> {
    pub(super) space: Arc<Space>,
    pub(super) propagators: Vec<Box<dyn Propagator>>,
    /// Unless nothing is left to check: the query, and those of its rules that have no propagator.
    pub(super) rest: Option<(Arc<Spec<'a>>, RuleSet<'a>)>,
    /// The best value of each objective so far, negated if it is maximised.
    pub(super) optima: Vec<i128>,
}

impl<'a> Model<'a> {
    /// The model of all the problem's paths, or of the best if a graph holds just those.
    pub(super) fn new(problem: &Problem<'a>) -> Result<Arc<Self>> {
        let (mut propagators, mut rest) = (Vec::new(), None);
        let mut space;
        if let Some(walks) = exact_walks(problem)? {
            space = Space::new(walks.shared_graph(), walks.lengths())?;
            let least = walks.lengths().min();
            if least > 0 && !walks.all_fit() {
                space.add_layers(least, |_, _, _, _| true)?;
            }
        } else {
            let (graph, closed) = (cell_graph(problem)?, problem.has(Feature::Cycles));
            let (lengths, jumps) = (problem.lengths_over(graph.len() as u64), problem.jumps());
            let lengths = if closed { lengths.and(3..).minus(1) } else { lengths.plus(jumps) };
            space = Space::new(graph, lengths)?;
            (space.jumps, space.self_avoiding) = (jumps, problem.has(Feature::SelfAvoiding));
            if closed {
                space.close(problem.has_any(set_of!(PathTest, Directed)), problem.plain_offsets());
            }
            let mut rules = problem.spec().rules.clone();
            if space.self_avoiding && !space.starts.is_empty() {
                propagators = propagators::take_from(&mut rules, problem, &mut space)?;
            } else if problem.has(Feature::Trail) {
                propagators.push(Box::new(Trail::new(&mut space)?));
            }
            let has_more = problem.has_any(set_of!(PathTest, DistinctWords; Features::OBJECTIVES));
            rest = (has_more || !rules.is_empty()).then(|| (problem.shared_spec().clone(), rules));
        }
        if space.starts.is_empty() {
            propagators.clear();
        }
        Ok(Arc::new(Self { space: Arc::new(space), propagators, rest, optima: Vec::new() }))
    }

    /// Whether the graph, the lengths and self-avoidance say everything.
    pub(super) fn is_plain(&self) -> bool {
        self.rest.is_none() && self.propagators.iter().all(|it| it.is_implied())
    }

    /// Whether every symmetry of the graph maps the paths onto each other.
    pub(super) fn is_symmetric(&self) -> bool {
        self.rest.is_none() && self.propagators.iter().all(|it| it.is_symmetric())
    }

    /// The whole model as sets of bits, if it fits them.
    pub(super) fn masks(&self) -> Option<Masks> {
        let fits = self.space.self_avoiding && self.space.graph.len() <= 64 && self.rest.is_none();
        let mut masks = fits.then(|| Masks::new(&self.space))?;
        self.propagators.iter().all(|it| it.add_to(&mut masks)).then_some(masks)
    }

    /// Whether words are wanted, and two paths may spell the same one.
    pub(super) fn repeats_words(&self) -> bool {
        self.rest.as_ref().is_some_and(|(spec, _)| spec.alphabet.is_some())
    }

    /// The objectives that the search must apply.
    pub(super) fn objectives(&self) -> &[Objective<'a>] {
        self.rest.as_ref().map_or(&[], |(spec, _)| &spec.objectives)
    }
}
