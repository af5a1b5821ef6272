//! Walks of bounded length by plain offsets: every step is one vector stencil over the window.
//!
//! For a range of lengths, the starts are fed in again at each of the first `max - min` steps. The
//! last layer then holds the walks of all those lengths together.

use std::ops::Range;

use num_bigint::BigUint;

use super::layout::Layout;
use super::rewind::rewind;
use crate::error::{Decline, Result};
use crate::feature::{Answer, Feature};
use crate::geometry::Pos;
use crate::kernels::{
    BLOCK, Digits, LaneKind, Lanes, Layer, Level, Residues, Source, Stencil, Stepper,
};
use crate::limits::{Budget, Buffer};
use crate::numbers::{Numbers, from_words};
use crate::problem::{CellSet, Context, Estimate, Problem};

/// Calls a method that is generic over the kind of lane, with the kind that suits the modulus.
macro_rules! with_lanes {
    ($modulus:expr, |$lanes:ident| $call:expr, $exact:expr) => {
        match LaneKind::of($modulus) {
            LaneKind::Narrow($lanes) => $call,
            LaneKind::Wide($lanes) => $call,
            LaneKind::Exact => $exact,
        }
    };
    ($modulus:expr, |$lanes:ident| $call:expr) => {
        with_lanes!($modulus, |$lanes| $call, {
            let $lanes = Digits;
            $call
        })
    };
}

pub(super) struct Stenciled<'p, 'a> {
    problem: &'p Problem<'a>,
    layout: Layout<'p, 'a>,
    most: u64,
}

impl<'p, 'a> Stenciled<'p, 'a> {
    pub(super) fn of(
        problem: &'p Problem<'a>,
        answer: Answer,
        modulus: Option<u64>,
    ) -> Option<Self> {
        use Feature::{Avoid, Band, Ends, Length, Starts, StepRule, Walls, Word};
        /// More would overflow a digit in one step.
        const MOST_MOVES: usize = 1 << 15;
        let most = problem.lengths().max()?;
        let suits = problem.has_only(&[Starts, Ends, Walls, Avoid, Band, Length, StepRule, Word])
            && !problem.lengths().is_empty()
            && (answer != Answer::Visits || modulus.is_some() && !problem.has(Word));
        let layout = suits.then(|| Layout::of(problem))??;
        (layout.offsets.len() <= MOST_MOVES).then_some(Self { problem, layout, most })
    }

    pub(super) fn estimate(&self, context: &Context<'_>) -> Estimate {
        let (problem, layout, window) = (self.problem, &self.layout, self.problem.window());
        let (cells, steps, moves) =
            (self.len() as f64, self.most as f64, layout.offsets.len() as f64);
        let share = |step: isize, size: usize| 1.0 - step.unsigned_abs() as f64 / size as f64;
        let degree: f64 = layout
            .offsets
            .iter()
            .map(|offset| share(offset.row, window.height()) * share(offset.col, window.width()))
            .sum();
        let planes = 1.0 + steps * degree.max(1.0).log2() / 48.0;
        // Obstacles may keep the counts far smaller, so then their growth is watched, not predicted.
        let is_open = !problem.has_any(&[
            Feature::Walls,
            Feature::Avoid,
            Feature::Band,
            Feature::StepRule,
            Feature::Word,
        ]) && !problem.is_acyclic();
        let (each, bytes) = match LaneKind::of(context.modulus()) {
            LaneKind::Narrow(_) => (0.04, 4.0),
            LaneKind::Wide(_) => (0.2, 8.0),
            LaneKind::Exact => (0.035 * (1.0 + planes), 8.0 * if is_open { planes } else { 1.0 }),
        };
        let (gates, letters) = (
            if problem.has(Feature::StepRule) { moves } else { 0.0 },
            problem.spec().words.len() as f64,
        );
        let (passes, layers) = match context.answer() {
            Answer::Visits => (4.5, 4.0 + 2.0 * steps.sqrt()),
            Answer::ByLength => (3.0, 2.0),
            _ => (1.0, 2.0),
        };
        let time = 1000.0
            + cells * (2.0 + 2.0 * gates)
            + passes * steps * (30.0 + cells * (each * (1.0 + moves + gates) + letters / 2.0));
        Estimate::new(time)
            .with_memory(cells * (layers * bytes + 3.0 + gates))
            .with_method("a vector stencil")
    }

    pub(super) fn total(&self, context: &Context<'_>) -> Result<BigUint> {
        with_lanes!(context.modulus(), |lanes| Run::new(self, lanes, context.budget())?.total())
    }

