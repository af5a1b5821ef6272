//! How fast the number of walks grows with their length.
//!
//! It grows exponentially just where walks pass a *rich* component: a strongly connected one that
//! is more than a single cycle. This guides costs and the choice of a sequence, never the count.

use std::ops::RangeInclusive;

use num_integer::gcd;

use crate::error::Result;
use crate::graph::{Components, Graph};
use crate::limits::{Buffer, tick};

/// A period is given up if the nodes times its length come to more than this.
const MOST_PHASES: u64 = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub(super) struct Growth {
    /// Long walks through a rich component have lengths that repeat with this period.
    pub(super) period: u64,
    /// 0 if the counts of the lengths in question grow no faster than a polynomial.
    pub(super) bits_per_step: f64,
}

impl Growth {
    pub(super) const NONE: Self = Self { period: 1, bits_per_step: 0.0 };

    /// The growth on a graph in which every node lies on a walk from a start to an end.
    pub(super) fn of(graph: &Graph, lengths: RangeInclusive<u64>) -> Result<Self> {
        let components = Components::of(graph)?;
        let mut rich = Buffer::filled(graph.len(), false)?;
        let mut periods = Buffer::filled(graph.len(), 0)?;
        for node in 0..graph.len() {
            let root = components.roots[node] as usize;
            for (earlier, next) in components.successors(graph, node).enumerate() {
                rich[root] |= earlier > 0;
                let [from, to] = [node, next].map(|node| u64::from(components.depths[node]));
                periods[root] = gcd(periods[root], (from + 1).abs_diff(to));
                tick(4)?;
            }
        }
        let period = (0..graph.len())
            .filter(|&root| rich[root])
            .try_fold(1, |period, root| {
                let period = period / gcd(period, periods[root]) * periods[root];
                (period.saturating_mul(graph.len() as u64) <= MOST_PHASES).then_some(period)
            })
            .unwrap_or(1);

        let is_rich = |node: usize| rich[components.roots[node] as usize];
        let bits_per_step = if passes_rich(graph, is_rich, period, lengths)? {
            bits_per_step(&components, graph)?
        } else {
            0.0
        };
        Ok(Self { period, bits_per_step })
    }
}

/// Whether a walk passes a rich node and has one of the `lengths`, give or take whole periods.
fn passes_rich(
    graph: &Graph,
    is_rich: impl Fn(usize) -> bool,
    period: u64,
    lengths: RangeInclusive<u64>,
) -> Result<bool> {
    let (first, spread) =
        (lengths.start() % period, lengths.end().saturating_sub(*lengths.start()));
    let mut seen = Buffer::filled(graph.len() * period as usize, [false; 2])?;
    let mut open = Buffer::collect(graph.starts().iter().map(|&start| (start, 0, false)))?;
    while let Some((node, phase, passed)) = open.pop() {
        let passed = passed || is_rich(node as usize);
        let seen = &mut seen[node as usize * period as usize + phase as usize][usize::from(passed)];
        tick(2)?;
        if std::mem::replace(seen, true) {
            continue;
        }
        if passed && graph.is_end(node) && (phase + period - first) % period <= spread {
            return Ok(true);
        }
        for &next in graph.successors(node) {
            open.push((next, (phase + 1) % period, passed))?;
        }
    }
    Ok(false)
}

/// Measures the growth of the walks that stay within a component, by power iteration.
fn bits_per_step(components: &Components, graph: &Graph) -> Result<f64> {
    // Enough steps to go round any cycle twice, unless the graph is large.
    let steps = (2 * graph.len() + 16).min(16 + (1 << 19) / graph.len());
    let mut walks = Buffer::filled(graph.len(), 1.0)?;
    let mut longer = Buffer::filled(graph.len(), 0.0)?;
    let mut bits = 0.0;
    for _ in 0..steps {
        for (node, sum) in longer.iter_mut().enumerate() {
            *sum = components.successors(graph, node).map(|next| walks[next]).sum();
            tick(4)?;
        }
        let most = longer.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (scaled, sum) in walks.iter_mut().zip(longer.iter()) {
            *scaled = sum / most;
        }
        bits += most.log2();
    }
    Ok(bits / steps as f64)
}
