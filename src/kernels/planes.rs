//! Many steps of a stencil over a whole layer, shared among threads.
//!
//! A layer is cut into bands. A band takes several steps on its own while it is in the cache, on a
//! copy that is wider by the distance that counts travel meanwhile. Exact counts are planes of
//! digits: each plane steps alone, and carries move up only after such a round.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};

use super::aligned::Aligned;
use super::lanes::{Lanes, Residues};
use super::stencil::{BLOCK, Flags, Stencil};
use crate::error::Result;
use crate::limits::{Budget, Buffer};
use crate::numbers::join_digits;

/// The entries in a band that suits the cache.
const BAND: usize = 1 << 14;
const LONGEST_ROUND: usize = 32;
/// The work on a band's margins is kept to about one part in this many.
const MARGIN_SHARE: usize = 16;
/// A round of fewer additions than this is not shared among threads.
const SMALL_ROUND: usize = 1 << 20;

/// The counts after some number of steps.
pub(crate) struct Layer<A: Lanes> {
    /// Least significant first. Each has a margin of zeros at both ends.
    planes: Vec<Aligned<A::Lane>>,
    /// Entries outside this are zero.
    span: Range<usize>,
}

/// Steps layers of one size.
pub(crate) struct Stepper<A: Lanes> {
    level: Level,
    lanes: A,
    /// A multiple of [`BLOCK`].
    len: usize,
    /// No shift is longer.
    reach: usize,
    budget: Budget,
    /// Working copies that are free for another band.
    spare: Mutex<Vec<Scratch<A>>>,
}

struct Scratch<A: Lanes> {
    copies: [Aligned<A::Lane>; 2],
    carries: Buffer<u64>,
}

impl<A: Lanes> Stepper<A> {
    pub(crate) fn new(level: Level, lanes: A, len: usize, reach: usize, budget: &Budget) -> Self {
        Self { level, lanes, len, reach, budget: budget.clone(), spare: Mutex::default() }
    }

    /// The layer with 1 at the flagged entries.
    pub(crate) fn layer(&self, ones: Flags<'_>) -> Result<Layer<A>> {
        let mut plane = self.plane()?;
        for (entry, &flag) in plane[self.margin()..].iter_mut().zip(ones) {
            *entry = if flag == 0 { A::Lane::default() } else { self.lanes.one() };
        }
        let first = ones.iter().position(|&flag| flag != 0).unwrap_or(0);
        let end = ones.iter().rposition(|&flag| flag != 0).map_or(0, |last| last + 1);
        Ok(Layer { planes: vec![plane], span: first..end })
    }

    /// Sets `to` to `from` after one or more steps, at most `most`, and says how many.
    /// A feed must lie within what the first layer had.
    pub(crate) fn advance(
        &self,
        stencil: Stencil<'_>,
        from: &Layer<A>,
        to: &mut Layer<A>,
        most: u64,
    ) -> Result<u64> {
        let work = from.span.len().saturating_mul(from.planes.len() * stencil.sources.len());
        let threads = if work.saturating_mul(most.min(4) as usize) < SMALL_ROUND {
            1
        } else {
            self.budget.threads()
        };
        let bands = (from.span.len() / BAND.max(8 * MARGIN_SHARE * self.reach))
            .max(1)
            .next_multiple_of(threads);
        let affordable = if bands == 1 {
            usize::MAX
        } else {
            from.span.len() / bands / (MARGIN_SHARE * self.reach.max(1))
        };
        let steps = (affordable.clamp(1, Self::longest_round(stencil.sources.len())) as u64)
            .min(most) as usize;

        let span = self.widened(&from.span, steps);
        // What `to` held before must be overwritten too.
        let written = blocks(span.start.min(to.span.start)..span.end.max(to.span.end));
        let written = if to.span.is_empty() { blocks(span.clone()) } else { written };
        to.span = span;
        to.planes.truncate(from.planes.len());
        while to.planes.len() < from.planes.len() {
            to.planes.push(self.plane()?);
        }
        let band_len = written.len().div_ceil(bands).next_multiple_of(BLOCK).max(BLOCK);
        let mut jobs: Vec<_> =
            written.clone().step_by(band_len).map(|first| (first, Vec::new())).collect();
        for plane in &mut to.planes {
            let parts = plane[self.margin()..][written.clone()].chunks_mut(band_len);
            jobs.iter_mut().zip(parts).for_each(|((_, outputs), part)| outputs.push(part));
        }
        let run = |(first, outputs)| self.run_band(stencil, from, first, outputs, steps);
        if self.budget.map_if(threads > 1, jobs, run)?.contains(&true) {
            self.add_plane(to)?;
        }
        Ok(steps as u64)
    }

