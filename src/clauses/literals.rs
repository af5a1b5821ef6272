//! The variables whose numbers are fixed: first one that always holds, and then one for each edge.

use batsat::{Lit, Var};

/// A literal that always holds, or one that never does.
#[inline]
pub(super) fn constant(value: bool) -> Lit {
    Lit::new(Var::unsafe_from_idx(0), value)
}

/// The literal which says that an edge is taken.
#[inline]
pub(super) fn edge_lit(edge: u32) -> Lit {
    Lit::new(Var::unsafe_from_idx(edge + 1), true)
}

/// The edge of a literal. For any other variable it is a number that no edge has.
#[inline]
pub(super) fn edge_of(lit: Lit) -> u32 {
    lit.var().idx().wrapping_sub(1)
}
