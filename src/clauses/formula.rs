//! A formula in the hands of the solver, kept within the limits.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::literals::constant;
use super::network::Network;
use super::theory::Theory;
use crate::error::{Error, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, Reservation, check, tick};
use crate::problem::Problem;

pub(super) struct Formula {
    solver: Solver<Meter>,
    theory: Theory,
    scratch: Vec<Lit>,
}

impl Formula {
    /// Its first variables after the constant are the edges of the network.
    pub(super) fn new(problem: &Problem<'_>, network: &Arc<Network>) -> Result<Self> {
        let work = Arc::new(AtomicUsize::new(0));
        let theory = Theory::new(problem, network, Arc::clone(&work))?;
        let meter = Meter {
            work,
            bytes: 0,
            held: RefCell::new((0, Reservation::new())),
            failure: RefCell::new(Ok(())),
        };
        // By default the solver would keep few learnt clauses, as it sees few to begin with.
        let options =
            SolverOpts { restart_first: 50, min_learnts_lim: 10_000, ..SolverOpts::default() };
        let mut formula = Self { solver: Solver::new(options, meter), theory, scratch: Vec::new() };
        (0..=network.edges.len()).try_for_each(|_| formula.variable().map(drop))?;
        formula.clause([constant(true)])?;
        Ok(formula)
    }

    pub(super) fn variable(&mut self) -> Result<Lit> {
        self.solver.cb_mut().charge(Meter::VARIABLE)?;
        Ok(Lit::new(self.solver.new_var_default(), true))
    }

    /// What the literal is, if that follows with no search.
    pub(super) fn known(&self, lit: Lit) -> Option<bool> {
        let value = self.solver.value_lvl_0(lit);
        (value != lbool::UNDEF).then_some(value == lbool::TRUE)
    }

    /// Requires that one of `lits` holds.
    #[inline]
    pub(super) fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) -> Result<()> {
        self.scratch.clear();
        self.scratch.extend(lits);
        self.solver.cb_mut().charge(Meter::clause(&self.scratch))?;
        self.solver.add_clause_reuse(&mut self.scratch);
        Ok(())
    }

    /// Requires that not all of `lits` hold. It fails only for lack of memory, so a model that has been found is
    /// not lost to an interruption.
    pub(super) fn rule_out(&mut self, lits: impl Iterator<Item = Lit>) -> Result<()> {
        let mut clause = Vec::from_iter(lits.map(|lit| !lit));
        self.solver.cb_mut().bytes += Meter::clause(&clause);
        self.solver.cb().hold()?;
        self.solver.add_clause_reuse(&mut clause);
        Ok(())
    }

    /// Requires that the number of `lits` that hold lies in a range.
    pub(super) fn between(
        &mut self,
        lits: impl IntoIterator<Item = Lit>,
        range: impl Into<Lengths>,
    ) -> Result<()> {
        let (mut open, mut range) = (Vec::new(), range.into());
        for lit in lits {
            match self.known(lit) {
                Some(holds) => range = range.minus(holds.into()),
                None => open.push(lit),
            }
        }
        let range = range.and(..=open.len() as u64);
        if range.is_empty() {
            return self.clause([]);
        }
        self.at_most(&open, range.limit() as usize)?;
        open.iter_mut().for_each(|lit| *lit = !*lit);
        self.at_most(&open, open.len() - range.min() as usize)
    }

    /// A few literals get a clause for each set of them that is too large. More get a counter in the theory.
    fn at_most(&mut self, lits: &[Lit], most: usize) -> Result<()> {
        const FEW: usize = 5;
        if most >= lits.len() {
            Ok(())
        } else if most == 0 {
            lits.iter().try_for_each(|&lit| self.clause([!lit]))
        } else if most + 1 == lits.len() {
            self.clause(lits.iter().map(|&lit| !lit))
        } else if lits.len() <= FEW {
            let mut sets =
                (0..1u64 << lits.len()).filter(|set| set.count_ones() as usize == most + 1);
            sets.try_for_each(|set| self.clause(crate::batch::members(set).map(|at| !lits[at])))
        } else {
            self.theory.bounds.add(lits, most)
        }
    }

    /// Looks for a model in which the `assumptions` hold. If it is interrupted, it keeps what it has learnt.
    /// No counter may be added after the first call.
    pub(super) fn solve(&mut self, assumptions: &[Lit]) -> Result<bool> {
        self.theory.prepare(self.solver.num_vars() as usize)?;
        tick(self.solver.num_vars() as usize)?;
        let outcome = self.solver.solve_limited_th(&mut self.theory, assumptions);
        let failure = self.solver.cb().failure.replace(Ok(()));
        if outcome == lbool::UNDEF {
            failure.and(check()).map(|()| unreachable!("only a failure stops it"))
        } else {
            Ok(outcome == lbool::TRUE)
        }
    }

    /// Whether the literal holds in the last model.
    #[inline]
    pub(super) fn holds(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}

/// Charges the solver's work and memory to the budget, and stops it at a limit.
struct Meter {
    /// The ticks that are still to be charged. The theory adds to them.
    work: Arc<AtomicUsize>,
    /// About the memory that the solver has allocated, and how much is held for it.
    bytes: usize,
    held: RefCell<(usize, Reservation)>,
    failure: RefCell<Result<()>>,
}

impl Meter {
    /// In bytes, with room for the solver's vectors to double.
    const VARIABLE: usize = 320;

    fn clause(lits: &[Lit]) -> usize {
        64 + 12 * lits.len()
    }

    #[inline]
    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        self.hold().and_then(|()| tick(bytes / 8))
    }

    #[inline]
    fn hold(&self) -> Result<()> {
        let (held, reservation) = &mut *self.held.borrow_mut();
        if self.bytes > *held {
            // The solver numbers the words of its clauses in 32 bits.
            Buffer::<u32>::number(self.bytes / 4)
                .map_err(|_| Error::OutOfMemory { needed: self.bytes as u128 })?;
            let more = self.bytes.saturating_add(self.bytes / 16 + 4096);
            reservation.resize(more as u128)?;
            *held = more;
        }
        Ok(())
    }
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, lits: &[Lit], _: ClauseKind) {
        /// The ticks that lead up to a conflict, beyond those that the theory sees.
        const CONFLICT: usize = 1000;
        self.bytes += Self::clause(lits);
        self.work.store(self.work.load(Relaxed) + CONFLICT + 40 * lits.len(), Relaxed);
    }

    fn on_delete_clause(&mut self, lits: &[Lit]) {
        self.bytes -= Self::clause(lits);
    }

    #[inline]
    fn stop(&self) -> bool {
        let mut failure = self.failure.borrow_mut();
        if failure.is_ok() {
            *failure = tick(self.work.load(Relaxed)).and_then(|()| self.hold());
            self.work.store(0, Relaxed);
        }
        failure.is_err()
    }
}
