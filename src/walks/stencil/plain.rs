//! Plain offsets on the window's cells: the whole layer is one strip, with a diagonal for each move.

use super::{Arrangement, Kind, Load, Visit};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::kernels::{BLOCK, Diagonal, Stencil, Strip};
use crate::limits::Buffer;
use crate::problem::{CellSet, steps_into};
use crate::walks::layout::Layout;

impl<'a> Layout<'_, 'a> {
    fn entries(&self) -> usize {
        self.len.next_multiple_of(BLOCK)
    }

    /// The moves that need a gate: all, if there is a rule on steps.
    fn gated(&self) -> usize {
        if self.problem.has(Feature::StepRule) { self.offsets.len() } else { 0 }
    }

    fn cells(&self, kind: Kind) -> CellSet<'a> {
        match kind {
            Kind::Open => CellSet::default(),
            Kind::Starts => self.problem.spec().starts.clone(),
            Kind::Ends => self.problem.spec().ends.clone(),
        }
    }
}

impl Arrangement for Layout<'_, '_> {
    fn load(&self) -> Result<Load> {
        let (window, entries) = (self.problem.window(), self.entries() as f64);
        let (moves, gates) = (self.offsets.len() as f64, self.gated() as f64);
        let share = |step: isize, size: usize| 1.0 - step.unsigned_abs() as f64 / size as f64;
        let shares = (self.offsets.iter())
            .map(|offset| share(offset.row, window.height()) * share(offset.col, window.width()));
        Ok(Load {
            entries,
            open: window.area(),
            terms: entries * (moves + gates),
            singles: 0.0,
            degree: shares.sum(),
            setup: (entries * (2.0 + 2.0 * gates), entries * (3.0 + gates)),
            letter: entries / 2.0,
        })
    }

    fn stencil(&self, backward: bool) -> Result<Stencil> {
        let (len, moves) = (self.entries(), self.offsets.len());
        let mut gates = Buffer::filled(len.saturating_mul(self.gated()), 0)?;
        for (gate, &offset) in gates.chunks_mut(len).zip(&self.offsets) {
            let test = |first, flags: &mut [bool]| {
                steps_into(self.problem, first, offset, backward, flags)
            };
            self.write(gate, test, |_, flag| -i8::from(flag))?;
        }
        let diagonals = self.offsets.iter().enumerate().map(|(index, &offset)| Diagonal {
            shift: self.distance(offset) * if backward { 1 } else { -1 },
            gate: index.saturating_mul(len),
        });
        let strip = Strip { entries: 0..len, diagonals: 0..moves, whole: moves - self.gated() };
        Ok(Stencil {
            strips: Buffer::collect([strip])?,
            diagonals: Buffer::collect(diagonals)?,
            singles: Buffer::new(),
            gates,
            reach: self.reach,
            degree: moves,
        })
    }

    fn flags(&self, kind: Kind, letter: Option<u64>) -> Result<Buffer<i8>> {
        let (spec, cells) = (self.problem.spec(), self.cells(kind));
        let test = |first: Pos, flags: &mut [bool]| {
            spec.terrain.passable(first, flags);
            cells.retain(first, flags);
            if let Some(letter) = letter {
                for form in spec.rules.forms() {
                    if let crate::rules::Form::Letters(test) = form {
                        test(letter as usize, first, flags);
                    }
                }
            }
        };
        let mut flags = Buffer::filled(self.entries(), 0)?;
        self.write(&mut flags, test, |_, flag| -i8::from(flag))?;
        Ok(flags)
    }

    fn each(&self, kind: Kind, visit: Visit<'_>) -> Result<()> {
        self.each_in(&self.cells(kind), |pos, entry| visit(entry, pos))
    }
}
