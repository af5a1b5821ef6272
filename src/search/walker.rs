//! The depth-first loop. It has its own stack, and meets the paths in dictionary order.

use std::ops::Range;
use std::sync::Arc;

use super::automata::Checker;
use super::connectivity::Connectivity;
use super::model::Model;
use super::path::Path;
use super::propagators::Remainder;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The ticks that it takes to enter a node and leave it again, and to ask the propagators.
const STEP_TICKS: usize = 5;
const PROPAGATION_TICKS: usize = 12;

/// Of some choices, the one with the least rank is tried first.
pub(super) type Rank = (u64, i64);

/// Stands on one partial path at a time.
pub(super) struct Walker<'a> {
    pub(super) model: Arc<Model<'a>>,
    pub(super) path: Path,
    pub(super) checker: Option<Checker<'a>>,
    has_checks: bool,
    connectivity: Connectivity,
    /// The numbers of the [choices](Self::choice) for the next node that are still to be tried.
    pub(super) untried: Range<usize>,
    /// The same for each node of the path.
    stack: Buffer<Range<usize>>,
    /// The choices, if they are [sorted](Self::sort_choices).
    sorted: Buffer<(Rank, u32)>,
}

impl<'a> Walker<'a> {
    /// A walker that stands before the first path.
    pub(super) fn new(model: &Arc<Model<'a>>) -> Result<Self> {
        Ok(Self {
            model: Arc::clone(model),
            path: Path::new(&model.space)?,
            checker: Checker::of(model)?,
            has_checks: model.rest.is_some() || !model.propagators.is_empty(),
            connectivity: Connectivity::new(&model.space),
            untried: 0..model.space.starts.len(),
            stack: Buffer::new(),
            sorted: Buffer::new(),
        })
    }

    /// Moves on to the next partial path, if there is one, and says whether it is a whole path.
    ///
    /// If a tick fails, the next call tries the same node again, so no path is lost or repeated.
    #[inline(always)]
    pub(super) fn step(&mut self) -> Result<Option<bool>> {
        loop {
            let len = self.path.len();
            match self.untried.next() {
                None if len == 0 => return Ok(None),
                None => self.leave(),
                Some(number) => match self.visit(self.choice(number)) {
                    Ok(None) => {}
                    Ok(is_whole) => return Ok(is_whole),
                    Err(error) => {
                        self.back_to(len);
                        self.untried.start = number;
                        return Err(error);
                    }
                },
            }
        }
    }

    /// Moves on to the next whole path, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        while let Some(is_whole) = self.step()? {
            if is_whole {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Begins again, and meets only the paths that begin with `prefix` and are longer.
    pub(super) fn start_from(&mut self, prefix: &[u32]) -> Result<()> {
        self.back_to(0);
        self.sorted.clear();
        self.untried = 0..self.path.space.starts.len();
        for &node in prefix {
            self.untried = 0..0;
            if !self.enter(node)? {
                break;
            }
        }
        Ok(())
    }

    /// Moves a new walker on to the path of these nodes, and says whether it could.
    pub(super) fn skip_to(&mut self, nodes: &[u32]) -> Result<bool> {
        for &node in nodes {
            let number = self.untried.clone().find(|&number| self.choice(number) == node);
            self.untried.start = number.map_or(self.untried.end, |number| number + 1);
            if number.is_none() || !self.enter(node)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The start, or the target of the graph's step, that has this number.
    #[inline(always)]
    pub(super) fn choice(&self, number: usize) -> u32 {
        match self.sorted.get(number) {
            Some(&(_, node)) => node,
            None if self.path.len() == 0 => self.path.space.starts[number],
            None => self.path.space.graph.steps().items()[number],
        }
    }

    /// Has the choices for the next node tried by their ranks. Call it at the start and after every
    /// step, or never.
    pub(super) fn sort_choices(&mut self, mut rank: impl FnMut(&Path, u32) -> Rank) -> Result<()> {
        let (path, first) = (&self.path, self.stack.last().map_or(0, |untried| untried.end));
        let all =
            if path.len() == 0 { &path.space.starts } else { path.space.graph.steps().items() };
        self.sorted.truncate(first);
        for &node in all[self.untried.clone()].iter().rev().filter(|&&node| path.is_free(node)) {
            self.sorted.push((rank(path, node), node))?;
        }
        self.sorted[first..].sort_unstable_by_key(|&(rank, _)| rank);
        self.untried = first..self.sorted.len();
        Ok(())
    }

    /// Enters `node`, and says whether that completes a path. `None` if it does not stay there.
    #[inline(always)]
    fn visit(&mut self, node: u32) -> Result<Option<bool>> {
        if !self.enter(node)? {
            return Ok(None);
        }
        let is_whole = self.path.ends[node as usize]
            && self.path.len() as u64 > self.path.space.lengths.min()
            && (!self.has_checks || self.is_accepted()?);
        if self.connectivity.is_due(is_whole)
            && let Some(len) = self.connectivity.dead_prefix(&self.model, &self.path)?
        {
            self.back_to(len - 1);
            return Ok(None);
        }
        Ok(Some(is_whole))
    }

    /// Goes on to `node`, unless that is known to lead to no path.
    #[inline(always)]
    pub(super) fn enter(&mut self, node: u32) -> Result<bool> {
        let (space, steps) = (&*self.path.space, self.path.len() as u64);
        if !self.path.is_free(node)
            || !space.is_in_time(node, steps)
            || space.closed && !self.path.may_close_after(node)
        {
            return Ok(false);
        }
        tick(STEP_TICKS)?;
        if !self.has_checks {
            self.push(node)?;
        } else if !self.push_checked(node)? {
            return Ok(false);
        }
        let space = &*self.path.space;
        let goes_on = steps < space.lengths.limit() && self.path.ends_left > 0;
        self.untried = if goes_on { space.graph.steps().range(node) } else { 0..0 };
        Ok(true)
    }

    fn push_checked(&mut self, node: u32) -> Result<bool> {
        let (path, lengths) = (&self.path, self.path.space.lengths);
        let fewest = path.len() as u64 + Remainder::of(&self.model.propagators, path, node).steps;
        if fewest > lengths.limit() {
            return Ok(false);
        }
        tick(PROPAGATION_TICKS)?;
        self.push(node)?;
        let mut is_admitted = true;
        for propagator in &self.model.propagators {
            is_admitted = is_admitted && propagator.admits(&mut self.path)?;
        }
        if is_admitted && let Some(checker) = &mut self.checker {
            let length = self.path.space.length(fewest.max(lengths.min()));
            is_admitted = checker.admits(&self.path.cells, length)?;
        }
        if !is_admitted {
            self.leave();
        }
        Ok(is_admitted)
    }

    fn is_accepted(&mut self) -> Result<bool> {
        Ok(self.model.propagators.iter().all(|propagator| propagator.accepts(&self.path))
            && self.checker.as_mut().map_or(Ok(true), |checker| checker.accepts(&self.path))?)
    }

    #[inline(always)]
    fn push(&mut self, node: u32) -> Result<()> {
        self.stack.push(self.untried.clone())?;
        self.path.push(node)
    }

    /// Takes back the last node, and skips the paths that begin with it.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        self.path.pop();
        self.untried = self.stack.pop().unwrap_or_default();
    }

    fn back_to(&mut self, len: usize) {
        while self.path.len() > len {
            self.leave();
        }
    }
}
