//! Many steps of a stencil over a whole layer, shared among threads.
//!
//! A layer is cut into bands. A band takes several [skewed](skewed()) steps on its own, on a copy that is
//! wider by the distance that counts travel meanwhile. Exact counts are planes of digits: each
//! plane steps alone, and carries move up only after such a round.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};

use super::aligned::Aligned;
use super::lanes::{Lanes, Residues};
use super::skew::skewed;
use super::stencil::{BLOCK, Flags, Masked};
use crate::error::Result;
use crate::limits::{self, Buffer, tick};
use crate::numbers::{Counts, join_digits};

/// The fewest entries in a band, if the layer has so many.
const BAND: usize = 1 << 14;
/// The bytes in a tile. Smaller ones lose more in overhead than they gain from the nearest cache.
const TILE: usize = 1 << 15;
const LONGEST_ROUND: usize = 32;
/// Bands are wide enough for rounds of so many steps, if the carries can wait that long.
const FAIR_ROUND: usize = 16;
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
    /// Working copies that are free for another band.
    spare: Mutex<Vec<Scratch<A>>>,
}

struct Scratch<A: Lanes> {
    copies: [Aligned<A::Lane>; 2],
    carries: Buffer<A::Lane>,
}

impl<A: Lanes> Stepper<A> {
    /// The bits that a plane stands for.
    const BITS: u32 = match A::DIGIT_BITS {
        Some(bits) => bits,
        None => u64::BITS,
    };

    pub(crate) fn new(level: Level, lanes: A, len: usize, reach: usize) -> Self {
        Self { level, lanes, len, reach, spare: Mutex::default() }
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
        masked: Masked<'_>,
        from: &Layer<A>,
        to: &mut Layer<A>,
        most: u64,
    ) -> Result<u64> {
        let degree = masked.stencil.degree;
        let work = from.span.len().saturating_mul(from.planes.len() * degree);
        let threads = if work.saturating_mul(most.min(4) as usize) < SMALL_ROUND {
            1
        } else {
            limits::threads()
        };
        let longest = Self::longest_round(degree);
        let band = self.reach.saturating_mul(MARGIN_SHARE * longest.min(FAIR_ROUND)).max(BAND);
        let bands = (from.span.len() / band).max(1).next_multiple_of(threads);
        let affordable = if bands == 1 {
            usize::MAX
        } else {
            from.span.len() / bands / (MARGIN_SHARE * self.reach.max(1))
        };
        let steps = (affordable.clamp(1, longest) as u64).min(most) as usize;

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
        let run = |(first, outputs)| self.run_band(masked, from, first, outputs, steps);
        let overflows = limits::map_if(threads > 1, jobs, run)?;
        if overflows.iter().any(|carries| !carries.is_empty()) {
            let mut top = self.plane()?;
            for (part, carries) in top[self.margin()..][written].chunks_mut(band_len).zip(overflows)
            {
                part[..carries.len()].copy_from_slice(&carries);
            }
            to.planes.push(top);
        }
        Ok(steps as u64)
    }

    /// Sets `words` to the sum of the entries in `runs`. For residues it is not reduced.
    pub(crate) fn sum(&self, layer: &Layer<A>, runs: &[Range<usize>], words: &mut Vec<u64>) {
        let total = |plane: &Aligned<A::Lane>| dispatch!(self.level, _ => total::<A>(&plane[self.margin()..], runs));
        join_digits(layer.planes.iter().map(total), Self::BITS, words);
    }

    /// Sets `words` to one entry, unless that is zero.
    pub(crate) fn read(&self, layer: &Layer<A>, entry: usize, words: &mut Vec<u64>) -> bool {
        let digits = layer.planes.iter().map(|plane| plane[self.margin() + entry].into().into());
        let is_positive = digits.clone().any(|digit| digit != 0);
        if is_positive {
            join_digits(digits, Self::BITS, words);
        }
        is_positive
    }

    /// Sets `counts` to the entries of a layer.
    pub(crate) fn read_all(&self, layer: &Layer<A>, counts: &mut Counts) -> Result<()> {
        let mut words = Vec::new();
        counts.reset_from(0, self.len)?;
        for entry in layer.span.clone() {
            tick(layer.planes.len())?;
            if self.read(layer, entry, &mut words) {
                counts.add(entry, &words)?;
            }
        }
        Ok(())
    }

