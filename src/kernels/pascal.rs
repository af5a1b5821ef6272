//! Pascal's rule with holes: each entry gains the one before it, unless it is closed and so zero.
//!
//! The entries of one step do not depend on each other, so they fill vector lanes.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u64x4};

use super::aligned::{ALIGNMENT, Aligned};
use super::lanes::Lanes;
use crate::error::Result;
use crate::limits::{self, Buffer};
use crate::numbers::join_digits;

/// The steps whose flags fit one word.
pub(crate) const STRIDE: usize = 32;

/// The entries that a kernel takes at once, and so how far it may go past the last of a stretch.
/// The words there must be zero or true.
pub(crate) const OVERRUN: usize = 32;

/// Up to [`STRIDE`] steps over the entries that they can change.
pub(crate) struct Stretch<'w> {
    /// The first is closed throughout, unless it is entry 0.
    pub(crate) entries: Range<usize>,
    /// From the first of those entries on, a word whose bit `t` says if it is open at step `t`.
    pub(crate) open: &'w [u32],
    pub(crate) steps: usize,
}

/// A line of counts that starts as 1, 0, 0, …
pub(crate) trait Line: Send + Sync {
    fn advance(&mut self, level: Level, stretch: &Stretch<'_>) -> Result<()>;

    /// Sets `words` to an entry, least significant first.
    fn read(&self, entry: usize, words: &mut Vec<u64>);
}

/// Packs each [`STRIDE`] flags into a word, first flag lowest, and puts the words `gap` apart.
/// With `reversed`, the flags are read from the last.
pub(crate) fn pack(level: Level, flags: &[bool], reversed: bool, words: &mut [u32], gap: usize) {
    #[inline(always)]
    fn with<S: Simd>(
        simd: S,
        flags: &[[bool; STRIDE]],
        reversed: bool,
        words: &mut [u32],
        gap: usize,
    ) {
        for index in 0..flags.len() {
            let chunk = &flags[if reversed { flags.len() - 1 - index } else { index }];
            let bytes = u8x32::from_fn(simd, |lane| u8::from(chunk[lane]));
            let bytes = if reversed { bytes.reverse() } else { bytes };
            words[index * gap] = !bytes.simd_eq(0).to_bitmask() as u32;
        }
    }
    dispatch!(level, simd => with(simd, flags.as_chunks().0, reversed, words, gap));
}

/// A [`Line`] with a lane for each entry.
pub(crate) struct LaneLine<A: Lanes> {
    lanes: A,
    /// [`ALIGNMENT`] zeros, and then the entries.
    entries: Aligned<A::Lane>,
}

impl<A: Lanes> LaneLine<A> {
    pub(crate) fn new(lanes: A, len: usize) -> Result<Self> {
        let mut entries = Aligned::zeros(len.saturating_add(ALIGNMENT + OVERRUN))?;
        entries[ALIGNMENT] = lanes.one();
        Ok(Self { lanes, entries })
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, stretch: &Stretch<'_>) {
        let width = A::Vector::<S>::LEN;
        let len = stretch.entries.len().next_multiple_of(OVERRUN);
        let (entries, open) = (
            &mut self.entries[ALIGNMENT - 1 + stretch.entries.start..][..=len],
            &stretch.open[..len],
        );
        let zero = A::Vector::splat(simd, A::Lane::default());
        for step in 0..stretch.steps {
            let bit = A::Vector::splat(simd, A::lane(1 << step));
            // From the far end, so that each entry is read before it changes.
            for (block, open) in open.as_chunks::<OVERRUN>().0.iter().enumerate().rev() {
                let entries = &mut entries[block * OVERRUN..][..=OVERRUN];
                for at in (0..OVERRUN / width).rev().map(|vector| vector * width) {
                    let load = |at: usize| A::Vector::from_slice(simd, &entries[at..][..width]);
                    let sum = self.lanes.add(simd, load(at), load(at + 1));
                    let open = A::Vector::from_fn(simd, |lane| A::lane(open[at + lane].into()));
                    (open & bit)
                        .simd_eq(zero)
                        .select(zero, sum)
                        .store_slice(&mut entries[at + 1..][..width]);
                }
            }
        }
    }
}

impl<A: Lanes> Line for LaneLine<A> {
    fn advance(&mut self, level: Level, stretch: &Stretch<'_>) -> Result<()> {
        dispatch!(level, simd => self.advance_with(simd, stretch));
        Ok(())
    }

