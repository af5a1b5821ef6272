//! The frontier's levels as sparse matrices, and powers of their products.

use num_bigint::BigUint;

use crate::arith::nth_term;
use crate::error::Result;
use crate::frontier::hashed::key::{Key, WideKey};
use crate::frontier::hashed::layer::Layer;
use crate::frontier::hashed::level::{Choice, Level, Levels};
use crate::limits::{self, Buffer, Interner, tick};
use crate::numbers::Counts;
use crate::transfer::{Link, Semiring, Stage};

/// A sparse matrix: its links, and the number of states that they lead to.
pub(super) struct Factor(pub(super) Buffer<Link>, usize);

impl Factor {
    /// Takes `layer` through a level.
    pub(super) fn new(level: &Level, choices: &[Choice], layer: &mut dyn Layer) -> Result<Self> {
        let mut links = Buffer::new();
        layer.advance((level, choices), None, &[], &mut links)?;
        Ok(Self(links, layer.len()))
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
pub(super) fn column(
    levels: &mut Levels<'_>,
    cells: usize,
    layer: &mut dyn Layer,
    counts: &mut Counts,
) -> Result<Vec<Factor>> {
    // A column keeps the order of the frontier's nodes, but not their slots.
    let slots = |levels: &Levels<'_>| {
        let mut frontier = Vec::from_iter(levels.frontier());
        frontier.sort_unstable_by_key(|&(_, node)| node);
        Vec::from_iter(frontier.into_iter().map(|(slot, _)| slot))
    };
    let before = slots(levels);
    let column =
        (0..cells).map(|_| levels.advance().map(|_| (levels.level.clone(), levels.choices())));
    let column = column.collect::<Result<Vec<_>>>()?;
    let moved = Vec::from_iter(slots(levels).into_iter().zip(before));
    let names = moved.iter().fold(WideKey::BARE, |names, &(now, then)| names.with(now, then));
    let renamed = |key: WideKey| {
        moved
            .iter()
            .fold(WideKey::BARE, |new, &(now, then)| new.with(then, names.mate(key.mate(now))))
    };

    let mut known = Interner::new();
    (1..layer.len())
        .try_for_each(|state| known.intern(layer.mates(state)).and_then(|_| tick(16)))?;
    loop {
        let factors = column.iter().map(|(level, choices)| Factor::new(level, choices, layer));
        let mut factors = factors.collect::<Result<Vec<_>>>()?;
        let (sources, held) = (known.keys().len(), layer.len() as u32);
        let mut renaming = Buffer::with_capacity(layer.len())?;
        renaming.push(Link { from: 0, to: held, label: 0 })?;
        for from in 1..held {
            let (number, _) = known.intern(renamed(layer.mates(from as usize)))?;
            renaming.push(Link { from, to: held + 1 + number, label: 0 })?;
            tick(16)?;
        }
        if known.keys().len() == sources {
            counts.resize(sources + 1)?;
            apply(&factors, counts)?;
            factors.insert(0, Factor(renaming, sources + 1));
            return Ok(factors);
        }
        layer.load(known.keys())?;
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