    /// The most steps between carries: each multiplies a digit by at most the degree.
    fn longest_round(degree: usize) -> usize {
        match A::DIGIT_BITS {
            Some(bits) => {
                (((1u64 << (u64::BITS - bits)) - 1).ilog(degree.max(2) as u64) as usize).max(1)
            }
            None => LONGEST_ROUND,
        }
    }

    /// Takes the band that begins at `first` through `steps` steps, into its part of each plane.
    /// Returns the carries out of the top plane, or nothing if they are all zero.
    fn run_band(
        &self,
        masked: Masked<'_>,
        from: &Layer<A>,
        first: usize,
        outputs: Vec<&mut [A::Lane]>,
        steps: usize,
    ) -> Result<Buffer<A::Lane>> {
        let band = first..first + outputs[0].len();
        let needed = |step: usize| blocks(self.widened(&band, steps - 1 - step));
        let (widest, margin) = (needed(0), self.margin());
        let mut scratch = self.scratch(if steps > 1 { widest.len() } else { 0 }, band.len())?;
        let Scratch { copies: [even, odd], carries } = &mut scratch;
        let mut overflows = false;

        for (index, (plane, output)) in from.planes.iter().zip(outputs).enumerate() {
            let masked = Masked { feed: masked.feed.filter(|_| index == 0), ..masked };
            let tile = TILE / size_of::<A::Lane>();
            for (step, tile) in skewed(steps, widest.clone(), margin, tile, needed) {
                tick(8 + tile.len() / BLOCK * (1 + masked.stencil.degree) * 4)?;
                let (copy, other) =
                    if step % 2 == 0 { (&*even, &mut *odd) } else { (&*odd, &mut *even) };
                let in_copy = margin + tile.start - widest.start;
                let (input, centre) =
                    if step == 0 { (plane, margin + tile.start) } else { (copy, in_copy) };
                let target = match step + 1 == steps {
                    true => &mut output[tile.start - first..][..tile.len()],
                    false => &mut other[in_copy..][..tile.len()],
                };
                masked.step(self.level, self.lanes, input, centre, target, tile.start);
            }
            if let Some(bits) = A::DIGIT_BITS {
                overflows = dispatch!(self.level, _ => carry::<A>(output, carries, bits));
            }
        }
        let carries = if overflows { std::mem::take(carries) } else { Buffer::new() };
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        Ok(carries)
    }

