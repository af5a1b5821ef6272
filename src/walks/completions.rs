//! The DP run backwards: in how many ways a walk can be finished from each node.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::counter::Numbering;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::Walks;
use crate::limits::{self, Buffer, Reservation, tick};
use crate::numbers::Counts;

/// Every layer of the backward DP. With them the k-th walk is found in one pass along it.
pub(crate) struct Completions {
    walks: Arc<Walks>,
    /// A layer for each number of steps short of the most, or a single one if lengths do not matter.
    layers: Buffer<Counts>,
    /// The number of walks from each start and those before it.
    running_totals: Vec<BigUint>,
    _totals_memory: Reservation,
}

impl Completions {
    pub(crate) fn new(walks: &Arc<Walks>) -> Result<Self> {
        let (graph, most) = (walks.graph(), walks.lengths().limit());
        let mut layers = Buffer::new();
        if let Some(order) = walks.order().filter(|_| walks.all_fit()) {
            layers.push(in_order(walks, order)?)?;
        } else {
            limits::afford((u128::from(most) + 1) * 8 * graph.len() as u128)?;
            for taken in (0..=most).rev() {
                let mut layer = Counts::new(graph.len(), None)?;
                step_back(walks, taken, layers.last(), &mut layer)?;
                layers.push(layer)?;
                limits::progress(1.0 - taken as f64 / (most as f64 + 1.0))?;
            }
        }
        let first = &layers[layers.len() - 1];
        let memory = limits::reserve(
            (graph.starts().len() * (size_of::<BigUint>() + 8 * first.width() + 8)) as u128,
        )?;
        let running_totals = graph.starts().iter().scan(BigUint::ZERO, |total, &start| {
            *total += first.get(start as usize);
            Some(total.clone())
        });
        Ok(Self {
            running_totals: running_totals.collect(),
            walks: Arc::clone(walks),
            layers,
            _totals_memory: memory,
        })
    }
}

impl Numbering for Completions {
    fn total(&self) -> BigUint {
        self.running_totals.last().cloned().unwrap_or_default()
    }

    fn path(&self, number: &BigUint) -> Result<Vec<Pos>> {
        let (graph, lengths) = (self.walks.graph(), self.walks.lengths());
        let index = self.running_totals.partition_point(|total| total <= number);
        let mut node = graph.starts()[index];
        let mut to_skip = index
            .checked_sub(1)
            .map_or(number.clone(), |before| number - &self.running_totals[before]);
        let mut path = Buffer::new();
        loop {
            path.push(graph.pos(node))?;
            if graph.is_end(node) && lengths.contains(path.len() as u64 - 1) {
                if to_skip == BigUint::ZERO {
                    return Ok(path.into_vec());
                }
                to_skip -= 1u32;
            }
            let ahead = &self.layers[(self.layers.len() - 1).saturating_sub(path.len())];
            for &next in graph.successors(node) {
                let ways = ahead.get(next as usize);
                if to_skip < ways {
                    node = next;
                    break;
                }
                to_skip -= ways;
            }
        }
    }
}

/// The ways to finish from each node, where `order` is topological and any length will do.
fn in_order(walks: &Walks, order: &[u32]) -> Result<Counts> {
    let graph = walks.graph();
    let mut ways = Counts::new(graph.len(), None)?;
    for &node in order.iter().rev() {
        tick((1 + graph.successors(node).len()) * ways.width())?;
        if graph.is_end(node) {
            ways.add_one(node as usize)?;
        }
        for &next in graph.successors(node) {
            ways.add_within(node as usize, next as usize)?;
        }
    }
    Ok(ways)
}

/// Sets `ways` to the ways to finish from each node after `taken` steps, given those for one step
/// later, if a walk may take one.
pub(super) fn step_back(
    walks: &Walks,
    taken: u64,
    later: Option<&Counts>,
    ways: &mut Counts,
) -> Result<()> {
    let graph = walks.graph();
    let may_stop = walks.lengths().contains(taken);
    for node in graph.nodes() {
        tick((1 + graph.successors(node).len()) * ways.width())?;
        ways.set_zero(node as usize);
        if may_stop && graph.is_end(node) {
            ways.add_one(node as usize)?;
        }
        let Some(later) = later else { continue };
        for &next in graph.successors(node) {
            ways.add(node as usize, later.words(next as usize))?;
        }
    }
    limits::check()
}
