//! Knuth's estimate of the size of a search: follow random branches, and multiply the choices.

use std::sync::Arc;

use super::random::Random;
use super::space::Space;
use super::walker::Walker;
use crate::error::Result;
use crate::limits::Buffer;

/// About how many partial paths a walker enters. The same space always gives the same figure.
pub(super) fn partial_paths(space: &Arc<Space<'_>>) -> Result<f64> {
    const MOST_PROBES: usize = 48;
    const MOST_CELLS: usize = 1 << 13;
    /// A probe spends as long on a cell as a search on some tens of partial paths.
    const PATHS_PER_CELL: f64 = 100.0;
    let mut walker = Walker::new(space)?;
    let mut open = Buffer::new();
    let (mut random, mut cells, mut probes, mut sum) = (Random::default(), 0, 0, 0.0);
    // The probes must take little time beside the search.
    while probes < MOST_PROBES
        && cells < MOST_CELLS
        && (probes < 6 || sum / probes as f64 > PATHS_PER_CELL * cells as f64)
    {
        probes += 1;
        walker.start_from(&[])?;
        let mut width = 1.0;
        for _ in 0..MOST_CELLS {
            open.clear();
            for &node in walker.choices(space) {
                if walker.enter(node)? {
                    walker.leave();
                    open.push(node)?;
                }
            }
            cells += 1 + open.len() / 8;
            if open.is_empty() {
                break;
            }
            width *= open.len() as f64;
            sum += width;
            walker.enter(open[random.below(open.len())])?;
        }
    }
    Ok((sum / probes as f64).max(ways_round_loops(space)))
}

/// A low guess at the number of self-avoiding paths: each loop of the graph that a path has the
/// steps to go round offers some choice. Probes miss this on a long narrow board, where nearly
/// every random path soon walls itself in.
fn ways_round_loops(space: &Space<'_>) -> f64 {
    const BITS_PER_LOOP: f64 = 0.6;
    let graph = &space.graph;
    let nearest = graph.starts().iter().map(|&start| space.bound.to_end(start)).min();
    let Some(nearest) = nearest.filter(|_| space.self_avoiding && space.is_plain()) else {
        return 0.0;
    };
    let cells = graph.len() as f64;
    let loops = (graph.steps().count() as f64 / 2.0 - cells + 1.0).clamp(0.0, 2.0 * cells);
    let spare_steps = space.lengths.limit().saturating_sub(nearest) as f64;
    (BITS_PER_LOOP * loops * (spare_steps / (cells - nearest as f64)).min(1.0)).exp2()
}
