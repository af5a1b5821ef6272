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
use super::network::{Cell, Network};
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// How many of the potentials each state is measured with: those along which the frontier is longest.
const POTENTIALS_IN_USE: usize = 2;

/// Landmarks from the starts, the ends and the four corners.
#[derive(Debug)]
pub(super) struct Landmarks(Vec<Potential>);

/// Each node's height. A terminal has one only if all its neighbours have the same.
#[derive(Debug)]
struct Potential(Buffer<u32>);

const NO_HEIGHT: u32 = u32::MAX;

impl Landmarks {
    pub(super) fn new(network: &Network) -> Result<Self> {
        let cells = || 0..network.cells() as u32;
        let mut potentials = Vec::new();
        for role in [|cell: &Cell| cell.is_end, |cell: &Cell| cell.is_start] {
            let landmarks = cells().filter(|&cell| role(network.cell(cell)));
            potentials.push(Potential::new(network, landmarks)?);
        }
        for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let corner = cells().max_by_key(|&cell| {
                let pos = network.cell(cell).pos;
                down * pos.row as i128 + right * pos.col as i128
            });
            potentials.push(Potential::new(network, corner.into_iter())?);
        }
        Ok(Self(potentials))
    }

    /// The fewest steps that could lead from a start to an end; 0 for cycles.
    pub(super) fn shortest(&self, network: &Network) -> u32 {
        let starts = (0..network.cells() as u32).filter(|&cell| network.cell(cell).is_start);
        starts.map(|cell| self.0[0].0[cell as usize]).min().unwrap_or(0)
    }

    /// The bound for the states on the current frontier.
    pub(super) fn bound(&self, levels: &Levels<'_>) -> StepBound {
        let mut profiles: Vec<_> =
            self.0.iter().map(|potential| potential.profile(levels)).collect();
        profiles.sort_by_key(|profile| Reverse(profile.span()));
        profiles.truncate(POTENTIALS_IN_USE);
        profiles.dedup();
        StepBound(profiles)
    }
}

impl Potential {
    fn new(network: &Network, landmarks: impl Iterator<Item = u32>) -> Result<Self> {
        let mut heights = Buffer::filled(network.nodes(), NO_HEIGHT)?;
        let mut queue = Buffer::collect(landmarks)?;
        queue.iter().for_each(|&cell| heights[cell as usize] = 0);
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            for next in network.steps_from(cell) {
                if heights[next as usize] == NO_HEIGHT {
                    heights[next as usize] = heights[cell as usize] + 1;
                    queue.push(next)?;
                }
            }
            done += 1;
            tick(network.degree(cell) as usize)?;
        }
        let (of_cells, of_terminals) = heights.split_at_mut(network.cells());
        // Cells that the landmarks do not reach are level with each other.
        of_cells.iter_mut().filter(|height| **height == NO_HEIGHT).for_each(|height| *height = 0);
        for (terminal, height) in (of_cells.len() as u32..).zip(of_terminals) {
            let mut around = (0..)
                .zip(&*of_cells)
                .filter(|&(cell, _)| network.neighbours(cell).any(|node| node == terminal));
            if let Some((_, &first)) = around.next()
                && around.all(|(_, &other)| other == first)
            {
                *height = first;
            }
        }
        Ok(Self(heights))
    }

    fn profile(&self, levels: &Levels<'_>) -> Profile {
        let heights = levels.frontier().map(|(slot, node)| (self.0[node as usize], slot));
        let (placed, loose): (Vec<_>, Vec<_>) =
            heights.partition(|&(height, _)| height != NO_HEIGHT);
        // A profile says the same upside down, so two that mirror each other should come out equal.
        let extremes =
            [placed.iter().min(), placed.iter().max()].map(|mark| mark.map_or(0, |mark| mark.0));
        let [upwards, downwards] = extremes.map(|zero| {
            let mut marks: Vec<_> =
                placed.iter().map(|&(height, slot)| (height.abs_diff(zero), slot)).collect();
            marks.sort_unstable();
            marks
        });
        let placed = upwards.min(downwards);
        let bits = |nodes: &[(u32, u8)]| nodes.iter().map(|(_, slot)| 1u64 << slot).sum::<u64>();
        let (mut above, mut below) = (bits(&placed), 0);
        let marks = placed.iter().enumerate().map(|(place, &(height, slot))| {
            above ^= 1 << slot;
            let mark =
                Mark { slot, rise: height - placed[place.saturating_sub(1)].0, below, above };
            below |= 1 << slot;
            mark
        });
        Profile {
            marks: marks.collect(),
            loose_slots: loose.into_iter().map(|(_, slot)| slot).collect(),
        }
    }
}

/// One potential laid along the frontier.
#[derive(Debug, PartialEq, Eq)]
struct Profile {
    /// From the lowest.
    marks: Vec<Mark>,
    /// The slots of terminals with no height. Edges to them cross any level for free.
    loose_slots: Vec<u8>,
}

/// A node of the frontier on a profile.
#[derive(Debug, PartialEq, Eq)]
struct Mark {
    slot: u8,
    /// Its height above the mark before.
    rise: u32,
    /// The slots of the marks before it and after it, as bits.
    below: u64,
    above: u64,
}

impl Profile {
    fn span(&self) -> u32 {
        self.marks.iter().map(|mark| mark.rise).sum()
    }

    #[inline]
    fn steps_needed<K: Key>(&self, key: &K) -> u64 {
        // Until a loose terminal is full, the fragments need only be joined in a line.
        let in_a_line = self.loose_slots.iter().any(|&slot| key.mate(slot) != K::FULL);
        let (if_unjoined, if_odd) = if in_a_line { (1, 0) } else { (2, 1) };

        // Only the levels between the first open end and the last count.
        let (mut sum, mut needed, mut crossings, mut spanning) = (0, 0, 0, 0u64);
        for mark in &self.marks {
            sum += crossings * u64::from(mark.rise);
            let mate = key.mate(mark.slot);
            spanning = spanning + (mark.above >> mate & 1) - (mark.below >> mate & 1);
            let is_open = (mate != mark.slot) & (mate != K::FULL);
            let next = select_unpredictable(spanning == 0, if_unjoined, if_odd & spanning);
            needed = select_unpredictable(is_open, sum, needed);
            crossings = select_unpredictable(is_open, next, crossings);
        }
        needed
    }
}

/// Measures the states of one layer.
#[derive(Debug)]
pub(crate) struct StepBound(Vec<Profile>);

impl StepBound {
    #[inline]
    pub(super) fn steps_needed(&self, key: &impl Key) -> u64 {
        self.0.iter().map(|profile| profile.steps_needed(key)).max().unwrap_or(0)
    }
}
