//! The frontier's levels as sparse matrices, and powers of their products.

use num_bigint::BigUint;

use crate::arith::nth_term;
use crate::error::Result;
use crate::frontier::hashed::key::Key;
use crate::frontier::hashed::layer::Layer;
use crate::frontier::hashed::level::{Choice, Level, Levels};
use crate::limits::{self, Buffer, Interner, tick};
use crate::numbers::Counts;
use crate::transfer::{Link, Semiring, Stage};

/// A sparse matrix: its links, and the number of states that they lead to.
pub(super) struct Factor(pub(super) Buffer<Link>, usize);

impl Factor {
    /// Takes `layer` through a level.
    pub(super) fn new<K: Key>(
        level: &Level,
        choices: &[Choice],
        layer: &mut Layer<K>,
    ) -> Result<Self> {
        let mut links = Buffer::new();
        layer.advance(level, choices, None, &mut links)?;
        Ok(Self(links, layer.keys.len()))
    }
}

/// Multiplies `counts` by each factor in turn.
pub(super) fn apply(factors: &[Factor], counts: &mut Counts) -> Result<()> {
    for &Factor(ref links, added) in factors {
        let held = counts.len();
        counts.extend(&Stage { held, added, links, ..Stage::default() })?;
        counts.retire(held);
    }
    limits::check()
}

/// Takes `layer` and `counts` through the next column of so many `cells`, and gives the square matrix
/// of one more such column. For that, the layer gains every state that repeats of it can lead to.
pub(super) fn column<K: Key>(
    levels: &mut Levels<'_>,
    cells: usize,
    layer: &mut Layer<K>,
    counts: &mut Counts,
) -> Result<Vec<Factor>> {
    // A column keeps the order of the frontier's nodes, but not their slots.
    let slots = |levels: &Levels<'_>| {
        let mut frontier = Vec::from_iter(levels.frontier());
        frontier.sort_unstable_by_key(|&(_, node)| node);
        Vec::from_iter(frontier.into_iter().map(|(slot, _)| slot))
    };
    let (before, mut column) = (slots(levels), Vec::new());
    while column.len() < cells && levels.advance()? {
        column.push((levels.level.clone(), levels.choices()));
    }
    let (moved, bare) = (Vec::from_iter(slots(levels).into_iter().zip(before)), K::bare());
    let mut names = [K::FULL; 64];
    moved.iter().for_each(|&(now, then)| names[usize::from(now)] = then);

    let mut known = Interner::new();
    layer.keys[1..].iter().try_for_each(|&key| known.intern(key).and_then(|_| tick(4)))?;
    loop {
        let factors = column.iter().map(|(level, choices)| Factor::new(level, choices, layer));
        let mut factors = factors.collect::<Result<Vec<_>>>()?;
        let (sources, held) = (1 + known.keys().len(), layer.keys.len() as u32);
        let mut renaming = Buffer::filled(1, Link { from: 0, to: held, label: 0 })?;
        for (from, key) in (1..).zip(&layer.keys[1..]) {
            let mate = |slot| names[usize::from(key.mate(slot))];
            let renamed = moved.iter().fold(bare, |new, &(now, then)| new.with(then, mate(now)));
            renaming.push(Link { from, to: held + 1 + known.intern(renamed)?.0, label: 0 })?;
            tick(16)?;
        }
        if 1 + known.keys().len() == sources {
            counts.resize(sources)?;
            apply(&factors, counts)?;
            factors.insert(0, Factor(renaming, sources));
            return Ok(factors);
        }
        layer.keys.truncate(1);
        layer.keys.extend_from_slice(known.keys())?;
    }
}

/// Applies `matrix` so many `times`, and shows the counts to `watch` before each.
pub(super) fn step(
    matrix: &[Factor],
    times: u64,
    counts: &mut Counts,
    mut watch: impl FnMut(&Counts) -> Result<()>,
) -> Result<()> {
    (0..times).try_for_each(|done| {
        watch(counts)?;
        apply(matrix, counts)?;
        limits::progress(done as f64 / times as f64)
    })
}

/// Applies `matrix` so many `times` and then `rest`, by a recurrence for each state. After any rest,
/// only state 0 is worked out: that of the tours that have closed.
pub(super) fn jump(
    matrix: &[Factor],
    times: u64,
    rest: &[Factor],
    counts: &mut Counts,
    modulus: Option<u64>,
) -> Result<()> {
    let (terms, wanted) = (2 * counts.len(), if rest.is_empty() { counts.len() } else { 1 });
    let mut table = Counts::new(terms.saturating_mul(wanted), modulus)?;
    let (mut copy, mut places) = (Counts::new(0, modulus)?, 0..);
    limits::part(0, wanted + 1, || {
        step(matrix, terms as u64, counts, |counts| {
            copy.copy_from(counts)?;
            apply(rest, &mut copy)?;
            (0..wanted)
                .zip(&mut places)
                .try_for_each(|(state, at)| table.add(at, copy.words(state)))
        })
    })?;
    *counts = Counts::new(wanted, modulus)?;
    let _held =
        limits::reserve(terms as u128 * (size_of::<BigUint>() + 8 * table.width()) as u128)?;
    for state in 0..wanted {
        let terms = Vec::from_iter((state..table.len()).step_by(wanted).map(|at| table.get(at)));
        let count = limits::part(state + 1, wanted + 1, || nth_term(&terms, times, modulus))?;
        if count != BigUint::ZERO {
            counts.add(state, &count.to_u64_digits())?;
        }
    }
    Ok(())
}