    /// Sets `words` to the sum of the entries in `runs`. For residues it is not reduced.
    pub(crate) fn sum(&self, layer: &Layer<A>, runs: &[Range<usize>], words: &mut Vec<u64>) {
        let total = |plane: &Aligned<A::Lane>| -> u128 {
            let entries = &plane[self.margin()..];
            runs.iter()
                .flat_map(|run| &entries[run.clone()])
                .map(|&entry| u128::from(entry.into()))
                .sum()
        };
        join_digits(layer.planes.iter().map(total), A::DIGIT_BITS.unwrap_or(u64::BITS), words);
    }

    /// The most steps between carries: each multiplies a digit by at most the number of sources.
    fn longest_round(sources: usize) -> usize {
        match A::DIGIT_BITS {
            Some(bits) => {
                (((1u64 << (u64::BITS - bits)) - 1).ilog(sources.max(2) as u64) as usize).max(1)
            }
            None => LONGEST_ROUND,
        }
    }

    /// Takes the band that begins at `first` through `steps` steps, into its part of each plane.
    /// Says whether the top plane has outgrown its digits.
    fn run_band(
        &self,
        stencil: Stencil<'_>,
        from: &Layer<A>,
        first: usize,
        outputs: Vec<&mut [A::Lane]>,
        steps: usize,
    ) -> Result<bool> {
        let band = first..first + outputs[0].len();
        let needed = |later_steps: usize| blocks(self.widened(&band, later_steps));
        let widest = needed(steps - 1);
        let mut scratch = self.scratch(if steps > 1 { widest.len() } else { 0 }, band.len())?;
        let Scratch { copies: [copy, other], carries } = &mut scratch;
        let (top, mut overflows) = (outputs.len() - 1, false);

        for (index, (plane, output)) in from.planes.iter().zip(outputs).enumerate() {
            let stencil = Stencil { feed: stencil.feed.filter(|_| index == 0), ..stencil };
            for step in 0..steps {
                self.budget.check()?;
                let run = needed(steps - 1 - step);
                let in_copy = self.margin() + run.start - widest.start;
                let (input, centre) = if step == 0 {
                    (&plane[..], self.margin() + run.start)
                } else {
                    (&copy[..], in_copy)
                };
                let target = if step + 1 == steps {
                    &mut *output
                } else {
                    &mut other[in_copy..][..run.len()]
                };
                stencil.step(self.level, self.lanes, input, centre, target, run.start);
                std::mem::swap(copy, other);
            }
            if let Some(bits) = A::DIGIT_BITS {
                let kept = if index == top { u64::MAX } else { (1 << bits) - 1 };
                overflows = dispatch!(self.level, _ => carry::<A>(output, carries, bits, kept));
            }
        }
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        Ok(overflows)
    }

    /// Copies of `len` entries between margins of zeros, and zero carries for a band.
    fn scratch(&self, len: usize, band_len: usize) -> Result<Scratch<A>> {
        let (spare, whole) = (
            self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop(),
            len + 2 * self.margin(),
        );
        let mut scratch = match spare.filter(|spare| spare.copies[0].len() >= whole) {
            Some(spare) => spare,
            None => {
                let copy = || Aligned::zeros(whole + whole / 8, &self.budget);
                Scratch { copies: [copy()?, copy()?], carries: Buffer::new(&self.budget) }
            }
        };
        for copy in scratch.copies.iter_mut().filter(|_| len > 0) {
            copy[self.margin() + len..whole].fill(A::Lane::default());
        }
        scratch.carries.clear();
        scratch.carries.resize(A::DIGIT_BITS.map_or(0, |_| band_len), 0)?;
        Ok(scratch)
    }

    /// Moves what the top plane holds beyond a digit to a new one.
    fn add_plane(&self, layer: &mut Layer<A>) -> Result<()> {
        let (mut upper, bits, top) =
            (self.plane()?, A::DIGIT_BITS.unwrap_or(0), layer.planes.len() - 1);
        for (low, high) in layer.planes[top].iter_mut().zip(upper.iter_mut()) {
            let value: u64 = (*low).into();
            (*low, *high) =
                (A::lane((value & ((1 << bits) - 1)) as i64), A::lane((value >> bits) as i64));
        }
        layer.planes.push(upper);
        Ok(())
    }

    fn plane(&self) -> Result<Aligned<A::Lane>> {
        Aligned::zeros(self.len + 2 * self.margin(), &self.budget)
    }

    fn margin(&self) -> usize {
        self.reach.next_multiple_of(BLOCK)
    }

    /// The entries that are within `steps` steps of `span`.
    fn widened(&self, span: &Range<usize>, steps: usize) -> Range<usize> {
        let travel = self.reach.saturating_mul(steps);
        span.start.saturating_sub(travel)..span.end.saturating_add(travel).min(self.len)
    }
}

