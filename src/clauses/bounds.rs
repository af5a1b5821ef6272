//! Bounds on how many of some literals hold, kept by counting.
//!
//! Once a bound is reached, its other literals are false. That takes memory in proportion to the literals,
//! where clauses would take their square.

use batsat::Lit;

use super::assignment::{Assignment, Reason};
use crate::error::Result;
use crate::graph::Csr;
use crate::limits::Buffer;

#[derive(Default)]
pub(super) struct Bounds {
    bounds: Buffer<Bound>,
    /// For each bound, its literals and then those of them that hold, in the order in which they came to.
    lits: Buffer<Lit>,
    /// For each literal, its bounds. It is made before the first search.
    of_lit: Option<Csr>,
    /// The bounds whose counts have risen, in order.
    raised: Vec<u32>,
}

/// Places in [`Bounds::lits`].
#[derive(Clone, Copy)]
struct Bound {
    first: u32,
    /// Those that hold are from here to `next`, which may reach `end`.
    holding: u32,
    next: u32,
    end: u32,
}

impl Bounds {
    /// Requires that at most so many of `lits` hold, which is at least 1.
    pub(super) fn add(&mut self, lits: &[Lit], most: usize) -> Result<()> {
        let first = self.lits.len() as u32;
        self.lits.extend_from_slice(lits)?;
        let holding = self.lits.len() as u32;
        self.lits.extend_from_slice(&lits[..most])?;
        self.bounds.push(Bound {
            first,
            holding,
            next: holding,
            end: Buffer::<Lit>::number(self.lits.len())?,
        })
    }

    pub(super) fn prepare(&mut self, variables: usize) -> Result<()> {
        if self.of_lit.is_none() && !self.bounds.is_empty() {
            let members = || {
                (0..).zip(self.bounds.iter()).flat_map(|(index, bound)| {
                    let lits = &self.lits[bound.first as usize..bound.holding as usize];
                    lits.iter().map(move |lit| (lit.idx(), index))
                })
            };
            self.of_lit = Some(Csr::grouped(2 * variables, members)?);
        }
        Ok(())
    }

    /// Counts a literal that has come to hold. If that is one too many, it says `false` and gives the `causes`.
    #[inline]
    pub(super) fn note(
        &mut self,
        lit: Lit,
        now: &mut Assignment<'_, '_>,
        causes: &mut Vec<Lit>,
    ) -> bool {
        let Some(of_lit) = self.of_lit.as_ref().filter(|it| (lit.idx() as usize) < it.rows())
        else {
            return true;
        };
        for &index in &of_lit[lit.idx()] {
            let bound = &mut self.bounds[index as usize];
            if bound.next == bound.end {
                causes.extend(self.holding(index).iter().chain([&lit]));
                return false;
            }
            self.lits[bound.next as usize] = lit;
            bound.next += 1;
            self.raised.push(index);
            if bound.next == bound.end {
                let lits = &self.lits[bound.first as usize..bound.holding as usize];
                now.work += lits.len();
                lits.iter().for_each(|&other| now.imply(!other, Reason::Bound(index)));
            }
        }
        true
    }

    /// The literals of a bound that hold.
    pub(super) fn holding(&self, bound: u32) -> &[Lit] {
        let Bound { holding, next, .. } = self.bounds[bound as usize];
        &self.lits[holding as usize..next as usize]
    }

    pub(super) fn height(&self) -> usize {
        self.raised.len()
    }

    pub(super) fn undo_to(&mut self, height: usize) {
        self.raised.drain(height..).for_each(|index| self.bounds[index as usize].next -= 1);
    }
}