    fn read(&self, entry: usize, words: &mut Vec<u64>) {
        words.clear();
        words.push(self.entries[ALIGNMENT + entry].into());
    }
}

/// The steps taken between carries. Each doubles a digit at most.
const DEPTH: usize = 8;
/// One bit is spare, as a digit may hold a carry on top of its own bits.
const DIGIT_BITS: u32 = u64::BITS - DEPTH as u32 - 1;

/// For each byte, its bits as masks.
static MASKS: [[u64; DEPTH]; 256] = {
    let (mut masks, mut index) = ([[0; DEPTH]; 256], 0);
    while index < 256 * DEPTH {
        masks[index / DEPTH][index % DEPTH] =
            (((index / DEPTH) >> (index % DEPTH)) as u64 & 1).wrapping_neg();
        index += 1;
    }
    masks
};

/// An exact [`Line`]. The lanes are four digits of one entry, and several steps are taken on them
/// while they are in a register. With a lane for each entry, as for residues, exact counts take
/// 1.1 times as long with AVX-512, and 2.5 times with AVX2.
pub(crate) struct ExactLine {
    /// Least significant first.
    planes: Vec<Plane>,
    /// What each entry carries to the next plane. All zero between passes.
    carries: Buffer<u64>,
}

/// Four digits of every entry.
struct Plane {
    digits: Aligned<[u64; 4]>,
    /// The entries outside this are zero, or closed for good.
    live: Range<usize>,
}

impl ExactLine {
    pub(crate) fn new(len: usize) -> Result<Self> {
        let mut digits = Aligned::<[u64; 4]>::zeros(len)?;
        digits[0][0] = 1;
        Ok(Self { planes: vec![Plane { digits, live: 0..1 }], carries: Buffer::filled(len, 0)? })
    }

    /// Takes `STEPS` steps of a stretch, from step `first`.
    fn pass<const STEPS: usize>(
        &mut self,
        level: Level,
        stretch: &Stretch<'_>,
        first: usize,
    ) -> Result<()> {
        let mut carried = 0..0;
        for index in 0.. {
            if index == self.planes.len() {
                if carried.is_empty() {
                    break;
                }
                self.planes.push(Plane { digits: Aligned::zeros(self.carries.len())?, live: 0..0 });
            }
            let Plane { digits, live } = &mut self.planes[index];
            let spread = if Range::is_empty(live) { 0..0 } else { live.start..live.end + STEPS };
            let changed = hull(spread, carried);
            let changed =
                changed.start.max(stretch.entries.start)..changed.end.min(stretch.entries.end);
            (*live, carried) = (0..0, 0..0);
            if !changed.is_empty() {
                let open = &stretch.open[changed.start - stretch.entries.start..];
                let (part, carries) =
                    (&mut digits[changed.clone()], &mut self.carries[changed.clone()]);
                dispatch!(level, simd => sweep::<_, STEPS>(simd, part, carries, open, first));
                *live = trimmed(changed.clone(), |entry| digits[entry] != [0; 4]);
                carried = trimmed(changed, |entry| self.carries[entry] != 0);
            }
            if index % 64 == 63 {
                limits::check()?;
            }
        }
        Ok(())
    }
}

impl Line for ExactLine {
    fn advance(&mut self, level: Level, stretch: &Stretch<'_>) -> Result<()> {
        let whole = stretch.steps / DEPTH * DEPTH;
        (0..whole)
            .step_by(DEPTH)
            .try_for_each(|first| self.pass::<DEPTH>(level, stretch, first))?;
        (whole..stretch.steps).try_for_each(|first| self.pass::<1>(level, stretch, first))
    }

