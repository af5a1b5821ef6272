//! One step of a stencil: each entry becomes the sum of those at fixed distances from it.

use fearless_simd::{Level, dispatch, prelude::*};

use super::lanes::Lanes;

/// Runs are a whole number of blocks. This is a multiple of what any CPU level does at once.
pub(crate) const BLOCK: usize = 128;

/// The vectors whose sums are kept in registers together.
const UNROLL: usize = 8;

/// Flags, as bytes of all ones or all zeros, which widen into the masks of lanes.
pub(crate) type Flags<'f> = &'f [i8];

/// One term of the sum.
#[derive(Clone, Copy)]
pub(crate) struct Source<'f> {
    /// How far after an entry its term lies.
    pub(crate) shift: isize,
    /// The entries that take this term. Either every source has a gate, or none has.
    pub(crate) gate: Option<Flags<'f>>,
}

/// What a step sums, and where.
#[derive(Clone, Copy)]
pub(crate) struct Stencil<'f> {
    pub(crate) sources: &'f [Source<'f>],
    /// The entries that are kept; the rest become zero.
    pub(crate) open: Flags<'f>,
    /// The entries that gain 1 besides.
    pub(crate) feed: Option<Flags<'f>>,
}

impl Stencil<'_> {
    /// Fills `output`, whose first entry is number `first` in the flags and `centre` in `input`.
    pub(crate) fn step<A: Lanes>(
        &self,
        level: Level,
        lanes: A,
        input: &[A::Lane],
        centre: usize,
        output: &mut [A::Lane],
        first: usize,
    ) {
        dispatch!(level, simd => self.step_with(simd, lanes, input, centre, output, first));
    }

    #[inline(always)]
    fn step_with<S: Simd, A: Lanes>(
        &self,
        simd: S,
        lanes: A,
        input: &[A::Lane],
        centre: usize,
        output: &mut [A::Lane],
        first: usize,
    ) {
        let width = A::Vector::<S>::LEN;
        let (zero, one) =
            (A::Vector::splat(simd, A::Lane::default()), A::Vector::splat(simd, lanes.one()));
        let (pairs, odd) = self.sources.as_chunks::<2>();
        for (index, output) in output.chunks_exact_mut(UNROLL * width).enumerate() {
            let (at, len) = (index * output.len(), output.len());
            let terms = |source: &Source<'_>| {
                &input[(centre + at).wrapping_add_signed(source.shift)..][..len]
            };
            let mut sums = [zero; UNROLL];
            if let Some(feed) = self.feed {
                let feed = &feed[first + at..][..len];
                for (vector, sum) in sums.iter_mut().enumerate() {
                    *sum = one & mask::<S, A>(simd, feed, vector);
                }
            }
            for [a, b] in pairs {
                let (terms_a, terms_b) = (terms(a), terms(b));
                if let (Some(gate_a), Some(gate_b)) = (a.gate, b.gate) {
                    let (gate_a, gate_b) =
                        (&gate_a[first + at..][..len], &gate_b[first + at..][..len]);
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        let a = load::<S, A>(simd, terms_a, vector)
                            & mask::<S, A>(simd, gate_a, vector);
                        let b = load::<S, A>(simd, terms_b, vector)
                            & mask::<S, A>(simd, gate_b, vector);
                        *sum = lanes.add_two(simd, *sum, a, b);
                    }
                } else {
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        *sum = lanes.add_two(
                            simd,
                            *sum,
                            load::<S, A>(simd, terms_a, vector),
                            load::<S, A>(simd, terms_b, vector),
                        );
                    }
                }
            }
            if let [source] = odd {
                let (terms, gate) =
                    (terms(source), &source.gate.unwrap_or(self.open)[first + at..][..len]);
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let term = load::<S, A>(simd, terms, vector) & mask::<S, A>(simd, gate, vector);
                    *sum = lanes.add_two(simd, *sum, term, zero);
                }
            }
            let open = &self.open[first + at..][..len];
            for (vector, &sum) in sums.iter().enumerate() {
                (lanes.finish(simd, sum) & mask::<S, A>(simd, open, vector))
                    .store_slice(&mut output[vector * width..][..width]);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd, A: Lanes>(simd: S, entries: &[A::Lane], vector: usize) -> A::Vector<S> {
    let width = A::Vector::<S>::LEN;
    A::Vector::from_slice(simd, &entries[vector * width..][..width])
}

#[inline(always)]
fn mask<S: Simd, A: Lanes>(simd: S, flags: Flags<'_>, vector: usize) -> A::Vector<S> {
    let width = A::Vector::<S>::LEN;
    let flags = &flags[vector * width..][..width];
    A::Vector::from_fn(simd, |lane| A::lane(flags[lane].into()))
}
