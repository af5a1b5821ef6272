//! What the solver is told as it searches, because clauses for it would be too many.
//!
//! The solver shows the theory each literal that it assigns. The theory may answer with a conflict, or assign
//! a literal of its own, which it explains only if the solver comes to learn from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use batsat::{Lit, TheoryArg};

use super::assignment::{Assignment, Reason};
use super::bounds::Bounds;
use super::cuts::Cuts;
use super::fragments::Fragments;
use super::literals::constant;
use super::network::Network;
use crate::error::Result;
use crate::limits::Buffer;
use crate::problem::Problem;

pub(super) struct Theory {
    pub(super) bounds: Bounds,
    fragments: Fragments,
    /// If a solution is in one piece.
    cuts: Option<Cuts>,
    /// How many of the solver's literals it has seen.
    seen: usize,
    /// For each of the solver's decisions: that number, and the heights of the bounds and the fragments.
    levels: Vec<[usize; 3]>,
    /// For each variable.
    reasons: Buffer<Reason>,
    /// Literals that hold, and together imply another or a conflict.
    causes: Vec<Lit>,
    work: Arc<AtomicUsize>,
}

impl Theory {
    /// It adds its ticks to `work`.
    pub(super) fn new(
        problem: &Problem<'_>,
        network: &Arc<Network>,
        work: Arc<AtomicUsize>,
    ) -> Result<Self> {
        let fragments = Fragments::new(network, problem.loops())?;
        let is_one_piece = problem.loops().limit() <= 1 && problem.jumps() == 0;
        let cuts = is_one_piece.then(|| Cuts::new(network)).transpose()?;
        let (bounds, seen, levels, reasons, causes) = Default::default();
        Ok(Self { bounds, fragments, cuts, seen, levels, reasons, causes, work })
    }

    pub(super) fn prepare(&mut self, variables: usize) -> Result<()> {
        self.reasons.extend_to(variables, Reason::Bound(0))?;
        self.bounds.prepare(variables)
    }

    fn check(&mut self, solver: &mut TheoryArg<'_>, is_final: bool) {
        /// The ticks that the solver takes for each literal.
        const LITERAL: usize = 14;
        let new = std::mem::replace(&mut self.seen, solver.model().len())..self.seen;
        let Self { bounds, fragments, cuts, reasons, causes, .. } = self;
        let mut now = Assignment { solver, reasons, work: LITERAL * (1 + new.len()) };
        causes.clear();
        // The fragments rely on the bounds, which keep a third edge from a cell.
        let is_consistent = new
            .clone()
            .all(|at| bounds.note(now.solver.model()[at], &mut now, causes))
            && new.into_iter().all(|at| fragments.note(now.solver.model()[at], &mut now, causes))
            && fragments.check(is_final, &mut now, causes);
        // A cut says more than any other conflict, and so takes its place.
        let is_joined =
            cuts.as_mut().is_none_or(|cuts| cuts.check(fragments.taken(), &mut now, causes));
        self.work.store(self.work.load(Relaxed) + now.work, Relaxed);
        if !(is_consistent && is_joined) {
            // The solver mistakes a conflict of one literal for a new fact.
            causes.push(constant(true));
            causes.iter_mut().for_each(|lit| *lit = !*lit);
            solver.raise_conflict(causes, false);
        }
    }
}

impl batsat::Theory for Theory {
    fn partial_check(&mut self, solver: &mut TheoryArg<'_>) {
        self.check(solver, false);
    }

    fn final_check(&mut self, solver: &mut TheoryArg<'_>) {
        self.check(solver, true);
    }

    fn create_level(&mut self) {
        self.levels.push([self.seen, self.bounds.height(), self.fragments.height()]);
    }

    fn pop_levels(&mut self, levels: usize) {
        let kept = self.levels.len() - levels;
        let [seen, bounds, fragments] = self.levels[kept];
        self.levels.truncate(kept);
        self.seen = seen;
        self.bounds.undo_to(bounds);
        self.fragments.undo_to(fragments);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, lit: Lit) -> &[Lit] {
        match self.reasons[lit.var().idx() as usize] {
            Reason::Bound(bound) => self.bounds.holding(bound),
            Reason::Loop(taken) => {
                self.causes.clear();
                self.fragments.explain(lit, taken as usize, &mut self.causes);
                &self.causes
            }
        }
    }
}
