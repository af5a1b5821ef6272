//! Where the moves from a cell land, and which of those steps the rules allow.

use std::cell::{Cell, RefCell};

use super::cells::{RUN, single};
use super::{MoveSet, Problem};
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::limits::{Budget, Buffer, Pace};

impl<'a> Problem<'a> {
    /// Whether the rules on steps allow one between two passable cells.
    #[inline]
    pub(crate) fn allows_step(&self, from: Pos, to: Pos) -> bool {
        self.spec.step_tests.iter().all(|test| single(|flag| test(from, to, flag)))
    }

    /// Sets each flag to whether its cell may be entered by `offset` from within the window, or with
    /// `backward` left by it. The cells run to the right from `first`.
    pub(crate) fn steps_into(
        &self,
        first: Pos,
        offset: Offset,
        backward: bool,
        flags: &mut [bool],
    ) {
        let (window, sign) = (self.window(), if backward { 1 } else { -1 });
        let (row, col) = (
            first.row as i128 + sign * offset.row as i128,
            first.col as i128 + sign * offset.col as i128,
        );
        let index = |bound: usize| (bound as i128 - col).clamp(0, flags.len() as i128) as usize;
        let inside = index(window.cols.start)..index(window.cols.end);
        flags.fill(false);
        let Some(row) = usize::try_from(row).ok().filter(|row| window.rows.contains(row)) else {
            return;
        };
        let mut far_is_open = [false; RUN];
        for (start, flags) in inside.clone().step_by(RUN).zip(flags[inside].chunks_mut(RUN)) {
            let (near, far) = (
                Pos::new(first.row, first.col + start),
                Pos::new(row, (col + start as i128) as usize),
            );
            self.terrain().passable(near, flags);
            self.terrain().passable(far, &mut far_is_open[..flags.len()]);
            flags.iter_mut().zip(&far_is_open).for_each(|(flag, open)| *flag &= open);
            let (from, to) = if backward { (near, far) } else { (far, near) };
            self.spec.step_tests.iter().for_each(|test| test(from, to, flags));
        }
    }

    pub(super) fn stepper(&self, budget: &Budget) -> Stepper<'_, 'a> {
        Stepper {
            problem: self,
            offsets: Vec::new(),
            landings: Buffer::new(budget),
            budget: budget.clone(),
            pace: budget.pace(),
        }
    }
}

/// Finds where the moves from a cell land.
pub(super) struct Stepper<'p, 'a> {
    problem: &'p Problem<'a>,
    offsets: Vec<Offset>,
    landings: Buffer<Pos>,
    budget: Budget,
    pace: Pace,
}

impl Stepper<'_, '_> {
    /// The cells on which the moves from `from` land, in order, whether or not they may be entered.
    #[inline]
    pub(super) fn landings(&mut self, from: Pos) -> Result<&[Pos]> {
        let terrain = self.problem.terrain();
        let offsets = match &self.problem.spec.moves {
            MoveSet::Uniform(offsets) => &offsets[..],
            MoveSet::Varying(moves) => {
                // A slide across a vast board is cut short when it passes a limit.
                let (looks, failure) = (Cell::new(0u64), RefCell::new(Ok(())));
                let target = |offset| {
                    looks.set(looks.get() + 1);
                    if looks.get() % 4096 == 0 {
                        let bytes = u128::from(looks.get()) * 4 * size_of::<Offset>() as u128;
                        *failure.borrow_mut() = self.budget.check().and(self.budget.afford(bytes));
                    }
                    terrain
                        .land(from, offset)
                        .filter(|&to| failure.borrow().is_ok() && terrain.is_passable(to))
                };
                self.offsets.clear();
                moves(from, &target, &mut self.offsets);
                failure.into_inner()?;
                &self.offsets
            }
        };
        self.pace.tick(1 + offsets.len())?;
        self.landings.clear();
        for to in offsets.iter().filter_map(|&offset| terrain.land(from, offset)) {
            self.landings.push(to)?;
        }
        if self.problem.plain_offsets().is_none() {
            self.landings.sort_unstable();
            self.landings.dedup();
        }
        Ok(&self.landings)
    }
}