    /// Copies of `len` entries between margins of zeros, and zero carries for a band.
    fn scratch(&self, len: usize, band_len: usize) -> Result<Scratch<A>> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let whole = len + 2 * self.margin();
        let mut scratch = match spare.filter(|spare| spare.copies[0].len() >= whole) {
            Some(spare) => spare,
            None => {
                let copy = || Aligned::zeros(whole + whole / 8);
                Scratch { copies: [copy()?, copy()?], carries: Buffer::new() }
            }
        };
        for copy in scratch.copies.iter_mut().filter(|_| len > 0) {
            copy[self.margin() + len..whole].fill(A::Lane::default());
        }
        scratch.carries.refill(A::DIGIT_BITS.map_or(0, |_| band_len), A::lane(0))?;
        Ok(scratch)
    }

    fn plane(&self) -> Result<Aligned<A::Lane>> {
        Aligned::zeros(self.len + 2 * self.margin())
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

/// The sum of the entries in `runs`.
#[inline(always)]
fn total<A: Lanes>(entries: &[A::Lane], runs: &[Range<usize>]) -> u128 {
    let mut total = 0;
    // Summed by halves, so many entries cannot overflow a word.
    for part in runs.iter().flat_map(|run| entries[run.clone()].chunks(1 << 30)) {
        let (mut low, mut high) = (0u64, 0u64);
        for &entry in part {
            low += entry.into() & u64::from(u32::MAX);
            high += entry.into() >> 32;
        }
        total += u128::from(low) + (u128::from(high) << 32);
    }
    total
}

/// Adds the carries from the plane below, and leaves this plane's. Says whether there are any.
#[inline(always)]
fn carry<A: Lanes>(digits: &mut [A::Lane], carries: &mut [A::Lane], bits: u32) -> bool {
    let mut any = 0;
    for (digit, carry) in digits.iter_mut().zip(carries) {
        let sum = (*digit).into() + (*carry).into();
        (*digit, *carry) = (A::lane(sum as i64 & ((1 << bits) - 1)), A::lane((sum >> bits) as i64));
        any |= sum >> bits;
    }
    any != 0
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::kernels::lanes::{Digits, Narrow, Wide};
    use crate::kernels::{Diagonal, Single, Stencil, Strip, levels};
    use crate::numbers::{fixtures, from_words};

    /// Steps a noisy stencil at every CPU level, and compares each entry with plain arithmetic.
    fn check<A: Lanes>(
        lanes: A,
        modulus: Option<u64>,
        len: usize,
        shifts: &[isize],
        gated: bool,
        steps: u64,
    ) {
        let flags = |seed: u64| -> Vec<i8> {
            fixtures::flags(seed, len).map(|open| -i8::from(open)).collect()
        };
        let open = flags(0);
        let ones: Vec<i8> =
            (0..len).map(|at| if at % 97 == 3 && at > len / 8 { open[at] } else { 0 }).collect();
        let reach = shifts.iter().map(|shift| shift.unsigned_abs()).max().unwrap();
        // With gates, the strips differ in how many diagonals have one, and some terms are single.
        let strip_len = if gated { 208 } else { len };
        let strips = (0..len).step_by(strip_len).enumerate().map(|(index, start)| Strip {
            entries: start..len.min(start + strip_len),
            diagonals: 0..shifts.len(),
            whole: if gated { index % shifts.len() } else { shifts.len() },
        });
        let diagonals =
            shifts.iter().zip(0..).map(|(&shift, index)| Diagonal { shift, gate: 9 * index });
        let singles = (2..len as u32).step_by(11).filter(|_| gated);
        let stencil = Stencil {
            strips: Buffer::collect(strips).unwrap(),
            diagonals: Buffer::collect(diagonals).unwrap(),
            singles: Buffer::collect(singles.map(|to| Single { to, from: to - 2, gate: 0 }))
                .unwrap(),
            gates: Buffer::collect(flags(1)).unwrap(),
            reach,
            degree: shifts.len() + usize::from(gated),
        };

        let mut expected: Vec<BigUint> =
            ones.iter().map(|&flag| u8::from(flag != 0).into()).collect();
        for _ in 0..steps {
            let entry = |at: usize| -> BigUint {
                let whole = stencil.strips[at / strip_len].whole;
                let taken = stencil.diagonals.iter().enumerate().filter(|(index, diagonal)| {
                    *index < whole || stencil.gates[diagonal.gate + at % strip_len] != 0
                });
                let shifts = taken.map(|(_, diagonal)| diagonal.shift);
                let terms = (shifts.chain((gated && at % 11 == 2).then_some(-2)))
                    .filter_map(|shift| expected.get(at.checked_add_signed(shift)?));
                (terms.sum::<BigUint>() + u8::from(gated && ones[at] != 0))
                    * u8::from(open[at] != 0)
            };
            expected = (0..len).map(entry).collect();
        }
        assert!(expected.iter().any(|count| count.bits() > 10));

        for level in levels() {
            let stepper = Stepper::new(level, lanes, len, reach);
            let masked = Masked { stencil: &stencil, open: &open, feed: gated.then_some(&ones) };
            let (mut layer, mut next) =
                (stepper.layer(&ones).unwrap(), stepper.layer(&[]).unwrap());
            let (mut left, mut words) = (steps, Vec::new());
            while left > 0 {
                left -= stepper.advance(masked, &layer, &mut next, left).unwrap();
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
        check(Narrow::new(1009).unwrap(), Some(1009), 4 * BAND, &[-100, -1, 1, 100], true, 8);
        check(Digits, None, 4 * BAND, &[-41, -40, -39, -1, 1, 39, 40, 41], false, 22);
    }
}
