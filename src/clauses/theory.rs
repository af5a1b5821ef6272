//! What the solver is told as it searches, because clauses for it would be too many.
//!
//! The solver shows the theory each literal that it assigns. The theory may answer with a conflict, or assign
//! a literal of its own, which it explains only if the solver comes to learn from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use batsat::{Lit, TheoryArg, lbool};

use super::bounds::Bounds;
use super::formula::truth;
use super::fragments::Fragments;
use crate::error::Result;
use crate::limits::Buffer;

/// Why the theory has assigned a literal.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// The bound with this index has been reached.
    Bound(u32),
    /// Its edge would close a loop too soon, given the first so many edges that were taken.
    Loop(u32),
}

/// The solver's assignment, as the parts of the theory see it.
pub(super) struct Assignment<'s, 'a> {
    solver: &'s mut TheoryArg<'a>,
    reasons: &'s mut [Reason],
    /// In ticks.
    pub(super) work: usize,
}

impl Assignment<'_, '_> {
    #[inline]
    pub(super) fn value(&self, lit: Lit) -> Option<bool> {
        let value = self.solver.value(lit.var());
        (value != lbool::UNDEF).then_some((value == lbool::TRUE) == lit.sign())
    }

    /// Makes a literal hold, unless it has a value.
    #[inline]
    pub(super) fn imply(&mut self, lit: Lit, reason: Reason) {
        if self.value(lit).is_none() {
            self.reasons[lit.var().idx() as usize] = reason;
            self.solver.propagate(lit);
        }
    }
}

pub(super) struct Theory {
    pub(super) bounds: Bounds,
    fragments: Fragments,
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
    pub(super) fn new(fragments: Fragments, work: Arc<AtomicUsize>) -> Self {
        let (bounds, seen, levels, reasons, causes) = Default::default();
        Self { bounds, fragments, seen, levels, reasons, causes, work }
    }

    pub(super) fn prepare(&mut self, variables: usize) -> Result<()> {
        self.reasons.extend_to(variables, Reason::Bound(0))?;
        self.bounds.prepare(variables)
    }

    fn check(&mut self, solver: &mut TheoryArg<'_>, is_final: bool) {
        /// The ticks that the solver takes for each literal.
        const LITERAL: usize = 14;
        let new = std::mem::replace(&mut self.seen, solver.model().len())..self.seen;
        let Self { bounds, fragments, reasons, causes, .. } = self;
        let mut now = Assignment { solver, reasons, work: LITERAL * (1 + new.len()) };
        causes.clear();
        // The fragments rely on the bounds, which keep a third edge from a cell.
        let is_consistent = new.clone().all(|at| bounds.note(now.solver.model()[at], &mut now, causes))
            && new.into_iter().all(|at| fragments.note(now.solver.model()[at], &mut now, causes))
            && fragments.check(is_final, &mut now, causes);
        self.work.store(self.work.load(Relaxed) + now.work, Relaxed);
        if !is_consistent {
            // The solver mistakes a conflict of one literal for a new fact.
            causes.push(truth());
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