    pub(super) fn by_end(&self, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        with_lanes!(context.modulus(), |lanes| Run::new(self, lanes, context.budget())?.by_end())
    }

    /// The walks of each length up to `most`, whatever the least length. Residues are not reduced.
    pub(super) fn by_length(&self, most: u64, context: &Context<'_>) -> Result<Vec<BigUint>> {
        with_lanes!(context.modulus(), |lanes| Run::new(self, lanes, context.budget())?
            .by_length(most))
    }

    pub(super) fn visits(&self, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        with_lanes!(
            context.modulus(),
            |lanes| Run::new(self, lanes, context.budget())?.visits(),
            Err(Decline::Modulus("a modulus").into())
        )
    }

    fn len(&self) -> usize {
        self.layout.len.next_multiple_of(BLOCK)
    }

    /// A flag for each entry, from a test on runs of cells, between `margin` clear ones on each side.
    fn flags(
        &self,
        margin: usize,
        budget: &Budget,
        test: impl FnMut(Pos, &mut [bool]),
    ) -> Result<Buffer<i8>> {
        let mut flags = Buffer::filled(self.len() + 2 * margin, 0, budget)?;
        self.layout.write(&mut flags[margin..], budget, test, |_, flag| -i8::from(flag))?;
        Ok(flags)
    }

    /// The passable cells of a set that hold the words' letter with this index.
    fn cells(&self, set: &CellSet<'_>, letter: usize, budget: &Budget) -> Result<Buffer<i8>> {
        self.flags(0, budget, |first, flags| {
            self.problem.terrain().passable(first, flags);
            set.retain(first, flags);
            self.problem.spec().words.iter().for_each(|word| (word.test)(letter, first, flags));
        })
    }
}

/// The stencil of one problem, ready to step.
struct Run<'r, 'a, A: Lanes> {
    plan: &'r Stenciled<'r, 'a>,
    stepper: Stepper<A>,
    /// For each move, if there are rules on steps, the cells that it may enter.
    gates: Vec<Buffer<i8>>,
    budget: &'r Budget,
}

impl<'r, 'a, A: Lanes> Run<'r, 'a, A> {
    fn new(plan: &'r Stenciled<'r, 'a>, lanes: A, budget: &'r Budget) -> Result<Self> {
        let Stenciled { problem, layout, .. } = plan;
        let gated = layout.offsets.iter().filter(|_| problem.has(Feature::StepRule));
        let gates = gated.map(|&offset| {
            plan.flags(layout.reach, budget, |first, flags| {
                problem.steps_into(first, offset, false, flags)
            })
        });
        Ok(Self {
            plan,
            stepper: Stepper::new(Level::new(), lanes, plan.len(), layout.reach, budget),
            gates: gates.collect::<Result<_>>()?,
            budget,
        })
    }

    fn total(&self) -> Result<BigUint> {
        let mut words = Vec::new();
        self.stepper.sum(&self.all_lengths()?, &self.ends()?, &mut words);
        Ok(from_words(&words))
    }

    fn by_end(&self) -> Result<Vec<(Pos, BigUint)>> {
        let (layer, mut words) = (self.all_lengths()?, Vec::new());
        let mut counts = Numbers::new(self.budget);
        self.plan.layout.each_in(&self.plan.problem.spec().ends, self.budget, |pos, index| {
            self.stepper.sum(&layer, std::slice::from_ref(&(index..index + 1)), &mut words);
            counts.push(pos, &words)
        })?;
        Ok(counts.into_vec())
    }

    fn by_length(&self, most: u64) -> Result<Vec<BigUint>> {
        let (ends, mut words, mut counts) = (self.ends()?, Vec::new(), Numbers::new(self.budget));
        self.walk(most, 0, 1, |layer| {
            self.stepper.sum(layer, &ends, &mut words);
            counts.push((), &words)
        })?;
        Ok(counts.into_vec().into_iter().map(|((), count)| count).collect())
    }

    /// For each cell, the walks of any allowed length that stop there.
    fn all_lengths(&self) -> Result<Layer<A>> {
        let most = self.plan.most;
        self.walk(most, most - self.plan.problem.lengths().min(), u64::MAX, |_| Ok(()))
    }

