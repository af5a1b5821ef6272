//! A depth-first search with its own stack, which yields paths in dictionary order.

use std::ops::Range;
use std::sync::Arc;

use super::checker::RuleChecker;
use super::count::ThreadCount;
use super::quotas::Quotas;
use super::required::Progress;
use super::space::Space;
use super::tail::{TAIL, Tail};
use super::traps::{Trail, TrapDetector};
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::FAR;
use crate::limits::{Buffer, tick};

/// The ticks that it takes to enter a cell and leave it again, and more if there is much to check.
const STEP_TICKS: usize = 5;
const CHECK_TICKS: usize = 12;

/// A node of the path, and the steps from it that are still to be tried.
struct Frame {
    node: u32,
    untried: Range<usize>,
}

/// Stands on one path at a time.
pub(super) struct Walker<'a> {
    space: Arc<Space<'a>>,
    frames: Buffer<Frame>,
    path: Buffer<Pos>,
    /// For self-avoiding paths, each node's index on the path, or [`FAR`].
    places: Buffer<u32>,
    untried_starts: Range<usize>,
    /// The cells of a prefix that the search stays within.
    floor: usize,
    /// Whether the path may end on each node. For a cycle that depends on its first two cells.
    ends: Buffer<bool>,
    /// The ends that the path has not used up.
    ends_left: usize,
    /// Whether the graph, the lengths and self-avoidance leave anything to check.
    has_checks: bool,
    /// For each cell of the path, if any cells are required.
    progress: Buffer<Progress>,
    quotas: Option<Quotas>,
    checker: Option<RuleChecker<'a>>,
    traps: TrapDetector,
    /// It is made when a count first needs it, and knows the first `known_to_tail` frames.
    tail: Option<Tail>,
    known_to_tail: usize,
}

impl<'a> Walker<'a> {
    /// A walker that stands before the first path.
    pub(super) fn new(space: &Arc<Space<'a>>) -> Result<Self> {
        let graph = &space.graph;
        let tracked = if space.self_avoiding { graph.len() } else { 0 };
        let ends = graph.nodes().map(|node| graph.is_end(node) && !space.closed);
        Ok(Self {
            frames: Buffer::new(),
            path: Buffer::new(),
            places: Buffer::filled(tracked, FAR)?,
            untried_starts: 0..space.starts.len(),
            floor: 0,
            ends_left: ends.clone().filter(|&is_end| is_end).count(),
            ends: Buffer::collect(ends)?,
            has_checks: !space.is_plain() || space.required.is_some(),
            progress: Buffer::new(),
            quotas: space.quotas.as_ref().map(|quotas| quotas.copy()).transpose()?,
            checker: RuleChecker::of(space)?,
            traps: TrapDetector::new(space),
            tail: None,
            known_to_tail: 0,
            space: Arc::clone(space),
        })
    }

