//! A lower bound on the steps that a state still needs to become a tour.
//!
//! A cell's *height* is its distance from some landmark, which a step changes by at most 1. Take a
//! height between those of two open ends. If an odd number of fragments have one end above it and one
//! below, a later step must cross it. If none has, two must, or the two sides would never join. The
//! bound is the sum over all heights.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::key::Key;
use super::level::Levels;
use super::network::Network;
use crate::error::Result;
use crate::geometry::Axis;
use crate::graph::{FAR, distances};
use crate::limits::Buffer;

/// Each node's height above the ends, above the starts, and above each of the four corners.
/// A terminal's is [`FAR`] unless all its neighbours have the same.
pub(super) struct Landmarks(Vec<Buffer<u32>>);

impl Landmarks {
    pub(super) fn new(network: &Network) -> Result<Self> {
        let mut all = vec![
            heights(network, network.cells().filter(|&cell| network[cell].is_end))?,
            heights(network, network.cells().filter(|&cell| network[cell].is_start))?,
        ];
        for axis in [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(Axis) {
            let corner = network.cells().max_by_key(|&cell| axis.place(network[cell].pos));
            all.push(heights(network, corner.into_iter())?);
        }
        Ok(Self(all))
    }

    /// The fewest steps that could lead from a start to an end; 0 for cycles.
    pub(super) fn shortest(&self, network: &Network) -> u32 {
        let starts = network.cells().filter(|&cell| network[cell].is_start);
        starts.map(|cell| self.0[0][cell as usize]).min().unwrap_or(0)
    }

    /// The two profiles of the current frontier that span the most heights, and so bound best.
    /// With only one, hexagonal moves can take three times as long.
    pub(super) fn profiles(&self, levels: &Levels<'_>) -> Vec<Profile> {
        let mut all = Vec::from_iter(self.0.iter().map(|heights| Profile::new(heights, levels)));
        all.sort_by_key(|it| Reverse(it.points.iter().map(|point| point.rise).sum::<u32>()));
        all.truncate(2);
        all.dedup();
        all
    }
}

fn heights(network: &Network, landmarks: impl Iterator<Item = u32>) -> Result<Buffer<u32>> {
    let mut heights = distances(network.nodes().len(), landmarks, |it| network.steps_from(it))?;
    let (cells, terminals) = heights.split_at_mut(network.cells().len());
    // Cells that the landmarks do not reach are level with each other.
    cells.iter_mut().filter(|height| **height == FAR).for_each(|height| *height = 0);
    for (terminal, height) in (network.cells().end..).zip(terminals) {
        let around = network.steps_from(terminal).map(|cell| cells[cell as usize]);
        *height = around.reduce(|one, other| if one == other { one } else { FAR }).unwrap_or(FAR);
    }
    Ok(heights)
}

/// The heights of the frontier's nodes above one landmark.
#[derive(PartialEq)]
pub(super) struct Profile {
    /// From the lowest.
    points: Vec<Point>,
    /// The slots of terminals with no height. Edges to them cross any height for free.
    loose_slots: Vec<u8>,
}

#[derive(PartialEq)]
struct Point {
    slot: u8,
    /// Its height above the point before.
    rise: u32,
    /// The slots of the points before it and after it, as bits.
    below: u64,
    above: u64,
}

impl Profile {
    fn new(heights: &[u32], levels: &Levels<'_>) -> Self {
        let all = levels.frontier().map(|(slot, node)| (heights[node as usize], slot));
        let (mut nodes, loose): (Vec<_>, Vec<_>) = all.partition(|&(height, _)| height != FAR);
        nodes.sort_unstable();
        // A profile gives the same bound upside down, so it is turned to make such twins equal.
        let turned = [nodes.first(), nodes.last()].map(|zero| {
            let from_zero = |&(height, slot): &(u32, u8)| Some((height.abs_diff(zero?.0), slot));
            let mut nodes = Vec::from_iter(nodes.iter().filter_map(from_zero));
            nodes.sort_unstable();
            nodes
        });
        let nodes = turned.into_iter().min().unwrap_or_default();
        let (mut above, mut below) = (nodes.iter().map(|(_, slot)| 1u64 << slot).sum(), 0);
        let mut points = Vec::with_capacity(nodes.len());
        for (place, &(height, slot)) in nodes.iter().enumerate() {
            let rise = height - nodes[place.saturating_sub(1)].0;
            above ^= 1 << slot;
            points.push(Point { slot, rise, below, above });
            below |= 1 << slot;
        }
        Self { points, loose_slots: loose.into_iter().map(|(_, slot)| slot).collect() }
    }

    #[inline]
    pub(super) fn steps_needed<K: Key>(&self, key: &K) -> u64 {
        // Until a loose terminal is full, the fragments need only be joined in a line.
        let in_a_line = self.loose_slots.iter().any(|&slot| key.mate(slot) != K::FULL);
        let (if_unjoined, if_odd) = if in_a_line { (1, 0) } else { (2, 1) };

        // Only the heights between the first open end and the last count.
        let (mut sum, mut needed, mut crossings, mut spanning) = (0, 0, 0, 0u64);
        for point in &self.points {
            sum += crossings * u64::from(point.rise);
            let mate = key.mate(point.slot);
            spanning = spanning + (point.above >> mate & 1) - (point.below >> mate & 1);
            let is_open = (mate != point.slot) & (mate != K::FULL);
            let next = select_unpredictable(spanning == 0, if_unjoined, if_odd & spanning);
            needed = select_unpredictable(is_open, sum, needed);
            crossings = select_unpredictable(is_open, next, crossings);
        }
        needed
    }
}
