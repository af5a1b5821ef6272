//! The frontier as a system: a stage for each level, after one that holds the first state.

use std::ops::RangeInclusive;

use super::distance::StepBound;
use super::level::Levels;
use super::notes::Annotator;
use super::plan::SweepPlan;
use super::states::States;
use super::transition::CLOSED;
use crate::error::Result;
use crate::limits::{self, Buffer};
use crate::transfer::{End, Label, Stage, StageBuffer, System};

/// Bounding a state's steps costs about as much as carrying it, so it is done only every so many cells.
const CELLS_PER_BOUND: usize = 3;

pub(super) struct FrontierSystem<'a> {
    plan: &'a SweepPlan,
    levels: Levels<'a>,
    annotator: Option<Annotator<'a>>,
    states: Box<dyn States>,
    doomed: Buffer<bool>,
    bound: Option<StepBound>,
    made: StageBuffer,
}

impl<'a> FrontierSystem<'a> {
    pub(super) fn new(plan: &'a SweepPlan) -> Result<Self> {
        let levels = Levels::new(&plan.network, &plan.cells)?;
        let (states, doomed, made) = (plan.key.states()?, Buffer::new(), StageBuffer::new());
        Ok(Self { plan, levels, annotator: plan.annotator()?, states, doomed, bound: None, made })
    }
}

impl System for FrontierSystem<'_> {
    fn advance(&mut self) -> Result<bool> {
        let made = &mut self.made;
        made.begin();
        if made.held == 0 {
            self.states.load(&[self.levels.first_state()])?;
            made.starts.push(1)?;
        } else if self.levels.advance()? {
            let level = self.levels.level();
            let update =
                self.annotator.as_mut().map(|annotator| annotator.advance(level)).transpose()?;
            self.states.advance(level, update.as_ref(), &self.doomed, &mut made.links)?;
            for label in 0..level.labels() << u32::from(self.plan.is_directed()) {
                let arcs = level.arcs(label, self.plan.is_directed());
                let steps =
                    arcs.into_iter().flatten().map(|arc| self.plan.network.length(arc)).sum();
                made.labels
                    .push(Label { arcs: arcs.map(|arc| arc.unwrap_or(Label::NO_ARC)), steps })?;
            }
        } else {
            return Ok(false);
        }
        let (first, cells_left) = (made.add_states(self.states.len())?, self.levels.cells_left());
        made.retired = made.held;
        // A tour has closed. Legs are complete when no node is left, as all open ends have gone.
        let complete = if self.plan.network.legs.is_some() { 1..self.states.len() } else { 0..1 };
        for state in complete.take_while(|_| cells_left == 0) {
            if state == CLOSED as usize
                || self.annotator.as_ref().is_none_or(|it| it.accepts(self.states.notes(state)))
            {
                made.ends.push(End { state: first + state as u32, ..End::default() })?;
            }
        }
        self.doomed.clear();
        let landmarks =
            self.plan.landmarks.as_ref().filter(|_| cells_left.is_multiple_of(CELLS_PER_BOUND));
        self.bound = landmarks.map(|landmarks| landmarks.bound(&self.levels));
        limits::progress(1.0 - cells_left as f64 / self.plan.cells.len() as f64)?;
        Ok(true)
    }

    fn stage(&self) -> Stage<'_> {
        self.made.stage()
    }

    fn steps_left(&self, state: usize) -> RangeInclusive<u32> {
        if state == CLOSED as usize {
            return 0..=0;
        }
        let needed = self.bound.as_ref().map_or(0, |bound| self.states.steps_needed(state, bound));
        needed.try_into().unwrap_or(u32::MAX)
            ..=(self.levels.cells_left() + self.plan.network.corridors.len()) as u32
    }

    fn abandon(&mut self, state: usize) {
        // Without the room to note this, the state is merely carried on.
        if self.doomed.resize(self.states.len(), false).is_ok() {
            self.doomed[state] = true;
        }
    }
}