    /// Takes `steps` steps from the starts, and feeds those in again at the first `fed` of them.
    /// `note` sees the first layer, and then one at least every `stride` steps.
    fn walk(
        &self,
        steps: u64,
        fed: u64,
        stride: u64,
        mut note: impl FnMut(&Layer<A>) -> Result<()>,
    ) -> Result<Layer<A>> {
        let (plan, spec, everywhere) = (self.plan, self.plan.problem.spec(), CellSet::default());
        let (starts, sources) = (plan.cells(&spec.starts, 0, self.budget)?, self.sources(false));
        let (mut layer, mut next) = (self.stepper.layer(&starts)?, self.stepper.layer(&[])?);
        let (mut done, mut open) = (0, plan.cells(&everywhere, 0, self.budget)?);
        note(&layer)?;
        while done < steps {
            let mut most = stride.min(if done < fed { fed } else { steps } - done);
            // Each letter of a word opens other cells.
            if !spec.words.is_empty() {
                (open, most) = (plan.cells(&everywhere, done as usize + 1, self.budget)?, 1);
            }
            let stencil =
                Stencil { sources: &sources, open: &open, feed: (done < fed).then_some(&starts) };
            done += self.stepper.advance(stencil, &layer, &mut next, most)?;
            std::mem::swap(&mut layer, &mut next);
            note(&layer)?;
            self.budget.progress(done as f64 / steps as f64)?;
        }
        Ok(layer)
    }

    /// Where each cell takes its counts from: against the moves, or along them for walks backwards.
    fn sources(&self, backward: bool) -> Vec<Source<'_>> {
        let layout = &self.plan.layout;
        let source = |(index, &offset)| {
            let distance = layout.distance(offset);
            // A gate belongs to the cell that a move enters, which walking backwards is the far one.
            let (shift, gate_shift) = if backward { (distance, distance) } else { (-distance, 0) };
            let gate = self
                .gates
                .get(index)
                .map(|gate: &Buffer<i8>| &gate[layout.reach.wrapping_add_signed(gate_shift)..]);
            Source { shift, gate }
        };
        layout.offsets.iter().enumerate().map(source).collect()
    }

    /// The runs of entries that hold the ends, and perhaps some walls.
    fn ends(&self) -> Result<Buffer<Range<usize>>> {
        let (ends, mut runs) =
            (&self.plan.problem.spec().ends, Buffer::<Range<usize>>::new(self.budget));
        if ends.is_all() {
            return runs.push(0..self.plan.len()).map(|()| runs);
        }
        self.plan.layout.each_in(ends, self.budget, |_, index| match runs.last_mut() {
            Some(run) if run.end == index => {
                run.end += 1;
                Ok(())
            }
            _ => runs.push(index..index + 1),
        })?;
        Ok(runs)
    }
}

impl<A: Residues> Run<'_, '_, A> {
    /// Sums, over each number of steps, the ways to arrive times the ways to finish.
    fn visits(&self) -> Result<Vec<(Pos, BigUint)>> {
        let (plan, spec, stepper, budget) =
            (self.plan, self.plan.problem.spec(), &self.stepper, self.budget);
        let everywhere = CellSet::default();
        let [open, starts, ends] =
            [&everywhere, &spec.starts, &spec.ends].map(|set| plan.cells(set, 0, budget));
        let (open, starts, ends) = (open?, starts?, ends?);
        let (along, against) = (self.sources(false), self.sources(true));
        let forward = Stencil { sources: &along, open: &open, feed: None };

        let mut sums = Buffer::filled(plan.len(), 0, budget)?;
        let (mut onward, mut next) = (stepper.layer(&ends)?, stepper.layer(&[])?);
        let step =
            |_, from: &Layer<A>, to: &mut Layer<A>| stepper.advance(forward, from, to, 1).map(drop);
        rewind(
            stepper.layer(&starts)?,
            plan.most,
            || stepper.layer(&[]),
            step,
            |taken, arrivals| {
                stepper.add_products(&mut sums, arrivals, &onward);
                let may_stop_sooner = taken > spec.lengths.min();
                let backward = Stencil {
                    sources: &against,
                    open: &open,
                    feed: may_stop_sooner.then_some(&ends),
                };
                stepper.advance(backward, &onward, &mut next, 1)?;
                std::mem::swap(&mut onward, &mut next);
                budget.progress(1.0 - taken as f64 / (plan.most as f64 + 1.0))
            },
        )?;
        let mut counts = Numbers::new(budget);
        plan.layout.each_in(&everywhere, budget, |pos, index| counts.push(pos, &[sums[index]]))?;
        Ok(counts.into_vec())
    }
}
