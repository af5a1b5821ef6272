//! A depth-first search with its own stack, which yields paths in dictionary order.

use std::ops::Range;
use std::sync::Arc;

use super::course::Course;
use super::escape::Escape;
use super::referee::Referee;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Budget, Buffer, Pace};
use crate::problem::FAR;

/// A node of the path, and the steps from it that are still to be tried.
struct Frame {
    node: u32,
    untried: Range<usize>,
}

/// Stands on one path at a time.
pub(crate) struct Walker<'a> {
    course: Arc<Course<'a>>,
    frames: Buffer<Frame>,
    path: Buffer<Pos>,
    /// For self-avoiding paths, each node's index on the path, or [`FAR`].
    places: Buffer<u32>,
    untried_starts: Range<usize>,
    /// The cells of a prefix that the search stays within.
    floor: usize,
    /// The ends that the path has not used up.
    ends_left: usize,
    referee: Option<Referee<'a>>,
    escape: Escape,
    pace: Pace,
}

impl<'a> Walker<'a> {
    /// A walker that stands before the first path.
    pub(crate) fn new(course: &Arc<Course<'a>>, budget: &Budget) -> Result<Self> {
        let graph = &course.graph;
        let tracked = if course.self_avoiding { graph.len() } else { 0 };
        Ok(Self {
            frames: Buffer::new(budget),
            path: Buffer::new(budget),
            places: Buffer::filled(tracked, FAR, budget)?,
            untried_starts: 0..course.starts().len(),
            floor: 0,
            ends_left: graph.nodes().filter(|&node| graph.is_end(node)).count(),
            referee: Referee::of(course, budget)?,
            escape: Escape::new(tracked, budget),
            pace: budget.pace(),
            course: Arc::clone(course),
        })
    }

    /// The cells of the path at hand.
    pub(crate) fn path(&self) -> &[Pos] {
        &self.path
    }

    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.frames.iter().map(|frame| frame.node)
    }

    /// Moves on to the next path, if there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        loop {
            let next = match self.frames.last_mut() {
                Some(frame) => {
                    frame.untried.next().map(|step| self.course.graph.steps().target(step))
                }
                None => self.untried_starts.next().map(|index| self.course.starts()[index]),
            };
            match next {
                Some(node) if self.enter(node)? => {
                    if self.is_complete()? {
                        self.escape.note_path();
                        return Ok(true);
                    }
                    if self.escape.note_detour() {
                        self.back_out_of_trap()?;
                    }
                }
                Some(_) => {}
                None if self.frames.len() > self.floor => self.leave(),
                None => return Ok(false),
            }
        }
    }

    /// Stands on `prefix`, if the rules allow it. From there it advances only to longer paths that
    /// begin with it.
    pub(super) fn seat(&mut self, prefix: &[u32]) -> Result<bool> {
        while !self.frames.is_empty() {
            self.leave();
        }
        for &node in prefix {
            if !self.enter(node)? {
                return Ok(false);
            }
        }
        self.floor = prefix.len();
        Ok(true)
    }

    /// Goes on to `node`, if the rules allow it and an end may still be reached.
    #[inline(always)]
    pub(super) fn enter(&mut self, node: u32) -> Result<bool> {
        let (course, steps) = (&*self.course, self.frames.len());
        if course.self_avoiding && self.places[node as usize] != FAR
            || !course.horizon.allows(node, steps as u64)
        {
            return Ok(false);
        }
        self.pace.tick(2)?;
        let pos = course.graph.pos(node);
        // A cycle is listed from its least cell.
        if course.closed && self.path.first().is_some_and(|&first| pos < first) {
            return Ok(false);
        }
        self.path.push(pos)?;
        if let Some(referee) = &mut self.referee
            && !referee.enter(&self.path, course.horizon.to_end(node))?
        {
            self.path.pop();
            return Ok(false);
        }
        if course.self_avoiding {
            self.places[node as usize] = steps as u32;
            self.ends_left -= usize::from(course.graph.is_end(node));
        }
        let goes_on = (steps as u64) < course.lengths.limit() && self.ends_left > 0;
        let untried = if goes_on { course.graph.steps().numbers(node) } else { 0..0 };
        self.frames.push(Frame { node, untried })?;
        Ok(true)
    }

    /// Takes back the last cell.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        let Some(Frame { node, .. }) = self.frames.pop() else {
            return;
        };
        self.path.pop();
        if self.course.self_avoiding {
            self.places[node as usize] = FAR;
            self.ends_left += usize::from(self.course.graph.is_end(node));
        }
        if let Some(referee) = &mut self.referee {
            referee.leave();
        }
    }

    /// The nodes that may be tried next: the starts, or the targets of the last node.
    pub(super) fn choices<'c>(&self, course: &'c Course<'_>) -> &'c [u32] {
        match self.frames.last() {
            None => course.starts(),
            Some(frame) if frame.untried.is_empty() => &[],
            Some(frame) => course.graph.successors(frame.node),
        }
    }

    /// Whether the path at hand is one of the query's.
    #[inline(always)]
    pub(super) fn is_complete(&mut self) -> Result<bool> {
        let (course, cells) = (&*self.course, self.frames.len());
        let last = self.frames[cells - 1].node;
        if !course.graph.is_end(last) || !course.lengths.contains(cells as u64 - 1) {
            return Ok(false);
        }
        // Of a cycle's two directions, the one with the lesser second cell is listed.
        if course.closed
            && !(self.path[1] < self.path[cells - 1]
                && course.graph.has_step(last, self.frames[0].node))
        {
            return Ok(false);
        }
        match &mut self.referee {
            Some(referee) => referee.accepts(&self.path),
            None => Ok(true),
        }
    }

    /// The referee of a course that has rules.
    pub(super) fn referee(&mut self) -> &mut Referee<'a> {
        self.referee.as_mut().expect("the course has rules")
    }

    /// Gives up the branch from the first cell, if any, at which the path cut itself off.
    #[cold]
    fn back_out_of_trap(&mut self) -> Result<()> {
        let node_at = |index: usize| self.frames[index].node;
        let unsure = self.floor.saturating_sub(1)..self.frames.len();
        if let Some(index) = self.escape.first_trap(&self.course, &self.places, unsure, node_at)? {
            while self.frames.len() > index + 1 {
                self.leave();
            }
            self.frames[index].untried = 0..0;
        }
        Ok(())
    }
}
