//! Knuth's estimate of the size of a search: follow random branches, and multiply the choices.

use std::sync::Arc;

use super::course::Course;
use super::walker::Walker;
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// About how many partial paths a walker enters. The same course always gives the same figure.
pub(super) fn partial_paths(course: &Arc<Course<'_>>, budget: &Budget) -> Result<f64> {
    const MOST_PROBES: usize = 48;
    const MOST_CELLS: usize = 1 << 13;
    const FEW: f64 = 500.0;
    let mut walker = Walker::new(course, budget)?;
    let mut open = Buffer::new(budget);
    let (mut random, mut cells, mut probes, mut sum) = (1u64, 0, 0, 0.0);
    // A tiny search is not worth more probes than it has paths.
    while probes < MOST_PROBES && cells < MOST_CELLS && (probes < 6 || sum > FEW * probes as f64) {
        probes += 1;
        walker.seat(&[])?;
        let mut width = 1.0;
        for _ in 0..MOST_CELLS {
            open.clear();
            for &node in walker.choices(course) {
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
            // Knuth's MMIX generator.
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            walker.enter(open[(random >> 33) as usize % open.len()])?;
        }
    }
    Ok((sum / probes as f64).max(ways_round_loops(course)))
}

/// A low guess at the number of self-avoiding paths: each loop of the graph that a path has the
/// steps to go round offers some choice. Probes miss this on a long narrow board, where nearly
/// every random path soon walls itself in.
fn ways_round_loops(course: &Course<'_>) -> f64 {
    const BITS_PER_LOOP: f64 = 0.6;
    let graph = &course.graph;
    let nearest = graph.starts().iter().map(|&start| course.horizon.to_end(start)).min();
    let Some(nearest) = nearest.filter(|_| course.self_avoiding && course.is_plain()) else {
        return 0.0;
    };
    let cells = graph.len() as f64;
    let loops = (graph.steps().count() as f64 / 2.0 - cells + 1.0).clamp(0.0, 2.0 * cells);
    let spare_steps = course.lengths.limit().saturating_sub(nearest) as f64;
    (BITS_PER_LOOP * loops * (spare_steps / (cells - nearest as f64)).min(1.0)).exp2()
}
