//! Plain offsets on the window's cells: the whole layer is one strip, with a diagonal for each move.
//!
//! For some hundred steps it is four to seven times as fast as the stencil on a graph, which must
//! be built.

use super::arrangement::{Arrangement, Kind, Load, MOST_TERMS};
use super::pass;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features};
use crate::geometry::Pos;
use crate::kernels::{BLOCK, Diagonal, Stencil, Strip};
use crate::limits::Buffer;
use crate::problem::{CellSet, Problem, steps_into};
use crate::walks::layered::{FLAT, NAME, UNSUITED, require_words};
use crate::walks::layout::Layout;

pub(crate) struct StencilOnCells;

impl Counter for StencilOnCells {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        FLAT
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::ByEnd, Answer::Visits]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let (layout, window) = (lay_out(problem)?, problem.window());
        let (entries, gates) = (layout.entries() as f64, layout.gated() as f64);
        let share = |step: isize, size: usize| 1.0 - step.unsigned_abs() as f64 / size as f64;
        let shares = (layout.offsets.iter())
            .map(|offset| share(offset.row, window.height()) * share(offset.col, window.width()));
        let load = Load {
            entries,
            open: window.area(),
            terms: entries * (layout.offsets.len() as f64 + gates),
            singles: 0.0,
            degree: shares.sum(),
            setup: (entries * (2.0 + 2.0 * gates), entries * (3.0 + gates)),
            letters: problem.spec().rules.iter().count() as f64 * entries / 2.0,
        };
        Ok(load
            .estimate(problem, problem.lengths().limit(), context)
            .with_method("a vector stencil"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let words = problem.has_rules().then_some(&problem.spec().rules);
        pass::start(Box::new(lay_out(problem)?), words, problem.lengths(), context.modulus())
    }
}

fn lay_out<'p, 'a>(problem: &'p Problem<'a>) -> Result<Layout<'p, 'a>, Decline> {
    require_words(problem)?;
    let suits = problem.lengths().max().is_some() && !problem.lengths().is_empty();
    let layout = suits.then(|| Layout::of(problem)).flatten();
    layout.filter(|layout| layout.offsets.len() <= MOST_TERMS).ok_or(UNSUITED)
}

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
    fn stencil(&self, backward: bool) -> Result<Stencil> {
        let (len, moves) = (self.entries(), self.offsets.len());
        let mut gates = Buffer::filled(len.saturating_mul(self.gated()), 0)?;
        for (gate, &offset) in gates.chunks_mut(len).zip(&self.offsets) {
            let test = |first, flags: &mut [bool]| {
                steps_into(self.problem, first, offset, backward, flags)
            };
            self.write(gate, test, |flag| -i8::from(flag))?;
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

    fn flags(&self, kind: Kind, retain: &dyn Fn(Pos, &mut [bool])) -> Result<Buffer<i8>> {
        let (cells, mut flags) = (self.cells(kind), Buffer::filled(self.entries(), 0)?);
        let test = |first: Pos, flags: &mut [bool]| {
            self.problem.terrain().passable(first, flags);
            cells.retain(first, flags);
            retain(first, flags);
        };
        self.write(&mut flags, test, |flag| -i8::from(flag))?;
        Ok(flags)
    }

    fn each(&self, kind: Kind, visit: &mut dyn FnMut(Pos, usize) -> Result<()>) -> Result<()> {
        self.each_in(&self.cells(kind), visit)
    }
}
