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
    Ok(sum / probes as f64)
}
