//! The user's weights, as the values of a loop over walks.

use std::cell::RefCell;
use std::ops::Range;

use num_traits::{One, Zero};

use crate::batch::{Batch, Run, StepFn};
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::kernels::vectorised;
use crate::limits::{Buffer, tick};
use crate::numbers::times;
use crate::rules::Way;
use crate::transfer::{Link, Weighted};
use crate::values::{Reads, Steps, Values, merge_run};

/// For each slot, the sum over its walks of the product of their weights.
pub(super) struct Products<'w, W> {
    weight: &'w dyn StepFn<W>,
    /// Fails if the weight of an ambiguous step depends on its direction.
    check_ambiguous: &'w dyn Fn(Step) -> Result<()>,
    slots: Buffer<W>,
    weights: Buffer<W>,
    pub(super) totals: Buffer<W>,
}

impl<'w, W> Products<'w, W> {
    pub(super) fn new(
        weight: &'w dyn StepFn<W>,
        check_ambiguous: &'w dyn Fn(Step) -> Result<()>,
    ) -> Self {
        Self {
            weight,
            check_ambiguous,
            slots: Buffer::new(),
            weights: Buffer::new(),
            totals: Buffer::new(),
        }
    }
}

#[inline(always)]
pub(super) fn add<W: Zero>(sum: &mut W, term: W) {
    *sum = std::mem::replace(sum, W::zero()) + term;
}

impl<W: Zero + One + Clone> Values for Products<'_, W> {
    fn reads(&self) -> Reads {
        Reads::Step
    }

    fn resize(&mut self, len: usize) -> Result<()> {
        self.slots.resize(len, W::zero())
    }

    fn clear(&mut self, slots: Range<usize>) {
        self.slots[slots].fill(W::zero());
    }

    fn remove_first(&mut self, slots: usize) {
        self.slots.remove_first(slots);
    }

    fn spread(&mut self, old: usize, new: usize) -> Result<()> {
        self.slots.spread(old, new, W::zero())
    }

    fn start(&mut self, slots: &[u32], _: &dyn Fn(usize) -> Pos) -> Result<()> {
        slots.iter().for_each(|&slot| add(&mut self.slots[slot as usize], W::one()));
        tick(slots.len() * Weighted::<W>::WORK)
    }

    fn load(&mut self, steps: Steps<'_, '_>) -> Result<()> {
        match steps {
            Steps::Run(run, gates) => {
                self.weights.extend_to(gates.len(), W::zero())?;
                self.weight.of_run(run, gates, &mut self.weights[..gates.len()]);
            }
            Steps::Batch(batch @ Batch { sources, exits }, _) => {
                let mut ambiguous = exits.iter().filter(|exit| exit.is_ambiguous());
                ambiguous.try_for_each(|exit| (self.check_ambiguous)(exit.step(sources)))?;
                self.weights.extend_to(exits.len(), W::zero())?;
                self.weight.of_batch(batch, &mut self.weights[..exits.len()]);
            }
        }
        Ok(())
    }

    fn carry(&mut self, links: &[Link]) -> Result<()> {
        let (slots, weights) = (&mut *self.slots, &*self.weights);
        for links in links.chunks(64) {
            for &Link { from, to, label } in links {
                let term = times(slots[from as usize].clone(), weights[label as usize].clone());
                add(&mut slots[to as usize], term);
            }
            tick(links.len() * Weighted::<W>::WORK)?;
        }
        Ok(())
    }

    fn carry_run(&mut self, way: Way<'_>, first: usize) -> bool {
        // Weights on the heap may be so slow that a run must be interrupted.
        let is_quick = !std::mem::needs_drop::<W>();
        if is_quick {
            let steps = self.weights[first..].iter().zip(way.gates);
            merge_run(&mut self.slots, way, steps, |term, (weight, &gate), sum| {
                add(sum, times(term, if gate { weight.clone() } else { W::zero() }))
            });
        }
        is_quick
    }

    fn finish(&mut self, ends: &[(u32, usize)]) -> Result<()> {
        self.totals.extend_to(ends.iter().fold(0, |len, end| len.max(end.1 + 1)), W::zero())?;
        for &(slot, key) in ends {
            add(&mut self.totals[key], self.slots[slot as usize].clone());
        }
        tick(ends.len() * Weighted::<W>::WORK)
    }
}

/// Primitive weights as another type. They are still asked for many at a time.
pub(super) struct Converted<'w, N, F> {
    weight: &'w dyn StepFn<N>,
    convert: F,
    scratch: RefCell<Vec<N>>,
}

impl<'w, N: Zero + Copy, F> Converted<'w, N, F> {
    /// `convert` may also be shown a zero that is no step's weight.
    pub(super) fn new<W>(weight: &'w dyn StepFn<N>, convert: F) -> Self
    where
        F: Fn(N) -> W,
    {
        Self { weight, convert, scratch: RefCell::default() }
    }

    fn fill<W>(&self, values: &mut [W], ask: impl FnOnce(&mut [N]))
    where
        F: Fn(N) -> W,
    {
        let mut scratch = self.scratch.borrow_mut();
        scratch.resize(values.len(), N::zero());
        ask(&mut scratch);
        vectorised(
            #[inline(always)]
            || convert_all(&scratch, values, &self.convert),
        );
    }
}

impl<N: Zero + Copy, W, F: Fn(N) -> W> StepFn<W> for Converted<'_, N, F> {
    fn of(&self, step: Step) -> W {
        (self.convert)(self.weight.of(step))
    }

    fn of_run(&self, run: Run, gates: &[bool], values: &mut [W]) {
        self.fill(values, |weights| self.weight.of_run(run, gates, weights));
    }

    fn of_batch(&self, batch: Batch<'_>, values: &mut [W]) {
        self.fill(values, |weights| self.weight.of_batch(batch, weights));
    }
}

/// As parameters, the two lists are known not to overlap with what `convert` notes.
#[inline]
fn convert_all<N: Copy, W>(weights: &[N], values: &mut [W], convert: impl Fn(N) -> W) {
    values.iter_mut().zip(weights).for_each(|(value, &weight)| *value = convert(weight));
}