    fn read(&self, entry: usize, words: &mut Vec<u64>) {
        join_digits(
            self.planes.iter().flat_map(|plane| plane.digits[entry]).map(u128::from),
            DIGIT_BITS,
            words,
        );
    }
}

/// Takes `STEPS` steps on one plane, then adds the carries from below and leaves its own.
#[inline(always)]
fn sweep<S: Simd, const STEPS: usize>(
    simd: S,
    digits: &mut [[u64; 4]],
    carries: &mut [u64],
    open: &[u32],
    first: usize,
) {
    // The entry before, as it was ahead of each step.
    let mut before = [u64x4::splat(simd, 0); STEPS];
    for ((digits, carry), open) in digits.iter_mut().zip(carries).zip(open) {
        let mut entry = u64x4::from_slice(simd, digits);
        for (before, &mask) in before.iter_mut().zip(&MASKS[usize::from((open >> first) as u8)]) {
            entry = (entry + std::mem::replace(before, entry)) & mask;
        }
        let excess = entry >> DIGIT_BITS;
        let moved_up = u64x4::splat(simd, *carry).slide::<3>(excess);
        ((entry & ((1 << DIGIT_BITS) - 1)) + moved_up).store_slice(digits);
        *carry = excess[3];
    }
}

/// The least range that holds both.
fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

/// The part of `range` from the first to the last entry that passes `test`.
fn trimmed(mut range: Range<usize>, test: impl Fn(usize) -> bool) -> Range<usize> {
    let Some(first) = range.find(|&entry| test(entry)) else {
        return 0..0;
    };
    first..range.rfind(|&entry| test(entry)).unwrap_or(first) + 1
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::kernels::lanes::{Narrow, Wide};
    use crate::kernels::levels;
    use crate::numbers::fixtures;
    use crate::numbers::from_words;

    const LEN: usize = 333;

    #[test]
    fn every_level_and_kind_of_line_agrees_with_plain_arithmetic() {
        for level in levels() {
            let mut lines: [(Box<dyn Line>, Option<u64>); 4] = [
                (Box::new(ExactLine::new(LEN).unwrap()), None),
                (
                    Box::new(LaneLine::new(Narrow::new(1 << 30).unwrap(), LEN).unwrap()),
                    Some(1 << 30),
                ),
                (Box::new(LaneLine::new(Narrow::new(1).unwrap(), LEN).unwrap()), Some(1)),
                (Box::new(LaneLine::new(Wide(u64::MAX), LEN).unwrap()), Some(u64::MAX)),
            ];
            let mut expected = vec![BigUint::ZERO; LEN];
            expected[0] = 1u8.into();
            for round in 0..24 {
                let flags: Vec<bool> =
                    fixtures::flags(round, LEN * STRIDE).map(|open| open || round == 0).collect();
                let (mut open, steps) =
                    (vec![0; LEN + OVERRUN], if round % 3 == 2 { 21 } else { STRIDE });
                pack(level, &flags, false, &mut open, 1);
                for step in 0..steps {
                    for entry in (0..LEN).rev() {
                        let sum = expected[entry.saturating_sub(1)..=entry].iter().sum::<BigUint>();
                        expected[entry] = sum * u8::from(flags[entry * STRIDE + step]);
                    }
                }
                for (line, _) in &mut lines {
                    line.advance(level, &Stretch { entries: 0..LEN, open: &open, steps }).unwrap();
                }
            }
            assert!(expected.iter().any(|count| count.bits() > 2 * 4 * u64::from(DIGIT_BITS)));
            let mut words = Vec::new();
            for (line, modulus) in &lines {
                for (entry, count) in expected.iter().enumerate() {
                    line.read(entry, &mut words);
                    assert_eq!(
                        from_words(&words),
                        modulus.map_or(count.clone(), |modulus| count % modulus),
                        "{level:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn flags_pack_in_either_direction() {
        let flags: Vec<bool> = (0..2 * STRIDE).map(|index| index == 1 || index == 40).collect();
        for level in levels() {
            let (mut forward, mut backward) = ([7; 3], [7; 3]);
            pack(level, &flags, false, &mut forward, 2);
            pack(level, &flags, true, &mut backward, 2);
            assert_eq!((forward, backward), ([1 << 1, 7, 1 << 8], [1 << 23, 7, 1 << 30]));
        }
    }
}
