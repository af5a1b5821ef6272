//! Looking for a few self-avoiding paths, by trying the most promising step first.
//!
//! A path that has nodes to use up goes where there are the fewest exits (Warnsdorff), and among
//! equals keeps away from where it must end. Any other path heads for its next waypoint or an end.
//! An early mistake can cost ages, so the search restarts now and then, with ties broken at random.
//! The lengths of those runs follow Luby, Sinclair and Zuckerman: 1, 1, 2, 1, 1, 2, 4, …

use std::sync::Arc;

use super::model::Model;
use super::path::Path;
use super::propagators::Remainder;
use super::random::Random;
use super::walker::Walker;
use crate::error::Result;
use crate::geometry::{Pos, bounding_box};
use crate::limits::tick;

pub(super) struct Greedy<'a> {
    pub(super) walker: Walker<'a>,
    model: Arc<Model<'a>>,
    /// The middle of the rectangle around the ends.
    finish: Pos,
    /// The paths that this run has found.
    found: u64,
    /// The nodes that this run may still enter.
    steps_left: u64,
    /// The state of Knuth's generator of Luby's sequence, whose term is the second.
    luby: (u64, u64),
    random: Random,
}

impl<'a> Greedy<'a> {
    pub(super) fn new(model: &Arc<Model<'a>>) -> Result<Self> {
        let graph = &model.space.graph;
        let (first, last) =
            bounding_box(graph.end_nodes().map(|node| graph.pos(node))).unwrap_or_default();
        Ok(Self {
            walker: Walker::new(model)?,
            model: Arc::clone(model),
            finish: Pos::new(first.row.midpoint(last.row), first.col.midpoint(last.col)),
            found: 0,
            steps_left: 0,
            luby: (0, 0),
            random: Random::default(),
        })
    }

    /// Takes so many more steps, or stops on the last path once one run has found `wanted`.
    pub(super) fn finds(&mut self, wanted: u64, steps: usize) -> Result<bool> {
        let nodes = self.model.space.graph.len() as u64;
        for _ in 0..steps {
            if self.steps_left > 0
                && let Some(is_whole) = self.walker.step()?
            {
                self.found += u64::from(is_whole);
                self.steps_left = self.steps_left - 1 + nodes * u64::from(is_whole);
            } else {
                let (round, term) = self.luby;
                let is_last = round & round.wrapping_neg() == term;
                self.luby = if is_last { (round + 1, 1) } else { (round, 2 * term) };
                (self.found, self.steps_left) = (0, 2 * self.luby.1 * nodes);
                self.walker.start_from(&[])?;
            }
            let choices = self.walker.untried.len();
            self.sort_choices()?;
            if self.found >= wanted {
                return Ok(true);
            }
            tick(12 * choices)?;
        }
        Ok(false)
    }

    fn sort_choices(&mut self) -> Result<()> {
        let Model { space, propagators, .. } = &*self.model;
        self.walker.sort_choices(|path: &Path, node| {
            let is_first_run = self.luby.0 == 1;
            let noise = if is_first_run { 0 } else { self.random.below(1 << 10) as i64 };
            if !space.covers_all()
                && let remainder = Remainder::of(propagators, path, node)
                && remainder.is_direct
                && path.len() as u64 + remainder.steps >= space.lengths.min()
            {
                return (remainder.steps, noise);
            }
            let exits = space.graph.successors(node).iter().filter(|&&it| path.is_free(it)).count();
            let finish = path.cells.first().filter(|_| space.closed).unwrap_or(&self.finish);
            let pos = space.graph.pos(node);
            let gap = [pos.row.abs_diff(finish.row), pos.col.abs_diff(finish.col)];
            let distance = gap.map(|gap| (gap as f64).powi(2)).iter().sum::<f64>().sqrt();
            // The noise outweighs two cells of distance.
            (exits as u64, noise - (512.0 * distance) as i64)
        })
    }
}
