//! Knuth's estimate of the size of a search: follow random branches, and multiply the choices.

use std::sync::Arc;

use super::model::Model;
use super::random::Random;
use super::walker::Walker;
use crate::error::Result;
use crate::limits::Buffer;

/// About how many partial paths a walker enters. The same model always gives the same figure.
pub(super) fn partial_paths(model: &Arc<Model<'_>>) -> Result<f64> {
    const MOST_PROBES: usize = 48;
    const MOST_NODES: usize = 1 << 13;
    /// A probe spends as long on a node as a search on some tens of partial paths.
    const PATHS_PER_NODE: f64 = 100.0;
    let (mut walker, mut open) = (Walker::new(model)?, Buffer::new());
    let (mut random, mut nodes, mut probes, mut sum) = (Random::default(), 0, 0, 0.0);
    // The probes must take little time beside the search.
    while probes < MOST_PROBES
        && nodes < MOST_NODES
        && (probes < 6 || sum / probes as f64 > PATHS_PER_NODE * nodes as f64)
    {
        probes += 1;
        walker.start_from(&[])?;
        let mut width = 1.0;
        for _ in 0..MOST_NODES {
            open.clear();
            for number in walker.untried.clone() {
                if walker.enter(walker.choice(number))? {
                    open.push(walker.path.head())?;
                    walker.leave();
                }
            }
            nodes += 1 + open.len() / 8;
            if open.is_empty() {
                break;
            }
            width *= open.len() as f64;
            sum += width;
            walker.enter(open[random.below(open.len())])?;
        }
    }
    Ok((sum / probes as f64).max(ways_round_loops(model)))
}

/// A low guess at the number of self-avoiding paths: each loop of the graph that a path has the
/// steps to go round offers some choice. Probes miss this on a long narrow board, where nearly
/// every random path soon walls itself in.
fn ways_round_loops(model: &Model<'_>) -> f64 {
    const BITS_PER_LOOP: f64 = 0.6;
    let (space, graph) = (&model.space, &model.space.graph);
    let nearest = graph.starts().iter().map(|&start| space.to_end[start as usize]).min();
    let Some(nearest) = nearest.filter(|_| space.self_avoiding && model.is_plain()) else {
        return 0.0;
    };
    let cells = graph.len() as f64;
    // A cycle on a ladder has no choice but of its two rungs.
    let fixed = if space.closed { 1.5 * cells } else { cells - 1.0 };
    let loops = (graph.steps().items().len() as f64 / 2.0 - fixed).clamp(0.0, 2.0 * cells);
    let spare_steps = space.lengths.limit().saturating_sub(nearest.into()) as f64;
    (BITS_PER_LOOP * loops * (spare_steps / (cells - f64::from(nearest))).min(1.0)).exp2()
}