impl<A: Residues> Stepper<A> {
    /// Adds the product of two layers, entry by entry, to `sums`. They are left unreduced.
    pub(crate) fn add_products(&self, sums: &mut [u64], a: &Layer<A>, b: &Layer<A>) {
        let start = a.span.start.max(b.span.start);
        let both = start..a.span.end.min(b.span.end).max(start);
        let [a, b] = [a, b].map(|layer| &layer.planes[0][self.margin()..][both.clone()]);
        let sums = &mut sums[both];
        dispatch!(self.level, _ => self.lanes.add_products(sums, a, b));
    }
}

/// The whole blocks that cover `span`.
fn blocks(span: Range<usize>) -> Range<usize> {
    span.start / BLOCK * BLOCK..span.end.next_multiple_of(BLOCK)
}

/// Adds the carries from the plane below, keeps the bits `kept`, and leaves this plane's carries.
/// Says whether there are any.
#[inline(always)]
fn carry<A: Lanes>(digits: &mut [A::Lane], carries: &mut [u64], bits: u32, kept: u64) -> bool {
    let mut any = 0;
    for (digit, carry) in digits.iter_mut().zip(carries) {
        let sum = (*digit).into() + *carry;
        (*digit, *carry) = (A::lane((sum & kept) as i64), sum >> bits);
        any |= *carry;
    }
    any != 0
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::kernels::lanes::{Digits, Narrow, Wide};
    use crate::kernels::{Source, levels, noise};
    use crate::numbers::from_words;

    /// Steps a noisy stencil at every CPU level, and compares each entry with plain arithmetic.
    fn check<A: Lanes>(
        lanes: A,
        modulus: Option<u64>,
        len: usize,
        shifts: &[isize],
        gated: bool,
        steps: u64,
    ) {
        let flags =
            |seed: u64| -> Vec<i8> { noise(seed, len).map(|open| -i8::from(open)).collect() };
        let (open, gates) = (flags(0), Vec::from_iter((1..=shifts.len() as u64).map(flags)));
        let ones: Vec<i8> =
            (0..len).map(|at| if at % 97 == 3 && at > len / 8 { open[at] } else { 0 }).collect();
        let sources = shifts
            .iter()
            .zip(&gates)
            .map(|(&shift, gate)| Source { shift, gate: gated.then_some(&gate[..]) });
        let sources: Vec<_> = sources.collect();

        let mut expected: Vec<BigUint> =
            ones.iter().map(|&flag| u8::from(flag != 0).into()).collect();
        for _ in 0..steps {
            let entry = |at: usize| -> BigUint {
                let taken =
                    sources.iter().filter(|source| source.gate.is_none_or(|gate| gate[at] != 0));
                let terms =
                    taken.filter_map(|source| expected.get(at.checked_add_signed(source.shift)?));
                (terms.sum::<BigUint>() + u8::from(gated && ones[at] != 0))
                    * u8::from(open[at] != 0)
            };
            expected = (0..len).map(entry).collect();
        }
        assert!(expected.iter().any(|count| count.bits() > 10));

        let reach = shifts.iter().map(|shift| shift.unsigned_abs()).max().unwrap();
        for level in levels() {
            let stepper = Stepper::new(level, lanes, len, reach, &Budget::ample());
            let stencil = Stencil { sources: &sources, open: &open, feed: gated.then_some(&ones) };
            let (mut layer, mut next) =
                (stepper.layer(&ones).unwrap(), stepper.layer(&[]).unwrap());
            let (mut left, mut words) = (steps, Vec::new());
            while left > 0 {
                left -= stepper.advance(stencil, &layer, &mut next, left).unwrap();
                std::mem::swap(&mut layer, &mut next);
            }
            for (at, count) in expected.iter().enumerate() {
                stepper.sum(&layer, std::slice::from_ref(&(at..at + 1)), &mut words);
                assert_eq!(
                    from_words(&words),
                    modulus.map_or(count.clone(), |modulus| count % modulus),
                    "{level:?} at {at}"
                );
            }
        }
    }

    #[test]
    fn every_level_and_kind_of_lane_agrees_with_plain_arithmetic() {
        for (shifts, gated) in [
            (&[-21, -20, -19, -1, 1, 19, 20, 21][..], false),
            (&[-130, 0, 7], true),
            (&[-1, 1, 5], false),
        ] {
            check(Digits, None, 640, shifts, gated, 90);
            for modulus in [1, 7, 1 << 30] {
                check(Narrow::new(modulus).unwrap(), Some(modulus), 640, shifts, gated, 90);
            }
            for modulus in [(1 << 30) + 1, (1 << 63) + 29, u64::MAX] {
                check(Wide(modulus), Some(modulus), 640, shifts, gated, 90);
            }
        }
    }

    #[test]
    fn bands_agree_across_their_borders() {
        check(Narrow::new(1009).unwrap(), Some(1009), 8 * BAND, &[-300, -1, 1, 300], true, 8);
        check(Digits, None, 4 * BAND, &[-41, -40, -39, -1, 1, 39, 40, 41], false, 22);
    }
}
