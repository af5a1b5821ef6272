//! Splitting a search into independent parts by the first few cells of its paths.
//!
//! The parts are shared among threads, measure the progress, and are where symmetry is used: of
//! the prefixes that a rotation or reflection maps onto each other, one stands for all.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::space::Space;
use super::symmetry::Symmetries;
use super::{probe, walker::Walker};
use crate::error::Result;
use crate::limits::{self, Buffer};

/// A search of fewer partial paths than this is not worth a second thread.
const SMALL_SEARCH: f64 = 1e5;

#[derive(Clone, Copy)]
pub(super) struct Prefix {
    nodes: [u32; Self::LONGEST],
    len: usize,
    /// The number of prefixes that it stands for.
    pub(super) weight: u8,
    /// The symmetries that map it onto itself, as bits.
    stabiliser: u8,
}

impl Prefix {
    const LONGEST: usize = 24;

    pub(super) fn nodes(&self) -> &[u32] {
        &self.nodes[..self.len]
    }
}

/// Shows every path to `note`, with one of several accumulators, and returns those.
pub(super) fn visit_all<A: Send>(
    space: &Arc<Space<'_>>,
    empty: impl Fn() -> A + Sync,
    note: impl Fn(&mut Walker<'_>, &mut A) -> Result<()> + Sync,
) -> Result<Vec<A>> {
    let finish = |walker: &mut Walker<'_>, _: &Prefix, sum: &mut A| {
        while walker.advance()? {
            note(walker, sum)?;
        }
        Ok(true)
    };
    search(space, &Symmetries::none(), empty, |walker, _, sum| note(walker, sum), finish)
}

/// Shows `note` the paths that are no longer than the prefixes, with their weights. Then has
/// `finish` go on from each prefix, with a walker seated on it, until it says to stop.
pub(super) fn search<'a, A: Send>(
    space: &Arc<Space<'a>>,
    symmetries: &Symmetries,
    empty: impl Fn() -> A + Sync,
    note: impl Fn(&mut Walker<'a>, u8, &mut A) -> Result<()>,
    finish: impl Fn(&mut Walker<'a>, &Prefix, &mut A) -> Result<bool> + Sync,
) -> Result<Vec<A>> {
    let is_small = probe::partial_paths(space)? < SMALL_SEARCH;
    let (enough, workers) = if is_small { (16, 1) } else { (1024, limits::threads()) };

    let (mut walker, mut short) = (Walker::new(space)?, empty());
    let root =
        Prefix { nodes: [0; Prefix::LONGEST], len: 0, weight: 1, stabiliser: symmetries.all() };
    let mut prefixes = Buffer::collect([root])?;
    while prefixes.len() < enough
        && prefixes.first().is_some_and(|prefix| prefix.len < Prefix::LONGEST)
    {
        let mut longer = Buffer::new();
        for prefix in prefixes.iter() {
            walker.start_from(prefix.nodes())?;
            for &node in walker.choices(space) {
                let Some((orbit, stabiliser)) = symmetries.orbit_led_by(node, prefix.stabiliser)
                else {
                    continue;
                };
                if walker.enter(node)? {
                    let mut next = Prefix {
                        len: prefix.len + 1,
                        weight: prefix.weight * orbit,
                        stabiliser,
                        ..*prefix
                    };
                    next.nodes[prefix.len] = node;
                    if walker.is_complete()? {
                        note(&mut walker, next.weight, &mut short)?;
                    }
                    walker.leave();
                    longer.push(next)?;
                }
            }
        }
        prefixes = longer;
    }
    drop(walker);

    let taken = AtomicUsize::new(0);
    let mut sums = limits::map(vec![(); workers], |()| {
        let (mut walker, mut sum) = (Walker::new(space)?, empty());
        loop {
            let index = taken.fetch_add(1, Relaxed);
            let Some(prefix) = prefixes.get(index) else {
                return Ok(sum);
            };
            limits::progress(index as f64 / prefixes.len() as f64)?;
            if walker.start_from(prefix.nodes())? && !finish(&mut walker, prefix, &mut sum)? {
                return Ok(sum);
            }
        }
    })?;
    sums.push(short);
    Ok(sums)
}
