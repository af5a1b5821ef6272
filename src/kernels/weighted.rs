//! Many steps of a stencil whose terms have weights, over any number type that is cheap to copy.

use std::array;
use std::mem::replace;
use std::ops::Range;

use num_traits::{One, Zero};

use super::aligned::ALIGNMENT;
use super::skew::skewed;
use super::stencil::{Diagonal, Flags, Stencil};
use super::vectorised;
use crate::error::Result;
use crate::limits::{self, Buffer, tick};
use crate::numbers::times;

/// The weights that a round of steps goes over again and again should fit in so many bytes.
const CACHE: usize = 1 << 18;
const LONGEST_ROUND: usize = 32;
const TILE: usize = 1024;

/// What the terms of a stencil are multiplied by.
pub(crate) struct Weights<W> {
    /// One for each gate, and zero for a closed one.
    pub(crate) of_gates: Buffer<W>,
    /// One for each entry. It serves all the diagonals of a strip that has only [whole](super::Strip::whole) ones.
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
    let blank = || Buffer::filled(len + 2 * margin + ALIGNMENT, W::zero());
    let mut buffers = [blank()?, blank()?];
    let skips = buffers.each_ref().map(|buffer| buffer.as_ptr().align_offset(64) % ALIGNMENT);
    let [even, odd] = &mut buffers;
    let mut layers = [&mut even[skips[0]..], &mut odd[skips[1]..]];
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
    Buffer::collect(layers[0][margin..][..len].iter().cloned())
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
    /// The terms that a diagonal has for so many entries, from the one `at`.
    #[inline(always)]
    fn terms(&self, diagonal: &Diagonal, at: usize, len: usize) -> &[W] {
        &self.input[(self.margin + at).wrapping_add_signed(diagonal.shift)..][..len]
    }

    /// Sums whole diagonals, four at a time, and multiplies with the last of those.
    #[inline(always)]
    fn fill_whole(&self, diagonals: &[Diagonal], output: &mut [W], first: usize) {
        let ((rest, fours), len) = (diagonals.as_rchunks::<4>(), output.len());
        let weights = &self.weights.of_entries[first..][..len];
        output.fill(W::zero());
        for terms in rest.iter().map(|diagonal| self.terms(diagonal, first, len)) {
            output.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.clone() + term.clone());
        }
        for (index, [a, b, c, d]) in fours.iter().enumerate() {
            let terms = |diagonal| self.terms(diagonal, first, len);
            let (a, b, c, d, is_last) =
                (terms(a), terms(b), terms(c), terms(d), index + 1 == fours.len());
            for at in 0..len {
                let sum = (a[at].clone() + b[at].clone())
                    + (c[at].clone() + d[at].clone())
                    + output[at].clone();
                output[at] = if is_last { times(sum, weights[at].clone()) } else { sum };
            }
        }
        if fours.is_empty() {
            output
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, it)| *sum = times(sum.clone(), it.clone()));
        }
    }

    #[inline(always)]
    fn fill(&self, output: &mut [W], first: usize) {
        let Self { stencil, weights, feed, input, margin } = *self;
        let (weights, run) = (&*weights.of_gates, first..first + output.len());
        for (strip, Range { start, end }) in stencil.strips_in(run.clone()) {
            let diagonals = &stencil.diagonals[strip.diagonals.clone()];
            let output = &mut output[start - first..end - first];
            if strip.whole > 0 {
                self.fill_whole(diagonals, output, start);
                continue;
            }
            let chunks = output.as_chunks_mut::<ALIGNMENT>().0;
            for (chunk, at) in chunks.iter_mut().zip((start..).step_by(ALIGNMENT)) {
                let mut sums: [W; ALIGNMENT] = array::from_fn(|_| W::zero());
                for diagonal in diagonals {
                    let terms = self.terms(diagonal, at, ALIGNMENT);
                    let weights = &weights[diagonal.gate + at - strip.entries.start..][..ALIGNMENT];
                    for lane in 0..ALIGNMENT {
                        add_product(&mut sums[lane], &terms[lane], &weights[lane]);
                    }
                }
                *chunk = sums;
            }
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
