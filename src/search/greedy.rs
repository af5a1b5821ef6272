//! Looking for a few self-avoiding paths, by trying the most promising step first.
//!
//! A path that has cells to use up goes where there are the fewest exits (Warnsdorff), and among
//! equals keeps away from where it must end. Any other path heads for its next waypoint or an end.
//! An early mistake can cost ages, so the search starts afresh now and then, with ties broken at
//! random. The lengths of those runs follow Luby, Sinclair and Zuckerman: 1, 1, 2, 1, 1, 2, 4, …

use std::sync::Arc;

use super::random::Random;
use super::space::Space;
use super::walker::Walker;
use crate::error::Result;
use crate::geometry::Pos;
use crate::geometry::bounding_box;
use crate::limits::Buffer;

/// A step that is still to be tried.
#[derive(Clone, Copy)]
struct Choice {
    /// The number of cells before it.
    depth: usize,
    node: u32,
    /// The least is tried first.
    rank: (u64, i64),
}

pub(super) struct Greedy<'a> {
    space: Arc<Space<'a>>,
    pub(super) walker: Walker<'a>,
    choices: Buffer<Choice>,
    /// The middle of the rectangle around the ends.
    finish: Pos,
    /// The paths that this run has found.
    found: u64,
    /// The cells that this run may still enter.
    patience: u64,
    /// The state of Knuth's generator of Luby's sequence, whose term is the second.
    luby: (u64, u64),
    runs: u64,
    random: Random,
}

impl<'a> Greedy<'a> {
    pub(super) fn new(space: &Arc<Space<'a>>) -> Result<Self> {
        let graph = &space.graph;
        let (first, last) =
            bounding_box(graph.end_nodes().map(|node| graph.pos(node))).unwrap_or_default();
        Ok(Self {
            space: Arc::clone(space),
            walker: Walker::new(space)?,
            choices: Buffer::new(),
            finish: Pos::new(first.row.midpoint(last.row), first.col.midpoint(last.col)),
            found: 0,
            patience: 0,
            luby: (0, 0),
            runs: 0,
            random: Random::default(),
        })
    }

    /// Tries so many more steps, or stops on the last path once one run has found `wanted`.
    pub(super) fn finds(&mut self, wanted: u64, steps: usize) -> Result<bool> {
        for _ in 0..steps {
            let Some(Choice { depth, node, .. }) = self.choices.pop().filter(|_| self.patience > 0)
            else {
                self.restart()?;
                continue;
            };
            // The walker may have backed out of a trap, to a cell before this choice.
            if depth > self.walker.path().len() {
                continue;
            }
            self.walker.back_to(depth);
            if !self.walker.enter(node)? {
                continue;
            }
            self.patience -= 1;
            if self.walker.completes_or_backs_out()? {
                self.found += 1;
                self.patience += self.space.graph.len() as u64;
                if self.found >= wanted {
                    return Ok(true);
                }
            }
            if self.walker.path().len() > depth {
                self.branch()?;
            }
        }
        Ok(false)
    }

    fn restart(&mut self) -> Result<()> {
        let (round, term) = self.luby;
        self.luby =
            if round & round.wrapping_neg() == term { (round + 1, 1) } else { (round, 2 * term) };
        (self.found, self.patience) = (0, 2 * self.luby.1 * self.space.graph.len() as u64);
        self.runs += 1;
        self.walker.back_to(0);
        self.choices.clear();
        self.branch()
    }

    /// Stacks the steps from the walker's last cell, with the best on top.
    fn branch(&mut self) -> Result<()> {
        let (space, walker, before) = (&*self.space, &mut self.walker, self.choices.len());
        let (depth, nodes) = (walker.path().len(), walker.choices(space));
        let finish = walker.path().first().filter(|_| space.closed).map_or(self.finish, |&it| it);
        walker.tick(12 * nodes.len())?;
        for &node in nodes.iter().filter(|&&node| walker.is_free(node)) {
            let (steps_left, is_direct) = walker.steps_left_after(node);
            let noise = if self.runs == 1 { 0 } else { self.random.below(1 << 10) as i64 };
            let rank = if is_direct {
                (steps_left, noise)
            } else {
                let exits = space.graph.successors(node).iter().filter(|&&it| walker.is_free(it));
                let pos = space.graph.pos(node);
                let gap = [pos.row.abs_diff(finish.row), pos.col.abs_diff(finish.col)];
                let distance = gap.map(|gap| (gap as f64).powi(2)).iter().sum::<f64>().sqrt();
                // The noise outweighs two cells of distance.
                (exits.count() as u64, noise - (512.0 * distance) as i64)
            };
            self.choices.push(Choice { depth, node, rank })?;
        }
        self.choices[before..].sort_unstable_by_key(|choice| std::cmp::Reverse(choice.rank));
        Ok(())
    }
}