    /// The cells of the path at hand.
    pub(super) fn path(&self) -> &[Pos] {
        &self.path
    }

    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.frames.iter().map(|frame| frame.node)
    }

    /// Moves on to the next path, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            match self.try_next()? {
                Some(false) => {}
                outcome => return Ok(outcome.is_some()),
            }
        }
    }

    /// Tries one step, or takes one back. Says whether that makes a path, unless the search is over.
    #[inline(always)]
    pub(super) fn try_next(&mut self) -> Result<Option<bool>> {
        let next = match self.frames.last_mut() {
            Some(frame) => frame.untried.next().map(|step| self.space.graph.steps().target(step)),
            None => self.untried_starts.next().map(|index| self.space.starts[index]),
        };
        match next {
            Some(node) => return Ok(Some(self.enter(node)? && self.completes_or_backs_out()?)),
            None if self.frames.len() > self.floor => self.leave(),
            None => return Ok(None),
        }
        Ok(Some(false))
    }

    /// Counts the paths that [`advance`](Self::advance) would come to.
    pub(super) fn count_longer(&mut self, tally: &mut ThreadCount<'_, 'a>) -> Result<()> {
        let space = Arc::clone(&self.space);
        // A cycle is better off with the pruning of `enter` until its very last step.
        let tail = if self.has_checks {
            0
        } else if space.closed {
            1
        } else {
            TAIL
        };
        // About one try in three enters a cell.
        let work = (STEP_TICKS + usize::from(self.has_checks) * CHECK_TICKS).div_ceil(3);
        while let Some(is_path) = self.try_next()? {
            let (cells, mut work) = (self.frames.len(), work);
            if is_path {
                tally.add(cells - 1, 1)?;
            }
            let steps_left = space.lengths.limit() - (cells as u64).saturating_sub(1);
            if steps_left <= tail as u64 && cells > self.floor {
                let mut counts = [0; TAIL];
                let counts = &mut counts[..steps_left as usize];
                work += self.count_tails(&space, counts)?;
                for (steps, &paths) in (cells..).zip(&*counts) {
                    if paths > 0 && steps as u64 >= space.lengths.min() {
                        self.traps.note_path();
                        tally.add(steps, paths)?;
                    }
                }
                self.leave();
            }
            if !tally.goes_on(work)? {
                break;
            }
        }
        Ok(())
    }

    /// Adds to `counts` the ways to finish by one step, by two, and so on. Gives the ticks that it took.
    fn count_tails(&mut self, space: &Space<'_>, counts: &mut [u64]) -> Result<usize> {
        let Some((one_step, longer)) = counts.split_first_mut() else { return Ok(1) };
        let nodes = self.choices(space);
        let is_free_end = |&&node: &&u32| self.ends[node as usize] & self.is_free(node);
        *one_step += nodes.iter().filter(is_free_end).count() as u64;
        if longer.is_empty() {
            tick(1 + nodes.len() / 2)?;
            return Ok(1 + nodes.len() / 2);
        }
        let tail = match &mut self.tail {
            Some(tail) => tail,
            none => none.insert(Tail::new(space)?),
        };
        let known = std::mem::replace(&mut self.known_to_tail, self.frames.len());
        tail.follow(space, known, self.frames[known..].iter().map(|frame| frame.node))?;
        tail.count(space, nodes, longer)
    }

    /// Stands on `prefix`, if the rules allow it. From there it advances only to longer paths that
    /// begin with it.
    pub(super) fn start_from(&mut self, prefix: &[u32]) -> Result<bool> {
        self.back_to(0);
        for &node in prefix {
            if !self.enter(node)? {
                return Ok(false);
            }
        }
        self.floor = prefix.len();
        Ok(true)
    }

    /// Takes back all but so many cells.
    pub(super) fn back_to(&mut self, cells: usize) {
        while self.frames.len() > cells {
            self.leave();
        }
    }

    /// Whether self-avoidance lets the path enter `node`.
    #[inline(always)]
    pub(super) fn is_free(&self, node: u32) -> bool {
        self.places.get(node as usize).is_none_or(|&place| place == FAR)
    }

    /// Goes on to `node`, if the rules allow it and an end may still be reached.
    #[inline(always)]
    pub(super) fn enter(&mut self, node: u32) -> Result<bool> {
        let steps = self.frames.len();
        if !self.is_free(node) || !self.space.bound.allows(node, steps as u64) {
            return Ok(false);
        }
        tick(STEP_TICKS)?;
        if self.space.closed && !self.may_close_after(node) {
            return Ok(false);
        }
        self.path.push(self.space.graph.pos(node))?;
        if self.has_checks && !self.passes_checks(node)? {
            self.path.pop();
            return Ok(false);
        }
        let space = &*self.space;
        if let Some(place) = self.places.get_mut(node as usize) {
            *place = steps as u32;
            self.ends_left -= usize::from(self.ends[node as usize]);
        }
        let goes_on = (steps as u64) < space.lengths.limit() && self.ends_left > 0;
        let untried = if goes_on { space.graph.steps().numbers(node) } else { 0..0 };
        self.frames.push(Frame { node, untried })?;
        Ok(true)
    }

    /// Whether a cycle can get back from `node` in time. Its first two cells settle its ends: it is
    /// listed from its least cell, in the direction that has the lesser second cell. The other
    /// direction is walked only for a test on the path to see.
    #[inline]
    fn may_close_after(&mut self, node: u32) -> bool {
        let (space, graph) = (&*self.space, &*self.space.graph);
        let pos = graph.pos(node);
        match &self.frames[..] {
            [] => self.ends_left = 1,
            _ if pos < self.path[0] => return false,
            [first] => {
                self.ends_left = 0;
                for &last in graph.successors(first.node) {
                    self.ends[last as usize] =
                        graph.pos(last) > pos || last != node && space.tests_paths();
                    self.ends_left += usize::from(self.ends[last as usize]);
                }
            }
            frames => {
                let cells = frames.len() as u64 + space.steps_home(pos, self.path[0]);
                return cells <= space.lengths.limit() + 1;
            }
        }
        true
    }

    /// Applies what the graph does not hold to `node`, whose cell is the last of the path already.
    fn passes_checks(&mut self, node: u32) -> Result<bool> {
        tick(CHECK_TICKS)?;
        let (space, steps) = (&*self.space, self.frames.len() as u64);
        let from = self.frames.last().map(|frame| frame.node);
        if let Some(schedule) = &space.schedule
            && !(schedule.allows(node, steps)
                && from.is_none_or(|from| schedule.allows_step(&space.graph, from, node, steps)))
        {
            return Ok(false);
        }
        let mut progress = None;
        if let Some(required) = &space.required {
            let is_free = |other: u32| other != node && self.places[other as usize] == FAR;
            let is_end = |other: u32| self.ends[other as usize] || space.closed && steps == 0;
            progress = required
                .step(self.progress.last().copied().unwrap_or(required.outset), node)
                .and_then(|it| required.strand(it, node, &space.graph, is_free, is_end));
            if progress.is_none() {
                return Ok(false);
            }
        }
        let fewest = steps + space.steps_left(node, progress.map(|it| it.met), self.path[0]);
        if fewest > space.lengths.limit() {
            return Ok(false);
        }
        let fewest = space.counted_steps(fewest.max(space.lengths.min()));
        let passes = self.book_step(node, 1)
            && match &mut self.checker {
                Some(checker) => checker.enter(&self.path, fewest)?,
                None => true,
            };
        if !passes {
            self.book_step(node, -1);
        } else if let Some(progress) = progress {
            self.progress.push(progress)?;
        }
        Ok(passes)
    }

    /// [Books](Quotas::book) the step from the last frame to `to`, if there are quotas.
    #[inline]
    fn book_step(&mut self, to: u32, times: i64) -> bool {
        let (Some(quotas), Some(from)) = (&mut self.quotas, self.frames.last()) else {
            return true;
        };
        // An edge at a cycle's first cell may be its closing step, until the other end is left.
        let (closed, steps) = (self.space.closed, self.frames.len());
        quotas.book([from.node, to], times, |other| match self.places[other as usize] {
            FAR => !closed || steps > 1,
            place => closed && place == 0 && steps > 2,
        })
    }

    /// Takes back the last cell.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        let Some(Frame { node, .. }) = self.frames.pop() else {
            return;
        };
        self.path.pop();
        self.known_to_tail = self.known_to_tail.min(self.frames.len());
        if let Some(place) = self.places.get_mut(node as usize) {
            *place = FAR;
            self.ends_left += usize::from(self.ends[node as usize]);
        }
        if self.space.closed && self.frames.is_empty() {
            self.space.graph.successors(node).iter().for_each(|&it| self.ends[it as usize] = false);
        }
        if self.has_checks {
            self.progress.pop();
            self.book_step(node, -1);
            if let Some(checker) = &mut self.checker {
                checker.leave();
            }
        }
    }

    /// The nodes that may be tried next: the starts, or the targets of the last node.
    #[inline]
    pub(super) fn choices<'s>(&self, space: &'s Space<'_>) -> &'s [u32] {
        match self.frames.last() {
            None => &space.starts,
            Some(frame) if frame.untried.is_empty() => &[],
            Some(frame) => space.graph.successors(frame.node),
        }
    }

    /// The fewest steps that would be left after a step to `node`, and whether the path may take
    /// that direct way: it would be long enough, and has no cell to visit beside its waypoints.
    pub(super) fn steps_left_after(&self, node: u32) -> (u64, bool) {
        let space = &*self.space;
        let (mut met, mut has_cells_to_visit) = (None, false);
        if let Some(required) = &space.required {
            let progress = self.progress.last().unwrap_or(&required.outset);
            has_cells_to_visit =
                (progress.met + progress.missing) as usize > required.waypoints.len();
            met = Some(progress.met);
        }
        let first = self.path.first().copied().unwrap_or(space.graph.pos(node));
        let left = space.steps_left(node, met, first);
        (left, !has_cells_to_visit && self.frames.len() as u64 + left >= space.lengths.min())
    }

    /// Notes work that is done on the walker's behalf.
    pub(super) fn tick(&mut self, work: usize) -> Result<()> {
        tick(work)
    }

    /// As [`is_complete`](Self::is_complete). After many cells that complete no path, it backs out
    /// of any trap that it finds itself in.
    #[inline(always)]
    pub(super) fn completes_or_backs_out(&mut self) -> Result<bool> {
        let is_complete = self.is_complete()?;
        if is_complete {
            self.traps.note_path();
        } else if self.traps.note_detour() {
            self.back_out_of_trap()?;
        }
        Ok(is_complete)
    }

    /// Whether the path at hand is one of the query's.
    #[inline(always)]
    pub(super) fn is_complete(&mut self) -> Result<bool> {
        let steps = self.frames.len() - 1;
        let last = self.frames[steps].node;
        if !self.ends[last as usize] || !self.space.lengths.contains(steps as u64) {
            return Ok(false);
        }
        if self.has_checks { self.is_accepted() } else { Ok(true) }
    }

    fn is_accepted(&mut self) -> Result<bool> {
        if self.progress.last().is_some_and(|progress| progress.missing > 0) {
            return Ok(false);
        }
        let closing = self.space.closed.then_some(self.frames[0].node);
        let may_close = closing.is_none_or(|first| self.book_step(first, 1));
        let meets_quotas = may_close && self.quotas.as_ref().is_none_or(Quotas::are_met);
        if let Some(first) = closing {
            self.book_step(first, -1);
        }
        match &mut self.checker {
            Some(checker) if meets_quotas => checker.accepts(&self.path),
            _ => Ok(meets_quotas),
        }
    }

    /// The number of the key of the path's last state.
    pub(super) fn key(&mut self) -> Result<u32> {
        let key = match &mut self.checker {
            Some(checker) => checker.key()?,
            None => self.frames.last().and_then(|frame| self.space.graph.key(frame.node)),
        };
        Ok(key.unwrap_or(0))
    }

    /// The checker of a space that has rules.
    pub(super) fn checker(&mut self) -> &mut RuleChecker<'a> {
        self.checker.as_mut().expect("the space has rules")
    }

    /// Gives up the branch from the first cell, if any, at which the path cut itself off.
    #[cold]
    fn back_out_of_trap(&mut self) -> Result<()> {
        let trail = Trail {
            space: &self.space,
            node_at: &|index| self.frames[index].node,
            places: &self.places,
            ends: &self.ends,
            progress: &self.progress,
        };
        // A cycle's ends are not known before its second cell.
        let first = self.floor.saturating_sub(1).max(self.space.closed.into());
        if first < self.frames.len()
            && let Some(index) = self.traps.first_trap(&trail, first..self.frames.len())?
        {
            self.frames[index].untried = 0..0;
            self.back_to(index.max(self.floor));
        }
        Ok(())
    }
}
