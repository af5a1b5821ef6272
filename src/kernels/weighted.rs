//! Many steps of a stencil whose terms have weights, over any number type that is cheap to copy.

use std::array;
use std::mem::replace;
use std::ops::Range;

use num_traits::{One, Zero};

use super::aligned::ALIGNMENT;
use super::skew::skewed;
use super::stencil::{Diagonal, Flags, Stencil, Strip};
use super::vectorised;
use crate::error::Result;
use crate::limits::{self, Buffer, tick};
use crate::numbers::times;

/// The weights that a round of steps goes over again and again should fit in so many bytes.
const CACHE: usize = 1 << 18;
const LONGEST_ROUND: usize = 32;
const TILE: usize = 512;

/// What the terms of a stencil are multiplied by.
pub(crate) struct Weights<W> {
    /// One for each gate, and zero for a closed one.
    pub(crate) of_gates: Buffer<W>,
    /// One for each entry. It serves all the diagonals of a strip that has only [whole](Strip::whole) ones.
    pub(crate) of_entries: Buffer<W>,
}

/// The layer after `steps` steps from one with 1 at the `starts`. These gain 1 again at each of the
/// first `fed` steps.
pub(crate) fn weigh<W: Zero + One + Clone>(
    stencil: &Stencil,
    weights: &Weights<W>,
    starts: Flags<'_>,
    steps: u64,
    fed: u64,
) -> Result<Buffer<W>> {
    let (len, margin) = (starts.len(), stencil.reach.max(1).next_multiple_of(ALIGNMENT));
    let blank = || Buffer::filled(len + 2 * margin, W::zero());
    let mut layers = [blank()?, blank()?];
    let mut flagged = (0..len).filter(|&entry| starts[entry] != 0);
    flagged.clone().for_each(|entry| layers[0][margin + entry] = W::one());
    let first = flagged.next().unwrap_or(0);
    let end = flagged.next_back().unwrap_or(first) + 1;
    let mut span = first - first % ALIGNMENT..end.next_multiple_of(ALIGNMENT);

    let terms = weights.of_gates.len().div_ceil(len);
    let whole = stencil.strips.iter().filter(|strip| strip.whole > 0).count();
    let factors = if 2 * whole > stencil.strips.len() { 1 } else { terms };
    let longest =
        (CACHE / (margin * (factors + 2) * size_of::<W>().max(1))).clamp(1, LONGEST_ROUND);
    let mut done = 0;
    while done < steps {
        let round = (steps - done).min(longest as u64) as usize;
        let run = |step: usize| {
            let travel = margin * (step + 1);
            span.start.saturating_sub(travel)..len.min(span.end + travel)
        };
        for (step, tile) in skewed(round, run(round - 1), margin, TILE, run) {
            let [even, odd] = &mut layers;
            let (input, output) = if step % 2 == 0 { (even, odd) } else { (odd, even) };
            let feed = (done + (step as u64) < fed).then_some(starts);
            let step = WeightKernel { stencil, weights, feed, input, margin };
            tick(tile.len() * terms)?;
            let output = &mut output[margin..][tile.clone()];
            vectorised(
                #[inline(always)]
                || step.fill(output, tile.start),
            );
        }
        layers.rotate_left(round % 2);
        (span, done) = (run(round - 1), done + round as u64);
        limits::progress(done as f64 / steps as f64)?;
    }
    let [mut last, _] = layers;
    last.remove_first(margin);
    Ok(last)
}

struct WeightKernel<'s, W> {
    stencil: &'s Stencil,
    weights: &'s Weights<W>,
    feed: Option<Flags<'s>>,
    input: &'s [W],
    /// Where entry 0 is in `input`.
    margin: usize,
}

impl<W: Zero + One + Clone> WeightKernel<'_, W> {
    /// Sums the diagonals for as many whole chunks as `output` has, and gives the entry after them.
    #[inline(always)]
    fn fill_chunks<const LANES: usize>(
        &self,
        strip: &Strip,
        output: &mut [W],
        mut at: usize,
    ) -> usize {
        let diagonals = &self.stencil.diagonals[strip.diagonals.clone()];
        for chunk in output.as_chunks_mut::<LANES>().0 {
            let mut sums: [W; LANES] = array::from_fn(|_| W::zero());
            let terms =
                |shift| &self.input[(self.margin + at).wrapping_add_signed(shift)..][..LANES];
            if strip.whole > 0 {
                for terms in diagonals.iter().map(|diagonal| terms(diagonal.shift)) {
                    for lane in 0..LANES {
                        sums[lane] = replace(&mut sums[lane], W::zero()) + terms[lane].clone();
                    }
                }
                let weights = &self.weights.of_entries[at..][..LANES];
                for lane in 0..LANES {
                    chunk[lane] = times(replace(&mut sums[lane], W::zero()), weights[lane].clone());
                }
            } else {
                for &Diagonal { shift, gate } in diagonals {
                    let weights =
                        &self.weights.of_gates[gate + at - strip.entries.start..][..LANES];
                    let terms = terms(shift);
                    for lane in 0..LANES {
                        add_product(&mut sums[lane], &terms[lane], &weights[lane]);
                    }
                }
                *chunk = sums;
            }
            at += LANES;
        }
        at
    }

    #[inline(always)]
    fn fill(&self, output: &mut [W], first: usize) {
        let Self { stencil, weights, feed, input, margin } = *self;
        let (weights, run) = (&*weights.of_gates, first..first + output.len());
        for (strip, Range { start, end }) in stencil.strips_in(run.clone()) {
            // Long chunks share the work of finding each diagonal, if their sums fit the registers.
            let long = if size_of::<W>() <= 8 { end } else { start };
            let rest = self.fill_chunks::<{ 4 * ALIGNMENT }>(
                strip,
                &mut output[start - first..long - first],
                start,
            );
            self.fill_chunks::<ALIGNMENT>(strip, &mut output[rest - first..end - first], rest);
        }
        for single in stencil.singles_in(run.clone()) {
            let (term, weight) = (margin + single.from as usize, single.gate as usize);
            add_product(&mut output[single.to as usize - first], &input[term], &weights[weight]);
        }
        for (sum, &flag) in output.iter_mut().zip(feed.map_or(&[][..], |feed| &feed[run])) {
            if flag != 0 {
                *sum = replace(sum, W::zero()) + W::one();
            }
        }
    }
}

#[inline(always)]
fn add_product<W: Zero + One + Clone>(sum: &mut W, term: &W, weight: &W) {
    *sum = replace(sum, W::zero()) + times(term.clone(), weight.clone());
}
