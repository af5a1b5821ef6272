//! Splitting a search into independent parts by the first few cells of its paths.
//!
//! The parts are shared among threads, measure the progress, and are where symmetry is used: of
//! the prefixes that a rotation or reflection maps onto each other, one stands for all.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bitboard::{self, Bitboard};
use super::course::Course;
use super::symmetry::Symmetries;
use super::{probe, walker::Walker};
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// A search of fewer partial paths than this is not worth a second thread.
const SMALL_SEARCH: f64 = 1e5;

#[derive(Clone, Copy)]
struct Prefix {
    nodes: [u32; Self::LONGEST],
    len: usize,
    /// The number of prefixes that it stands for.
    weight: u8,
    /// The symmetries that map it onto itself, as bits.
    stabiliser: u8,
}

impl Prefix {
    const LONGEST: usize = 24;

    fn nodes(&self) -> &[u32] {
        &self.nodes[..self.len]
    }
}

/// The number of paths.
pub(super) fn count(course: &Arc<Course<'_>>, budget: &Budget) -> Result<u128> {
    let symmetries = Symmetries::of(course, budget)?;
    let board = bitboard::suits(course).then(|| Bitboard::new(course));
    let note = |_: &Walker<'_>, weight: u8, total: &mut u128| {
        *total += u128::from(weight);
        Ok(())
    };
    let finish = |walker: &mut Walker<'_>, prefix: &Prefix, total: &mut u128| {
        let mut longer = 0u64;
        match &board {
            Some(board) => longer = board.count_longer(prefix.nodes(), budget)?,
            None => {
                while walker.advance()? {
                    longer += 1;
                }
            }
        }
        *total += u128::from(longer) * u128::from(prefix.weight);
        Ok(())
    };
    Ok(search(course, &symmetries, budget, || 0, note, finish)?.into_iter().sum())
}

/// Shows every path to `note`, with one of several accumulators, and returns those.
pub(super) fn visit_all<A: Send>(
    course: &Arc<Course<'_>>,
    budget: &Budget,
    empty: impl Fn() -> A + Sync,
    note: impl Fn(&Walker<'_>, &mut A) -> Result<()> + Sync,
) -> Result<Vec<A>> {
    let finish = |walker: &mut Walker<'_>, _: &Prefix, sum: &mut A| {
        while walker.advance()? {
            note(walker, sum)?;
        }
        Ok(())
    };
    search(course, &Symmetries::none(), budget, empty, |walker, _, sum| note(walker, sum), finish)
}

/// Shows `note` the paths that are no longer than the prefixes, with their weights. Then has
/// `finish` go on from each prefix, with a walker seated on it.
fn search<'a, A: Send>(
    course: &Arc<Course<'a>>,
    symmetries: &Symmetries,
    budget: &Budget,
    empty: impl Fn() -> A + Sync,
    note: impl Fn(&Walker<'a>, u8, &mut A) -> Result<()>,
    finish: impl Fn(&mut Walker<'a>, &Prefix, &mut A) -> Result<()> + Sync,
) -> Result<Vec<A>> {
    let is_small = probe::partial_paths(course, budget)? < SMALL_SEARCH;
    let (enough, workers) = if is_small { (16, 1) } else { (1024, budget.threads()) };

    let (mut walker, mut short) = (Walker::new(course, budget)?, empty());
    let root =
        Prefix { nodes: [0; Prefix::LONGEST], len: 0, weight: 1, stabiliser: symmetries.all() };
    let mut prefixes = Buffer::collect([root], budget)?;
    while prefixes.len() < enough
        && prefixes.first().is_some_and(|prefix| prefix.len < Prefix::LONGEST)
    {
        let mut longer = Buffer::new(budget);
        for prefix in prefixes.iter() {
            walker.seat(prefix.nodes())?;
            for &node in walker.choices(course) {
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
                        note(&walker, next.weight, &mut short)?;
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
    let mut sums = budget.map(vec![(); workers], |()| {
        let (mut walker, mut sum) = (Walker::new(course, budget)?, empty());
        loop {
            let index = taken.fetch_add(1, Relaxed);
            let Some(prefix) = prefixes.get(index) else {
                return Ok(sum);
            };
            budget.progress(index as f64 / prefixes.len() as f64)?;
            if walker.seat(prefix.nodes())? {
                finish(&mut walker, prefix, &mut sum)?;
            }
        }
    })?;
    sums.push(short);
    Ok(sums)
}
