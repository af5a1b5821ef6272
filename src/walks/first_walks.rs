//! The first walks in dictionary order, by a depth-first search that builds no graph.
//!
//! It remembers the nodes from which it found no walk, so it meets no dead end twice. On a board that is mostly
//! open, it looks at little more than the walks that it gives.

use std::sync::Arc;

use super::layered::{NAME, UNSUITED};
use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, Listing};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::geometry::{Pos, Reach, Step, bounding_box};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Interner, tick};
use crate::problem::{Problem, Spec, Stepper, Window};
use crate::rules::Automata;

pub(super) struct FirstWalks;

impl Counter for FirstWalks {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length; Features::STEPS, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Paths, Answer::Numbered, Answer::AnyPath]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// A step takes about so many nanoseconds, which is several times as long as on a graph.
        const STEP: f64 = 100.0;
        let walks =
            if context.answer() == Answer::Paths { 1 } else { context.cap().ok_or(UNSUITED)? };
        let best_case = STEP
            * (problem.fewest_steps().max(problem.lengths().min()) as f64 + 4.0 * walks as f64);
        // A whole list is quicker on a graph, unless that takes long to make.
        let is_large = graph_cost(problem) > 1e5_f64.max(4.0 * best_case);
        // Otherwise it might meet each cell after very many numbers of steps.
        let is_bounded = problem.lengths().limit() <= 32
            || problem.lengths() == Lengths::ANY && problem.is_acyclic();
        // A step with two directions is to be an error at once, and not late in the list.
        if !is_large || !is_bounded || problem.may_land_twice() {
            return Err(UNSUITED.into());
        }
        let estimate =
            Estimate::new(10.0 * graph_cost(problem)).with_method("a search for the first walks");
        Ok(estimate.guessed(best_case))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        _: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Begin(problem)))
    }
}

struct Begin<'p, 'a>(&'p Problem<'a>);

impl<'a> Job<'a> for Begin<'_, 'a> {
    fn list(&mut self) -> Result<Box<dyn Listing + 'a>> {
        let (problem, spec) = (self.0, self.0.shared_spec());
        let ends = problem.listed_ends().and_then(|ends| bounding_box(ends.iter().copied()));
        Ok(Box::new(Search {
            spec: Arc::clone(spec),
            window: problem.window().clone(),
            goal: ends.zip(spec.bounding_offsets().map(Reach::of)),
            automata: Automata::new(&spec.rules)?,
            stepper: Stepper::new(spec),
            last_start: None,
            cells: Buffer::new(),
            frames: Buffer::new(),
            untried: Buffer::new(),
            fruitful: 0,
            dead: Interner::new(),
        }))
    }
}

struct Search<'a> {
    spec: Arc<Spec<'a>>,
    window: Window,
    /// The corners of a rectangle around the ends, and how far a step gets.
    goal: Option<((Pos, Pos), Reach)>,
    automata: Automata<'a>,
    stepper: Stepper<'a>,
    last_start: Option<Pos>,
    /// The walk so far. For each of its cells, the state there and how many steps were `untried` before it.
    cells: Buffer<Pos>,
    frames: Buffer<(u32, usize)>,
    /// The next is last.
    untried: Buffer<Step>,
    /// How many of the cells have begun a whole walk.
    fruitful: usize,
    /// The cell, the state and, if they matter, the steps with which no walk can be completed.
    dead: Interner<(Pos, u32, usize)>,
}

impl Search<'_> {
    fn next_start(&mut self) -> Result<Option<Pos>> {
        let (last, mut next) = (self.last_start, None);
        let Window { rows, cols } = self.window.clone();
        let rest = Window { rows: last.map_or(rows.start, |pos| pos.row)..rows.end, cols };
        self.spec.terrain.scan(&rest, &self.spec.starts, |pos| {
            next = Some(pos).filter(|_| Some(pos) > last);
            Ok(next.is_none())
        })?;
        self.last_start = next.or(last);
        Ok(next)
    }

    /// What decides whether a walk can be completed from the cell after those so far.
    fn node(&self, pos: Pos, state: u32) -> (Pos, u32, usize) {
        (pos, state, if self.spec.lengths == Lengths::ANY { 0 } else { self.cells.len() })
    }

    /// Goes on to a cell, unless that is known to lead nowhere, and says whether a walk ends there.
    fn enter(&mut self, pos: Pos, state: Option<u32>) -> Result<bool> {
        let (steps, lengths) = (self.cells.len() as u64, self.spec.lengths);
        let gap = |at: usize, first: usize, last: usize| at.abs_diff(at.clamp(first, last)) as u64;
        let to_come = self.goal.map_or(0, |((first, last), reach)| {
            reach.fewest_steps(gap(pos.row, first.row, last.row), gap(pos.col, first.col, last.col))
        });
        let is_open = |&state: &u32| self.dead.find(&self.node(pos, state)).is_none();
        let Some(state) = state.filter(|_| to_come <= lengths.limit() - steps).filter(is_open)
        else {
            return Ok(false);
        };
        let first = self.untried.len();
        self.cells.push(pos).and_then(|()| self.frames.push((state, first)))?;
        if steps < lengths.limit() {
            self.stepper.steps_from(pos)?.try_for_each(|step| self.untried.push(step))?;
            self.untried[first..].reverse();
        }
        Ok(lengths.contains(steps)
            && self.spec.ends.contains(pos)
            && self.automata.accepts(state)?)
    }
}

impl Listing for Search<'_> {
    fn advance(&mut self) -> Result<bool> {
        loop {
            tick(24)?;
            let (pos, state) = match self.frames.last() {
                None => match self.next_start()? {
                    Some(start) => (start, self.automata.start(start)?),
                    None => return Ok(false),
                },
                Some(&(state, first)) if self.untried.len() == first => {
                    let last = self.frames.pop().and(self.cells.pop());
                    if let Some(pos) = last.filter(|_| self.cells.len() >= self.fruitful) {
                        self.dead.intern(self.node(pos, state))?;
                    }
                    self.fruitful = self.fruitful.min(self.cells.len());
                    continue;
                }
                Some(&(state, _)) => {
                    let is_allowed = |&step: &Step| {
                        self.window.contains(step.to)
                            && self.spec.terrain.is_passable(step.to)
                            && self.spec.allows_step(step)
                    };
                    let Some(step) = self.untried.pop().filter(is_allowed) else { continue };
                    (step.to, self.automata.step(state, step)?)
                }
            };
            if self.enter(pos, state)? {
                self.fruitful = self.cells.len();
                return Ok(true);
            }
        }
    }

    fn path(&self) -> &[Pos] {
        &self.cells
    }
}
