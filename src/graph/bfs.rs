//! Breadth-first search, over any graph whose nodes are numbered.

use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The distance to what cannot be reached, and the mark of a node that is not there.
pub(crate) const FAR: u32 = u32::MAX;

/// Searches from the nodes in `queue`, and appends each neighbour for which `is_new(from, to)` holds.
///
/// The caller keeps the marks, so a search costs only the nodes that it reaches.
#[inline]
pub(crate) fn breadth_first<I: IntoIterator<Item = u32>>(
    queue: &mut Buffer<u32>,
    neighbours: impl Fn(u32) -> I,
    mut is_new: impl FnMut(u32, u32) -> bool,
) -> Result<()> {
    let mut done = 0;
    while let Some(&from) = queue.get(done) {
        let mut work = 1;
        for to in neighbours(from) {
            work += 1;
            if is_new(from, to) {
                queue.push(to)?;
            }
        }
        done += 1;
        tick(work)?;
    }
    Ok(())
}

/// The fewest steps from any of `sources`, which are distinct, to each of the `nodes`, or [`FAR`].
pub(crate) fn distances<I: IntoIterator<Item = u32>>(
    nodes: usize,
    sources: impl IntoIterator<Item = u32>,
    neighbours: impl Fn(u32) -> I,
) -> Result<Buffer<u32>> {
    let mut distances = Buffer::filled(nodes, FAR)?;
    let mut queue = Buffer::collect(sources)?;
    queue.iter().for_each(|&source| distances[source as usize] = 0);
    breadth_first(&mut queue, neighbours, |from, to| {
        let is_new = distances[to as usize] == FAR;
        if is_new {
            distances[to as usize] = distances[from as usize] + 1;
        }
        is_new
    })?;
    Ok(distances)
}
