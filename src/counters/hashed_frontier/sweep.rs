//! Carrying the counts from the first layer to the last.

use super::plan::Plan;
use super::stage::{Stage, Stages};
use super::states::{States, states};
use super::tally::{Tally, Window};
use super::transition::{CLOSED, Link};
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// Gauging a state costs about as much as carrying it, so it is done only every so many cells.
const CELLS_PER_GAUGE: usize = 3;

/// A sweep under way, which holds two layers.
pub(super) struct Sweep<'a> {
    plan: &'a Plan,
    stages: Stages<'a>,
    states: Box<dyn States>,
    doomed: Buffer<bool>,
    /// The tally before the last stage, that stage's links, and the tally after it.
    pub(super) before: Tally,
    pub(super) links: Buffer<Link>,
    pub(super) tally: Tally,
    budget: &'a Budget,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(plan: &'a Plan, modulus: Option<u64>, budget: &'a Budget) -> Result<Self> {
        let stages = Stages::new(&plan.network, &plan.cells, budget)?;
        let mut states = states(plan.forecast.width, budget);
        states.load(&[stages.first_state()])?;
        Ok(Self {
            plan,
            stages,
            states,
            doomed: Buffer::new(budget),
            before: Tally::new(plan.lengths.resolution, modulus, budget)?,
            links: Buffer::new(budget),
            tally: Tally::first(plan.lengths.resolution, modulus, budget)?,
            budget,
        })
    }

    /// Passes one cell, and says whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        if !self.stages.advance()? {
            return Ok(false);
        }
        self.states.advance(self.stages.stage(), &self.doomed, &mut self.links)?;
        std::mem::swap(&mut self.before, &mut self.tally);

        let (rule, cells_left) = (self.plan.lengths, self.stages.cells_left());
        let rulers =
            self.plan.rulers.as_ref().filter(|_| cells_left.is_multiple_of(CELLS_PER_GAUGE));
        let gauge = rulers.map(|rulers| rulers.gauge(&self.stages));
        let states = &*self.states;
        let trim = |state: usize, window: &mut Window| {
            let is_open = state != CLOSED as usize;
            let steps_possible = if is_open { cells_left as u32 } else { 0 };
            window.from = window.from.max(rule.least.saturating_sub(steps_possible));
            if rule.keeps_least {
                window.until = window.until.min(window.from.saturating_add(1));
            }
            if let Some(most) = rule.most {
                let gauge = gauge.as_ref().filter(|_| is_open && window.from < window.until);
                let needed = gauge.map_or(0, |gauge| states.steps_needed(state, gauge));
                window.until =
                    window.until.min((u64::from(most) + 1).saturating_sub(needed) as u32);
            }
        };
        self.tally.follow(&self.before, &self.links, states.len(), trim, self.budget)?;

        self.doomed.resize(self.tally.doomed().len(), false)?;
        for (flag, is_doomed) in self.doomed.iter_mut().zip(self.tally.doomed()) {
            *flag = is_doomed;
        }
        self.budget.progress(1.0 - cells_left as f64 / self.plan.cells.len() as f64)?;
        Ok(true)
    }

    pub(super) fn stage(&self) -> &Stage {
        self.stages.stage()
    }

    /// Passes the remaining cells, and gives the last tally.
    pub(super) fn finish(mut self) -> Result<Tally> {
        while self.advance()? {}
        Ok(self.tally)
    }
}
