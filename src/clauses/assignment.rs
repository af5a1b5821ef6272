//! The solver's assignment, as the parts of the [theory](super::theory) see it.

use batsat::{Lit, TheoryArg, lbool};

/// Why the theory has assigned a literal.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// The bound with this index has been reached.
    Bound(u32),
    /// Its edge would close a loop too soon, given the first so many edges that were taken.
    Loop(u32),
}

pub(super) struct Assignment<'s, 'a> {
    pub(super) solver: &'s mut TheoryArg<'a>,
    /// For each variable.
    pub(super) reasons: &'s mut [Reason],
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
